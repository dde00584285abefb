#pragma once

#include <core/baked/model.hpp>

namespace sinew::detail {

/// What the scale of its bones does to one submesh with springs.
class ClothScale {
public:
    static Result<ClothScale> create(const BakedModel& model, const SubmeshLayout& submesh, Allocator& allocator);

    /// The submesh's links, each as much longer as its vertices' bones scale its direction. A vertex on no bone takes
    /// the mean of the submesh's bones. They are valid until the next call.
    std::span<const ClothLink> scaledLinks(const SubmeshLayout& submesh, std::span<const Matrix3x4> palette) noexcept;

    /// Whether most of the submesh's weight is on bones that mirror.
    [[nodiscard]] bool mirrors(std::span<const Matrix3x4> palette) const noexcept;

private:
    struct Bone {
        std::uint32_t slot = 0;
        float weight = 0.0F; // of all vertices together
    };

    /// A metric tensor: the products xx, yy, zz, xy, yz and zx of a matrix's columns, which tell how it changes any
    /// length. Then comes a weight. Unlike the matrices, these blend without shrinking at a bent joint.
    using Metric = Eigen::Matrix<float, 7, 1>;
    static Metric metricOf(const Matrix3x4& matrix) noexcept;

    Buffer<Bone> bones_;     // by ascending slot
    Buffer<Metric> metrics_; // by vertex
    Buffer<ClothLink> links_;
};

/// How much thicker a bone is in this model-space transform than at rest. Scale along one axis does not count.
float radiusScale(const BakedSkeleton& skeleton, BoneId bone, const Matrix3x4& posed) noexcept;

} // namespace sinew::detail
