#include "bake/cloth_baker.hpp"

#include <algorithm>

namespace sinew::detail {

// A spring waits for a square root and a division of the one before it on the same free vertex, and files list
// springs vertex by vertex. Its level is the length of the longest such chain. Springs of one level share no free
// vertex, so side by side they overlap in the CPU, and every vertex still sees its own springs in the file's order.
std::vector<ClothLink> scheduleSprings(std::span<const SpringData> springs, std::span<const float> clothWeights) {
    std::vector<std::uint32_t> levelOfVertex(clothWeights.size());
    std::vector<std::pair<std::uint32_t, ClothLink>> levelled;
    for (const SpringData& spring : springs) {
        ClothLink link{spring.first, spring.second, spring.restLength, 1.0F};
        if (clothWeights[link.free] == 0.0F) {
            std::swap(link.free, link.other);
        }
        if (clothWeights[link.free] == 0.0F || link.free == link.other) {
            continue;
        }
        const std::uint32_t level = std::max(levelOfVertex[link.free], levelOfVertex[link.other]) + 1;
        levelOfVertex[link.free] = level;
        if (clothWeights[link.other] > 0.0F) {
            levelOfVertex[link.other] = level;
            link.share = 0.5F;
        }
        levelled.emplace_back(level, link);
    }
    std::stable_sort(levelled.begin(), levelled.end(), [](const auto& a, const auto& b) {
        return std::pair{a.first, a.second.share} < std::pair{b.first, b.second.share};
    });
    std::vector<ClothLink> links(levelled.size());
    std::transform(levelled.begin(), levelled.end(), links.begin(), [](const auto& entry) { return entry.second; });
    return links;
}

std::vector<ClothEdge> findClothEdges(std::span<const std::uint32_t> triangles, std::span<const float> clothWeights) {
    std::vector<ClothEdge> edges;
    for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
        const auto [low, high] = std::minmax(triangles[corner], triangles[corner % 3 == 2 ? corner - 2 : corner + 1]);
        if (low != high && (clothWeights[low] > 0.0F || clothWeights[high] > 0.0F)) {
            edges.push_back({low, high});
        }
    }
    std::sort(edges.begin(), edges.end());
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

} // namespace sinew::detail
