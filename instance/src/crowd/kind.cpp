#include "crowd/world_state.hpp"
#include "model/settings.hpp"

#include <core/baked/model.hpp>

namespace sinew::detail {
namespace {

Result<void> makeMeters(WorldKind& kind, float margin) {
    SINEW_TRY(measureRanges(kind.ranges, baked(*kind.core), *kind.allocator));
    SINEW_TRY(allocate(kind.meters, *kind.allocator, kind.posers.size(), "a crowd's workers"));
    for (BoundsMeter& meter : kind.meters) {
        SINEW_TRY(meter.prepare(baked(*kind.core), kind.ranges, margin, kind.skinning, *kind.allocator));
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
        if (const std::optional<Matrix3x4> bind = exactInverse(model.inverseBinds[slot], kind.ranges.size);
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
    SINEW_TRY(makeMeters(kind, options.margin));
    SINEW_TRY(findBoneSources(kind));
    return makeClothSlots(kind, options);
}

} // namespace sinew::detail
