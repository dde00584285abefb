#include "viewer/model_viewer.hpp"

#include "app/console.hpp"
#include "viewer/widgets.hpp"

#include <SDL.h>
#include <fmt/format.h>
#include <imgui.h>

namespace sinew::viewer {
namespace {

constexpr float nameWidth = 158.0F;

/// Long names tend to differ at their ends, so the middle goes.
std::string shortened(std::string label) {
    constexpr std::size_t longest = 21;
    return label.size() > longest ? label.replace(7, label.size() - longest + 2, "..") : label;
}

void showDisplayOptions(Playback& playback) {
    Model& model = playback.model;
    ImGui::Checkbox("Skeleton", &playback.options.skeleton);
    ImGui::SameLine(110.0F);
    ImGui::Checkbox("Wireframe", &playback.options.wireframe);
    ImGui::SameLine(220.0F);
    ImGui::Checkbox("Unlit", &playback.options.unlit);
    ImGui::SetNextItemWidth(-1.0F);
    if (float level = model.physique().lodLevel();
        ImGui::SliderFloat("##lod", &level, 0.0F, 1.0F, "Level of detail %.2f", ImGuiSliderFlags_NoInput)) {
        model.setLodLevel(level).value();
    }
    if (bool on = model.cloth() != nullptr; playback.hasCloth && ImGui::Checkbox("Cloth", &on)) {
        if (!on) {
            model.disableCloth();
        } else if (const Result<void> enabled = model.enableCloth(); !enabled) {
            app::printError(enabled.error().message);
        }
    }
}

void showClip(Playback& playback, std::size_t index) {
    const auto clip = static_cast<AnimationId>(index);
    const CoreAnimation& animation = playback.model.core().animation(clip);
    const std::string label = labelOf(animation.name(), index);
    ImGui::AlignTextToFramePadding();
    if (ImGui::Selectable(shortened(label).c_str(), playback.model.mixer().isPlaying(clip), 0,
                          {nameWidth - 8.0F, 0.0F})) {
        playback.solo(clip);
    }
    if (ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%s, %.2f s\nClick to loop it alone", label.c_str(), animation.duration());
    }
    ImGui::SameLine(nameWidth + 12.0F);
    ImGui::SetNextItemWidth(-42.0F);
    if (float weight = playback.weights[index];
        ImGui::SliderFloat("##weight", &weight, 0.0F, 1.0F, "%.2f", ImGuiSliderFlags_NoInput)) {
        playback.setWeight(clip, weight, 0.0F);
    }
    ImGui::SameLine();
    if (ImGui::Button("Act")) {
        playback.playAction(clip);
    }
}

void showMorph(Model& model, std::size_t index) {
    const auto morph = static_cast<MorphId>(index);
    ImGui::AlignTextToFramePadding();
    ImGui::Selectable(shortened(labelOf(model.core().morphName(morph), index)).c_str(), false, 0,
                      {nameWidth - 8.0F, 0.0F});
    ImGui::SameLine(nameWidth + 12.0F);
    ImGui::SetNextItemWidth(-1.0F);
    if (float weight = model.morpher().baseWeight(morph);
        ImGui::SliderFloat("##weight", &weight, 0.0F, 1.0F, "%.2f", ImGuiSliderFlags_NoInput)) {
        model.morpher().setWeight(morph, weight).value();
    }
}

void showMesh(Model& model, std::size_t index) {
    const auto mesh = static_cast<MeshId>(index);
    if (bool on = model.physique().isAttached(mesh);
        ImGui::Checkbox(labelOf(model.core().mesh(mesh).name(), index).c_str(), &on)) {
        (on ? model.attachMesh(mesh) : model.detachMesh(mesh)).value();
    }
}

void showMaterialSet(Model& model, std::size_t index) {
    const auto set = static_cast<MaterialSetId>(index);
    if (ImGui::RadioButton(labelOf(model.core().materialSetName(set), index).c_str(), model.materialSet() == set)) {
        model.setMaterialSet(set).value();
    }
}

void showMixing(Playback& playback) {
    if (playback.weights.empty() || !ImGui::CollapsingHeader("Mixing", ImGuiTreeNodeFlags_DefaultOpen)) {
        return;
    }
    Mixer& mixer = playback.model.mixer();
    const CoreModel& core = mixer.core();
    if (bool keeps = mixer.keepsPhase(); ImGui::Checkbox("Keep the phase", &keeps)) {
        mixer.setKeepPhase(keeps);
    }
    if (auto blend = static_cast<int>(playback.actions.blend);
        ImGui::Combo("Act as", &blend, "Mix\0Override\0Additive\0")) {
        playback.actions.blend = static_cast<LayerBlend>(blend);
    }
    if (auto easing = static_cast<int>(playback.actions.easing);
        ImGui::Combo("Easing", &easing, "Linear\0Smooth\0In\0Out\0")) {
        playback.actions.easing = static_cast<Easing>(easing);
    }
    showList("Mask of actions", core.maskCount(), true, [&](std::size_t index) {
        const auto mask = static_cast<MaskId>(index);
        if (bool on = playback.actions.mask == mask;
            ImGui::Checkbox(labelOf(core.maskName(mask), index).c_str(), &on)) {
            playback.actions.mask = on ? mask : noMask;
        }
    });
    const Vector3& travel = playback.rootMotion.translation;
    ImGui::TextDisabled("root motion %.2f, %.2f, %.2f", travel.x(), travel.y(), travel.z());
    ImGui::TextDisabled("last marker: %s",
                        playback.lastEvent.empty() ? "none" : app::printable(playback.lastEvent).c_str());
}

void showTimeline(Playback& playback) {
    Mixer& mixer = playback.model.mixer();
    if (ImGui::Button(playback.playing ? "Pause" : "Play", {56.0F, 0.0F})) {
        playback.playing = !playback.playing;
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-138.0F);
    const auto duration = static_cast<float>(mixer.animationDuration());
    const std::string format = duration > 0.0F ? fmt::format("%.2f of {:.2f} s", duration) : "No cycle plays";
    // The clock wraps at the duration itself.
    if (auto time = static_cast<float>(mixer.animationTime());
        ImGui::SliderFloat("##time", &time, 0.0F, 0.9999F * duration, format.data(),
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
        mixer.setAnimationTime(time).value();
        playback.playing = false;
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1.0F);
    ImGui::SliderFloat("##speed", &playback.speed, -2.0F, 2.0F, "Speed %.1f", ImGuiSliderFlags_NoInput);
}

} // namespace

ModelViewer::ModelViewer(std::string_view name, Playback playback)
    : Viewer(name, "Drag: orbit   Right drag: pan   Wheel: zoom   F: frame   F12: screenshot"),
      playback_(std::move(playback)) {}

void ModelViewer::onKey(std::int32_t key) {
    needsFraming_ = needsFraming_ || key == SDLK_f;
    playback_.playing = playback_.playing != (key == SDLK_SPACE);
    if (key == SDLK_r) {
        playback_.solo({});
    }
}

void ModelViewer::onDrag(const Vector2& pixels, bool leftButton) {
    app::Orbit& orbit = playback_.orbit;
    if (leftButton) {
        orbit.rotate(0.008F * pixels);
        return;
    }
    const Matrix3x4 view = orbit.camera(1.0F, playback_.extent).view();
    const float perPixel = 2.0F * orbit.distance * std::tan(0.5F * orbit.verticalFov) / ImGui::GetIO().DisplaySize.y;
    orbit.target += perPixel * (pixels.y() * view.row(1) - pixels.x() * view.row(0)).head<3>().transpose();
}

void ModelViewer::onScroll(float steps) {
    const float size = (playback_.extent.max - playback_.extent.min).norm();
    playback_.orbit.distance =
        std::clamp(playback_.orbit.distance * std::pow(0.88F, steps), 0.01F * size, 100.0F * size);
}

void ModelViewer::showControls() {
    Model& model = playback_.model;
    const CoreModel& core = model.core();
    showDisplayOptions(playback_);
    const auto ifAChoice = [](std::size_t count) { return count > 1 ? count : 0; };
    showList("Material sets", ifAChoice(core.materialSetCount()), false,
             [&](std::size_t at) { showMaterialSet(model, at); });
    showList("Meshes", ifAChoice(core.meshCount()), false, [&](std::size_t at) { showMesh(model, at); });
    showList("Morphs", core.morphCount(), core.morphCount() <= 12, [&](std::size_t at) { showMorph(model, at); });
    showList("Clips", core.animationCount(), true, [&](std::size_t at) { showClip(playback_, at); });
    showMixing(playback_);
}

void ModelViewer::showBottomBar() {
    showTimeline(playback_);
}

Result<void> ModelViewer::update(float seconds, float /*aspect*/) {
    playback_.update(seconds);
    return {};
}

Result<void> ModelViewer::draw(Renderer& renderer) {
    if (std::exchange(needsFraming_, false)) {
        playback_.frame(renderer.aspect());
    }
    const Camera camera = playback_.orbit.camera(renderer.aspect(), playback_.extent);
    return app::drawModelPreview(renderer, playback_.model, camera, playback_.extent, playback_.options);
}

} // namespace sinew::viewer
