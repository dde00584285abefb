#include <sinew/sinew.hpp>

#include <cstdio>

struct Vertex {
    float position[3];
    float normal[3];
};

int main(int argc, char** argv) {
    const auto core = sinew::loadCoreModel(argc > 1 ? argv[1] : "examples/flag/flag.cfg");
    if (!core) {
        std::fprintf(stderr, "%s\n", core.error().message.c_str());
        return 1;
    }

    // Any number of models share one core. value() aborts with the message if a call fails.
    sinew::Model model{*core};
    model.mixer().blendCycle(sinew::AnimationId{0}, /*weight=*/1.0F, /*fadeSeconds=*/0.3F).value();

    const std::size_t count = model.physique().vertexCount();
    std::vector<Vertex> vertices(count);
    std::vector<std::uint32_t> indices(model.physique().indexCount());
    model.physique().writeIndices(indices).value();
    const sinew::SkinTargets targets{.positions = {vertices.at(0).position, sizeof(Vertex), count},
                                     .normals = {vertices.at(0).normal, sizeof(Vertex), count}};

    for (int frame = 0; frame <= 30; ++frame) {
        model.update(1.0F / 60.0F);
        model.skin(targets).value(); // ready to draw
    }

    sinew::Bounds bounds;
    for (const Vertex& vertex : vertices) {
        bounds.extend(sinew::Vector3{vertex.position});
    }
    std::printf("%zu vertices reach x = %.2f, y = %.2f\n", count, bounds.max.x(), bounds.max.y());
}
