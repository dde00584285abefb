#include "scripts.hpp"

#include "support/results.hpp"

#include <algorithm>

namespace sinew::test::laws {
namespace {

/// In hundredths, so that a printed script is short and exact.
float roundedBetween(Random& random, float low, float high) {
    return std::round(100 * random.between(low, high)) / 100;
}

float randomSpeed(Random& random) {
    return pick(random, std::array{-1.0F, 0.0F, 0.5F, 1.0F, 1.0F, 2.0F});
}

PlayOptions randomPlay(Random& random, const Rig& rig) {
    PlayOptions play;
    if (random.chance(0.2F)) {
        play.speed = randomSpeed(random);
    }
    if (random.chance(0.3F)) {
        play.blend = pick(random, std::array{LayerBlend::Override, LayerBlend::Override, LayerBlend::Additive,
                                             LayerBlend::ModelSpace});
    }
    if (random.chance(0.25F)) {
        play.mask = random.chance(0.5F) ? rig.upper : rig.soft;
    }
    if (random.chance(0.3F)) {
        play.easing = pick(random, std::array{Easing::Smooth, Easing::In, Easing::Out});
    }
    if (random.chance(0.1F)) {
        play.startTime = roundedBetween(random, 0.0F, 1.5F);
    }
    return play;
}

std::string clipName(const CoreModel& core, AnimationId clip) {
    return words(core.animation(clip).name(), "/*", toIndex(clip), ", ", core.animation(clip).duration(), " s*/");
}

const char* blendName(LayerBlend blend) {
    return std::array{"Mix", "Override", "Additive", "ModelSpace"}.at(static_cast<std::size_t>(blend));
}

std::string_view maskName(const Rig& rig, MaskId mask) {
    return mask == noMask ? "noMask" : rig.core->maskName(mask);
}

std::string describeOptions(const Rig& rig, const Call& call) {
    const bool loops = call.startsCycle();
    const PlayOptions& play = call.play;
    const auto when = [](bool condition, const std::string& text) { return condition ? " " + text : ""; };
    return when(loops && !call.synchronized, ".synchronized = false") +
           when(call.holds && call.verb == Verb::ExecuteAction, ".autoLock = true") +
           when(call.holds && call.verb == Verb::CrossFade, ".loop = false") +
           when(call.restart && call.verb == Verb::CrossFade, ".restart = true") +
           when(play.speed != 1.0F, words(".speed = ", play.speed)) +
           when(play.startTime.has_value(), words(".startTime = ", play.startTime.value_or(0.0F))) +
           when(play.blend != LayerBlend::Mix, words(".blend = ", blendName(play.blend))) +
           when(play.mask != noMask, words(".mask = ", maskName(rig, play.mask))) +
           when(play.easing != Easing::Linear,
                words(".easing = ", std::array{"", "Smooth", "In", "Out"}.at(static_cast<std::size_t>(play.easing))));
}

/// Ways to make a call plainer. Each says whether it changed anything.
const std::array<bool (*)(Call&), 9> simplifications{
    [](Call& call) { return std::exchange(call.play.startTime, std::nullopt).has_value(); },
    [](Call& call) { return std::exchange(call.play.speed, 1.0F) != 1.0F; },
    [](Call& call) { return std::exchange(call.play.easing, Easing::Linear) != Easing::Linear; },
    [](Call& call) { return !std::exchange(call.synchronized, true); },
    [](Call& call) { return std::exchange(call.restart, false); },
    [](Call& call) { return std::exchange(call.holds, false); },
    [](Call& call) { return std::exchange(call.frames, call.frames / 2) > 0; },
    [](Call& call) { return std::exchange(call.play.blend, LayerBlend::Mix) != LayerBlend::Mix; },
    [](Call& call) { return std::exchange(call.play.mask, noMask) != noMask; },
};

/// Every script that is one call or one option short of this one.
std::vector<Script> plainerThan(const Script& script, std::size_t kept) {
    std::vector<Script> plainer;
    for (std::size_t index = kept; index < script.size(); ++index) {
        Script shorter = script;
        shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(index));
        plainer.push_back(shorter);
        if (index > 0) {
            shorter[index - 1].frames += script[index].frames;
            plainer.push_back(shorter);
        }
    }
    for (std::size_t index = kept; index < script.size(); ++index) {
        for (const auto simplify : simplifications) {
            if (Script changed = script; simplify(changed[index])) {
                plainer.push_back(std::move(changed));
            }
        }
    }
    return plainer;
}

} // namespace

