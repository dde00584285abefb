#pragma once

#include <sinew/render_adapters/render_adapter.hpp>

namespace sinew::detail {

/// A Sampler's filters, as far as sinew's adapters tell them apart.
struct Filtering {
    bool magnifyNearest = false;
    bool minifyNearest = false;
    bool mipmaps = false;
};

/// `fast` is the ShadeState's.
constexpr Filtering filteringOf(const Sampler& sampler, bool fast) {
    using enum MinFilter;
    const MinFilter filter = sampler.minFilter;
    if (fast || filter == Default) {
        const bool nearest = fast || sampler.nearest;
        return {nearest, nearest, !nearest};
    }
    return {sampler.nearest, filter == Nearest || filter == NearestMipmapNearest || filter == NearestMipmapLinear,
            filter != Nearest && filter != Linear};
}

} // namespace sinew::detail
