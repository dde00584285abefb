#include "formats.hpp"
#include "nested_options.hpp"

#include <sinew/core/cooked.hpp>

namespace sinew::io::cooked {
namespace {

bool hasTangents(const CoreModel& model) {
    for (std::size_t index = 0; index < model.meshCount(); ++index) {
        const CoreMesh& mesh = model.mesh(static_cast<MeshId>(index));
        for (std::size_t submesh = 0; submesh < mesh.submeshCount(); ++submesh) {
            if (!mesh.submesh(submesh).hasTangents()) {
                return false;
            }
        }
    }
    return true;
}

} // namespace

ModelData read(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& /*context*/) {
    const SourceFile& file = files.front();
    ModelData data = orFail(viewCooked(file.bytes, {.limits = options.limits, .name = file.name}))->toData();
    data.file = file.name;
    return data;
}

std::shared_ptr<const CoreModel> view(const MemoryFile& file, std::shared_ptr<const void> owner,
                                      const LoadOptions& options) {
    checkNestedBake(options);
    const bool copy = owner == nullptr;
    std::shared_ptr<const CoreModel> model = orFail(viewCooked(file.bytes, {.owner = std::move(owner),
                                                                            .copy = copy,
                                                                            .allocator = options.bake.allocator,
                                                                            .limits = options.limits,
                                                                            .name = file.name}));
    for (const auto& [wanted, change] : {std::pair{options.prune.enabled, "pruning"},
                                         {options.generateLod.has_value(), "generating LOD"},
                                         {options.bake.tangentUvSet && !hasTangents(*model), "adding tangents"}}) {
        if (wanted) {
            fail(ErrorCode::InvalidArgument,
                 "{}: a cooked model is used as it is, so {} must be done when it is cooked", file.name, change);
        }
    }
    return model;
}

} // namespace sinew::io::cooked
