#include "panels.hpp"

#include "output.hpp"

#include <fmt/core.h>
#include <imgui.h>

namespace sinew::viewer {
namespace {

constexpr std::int32_t panelWidth = 330;
constexpr std::int32_t timelineHeight = 42;
constexpr float nameWidth = 158.0F;

/// A name from a file as a label. ImGui would hide what follows "##".
std::string labelOf(std::string_view name, std::size_t index) {
    std::string label = name.empty() ? fmt::format("({})", index) : tools::printable(name);
    for (std::size_t at = 0; (at = label.find("##", at)) != std::string::npos;) {
        label.insert(at + 1, 1, ' ');
    }
    return label;
}

/// Long names tend to differ at their ends, so the middle goes.
std::string shortened(std::string label) {
    constexpr std::size_t longest = 21;
    return label.size() > longest ? label.replace(7, label.size() - longest + 2, "..") : label;
}

/// Calls row(index) for each row that is scrolled into view.
template <typename Row>
void forVisibleRows(std::size_t count, const Row& row) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::PushID(index);
            row(static_cast<std::size_t>(index));
            ImGui::PopID();
        }
    }
}

template <typename Contents>
void section(const char* title, bool wanted, bool open, const Contents& contents) {
    if (wanted && ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
        ImGui::PushID(title);
        contents();
        ImGui::PopID();
    }
}

void showAdapter(Playback& playback, const FrameTimes& times, bool hasGles) {
    if (ImGui::RadioButton("Software", !playback.gles)) {
        playback.gles = false;
    }
    ImGui::SameLine(110.0F);
    ImGui::BeginDisabled(!hasGles);
    if (ImGui::RadioButton("OpenGL ES", playback.gles)) {
        playback.gles = true;
    }
    ImGui::EndDisabled();
    ImGui::PlotLines("##times", times.history.data(), static_cast<int>(times.history.size()), 0, nullptr, 0.0F,
                     1.2F * *std::ranges::max_element(times.history), {ImGui::GetContentRegionAvail().x, 36.0F});
    ImGui::TextDisabled("animate %.3f ms   draw %.2f ms", times.animate, times.draw);
    ImGui::TextDisabled("%zu triangles   %zu draws", times.counters.triangles, times.counters.draws);
}

void showLook(Playback& playback) {
    Model& model = playback.model;
    ImGui::Checkbox("Skeleton", &playback.look.skeleton);
    ImGui::SameLine(110.0F);
    ImGui::Checkbox("Wireframe", &playback.look.wireframe);
    ImGui::SameLine(220.0F);
    ImGui::Checkbox("Unlit", &playback.look.unlit);
    ImGui::SetNextItemWidth(-1.0F);
    if (float level = model.physique().lodLevel();
        ImGui::SliderFloat("##lod", &level, 0.0F, 1.0F, "Level of detail %.2f", ImGuiSliderFlags_NoInput)) {
        model.setLodLevel(level).value();
    }
    if (bool on = model.cloth() != nullptr; playback.hasCloth && ImGui::Checkbox("Cloth", &on)) {
        if (!on) {
            model.disableCloth();
        } else if (const Result<void> enabled = model.enableCloth(); !enabled) {
            tools::printError(enabled.error().message);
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
        playback.act(clip);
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

void beginPanel(const char* name, const ImVec2& place, const ImVec2& size, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(place);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | flags);
}

} // namespace

void FrameTimes::add(float animateMilliseconds, float drawMilliseconds) {
    const float share = history.back() == 0.0F ? 1.0F : 0.1F;
    std::shift_left(history.begin(), history.end(), 1);
    history.back() = animateMilliseconds + drawMilliseconds;
    animate += share * (animateMilliseconds - animate);
    draw += share * (drawMilliseconds - draw);
}

void showPanels(Playback& playback, const FrameTimes& times, bool hasGles) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    Model& model = playback.model;
    const CoreModel& core = model.core();
    beginPanel("Model", {0.0F, 0.0F}, {panelWidth, window.y}, 0);
    showAdapter(playback, times, hasGles);
    showLook(playback);
    const auto list = [&](const char* title, std::size_t count, std::size_t least, bool open, auto& subject, auto row) {
        section(title, count >= least, open, [&] { forVisibleRows(count, [&](std::size_t at) { row(subject, at); }); });
    };
    list("Material sets", core.materialSetCount(), 2, false, model, showMaterialSet);
    list("Meshes", core.meshCount(), 2, false, model, showMesh);
    list("Morphs", core.morphCount(), 1, core.morphCount() <= 12, model, showMorph);
    list("Clips", core.animationCount(), 1, true, playback, showClip);
    ImGui::End();

    beginPanel("Timeline", {panelWidth, window.y - timelineHeight}, {window.x - panelWidth, timelineHeight},
               ImGuiWindowFlags_NoScrollbar);
    showTimeline(playback);
    ImGui::End();
    ImGui::GetBackgroundDrawList()->AddText({panelWidth + 12.0F, 10.0F}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                                            "Drag: orbit   Right drag: pan   Wheel: zoom   F: frame   F12: screenshot");
}

Viewport sceneViewport(const TargetSize& window) {
    return {panelWidth, 0, std::max(window.width - panelWidth, 1), std::max(window.height - timelineHeight, 1)};
}

} // namespace sinew::viewer
