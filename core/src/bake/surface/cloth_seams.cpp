#include "bake/surface/cloth_seams.hpp"
#include "base/disjoint_sets.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew::detail {
namespace {

/// What an exporter's rounding leaves between equal normals, and between equal points as a share of the mean spring.
constexpr float seamTolerance = 1e-3F;

/// A vector of one vertex, which may be joined only with those of its group.
struct Candidate {
    std::uint64_t group = 0;
    float key = 0.0F;
    std::uint32_t vertex = 0;
    Vector3 vector = Vector3::Zero();
};

bool isWithin(const Vector3& a, const Vector3& b, float tolerance) {
    return (a - b).cwiseAbs().maxCoeff() <= tolerance;
}

/// Sorted along a direction that no grid follows, near vectors lie side by side, so a few comparisons each will do.
void joinNear(std::span<Candidate> candidates, float tolerance, DisjointSets& sets) {
    constexpr std::size_t window = 8;
    for (Candidate& one : candidates) {
        const float key = orderedDot(one.vector, Vector3{0.2718F, 0.3141F, 0.4142F});
        one.key = std::isnan(key) ? 0.0F : key;
    }
    std::ranges::sort(candidates, {}, [](const Candidate& one) { return std::tie(one.group, one.key, one.vertex); });
    for (std::size_t at = 0; at < candidates.size(); ++at) {
        const Candidate& own = candidates[at];
        for (const Candidate& other : candidates.first(at).last(std::min(at, window))) {
            if (own.group == other.group && isWithin(own.vector, other.vector, tolerance)) {
                sets.join(own.vertex, other.vertex);
            }
        }
    }
}

} // namespace

Result<void> findSeamOwners(const SubmeshLayout& submesh, Buffer<std::uint32_t>& owners, Allocator& allocator) {
    const std::size_t count = submesh.source.size();
    Buffer<Candidate> candidates;
    SINEW_TRY(allocate(owners, allocator, count, "cloth"));
    SINEW_TRY(allocate(candidates, allocator, count, "cloth"));
    const auto restVector = [&](std::uint32_t vertex, std::size_t firstRow = 0) {
        return readVector(submesh.blocks, laneOfVertex(vertex, count), firstRow);
    };
    float tolerance = 0.0F;
    for (const SpringData& spring : submesh.springs) {
        tolerance += seamTolerance * spring.restLength / static_cast<float>(submesh.springs.size());
    }

    DisjointSets places{owners};
    for (const auto& [copy, original] : submesh.clothCopies) {
        places.join(copy, original);
    }
    for (const ClothLink& link : submesh.clothLinks) {
        if (link.restLength <= tolerance && isWithin(restVector(link.free), restVector(link.other), tolerance)) {
            places.join(link.free, link.other);
        }
    }
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        candidates[vertex] = {.vertex = vertex, .vector = restVector(vertex)};
    }
    // A pin's group is a hash of its influences, in any order.
    forEachInfluence(submesh, [&](std::size_t vertex, std::uint32_t slot, float weight) {
        const std::uint64_t mixed = (slot + std::uint64_t{1}) * 0x9E3779B97F4A7C15U;
        candidates[vertex].group +=
            (mixed ^ (mixed >> 29)) * static_cast<std::uint64_t>(std::llround(weight / seamTolerance));
    });
    Candidate* pinsEnd = std::remove_if(candidates.begin(), candidates.end(),
                                        [&](const Candidate& one) { return submesh.clothWeights[one.vertex] > 0.0F; });
    joinNear({candidates.begin(), pinsEnd}, tolerance, places);

    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        candidates[vertex] = {.group = places.find(vertex), .vertex = vertex, .vector = restVector(vertex, 3)};
    }
    DisjointSets fans{owners};
    joinNear(candidates, seamTolerance, fans);
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        owners[vertex] = fans.find(vertex);
    }
    return {};
}

} // namespace sinew::detail
