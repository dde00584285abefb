#include "law_nine.hpp"

#include "random_call.hpp"
#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/vertices.hpp"

#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/model.hpp>

namespace sinew::test {
namespace {

Transform startOf(std::uint32_t seed) {
    Random random{seed};
    return {seed % 2 == 1 ? Vector3{1e5F, 30, -1e5F} : Vector3::Zero(), random.rotation(),
            Vector3::Constant(random.between(0.5F, 2.0F))};
}

class Slope final : public Ground {
public:
    explicit Slope(Vector3 through) : through_(std::move(through)) {}

    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        return GroundHit{{ankle.x(), through_.y() + 0.5F * (ankle.x() - through_.x()), ankle.z()}, {-0.5F, 1, 0}};
    }

private:
    Vector3 through_;
};

/// A world of one member, with no margin to hide behind.
struct LoneMember {
    LoneMember(const std::shared_ptr<const CoreModel>& core, const Transform& place,
               SkinningMethod skinning = SkinningMethod::Linear)
        : member(*must(
              world.add(must(world.addKind(core, {.margin = 0, .clothCount = 0, .skinning = skinning})), place))) {}

    void poseUnculled() { must(world.pose({}, {.cull = false, .steps = std::array{DetailStep{}}})); }

    [[nodiscard]] std::vector<std::byte> bytes() const {
        std::vector<std::byte> saved(member.snapshotSize());
        must(member.saveSnapshot(saved));
        return saved;
    }

    CrowdWorld world;
    CrowdMember& member;
};

/// The call goes through a snapshot, so that the world has nothing but the member's state to tell that it was made.
void callUnnoticed(CrowdMember& member, std::uint32_t seed) {
    LoneMember other{std::as_const(member).mixer().sharedCore(), {}};
    std::vector<std::byte> bytes(member.snapshotSize());
    must(member.saveSnapshot(bytes));
    must(other.member.restoreSnapshot(bytes));
    RandomCall{other.member.animator(), seed}.onAnything(member.placement().translation);
    must(member.restoreSnapshot(other.bytes()));
}

using Heard = std::vector<std::tuple<AnimationId, EventKind, std::string_view>>;

void listen(const Mixer& mixer, Heard& heard) {
    for (const Event& event : mixer.events()) {
        heard.emplace_back(event.clip, event.kind, event.name);
    }
}

Heard heardFrom(const Mixer& mixer) {
    Heard heard;
    listen(mixer, heard);
    return heard;
}

std::array<float, 12> numbersOf(const Transform& place) {
    std::array<float, 12> numbers{};
    std::copy_n(toMatrix(place).data(), numbers.size(), numbers.begin());
    return numbers;
}

::testing::AssertionResult sameDeformation(const Deformation& actual, const Deformation& expected) {
    const ::testing::AssertionResult palettes = sameBits(actual.palette, expected.palette);
    return palettes ? sameBits(actual.morphWeights, expected.morphWeights) : palettes;
}

Vertices skinOf(const Physique& physique, const Deformation& deformation) {
    Vertices vertices{physique.vertexCount()};
    must(physique.skin(deformation, vertices.targets()));
    return vertices;
}

} // namespace

