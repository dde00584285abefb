#include <sinew/core/simd.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

namespace sinew::detail::HWY_NAMESPACE {

const char* targetName() {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
    return "plain";
#elif HWY_TARGET == HWY_AVX3
    return "AVX-512";
#elif HWY_TARGET == HWY_AVX2
    return "AVX2";
#elif HWY_TARGET == HWY_SSE4
    return "SSE4";
#elif HWY_TARGET == HWY_NEON || HWY_TARGET == HWY_NEON_WITHOUT_AES
    return "NEON";
#else
#error "This target has no name: HWY_DISABLED_TARGETS must be as cmake/targets.cmake sets it"
#endif
}

} // namespace sinew::detail::HWY_NAMESPACE

#if HWY_ONCE
namespace sinew {
namespace detail {
HWY_EXPORT(targetName);

const char* chosenTargetName() {
    return HWY_DYNAMIC_DISPATCH(targetName)();
}
} // namespace detail

std::string_view simdTarget() noexcept {
    return detail::chosenTargetName();
}

} // namespace sinew
#endif
