#include "bake/vertex_order.hpp"

#include <core/math/lanes.hpp>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>

namespace sinew::detail {
namespace {

using Slots = std::span<const std::uint32_t>;

/// Vertices with one bone set that did not fill a block of their own.
struct Leftover {
    Slots slots;
    std::span<const std::uint32_t> vertices;
};

struct Block {
    std::array<std::uint32_t, laneCount> vertices{};
    std::size_t size = 0;
    std::size_t bones = 0;
    std::uint32_t band = ~0U;
};

class Blocks {
public:
    explicit Blocks(const std::vector<VertexKey>& keys) : keys_(keys) {}

    /// Moves vertices from the front of the list into the open block, as far as they fit.
    void fill(std::span<const std::uint32_t>& vertices, std::size_t bones) {
        for (; !vertices.empty() && open_.size < laneCount; vertices = vertices.subspan(1)) {
            open_.band = std::min(open_.band, keys_[vertices.front()].band);
            open_.vertices[open_.size++] = vertices.front();
        }
        open_.bones = bones;
        if (open_.size == laneCount) {
            full_.push_back(open_);
            open_ = {};
        }
    }

    [[nodiscard]] bool hasOpenBlock() const { return open_.size > 0; }

    /// Blocks with equal bone counts go together, which keeps the kernel's loop predictable.
    std::vector<std::uint32_t> order() {
        std::stable_sort(full_.begin(), full_.end(), [](const Block& a, const Block& b) {
            return std::tie(a.band, a.bones) < std::tie(b.band, b.bones);
        });
        std::vector<std::uint32_t> vertices(open_.vertices.begin(), open_.vertices.begin() + open_.size);
        for (const Block& block : full_) {
            vertices.insert(vertices.end(), block.vertices.begin(), block.vertices.end());
        }
        return vertices;
    }

private:
    const std::vector<VertexKey>& keys_;
    std::vector<Block> full_;
    Block open_;
};

std::size_t countMissing(Slots wanted, Slots present) {
    return static_cast<std::size_t>(std::count_if(wanted.begin(), wanted.end(), [&](std::uint32_t slot) {
        return !std::binary_search(present.begin(), present.end(), slot);
    }));
}

/// Starts each block with the largest bone set, the hardest to place, and adds whatever brings the fewest new bones.
/// Only a window of neighbours in sorted order is searched, so that the time stays linear.
void mergeLeftovers(const std::vector<Leftover>& leftovers, Blocks& blocks) {
    constexpr std::size_t windowSize = 128;
    std::vector<Leftover> window;
    std::vector<std::uint32_t> bones;
    std::vector<std::uint32_t> merged;
    for (auto next = leftovers.begin(); next != leftovers.end() || !window.empty();) {
        for (; next != leftovers.end() && window.size() < windowSize; ++next) {
            window.push_back(*next);
        }
        if (!blocks.hasOpenBlock()) {
            bones.clear();
        }
        std::size_t best = 0;
        std::pair<std::size_t, std::size_t> bestCost{~std::size_t{0}, 0};
        for (std::size_t index = 0; index < window.size(); ++index) {
            const Slots slots = window[index].slots;
            const std::pair cost{bones.empty() ? 0 : countMissing(slots, bones), ~slots.size()};
            if (cost < bestCost) {
                best = index;
                bestCost = cost;
            }
        }
        merged.clear();
        std::set_union(bones.begin(), bones.end(), window[best].slots.begin(), window[best].slots.end(),
                       std::back_inserter(merged));
        bones.swap(merged);
        blocks.fill(window[best].vertices, bones.size());
        if (window[best].vertices.empty()) {
            window.erase(window.begin() + static_cast<std::ptrdiff_t>(best));
        }
    }
}

} // namespace

std::vector<std::uint32_t> orderVertices(const std::vector<VertexKey>& keys) {
    std::vector<std::uint32_t> sorted(keys.size());
    std::iota(sorted.begin(), sorted.end(), 0U);
    std::stable_sort(sorted.begin(), sorted.end(), [&](std::uint32_t left, std::uint32_t right) {
        const VertexKey& a = keys[left];
        const VertexKey& b = keys[right];
        const auto [inA, inB] = std::mismatch(a.slots.begin(), a.slots.end(), b.slots.begin(), b.slots.end());
        if (inA == a.slots.end() && inB == b.slots.end()) {
            return std::tie(a.band, a.morphs) < std::tie(b.band, b.morphs);
        }
        return std::lexicographical_compare(inA, a.slots.end(), inB, b.slots.end());
    });

    Blocks blocks{keys};
    std::vector<Leftover> leftovers;
    for (auto first = sorted.begin(); first != sorted.end();) {
        const Slots slots = keys[*first].slots;
        const auto last = std::find_if(first, sorted.end(), [&](std::uint32_t vertex) {
            return !std::equal(slots.begin(), slots.end(), keys[vertex].slots.begin(), keys[vertex].slots.end());
        });
        // The lowest bands are left over: mixed blocks tend to be needed at every LOD level anyway.
        std::span<const std::uint32_t> vertices{first, last};
        if (const std::size_t spare = vertices.size() % laneCount; spare > 0) {
            leftovers.push_back({slots, vertices.first(spare)});
            vertices = vertices.subspan(spare);
        }
        while (!vertices.empty()) {
            blocks.fill(vertices, slots.size());
        }
        first = last;
    }
    mergeLeftovers(leftovers, blocks);
    return blocks.order();
}

} // namespace sinew::detail