void checkHoldersAgree(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed) {
    constexpr std::size_t crowdSize = 9; // the first eight make a batch
    const Transform start = startOf(seed);
    const Slope slope{start.translation};
    Random random{seed};
    Model model{core};
    PreciseTransform place;
    must(place.set(start));
    Crowd crowd{core, crowdSize};
    const std::size_t index = random.below(crowdSize);
    std::vector<Matrix3x4> palettes(crowdSize * core->paletteSize());
    std::array<LoneMember, 3> worlds{{{core, start}, {core, start}, {core, start}}};
    auto& [seen, culled, rolledBack] = worlds;
    const std::array animators{&model.animator(), &crowd.animator(index), &seen.member.animator(),
                               &culled.member.animator(), &rolledBack.member.animator()};
    for (Animator* animator : animators) {
        must(animator->ik())->setGround(&slope);
    }
    for (int frame = 0; frame < 40; ++frame) {
        SCOPED_TRACE(::testing::Message() << "seed " << seed << ", frame " << frame);
        if (random.chance(0.3F)) {
            const std::vector<std::byte> bytes = rolledBack.bytes();
            for (int detour = 0; detour < 3; ++detour) {
                RandomCall{rolledBack.member.animator(), random.below(1U << 30)}.onAnything(start.translation);
                rolledBack.world.advance(random.between(0, 0.5F));
                rolledBack.poseUnculled();
            }
            must(rolledBack.member.restoreSnapshot(bytes));
        }
        const std::uint32_t call = random.below(1U << 30);
        for (Animator* animator : animators) {
            RandomCall{*animator, call}.onAnything(place.transform().translation);
        }
        const float seconds = random.between(-0.05F, 0.3F);
        model.advance(seconds);
        crowd.advance(seconds);
        place.move(model.mixer().rootMotion(), core->upAxis());
        must(model.ik().setWorldTransform(place.transform()));
        must(must(crowd.ik(index))->setWorldTransform(place.transform()));
        model.pose();
        must(crowd.pose({palettes}));
        ASSERT_TRUE(sameDeformation(must(crowd.deformation(index, {palettes})), model.deformation()));
        for (LoneMember& each : worlds) {
            each.world.advance(seconds);
            if (&each == &culled) {
                const float distance = sizeOfModel(*core) * random.between(-60, 60);
                must(each.world.pose({.position = place.transform().translation + Vector3{0, 0, distance},
                                      .farPlane = 1.0F + 2.0F * std::abs(distance)}));
            } else {
                each.poseUnculled();
            }
            ASSERT_TRUE(sameBits(numbersOf(each.member.placement()), numbersOf(place.transform())));
            ASSERT_TRUE(sameBits(each.bytes(), seen.bytes()));
            ASSERT_TRUE(each.member.isFresh() || &each == &culled);
            ASSERT_TRUE(!each.member.isFresh() || sameDeformation(each.member.deformation(), model.deformation()));
        }
        for (const Animator* animator : animators) {
            ASSERT_EQ(heardFrom(animator->mixer()), heardFrom(model.mixer()));
        }
    }
}

void checkSlicesAgree(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed) {
    constexpr float tick = 1.0F / 256; // so that the slices add up exactly
    const Transform start = startOf(seed);
    const float size = sizeOfModel(*core);
    const Physique physique{core};
    Random random{seed};
    LoneMember whole{core, {Vector3::Zero(), start.rotation, start.scale}};
    LoneMember sliced{core, start};
    for (int round = 0; round < 12; ++round) {
        SCOPED_TRACE(::testing::Message() << "seed " << seed << ", round " << round);
        const std::uint32_t call = random.below(1U << 30);
        for (LoneMember* each : {&whole, &sliced}) {
            RandomCall made{each->member.animator(), call};
            round % 4 == 3 ? made.onBonesOrMorphs() : made.onClipsWithoutFades();
            each->world.advance(0.0F); // the step that starts the first cycle's clock
        }
        const std::uint32_t ticks = 1 + random.below(160);
        const std::uint32_t longest = 1 + random.below(16);
        whole.world.advance(tick * static_cast<float>(ticks));
        Heard heard;
        for (std::uint32_t left = ticks; left > 0;) {
            const std::uint32_t slice = 1 + random.below(std::min(left, longest));
            sliced.world.advance(tick * static_cast<float>(slice));
            listen(sliced.member.mixer(), heard);
            left -= slice;
        }
        ASSERT_TRUE(std::ranges::is_permutation(heard, heardFrom(whole.member.mixer())));
        const Eigen::Vector3d travel =
            sliced.member.precisePlacement().translation() - start.translation.cast<double>();
        ASSERT_TRUE(isNear(Vector3{travel.cast<float>()}, whole.member.placement().translation, 1e-3F * size));
        ASSERT_TRUE(isNear(sliced.member.placement().rotation, whole.member.placement().rotation, 1e-3F));
        whole.poseUnculled();
        sliced.poseUnculled();
        const Bounds shown = must(physique.bounds(whole.member.deformation()));
        ASSERT_TRUE(allNear(skinOf(physique, sliced.member.deformation()).positions,
                            skinOf(physique, whole.member.deformation()).positions,
                            1e-3F * std::max(size, (shown.max - shown.min).maxCoeff())));
    }
}

