#pragma once

#include "data/ranges.hpp"

#include <core/baked/model.hpp>
#include <core/data/validate_common.hpp>

// Code that reads baked data trusts it. These checks establish, for data from a file, all that the baker guarantees
// and that safety or running time rests on. Each takes time proportional to the size of its part.

namespace sinew::detail {

/// `model` has its skeleton and bindings. `scratch` has room for a word for each vertex of any one submesh.
Result<void> checkBakedMesh(const BakedMesh& mesh, const BakedModel& model, std::span<std::uint32_t> scratch);

/// Of a submesh whose vertices and triangles have been checked.
Result<void> checkBakedLod(const SubmeshLayout& submesh, std::span<std::uint32_t> scratch);

/// Of a submesh that has passed all the other checks.
Result<void> checkBakedAnnex(const SubmeshLayout& submesh);

} // namespace sinew::detail
