#include "support/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace sinew::test::reference {
namespace {

using Point = Eigen::Vector3d;
using Rotation = Eigen::Vector4d; // x, y, z, w
using Affine = Eigen::Matrix<double, 3, 4>;

struct Local {
    Point translation;
    Rotation rotation;
    Point scale;
};

Point widen(const Vector3& value) {
    return value.cast<double>();
}

Rotation widen(const Quaternion& value) {
    return {value.x(), value.y(), value.z(), value.w()};
}

Point mix(const Point& from, const Point& to, double share) {
    return from + share * (to - from);
}

Rotation mix(const Rotation& from, const Rotation& to, double share) {
    Rotation start = from.normalized();
    const Rotation end = to.normalized() * (from.dot(to) < 0.0 ? -1.0 : 1.0);
    const double angle = 2.0 * std::atan2((end - start).norm(), (end + start).norm());
    if (angle < 1e-12) {
        return start;
    }
    return (std::sin((1.0 - share) * angle) * start + std::sin(share * angle) * end) / std::sin(angle);
}

/// If `loopEnd` is after the last key, the first key comes again at that time.
template <typename T, typename Wide>
Wide evaluateKeys(const Keys<T>& keys, double time, double loopEnd, const Wide& rest) {
    if (keys.times.empty()) {
        return rest;
    }
    const bool spline = keys.interpolation == Interpolation::CubicSpline;
    const auto value = [&](std::size_t key) { return widen(keys.values[spline ? 3 * key + 1 : key]); };
    const std::size_t next = std::upper_bound(keys.times.begin(), keys.times.end(), time) - keys.times.begin();
    if (next == 0) {
        return value(0);
    }
    const std::size_t from = next - 1;
    const bool afterLast = next == keys.times.size();
    if (keys.interpolation == Interpolation::Step || (afterLast && loopEnd <= keys.times.back())) {
        return value(from);
    }
    const std::size_t to = afterLast ? 0 : next;
    const double interval = (afterLast ? loopEnd : keys.times[next]) - keys.times[from];
    const double s = (time - keys.times[from]) / interval;
    if (!spline) {
        return mix(value(from), value(to), s);
    }
    return (1.0 + 2.0 * s) * (1.0 - s) * (1.0 - s) * value(from) + s * s * (3.0 - 2.0 * s) * value(to) +
           interval * s * (1.0 - s) * ((1.0 - s) * widen(keys.values[3 * from + 2]) - s * widen(keys.values[3 * to]));
}

template <typename T, typename Wide>
Wide sampleKeys(const AnimationData& clip, const Keys<T>& keys, const Layer& layer, const Wide& rest) {
    const double duration = clip.duration;
    double time = std::clamp<double>(layer.time, 0.0, duration);
    double loopEnd = -HUGE_VAL;
    if (layer.mode == LayerMode::Cycle && duration > 0.0) {
        time = layer.time - duration * std::floor(layer.time / duration);
        loopEnd = clip.closeLoop ? duration : loopEnd;
    }
    return evaluateKeys(keys, time, loopEnd, rest);
}

/// A weighted mean, taken in pairs as the values come.
template <typename Wide>
struct WeightedMean {
    void add(const Wide& next, double nextWeight) {
        if (nextWeight > 0.0) {
            weight += nextWeight;
            value = mix(value, next, nextWeight / weight);
        }
    }

    Wide value;
    double weight = 0.0;
};

/// The translation, rotation or scale of one bone, by the first law of playback.
template <typename T>
auto blendProperty(const ModelData& data, std::size_t bone, Keys<T> TrackData::*property, const T& atRest,
                   std::span<const Layer> layers) {
    const auto rest = widen(atRest);
    using Mean = WeightedMean<std::remove_const_t<decltype(rest)>>;
    Mean actions{rest};
    Mean cycles{rest};
    double allCycles = 0.0;
    for (const Layer& layer : layers) {
        const AnimationData& clip = data.animations[toIndex(layer.clip)];
        if (layer.blend != LayerBlend::Mix || layer.group != LayerGroup{}) {
            throw std::invalid_argument{"the reference takes only Mix layers of the default group"};
        }
        allCycles += layer.mode == LayerMode::Cycle ? layer.weight : 0.0F;
        const auto track = std::ranges::find(clip.tracks, bone, &TrackData::bone);
        if (track != clip.tracks.end() && !((*track).*property).times.empty()) {
            const double masked = layer.mask == noMask ? 1.0 : data.masks[toIndex(layer.mask)].weights[bone];
            Mean& mean = layer.mode == LayerMode::Action ? actions : cycles;
            mean.add(sampleKeys(clip, (*track).*property, layer, rest), masked * layer.weight);
        }
    }
    // Among the cycles, the rest pose has the weight that those with a track fall short by.
    const double shortfall = std::max(std::min(allCycles, 1.0) - cycles.weight, 0.0);
    const double ofRestAlone = allCycles > 0.0 ? shortfall / (shortfall + cycles.weight) : 1.0;
    // Over cycles, actions have Cal3D's share. Over nothing they have their weight. They take it from the rest pose
    // first.
    const double actionWeight = std::min(actions.weight, 1.0);
    const double ofActions = allCycles > 0.0 ? actionWeight / std::min(actionWeight + allCycles, 1.0) : actionWeight;
    const double ofRest = std::max(ofRestAlone - ofActions, 0.0);

    Mean all{rest};
    all.add(actions.value, ofActions);
    all.add(cycles.value, 1.0 - ofActions - ofRest);
    all.add(rest, ofRest);
    return all.value;
}

Local blendBone(const ModelData& data, std::size_t bone, std::span<const Layer> layers) {
    const Transform& rest = data.bones[bone].rest;
    return {blendProperty(data, bone, &TrackData::translation, rest.translation, layers),
            blendProperty(data, bone, &TrackData::rotation, rest.rotation, layers),
            blendProperty(data, bone, &TrackData::scale, rest.scale, layers)};
}

Affine toAffine(const Local& local) {
    Affine affine;
    affine.leftCols<3>() =
        Eigen::Quaterniond{local.rotation.normalized()}.toRotationMatrix() * local.scale.asDiagonal();
    affine.col(3) = local.translation;
    return affine;
}

Affine times(const Affine& outer, const Affine& inner) {
    Affine product = outer.leftCols<3>() * inner;
    product.col(3) += outer.col(3);
    return product;
}

Affine vertexMatrix(const MeshData& mesh, const SubmeshData& submesh, std::size_t vertex,
                    std::span<const Matrix3x4> bones, std::span<const Affine> joints) {
    const std::vector<std::uint32_t>& starts = submesh.influenceStarts;
    if (starts.empty() || starts[vertex] == starts[vertex + 1]) {
        return mesh.bone < 0 ? Affine{Affine::Identity()} : Affine{bones[mesh.bone].cast<double>()};
    }
    Affine sum = Affine::Zero();
    for (std::size_t at = starts[vertex]; at < starts[vertex + 1]; ++at) {
        sum += double{submesh.influences[at].weight} * joints[submesh.influences[at].joint];
    }
    return sum;
}

} // namespace

