#pragma once

#include <core/baked/model.hpp>

#include <vector>

namespace sinew::detail {

/// Measures the meshes of one model in its rest pose.
class RestBounds {
public:
    explicit RestBounds(const BakedModel& model);
    /// `restBones` are in model space.
    RestBounds(const BakedModel& model, std::span<const Matrix3x4> restBones);

    void extend(Bounds& bounds, const BakedMesh& mesh) const;
    /// By baked vertex.
    [[nodiscard]] std::vector<Vector3> skin(const BakedSubmesh& submesh) const;

private:
    std::vector<Matrix3x4> palette_;
};

/// Each bone's rest transform in model space.
std::vector<Matrix3x4> restBonesOf(const CoreModel& model);

} // namespace sinew::detail
