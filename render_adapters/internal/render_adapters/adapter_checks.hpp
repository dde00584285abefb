#pragma once

#include <core/base/message.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

// What sinew's own adapters refuse, so that a program may also call them without a Renderer.
namespace sinew::detail {

Result<void> checkTexture(const TextureSource& source, const Capabilities& capabilities);
Result<void> checkGeometry(const GeometrySource& source, const Capabilities& capabilities);
/// The counts are the geometry's.
Result<void> checkDraw(const DrawCall& call, const DrawPools& pools, std::size_t indexCount, std::size_t boneCount,
                       std::size_t morphCount);

template <typename Handle>
Error noSuch(const char* kind, Handle handle) {
    return badArgument("the adapter has no ", kind, " ", static_cast<std::uint64_t>(handle),
                       ": it was destroyed, or is another's");
}

} // namespace sinew::detail
