#include "app/offscreen_target.hpp"

#include <sinew/render_adapters/headless_context.hpp>
#include <sinew/render_adapters/software_adapter.hpp>

namespace sinew::app {

Result<OffscreenTarget> OffscreenTarget::create(AdapterKind kind, std::int32_t width, std::int32_t height,
                                                Executor* executor) {
    if (kind == AdapterKind::Software) {
        auto adapter = SoftwareAdapter::create({width, height}, {.executor = executor});
        SINEW_TRY(adapter);
        return OffscreenTarget{nullptr, std::move(*adapter)};
    }
#ifdef SINEW_HAS_EGL
    auto context = HeadlessContext::create(width, height);
    SINEW_TRY(context);
    auto adapter = GlesAdapter::create(HeadlessContext::loader, (*context)->target(), {.keepCopies = false});
    SINEW_TRY(adapter);
    return OffscreenTarget{std::move(*context), std::move(*adapter)};
#else
    return Error{ErrorCode::Unsupported, "this build has no EGL, which OpenGL ES needs without a window"};
#endif
}

} // namespace sinew::app
