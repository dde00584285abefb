#include "support/playback.hpp"

#include "support/random_model.hpp"
#include "support/reference.hpp"

#include <sinew/core/bake.hpp>

#include <algorithm>
#include <stdexcept>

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

Vertices inSourceOrder(const Physique& physique, const Vertices& bakedOrder) {
    const auto reorder = [&](const auto& values) {
        auto reordered = values;
        std::size_t first = 0;
        for (const MeshPart& part : physique.parts()) {
            const std::span<const std::uint32_t> sources = part.submesh->sourceVertices();
            for (std::size_t vertex = 0; vertex < part.vertexCount && !values.empty(); ++vertex) {
                reordered.at(first + sources[vertex]) = values.at(part.firstVertex + vertex);
            }
            first += part.submesh->sourceVertexCount();
        }
        reordered.resize(std::min(first, values.size()));
        return reordered;
    };
    Vertices sourceOrder;
    sourceOrder.positions = reorder(bakedOrder.positions);
    sourceOrder.normals = reorder(bakedOrder.normals);
    sourceOrder.tangents = reorder(bakedOrder.tangents);
    return sourceOrder;
}

Vertices skinInSourceOrder(const Model& model) {
    Vertices bakedOrder{model.physique().vertexCount()};
    model.skin(bakedOrder.targets()).value();
    return inSourceOrder(model.physique(), bakedOrder);
}

std::vector<std::uint32_t> sourceFaces(const Physique& physique) {
    std::vector<std::uint32_t> indices(physique.indexCount());
    physique.writeIndices(indices).value();
    for (const MeshPart& part : physique.parts()) {
        for (std::uint32_t& index : std::span{indices}.subspan(part.firstIndex, part.indexCount)) {
            if (index - part.firstVertex >= part.vertexCount) {
                throw std::out_of_range("index " + std::to_string(index) + " is not among its part's vertices");
            }
            index = part.submesh->sourceVertices()[index - part.firstVertex];
        }
    }
    return indices;
}

float boundsSlack(const Model& model) {
    const Bounds bounds = model.bounds();
    Bounds tight;
    for (const Vector3& position : skinInSourceOrder(model).positions) {
        if (!(position.array() >= bounds.min.array() && position.array() <= bounds.max.array()).all()) {
            return std::numeric_limits<float>::infinity();
        }
        tight.extend(position);
    }
    return (bounds.max - bounds.min).norm() / std::max((tight.max - tight.min).norm(), 1e-9F);
}

float worstClipError(const ModelData& data, const std::shared_ptr<const CoreModel>& core, AnimationId clip,
                     int samples) {
    const float diagonal = reference::restDiagonal(data);
    const float duration = data.animations[toIndex(clip)].duration;
    // A bone's longest axis has the axis length at rest, whatever its scale.
    const auto withUnitAxes = [rest = reference::bones(data)](std::span<const Matrix3x4> bones) {
        std::vector<Matrix3x4> scaled{bones.begin(), bones.end()};
        for (std::size_t bone = 0; bone < scaled.size(); ++bone) {
            scaled[bone].leftCols<3>() /= std::max(rest[bone].leftCols<3>().colwise().norm().maxCoeff(), 1e-6F);
        }
        return scaled;
    };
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
             reference::boneDistance(withUnitAxes(model.skeleton().modelTransforms()), withUnitAxes(exact),
                                     BakeOptions{}.axisLength * diagonal),
             reference::pointDistance(skinInSourceOrder(model).positions, reference::skin(data, exact).positions)});
    }
    return worst / diagonal;
}

} // namespace sinew::test
