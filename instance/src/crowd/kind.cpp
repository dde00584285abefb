#include "crowd/world_state.hpp"
#include "model/settings.hpp"

#include <core/baked/model.hpp>
#include <physique/mesh_bounds.hpp>

namespace sinew::detail {
namespace {

constexpr float boundsPerSecond = 30.0F;
constexpr float mostBoundsSamples = 511.0F;

/// Boxes around all the meshes, and the bones too, so that a model without a mesh has some.
class BoundsMeter {
public:
    explicit BoundsMeter(WorldKind& kind)
        : core_(*kind.core), animator_(kind.core, *kind.allocator), poser_(kind.posers[0]),
          isLinear_(kind.skinning == SkinningMethod::Linear) {}

    Result<void> prepare(Allocator& allocator) {
        SINEW_TRY(core_.animationCount() > 0 ? animator_.setSource({std::array{Layer{}}}) : animator_.setSource({}));
        SINEW_TRY(allocate(palette_, allocator, core_.paletteSize(), "a palette"));
        return allocate(weights_, allocator, core_.morphCount(), "morph weights");
    }

    Bounds ofLayers(std::span<const Layer> layers) {
        animator_.setSource({layers}).value();
        poser_.add({.animator = &animator_, .palette = palette_, .morphWeights = weights_});
        poser_.finish({});
        const auto dualQuaternions = isLinear_ ? std::span<const DualQuaternion>{} : poser_.dualQuaternionsOf(palette_);
        Bounds all;
        for (const auto& mesh : baked(core_).meshes) {
            extendByMesh(all, baked(core_), *mesh, {palette_, weights_, dualQuaternions});
        }
        for (const Matrix3x4& bone : all.empty() ? poser_.bonesOfLane(0) : std::span<const Matrix3x4>{}) {
            all.extend(bone.col(3));
        }
        return all;
    }

