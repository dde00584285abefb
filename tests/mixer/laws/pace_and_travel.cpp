// What does not move the root does not change the pace or the travel, and the speed asked for is the speed delivered.

#include "properties.hpp"
#include "support/results.hpp"

#include <algorithm>

namespace sinew::test::laws {
namespace {

/// Whether the call is one of randomLocomotion()'s.
bool isLocomotion(const Rig& rig, const Call& call) {
    return call.clip == rig.idle || std::ranges::count(rig.gaits, call.clip, &Gait::clip) > 0;
}

/// A call for a clip that cannot move the root: by its tracks, by its mask or because it is added.
Call randomBystander(Random& random, const Rig& rig, bool mayLunge) {
    const std::array cast{rig.blink, rig.wave, rig.grip, rig.lean, mayLunge ? rig.lunge : rig.swing,
                          rig.swing, rig.pose};
    Call call = randomCall(random, rig, cast, Cuts::Sometimes);
    constexpr std::array forTheGaitsToo{Verb::ApplySpace, Verb::SetSpeed, Verb::SetTimeFactor, Verb::SetPhase,
                                        Verb::SeekPlayback};
    while (std::ranges::count(forTheGaitsToo, call.verb) > 0) {
        call = randomCall(random, rig, cast, Cuts::Sometimes);
    }
    // A cross-fade with the gaits' blend and mask would replace them.
    const bool wholeBody = call.clip == rig.lunge || call.clip == rig.swing || call.clip == rig.pose;
    if (call.verb == Verb::FadeOutMask ||
        ((wholeBody || call.verb == Verb::CrossFade) && call.play.blend != LayerBlend::Additive)) {
        call.play.mask = rig.upper;
    }
    return call;
}

/// Whether the call still is a bystander's, after holdsFor() has dropped some of its options.
bool standsBy(const Rig& rig, const Call& call) {
    if (call.verb == Verb::FadeOutMask) {
        return call.play.mask == rig.upper;
    }
    const bool partial = call.clip == rig.blink || call.clip == rig.wave || call.clip == rig.grip;
    return !call.starts(rig, call.clip) || call.clip == rig.lean || call.play.mask == rig.upper ||
           call.play.blend == LayerBlend::Additive || (partial && call.verb != Verb::CrossFade);
}

/// The time of the clip's only layer.
std::optional<float> timeOf(const Mixer& mixer, AnimationId clip) {
    const auto layer = std::ranges::find(mixer.layers(), clip, &Layer::clip);
    return layer == mixer.layers().end() ? std::nullopt : std::optional{layer->time};
}

Fault findPaceDifference(const Rig& rig, const Mixer& alone, const Mixer& joined) {
    for (const Gait& gait : rig.gaits) {
        const std::optional<float> expected = timeOf(alone, gait.clip);
        const std::optional<float> actual = timeOf(joined, gait.clip);
        const float duration = rig.core->animation(gait.clip).duration();
        if (expected && !(actual && std::abs(std::remainder(*actual - *expected, duration)) <= 1e-3F)) {
            return words("the gaits are at", describe(joined), "\n  but alone they would be at", describe(alone));
        }
    }
    return {};
}

Fault findTravelDifference(const Mixer& alone, const Mixer& joined) {
    const Vector3 expected = alone.rootMotion().translation / frameSeconds;
    const Vector3 actual = joined.rootMotion().translation / frameSeconds;
    if (!((actual - expected).norm() <= 0.01F)) {
        return words("the speed is ", actual.norm(), " in place of ", expected.norm(), describe(joined));
    }
    return {};
}

/// Plays the script on one mixer, and only its locomotion on another, and compares them after each frame.
Fault compareWithLocomotionAlone(const Rig& rig, const Script& script,
                                 const std::function<Fault(const Mixer& alone, const Mixer& joined)>& compare) {
    Mixer alone{rig.core};
    Mixer joined{rig.core};
    Fault fault;
    for (std::size_t index = 0; index < script.size() && !fault; ++index) {
        if (isLocomotion(rig, script[index])) {
            script[index].perform(rig, alone);
        }
        play(rig, joined, {&script[index], 1}, [&] {
            alone.advance(frameSeconds);
            fault = compare(alone, joined);
            return !fault;
        });
    }
    return fault;
}

/// The mean velocity over whole loops of the shared clock, within which sync markers may vary the pace.
Vector2 meanVelocity(const Rig& rig, Mixer& mixer, const std::function<void()>& eachFrame) {
    Vector3 travel = Vector3::Zero();
    int frames = 0;
    for (double loops = 0.0; frames < 3600 && (frames < 240 || loops < 1.0 || std::fmod(loops, 1.0) > 0.05); ++frames) {
        const double phase = mixer.phase();
        eachFrame();
        mixer.advance(frameSeconds);
        loops += std::remainder(mixer.phase() - phase, 1.0);
        travel += mixer.rootMotion().translation;
    }
    return rig.onGround(travel) / (static_cast<float>(frames) * frameSeconds);
}

} // namespace

::testing::AssertionResult keepsPaceAndTravelUnderOtherLayers(const Rig& rig, Random& random) {
    Script script;
    // A gait that starts from a stand rightly falls into step with a lunge that is playing.
    const bool mayStand = random.chance(0.5F);
    for (Call call : randomLocomotion(random, rig, mayStand)) {
        call.frames /= 2;
        script.push_back(call);
        for (std::uint32_t left = random.below(3); left > 0; --left) {
            script.push_back(randomBystander(random, rig, !mayStand));
        }
    }
    const auto findFault = [&](const Script& calls) -> Fault {
        if (!std::ranges::all_of(calls,
                                 [&](const Call& call) { return isLocomotion(rig, call) || standsBy(rig, call); })) {
            return {};
        }
        return compareWithLocomotionAlone(rig, calls, [&](const Mixer& alone, const Mixer& joined) {
            Fault fault = findPaceDifference(rig, alone, joined);
            return fault ? fault : findTravelDifference(alone, joined);
        });
    };
    return holdsFor(rig, script, findFault, 1);
}

::testing::AssertionResult keepsPaceBesideASingleFrame(const Rig& rig, Random& random) {
    Script script;
    for (const Call& call : randomLocomotion(random, rig, false)) {
        script.push_back(call);
        script.push_back({.verb = random.chance(0.7F) ? Verb::BlendCycle : Verb::ExecuteAction,
                          .clip = rig.pose,
                          .amount = random.between(0.1F, 1.5F),
                          .fade = random.between(0.0F, 0.5F),
                          .holds = true,
                          .frames = 15});
    }
    const auto findFault = [&](const Script& calls) {
        return compareWithLocomotionAlone(rig, calls, [&](const Mixer& alone, const Mixer& joined) {
            return findPaceDifference(rig, alone, joined);
        });
    };
    return holdsFor(rig, script, findFault, 1);
}

::testing::AssertionResult runsAtFullPaceOutOfAnIdle(const Rig& rig, Random& random) {
    const AnimationId run = pick(random, rig.gaits).clip;
    const float duration = rig.core->animation(run).duration();
    const int fadeFrames = 12 + static_cast<int>(random.below(60));
    const Script script{
        {.verb = random.chance(0.5F) ? Verb::CrossFade : Verb::BlendCycle,
         .clip = random.chance(0.8F) ? rig.idle : rig.pose,
         .frames = 1 + static_cast<int>(random.below(200))},
        {.verb = Verb::CrossFade, .clip = run, .fade = static_cast<float>(fadeFrames) * frameSeconds, .frames = 1}};
    const auto findFault = [&](const Script& calls) -> Fault {
        Mixer mixer{rig.core};
        play(rig, mixer, calls);
        float played = 0.0F;
        for (int frame = 1; frame < fadeFrames; ++frame) {
            const float before = timeOf(mixer, run).value();
            mixer.advance(frameSeconds);
            played += std::remainder(timeOf(mixer, run).value() - before, duration);
        }
        const float pace = played / (static_cast<float>(fadeFrames - 1) * frameSeconds);
        return std::abs(pace - 1.0F) <= 0.05F ? Fault{} : words("during the fade the gait's pace is ", pace);
    };
    return holdsFor(rig, script, findFault, script.size());
}

::testing::AssertionResult deliversTheVelocityAskedFor(const Rig& rig, Random& random) {
    const AnimationId standing = random.chance(0.6F) ? rig.idle : rig.pose;
    const bool straight = random.chance(0.4F);
    const BlendSpace space = straight ? rig.speedSpace(standing) : rig.velocitySpace(standing);
    const Vector2 asked =
        straight ? Vector2{0.0F, random.between(0.02F, 1.0F) * rig.gaits[1].velocity.y()} : randomVelocity(random, rig);
    const Vector2 input = straight ? Vector2{asked.y(), 0.0F} : asked;
    const float fade = random.chance(0.3F) ? 0.0F : random.between(0.05F, 0.5F);
    const bool everyFrame = random.chance(0.5F);
    const auto findFault = [&](const Script& calls) -> Fault {
        Mixer mixer{rig.core};
        play(rig, mixer, calls);
        const auto repeat = [&] {
            if (everyFrame) {
                must(space.apply(mixer, input, fade));
            }
        };
        must(space.apply(mixer, input, fade));
        for (int frame = 0; frame < 70; ++frame) {
            repeat();
            mixer.advance(frameSeconds);
        }
        const Vector2 delivered = meanVelocity(rig, mixer, repeat);
        if ((delivered - asked).norm() <= 0.03F * asked.norm()) {
            return {};
        }
        return words(straight ? "speedSpace" : "velocitySpace", " was asked for (", asked.x(), ", ", asked.y(),
                     ") and gave (", delivered.x(), ", ", delivered.y(), ")", describe(mixer));
    };
    return holdsFor(rig, random.chance(0.5F) ? randomLocomotion(random, rig, true) : Script{}, findFault);
}

} // namespace sinew::test::laws
