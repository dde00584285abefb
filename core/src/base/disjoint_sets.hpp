#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>

namespace sinew::detail {

/// Union-find over indices, in the caller's memory. Each set is named by its lowest index.
class DisjointSets {
public:
    explicit DisjointSets(std::span<std::uint32_t> parents) : parents_(parents) {
        std::iota(parents.begin(), parents.end(), 0U);
    }

    std::uint32_t find(std::uint32_t index) {
        while (parents_[index] != index) {
            parents_[index] = parents_[parents_[index]];
            index = parents_[index];
        }
        return index;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::span<std::uint32_t> parents_;
};

} // namespace sinew::detail
