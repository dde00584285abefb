#pragma once

#include "cooked/ranges.hpp"

#include <core/baked/model.hpp>
#include <core/data/validate_common.hpp>

// Code that reads baked data trusts it. These checks establish, for data from a file, all that the baker guarantees
// and that safety or running time rests on. Each takes time proportional to the size of its part.

namespace sinew::detail {

/// For numbers that the baker copies from its input.
template <typename Item, std::size_t Extent>
Result<void> checkUsable(std::span<const Item, Extent> items, const char* what) {
    return checkBetween(flatten<float>(items), -largestNumber, largestNumber, what);
}

template <typename Item>
Result<void> checkAmounts(std::span<const Item> items, const char* what) {
    return checkBetween(flatten<float>(items), 0.0F, largestNumber, what);
}

/// For numbers that it works out, which may be larger.
inline bool isFiniteAmount(float number) {
    return number >= 0.0F && std::isfinite(number);
}

Result<void> checkBakedClip(const BakedClip& clip, std::size_t morphs);

/// `model` has its skeleton and bindings. `scratch` has room for a word for each vertex of any one submesh.
Result<void> checkBakedMesh(const BakedMesh& mesh, const BakedModel& model, std::span<std::uint32_t> scratch);

/// Of a submesh whose vertices and triangles have been checked.
Result<void> checkBakedLod(const SubmeshLayout& submesh, std::span<std::uint32_t> scratch);

/// Of a submesh that has passed all the other checks.
Result<void> checkBakedAnnex(const SubmeshLayout& submesh);

} // namespace sinew::detail
