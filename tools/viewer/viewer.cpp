#include "viewer/viewer.hpp"

#include "app/console.hpp"

#include <fmt/format.h>
#include <imgui.h>

namespace sinew::viewer {
namespace {

constexpr std::int32_t panelWidth = 330;
constexpr std::int32_t barHeight = 42;

void showStats(const app::FrameStats& stats) {
    ImGui::PlotLines("##times", stats.history.data(), static_cast<int>(stats.history.size()), 0, nullptr, 0.0F,
                     1.2F * *std::ranges::max_element(stats.history), {ImGui::GetContentRegionAvail().x, 36.0F});
    ImGui::TextDisabled("animate %.3f ms   draw %.2f ms", stats.updateMilliseconds, stats.drawMilliseconds);
    ImGui::TextDisabled("%zu triangles   %zu draws", stats.counters.triangles, stats.counters.draws);
}

void beginPanel(const char* name, const ImVec2& position, const ImVec2& size, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(position);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | flags);
}

void showHint(const char* hint) {
    const ImVec2 size = ImGui::CalcTextSize(hint);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled({panelWidth + 6.0F, 6.0F}, {panelWidth + 18.0F + size.x, 14.0F + size.y},
                       IM_COL32(20, 22, 28, 220), 4.0F);
    list.AddText({panelWidth + 12.0F, 10.0F}, ImGui::GetColorU32(ImGuiCol_TextDisabled), hint);
}

} // namespace

Viewer::Viewer(std::string_view name, const char* hint) : name_(app::printable(name)), hint_(hint) {}

void Viewer::showGui(app::LoopState& loop) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    beginPanel("Controls", {0.0F, 0.0F}, {panelWidth, window.y}, 0);
    app::showAdapterChoice(loop);
    showStats(loop.stats);
    showControls();
    ImGui::End();

    beginPanel("Bar", {panelWidth, window.y - barHeight}, {window.x - panelWidth, barHeight},
               ImGuiWindowFlags_NoScrollbar);
    showBottomBar();
    ImGui::End();
    showHint(hint_);
}

Viewport Viewer::viewport(const TargetSize& window) const {
    return {panelWidth, 0, std::max(window.width - panelWidth, 1), std::max(window.height - barHeight, 1)};
}

std::string Viewer::title(std::string_view adapter) const {
    return fmt::format("{} - {} - sinew", name_, adapter);
}

} // namespace sinew::viewer
