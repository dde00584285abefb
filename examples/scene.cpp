// Builds a small scene round a model, and draws what a camera sees of it: sinew_scene MODEL OUT.png

#include <sinew/io/image.hpp>
#include <sinew/render_adapters/renderer.hpp>
#include <sinew/render_adapters/software_adapter.hpp>
#include <sinew/sinew.hpp>

#include <cstdio>

int main(int argc, char** argv) {
    using namespace sinew;
    if (argc != 3) {
        std::fputs("usage: sinew_scene MODEL OUT.png\n", stderr);
        return 2;
    }
    // value() aborts with the message if a call fails.
    Scene scene;
    const MeshData lawn = makePlane({.size = {14.0F, 14.0F}, .columns = 8, .rows = 8});
    scene.addMesh(scene.addGeometry(BuiltMesh{lawn, {.diffuse = {0.35F, 0.5F, 0.3F, 1.0F}}}).value()).value();

    // Seven nodes share one box, and all follow its edit.
    const GeometryId crate = scene.addGeometry(BuiltBox{Box{}, {.diffuse = {0.75F, 0.55F, 0.3F, 1.0F}}}).value();
    for (const auto& [x, z] :
         {std::pair{-3.F, 0.F}, {-2.F, -2.F}, {-1.F, -4.F}, {1.F, -4.F}, {2.F, -2.F}, {3.F, 0.F}, {0.F, 9.F}}) {
        scene.addMesh(crate, {.local = toMatrix({.translation = {x, 0.4F, z}})}).value();
    }
    scene.resizeBox(crate, {0.8F, 0.8F, 0.8F}).value();

    // A model keeps its file's axes and units, so its node stands it upright and scales it.
    const AssetData asset = loadAsset(argv[1]).value();
    const Bounds rest = asset.model->restBounds();
    const float tilt = asset.model->upAxis() == UpAxis::Z ? -1.5707964F : 0.0F;
    const Transform upright{.rotation = Quaternion{Eigen::AngleAxisf{tilt, Vector3::UnitX()}},
                            .scale = Vector3::Constant(3.5F / (rest.max - rest.min).norm())};
    const NodeId hero = scene.addModel(asset, {.name = "hero", .local = toMatrix(upright)}).value();
    if (asset.model->animationCount() > 0) {
        scene.model(hero).value()->mixer().executeAction(AnimationId{0}, {.autoLock = true}).value();
    }
    scene.update(0.5F).value();

    Image picture{640, 480, std::vector<std::uint8_t>(std::size_t{640} * 480 * 4)};
    const auto pixels = std::as_writable_bytes(std::span{picture.rgba});
    const auto adapter = SoftwareAdapter::create({.width = 640, .height = 480, .pixels = pixels}).value();
    Renderer renderer{*adapter};
    Camera camera{.position = {0.5F, 2.5F, 5.0F}, .aspect = renderer.aspect()};
    camera.lookAt({0.0F, 1.0F, 0.0F});

    DrawList list;
    scene.query(camera, list).value();
    renderer.setCamera(camera).value();
    renderer.setAmbient({0.45F, 0.45F, 0.5F}).value();
    renderer.setLights(std::array{Light{.color = {0.7F, 0.65F, 0.6F}, .direction = {0.5F, -1.0F, -0.7F}}}).value();
    renderer.clear({.colorValue = {0.55F, 0.7F, 0.9F, 1.0F}}).value();
    renderer.draw(list).value();
    renderer.flush().value();

    writeFiles(std::array{OutputFile{argv[2], encodePng(picture).value()}}).value();
    std::printf("%zu of %zu nodes in sight\n", list.items().size(), scene.nodeCount());
}
