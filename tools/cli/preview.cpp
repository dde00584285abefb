#include "cli/preview.hpp"

#include <sinew/io/image.hpp>

#include <fmt/format.h>

namespace sinew::tools {
namespace {

Result<void> checkFound(const Matches& matches, const std::string& file, const char* kind, const std::string& wanted) {
    if (!matches.indices.empty()) {
        return {};
    }
    return Error{ErrorCode::NotFound, fmt::format("{}: no {} \"{}\"{}{}", file, kind, wanted,
                                                  matches.choices.empty() ? "" : "; there are ", matches.choices)};
}

Result<void> chooseMaterialSet(Model& model, const std::string& wanted, const std::string& file) {
    const CoreModel& core = model.core();
    const Matches sets = match(wanted, core.materialSetCount(),
                               [&](std::size_t index) { return core.materialSetName(MaterialSetId(index)); });
    SINEW_TRY(checkFound(sets, file, "material set", wanted));
    return model.setMaterialSet(MaterialSetId(sets.indices[0]));
}

std::vector<Vector3> cornersOf(const Bounds& bounds) {
    std::vector<Vector3> points;
    for (const Vector3& corner : Box{bounds.max - bounds.min}.corners) {
        points.emplace_back(bounds.center() + corner);
    }
    return bounds.empty() ? std::vector<Vector3>{} : points;
}

} // namespace

RendererOptions rendererOptions(const Limits& limits, Warnings& warnings) {
    return {.loadTexture = [limits](const CoreImage& image) { return loadImage(image, {.limits = limits}); },
            .warnings = &warnings};
}

Result<Model> makePreviewModel(const std::shared_ptr<const CoreModel>& core, const PreviewArguments& arguments,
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
        SINEW_TRY(chooseMaterialSet(*model, *arguments.materialSet, file));
    }
    SINEW_TRY(model->setLodLevel(arguments.lodLevel));
    return model;
}

Result<app::PreviewScene> makePreviewScene(const Input& input, const PreviewArguments& arguments,
                                           const std::optional<std::string>& clip, const Limits& limits) {
    const std::string& file = input.model.file;
    ThreadPool pool{input.threads};
    const auto core = bake(*input.scene, {.limits = limits, .executor = &pool});
    SINEW_TRY(core);
    Result<Scene> scene = Scene::create(*core);
    SINEW_TRY(scene);
    app::PreviewScene preview{std::move(*scene)};
    preview.points = cornersOf(preview.scene.bounds());
    const std::vector<NodeId> nodes = preview.scene.nodes();
    for (const std::string& name : arguments.hidden) {
        const Matches found =
            match(name, nodes.size(), [&](std::size_t index) { return preview.scene.info(nodes[index])->name; });
        SINEW_TRY(checkFound(found, file, "node", name));
        for (const std::size_t node : found.indices) {
            SINEW_TRY(preview.scene.setVisible(nodes[node], false));
        }
    }
    const std::vector<NodeId> models = app::nodesOfKind(preview.scene, NodeKind::Model);
    if (models.empty() && (clip || arguments.materialSet)) {
        return Error{ErrorCode::NotFound, file + ": the scene holds no model, so it has no clips or material sets"};
    }
    preview.model = models.empty() ? nullptr : *preview.scene.model(models.front());
    if (clip) {
        const CoreModel& own = preview.model->core();
        const Matches found = match(*clip, own.animationCount(),
                                    [&](std::size_t index) { return own.animation(AnimationId(index)).name(); });
        SINEW_TRY(checkFound(found, file, "clip", *clip));
        preview.clip = AnimationId(found.indices[0]);
    }
    if (arguments.materialSet) {
        SINEW_TRY(chooseMaterialSet(*preview.model, *arguments.materialSet, file));
    }
    return preview;
}

} // namespace sinew::tools
