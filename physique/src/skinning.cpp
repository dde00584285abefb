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

Result<void> checkTargets(const SkinTargets& targets, std::size_t vertices) {
    SINEW_TRY(checkStream("the stream of positions", targets.positions, sizeof(Vector3), vertices));
    SINEW_TRY(checkStream("the stream of normals", targets.normals, sizeof(Vector3), vertices));
    return {};
}

Result<SkinJob> detail::prepareSkinJob(const BakedModel& model, const Deformation& deformation,
                                       const SkinTargets& targets, std::size_t vertices) {
    SINEW_TRY(checkRoom("the palette", deformation.palette.size(), model.slotBones.size()));
    SINEW_TRY(checkTargets(targets, vertices));
    SkinJob job{deformation, targets};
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
    const Result<SkinJob> job = prepareSkinJob(model, deformation, targets, range.vertexCount);
    SINEW_TRY(job);
    runSkin(*job, {&range, 1});
    return {};
}

} // namespace sinew
