// Everything that a renderer needs for skinning in a shader. docs/skinning.md adds the OpenGL calls.

#include <sinew/sinew.hpp>

#include <cstddef>
#include <cstdio>

struct Vertex {
    float position[3];
    float normal[3];
    float uv[2];
    std::uint8_t weights[4];
    std::uint8_t slots[4];
};

int main(int argc, char** argv) {
    const auto core = sinew::loadCoreModel(argc > 1 ? argv[1] : "examples/flag/flag.cfg");
    if (!core) {
        std::fprintf(stderr, "%s\n", core.error().message.c_str());
        return 1;
    }

    // Once, for all instances: upload these two buffers, and put sinew::glslSkinning() in your vertex shader.
    const auto hardware = sinew::HardwareModel::create(*core, {.maxBones = 32, .maxVertices = 65535}).value();
    const sinew::VertexLayout layout{.stride = sizeof(Vertex),
                                     .position = offsetof(Vertex, position),
                                     .weights = offsetof(Vertex, weights),
                                     .slots = offsetof(Vertex, slots),
                                     .normal = offsetof(Vertex, normal),
                                     .uvs = {offsetof(Vertex, uv)},
                                     .weightFormat = sinew::ComponentFormat::Uint8,
                                     .slotFormat = sinew::ComponentFormat::Uint8};
    std::vector<Vertex> vertices(hardware->vertexCount());
    std::vector<std::uint16_t> indices(hardware->indexCount());
    hardware->writeVertices(std::as_writable_bytes(std::span{vertices}), layout).value();
    hardware->writeIndices(indices).value();

    // Every frame, for each instance: one palette and one draw call for each batch.
    sinew::Model model{*core};
    model.update(1.0F / 60.0F);
    std::array<float, 32 * 12> palette{};
    for (const sinew::HardwareBatch& batch : hardware->batches()) {
        if (model.physique().isAttached(batch.mesh)) {
            hardware->writePalette(batch, model.skeleton().palette(), palette).value();
            // A clip may mirror a part, with a negative scale. That reverses its triangles.
            const bool mirrored = hardware->isMirrored(batch, model.skeleton().palette()).value();
            std::printf("draw %zu triangles from index %zu, base vertex %zu, with %zu bones and %s fronts\n",
                        batch.faceCount(), batch.firstIndex, batch.baseVertex, batch.slots.size(),
                        mirrored ? "clockwise" : "counter-clockwise");
        }
    }
}
