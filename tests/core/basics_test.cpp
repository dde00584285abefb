#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <core/base/message.hpp>

namespace sinew::test {
namespace {

Result<int> half(int number) {
    if (number % 2 != 0) {
        return Error{ErrorCode::Unsupported, "odd number"};
    }
    return number / 2;
}

Result<void> halveBoth(int first, int second, int& steps) {
    SINEW_TRY(half(first + steps++));
    SINEW_TRY(half(second));
    ++steps;
    return {};
}

TEST(Result, HoldsAValueOrAnError) {
    EXPECT_EQ(*half(8), 4);
    EXPECT_EQ(half(8).value_or(-1), 4);
    EXPECT_EQ(half(7).value_or(-1), -1);
    EXPECT_TRUE(failsWith(half(7), ErrorCode::Unsupported, {"odd number"}));
}

TEST(Result, GivesUpAValueThatCanOnlyMove) {
    Result<std::unique_ptr<int>> result = std::make_unique<int>(3);
    const std::unique_ptr<int> taken = std::move(result).value();
    EXPECT_EQ(*taken, 3);
}

TEST(Result, TryEvaluatesOnceAndStopsAtTheFirstError) {
    int steps = 0;
    EXPECT_TRUE(failsWith(halveBoth(2, 3, steps), ErrorCode::Unsupported));
    EXPECT_EQ(steps, 1);
    steps = 0;
    EXPECT_TRUE(succeeds(halveBoth(2, 4, steps)));
    EXPECT_EQ(steps, 2);
}

TEST(ResultDeathTest, AskingForWhatIsNotThereAbortsWithTheMessage) {
    EXPECT_DEATH((void)half(7).value(), "odd number");
    EXPECT_DEATH((void)half(8).error(), "holds a value");
    EXPECT_DEATH(Result<void>(half(7).error()).value(), "odd number");
}

TEST(Math, TransformScalesThenRotatesThenTranslates) {
    const Matrix3x4 matrix = toMatrix({{10, 20, 30}, turn(90), {2, 3, 4}});
    EXPECT_TRUE(isNear(transformPoint(matrix, {1, 1, 1}), {7, 22, 34}));
    EXPECT_TRUE(isNear(transformVector(matrix, {1, 1, 1}), {-3, 2, 4}));
    EXPECT_TRUE(isNear(toMatrix({.rotation = {3, 0, 0, 3}}), toMatrix({.rotation = turn(90)})));
}

TEST(Math, ComposeAppliesTheInnerTransformFirst) {
    const Matrix3x4 both = compose(toMatrix({.rotation = turn(90)}), toMatrix({.translation = {1, 0, 0}}));
    EXPECT_TRUE(isNear(transformPoint(both, {1, 0, 0}), {0, 2, 0}));
}

TEST(Math, InverseUndoesAShearedMatrixAndIsZeroForAFlatOne) {
    Random random{1};
    for (int round = 0; round < 100; ++round) {
        const Matrix3x4 sheared = compose(toMatrix({random.point(2), random.rotation(), {2, -1, 0.5F}}),
                                          toMatrix({random.point(2), random.rotation()}));
        ASSERT_TRUE(isNear(compose(invert(sheared), sheared), Matrix3x4::Identity()));
    }
    EXPECT_TRUE(isNear(invert(toMatrix({.scale = {1, 0, 1}})), Matrix3x4::Zero(), 0));
}

TEST(Math, MirrorBecomesANegativeXScale) {
    const Transform split = toTransform(toMatrix({.translation = {1, 2, 3}, .scale = {2, -3, 4}}));
    EXPECT_TRUE(isNear(split.translation, {1, 2, 3}));
    EXPECT_TRUE(isNear(split.scale, {-2, 3, 4}));
    EXPECT_TRUE(isNear(split.rotation, turn(180)));
}

TEST(Math, SplittingKeepsTheMatrixForEveryMixOfMirroredAndZeroAxes) {
    Random random{2};
    constexpr std::array scales{2.0F, -0.5F, 0.0F};
    for (std::size_t round = 0; round < 540; ++round) {
        const Vector3 scale{scales[round % 3], scales[round / 3 % 3], scales[round / 9 % 3]};
        const Quaternion rotation = round < 27 ? turn(180, Vector3::UnitX()) : random.rotation();
        const Matrix3x4 matrix = toMatrix({random.point(5), rotation, scale});
        const Transform split = toTransform(matrix);
        ASSERT_NEAR(split.rotation.norm(), 1, 1e-4) << round;
        ASSERT_TRUE(isNear(toMatrix(split), matrix, 1e-4F)) << round;
    }
}

TEST(Keys, HoldOutsideAndJumpAtEqualTimes) {
    const Keys<float> keys{{1, 2, 2, 4}, {10, 20, 50, 70}};
    EXPECT_EQ(evaluate(keys, 0), 10);
    EXPECT_EQ(evaluate(keys, 1.5F), 15);
    EXPECT_EQ(evaluate(keys, 2), 50);
    EXPECT_EQ(evaluate(keys, 3), 60);
    EXPECT_EQ(evaluate(keys, 9), 70);
}

TEST(Keys, StepHoldsAndSplineTangentsArePerSecond) {
    EXPECT_EQ(evaluate(Keys<float>{{0, 2}, {10, 20}, Interpolation::Step}, 1.99F), 10);
    // The values and slopes of t cubed.
    EXPECT_FLOAT_EQ(evaluate(Keys<float>{{1, 3}, {99, 1, 3, 27, 27, 99}, Interpolation::CubicSpline}, 2), 8);
}

TEST(Keys, RotationsTakeTheShorterArcAtConstantSpeed) {
    EXPECT_TRUE(isNear(evaluate(Keys<Quaternion>{{0, 1}, {turn(0), negated(turn(160))}}, 0.25F), turn(40)));
}

TEST(Hierarchy, RestMatricesAndSkinMatchTheReferenceForBonesInAnyOrder) {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        const ModelData data = randomModel(seed, {.meshes = 0, .clips = 0, .scaling = Scaling::NonUniform});
        const std::vector<Matrix3x4> rest = reference::bones(data);
        ASSERT_TRUE(allNear(restMatrices(data.bones), rest, 1e-5F));
        for (const JointData& joint : restPoseSkin(data.bones).joints) {
            ASSERT_TRUE(isNear(compose(rest[joint.bone], joint.inverseBind), Matrix3x4::Identity()));
        }
    }
}

TEST(Hierarchy, ParentsComeFirstAndCyclesAreLeftOut) {
    const std::vector<BoneData> bones{{.parent = 2}, {.parent = -1}, {.parent = 1}, {.parent = 4}, {.parent = 3}};
    EXPECT_EQ(parentsFirst(bones), (std::vector<std::uint32_t>{1, 2, 0}));
}

TEST(Messages, ANumberHasTheFewestDigitsThatTellItFromItsNeighbours) {
    EXPECT_EQ(detail::concat(0.1F, " ", 1000.0F, " ", -2.5e-20F, " ", 0.1), "0.1 1000 -2.5e-20 0.1");
    EXPECT_EQ(detail::concat(1.0F + 0x1p-23F, " ", 1.0 + 0x1p-52), "1.0000001 1.0000000000000002");
    using Limits = std::numeric_limits<float>;
    EXPECT_EQ(detail::concat(-Limits::infinity(), " ", -Limits::quiet_NaN()), "-inf nan");
}

} // namespace
} // namespace sinew::test
