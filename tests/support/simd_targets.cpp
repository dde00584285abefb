#include "support/simd_targets.hpp"

#include <sinew/core/simd.hpp>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>

namespace sinew::test {
namespace {

class ForcedTarget {
public:
    explicit ForcedTarget(std::int64_t targets) { choose(targets); }
    ForcedTarget(const ForcedTarget&) = delete;
    ForcedTarget& operator=(const ForcedTarget&) = delete;
    ~ForcedTarget() { choose(0); }

private:
    static void choose(std::int64_t targets) {
        hwy::SetSupportedTargetsForTest(targets);
        hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    }
};

struct Target {
    std::int64_t bits;
    std::string_view name;
};

constexpr std::int64_t plainBits = HWY_SCALAR | HWY_EMU128;
constexpr std::array targets{Target{plainBits, "plain"}, Target{HWY_NEON | HWY_NEON * 2, "NEON"},
                             Target{HWY_SSE4, "SSE4"}, Target{HWY_AVX2, "AVX2"}, Target{HWY_AVX3, "AVX-512"}};

} // namespace

void onEverySimdTarget(const std::function<void(std::string_view)>& body) {
    // What every CPU of the build's kind has, such as NEON, replaces the targets below it.
    const std::int64_t available = (hwy::SupportedTargets() | plainBits) & HWY_TARGETS;
    for (const auto& [bits, name] : targets) {
        if ((available & bits) != 0) {
            SCOPED_TRACE(name);
            const ForcedTarget forced{available & bits};
            ASSERT_EQ(simdTarget(), name);
            body(name);
        }
    }
}

} // namespace sinew::test