    Bounds ofClip(AnimationId clip) {
        const float duration = core_.animation(clip).duration();
        const float steps = std::clamp(std::ceil(duration * boundsPerSecond), 1.0F, mostBoundsSamples);
        Bounds all;
        for (int step = 0; step <= static_cast<int>(steps); ++step) {
            all.merge(ofLayers(
                std::array{Layer{clip, duration * (static_cast<float>(step) / steps), 1.0F, LayerMode::Action}}));
        }
        return all;
    }

private:
    const CoreModel& core_;
    Animator animator_;
    BatchPoser& poser_;
    bool isLinear_;
    Buffer<Matrix3x4> palette_;
    Buffer<float> weights_;
};

Result<void> measureKind(WorldKind& kind, float margin) {
    if (const Bounds rest = kind.core->restBounds(); !rest.empty()) {
        kind.size = (rest.max - rest.min).maxCoeff();
        kind.center = rest.center();
    }
    const auto widened = [&](Bounds box) {
        box = box.empty() ? Bounds{kind.center, kind.center} : box;
        box = {box.min.array() - margin * kind.size, box.max.array() + margin * kind.size};
        kind.reach = std::max(kind.reach, box.min.cwiseAbs().cwiseMax(box.max.cwiseAbs()).norm());
        return box;
    };
    BoundsMeter meter{kind};
    SINEW_TRY(meter.prepare(*kind.allocator));
    SINEW_TRY(allocate(kind.clipBounds, *kind.allocator, kind.core->animationCount(), "the bounds of clips"));
    kind.restBounds = widened(meter.ofLayers({}));
    for (std::uint32_t clip = 0; clip < kind.clipBounds.size(); ++clip) {
        kind.clipBounds[clip] = widened(meter.ofClip(AnimationId{clip}));
    }
    return {};
}

/// None if the matrix flattens space, or nearly.
std::optional<Matrix3x4> exactInverse(const Matrix3x4& matrix, float size) {
    const Matrix3x4 inverse = invert(matrix);
    const Matrix3x4 error = compose(matrix, inverse) - Matrix3x4::Identity();
    const bool exact =
        (error.leftCols<3>().array().abs() < 1e-5F).all() && (error.col(3).array().abs() <= 1e-5F * size).all();
    return exact ? std::optional{inverse} : std::nullopt;
}

Result<void> findBoneSources(WorldKind& kind) {
    const BakedModel& model = baked(*kind.core);
    const std::size_t bones = model.rig->bones.size();
    SINEW_TRY(allocate(kind.boneSources, *kind.allocator, bones, "a kind's bones"));
    SINEW_TRY(kind.keptBones.reserve(*kind.allocator, bones, "a kind's bones"));
    SINEW_TRY(allocate(kind.allSlots, *kind.allocator, model.slotBones.size(), "a kind's bones"));
    for (std::uint32_t slot = 0; slot < model.slotBones.size(); ++slot) {
        kind.allSlots[slot] = slot;
        const std::int32_t bone = model.slotBones[slot];
        if (const std::optional<Matrix3x4> bind = exactInverse(model.inverseBinds[slot], kind.size);
            bind && bone >= 0 && !kind.keepsAllBones) {
            kind.boneSources[bone] = {false, slot, *bind};
        }
    }
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        if (kind.boneSources[bone].kept) {
            kind.boneSources[bone].index = static_cast<std::uint32_t>(kind.keptBones.size());
            kind.keptBones.append() = bone;
        }
    }
    return {};
}

Result<void> makeClothSlots(WorldKind& kind, const KindOptions& options) {
    const bool hasCloth =
        std::ranges::any_of(baked(*kind.core).meshes, [](const auto& mesh) { return hasSprings(*mesh); });
    SINEW_TRY(allocate(kind.cloth, *kind.allocator, hasCloth ? options.clothCount : 0, "a crowd's cloth"));
    SINEW_TRY(kind.claims.reserve(*kind.allocator, kind.cloth.size() + 1, "a crowd's cloth"));
    for (ClothSlot& slot : kind.cloth) {
        Result<SpringSystem> springs = SpringSystem::create(kind.core, options.cloth, *kind.allocator);
        SINEW_TRY(springs);
        SINEW_TRY(springs->setColliders(options.colliders));
        Result<Physique> physique = Physique::create(kind.core, *kind.allocator);
        SINEW_TRY(physique);
        slot.springs = std::move(*springs);
        slot.physique = std::move(*physique);
    }
    return {};
}

} // namespace

bool hasSprings(const CoreMesh& mesh) noexcept {
    for (std::size_t submesh = 0; submesh < mesh.submeshCount(); ++submesh) {
        if (mesh.submesh(submesh).springCount() > 0) {
            return true;
        }
    }
    return false;
}

Result<void> buildKind(WorldKind& kind, const KindOptions& options, const CrowdOptions& host) {
    if (!isAmount(options.margin)) {
        return badArgument("the margin is ", options.margin, ", but must be finite and not negative");
    }
    SINEW_TRY(checkSkinningMethod(options.skinning));
    kind.allocator = host.allocator;
    kind.skinning = options.skinning;
    kind.keepsAllBones = options.keepBones;
    kind.keepsPreviousPalette = options.keepPreviousPalette;
    kind.rootMotion = options.rootMotion;
    const Result<Physique> worn = Physique::create(kind.core, *kind.allocator);
    SINEW_TRY(worn);
    SINEW_TRY(kind.defaultMeshes.reserve(*kind.allocator, kind.core->meshCount(), "a list of meshes"));
    for (std::uint32_t mesh = 0; mesh < kind.core->meshCount(); ++mesh) {
        if (worn->isAttached(MeshId{mesh})) {
            kind.defaultMeshes.append() = MeshId{mesh};
        }
    }
    SINEW_TRY(makePosers(kind.posers, *kind.core, host));
    SINEW_TRY(measureKind(kind, options.margin));
    SINEW_TRY(findBoneSources(kind));
    return makeClothSlots(kind, options);
}

} // namespace sinew::detail
