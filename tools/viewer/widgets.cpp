#include "viewer/widgets.hpp"

#include "app/console.hpp"

#include <fmt/format.h>
#include <imgui.h>

namespace sinew::viewer {

std::string labelOf(std::string_view name, std::size_t index) {
    std::string label = name.empty() ? fmt::format("({})", index) : app::printable(name);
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
