#include <sinew/core/simd.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

namespace sinew::detail::HWY_NAMESPACE {

const char* targetName() {
    switch (HWY_TARGET) {
    case HWY_AVX3:
    case HWY_AVX3_DL:
        return "AVX-512";
    case HWY_AVX2:
        return "AVX2";
    case HWY_SSE4:
        return "SSE4";
    case HWY_NEON:
        return "NEON";
    default:
        return "plain";
    }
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
