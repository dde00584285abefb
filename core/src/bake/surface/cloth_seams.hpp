#pragma once

#include <core/baked/mesh.hpp>
#include <sinew/core/allocator.hpp>

namespace sinew::detail {

/// Gives each vertex of a cloth the one that it is shaded as, so that no seam shows. That is the same for vertices
/// that rest in one place with one normal, and move together: the baker's copies, the ends of a spring without length,
/// and pins with the same influences. The two sides of a slit, or of a crease, stay apart.
Result<void> findSeamOwners(const SubmeshLayout& submesh, Buffer<std::uint32_t>& owners, Allocator& allocator);

} // namespace sinew::detail
