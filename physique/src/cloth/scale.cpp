#include "cloth/scale.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew::detail {
namespace {

/// Squared lengths that differ by less are the rounding of a long chain of bones, or an exporter's.
constexpr float scaleTolerance = 1e-3F;

} // namespace

Result<ClothScale> ClothScale::create(const BakedModel& model, const SubmeshLayout& submesh, Allocator& allocator) {
    Buffer<float> weights;
    SINEW_TRY(allocate(weights, allocator, model.slotBones.size(), "cloth", 0.0F));
    forEachInfluence(submesh, [&](std::size_t /*vertex*/, std::uint32_t slot, float weight) {
        weights[slot] += model.slotBones[slot] >= 0 ? weight : 0.0F;
    });
    const auto used = std::ranges::count_if(weights, [](float weight) { return weight > 0.0F; });
    ClothScale scale;
    SINEW_TRY(allocate(scale.bones_, allocator, static_cast<std::size_t>(used), "cloth"));
    SINEW_TRY(allocate(scale.metrics_, allocator, submesh.source.size(), "cloth"));
    SINEW_TRY(allocate(scale.links_, allocator, submesh.clothLinks.size(), "cloth"));
    Bone* bone = scale.bones_.begin();
    for (std::uint32_t slot = 0; slot < weights.size(); ++slot) {
        if (weights[slot] > 0.0F) {
            *bone++ = {slot, weights[slot]};
        }
    }
    return scale;
}

ClothScale::Metric ClothScale::metricOf(const Matrix3x4& matrix) noexcept {
    const Vector3 x = matrix.col(0);
    const Vector3 y = matrix.col(1);
    const Vector3 z = matrix.col(2);
    return {orderedDot(x, x),
            orderedDot(y, y),
            orderedDot(z, z),
            orderedDot(x, y),
            orderedDot(y, z),
            orderedDot(z, x),
            1.0F};
}

std::span<const ClothLink> ClothScale::scaledLinks(const SubmeshLayout& submesh,
                                                   std::span<const Matrix3x4> palette) noexcept {
    const float firstSquare = bones_.empty() ? 1.0F : metricOf(palette[bones_[0].slot])[0];
    Metric mean = Metric::Zero();
    float deviation = 0.0F;
    for (const Bone& bone : bones_) {
        const Metric own = metricOf(palette[bone.slot]);
        deviation = std::max({deviation, (own.head<3>().array() - firstSquare).abs().maxCoeff(),
                              own.segment<3>(3).cwiseAbs().maxCoeff()});
        mean += bone.weight * own;
    }
    // Mostly all bones have one uniform scale, and mostly that is 1.
    if (deviation <= scaleTolerance * firstSquare) [[likely]] {
        if (std::abs(firstSquare - 1.0F) <= scaleTolerance) {
            return submesh.clothLinks;
        }
        std::ranges::transform(submesh.clothLinks, links_.begin(), [scale = std::sqrt(firstSquare)](ClothLink link) {
            link.restLength *= scale;
            return link;
        });
        return links_;
    }
    mean /= float{mean[6]};
    std::fill(metrics_.begin(), metrics_.end(), Metric::Zero());
    std::uint32_t known = ~0U;
    Metric metric = mean;
    forEachInfluence(submesh, [&](std::size_t vertex, std::uint32_t slot, float weight) {
        if (std::exchange(known, slot) != slot) {
            metric = std::ranges::binary_search(bones_, slot, {}, &Bone::slot) ? metricOf(palette[slot]) : mean;
        }
        metrics_[vertex] += weight * metric;
    });
    const auto restPoint = [&](std::uint32_t vertex) {
        return readVector(submesh.blocks, laneOfVertex(vertex, metrics_.size()));
    };
    std::ranges::transform(submesh.clothLinks, links_.begin(), [&](ClothLink link) {
        const Metric both = metrics_[link.free] + metrics_[link.other];
        const Vector3 along = restPoint(link.other) - restPoint(link.free);
        // A spring between two vertices in one place has no direction, and takes the mean of the axes.
        const Vector3 squares = orderedDot(along, along) > 0.0F ? Vector3{along.cwiseAbs2()} : Vector3::Ones();
        const Vector3 products{along.x() * along.y(), along.y() * along.z(), along.z() * along.x()};
        const float after = orderedDot(squares, both.head<3>()) + 2.0F * orderedDot(products, both.segment<3>(3));
        link.restLength *= std::sqrt(std::max(after, 0.0F) / (both[6] * orderedDot(squares, Vector3::Ones())));
        return link;
    });
    return links_;
}

bool ClothScale::mirrors(std::span<const Matrix3x4> palette) const noexcept {
    float side = 0.0F;
    for (const Bone& bone : bones_) {
        side += isMirror(palette[bone.slot]) ? -bone.weight : bone.weight;
    }
    return side < 0.0F;
}

float radiusScale(const BakedSkeleton& skeleton, BoneId bone, const Matrix3x4& posed) noexcept {
    Matrix3x4 rest = Matrix3x4::Identity();
    for (auto above = static_cast<std::int32_t>(bone); skeleton.scaled && above >= 0;
         above = skeleton.bones[above].parent) {
        rest = compose(toMatrix(skeleton.bones[above].rest), rest);
    }
    std::array<float, 3> squares{};
    for (int axis = 0; axis < 3; ++axis) {
        const float before = orderedDot(Vector3{rest.col(axis)}, rest.col(axis));
        squares[axis] = before > 0.0F ? orderedDot(Vector3{posed.col(axis)}, posed.col(axis)) / before : 1.0F;
    }
    const auto [x, y, z] = squares;
    const float median = std::max(std::min(x, y), std::min(std::max(x, y), z));
    return std::abs(median - 1.0F) > scaleTolerance ? std::sqrt(median) : 1.0F;
}

} // namespace sinew::detail
