#pragma once

#include "support/results.hpp"
#include "support/vertices.hpp"

#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/model.hpp>
#include <sinew/physique/palette.hpp>

// One character behind one interface, whatever holds it.
namespace sinew::test {

enum class Holder : std::uint8_t { Model, CrowdInABatch, CrowdAlone, WorldInABatch, WorldAlone };

struct CharacterSetup {
    std::shared_ptr<const CoreModel> core;
    SkinningMethod skinning = SkinningMethod::Linear;
    bool cloth = false;
};

/// All that can be seen of a character after a pose.
struct Shown {
    std::vector<Matrix3x4> palette;
    std::vector<Matrix3x4> bones;
    std::vector<Matrix3x4> previousPalette;
    std::vector<float> morphWeights;
    std::vector<float> previousMorphWeights;
    std::vector<DualQuaternion> dualQuaternions;
    Vertices vertices{0};
};

template <typename Range>
auto copyOf(const Range& items) {
    return std::vector(items.begin(), items.end());
}

class Character {
public:
    virtual ~Character() = default;

    virtual Animator& animator() = 0;
    virtual void advance(float seconds) = 0;
    virtual Shown pose() = 0;
    virtual std::vector<std::byte> save() = 0;
    virtual Result<void> restore(std::span<const std::byte> bytes) = 0;

protected:
    Shown show(const Deformation& deformation, std::span<const Matrix3x4> bones) {
        return {copyOf(deformation.palette),
                copyOf(bones),
                copyOf(animator().previousPalette()),
                copyOf(deformation.morphWeights),
                copyOf(animator().previousMorphWeights()),
                copyOf(deformation.dualQuaternions)};
    }

    static Shown skinned(Shown shown, const Physique& physique, const Deformation& deformation,
                         const SpringSystem* cloth) {
        shown.vertices = Vertices{physique.vertexCount()};
        must(physique.skin(deformation, shown.vertices.targets()));
        must(cloth != nullptr ? cloth->apply(physique, deformation, shown.vertices.targets()) : Result<void>{});
        return shown;
    }

    template <typename Owner>
    static std::vector<std::byte> snapshotOf(const Owner& owner) {
        std::vector<std::byte> bytes(owner.snapshotSize());
        must(owner.saveSnapshot(bytes));
        return bytes;
    }
};

/// The reference: an Animator of its own, and the stateless calls.
class BareCharacter final : public Character {
public:
    explicit BareCharacter(CharacterSetup setup) : setup_(std::move(setup)) {
        must(animator_.setKeepPreviousPalette(true));
    }

    Animator& animator() override { return animator_; }
    void advance(float seconds) override {
        animator_.advance(seconds);
        secondsDue_ += std::abs(seconds);
    }
    Shown pose() override {
        const CoreModel& core = *setup_.core;
        Pose local{core};
        std::vector<float> weights(core.morphCount());
        std::vector<Matrix3x4> bones(core.skeleton().boneCount());
        std::vector<Matrix3x4> palette(core.paletteSize());
        std::vector<DualQuaternion> dual(setup_.skinning == SkinningMethod::Linear ? 0 : palette.size());
        must(animator_.evaluate(animator_.source(), local, weights));
        must(localToModel(local, bones));
        must(buildPalette(core, bones, palette));
        must(toDualQuaternions(std::span{palette}.first(dual.size()), dual));
        must(animator_.simulate(palette, weights));
        const Deformation deformation{palette, weights, dual, local.hasNonUniformScale()};
        must(cloth_.update(std::exchange(secondsDue_, 0.0F), physique_, deformation, bones));
        return skinned(show(deformation, bones), physique_, deformation, setup_.cloth ? &cloth_ : nullptr);
    }
    std::vector<std::byte> save() override { return snapshotOf(animator_); }
    Result<void> restore(std::span<const std::byte> bytes) override { return animator_.restoreSnapshot(bytes); }

private:
    CharacterSetup setup_;
    Animator animator_{setup_.core};
    Physique physique_{setup_.core};
    SpringSystem cloth_ = must(SpringSystem::create(setup_.core));
    float secondsDue_ = 0.0F;
};

class ModelCharacter final : public Character {
public:
    explicit ModelCharacter(const CharacterSetup& setup) : model_(setup.core) {
        must(model_.setSkinningMethod(setup.skinning));
        must(setup.cloth ? model_.enableCloth() : Result<void>{});
        must(model_.setKeepPreviousPalette(true));
    }

