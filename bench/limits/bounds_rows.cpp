#include "limits/quads.hpp"
#include "limits/row.hpp"
#include "peers/character.hpp"
#include "peers/or_throw.hpp"

#include <map>

namespace sinew::bench {
namespace {

/// Around the vertices of one mesh that one slot moves, and aligned with its bone.
struct BoneBox {
    std::size_t slot;
    Matrix3x4 frame; // maps the cube from -1 to 1 onto the box
};

std::vector<BoneBox> findBoneBoxes(const Subject& subject) {
    ModelData still = subject.data;
    still.animations.clear();
    const Rig rig = makeRig(still, *subject.core);
    const auto rotationOf = [&](std::size_t slot) {
        return toMatrix({.rotation = toTransform(subject.core->paletteSlot(slot).inverseBind).rotation});
    };
    std::vector<BoneBox> boxes;
    auto vertex = rig.vertices.begin();
    for (const MeshData& mesh : still.meshes) {
        std::map<std::size_t, Bounds> extents;
        for (std::size_t submesh = 0; mesh.attached && submesh < mesh.submeshes.size(); ++submesh) {
            for (const Vector3& position : mesh.submeshes[submesh].positions) {
                for (const auto& [slot, weight] : vertex++->influences) {
                    if (weight > 0.0F) {
                        extents[slot].extend(transformVector(rotationOf(slot), position));
                    }
                }
            }
        }
        for (const auto& [slot, extent] : extents) {
            const Matrix3x4 box = toMatrix({.translation = extent.center(), .scale = (extent.max - extent.min) / 2.0F});
            boxes.push_back({slot, compose(invert(rotationOf(slot)), box)});
        }
    }
    return boxes;
}

/// It knows nothing of meshes, morphs or rounding.
[[gnu::noinline]] Bounds moveBoneBoxes(std::span<const BoneBox> boxes, const Matrix3x4* palette) {
    Quad low = Quad{} + std::numeric_limits<float>::infinity();
    Quad high = -low;
    for (const BoneBox& box : boxes) {
        const float* frame = box.frame.data();
        const auto row = [&](std::size_t index) {
            const Quad outer = loadQuad(palette[box.slot].data() + 4 * index);
            return outer[0] * loadQuad(frame) + outer[1] * loadQuad(frame + 4) + outer[2] * loadQuad(frame + 8) +
                   outer * Quad{0, 0, 0, 1};
        };
        const auto [x, y, z, centre] = transposed(row(0), row(1), row(2), Quad{});
        const Quad half = absOf(x) + absOf(y) + absOf(z);
        low = low < centre - half ? low : centre - half;
        high = high > centre + half ? high : centre + half;
    }
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

Task boundsOf(const std::shared_ptr<Model>& model) {
    return repeat([model, box = Bounds{}]() mutable { box = model->bounds(); });
}

} // namespace

Race raceLinearBounds(const Subject& subject) {
    const auto model = std::make_shared<Model>(subject.posedModel());
    const std::vector<BoneBox> boxes = findBoneBoxes(subject);
    const Bounds ours = model->bounds();
    const Bounds plain = moveBoneBoxes(boxes, model->skeleton().palette().data());
    expect((ours.min - plain.min).norm() + (ours.max - plain.max).norm() < 0.01F * (plain.max - plain.min).norm(),
           "the plain loop finds other bounds");
    return {boundsOf(model), repeat([model, boxes, box = Bounds{}]() mutable {
                box = moveBoneBoxes(boxes, model->skeleton().palette().data());
            }),
            boxes.size()};
}

Race raceDualQuaternionBounds(const Subject& subject) {
    const auto model = std::make_shared<Model>(subject.posedModel());
    orThrow(model->setSkinningMethod(SkinningMethod::DualQuaternion));
    std::vector<Vector3> positions(model->physique().vertexCount());
    orThrow(model->skin({.positions = {positions.data(), sizeof(Vector3), positions.size()}}));
    const Bounds box = model->bounds();
    for (const Vector3& position : positions) {
        expect((position - box.min).minCoeff() >= 0.0F && (box.max - position).minCoeff() >= 0.0F,
               "a vertex lies outside the bounds");
    }
    return {boundsOf(model), boundsOf(std::make_shared<Model>(subject.posedModel())), findBoneBoxes(subject).size()};
}

} // namespace sinew::bench
