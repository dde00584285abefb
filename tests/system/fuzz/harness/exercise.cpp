#include "exercise.hpp"

#include "support/results.hpp"

#include <sinew/instance/scene.hpp>
#include <sinew/io/image.hpp>
#include <sinew/io/scene_files.hpp>
#include <sinew/render_adapters/renderer.hpp>
#include <sinew/render_adapters/software_adapter.hpp>

namespace sinew::test {
namespace {

/// For a call that wild but valid numbers may fail.
template <typename T>
void attempt(const Result<T>& /*result*/) {}

struct Screen {
    explicit Screen(TextureLoader loader) : renderer(*adapter, {.loadTexture = std::move(loader)}) {
        must(renderer.setLights(std::array{Light{}}));
        must(renderer.clear());
    }

    explicit Screen(const FileSystem& files)
        : Screen([&files](const CoreImage& image) {
              return loadImage(image, {&files, fuzzLimits});
          }) {}

    std::unique_ptr<SoftwareAdapter> adapter = must(SoftwareAdapter::create({.width = 16, .height = 16}));
    Renderer renderer;
};

Camera facing(const Bounds& box) {
    const float size = (box.max - box.min).norm();
    Camera camera{
        .position = box.center() + size * Vector3{0.2F, 0.3F, 0.6F}, .nearPlane = size / 8, .farPlane = 9 * size};
    camera.lookAt(box.center());
    return validate(camera) ? camera : Camera{};
}

/// Interleaved, in a buffer with not a byte to spare.
struct Vertices {
    explicit Vertices(std::size_t count) : numbers(6 * std::max<std::size_t>(count, 1)) {
        targets = {.positions = {numbers.data(), 24, count},
                   .normals = {&numbers[3], 24, count},
                   .destination = Destination::Streamed};
    }

    std::vector<float> numbers;
    SkinTargets targets;
};

void readEvents(const Mixer& mixer) {
    std::size_t count = 0;
    for (const Event& event : mixer.events()) {
        if (toIndex(event.clip) >= mixer.core().animationCount()) {
            throw std::logic_error{"an event of no clip"};
        }
        if (++count == 64) {
            break;
        }
    }
}

void play(Mixer& mixer) {
    const CoreModel& core = mixer.core();
    for (std::uint32_t clip = 0; clip < std::min<std::size_t>(core.animationCount(), 4); ++clip) {
        const MaskId mask = core.maskCount() > 0 && clip == 1 ? MaskId{0} : noMask;
        must(mixer.blendCycle(AnimationId{clip}, 0.5F, 0.0F, {.play = {.mask = mask, .notices = true}}));
        must(mixer.executeAction(AnimationId{clip}, {.fadeIn = 0.1F, .weight = 0.25F}));
        const auto blend = clip % 2 == 0 ? LayerBlend::Override : LayerBlend::Additive;
        must(mixer.executeAction(AnimationId{clip}, {.weight = 0.5F, .play = {.blend = blend, .mask = mask}}));
    }
}

void skin(const Model& model) {
    const Physique& physique = model.physique();
    must(model.skin(Vertices{physique.vertexCount()}.targets));
    const std::size_t count = physique.vertexCount();
    std::vector<Vector3> positions(count);
    std::vector<Vector4> tangents(count);
    attempt(model.skin({.positions = {positions.data(), 12, count}, .tangents = {tangents.data(), 16, count}}));
    std::vector<std::uint32_t> indices(physique.indexCount());
    must(physique.writeIndices(indices));
    if (std::any_of(indices.begin(), indices.end(),
                    [&](std::size_t index) { return index >= physique.vertexCount(); })) {
        throw std::logic_error{"an index past the vertices"};
    }
}

} // namespace

void exercise(Model& model, const FileSystem& files) {
    Screen screen{files};
    must(screen.renderer.setCamera(facing(model.core().restBounds())));
    for (const float seconds : {0.02F, 0.7F, -0.3F}) {
        model.update(seconds);
        readEvents(model.mixer());
        skin(model);
        if (seconds < 0.5F) {
            attempt(screen.renderer.draw(model));
        }
        must(model.setLodLevel(seconds > 0.5F ? 0.0F : 0.6F));
        must(model.setSkinningMethod(SkinningMethod::DualQuaternion));
    }
    attempt(screen.renderer.flush());
}

void exercise(const std::shared_ptr<const CoreModel>& core, const FileSystem& files) {
    Model model{core};
    for (std::uint32_t mesh = 0; mesh < core->meshCount(); ++mesh) {
        must(model.attachMesh(MeshId{mesh}));
    }
    attempt(model.enableCloth({.maxSteps = 2}));
    play(model.mixer());
    exercise(model, files);

    // Eight members make a batch, and the ninth goes alone.
    Crowd crowd{core, 9};
    for (std::size_t member = 0; member < crowd.size(); ++member) {
        play(crowd.mixer(member));
    }
    std::vector<Matrix3x4> palettes(crowd.size() * core->paletteSize());
    must(crowd.update(0.1F, {palettes}));
    for (std::size_t slot = 0; slot < core->paletteSize(); ++slot) {
        if (palettes[slot].allFinite() && palettes[slot] != palettes[8 * core->paletteSize() + slot]) {
            throw std::logic_error{"members that play alike differ"};
        }
    }
}

void exercise(Crowd& crowd) {
    std::vector<Matrix3x4> palettes(crowd.size() * crowd.core().paletteSize());
    for (const float seconds : {0.02F, 0.7F, -0.3F}) {
        must(crowd.update(seconds, {palettes}, Vertices{crowd.size() * crowd.physique().vertexCount()}.targets));
        readEvents(crowd.mixer(0));
    }
    const auto adapter = must(SoftwareAdapter::create({.width = 16, .height = 16}));
    Renderer renderer{*adapter};
    must(renderer.setCamera(facing(crowd.core().restBounds())));
    attempt(renderer.draw(crowd, {palettes}, std::vector<Matrix3x4>(crowd.size(), Matrix3x4::Identity())));
    attempt(renderer.flush());
}

void exercise(const std::shared_ptr<const CoreScene>& core, const FileSystem& files) {
    Result<Scene> scene = Scene::create(core);
    if (!scene) {
        return;
    }
    for (const NodeId node : scene->nodes()) {
        if (const Result<Model*> model = scene->model(node)) {
            play((*model)->mixer());
            (*model)->update(0.3F);
            skin(**model);
        }
    }
    attempt(scene->update(0.1F));
    Screen screen{files};
    DrawList list;
    for (const Camera& camera : {facing(scene->bounds()), Camera{.position = {1, 1, 1}}}) {
        must(scene->query(camera, list));
        must(screen.renderer.setCamera(camera));
        attempt(screen.renderer.setLights(list.lights()));
        attempt(screen.renderer.draw(list));
    }
    attempt(screen.renderer.flush());
    const SceneData data = scene->toData();
    attempt(flatten(data, fuzzLimits));
    attempt(encodeScene(data, "data/out.xml", {.fileSystem = &files, .limits = fuzzLimits}));
}

void exercise(const Image& image) {
    Screen screen{TextureLoader{}};
    must(screen.renderer.setCamera({.position = {0, 0, 1}}));
    const TextureId texture = must(screen.renderer.textures().add("image", image));
    must(screen.renderer.drawSprites(std::array{Sprite{}}, {.texture = {texture}}));
    must(screen.renderer.flush());
}

} // namespace sinew::test
