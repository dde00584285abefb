#include "viewer/scene_viewer.hpp"

#include "app/console.hpp"
#include "viewer/widgets.hpp"

#include <SDL.h>
#include <imgui.h>

namespace sinew::viewer {

SceneViewer::SceneViewer(std::string_view name, app::PreviewScene preview, UpAxis up)
    : Viewer(name, "WASD: walk   Q, E: down, up   Shift: run   Drag: look   F: whole   R: start"),
      preview_(std::move(preview)), nodes_(preview_.scene.nodes()), extent_(app::boundsOf(preview_.points)),
      camera_(up) {
    options_.up = up;
    if (preview_.model != nullptr && preview_.model->core().animationCount() > 0) {
        play(preview_.clip.value_or(AnimationId{}));
    }
    resetCamera();
}

void SceneViewer::frameScene() {
    app::Orbit orbit = app::overview(*options_.up);
    orbit.verticalFov = app::walkingFov;
    orbit = app::frame(orbit, preview_.points, aspect_);
    camera_.eye = orbit.eye();
    camera_.lookAlong(orbit.target - orbit.eye());
}

void SceneViewer::resetCamera() {
    if (const std::optional<Camera> first = app::firstCamera(preview_.scene)) {
        camera_.eye = first->position;
        camera_.lookAlong(first->orientation * -Vector3::UnitZ());
    } else {
        frameScene();
    }
}

void SceneViewer::play(AnimationId clip) {
    Mixer& mixer = preview_.model->mixer();
    if (preview_.clip) {
        mixer.clearCycle(*preview_.clip, 0.0F).value();
    }
    mixer.blendCycle(clip, 1.0F, 0.0F).value();
    preview_.clip = clip;
}

void SceneViewer::onKey(std::int32_t key) {
    playing_ = playing_ != (key == SDLK_SPACE);
    if (key == SDLK_f) {
        frameScene();
    } else if (key == SDLK_r) {
        resetCamera();
    }
}

void SceneViewer::onDrag(const Vector2& pixels, bool /*leftButton*/) {
    camera_.rotate(0.005F * pixels);
}

void SceneViewer::onScroll(float steps) {
    camera_.eye += 0.02F * size() * steps * camera_.forward();
}

void SceneViewer::showControls() {
    Scene& scene = preview_.scene;
    ImGui::Checkbox("Portals", &query_.portals);
    ImGui::SameLine(110.0F);
    ImGui::Checkbox("Levels of detail", &query_.lod);
    ImGui::Checkbox("Markers", &options_.skeleton);
    ImGui::SameLine(110.0F);
    ImGui::Checkbox("Unlit", &options_.unlit);
    const std::size_t clips = preview_.model != nullptr ? preview_.model->core().animationCount() : 0;
    showList("Clips", clips, true, [&](std::size_t index) {
        const auto clip = static_cast<AnimationId>(index);
        if (ImGui::RadioButton(labelOf(preview_.model->core().animation(clip).name(), index).c_str(),
                               preview_.clip == clip)) {
            play(clip);
        }
    });
    showList("Nodes", nodes_.size(), true, [&](std::size_t index) {
        const NodeInfo info = *scene.info(nodes_[index]);
        const float indent = info.parent ? 18.0F : 0.0F;
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + indent);
        if (bool visible = info.visible; ImGui::Checkbox(labelOf(info.name, index).c_str(), &visible)) {
            scene.setVisible(nodes_[index], visible).value();
        }
    });
}

void SceneViewer::showBottomBar() {
    const Vector3& eye = camera_.eye;
    ImGui::AlignTextToFramePadding();
    ImGui::Text("%zu objects in sight   eye %.1f, %.1f, %.1f", list_.items().size(), eye.x(), eye.y(), eye.z());
    if (!list_.rooms().empty()) {
        ImGui::SameLine();
        ImGui::Text("  in %s   rooms in sight: %zu",
                    app::printable(preview_.scene.info(list_.rooms()[0])->name).c_str(), list_.rooms().size());
    }
}

Result<void> SceneViewer::update(float seconds, float aspect) {
    aspect_ = aspect;
    const app::MoveKeys keys = app::MoveKeys::held();
    camera_.walk(keys, (keys.fast ? 0.45F : 0.15F) * size(), seconds);
    return preview_.scene.update(playing_ ? seconds : 0.0F);
}

Result<void> SceneViewer::draw(Renderer& renderer) {
    const Camera camera = app::cameraAt(camera_.eye, camera_.eye + size() * camera_.forward(), *options_.up,
                                        app::walkingFov, aspect_, extent_);
    return app::drawScenePreview(renderer, preview_.scene, list_, camera, extent_, options_, query_);
}

} // namespace sinew::viewer
