#include "peers/agreement.hpp"

#include <algorithm>
#include <limits>

namespace sinew::bench {
namespace {

constexpr float axisShare = 0.1F;
constexpr float infinity = std::numeric_limits<float>::infinity();

float pointDistance(const Float3& a, const Float3& b) {
    const float x = a[0] - b[0];
    const float y = a[1] - b[1];
    const float z = a[2] - b[2];
    const float distance = std::sqrt(x * x + y * y + z * z);
    return std::isnan(distance) ? infinity : distance;
}

Float3 moved(const Affine& matrix, const Float3& point) {
    Float3 result;
    for (std::size_t row = 0; row < 3; ++row) {
        result[row] =
            matrix[row][0] * point[0] + matrix[row][1] * point[1] + matrix[row][2] * point[2] + matrix[row][3];
    }
    return result;
}

float matrixDistance(const Affine& a, const Affine& b, const Float3& origin, float axisLength) {
    float worst = pointDistance(moved(a, origin), moved(b, origin));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // The axis has its length after the transform, which may be from centimetres to metres.
        const float scale = pointDistance({a[0][axis], a[1][axis], a[2][axis]}, {});
        Float3 tip = origin;
        tip[axis] += axisLength / std::max(scale, 1.0F);
        worst = std::max(worst, pointDistance(moved(a, tip), moved(b, tip)));
    }
    return worst;
}

Float3 unitLength(const Float3& vector) {
    const float length = pointDistance(vector, {});
    return length > 0.0F ? Float3{vector[0] / length, vector[1] / length, vector[2] / length} : vector;
}

} // namespace

float disagreement(const Rig& rig, const Output& ours, const Output& theirs, Directions comparison,
                   bool simulatesCloth) {
    if (ours.localTransforms.size() != theirs.localTransforms.size() || ours.palette.size() != theirs.palette.size() ||
        ours.vertices.size() != theirs.vertices.size() || ours.tangents.size() != theirs.tangents.size() ||
        (ours.localTransforms.empty() && ours.palette.empty() && ours.vertices.empty())) {
        return infinity;
    }
    const float axisLength = axisShare * rig.height;
    float worst = 0.0F;
    for (std::size_t bone = 0; bone < ours.localTransforms.size(); ++bone) {
        worst =
            std::max(worst, matrixDistance(ours.localTransforms[bone], theirs.localTransforms[bone], {}, axisLength));
    }
    for (std::size_t slot = 0; slot < ours.palette.size(); ++slot) {
        const Float3& origin = rig.slots[slot].origin;
        worst = std::max(worst, matrixDistance(ours.palette[slot], theirs.palette[slot], origin, axisLength));
    }
    const auto compareDirections = [&](const Float3& our, const Float3& their) {
        const float distance = comparison == Directions::Normalised ? pointDistance(unitLength(our), unitLength(their))
                               : comparison == Directions::OursUnit
                                   ? pointDistance(our, unitLength(their))
                                   : pointDistance(our, their) / std::max(pointDistance(our, {}), 1.0F);
        worst = std::max(worst, axisLength * distance);
    };
    for (std::size_t index = 0; index < ours.vertices.size(); ++index) {
        worst = std::max(worst, pointDistance(ours.vertices[index].position, theirs.vertices[index].position));
        if (!simulatesCloth || !rig.vertices[index].isCloth) {
            compareDirections(ours.vertices[index].normal, theirs.vertices[index].normal);
        }
    }
    for (std::size_t index = 0; index < ours.tangents.size(); ++index) {
        const Float4& our = ours.tangents[index];
        const Float4& their = theirs.tangents[index];
        compareDirections({our[0], our[1], our[2]}, {their[0], their[1], their[2]});
        worst = our[3] == their[3] ? worst : infinity;
    }
    return worst / rig.height;
}

} // namespace sinew::bench
