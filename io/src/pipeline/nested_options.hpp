#pragma once

#include "support/failure.hpp"

#include <sinew/io/load.hpp>

// A load's or a save's own limits and warnings serve all its steps. Ones set for a step would be lost in silence.
namespace sinew::io {

inline void checkNested(const Limits& nested, const Limits& own) {
    if (nested != Limits{} && nested != own) {
        fail(ErrorCode::InvalidArgument, "set the options' own `limits`, and not those in `bake` or `generateLod`");
    }
}

template <typename Options>
void checkNestedBake(const Options& options) {
    checkNested(options.bake.limits, options.limits);
    if (options.bake.warnings != nullptr && options.bake.warnings != options.warnings) {
        fail(ErrorCode::InvalidArgument, "set the options' own `warnings`, and not those in `bake`");
    }
}

} // namespace sinew::io
