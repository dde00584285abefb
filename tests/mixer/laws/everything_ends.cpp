// No sequence of calls leaves a layer stuck, or lets layers pile up.

#include "properties.hpp"
#include "support/results.hpp"

#include <algorithm>

namespace sinew::test::laws {
namespace {

/// A little more than any fade of a random call.
constexpr int framesOfAFade = 63;

void advanceFrames(Mixer& mixer, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        mixer.advance(frameSeconds);
    }
}

std::vector<AnimationId> clipsPlaying(const Mixer& mixer) {
    std::vector<AnimationId> clips;
    for (const Layer& layer : mixer.layers()) {
        clips.push_back(layer.clip);
    }
    return clips;
}

} // namespace

::testing::AssertionResult endsWhatIsStopped(const Rig& rig, Random& random) {
    const float fade = random.chance(0.2F) ? 0.0F : random.between(0.0F, 1.0F);
    const float direction = random.chance(0.3F) ? -1.0F : 1.0F;
    return holdsFor(rig, randomScript(random, rig, Cuts::Sometimes, 20), [&](const Script& calls) -> Fault {
        Mixer mixer{rig.core};
        play(rig, mixer, calls);
        must(mixer.setSpeed(direction));
        for (const AnimationId clip : clipsPlaying(mixer)) {
            must(mixer.clearCycle(clip, fade));
            must(mixer.stopAction(clip, fade));
        }
        advanceFrames(mixer, framesOfAFade);
        if (mixer.layers().empty()) {
            return {};
        }
        return words("then, at a speed of ", direction, ", every clip is cleared and stopped over ", fade,
                     " s, which leaves", describe(mixer));
    });
}

::testing::AssertionResult settlesWhenLeftAlone(const Rig& rig, Random& random) {
    const float clipSpeed = random.chance(0.4F) ? -1.0F : 1.0F;
    return holdsFor(rig, randomScript(random, rig, Cuts::Sometimes, 20), [&](const Script& calls) -> Fault {
        Mixer mixer{rig.core};
        play(rig, mixer, calls);
        must(mixer.setSpeed(1.0F));
        float longest = 0.0F;
        for (const AnimationId clip : clipsPlaying(mixer)) {
            must(mixer.setClipSpeed(clip, clipSpeed)); // a paused action rightly stays
            longest = std::max(longest, rig.core->animation(clip).duration());
        }
        for (int step = 0; step < 100; ++step) {
            mixer.advance((longest + 3.0F) / 100);
        }
        for (std::size_t index = 0; index < mixer.layers().size(); ++index) {
            const Layer& layer = mixer.layers()[index];
            const bool asked = std::ranges::any_of(calls, [&](const Call& call) {
                return call.starts(rig, layer.clip) &&
                       (layer.mode == LayerMode::Cycle ? call.startsCycle() : !call.startsCycle() && call.holds);
            });
            const bool muted = std::ranges::any_of(calls, [&](const Call& call) {
                return call.verb == Verb::SetPlaybackWeight && call.clip == layer.clip && call.amount == 0.0F;
            });
            const PlayState state = mixer.state(index);
            if (!asked || (layer.weight <= 0.0F && !muted) || state == PlayState::FadingIn ||
                state == PlayState::FadingOut) {
                return words("then every clip gets a speed of ", clipSpeed, ", and long after, layer ", index,
                             " is stuck", describe(mixer));
            }
        }
        return {};
    });
}

::testing::AssertionResult leavesOnlyTheLastCrossFade(const Rig& rig, Random& random) {
    Script script = randomScript(random, rig, Cuts::Sometimes, 30);
    std::erase_if(script, [&](const Call& call) {
        return call.verb == Verb::ExecuteAction || call.verb == Verb::SetSpeed || call.clip == rig.lean;
    });
    for (Call& call : script) {
        call.play.blend = LayerBlend::Mix;
        call.play.mask = noMask;
        call.synchronized |= call.verb == Verb::BlendCycle;
    }
    const Call last{.verb = Verb::CrossFade,
                    .clip = pick(random, rig.gaits).clip,
                    .fade = random.between(0.0F, 1.0F),
                    .holds = random.chance(0.3F),
                    .frames = framesOfAFade};
    // A loop that does not move the root, such as a blink, may be no business of a cross-fade between gaits.
    const auto movesTheRoot = [&](const Layer& layer) {
        return layer.clip >= rig.gaits[0].clip && layer.clip <= rig.swing;
    };
    return holdsFor(rig, script, [&](const Script& calls) -> Fault {
        Mixer mixer{rig.core};
        play(rig, mixer, calls);
        play(rig, mixer, {&last, 1});
        const auto kept = std::ranges::find(mixer.layers(), last.clip, &Layer::clip);
        if (kept != mixer.layers().end() && kept->weight == 1.0F &&
            std::ranges::count_if(mixer.layers(), movesTheRoot) == 1) {
            return {};
        }
        return words("then ", describe(rig, last), " leaves", describe(mixer));
    });
}

::testing::AssertionResult keepsLayersFromPilingUp(const Rig& rig, Random& random) {
    // With clips of up to 3 s, at half speed in a mixer at half speed, nothing lasts longer than this.
    constexpr int framesOfALife = 15 * 60;
    std::vector<AnimationId> cast = randomCast(random, rig);
    std::ranges::replace_if(
        cast, [&](AnimationId clip) { return rig.core->animation(clip).duration() > 3.0F; }, rig.swing);
    const bool frantic = random.chance(0.5F);
    Script pattern;
    for (std::uint32_t left = 1 + random.below(4); left > 0; --left) {
        pattern.push_back(randomCall(random, rig, cast, Cuts::Sometimes));
        pattern.back().frames %= frantic ? 3 : 40;
    }
    return holdsFor(rig, pattern, [&](const Script& calls) -> Fault {
        Mixer mixer{rig.core};
        const auto peakOverALife = [&] {
            std::size_t peak = 0;
            for (int frames = 0; frames < framesOfALife; ++frames) {
                play(rig, mixer, calls, [&] { return ++frames > 0; });
                mixer.advance(frameSeconds);
                peak = std::max(peak, mixer.layers().size());
            }
            return peak;
        };
        const std::size_t early = peakOverALife();
        const std::size_t late = peakOverALife();
        if (late <= early + early / 8 + 2) {
            return {};
        }
        return words("repeated, with a frame between the rounds, this has up to ", early,
                     " layers in the first 15 s and ", late, " in the next");
    });
}

} // namespace sinew::test::laws
