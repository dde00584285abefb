#include "pipeline/lod/near_levels.hpp"

#include "pipeline/lod/morph_meter.hpp"

#include <core/base/buckets.hpp>

#include <meshoptimizer.h>

#include <algorithm>
#include <map>

namespace sinew::detail {
namespace {

/// Sorted and without zeros, so that equal vertices have equal lists.
std::vector<std::pair<std::uint32_t, float>> influencesOf(const SubmeshData& submesh, std::size_t vertex) {
    std::vector<std::pair<std::uint32_t, float>> found;
    if (!submesh.influenceStarts.empty()) {
        for (std::size_t at = submesh.influenceStarts[vertex]; at < submesh.influenceStarts[vertex + 1]; ++at) {
            if (const auto [joint, weight] = submesh.influences[at]; weight > 0.0F) {
                found.emplace_back(joint, weight);
            }
        }
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<Vector3> posedPositions(const SubmeshData& submesh, std::span<const Matrix3x4> palette) {
    std::vector<Vector3> posed = submesh.positions;
    for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
        Vector3 sum = Vector3::Zero();
        float weights = 0.0F;
        for (const auto& [joint, weight] : influencesOf(submesh, vertex)) {
            sum += weight * transformPoint(palette[joint], posed[vertex]);
            weights += weight;
        }
        if (const Vector3 mean = sum / weights; mean.allFinite()) {
            posed[vertex] = mean;
        }
    }
    return posed;
}

template <typename Numbers>
std::array<float, 4> keyOf(const Numbers& numbers) {
    std::array<float, 4> key{};
    std::copy(numbers.begin(), numbers.end(), key.begin());
    return key;
}

/// Sorts vertices, or triangles, into classes, which each attribute divides further.
class Welding {
public:
    explicit Welding(std::size_t vertices) : classes_(vertices) {}

    [[nodiscard]] std::uint32_t classOf(std::uint32_t vertex) const { return classes_[vertex]; }

    /// `values` has one for each vertex, or is empty.
    template <typename Value>
    void divideBy(const std::vector<Value>& values) {
        divide(values.size(), [&](std::size_t vertex) { return keyOf(values[vertex]); });
    }

    template <typename KeyAt>
    void divide(std::size_t count, const KeyAt& keyAt) {
        std::map<std::pair<std::uint32_t, decltype(keyAt(0))>, std::uint32_t> fresh;
        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            std::uint32_t& current = classes_[vertex];
            const auto [entry, isNew] = fresh.try_emplace({current, keyAt(vertex)}, count_);
            count_ += isNew ? 1 : 0;
            current = entry->second;
        }
    }

private:
    Indices classes_;
    std::uint32_t count_ = 1;
};

/// Joins vertices that differ in nothing but normal and tangent.
Welding weldIgnoringShading(const SubmeshData& submesh, const MorphMeter& meter) {
    const std::size_t count = submesh.positions.size();
    Welding welding{count};
    welding.divideBy(submesh.positions);
    welding.divideBy(submesh.colors);
    for (const std::vector<Vector2>& uvs : submesh.uvSets) {
        welding.divideBy(uvs);
    }
    for (const AttributeData& attribute : submesh.attributes) {
        welding.divide(count, [&](std::size_t vertex) {
            return keyOf(std::span{attribute.values}.subspan(vertex * attribute.width, attribute.width));
        });
    }
    welding.divide(count, [&](std::size_t vertex) { return influencesOf(submesh, vertex); });
    welding.divide(count, [&](std::size_t vertex) { return meter.keyOf(vertex); });
    return welding;
}

/// A level as meshoptimizer is shown it. That takes any two points in one place for a seam, used or not, so there is
/// one point for each class of vertices.
struct WeldedLevel {
    std::vector<Vector3> points;
    std::vector<Indices> members; // by point
    Indices triangles;
    std::vector<bool> pinned; // by point

