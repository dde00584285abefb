#pragma once

#include <sinew/core/model_data.hpp>

#include <span>

namespace sinew::detail {

/// What a character touches the floor with: the vertices that its feet move, or without a mesh the feet's joints.
class Soles {
public:
    Soles() = default;
    /// `model` must be valid. Bones below the `feet` count as feet.
    Soles(const ModelData& model, std::span<const std::uint32_t> feet, const Vector3& up);

    [[nodiscard]] bool empty() const { return points_.empty(); }
    /// Of the lowest point above the floor, for bones in model space.
    [[nodiscard]] float clearance(std::span<const Matrix3x4> bones) const;

private:
    struct BoneWeight {
        std::uint32_t bone = 0;
        Vector3 local;
        float weight = 1.0F;
    };
    struct Point {
        std::vector<BoneWeight> influences;
        float floor = 0.0F;
    };

    void addVertices(const ModelData& model, const MeshData& mesh, const std::vector<bool>& isFoot);
    [[nodiscard]] float heightOf(const Point& point, std::span<const Matrix3x4> bones) const;

    std::vector<Point> points_;
    Vector3 up_ = Vector3::UnitY();
};

} // namespace sinew::detail
