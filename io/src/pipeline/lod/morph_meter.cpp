#include "pipeline/lod/morph_meter.hpp"

#include "pipeline/lod/nearest_point.hpp"

#include <unsupported/Eigen/BVH>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sinew::detail {
namespace {

using Eigen::Vector3d;
using Changes = Eigen::Matrix3f; // an Offset's numbers: a column each for position, normal and tangent

} // namespace

/// Finds the triangle that stands in for a vertex. Where surfaces touch, as closed lips do, the nearest may belong to
/// the other one, so moving differently counts as distance too. The names are those that Eigen::BVMinimize calls.
class MorphMeter::Search {
public:
    using Scalar = double;

    Search(const MorphMeter& meter, std::span<const std::uint32_t> triangles, double tolerance)
        : meter_(meter), triangles_(triangles), tolerance_(tolerance) {
        std::vector<std::uint32_t> numbers(triangles.size() / 3);
        std::iota(numbers.begin(), numbers.end(), 0U);
        std::vector<Eigen::AlignedBox3d> boxes(numbers.size());
        for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
            boxes[corner / 3].extend(placeOf(triangles[corner]));
        }
        tree_.init(numbers.begin(), numbers.end(), boxes.begin(), boxes.end());
    }

    Loss lossAt(std::uint32_t vertex) {
        best_ = {vertex, 0, 0.0};
        leastCost_ = std::numeric_limits<double>::infinity();
        Eigen::BVMinimize(tree_, *this);
        return best_;
    }

    [[nodiscard]] double minimumOnVolume(const Eigen::AlignedBox3d& box) const {
        return box.squaredExteriorDistance(placeOf(best_.vertex));
    }

    double minimumOnObject(std::uint32_t triangle) {
        const std::uint32_t* vertices = &triangles_[3 * std::size_t{triangle}];
        const Vector3d origin = placeOf(best_.vertex);
        const std::array<Vector3d, 3> corners{placeOf(vertices[0]) - origin, placeOf(vertices[1]) - origin,
                                              placeOf(vertices[2]) - origin};
        const auto [distance, shares] = nearestPoint<double>(corners, Vector3d::Zero());
        if (distance < leastCost_) {
            const double reach =
                std::min({corners[0].squaredNorm(), corners[1].squaredNorm(), corners[2].squaredNorm()});
            const double error = meter_.squaredErrorOf(meter_.offsets_[best_.vertex], vertices, shares, reach);
            // The cap keeps the search near the vertex.
            if (const double cost = distance + std::min(error, tolerance_ * tolerance_); cost < leastCost_) {
                leastCost_ = cost;
                best_.triangle = triangle;
                best_.error = std::sqrt(error);
            }
        }
        return leastCost_;
    }

private:
    [[nodiscard]] Vector3d placeOf(std::uint32_t vertex) const { return meter_.positions_[vertex].cast<double>(); }

    const MorphMeter& meter_;
    std::span<const std::uint32_t> triangles_;
    double tolerance_;
    Eigen::KdBVH<double, 3, std::uint32_t> tree_;
    Loss best_{};
    double leastCost_ = 0.0;
};

MorphMeter::MorphMeter(const SubmeshData& submesh, std::span<const float> greatestWeights)
    : positions_(submesh.positions), offsets_(submesh.positions.size()) {
    std::vector<const MorphTargetData*> targets;
    targets.reserve(submesh.morphTargets.size());
    for (const MorphTargetData& target : submesh.morphTargets) {
        targets.push_back(&target);
    }
    std::ranges::stable_sort(targets, {}, &MorphTargetData::morph);
    const bool flat = submesh.flatShaded && submesh.normals.empty(); // the baker then replaces the normal offsets
    for (const MorphTargetData* target : targets) {
        for (std::size_t entry = 0; entry < target->vertices.size(); ++entry) {
            Changes changes;
            changes.col(0) = target->positions[entry];
            changes.col(1) = target->normals.empty() || flat ? Vector3::Zero() : target->normals[entry];
            changes.col(2) = target->tangents.empty() ? Vector3::Zero() : target->tangents[entry];
            if (changes == Changes::Zero()) {
                continue;
            }
            std::vector<Offset>& list = offsets_[target->vertices[entry]];
            if (list.empty() || list.back().first != target->morph) { // two targets of one morph add up
                list.push_back({target->morph, {}});
            }
            Eigen::Map<Changes>{list.back().second.data()} += greatestWeights[target->morph] * changes;
            hasMorphs_ = true;
        }
    }
}

double MorphMeter::squaredErrorOf(std::span<const Offset> wanted, const std::uint32_t* corners, const Vector3d& shares,
                                  double squaredReach) const {
    constexpr std::uint32_t none = ~0U;
    std::array<std::pair<std::span<const Offset>, double>, 4> terms{{{offsets_[corners[0]], shares[0]},
                                                                     {offsets_[corners[1]], shares[1]},
                                                                     {offsets_[corners[2]], shares[2]},
                                                                     {wanted, -1.0}}};
    for (double sum = 0.0;;) {
        std::uint32_t morph = none;
        for (const auto& term : terms) {
            morph = term.first.empty() ? morph : std::min(morph, term.first.front().first);
        }
        if (morph == none) {
            return sum;
        }
        Eigen::Matrix3d error = Eigen::Matrix3d::Zero();
        for (auto& [left, share] : terms) {
            if (!left.empty() && left.front().first == morph) {
                error += share * Eigen::Map<const Changes>{left.front().second.data()}.cast<double>();
                left = left.subspan(1);
            }
        }
        sum += error.col(0).squaredNorm() + squaredReach * error.rightCols<2>().squaredNorm();
    }
}

std::vector<MorphMeter::Offset> MorphMeter::keyOf(std::size_t vertex) const {
    // The faces at a hard edge never rotate quite alike, and must not all become seams.
    constexpr float stepsPerRadian = 4.0F;
    std::vector<Offset> key = offsets_[vertex];
    for (Offset& offset : key) {
        for (float& number : std::span{offset.second}.subspan(3)) {
            number = std::round(stepsPerRadian * number);
        }
    }
    std::erase_if(key, [](const Offset& offset) { return offset.second == Offset{}.second; });
    return key;
}

std::vector<MorphMeter::Loss> MorphMeter::losses(std::span<const std::uint32_t> dropped,
                                                 std::span<const std::uint32_t> triangles, double tolerance) const {
    std::vector<Loss> found;
    Search search{*this, triangles, tolerance};
    for (const std::uint32_t vertex : dropped) {
        if (const Loss loss = search.lossAt(vertex); loss.error > tolerance) {
            found.push_back(loss);
        }
    }
    return found;
}

} // namespace sinew::detail