    /// Tells whether that is new. No point moves from a place that three share.
    bool pin(std::uint32_t point) {
        if (pinned[point]) {
            return false;
        }
        points.insert(points.end(), 2, Vector3{points[point]});
        pinned[point] = true;
        return true;
    }
};

class Simplifier {
public:
    Simplifier(const SubmeshData& submesh, std::span<const Matrix3x4> palette, std::span<const float> greatestWeights,
               const LodOptions& options)
        : submesh_(submesh), options_(options), posed_(posedPositions(submesh, palette)), facings_(facingsOf(submesh)),
          meter_(submesh, greatestWeights), loose_(weldIgnoringShading(submesh, meter_)), strict_(loose_) {
        strict_.divideBy(submesh.normals.empty() ? facings_ : submesh.normals);
        strict_.divideBy(submesh.tangents);
    }

    [[nodiscard]] std::vector<Indices> levels() const {
        std::vector<Indices> levels;
        while (levels.size() < options_.levels) {
            const Indices& finer = levels.empty() ? submesh_.indices : levels.back();
            const std::size_t triangles = finer.size() / 3;
            const auto target = 3 * static_cast<std::size_t>(static_cast<float>(triangles) * options_.ratio);
            // A level has to get this far to be worth its memory.
            const std::size_t worthwhile = finer.size() - (finer.size() - target) / 5;
            Indices coarser = simplify(weld(finer, strict_), target);
            // Where hard edges hold the simplifier back, as they do everywhere under flat shading, they give way.
            if (coarser.size() > target + (finer.size() - target) / 5) {
                if (Indices softer = simplify(weld(finer, loose_), target); softer.size() < coarser.size()) {
                    coarser = std::move(softer);
                }
            }
            if (coarser.empty() || coarser.size() >= worthwhile) {
                break;
            }
            levels.push_back(std::move(coarser));
        }
        return levels;
    }

private:
    [[nodiscard]] WeldedLevel weld(const Indices& finer, const Welding& welding) const {
        WeldedLevel level{.triangles = Indices(finer.size())};
        // Where a texture folds back on itself, it has a seam although the UVs agree.
        Welding sides{finer.size() / 3};
        for (const std::vector<Vector2>& uvs : submesh_.uvSets) {
            sides.divide(finer.size() / 3,
                         [&](std::size_t triangle) { return isMirroredIn(uvs, &finer[3 * triangle]); });
        }
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> pointOfClass;
        const Buckets cornersAt{finer, posed_.size()};
        for (std::uint32_t vertex = 0; vertex < posed_.size(); ++vertex) {
            for (const std::uint32_t corner : cornersAt[vertex]) {
                const auto [entry, isNew] =
                    pointOfClass.try_emplace({welding.classOf(vertex), sides.classOf(corner / 3)}, level.points.size());
                if (isNew) {
                    level.points.emplace_back(posed_[vertex] + Vector3::Zero()); // it compares bits, so -0 becomes 0
                    level.members.emplace_back();
                }
                level.triangles[corner] = entry->second;
                if (Indices& members = level.members[entry->second]; members.empty() || members.back() != vertex) {
                    members.push_back(vertex);
                }
            }
        }
        level.pinned.resize(level.points.size());
        return level;
    }

    /// meshoptimizer sees one shape only, so it is run again with the points pinned that the morphs turn out to need.
    [[nodiscard]] Indices simplify(WeldedLevel level, std::size_t target) const {
        Indices coarser;
        std::size_t round = 0;
        do {
            coarser.resize(level.triangles.size());
            coarser.resize(meshopt_simplify(coarser.data(), level.triangles.data(), level.triangles.size(),
                                            level.points.front().data(), level.points.size(), sizeof(Vector3), target,
                                            options_.maxError, meshopt_SimplifyLockBorder, nullptr));
        } while (meter_.hasMorphs() && !coarser.empty() && pinForMorphs(level, coarser, round++));
        for (std::size_t first = 0; first < coarser.size(); first += 3) {
            const auto vertexAt = [&](std::size_t corner) { return level.members[coarser[first + corner]].front(); };
            const Vector3 facing = facingOf(submesh_, vertexAt(0), vertexAt(1), vertexAt(2));
            for (std::uint32_t& corner : std::span{coarser}.subspan(first, 3)) {
                corner = bestFacing(level.members[corner], facing);
            }
        }
        return coarser;
    }

