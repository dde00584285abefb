#include "show.hpp"

#include "input.hpp"

#include <fmt/core.h>

namespace sinew::tools {
namespace {

Result<void> checkFound(const Matches& matches, const std::string& file, const char* kind, const std::string& wanted) {
    if (!matches.indices.empty()) {
        return {};
    }
    return Error{ErrorCode::NotFound, fmt::format("{}: no {} \"{}\"{}{}", file, kind, wanted,
                                                  matches.choices.empty() ? "" : "; there are ", matches.choices)};
}

} // namespace

Result<Model> modelToShow(const std::shared_ptr<const CoreModel>& core, const ShowArguments& arguments,
                          const std::string& file) {
    if (const Bounds box = core->restBounds(); core->meshCount() == 0 && (box.empty() || box.min == box.max)) {
        return Error{ErrorCode::InvalidAsset, fmt::format("{}: has neither a mesh nor a skeleton to show", file)};
    }
    Result<Model> model = Model::create(core);
    SINEW_TRY(model);
    for (const std::string& name : arguments.hidden) {
        const Matches meshes =
            match(name, core->meshCount(), [&](std::size_t index) { return core->mesh(MeshId(index)).name(); });
        SINEW_TRY(checkFound(meshes, file, "mesh", name));
        for (const std::size_t mesh : meshes.indices) {
            SINEW_TRY(model->detachMesh(MeshId(mesh)));
        }
    }
    if (arguments.materialSet) {
        const Matches sets = match(*arguments.materialSet, core->materialSetCount(),
                                   [&](std::size_t index) { return core->materialSetName(MaterialSetId(index)); });
        SINEW_TRY(checkFound(sets, file, "material set", *arguments.materialSet));
        SINEW_TRY(model->setMaterialSet(MaterialSetId(sets.indices[0])));
    }
    return model;
}

} // namespace sinew::tools