bool Call::startsCycle() const {
    return verb == Verb::BlendCycle || verb == Verb::ApplySpace || (verb == Verb::CrossFade && !holds);
}

bool Call::starts(const Rig& rig, AnimationId candidate) const {
    if (verb == Verb::ApplySpace && std::ranges::count(rig.gaits, candidate, &Gait::clip) > 0) {
        return true;
    }
    return candidate == clip && (startsCycle() || verb == Verb::CrossFade || verb == Verb::ExecuteAction);
}

void Call::perform(const Rig& rig, Mixer& mixer) const {
    const PlaybackId handle = playback ? playback : mixer.findPlayback(clip);
    switch (verb) {
    case Verb::BlendCycle:
        must(mixer.blendCycle(clip, amount, fade, {.synchronized = synchronized, .play = play}));
        break;
    case Verb::ClearCycle:
        must(mixer.clearCycle(clip, fade));
        break;
    case Verb::ExecuteAction:
        must(mixer.executeAction(
            clip, {.fadeIn = fade, .fadeOut = fadeOut, .weight = amount, .autoLock = holds, .play = play}));
        break;
    case Verb::StopAction:
        must(mixer.stopAction(clip, fade));
        break;
    case Verb::CrossFade:
        must(mixer.crossFade(clip, fade,
                             {.loop = !holds, .restart = restart, .synchronized = synchronized, .play = play}));
        break;
    case Verb::ApplySpace:
        must(rig.velocitySpace(clip).apply(mixer, input, fade, {.play = play}));
        break;
    case Verb::SetClipSpeed:
        must(mixer.setClipSpeed(clip, amount));
        break;
    case Verb::SetSpeed:
        must(mixer.setSpeed(amount));
        break;
    case Verb::SetTimeFactor:
        must(mixer.setTimeFactor(amount));
        break;
    case Verb::FadeOutMask:
        must(mixer.fadeOutMask(play.mask, fade));
        break;
    case Verb::SetPlaybackSpeed:
        must(mixer.setPlaybackSpeed(handle, amount));
        break;
    case Verb::SetPlaybackWeight:
        must(mixer.setPlaybackWeight(handle, amount, fade));
        break;
    case Verb::StopPlayback:
        must(mixer.stopPlayback(handle, fade));
        break;
    case Verb::SeekPlayback:
        must(mixer.seekPlayback(handle, amount));
        break;
    case Verb::RemoveAction:
        mixer.removeAction(clip);
        break;
    case Verb::SetPhase:
        must(mixer.setPhase(amount));
        break;
    }
}

