#include "hardware/splitter.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

namespace sinew::detail {
namespace {

using Numbers = std::vector<std::uint32_t>;
constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

void collectSlots(std::span<const std::uint32_t> vertices, std::span<const KeptInfluences> influences, Numbers& slots) {
    slots.clear();
    for (const std::uint32_t vertex : vertices) {
        const KeptInfluences& kept = influences[vertex];
        slots.insert(slots.end(), kept.slots.begin(), kept.slots.begin() + kept.count);
    }
    std::sort(slots.begin(), slots.end());
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
}

/// Triangles that use exactly the same bones.
struct Group {
    Numbers slots;
    Numbers triangles;
};

/// Grows each palette by the group that brings the fewest new bones, and among those the one with the most in
/// all. That follows a limb, so few vertices end up on a boundary between batches.
class BonePacker {
public:
    BonePacker(std::span<const LodTriangle> triangles, std::span<const KeptInfluences> influences) {
        std::map<Numbers, Numbers> bySlots;
        Numbers slots;
        for (std::uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
            collectSlots(triangles[triangle].corners, influences, slots);
            bySlots[slots].push_back(triangle);
            inPalette_.resize(std::max<std::size_t>(inPalette_.size(), slots.back() + 1));
        }
        for (auto& [key, members] : bySlots) {
            groups_.push_back({key, std::move(members)});
        }
    }

    [[nodiscard]] bool done() const { return groups_.empty(); }

    /// The triangles of one more palette, ascending.
    Numbers next(std::size_t maxBones) {
        Numbers taken;
        Numbers palette;
        while (const Group* best = takeCoveredAndChoose(taken, maxBones - palette.size(), palette.empty())) {
            for (const std::uint32_t slot : best->slots) {
                if (!inPalette_[slot]) {
                    inPalette_[slot] = true;
                    palette.push_back(slot);
                }
            }
        }
        for (const std::uint32_t slot : palette) {
            inPalette_[slot] = false;
        }
        std::sort(taken.begin(), taken.end());
        return taken;
    }

private:
    /// Takes the groups that the palette covers, and gives the best of the others that fit, or null.
    const Group* takeCoveredAndChoose(Numbers& taken, std::size_t room, bool isFirst) {
        // Weights without any order would make this quadratic, so after a while only the last groups are searched.
        constexpr std::size_t fullSearches = std::size_t{1} << 24;
        constexpr std::size_t window = 256;
        const std::size_t first = searched_ < fullSearches ? 0 : groups_.size() - std::min(window, groups_.size());
        searched_ += groups_.size() - first;

        const Group* best = nullptr;
        std::pair<std::size_t, std::size_t> bestCost;
        std::size_t left = first;
        for (std::size_t index = first; index < groups_.size(); ++index) {
            const Group& group = groups_[index];
            const auto missing = static_cast<std::size_t>(std::count_if(
                group.slots.begin(), group.slots.end(), [&](std::uint32_t slot) { return !inPalette_[slot]; }));
            if (missing == 0) {
                taken.insert(taken.end(), group.triangles.begin(), group.triangles.end());
                continue;
            }
            const std::pair cost{isFirst ? 0 : missing, ~group.slots.size()};
            std::swap(groups_[left], groups_[index]);
            if (missing <= room && (best == nullptr || cost < bestCost)) {
                best = &groups_[left];
                bestCost = cost;
            }
            ++left;
        }
        groups_.resize(left);
        return best;
    }

    std::vector<Group> groups_;
    std::vector<bool> inPalette_;
    std::size_t searched_ = 0;
};

/// Numbers the vertices of triangles that share a palette, and starts another batch when one is full.
class VertexPacker {
public:
    VertexPacker(std::size_t vertices, std::size_t maxVertices) : places_(vertices), maxVertices_(maxVertices) {}

    void startPalette() {
        firstOfPalette_ = batches_.size();
        batches_.emplace_back();
    }

    void add(LodTriangle triangle) {
        const std::size_t batch = batchFor(triangle.corners);
        Numbers& vertices = batches_[batch].vertices;
        for (std::uint32_t& corner : triangle.corners) {
            Place& place = places_[corner];
            if (place.batch != batch) {
                place = {static_cast<std::uint32_t>(batch), static_cast<std::uint32_t>(vertices.size())};
                vertices.push_back(corner);
            }
            corner = place.index;
        }
        batches_[batch].triangles.push_back(triangle);
    }

    std::vector<SplitBatch> take() { return std::move(batches_); }

private:
    /// Of a vertex's newest copy.
    struct Place {
        std::uint32_t batch = none;
        std::uint32_t index = 0;
    };

    std::size_t batchFor(const std::array<std::uint32_t, 3>& corners) {
        const auto missingFrom = [&](std::size_t batch) {
            return static_cast<std::size_t>(std::count_if(
                corners.begin(), corners.end(), [&](std::uint32_t corner) { return places_[corner].batch != batch; }));
        };
        // Coarser levels come back to vertices of batches that are already full.
        const std::uint32_t earlier = places_[corners[0]].batch;
        if (earlier != none && earlier >= firstOfPalette_ && missingFrom(earlier) == 0) {
            return earlier;
        }
        if (batches_.back().vertices.size() + missingFrom(batches_.size() - 1) > maxVertices_) {
            batches_.emplace_back();
        }
        return batches_.size() - 1;
    }

    std::vector<SplitBatch> batches_;
    std::vector<Place> places_;
    std::size_t maxVertices_;
    std::size_t firstOfPalette_ = 0;
};

} // namespace

std::size_t bonesNeeded(std::span<const LodTriangle> triangles, std::span<const KeptInfluences> influences) {
    std::size_t most = 0;
    Numbers slots;
    for (const LodTriangle& triangle : triangles) {
        collectSlots(triangle.corners, influences, slots);
        most = std::max(most, slots.size());
    }
    return most;
}

std::vector<SplitBatch> split(std::span<const LodTriangle> triangles, std::span<const KeptInfluences> influences,
                              std::size_t maxBones, std::size_t maxVertices) {
    if (triangles.empty()) {
        return {};
    }
    Numbers vertices(influences.size());
    std::iota(vertices.begin(), vertices.end(), 0U);
    Numbers slots;
    collectSlots(vertices, influences, slots);

    VertexPacker packer{influences.size(), maxVertices};
    if (slots.size() <= maxBones) {
        packer.startPalette();
        for (const LodTriangle& triangle : triangles) {
            packer.add(triangle);
        }
    } else {
        for (BonePacker palettes{triangles, influences}; !palettes.done();) {
            packer.startPalette();
            for (const std::uint32_t triangle : palettes.next(maxBones)) {
                packer.add(triangles[triangle]);
            }
        }
    }
    std::vector<SplitBatch> batches = packer.take();
    for (SplitBatch& batch : batches) {
        collectSlots(batch.vertices, influences, batch.slots);
    }
    return batches;
}

} // namespace sinew::detail
