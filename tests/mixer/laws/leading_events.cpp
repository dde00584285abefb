// Events follow what is seen: a clip that has been cancelled, or has all but faded, does not lead.

#include "properties.hpp"

#include <algorithm>
#include <set>

namespace sinew::test::laws {
namespace {

bool isLeadingMarker(const Event& event) {
    return event.kind == EventKind::Marker && event.leading;
}

bool isLeadingFootfall(const Rig& rig, const Event& event) {
    return isLeadingMarker(event) && std::ranges::count(rig.gaits, event.clip, &Gait::clip) > 0;
}

/// Whether every layer of the clip is on its way out, and nearly there.
bool hasAllButFaded(const Mixer& mixer, AnimationId clip) {
    for (std::size_t index = 0; index < mixer.layers().size(); ++index) {
        const Layer& layer = mixer.layers()[index];
        if (layer.clip == clip && (mixer.state(index) != PlayState::FadingOut || layer.weight > 0.03F)) {
            return false;
        }
    }
    return true;
}

/// The clips that have been started as cycles or as actions, and not cancelled since.
class Uncancelled {
public:
    void note(const Rig& rig, const Call& call) {
        std::set<AnimationId>& clips = call.startsCycle() || call.verb == Verb::ClearCycle ? cycles_ : actions_;
        if (call.verb == Verb::ClearCycle || call.verb == Verb::StopAction) {
            clips.erase(call.clip);
        }
        for (std::uint32_t clip = 0; clip < rig.core->animationCount(); ++clip) {
            if (call.starts(rig, AnimationId{clip})) {
                clips.insert(AnimationId{clip});
            }
        }
    }
    [[nodiscard]] bool has(AnimationId clip) const { return cycles_.contains(clip) || actions_.contains(clip); }

private:
    std::set<AnimationId> cycles_;
    std::set<AnimationId> actions_;
};

Fault findUnseenLeader(const Rig& rig, const Script& script) {
    Mixer mixer{rig.core};
    Uncancelled uncancelled;
    for (const Call& call : script) {
        call.perform(rig, mixer);
        uncancelled.note(rig, call);
        for (int frame = 0; frame < call.frames; ++frame) {
            const Mixer before = mixer;
            mixer.advance(frameSeconds);
            for (const Event& event : mixer.events()) {
                const bool cancelled = !uncancelled.has(event.clip);
                if (isLeadingMarker(event) &&
                    (cancelled || (hasAllButFaded(before, event.clip) && hasAllButFaded(mixer, event.clip)))) {
                    return words("\"", event.name, "\" of clip ", toIndex(event.clip), " leads, though it ",
                                 cancelled ? "was cancelled" : "has all but faded", describe(before));
                }
            }
        }
    }
    return {};
}

} // namespace

::testing::AssertionResult leadsWithNothingCancelledOrFaded(const Rig& rig, Random& random) {
    Script script = randomScript(random, rig, Cuts::Sometimes, 30);
    script.back().frames += 70;
    return holdsFor(rig, script, [&](const Script& calls) { return findUnseenLeader(rig, calls); });
}

::testing::AssertionResult leadsWithEachFootfallOnce(const Rig& rig, Random& random) {
    Script script = randomLocomotion(random, rig, false);
    const auto findFault = [&](const Script& calls) {
        // No gait has over 60% of 1.4 s between two footfalls, and a blend of two is no slower than the slower.
        constexpr int longestSilence = 54;
        Mixer mixer{rig.core};
        std::string_view last;
        int silence = 0;
        Fault fault;
        play(rig, mixer, calls, [&] {
            ++silence;
            for (const Event& event : mixer.events()) {
                if (isLeadingFootfall(rig, event)) {
                    silence = 0;
                    if (std::exchange(last, event.name) == event.name) {
                        fault = words("\"", last, "\" leads twice in a row", describe(mixer));
                    }
                }
            }
            if (silence > longestSilence) {
                fault = words("no footfall has led for ", silence, " frames", describe(mixer));
            }
            return !fault;
        });
        return fault;
    };
    return holdsFor(rig, script, findFault, 1);
}

::testing::AssertionResult leadsWithFootfallsOnlyWhileTheLegsShow(const Rig& rig, Random& random) {
    Call cover{.verb = Verb::ExecuteAction,
               .clip = pick(random, std::array{rig.swing, rig.swing, rig.wave, rig.blink, rig.lean}),
               .fade = random.between(0.0F, 0.2F),
               .holds = true,
               .play = {.blend = random.chance(0.5F) ? LayerBlend::Mix : LayerBlend::Override,
                        .mask = random.chance(0.3F) ? rig.upper : noMask},
               .frames = 63};
    const bool hidesTheLegs = cover.clip == rig.swing && cover.play.mask == noMask;
    const auto findFault = [&](const Script& calls) -> Fault {
        Mixer mixer{rig.core};
        play(rig, mixer, calls);
        play(rig, mixer, {&cover, 1});
        int footfalls = 0;
        for (int frame = 0; frame < 180; ++frame) {
            mixer.advance(frameSeconds);
            for (const Event& event : mixer.events()) {
                footfalls += isLeadingFootfall(rig, event) ? 1 : 0;
            }
        }
        // Three seconds are over two strides of the slowest gait.
        if (hidesTheLegs ? footfalls == 0 : footfalls >= 4) {
            return {};
        }
        return words("then, under ", describe(rig, cover), ", ", footfalls, " footfalls lead in 3 s", describe(mixer));
    };
    return holdsFor(rig, randomLocomotion(random, rig, false), findFault, 1);
}

} // namespace sinew::test::laws