std::string describe(const Rig& rig, const Call& call) {
    const std::string clip = clipName(*rig.core, call.clip);
    const std::string options = describeOptions(rig, call);
    switch (call.verb) {
    case Verb::BlendCycle:
        return words("blendCycle(", clip, ", ", call.amount, ", ", call.fade, ", {", options, "})");
    case Verb::ClearCycle:
        return words("clearCycle(", clip, ", ", call.fade, ")");
    case Verb::ExecuteAction:
        return words("executeAction(", clip, ", {.fadeIn = ", call.fade, " .fadeOut = ", call.fadeOut,
                     " .weight = ", call.amount, options, "})");
    case Verb::StopAction:
        return words("stopAction(", clip, ", ", call.fade, ")");
    case Verb::CrossFade:
        return words("crossFade(", clip, ", ", call.fade, ", {", options, "})");
    case Verb::ApplySpace:
        return words("velocitySpace(", clip, ").apply({", call.input.x(), ", ", call.input.y(), "}, ", call.fade, ", {",
                     options, "})");
    case Verb::SetClipSpeed:
        return words("setClipSpeed(", clip, ", ", call.amount, ")");
    case Verb::SetSpeed:
        return words("setSpeed(", call.amount, ")");
    case Verb::SetTimeFactor:
        return words("setTimeFactor(", call.amount, ")");
    case Verb::FadeOutMask:
        return words("fadeOutMask(", maskName(rig, call.play.mask), ", ", call.fade, ")");
    case Verb::SetPlaybackSpeed:
        return words("setPlaybackSpeed(findPlayback(", clip, "), ", call.amount, ")");
    case Verb::SetPlaybackWeight:
        return words("setPlaybackWeight(findPlayback(", clip, "), ", call.amount, ", ", call.fade, ")");
    case Verb::StopPlayback:
        return words("stopPlayback(findPlayback(", clip, "), ", call.fade, ")");
    case Verb::SeekPlayback:
        return words("seekPlayback(findPlayback(", clip, "), ", call.amount, ")");
    case Verb::RemoveAction:
        return words("removeAction(", clip, ")");
    case Verb::SetPhase:
        return words("setPhase(", call.amount, ")");
    }
    return {};
}

std::string describe(const Mixer& mixer) {
    std::string text;
    for (std::size_t index = 0; index < mixer.layers().size(); ++index) {
        const Layer& layer = mixer.layers()[index];
        text += words(
            "\n    ", layer.mode == LayerMode::Cycle ? "cycle " : "action ", clipName(mixer.core(), layer.clip), " at ",
            layer.time, " s, weight ", layer.weight, ", ", blendName(layer.blend),
            layer.mask == noMask ? "" : " masked", ", group ", static_cast<int>(layer.group.number()), " at ",
            layer.group.weight(), ", ",
            std::array{"fading in", "steady", "fading out", "locked"}.at(static_cast<std::size_t>(mixer.state(index))));
    }
    return text.empty() ? " no layers" : text;
}

std::vector<AnimationId> randomCast(Random& random, const Rig& rig) {
    std::vector<AnimationId> cast;
    for (std::uint32_t left = 2 + random.below(4); left > 0; --left) {
        cast.push_back(AnimationId{random.below(random.chance(0.4F) ? rig.ownClips : rig.core->animationCount())});
    }
    return cast;
}

Vector2 randomVelocity(Random& random, const Rig& rig) {
    const Vector2 first = pick(random, rig.gaits).velocity;
    const Vector2 second = pick(random, rig.gaits).velocity;
    const float share = random.between(0, 1);
    return random.between(0.05F, 1) * (share * first + (1 - share) * second);
}

