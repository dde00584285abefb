#include "clip_recorder.hpp"
#include "dragon.hpp"

namespace demo::dragon {
namespace {

/// Euler angles of the left wing, which the right one mirrors: y sweeps back, and z lifts.
struct Wings {
    Vector3 arm = Vector3::Zero();
    Vector3 forearm = Vector3::Zero();
    Vector3 hand = Vector3::Zero();
    float closed = 0.0F; ///< Its fingers, from 0 to 1.
};

const Wings furled{{0, 30, 52}, {0, -42, 4}, {0, 78, -38}, 0.8F};

Wings lerp(const Wings& a, const Wings& b, float fraction) {
    return {a.arm + fraction * (b.arm - a.arm), a.forearm + fraction * (b.forearm - a.forearm),
            a.hand + fraction * (b.hand - a.hand), std::lerp(a.closed, b.closed, fraction)};
}

void poseWings(ClipRecorder& rig, const Wings& wings) {
    for (const std::uint32_t arm : {LeftWing, RightWing}) {
        const Vector3 side = arm == LeftWing ? Vector3{1, 1, 1} : Vector3{1, -1, -1};
        rig.rotate(arm, wings.arm.cwiseProduct(side));
        rig.rotate(arm + 1, wings.forearm.cwiseProduct(side));
        rig.rotate(arm + 2, wings.hand.cwiseProduct(side));
        rig.rotate(arm + 3, {0, 30 * wings.closed * side.y(), 0});
        rig.rotate(arm + 5, {0, -22 * wings.closed * side.y(), 0});
    }
}

/// A wave that runs down the tail, and grows as it goes.
void swingTail(ClipRecorder& rig, float phase, float up, float sideways, float droop = 0.0F) {
    for (std::uint32_t bone = 0; bone < tailBones; ++bone) {
        const auto along = static_cast<float>(bone);
        const float swing = (0.6F + 0.16F * along) * wave(phase - 0.13F * along);
        rig.rotate(Tail + bone, {up * swing - droop, sideways * swing, 0});
    }
}

/// From 0, the S of the rest pose, to 1, straight ahead. The head stays level but for `nod`.
void stretchNeck(ClipRecorder& rig, float stretch, float bend, float yaw, float nod = 0.0F) {
    constexpr std::array<float, neckBones> straightening{28, 10, -8, -16};
    float total = 0.0F;
    for (std::uint32_t bone = 0; bone < neckBones; ++bone) {
        const float pitch = stretch * straightening[bone] + bend;
        rig.rotate(Neck + bone, {pitch, yaw, 0});
        total += pitch;
    }
    rig.rotate(Head, {8 - total + nod, -2 * yaw, 0});
}

void tuckLegs(ClipRecorder& rig, float dangle) {
    for (const std::uint32_t right : {0, 3}) {
        rig.rotate(LeftFore + right, {38 + dangle, 0, 0});
        rig.rotate(LeftFore + right + 1, {-62 + dangle, 0, 0});
        rig.rotate(LeftFore + right + 2, {95, 0, 0});
        rig.rotate(LeftHind + right, {72 + dangle, 0, 0});
        rig.rotate(LeftHind + right + 1, {-22 + dangle, 0, 0});
        rig.rotate(LeftHind + right + 2, {85, 0, 0});
    }
}

/// `offset` gives a foot's offset from its rest, by its phase in a walk's cycle, its side and whether it is in front.
void plantFeet(ClipRecorder& rig, const std::function<Vector3(float, float, bool)>& offset) {
    for (const auto& [first, phase] :
         {std::pair{LeftHind, 0.0F}, {LeftFore, -0.3F}, {RightHind, -0.5F}, {RightFore, -0.8F}}) {
        const float side = first == LeftHind || first == LeftFore ? 1.0F : -1.0F;
        const bool fore = first < LeftHind;
        const Vector3 moved = offset(phase, side, fore);
        const Vector3 rest = fore ? Vector3{72 * side, 24, 122} : Vector3{80 * side, 28, -108};
        rig.solveLimb(first, rest + moved, {160 * side, 130, fore ? -200.0F : 200.0F},
                      fromEuler({1.1F * moved.y(), 10 * side, 0}));
    }
}

// The downstroke is the quick one, and lifts the body. Each joint of the wing trails the one before.
void poseFlap(ClipRecorder& rig, float phase) {
    const float beat = phase + 0.05F * wave(phase);
    const float folding = std::max(wave(beat - 0.5F), 0.0F);
    rig.translate(Body, {0, 26 * wave(beat - 0.3F), 0});
    rig.rotate(Body, {-4 - 3.5F * wave(beat - 0.12F), 0, 0});
    poseWings(rig, {{10 * wave(beat), 10 * folding - 8 * wave(beat), 12 + 38 * wave(beat + 0.25F)},
                    {0, -20 * folding, -4 + 20 * wave(beat + 0.1F)},
                    {0, 34 * folding, -8 + 24 * wave(beat - 0.02F)},
                    0.5F * folding});
    stretchNeck(rig, 0.7F, 3 * wave(beat - 0.3F), 0, 4 + 3.5F * wave(beat - 0.12F));
    rig.rotate(Jaw, {5 + 3 * wave(beat), 0, 0});
    swingTail(rig, beat - 0.1F, 6, 0, -1.5F);
    tuckLegs(rig, 6 * wave(beat - 0.45F));
}

void poseGlide(ClipRecorder& rig, float phase) {
    rig.translate(Body, {0, 7 * wave(phase), 0});
    rig.rotate(Body, {0, 0, 3 * wave(phase + 0.2F)});
    poseWings(rig, {{-3, -3, 22 - 4 * wave(phase)},
                    {0, 3, -10 - 3 * wave(phase - 0.1F)},
                    {0, 4, -10 + 2 * wave(3 * phase) - 4 * wave(phase - 0.2F)}});
    stretchNeck(rig, 0.85F, 0, 2.5F * wave(phase), 10);
    rig.rotate(Jaw, {4, 0, 0});
    swingTail(rig, phase, 1, 6, -1.5F);
    tuckLegs(rig, 2 * wave(phase));
}

constexpr Stride walkStride{200, 0.66F, 30};

void poseWalk(ClipRecorder& rig, float phase) {
    rig.translate(Body, {7 * wave(phase - 0.1F), -20 + 5 * wave(2 * phase - 0.3F), 0});
    rig.rotate(Body, {0, 0, 2.5F * wave(phase)});
    rig.rotate(Chest, {1.5F * wave(2 * phase), -6 * wave(phase - 0.05F), -4 * wave(phase - 0.3F)});
    rig.rotate(Hips, {0, -6 * wave(phase + 0.25F), 0});
    Wings wings = furled;
    wings.arm.z() += 4 * wave(2 * phase - 0.5F);
    poseWings(rig, wings);
    stretchNeck(rig, 0.1F, 1.6F * wave(2 * phase - 0.5F), 3 * wave(phase - 0.1F), 8);
    rig.rotate(Jaw, {7, 0, 0});
    swingTail(rig, phase, 0, 10);
    plantFeet(rig, [&](float own, float /*side*/, bool /*fore*/) { return walkStride.at(phase + own); });
}

// It rears back and fills its throat, and then throws its head forward.
sinew::AnimationData breatheFire(ClipRecorder& rig) {
    constexpr float seconds = 3.0F;
    sinew::AnimationData clip = rig.record("breathe_fire", seconds, [&](float time) {
        const float thrust = curve({{0, 0}, {0.6F, -1}, {0.85F, 1.1F}, {1.1F, 1}, {2.4F, 0.95F}, {seconds, 0}}, time);
        const float blast = std::max(thrust, 0.0F);
        rig.translate(Body, {0, -18 - 10 * blast, 22 * thrust});
        rig.rotate(Body, {5 * thrust, 0, 0});
        poseWings(rig, lerp(furled, {{0, 0, 42}, {0, 0, -8}, {0, 12, -22}},
                            curve({{0, 0}, {0.7F, 1}, {2.3F, 0.85F}, {seconds, 0}}, time)));
        stretchNeck(rig, 0.2F + 0.6F * thrust, 3.5F * std::min(thrust, 0.0F), 3 * blast * wave(0.6F * time),
                    10 * thrust + 1.2F * blast * wave(7 * time));
        rig.rotate(Jaw, {curve({{0, 5}, {0.5F, 10}, {0.65F, 2}, {0.85F, 42}, {2.4F, 36}, {2.8F, 5}}, time), 0, 0});
        swingTail(rig, time / seconds, 0, 8, -3 * blast);
        plantFeet(rig, [](float /*own*/, float /*side*/, bool /*fore*/) { return Vector3::Zero(); });
    });
    clip.morphTracks = {{.weight = {{0, 0.65F, 1.0F, 2.4F, seconds}, {0, 1, 0.6F, 0.1F, 0}}}};
    clip.markers = {{"ignite", 0.8F}, {"quench", 2.45F}};
    return clip;
}

// A last roar. Then the body drops, and the neck and the wings come down after it.
void poseDeath(ClipRecorder& rig, float time) {
    const float rearing = curve({{0, 0}, {0.5F, 1}, {0.9F, 0.9F}, {1.45F, 0}}, time);
    const float down = curve({{0.8F, 0}, {1.2F, 0.35F}, {1.5F, 1}, {1.66F, 0.92F}, {1.85F, 1}}, time);
    const float limp = curve({{1.0F, 0}, {1.5F, 0.3F}, {1.85F, 1}, {2.0F, 0.93F}, {2.2F, 1}}, time);
    rig.translate(Body, {18 * down, -18 + 26 * rearing - 96 * down, -20 * rearing});
    rig.rotate(Body, {-17 * rearing, 0, -8 * down});
    const Wings raised = lerp(furled, {{0, -5, 55}, {0, 0, 0}, {0, 8, -15}}, curve({{0, 0}, {0.5F, 1}}, time));
    poseWings(rig, lerp(raised, {{0, 14, -8}, {0, -14, -16}, {0, 30, 15}, 0.4F},
                        curve({{1.1F, 0}, {1.7F, 0.4F}, {2.1F, 1}, {2.25F, 0.95F}, {2.5F, 1}}, time)));
    stretchNeck(rig, 1.15F * limp, 3.5F * limp - 3 * rearing, 9 * limp + 4 * rearing * wave(2 * time),
                -38 * rearing - 4 * limp);
    rig.rotate(Jaw, {7 + 36 * rearing + 6 * limp, 0, 0});
    swingTail(rig, 0.9F * curve({{0, 0}, {2.4F, 1.6F}}, time), 0, 14, -1.0F * down);
    plantFeet(rig, [&](float /*own*/, float side, bool fore) {
        return Vector3{55 * side * down, fore ? 62 * rearing : 0.0F, (fore ? 60.0F : -45.0F) * down};
    });
}

} // namespace

std::vector<sinew::AnimationData> makeClips(const sinew::ModelData& skeleton) {
    ClipRecorder rig{skeleton};
    const auto cycle = [&](const char* name, float seconds, void (*animate)(ClipRecorder&, float)) {
        return rig.record(name, seconds, [&](float time) { animate(rig, time / seconds); });
    };
    sinew::AnimationData walk = cycle("walk", 1.5F, poseWalk);
    setRootVelocity(walk, {0, 0, walkStride.length / walk.duration}, Body);
    return {cycle("fly", 1.3F, poseFlap), cycle("glide", 2.6F, poseGlide), walk, breatheFire(rig),
            rig.record("death", 3.0F, [&](float time) { poseDeath(rig, time); })};
}

} // namespace demo::dragon