void checkFadesAgree(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed) {
    constexpr float frame = 1.0F / 32;
    constexpr int slices = 8;
    Random random{seed};
    Mixer slow{core};
    for (int round = 0; round < 12; ++round) {
        SCOPED_TRACE(::testing::Message() << "seed " << seed << ", round " << round);
        const AnimationId clip{random.below(core->animationCount())};
        const float fade = random.between(0.1F, 0.6F);
        must(random.chance(0.7F) ? slow.crossFade(clip, fade, {.loop = random.chance(0.8F)})
                                 : slow.executeAction(clip, {fade, 0.2F}));
        slow.advance(0.0F);
        Mixer fast = slow;
        for (std::uint32_t frames = 1 + random.below(24); frames > 0; --frames) {
            slow.advance(frame);
            for (int slice = 0; slice < slices; ++slice) {
                fast.advance(frame / slices);
            }
        }
        ASSERT_EQ(slow.layers().size(), fast.layers().size());
        for (std::size_t index = 0; index < slow.layers().size(); ++index) {
            const Layer& coarse = slow.layers()[index];
            const Layer& fine = fast.layers()[index];
            ASSERT_NEAR(coarse.weight, fine.weight, 1e-4F);
            ASSERT_NEAR(coarse.group.weight(), fine.group.weight(), 1e-4F);
            const float apart = std::abs(coarse.time - fine.time);
            ASSERT_LE(std::min(apart, core->animation(coarse.clip).duration() - apart), frame);
        }
    }
}

void checkSkinIsNeverCulled(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed) {
    Random random{seed};
    Transform start = startOf(seed);
    start.scale.x() *= random.between(-2, 2);
    const SkinningMethod skinning = seed % 3 == 2 ? SkinningMethod::DualQuaternion : SkinningMethod::Linear;
    const Slope slope{start.translation};
    const Physique physique{core};
    LoneMember lone{core, start, skinning};
    const bool unnoticed = seed % 4 >= 2;
    if (!unnoticed) {
        must(lone.member.ik())->setGround(&slope);
    }
    // Far from the origin a camera can be placed only to a hundredth.
    const float depth = std::max(2e-3F * sizeOfModel(*core), seed % 2 == 1 ? 0.03F : 0.0F);
    for (int frame = 0; frame < 16; ++frame) {
        SCOPED_TRACE(::testing::Message() << "seed " << seed << ", frame " << frame);
        const std::uint32_t call = random.below(1U << 30);
        unnoticed ? callUnnoticed(lone.member, call)
                  : RandomCall{lone.member.animator(), call}.onAnything(lone.member.placement().translation);
        lone.world.advance(random.between(0, 0.4F));
        lone.poseUnculled();
        const Vertices skin = skinOf(physique, lone.member.deformation());
        const Matrix3x4 toWorld = toMatrix(lone.member.placement());
        for (int view = 0; view < 8 && !skin.positions.empty(); ++view) {
            const Quaternion orientation = random.rotation();
            const Vector3 outwards = orientation * -Vector3::UnitZ();
            const Vector3 inModel = toWorld.leftCols<3>().transpose() * outwards;
            const Vector3 outermost = transformPoint(
                toWorld, std::ranges::max(skin.positions, {}, [&](const Vector3& at) { return at.dot(inModel); }));
            must(lone.world.pose({outermost - 2.0F * depth * outwards, orientation, 1.0F, 1.0F, depth, 3.0F * depth}));
            ASSERT_TRUE(lone.member.isVisible());
        }
        if (frame == 0) {
            must(lone.world.pose({.position = start.translation - Vector3{0, 0, 1e4F * sizeOfModel(*core)}}));
            ASSERT_FALSE(lone.member.isVisible()) << "far behind the camera";
        }
    }
}

} // namespace sinew::test
