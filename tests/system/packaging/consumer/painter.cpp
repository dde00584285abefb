#include <sinew/core/bake.hpp>
#include <sinew/render_adapters/renderer.hpp>
#include <sinew/render_adapters/software_adapter.hpp>

#include <cstdio>

// Draws a textured triangle with a default Renderer, in a program that names nothing of io.
int main() {
    // A TGA file of one pixel: its header, and then blue, green and red.
    const std::array<std::uint8_t, 21> file{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 30, 20, 10};
    const auto bytes = std::as_bytes(std::span{file});
    sinew::ModelData data;
    data.images = {{.name = "skin.tga", .bytes = {bytes.begin(), bytes.end()}}};
    data.materials = {{.maps = {{.binding = {.image = 0}}}}};
    data.meshes = {{.submeshes = {{.materialThread = 0, .positions = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}}}}};
    data.meshes[0].submeshes[0].indices = {0, 1, 2};

    const auto adapter = sinew::SoftwareAdapter::create({.width = 1, .height = 1}).value();
    sinew::Warnings warnings;
    sinew::Renderer renderer{*adapter, {.warnings = &warnings}};
    renderer.clear().value();
    renderer.drawMesh(sinew::bake(data).value(), sinew::MeshId{0}).value();
    renderer.flush().value();
    std::array<std::uint8_t, 4> pixel{};
    adapter->readPixels(pixel).value();
    std::printf("%d %d %d\n", pixel[0], pixel[1], pixel[2]);
    for (const std::string& warning : warnings) {
        std::puts(warning.c_str());
    }
}