    /// Tells whether it pinned any point. At first each triangle gets back only its worst, which is often enough for
    /// the others too; later rounds take more, so that there are few.
    bool pinForMorphs(WeldedLevel& level, const Indices& coarser, std::size_t round) const {
        constexpr std::size_t sparingRounds = 8;
        constexpr std::size_t mostRounds = 24;
        std::vector<bool> kept = level.pinned;
        Indices triangles;
        triangles.reserve(coarser.size());
        for (const std::uint32_t point : coarser) {
            kept[point] = true;
            triangles.push_back(level.members[point].front());
        }
        Indices dropped;
        Indices pointOfVertex(posed_.size());
        for (std::uint32_t point = 0; point < kept.size(); ++point) {
            if (!kept[point]) {
                dropped.push_back(level.members[point].front());
                pointOfVertex[dropped.back()] = point;
            }
        }
        const double tolerance = double{options_.maxError} *
                                 meshopt_simplifyScale(level.points.front().data(), kept.size(), sizeof(Vector3));
        std::vector<MorphMeter::Loss> losses =
            meter_.losses(dropped, triangles, round < sparingRounds ? tolerance : tolerance / 2);
        std::ranges::stable_sort(losses, std::greater{}, &MorphMeter::Loss::error);
        if (losses.empty() || losses.front().error <= tolerance) {
            return false;
        }
        if (round >= mostRounds) {
            return pinAllThatMorphs(level);
        }
        std::vector<bool> served(triangles.size() / 3);
        for (const MorphMeter::Loss& loss : losses) {
            if (!served[loss.triangle]) {
                level.pin(pointOfVertex[loss.vertex]);
            }
            served[loss.triangle] = round < sparingRounds;
        }
        return true;
    }

    /// Keeps every triangle that a morph changes, and tells whether that pinned any point.
    bool pinAllThatMorphs(WeldedLevel& level) const {
        const auto moves = [&](std::uint32_t point) { return meter_.changes(level.members[point].front()); };
        bool pinned = false;
        for (std::size_t first = 0; first < level.triangles.size(); first += 3) {
            if (const auto corners = std::span{level.triangles}.subspan(first, 3);
                std::ranges::any_of(corners, moves)) {
                std::ranges::for_each(corners, [&](std::uint32_t point) { pinned = level.pin(point) || pinned; });
            }
        }
        return pinned;
    }

    /// The one whose shading suits a triangle best.
    [[nodiscard]] std::uint32_t bestFacing(std::span<const std::uint32_t> vertices, const Vector3& facing) const {
        constexpr std::size_t mostTried = 256; // the tip of a cone would otherwise take quadratic time
        return std::ranges::max(vertices.first(std::min(vertices.size(), mostTried)), {},
                                [&](std::uint32_t vertex) { return facings_[vertex].dot(facing); });
    }

    const SubmeshData& submesh_;
    const LodOptions& options_;
    std::vector<Vector3> posed_;
    std::vector<Vector3> facings_;
    MorphMeter meter_;
    Welding loose_;
    Welding strict_;
};

} // namespace

std::vector<Indices> makeNearLevels(const SubmeshData& submesh, std::span<const Matrix3x4> palette,
                                    std::span<const float> greatestWeights, const LodOptions& options) {
    return Simplifier{submesh, palette, greatestWeights, options}.levels();
}

} // namespace sinew::detail
