#pragma once

#include "scripts.hpp"

// The laws of playback, as properties. Each makes its own random calls on any rig, and says whether the law held.

namespace sinew::test::laws {

using Property = ::testing::AssertionResult(const Rig& rig, Random& random);

// Nothing pops.
Property movesContinuously;
Property fadesBetweenFrozenPosesInSmallSteps;
Property givesTheRestPoseWhatCyclesLeave;

// What does not move the root does not change the pace or the travel.
Property keepsPaceAndTravelUnderOtherLayers;
Property keepsPaceBesideASingleFrame;
Property runsAtFullPaceOutOfAnIdle;

// The speed asked for is the speed delivered.
Property deliversTheVelocityAskedFor;

// A call that is repeated every frame does what one call does.
Property ignoresRepeatedCalls;
Property ignoresTrembling;

// Everything ends.
Property endsWhatIsStopped;
Property settlesWhenLeftAlone;
Property leavesOnlyTheLastCrossFade;
Property keepsLayersFromPilingUp;

// Events follow what is seen.
Property leadsWithNothingCancelledOrFaded;
Property leadsWithEachFootfallOnce;
Property leadsWithFootfallsOnlyWhileTheLegsShow;

/// A fade of 1 s from one clip, frozen at a share of its length, to another, by crossFade() and by blendCycle(). No
/// vertex may move by over 8% of the model's size in a frame, and the fade must end in the second clip's pose.
::testing::AssertionResult fadesInSmallSteps(const Rig& rig, AnimationId from, AnimationId to, float phase);

} // namespace sinew::test::laws
