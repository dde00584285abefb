#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/instance/model.hpp>
#include <sinew/mixer/playhead.hpp>

namespace sinew::test {
namespace {

TEST(Playhead, WrapsOrStopsInEitherDirection) {
    const auto core = baked(looseBones(1, {clipOf(2.0F, {slideTrack({0.0F, 2.0F}, {0.0F, 8.0F})})}));
    Playhead head = must(Playhead::create(*core, AnimationId{0}));
    head.advance(4.5F);
    EXPECT_EQ(head.time(), 0.5);
    must(head.setSpeed(-2.0F));
    head.advance(0.5F);
    EXPECT_EQ(head.time(), 1.5);
    Model model{core};
    must(model.pose(std::array{head.layer()}));
    EXPECT_NEAR(model.skeleton().modelTransform(BoneId{0})(0, 3), 6.0F, 1e-3F);

    head.setLooping(false);
    EXPECT_FALSE(head.hasEnded());
    head.advance(9.0F);
    EXPECT_EQ(std::pair(head.time(), head.hasEnded()), std::pair(0.0, true));
    must(head.setSpeed(1.0F));
    EXPECT_FALSE(head.hasEnded());
    must(head.setTime(7.0));
    must(model.pose(std::array{head.layer()}));
    EXPECT_NEAR(model.skeleton().modelTransform(BoneId{0})(0, 3), 8.0F, 1e-3F);
    EXPECT_TRUE(head.hasEnded());
}

TEST(Playhead, BadNumbersChangeNothing) {
    const auto core = baked(looseBones(1, {holdClip(1.0F, 0.0F)}));
    EXPECT_TRUE(failsWith(Playhead::create(*core, AnimationId{1}), ErrorCode::InvalidArgument));
    Playhead head = must(Playhead::create(*core, AnimationId{0}));
    EXPECT_TRUE(failsWith(head.setTime(notANumber), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(head.setSpeed(infinity), ErrorCode::InvalidArgument));
    head.advance(notANumber);
    head.advance(3.0F);
    EXPECT_EQ(std::pair(head.time(), head.speed()), std::pair(0.0, 1.0F));
}

} // namespace
} // namespace sinew::test
