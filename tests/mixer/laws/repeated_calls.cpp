// A call that is repeated every frame does what one call does, with a trembling input too.

#include "poses.hpp"
#include "properties.hpp"

#include <algorithm>

namespace sinew::test::laws {
namespace {

Call randomRequest(Random& random, const Rig& rig, std::span<const AnimationId> cast, std::span<const Verb> verbs) {
    Call call = randomCall(random, rig, cast, Cuts::Sometimes);
    while (std::ranges::count(verbs, call.verb) == 0) {
        call = randomCall(random, rig, cast, Cuts::Sometimes);
    }
    return call;
}

/// Cycles that are lighter than 1 together count as they show, which is in full.
float totalWeight(const Mixer& mixer, AnimationId clip) {
    const auto isMixCycle = [](const Layer& layer) {
        return layer.mode == LayerMode::Cycle && layer.blend == LayerBlend::Mix;
    };
    float cycles = 0.0F;
    for (const Layer& layer : mixer.layers()) {
        cycles += isMixCycle(layer) ? layer.weight : 0.0F;
    }
    float total = 0.0F;
    for (const Layer& layer : mixer.layers()) {
        if (layer.clip == clip && layer.weight > 0.0F) {
            total += isMixCycle(layer) ? layer.group.weight() * layer.weight / std::min(cycles, 1.0F) : layer.weight;
        }
    }
    return total;
}

Fault findWeightDifference(const Mixer& once, const Mixer& repeated, float tolerance) {
    for (const Mixer* mixer : {&once, &repeated}) {
        for (const Layer& layer : mixer->layers()) {
            if (!(std::abs(totalWeight(once, layer.clip) - totalWeight(repeated, layer.clip)) <= tolerance)) {
                return words("the weights of clip ", toIndex(layer.clip), " differ");
            }
        }
    }
    return {};
}

/// After a random script, makes a request once on one mixer, and in every frame on a copy.
::testing::AssertionResult repeatsAlike(const Rig& rig, Random& random, std::span<const Verb> verbs, float tremble,
                                        const std::function<Fault(const Mixer& once, const Mixer& repeated)>& compare) {
    const std::vector<AnimationId> cast = randomCast(random, rig);
    Script script;
    for (std::uint32_t left = random.below(8); left > 0; --left) {
        script.push_back(randomCall(random, rig, cast, Cuts::Sometimes));
    }
    const Call drawn = randomRequest(random, rig, cast, verbs);
    const int rate = pick(random, std::array{30, 60, 144});
    const std::uint32_t noiseSeed = random.below(1000);
    return holdsFor(rig, script, [&](const Script& calls) -> Fault {
        Mixer once{rig.core};
        play(rig, once, calls);
        Mixer repeated = once;
        Call request = drawn;
        request.playback = once.findPlayback(request.clip);
        request.perform(rig, once);
        const PlaybackId started = once.findPlayback(request.clip);
        Random noise{noiseSeed};
        for (int frame = 0; frame < rate * 5 / 4; ++frame) {
            if (request.verb == Verb::ExecuteAction && !once.playbackStatus(started)) {
                break; // once it is over, the call rightly plays it again
            }
            Call again = request;
            again.amount *= 1.0F + noise.between(-tremble, tremble);
            again.input += noise.point(tremble).head<2>();
            again.perform(rig, repeated);
            once.advance(1.0F / static_cast<float>(rate));
            repeated.advance(1.0F / static_cast<float>(rate));
            if (const Fault fault = compare(once, repeated)) {
                return words("then ", describe(rig, request), " at ", rate, " Hz: in frame ", frame, " ", *fault,
                             "; once gives", describe(once), "\n  and repeating gives", describe(repeated));
            }
        }
        return {};
    });
}

} // namespace

::testing::AssertionResult ignoresRepeatedCalls(const Rig& rig, Random& random) {
    constexpr std::array verbs{Verb::BlendCycle,    Verb::ClearCycle,   Verb::StopAction,       Verb::CrossFade,
                               Verb::ApplySpace,    Verb::SetClipSpeed, Verb::SetSpeed,         Verb::SetTimeFactor,
                               Verb::ExecuteAction, Verb::FadeOutMask,  Verb::SetPlaybackSpeed, Verb::SetPlaybackWeight,
                               Verb::StopPlayback};
    return repeatsAlike(rig, random, verbs, 0.0F, [&](const Mixer& once, const Mixer& repeated) -> Fault {
        const Shown expected{*rig.core, once.layers()};
        if (const auto [property, off] = greatestDifference(expected, {*rig.core, repeated.layers()}); off > 1e-3F) {
            return words(expected.propertyName(property), " differs by ", off);
        }
        if (!((once.rootMotion().translation - repeated.rootMotion().translation).norm() <= 1e-4F)) {
            return "the travel differs";
        }
        if (once.events().size() != repeated.events().size()) {
            return "the events differ";
        }
        return findWeightDifference(once, repeated, 1e-3F);
    });
}

::testing::AssertionResult ignoresTrembling(const Rig& rig, Random& random) {
    const std::array verbs{
        pick(random, std::array{Verb::BlendCycle, Verb::ApplySpace, Verb::ApplySpace, Verb::SetPlaybackWeight})};
    return repeatsAlike(rig, random, verbs, 1e-3F, [](const Mixer& once, const Mixer& repeated) {
        return findWeightDifference(once, repeated, 0.02F);
    });
}

} // namespace sinew::test::laws
