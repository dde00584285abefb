#include "support/fixtures.hpp"

#include <core/math/cofactors.hpp>
#include <core/math/srgb.hpp>
#include <core/math/trigonometry.hpp>

namespace sinew::test {
namespace {

TEST(Trigonometry, SineAndCosineAgreeWithTheCLibrary) {
    for (int step = -400; step <= 400; ++step) {
        const double angle = 0.0157 * step; // a turn either way
        const auto [sine, cosine] = detail::sineCosine(angle);
        ASSERT_NEAR(sine, std::sin(angle), 2e-15) << angle;
        ASSERT_NEAR(cosine, std::cos(angle), 2e-15) << angle;
    }
}

TEST(Trigonometry, AnAngleThatIsNotFiniteCountsAsZero) {
    const auto [sine, cosine] = detail::sineCosine(std::numeric_limits<double>::infinity());
    EXPECT_EQ(sine, 0.0);
    EXPECT_EQ(cosine, 1.0);
}

TEST(Trigonometry, ArcCosineAgreesWithTheCLibraryAndClampsItsArgument) {
    for (int step = -100; step <= 100; ++step) {
        ASSERT_NEAR(detail::arcCosine(step / 100.0), std::acos(step / 100.0), 3e-8) << step;
    }
    EXPECT_EQ(detail::arcCosine(1.5), 0.0);
    EXPECT_EQ(detail::arcCosine(-1.5), std::numbers::pi);
}

TEST(Cofactors, ANormalStaysPerpendicularAndOutwardsUnderAMirroringScale) {
    // The inverse transpose is diag(-1/2, 1/3, 1/4), and the determinant is -24.
    const Matrix3x4 matrix = toMatrix({.translation = {5, 6, 7}, .scale = {-2, 3, 4}});
    EXPECT_EQ(detail::transformNormal(matrix, Vector3::Ones()), Vector3(-12, 8, 6));
    EXPECT_EQ(detail::inverseTransposeUpToScale(matrix.leftCols<3>().cast<double>()).diagonal(),
              Eigen::Vector3d(-12, 8, 6));
}

TEST(Cofactors, AFlattenedSurfaceFacesAlongTheLostAxis) {
    EXPECT_EQ(detail::transformNormal(toMatrix({.scale = {2, 0, 3}}), Vector3::Ones()), Vector3(0, 6, 0));
}

TEST(SrgbCurve, FollowsTheStandardInFloatsAndDoubles) {
    EXPECT_NEAR(detail::srgbToLinear(0.5), 0.21404114, 1e-8); // (0.555 / 1.055) ^ 2.4
    EXPECT_NEAR(detail::linearToSrgb(0.5), 0.73535698, 1e-8); // 1.055 * 0.5 ^ (1 / 2.4) - 0.055
    EXPECT_TRUE(isNear(detail::linearToSrgb(Vector3{0.001F, 0.5F, 1.0F}), Vector3{0.01292F, 0.735357F, 1.0F}, 1e-6F));
    EXPECT_TRUE(isNear(detail::srgbToLinear(Vector3{0.01292F, 0.5F, 1.0F}), Vector3{0.001F, 0.214041F, 1.0F}, 1e-6F));
}

} // namespace
} // namespace sinew::test