    Animator& animator() override { return model_.animator(); }
    void advance(float seconds) override { model_.advance(seconds); }
    Shown pose() override {
        model_.pose();
        Shown shown = show(model_.deformation(), model_.skeleton().modelTransforms());
        shown.previousPalette = copyOf(model_.skeleton().previousPalette());
        shown.vertices = Vertices{model_.physique().vertexCount()};
        must(model_.skin(shown.vertices.targets()));
        return shown;
    }
    std::vector<std::byte> save() override { return snapshotOf(model_); }
    Result<void> restore(std::span<const std::byte> bytes) override { return model_.restoreSnapshot(bytes); }

private:
    Model model_;
};

/// Of nine members, the first eight make a batch.
inline constexpr std::size_t crowdSize = 9;

/// A neighbour that does something else, so that a mix-up shows.
inline void busyNeighbour(Animator& animator, std::size_t number) {
    const auto clip = static_cast<std::uint32_t>(number % animator.core().animationCount());
    must(animator.mixer().blendCycle(AnimationId{clip}, 1.0F, 0.0F));
    must(animator.mixer().setPhase(0.1 * static_cast<double>(number)));
    if (number == 2) {
        must(must(animator.overrides())->set(BoneId{0}, {.scale = Vector3{1.0F, 2.0F, 3.0F}}));
    }
}

class CrowdCharacter final : public Character {
public:
    CrowdCharacter(const CharacterSetup& setup, std::size_t member) : crowd_(setup.core, crowdSize), member_(member) {
        must(crowd_.setSkinningMethod(setup.skinning));
        must(setup.cloth ? crowd_.enableCloth(member) : Result<void>{});
        must(crowd_.setKeepPreviousPalette(true));
        for (std::size_t other = 0; other < crowdSize; ++other) {
            if (other != member) {
                busyNeighbour(crowd_.animator(other), other);
            }
        }
    }

    Animator& animator() override { return crowd_.animator(member_); }
    void advance(float seconds) override { crowd_.advance(seconds); }
    Shown pose() override {
        const CoreModel& core = crowd_.core();
        std::vector<Matrix3x4> palettes(crowdSize * core.paletteSize());
        std::vector<Matrix3x4> previous = palettes;
        std::vector<Matrix3x4> bones(crowdSize * core.skeleton().boneCount());
        std::vector<DualQuaternion> dual(palettes.size());
        std::vector<float> previousWeights(crowdSize * core.morphCount());
        const CrowdPoses poses{palettes, {}, bones, dual, previous, previousWeights};
        Vertices all{crowdSize * crowd_.physique().vertexCount()};
        must(crowd_.pose(poses));
        must(crowd_.skin(poses, all.targets()));
        Shown shown = show(must(crowd_.deformation(member_, poses)), own(bones));
        shown.previousPalette = own(previous);
        shown.previousMorphWeights = own(previousWeights);
        shown.vertices.positions = own(all.positions);
        shown.vertices.normals = own(all.normals);
        return shown;
    }
    std::vector<std::byte> save() override {
        std::vector<std::byte> bytes(crowd_.snapshotSize(member_));
        must(crowd_.saveSnapshot(member_, bytes));
        return bytes;
    }
    Result<void> restore(std::span<const std::byte> bytes) override { return crowd_.restoreSnapshot(member_, bytes); }

private:
    template <typename T>
    std::vector<T> own(const std::vector<T>& all) const {
        return copyOf(std::span{all}.subspan(member_ * all.size() / crowdSize, all.size() / crowdSize));
    }

    Crowd crowd_;
    std::size_t member_;
};

class WorldCharacter final : public Character {
public:
    WorldCharacter(const CharacterSetup& setup, std::size_t member) : physique_(setup.core) {
        const KindId kind = must(world_.addKind(setup.core, {.rootMotion = false,
                                                             .clothCount = setup.cloth ? crowdSize : 0,
                                                             .skinning = setup.skinning,
                                                             .keepBones = true,
                                                             .keepPreviousPalette = true}));
        // With a gap, so that the batch's palettes do not lie side by side.
        std::vector<CrowdMember*> members;
        for (std::size_t index = 0; index <= crowdSize; ++index) {
            members.push_back(must(world_.add(kind)));
        }
        must(world_.remove(members[1]->id()));
        members.erase(members.begin() + 1);
        member_ = members[member];
        for (std::size_t other = 0; other < crowdSize; ++other) {
            if (other != member) {
                busyNeighbour(members[other]->animator(), other);
            }
        }
    }

    Animator& animator() override { return member_->animator(); }
    void advance(float seconds) override { world_.advance(seconds); }
    Shown pose() override {
        must(world_.pose({}, {.cull = false, .steps = std::array{DetailStep{}}}));
        const Deformation deformation = member_->deformation();
        return skinned(show(deformation, member_->bones()), physique_, deformation, member_->cloth());
    }
    std::vector<std::byte> save() override { return snapshotOf(*member_); }
    Result<void> restore(std::span<const std::byte> bytes) override { return member_->restoreSnapshot(bytes); }

private:
    CrowdWorld world_;
    Physique physique_;
    CrowdMember* member_ = nullptr;
};

inline std::unique_ptr<Character> makeCharacter(Holder holder, const CharacterSetup& setup) {
    const std::size_t member = holder == Holder::CrowdAlone || holder == Holder::WorldAlone ? crowdSize - 1 : 5;
    if (holder == Holder::Model) {
        return std::make_unique<ModelCharacter>(setup);
    }
    if (holder == Holder::CrowdInABatch || holder == Holder::CrowdAlone) {
        return std::make_unique<CrowdCharacter>(setup, member);
    }
    return std::make_unique<WorldCharacter>(setup, member);
}

} // namespace sinew::test
