#include "panels.hpp"

#include "cli/output.hpp"

#include <fmt/core.h>

namespace sinew::viewer {
namespace {

constexpr std::int32_t panelWidth = 330;
constexpr std::int32_t barHeight = 42;

void showAdapter(const FrameTimes& times, bool hasGles, bool& gles) {
    if (ImGui::RadioButton("Software", !gles)) {
        gles = false;
    }
    ImGui::SameLine(110.0F);
    ImGui::BeginDisabled(!hasGles);
    if (ImGui::RadioButton("OpenGL ES", gles)) {
        gles = true;
    }
    ImGui::EndDisabled();
    ImGui::PlotLines("##times", times.history.data(), static_cast<int>(times.history.size()), 0, nullptr, 0.0F,
                     1.2F * *std::ranges::max_element(times.history), {ImGui::GetContentRegionAvail().x, 36.0F});
    ImGui::TextDisabled("animate %.3f ms   draw %.2f ms", times.animate, times.draw);
    ImGui::TextDisabled("%zu triangles   %zu draws", times.counters.triangles, times.counters.draws);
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

void showPanels(Exhibit& exhibit, const FrameTimes& times, bool hasGles, bool& gles) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    beginPanel("Controls", {0.0F, 0.0F}, {panelWidth, window.y}, 0);
    showAdapter(times, hasGles, gles);
    exhibit.showControls();
    ImGui::End();

    beginPanel("Bar", {panelWidth, window.y - barHeight}, {window.x - panelWidth, barHeight},
               ImGuiWindowFlags_NoScrollbar);
    exhibit.showBar();
    ImGui::End();
    const ImVec2 size = ImGui::CalcTextSize(exhibit.hint());
    ImGui::GetBackgroundDrawList()->AddRectFilled(
        {panelWidth + 6.0F, 6.0F}, {panelWidth + 18.0F + size.x, 14.0F + size.y}, IM_COL32(20, 22, 28, 220), 4.0F);
    ImGui::GetBackgroundDrawList()->AddText({panelWidth + 12.0F, 10.0F}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                                            exhibit.hint());
}

Viewport sceneViewport(const TargetSize& window) {
    return {panelWidth, 0, std::max(window.width - panelWidth, 1), std::max(window.height - barHeight, 1)};
}

std::string labelOf(std::string_view name, std::size_t index) {
    std::string label = name.empty() ? fmt::format("({})", index) : tools::printable(name);
    // ImGui would hide what follows "##".
    for (std::size_t at = 0; (at = label.find("##", at)) != std::string::npos;) {
        label.insert(at + 1, 1, ' ');
    }
    return label;
}

void showList(const char* title, std::size_t count, bool open, const std::function<void(std::size_t)>& row) {
    if (count == 0 || !ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
        return;
    }
    ImGui::PushID(title);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::PushID(index);
            row(static_cast<std::size_t>(index));
            ImGui::PopID();
        }
    }
    ImGui::PopID();
}

} // namespace sinew::viewer
