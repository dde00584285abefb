#include "support/results.hpp"

#include <render_adapters/adapter_checks.hpp>

namespace sinew::test {
namespace {

TEST(AdapterChecks, AnInstanceAtTheEndOfTheNumbersDoesNotWrapToTheStartOfItsPool) {
    const std::array<Matrix3x4, 1> palettes{Matrix3x4::Identity()};
    const std::array<float, 1> weights{};
    const auto check = [&](const DrawInstance& instance) {
        DrawCall call;
        call.instances = {&instance, 1};
        return detail::checkDraw(call, {.palettes = palettes, .morphWeights = weights}, 0, 1, 1);
    };
    EXPECT_TRUE(succeeds(check({})));
    EXPECT_TRUE(failsWith(check({.firstBone = UINT32_MAX}), ErrorCode::InvalidArgument, {"palettes", "4294967296"}));
    EXPECT_TRUE(failsWith(check({.firstMorphWeight = UINT32_MAX}), ErrorCode::InvalidArgument, {"morph weights"}));
}

} // namespace
} // namespace sinew::test
