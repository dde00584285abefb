#include "skin_kernels.hpp"

namespace sinew {

using namespace detail;

Result<void> detail::checkStream(const char* name, const VertexStream& stream, std::size_t elementBytes,
                                 std::size_t vertices) {
    if (stream.data == nullptr) {
        return {};
    }
    if (stream.stride < elementBytes) {
        return badArgument(name, " has a stride of ", stream.stride, " bytes, but one element takes ", elementBytes);
    }
    return checkRoom(name, stream.count, vertices);
}

Result<void> detail::checkStreams(const SkinTargets& targets, std::size_t vertices, bool hasTangents) {
    SINEW_TRY(checkStream("the stream of positions", targets.positions, sizeof(Vector3), vertices));
    SINEW_TRY(checkStream("the stream of normals", targets.normals, sizeof(Vector3), vertices));
    SINEW_TRY(checkStream("the stream of tangents", targets.tangents, sizeof(Vector4), vertices));
    if (targets.tangents.data != nullptr && !hasTangents) {
        return badArgument("a submesh has no tangents; bake the model with BakeOptions::tangentUvSet");
    }
    return {};
}

Result<SkinJob> detail::prepareSkinJob(const BakedModel& model, const Deformation& deformation,
                                       const SkinTargets& targets) {
    SINEW_TRY(checkRoom("the palette", deformation.palette.size(), model.slotBones.size()));
    if (!deformation.dualQuaternions.empty()) {
        SINEW_TRY(
            checkRoom("the span of dual quaternions", deformation.dualQuaternions.size(), model.slotBones.size()));
    }
    SkinJob job{deformation, targets};
    if (deformation.morphWeights.empty()) {
        job.deformation.morphWeights = model.morphWeights;
    }
    SINEW_TRY(checkRoom("the span of morph weights", job.deformation.morphWeights.size(), model.morphs.size()));
    job.deformation.stretched = deformation.stretched || model.stretched;
    return job;
}

Result<void> skin(const CoreModel& core, const CoreSubmesh& submesh, const Deformation& deformation,
                  const SkinTargets& targets) {
    const BakedModel& model = baked(core);
    const BakedSubmesh* wanted = &baked(submesh);
    if (std::none_of(model.meshes.begin(), model.meshes.end(), [&](const auto& mesh) {
            return !std::less{}(wanted, mesh->submeshes.begin()) && std::less{}(wanted, mesh->submeshes.end());
        })) {
        return badArgument("the submesh belongs to another model");
    }
    const SkinRange range{wanted, 0, wanted->source.size()};
    SINEW_TRY(checkStreams(targets, range.vertexCount, submesh.hasTangents()));
    const Result<SkinJob> job = prepareSkinJob(model, deformation, targets);
    SINEW_TRY(job);
    runSkin(*job, {&range, 1});
    return {};
}

} // namespace sinew
