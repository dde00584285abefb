#include "app/imgui_layer.hpp"

#include <SDL.h>
#include <imgui.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

namespace sinew::app {
namespace {

void setStyle(ImGuiStyle& style) {
    style.WindowBorderSize = 0.0F;
    style.WindowPadding = {12.0F, 10.0F};
    style.FramePadding = {6.0F, 4.0F};
    style.ItemSpacing = {8.0F, 5.0F};
    style.FrameRounding = style.GrabRounding = 3.0F;
    style.ScrollbarSize = 10.0F;
    const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 color) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
        }
    };
    paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg}, IM_COL32(24, 27, 34, 255));
    paint({ImGuiCol_FrameBg}, IM_COL32(40, 45, 56, 255));
    paint({ImGuiCol_Header, ImGuiCol_Button, ImGuiCol_FrameBgHovered}, IM_COL32(54, 62, 78, 255));
    paint({ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive},
          IM_COL32(70, 81, 102, 255));
    paint({ImGuiCol_SliderGrab, ImGuiCol_ButtonActive}, IM_COL32(176, 122, 40, 255));
    paint({ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_PlotLines}, IM_COL32(245, 180, 70, 255));
    paint({ImGuiCol_TextDisabled}, IM_COL32(140, 150, 168, 255));
}

/// A viewport is the only scissor that a Renderer has, so the projection maps just that part of the screen to it.
Result<void> clipTo(Renderer& renderer, const ImVec4& area) {
    const auto whole = [](float place) { return static_cast<std::int32_t>(place); };
    const Viewport viewport{whole(area.x), whole(area.y), std::max(whole(area.z) - whole(area.x), 1),
                            std::max(whole(area.w) - whole(area.y), 1)};
    Matrix4 projection = Matrix4::Identity();
    projection(0, 0) = 2.0F / static_cast<float>(viewport.width);
    projection(1, 1) = -2.0F / static_cast<float>(viewport.height);
    projection(0, 3) = -1.0F - projection(0, 0) * static_cast<float>(viewport.x);
    projection(1, 3) = 1.0F - projection(1, 1) * static_cast<float>(viewport.y);
    SINEW_TRY(renderer.setViewport(viewport));
    return renderer.setProjection(projection);
}

} // namespace

ImGuiLayer::ImGuiLayer(SDL_Window* window) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    setStyle(ImGui::GetStyle());
    ImGui_ImplSDL2_InitForOpenGL(window, nullptr);
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    font_ = {
        static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), {pixels, pixels + 4 * width * height}};
}

ImGuiLayer::~ImGuiLayer() {
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

std::vector<SDL_Event> ImGuiLayer::takeEvents() {
    std::vector<SDL_Event> events;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        ImGui_ImplSDL2_ProcessEvent(&event);
        events.push_back(event);
        // ImGui looks at the buttons once a frame, so a frame's events end at a press or a release.
        if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
            break;
        }
    }
    return events;
}

void ImGuiLayer::beginFrame() {
    ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700
    // That backend asks for the pointer's place on the desktop, which SDL does not update when a program moves it.
    if (int x = 0, y = 0; SDL_GetMouseFocus() != nullptr) {
        SDL_GetMouseState(&x, &y);
        ImGui::GetIO().MousePos = {static_cast<float>(x), static_cast<float>(y)};
    }
#endif
    ImGui::NewFrame();
}

Result<void> ImGuiLayer::draw(Renderer& renderer) {
    ImGui::Render();
    const std::optional<TextureId> known = renderer.textures().find("interface font");
    const Result<TextureId> font =
        known ? *known : renderer.textures().add("interface font", font_, {.mipmaps = false});
    SINEW_TRY(font);
    const Material material{.blend = Blend::Alpha, .twoSided = true, .texture = {*font}};
    SINEW_TRY(renderer.setModes({.depth = false}));
    SINEW_TRY(renderer.setView(Matrix3x4::Identity()));
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int index = 0; index < data.CmdListsCount; ++index) {
        const ImDrawList& list = *data.CmdLists[index];
        for (const ImDrawCmd& command : list.CmdBuffer) {
            vertices_.clear();
            for (const ImDrawIdx corner : std::span{list.IdxBuffer.Data + command.IdxOffset, command.ElemCount}) {
                const ImDrawVert& vertex = list.VtxBuffer.Data[command.VtxOffset + corner];
                const ImVec4 color = ImGui::ColorConvertU32ToFloat4(vertex.col);
                vertices_.push_back({{vertex.pos.x, vertex.pos.y, 0.0F},
                                     {color.x, color.y, color.z, color.w},
                                     {vertex.uv.x, vertex.uv.y}});
            }
            SINEW_TRY(clipTo(renderer, command.ClipRect));
            SINEW_TRY(renderer.draw(Primitive::Triangles, vertices_, material));
        }
    }
    return renderer.flush();
}

} // namespace sinew::app
