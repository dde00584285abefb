#include "scene_exhibit.hpp"

#include "app/scenery.hpp"
#include "cli/output.hpp"
#include "panels.hpp"

#include <SDL.h>

namespace sinew::viewer {
namespace {

/// -1, 0 or 1. Scancodes are places on the keyboard, whatever its language.
float heldAlong(SDL_Scancode less, SDL_Scancode more) {
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    return static_cast<float>(keys[more] - keys[less]);
}

} // namespace

SceneExhibit::SceneExhibit(tools::ShownScene shown, std::optional<UpAxis> up)
    : shown_(std::move(shown)), nodes_(shown_.scene.nodes()),
      extent_(stage::boundsOf(shown_.points)), look_{.up = up.value_or(shown_.scene.upAxis())}, heading_{
                                                                                                    .up = *look_.up} {
    if (shown_.model != nullptr && shown_.model->core().animationCount() > 0) {
        play(shown_.clip.value_or(AnimationId{}));
    }
    goToStart();
}

Vector3 SceneExhibit::ahead() const {
    return -heading_.eye();
}

void SceneExhibit::lookFrom(const Vector3& eye, const Vector3& target) {
    const Vector3 back = (eye - target).stableNormalized();
    eye_ = eye;
    heading_.yaw = std::atan2(back.x(), back.dot(stage::frontVector(heading_.up)));
    heading_.pitch = std::asin(std::clamp(back.dot(stage::upVector(heading_.up)), -0.997F, 0.997F));
}

void SceneExhibit::showWhole() {
    stage::Orbit orbit = stage::overview(heading_.up);
    orbit.verticalFov = stage::walkingFov;
    orbit = stage::frame(orbit, shown_.points, aspect_);
    lookFrom(orbit.eye(), orbit.target);
}

void SceneExhibit::goToStart() {
    if (const std::optional<Camera> camera = stage::firstCamera(shown_.scene)) {
        lookFrom(camera->position, camera->position - size() * (camera->orientation * Vector3::UnitZ()));
    } else {
        showWhole();
    }
}

void SceneExhibit::play(AnimationId clip) {
    Mixer& mixer = shown_.model->mixer();
    if (shown_.clip) {
        mixer.clearCycle(*shown_.clip, 0.0F).value();
    }
    mixer.blendCycle(clip, 1.0F, 0.0F).value();
    shown_.clip = clip;
}

void SceneExhibit::pressKey(std::int32_t key) {
    playing_ = playing_ != (key == SDLK_SPACE);
    if (key == SDLK_f) {
        showWhole();
    } else if (key == SDLK_r) {
        goToStart();
    }
}

void SceneExhibit::drag(const Vector2& moved, bool /*left*/) {
    heading_.yaw -= 0.005F * moved.x();
    heading_.pitch = std::clamp(heading_.pitch + 0.005F * moved.y(), -1.5F, 1.5F);
}

void SceneExhibit::scroll(float steps) {
    eye_ += 0.02F * size() * steps * ahead();
}

void SceneExhibit::showControls() {
    Scene& scene = shown_.scene;
    ImGui::Checkbox("Portals", &query_.portals);
    ImGui::SameLine(110.0F);
    ImGui::Checkbox("Levels of detail", &query_.lod);
    ImGui::Checkbox("Markers", &look_.skeleton);
    ImGui::SameLine(110.0F);
    ImGui::Checkbox("Unlit", &look_.unlit);
    const std::size_t clips = shown_.model != nullptr ? shown_.model->core().animationCount() : 0;
    showList("Clips", clips, true, [&](std::size_t index) {
        const auto clip = static_cast<AnimationId>(index);
        if (ImGui::RadioButton(labelOf(shown_.model->core().animation(clip).name(), index).c_str(),
                               shown_.clip == clip)) {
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

void SceneExhibit::showBar() {
    ImGui::AlignTextToFramePadding();
    ImGui::Text("%zu objects in sight   eye %.1f, %.1f, %.1f", list_.items().size(), eye_.x(), eye_.y(), eye_.z());
    if (!list_.rooms().empty()) {
        ImGui::SameLine();
        ImGui::Text("  in %s   rooms in sight: %zu",
                    tools::printable(shown_.scene.info(list_.rooms()[0])->name).c_str(), list_.rooms().size());
    }
}

const char* SceneExhibit::hint() const {
    return "WASD: walk   Q, E: down, up   Shift: run   Drag: look   F: whole   R: start";
}

Result<void> SceneExhibit::update(float seconds) {
    const Vector3 up = stage::upVector(heading_.up);
    const Vector3 right = ahead().cross(up).normalized();
    const float pace = (SDL_GetModState() & KMOD_SHIFT) != 0 ? 0.45F : 0.15F;
    heading_.yaw -= 1.8F * seconds * heldAlong(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT);
    const float forward = heldAlong(SDL_SCANCODE_S, SDL_SCANCODE_W) + heldAlong(SDL_SCANCODE_DOWN, SDL_SCANCODE_UP);
    eye_ += pace * size() * seconds *
            (forward * up.cross(right) + heldAlong(SDL_SCANCODE_A, SDL_SCANCODE_D) * right +
             heldAlong(SDL_SCANCODE_Q, SDL_SCANCODE_E) * up);
    return shown_.scene.update(playing_ ? seconds : 0.0F);
}

Result<void> SceneExhibit::draw(Renderer& renderer) {
    aspect_ = renderer.aspect();
    const Camera camera =
        stage::cameraAt(eye_, eye_ + size() * ahead(), heading_.up, stage::walkingFov, aspect_, extent_);
    return stage::drawScenePicture(renderer, shown_.scene, list_, camera, extent_, look_, query_);
}

} // namespace sinew::viewer
