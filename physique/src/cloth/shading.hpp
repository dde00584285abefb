#pragma once

#include <core/baked/cloth_surface.hpp>
#include <sinew/physique/skinning.hpp>

namespace sinew::detail {

/// Replaces the normals and tangents of those of the first `count` vertices that have a frame. Where the surface has no
/// area they are left alone. `mirrored` tells that the points are the model's mirror image.
void writeClothShading(const ClothSurface& surface, std::span<const Vector4> points, bool mirrored,
                       const SkinTargets& targets, std::size_t firstVertex, std::size_t count) noexcept;

} // namespace sinew::detail
