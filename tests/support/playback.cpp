#include "support/playback.hpp"

#include "support/random_model.hpp"
#include "support/reference.hpp"

#include <sinew/core/bake.hpp>

#include <algorithm>

namespace sinew::test {

Transform blended(const CoreModel& core, std::span<const Layer> layers, std::uint32_t bone) {
    Pose pose{core};
    blendLayers(core, layers, pose).value();
    return pose.transform(BoneId{bone});
}

Transform sampled(const CoreModel& core, float time, LayerMode mode, std::uint32_t bone, AnimationId clip) {
    Pose pose{core};
    sample(core.animation(clip), time, mode, pose).value();
    return pose.transform(BoneId{bone});
}

void poseWith(Model& model, std::span<const Layer> layers) {
    Pose pose{model.core()};
    blendLayers(model.core(), layers, pose).value();
    model.pose(pose).value();
}

Vertices skinInSourceOrder(const Model& model) {
    Vertices bakedOrder{model.physique().vertexCount()};
    model.skin(bakedOrder.targets()).value();
    Vertices sourceOrder{bakedOrder.positions.size()};
    for (const MeshPart& part : model.physique().parts()) {
        const std::span<const std::uint32_t> sources = part.submesh->sourceVertices();
        for (std::size_t vertex = 0; vertex < part.vertexCount; ++vertex) {
            const std::size_t to = part.firstVertex + sources[vertex];
            sourceOrder.positions.at(to) = bakedOrder.positions[part.firstVertex + vertex];
            sourceOrder.normals.at(to) = bakedOrder.normals[part.firstVertex + vertex];
        }
    }
    return sourceOrder;
}

float worstClipError(const ModelData& data, const std::shared_ptr<const CoreModel>& core, AnimationId clip,
                     int samples) {
    const float diagonal = reference::restDiagonal(data);
    const float duration = data.animations[toIndex(clip)].duration;
    Model model{core};
    Random random{1};
    float worst = 0.0F;
    for (int index = 0; index < 2 * samples; ++index) {
        const LayerMode mode = index % 2 == 0 ? LayerMode::Action : LayerMode::Cycle;
        const std::array layers{Layer{clip, random.between(0.0F, duration), 1.0F, mode}};
        poseWith(model, layers);
        const std::vector<Matrix3x4> exact = reference::bones(data, layers);
        worst = std::max(
            {worst,
             reference::boneDistance(model.skeleton().modelTransforms(), exact, BakeOptions{}.axisLength * diagonal),
             reference::pointDistance(skinInSourceOrder(model).positions, reference::skin(data, exact).positions)});
    }
    return worst / diagonal;
}

} // namespace sinew::test
