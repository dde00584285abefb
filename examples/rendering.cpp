// Draws a model half a second into its first clip, and saves the picture: sinew_rendering MODEL OUT.png

#include <sinew/io/image.hpp>
#include <sinew/io/output_file.hpp>
#include <sinew/render_adapters/renderer.hpp>
#include <sinew/render_adapters/software_adapter.hpp>
#include <sinew/sinew.hpp>

#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: sinew_rendering MODEL OUT.png\n", stderr);
        return 2;
    }
    // value() aborts with the message if a call fails.
    const auto core = sinew::loadCoreModel(argv[1]).value();
    sinew::Model model{core};
    if (core->animationCount() > 0) {
        model.mixer().executeAction(sinew::AnimationId{0}, {.autoLock = true}).value();
    }
    model.update(0.5F);

    sinew::Image picture{640, 480, std::vector<std::uint8_t>(640 * 480 * 4)};
    const auto pixels = std::as_writable_bytes(std::span{picture.rgba});
    const auto adapter = sinew::SoftwareAdapter::create({.width = 640, .height = 480, .pixels = pixels}).value();
    sinew::Renderer renderer{*adapter};

    // A model keeps its file's axes and units.
    const sinew::Bounds box = model.bounds();
    const sinew::Vector3 center = (box.min + box.max) / 2.0F;
    const float size = (box.max - box.min).norm();
    const sinew::Vector3 up = core->upAxis() == sinew::UpAxis::Z ? sinew::Vector3::UnitZ() : sinew::Vector3::UnitY();
    const sinew::Vector3 front = sinew::Vector3::UnitX().cross(up);
    sinew::Camera camera{.position = center + size * (0.8F * front + 0.3F * up),
                         .aspect = renderer.aspect(),
                         .nearPlane = 0.05F * size,
                         .farPlane = 10.0F * size};
    camera.lookAt(center, up);

    renderer.setCamera(camera).value();
    renderer.setAmbient({0.35F, 0.35F, 0.4F}).value();
    renderer.setLights(std::array{sinew::Light{.direction = sinew::Vector3::UnitX() - front - up}}).value();
    renderer.clear({.colorValue = {0.2F, 0.23F, 0.3F, 1.0F}}).value();
    renderer.draw(model).value();
    renderer.flush().value();

    sinew::writeFiles(std::array{sinew::OutputFile{argv[2], sinew::encodePng(picture).value()}}).value();
    std::printf("%zu triangles in %zu draws\n", renderer.counters().triangles, renderer.counters().draws);
}
