#pragma once

#include "app/adapter_kind.hpp"

#include <sinew/core/executor.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

#include <memory>

namespace sinew::app {

/// An adapter with a target of its own, which needs no display.
struct OffscreenTarget {
    /// The executor is for the software adapter, and may be null.
    static Result<OffscreenTarget> create(AdapterKind kind, std::int32_t width, std::int32_t height,
                                          Executor* executor = nullptr);

    std::shared_ptr<void> context; ///< The HeadlessContext, if it has one.
    std::unique_ptr<RenderAdapter> adapter;
};

} // namespace sinew::app
