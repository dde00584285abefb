#include "show.hpp"

#include <fmt/core.h>

#include <charconv>

namespace sinew::tools {
namespace {

/// As for a clip, a number counts as an index first. Several meshes may share a name.
template <typename Id, typename NameOf>
Result<std::vector<Id>> findAll(const std::string& wanted, std::size_t count, const NameOf& nameOf,
                                const std::string& missing) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(wanted.data(), wanted.data() + wanted.size(), number);
    const bool isIndex = error == std::errc{} && *end == '\0' && number < count;
    std::vector<Id> found;
    std::string known;
    for (std::size_t index = 0; index < count; ++index) {
        const auto id = static_cast<Id>(index);
        if (isIndex ? index == number : nameOf(id) == wanted) {
            found.push_back(id);
        }
        known += fmt::format("{}{}: \"{}\"", index == 0 ? "; there are " : ", ", index, nameOf(id));
    }
    if (found.empty()) {
        return Error{ErrorCode::NotFound, fmt::format("{} \"{}\"{}", missing, wanted, known)};
    }
    return found;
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
        const auto meshes = findAll<MeshId>(
            name, core->meshCount(), [&](MeshId id) { return core->mesh(id).name(); }, file + ": no mesh");
        SINEW_TRY(meshes);
        for (const MeshId mesh : *meshes) {
            SINEW_TRY(model->detachMesh(mesh));
        }
    }
    if (arguments.materialSet) {
        const auto sets = findAll<MaterialSetId>(
            *arguments.materialSet, core->materialSetCount(),
            [&](MaterialSetId id) { return core->materialSetName(id); }, file + ": no material set");
        SINEW_TRY(sets);
        SINEW_TRY(model->setMaterialSet(sets->front()));
    }
    return model;
}

UpAxis upAxisToShow(const CoreModel& core, const ShowArguments& arguments) {
    if (arguments.up.empty()) {
        return core.upAxis();
    }
    return arguments.up == "z" ? UpAxis::Z : UpAxis::Y;
}

} // namespace sinew::tools