Call randomCall(Random& random, const Rig& rig, std::span<const AnimationId> cast, Cuts cuts) {
    const auto fade = [&] {
        return cuts == Cuts::Sometimes && random.chance(0.2F) ? 0.0F : roundedBetween(random, 0.1F, 1.0F);
    };
    constexpr std::array verbs{Verb::BlendCycle,    Verb::BlendCycle,   Verb::BlendCycle,    Verb::BlendCycle,
                               Verb::ClearCycle,    Verb::ClearCycle,   Verb::ExecuteAction, Verb::ExecuteAction,
                               Verb::ExecuteAction, Verb::StopAction,   Verb::StopAction,    Verb::CrossFade,
                               Verb::CrossFade,     Verb::CrossFade,    Verb::CrossFade,     Verb::ApplySpace,
                               Verb::SetClipSpeed,  Verb::SetClipSpeed, Verb::SetSpeed,      Verb::SetTimeFactor};
    Call call{.verb = pick(random, verbs),
              .clip = pick(random, cast),
              .amount = random.chance(0.5F) ? 1.0F : roundedBetween(random, 0.3F, 1.5F),
              .fade = fade(),
              .fadeOut = fade(),
              .synchronized = !random.chance(0.2F),
              .holds = random.chance(0.3F),
              .restart = random.chance(0.3F),
              .play = randomPlay(random, rig),
              .frames = random.chance(0.25F) ? 0 : static_cast<int>(random.below(40))};
    if (random.chance(0.15F)) {
        call.verb = pick(random, std::array{Verb::FadeOutMask, Verb::SetPlaybackSpeed, Verb::SetPlaybackWeight,
                                            Verb::SetPlaybackWeight, Verb::StopPlayback});
    } else if (cuts == Cuts::Sometimes && random.chance(0.1F)) {
        call.verb = pick(random, std::array{Verb::RemoveAction, Verb::SetPhase, Verb::SeekPlayback});
    }
    if ((call.verb == Verb::BlendCycle || call.verb == Verb::SetPlaybackWeight) && random.chance(0.2F)) {
        call.amount = 0.0F;
    } else if (call.verb == Verb::ApplySpace) {
        call.clip = random.chance(0.7F) ? rig.idle : rig.pose;
        call.input = randomVelocity(random, rig);
        call.synchronized = true;
    } else if (call.verb == Verb::SetClipSpeed || call.verb == Verb::SetSpeed || call.verb == Verb::SetTimeFactor ||
               call.verb == Verb::SetPlaybackSpeed) {
        call.amount = randomSpeed(random);
    }
    return call;
}

Script randomScript(Random& random, const Rig& rig, Cuts cuts, std::size_t length) {
    const std::vector<AnimationId> cast = randomCast(random, rig);
    Script script;
    while (script.size() < length) {
        script.push_back(randomCall(random, rig, cast, cuts));
    }
    return script;
}

Script randomLocomotion(Random& random, const Rig& rig, bool mayStand) {
    Script script{{.verb = Verb::CrossFade, .clip = pick(random, rig.gaits).clip, .frames = 5}};
    while (script.size() < 8) {
        Call call{.verb = Verb::CrossFade,
                  .clip = mayStand && random.chance(0.2F) ? rig.idle : pick(random, rig.gaits).clip,
                  .fade = roundedBetween(random, 0.1F, 1.0F),
                  .frames = static_cast<int>(random.below(70))};
        if (random.chance(0.4F)) {
            call.verb = Verb::ApplySpace;
            call.clip = rig.idle;
            // Ahead, between the walk and the run, the idle has no weight.
            call.input = mayStand ? randomVelocity(random, rig)
                                  : Vector2{0.0F, random.between(rig.gaits[0].velocity.y(), rig.gaits[1].velocity.y())};
        }
        script.push_back(call);
    }
    return script;
}

void play(const Rig& rig, Mixer& mixer, std::span<const Call> script, const std::function<bool()>& afterFrame) {
    for (const Call& call : script) {
        call.perform(rig, mixer);
        for (int frame = 0; frame < call.frames; ++frame) {
            mixer.advance(frameSeconds);
            if (afterFrame && !afterFrame()) {
                return;
            }
        }
    }
}

::testing::AssertionResult holdsFor(const Rig& rig, Script script, const std::function<Fault(const Script&)>& findFault,
                                    std::size_t kept) {
    Fault fault = findFault(script);
    if (!fault) {
        return ::testing::AssertionSuccess();
    }
    for (bool shrunk = true; std::exchange(shrunk, false);) {
        for (const Script& plainer : plainerThan(script, kept)) {
            if (Fault found = findFault(plainer)) {
                script = plainer;
                fault = std::move(found);
                shrunk = true;
                break;
            }
        }
    }
    ::testing::AssertionResult failure = ::testing::AssertionFailure();
    for (const Call& call : script) {
        failure << "\n  " << describe(rig, call) << "; " << call.frames << " frames";
    }
    return failure << "\n  " << *fault;
}

} // namespace sinew::test::laws
