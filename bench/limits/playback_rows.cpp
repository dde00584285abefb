#include "limits/row.hpp"
#include "peers/or_throw.hpp"

#include <sinew/core/bake.hpp>

#include <array>
#include <cmath>

// Three cycles that run along arcs, each with two footfalls. A step is an advance, with its events and root motion
// read.

namespace sinew::bench {
namespace {

struct Arc {
    float weight;
    float speed;    // model units a second
    float turnRate; // radians a second
    float secondFootfall;
};

constexpr std::array arcs{Arc{0.5F, 1.4F, 0.9F, 0.6F}, Arc{0.3F, 3.0F, 1.5F, 0.55F}, Arc{0.2F, 2.0F, -0.7F, 0.65F}};
constexpr float arcKeysPerSecond = 30.0F;

enum class Cues : std::uint8_t { None, WithoutYaw, Turning, Synced };

RootMotionData arcMotion(const Arc& arc, float duration, UpAxis up, bool yaws) {
    RootMotionData motion;
    const int forward = up == UpAxis::Y ? 2 : 0;
    const int last = static_cast<int>(std::ceil(duration * arcKeysPerSecond));
    for (int key = 0; key <= last; ++key) {
        const float time = duration * (static_cast<float>(key) / static_cast<float>(last));
        const float yaw = arc.turnRate * time;
        Vector3 place = Vector3::Zero();
        place[forward] = arc.speed / arc.turnRate * std::sin(yaw);
        place[(forward + 1) % 3] = arc.speed / arc.turnRate * (1.0F - std::cos(yaw));
        motion.translation.times.push_back(time);
        motion.translation.values.push_back(place);
        if (yaws) {
            motion.yaw.times.push_back(time);
            motion.yaw.values.push_back(yaw);
        }
    }
    return motion;
}

struct Runner {
    Runner(const Subject& subject, Cues cues) : mixer(bakeArcs(subject, cues)) {
        for (std::uint32_t clip = 0; clip < arcs.size(); ++clip) {
            orThrow(mixer.blendCycle(AnimationId{clip}, arcs[clip].weight, 0.0F));
        }
        mixer.advance(0.0F);
    }

    static std::shared_ptr<const CoreModel> bakeArcs(const Subject& subject, Cues cues) {
        ModelData data = subject.data;
        data.animations.clear();
        for (const Arc& arc : arcs) {
            const std::vector<AnimationData>& clips = subject.data.animations;
            AnimationData& clip = data.animations.emplace_back(clips[data.animations.size() % clips.size()]);
            if (cues != Cues::None) {
                clip.rootMotion = arcMotion(arc, clip.duration, data.up, cues != Cues::WithoutYaw);
                clip.markers = {{"left", 0.1F * clip.duration, cues == Cues::Synced},
                                {"right", arc.secondFootfall * clip.duration, cues == Cues::Synced}};
            }
        }
        return orThrow(bake(data));
    }

    void operator()() {
        mixer.advance(limitFrameSeconds);
        for (const Event& event : mixer.events()) {
            footfalls += event.leading ? 1 : 0;
        }
        const RootMotion motion = mixer.rootMotion();
        travel += motion.translation;
        yaw += motion.yaw;
    }

    Mixer mixer;
    std::size_t footfalls = 0;
    Vector3 travel = Vector3::Zero(); // in his own frame, step by step
    float yaw = 0.0F;
};

/// A blend moves and turns at the weighted mean of its clips' rates.
Task checkedRunner(const Subject& subject, Cues cues) {
    constexpr float seconds = 60.0F;
    Runner runner{subject, cues};
    for (int frame = 0; frame < 3600; ++frame) {
        runner();
    }
    float speed = 0.0F;
    float turnRate = 0.0F;
    for (const Arc& arc : arcs) {
        speed += arc.weight * arc.speed;
        turnRate += arc.weight * arc.turnRate;
    }
    if (cues == Cues::Turning || cues == Cues::Synced) {
        expect(std::abs(runner.travel.norm() / (seconds * speed) - 1.0F) < 0.01F, "the blend has another speed");
        expect(std::abs(runner.yaw / (seconds * turnRate) - 1.0F) < 0.01F, "the blend turns at another rate");
    }
    expect((runner.footfalls > 0 && runner.travel.norm() > 0.0F) == (cues != Cues::None), "the cues are not played");
    return repeat(runner);
}

} // namespace

Race raceStraightCycles(const Subject& subject) {
    return {checkedRunner(subject, Cues::WithoutYaw), checkedRunner(subject, Cues::None)};
}

Race raceTurningCycles(const Subject& subject) {
    return {checkedRunner(subject, Cues::Turning), checkedRunner(subject, Cues::WithoutYaw)};
}

Race raceSyncedCycles(const Subject& subject) {
    return {checkedRunner(subject, Cues::Synced), checkedRunner(subject, Cues::WithoutYaw)};
}

} // namespace sinew::bench
