#pragma once

#include <cstdint>
#include <vector>

namespace sinew::detail {

/// The indices of bones or nodes, with every parent before its children, shallowest first and siblings in order.
/// Those in or below a cycle, or whose parent does not exist, are left out.
template <typename Item>
std::vector<std::uint32_t> orderParentsFirst(const std::vector<Item>& items) {
    std::vector<std::int32_t> firstChild(items.size(), -1);
    std::vector<std::int32_t> nextSibling(items.size(), -1);
    for (std::size_t item = items.size(); item-- > 0;) {
        if (const auto parent = static_cast<std::size_t>(items[item].parent); parent < items.size()) {
            nextSibling[item] = firstChild[parent];
            firstChild[parent] = static_cast<std::int32_t>(item);
        }
    }
    std::vector<std::uint32_t> order;
    for (std::uint32_t item = 0; item < items.size(); ++item) {
        if (items[item].parent < 0) {
            order.push_back(item);
        }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (std::int32_t child = firstChild[order[next]]; child >= 0; child = nextSibling[child]) {
            order.push_back(child);
        }
    }
    return order;
}

} // namespace sinew::detail