std::vector<Matrix3x4> bones(const ModelData& data, std::span<const Layer> layers) {
    std::vector<Affine> locals;
    for (std::size_t bone = 0; bone < data.bones.size(); ++bone) {
        locals.push_back(toAffine(blendBone(data, bone, layers)));
    }
    std::vector<Matrix3x4> matrices;
    for (std::size_t bone = 0; bone < data.bones.size(); ++bone) {
        Affine matrix = locals[bone];
        for (std::int32_t above = data.bones[bone].parent; above >= 0; above = data.bones[above].parent) {
            matrix = times(locals[above], matrix);
        }
        matrices.emplace_back(matrix.cast<float>());
    }
    return matrices;
}

ModelData morphed(ModelData data, std::span<const float> weights) {
    for (MeshData& mesh : data.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            for (const MorphTargetData& target : submesh.morphTargets) {
                for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
                    submesh.positions[target.vertices[entry]] += weights[target.morph] * target.positions[entry];
                    if (!target.normals.empty()) {
                        submesh.normals[target.vertices[entry]] += weights[target.morph] * target.normals[entry];
                    }
                }
            }
        }
    }
    return data;
}

Vertices skin(const ModelData& data, std::span<const Matrix3x4> bones, Normals normals) {
    std::vector<std::vector<Affine>> joints(data.skins.size() + 1); // the first is for meshes with no skin
    for (std::size_t index = 0; index < data.skins.size(); ++index) {
        for (const JointData& joint : data.skins[index].joints) {
            joints[index + 1].push_back(times(bones[joint.bone].cast<double>(), joint.inverseBind.cast<double>()));
        }
    }
    Vertices vertices;
    for (const MeshData& mesh : data.meshes) {
        for (const SubmeshData& submesh : mesh.submeshes) {
            for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
                const Affine matrix = vertexMatrix(mesh, submesh, vertex, bones, joints[mesh.skin + 1]);
                const Eigen::Matrix3d linear = matrix.leftCols<3>();
                const Point position = linear * widen(submesh.positions[vertex]) + matrix.col(3);
                const Eigen::Matrix3d forNormals =
                    normals == Normals::Blended ? linear : Eigen::Matrix3d{linear.inverse().transpose()};
                const Point normal = forNormals * widen(submesh.normals.at(vertex));
                vertices.positions.emplace_back(position.cast<float>());
                vertices.normals.emplace_back(normal.normalized().cast<float>());
            }
        }
    }
    return vertices;
}

float restDiagonal(const ModelData& data) {
    const std::vector<Matrix3x4> rest = bones(data);
    std::vector<Vector3> points = skin(data, rest).positions;
    if (points.empty()) {
        for (const Matrix3x4& bone : rest) {
            points.emplace_back(bone.col(3));
        }
    }
    Eigen::AlignedBox3f box;
    for (const Vector3& point : points) {
        box.extend(point);
    }
    return box.diagonal().norm();
}

float boneDistance(std::span<const Matrix3x4> first, std::span<const Matrix3x4> second, float axisLength) {
    const auto probes = [axisLength](std::span<const Matrix3x4> matrices) {
        std::vector<Vector3> points;
        for (const Matrix3x4& matrix : matrices) {
            points.emplace_back(matrix.col(3));
            for (int axis = 0; axis < 3; ++axis) {
                points.emplace_back(matrix.col(3) + axisLength * matrix.col(axis));
            }
        }
        return points;
    };
    return pointDistance(probes(first), probes(second));
}

float pointDistance(std::span<const Vector3> first, std::span<const Vector3> second) {
    if (first.size() != second.size()) {
        return HUGE_VALF;
    }
    float worst = 0.0F;
    for (std::size_t index = 0; index < first.size(); ++index) {
        const float distance = (first[index] - second[index]).norm();
        worst = std::isnan(distance) ? HUGE_VALF : std::max(worst, distance);
    }
    return worst;
}

} // namespace sinew::test::reference
