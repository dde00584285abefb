#include "skin/direction_formats.hpp"
#include "skin/lod.hpp"
#include "skin/skin_kernels.hpp"

#include <physique/level_skinning.hpp>

namespace sinew {

using namespace detail;

namespace {

/// Of two streams with one stride, which are the usual mistake; others pass.
bool overlap(VertexStream first, std::size_t firstBytes, VertexStream second, std::size_t secondBytes,
             std::size_t vertices) {
    if (first.data == nullptr || second.data == nullptr || first.stride != second.stride) {
        return false;
    }
    if (std::less{}(second.data, first.data)) {
        std::swap(first, second);
        std::swap(firstBytes, secondBytes);
    }
    const std::size_t gap =
        reinterpret_cast<std::uintptr_t>(second.data) - reinterpret_cast<std::uintptr_t>(first.data);
    const std::size_t vertex = gap < first.stride ? 0 : gap / first.stride;
    const std::size_t within = gap - vertex * first.stride;
    return (vertex < vertices && within < firstBytes) || (vertex + 1 < vertices && within + secondBytes > first.stride);
}

} // namespace

Result<void> detail::checkStreams(const SkinTargets& targets, std::size_t vertices, bool hasTangents) {
    const DirectionFormat format = targets.directionFormat;
    if (format > DirectionFormat::Snorm10) {
        return badArgument("there is no direction format ", static_cast<std::size_t>(format));
    }
    SINEW_TRY(checkStream("the stream of positions", targets.positions, sizeof(Vector3), vertices));
    SINEW_TRY(checkStream("the stream of normals", targets.normals, normalBytes(format), vertices));
    SINEW_TRY(checkStream("the stream of tangents", targets.tangents, tangentBytes(format), vertices));
    if (overlap(targets.positions, sizeof(Vector3), targets.normals, normalBytes(format), vertices) ||
        overlap(targets.positions, sizeof(Vector3), targets.tangents, tangentBytes(format), vertices) ||
        overlap(targets.normals, normalBytes(format), targets.tangents, tangentBytes(format), vertices)) {
        return badArgument("two streams overlap; a stride is the size of a whole vertex");
    }
    if (targets.tangents.data != nullptr && !hasTangents) {
        return badArgument(
            "a submesh has no tangents; ask for them when the model is baked (BakeOptions::tangentUvSet)");
    }
    return {};
}

Result<void> detail::checkDeformation(const BakedModel& model, const Deformation& deformation) {
    SINEW_TRY(checkRoom("the palette", deformation.palette.size(), model.slotBones.size()));
    if (!deformation.dualQuaternions.empty()) {
        SINEW_TRY(
            checkRoom("the span of dual quaternions", deformation.dualQuaternions.size(), model.slotBones.size()));
    }
    if (!deformation.morphWeights.empty()) {
        SINEW_TRY(checkRoom("the span of morph weights", deformation.morphWeights.size(), model.morphs.size()));
    }
    return {};
}

void detail::runSkin(const BakedModel& model, const Deformation& deformation, const SkinTargets& targets,
                     std::span<const SkinRange> ranges) {
    if (const std::optional<SharedScale> sharedScale = findSharedScale(model, deformation)) {
        UnscaledPalette unscaled{*sharedScale, deformation.palette};
        runSkinKernel({deformation, targets, &unscaled}, ranges);
    } else {
        runSkinKernel({deformation, targets}, ranges);
    }
}

Result<void> skin(const CoreModel& core, const CoreSubmesh& submesh, const Deformation& deformation,
                  const SkinTargets& targets) {
    return skinAtLevel(core, submesh, 1.0F, deformation, targets);
}

Result<void> detail::skinAtLevel(const CoreModel& core, const CoreSubmesh& submesh, float lodLevel,
                                 const Deformation& deformation, const SkinTargets& targets) {
    const BakedModel& model = baked(core);
    const BakedSubmesh* wanted = &baked(submesh);
    if (std::none_of(model.meshes.begin(), model.meshes.end(), [&](const auto& mesh) {
            return !std::less{}(wanted, mesh->submeshes.begin()) && std::less{}(wanted, mesh->submeshes.end());
        })) {
        return badArgument("the submesh belongs to another model");
    }
    const SkinRange range{wanted, 0, cutAt(*wanted, lodLevel).vertexCount};
    SINEW_TRY(checkStreams(targets, range.vertexCount, submesh.hasTangents()));
    SINEW_TRY(checkDeformation(model, deformation));
    runSkin(model, withDefaults(model, deformation), targets, {&range, 1});
    return {};
}

} // namespace sinew
