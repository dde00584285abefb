#pragma once

#include <sinew/core/executor.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

#include <memory>

namespace sinew::stage {

enum class AdapterKind : std::uint8_t { Software, Gles };

/// An adapter with a target of its own, which needs no display.
struct Canvas {
    /// The executor is for the software adapter, and may be null.
    static Result<Canvas> create(AdapterKind kind, std::int32_t width, std::int32_t height,
                                 Executor* executor = nullptr);

    std::shared_ptr<void> context; ///< The HeadlessContext, if it has one.
    std::unique_ptr<RenderAdapter> adapter;
};

} // namespace sinew::stage
