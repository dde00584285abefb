#include "clip_recorder.hpp"
#include "hero.hpp"

namespace demo::hero {
namespace {

/// A whole pose, by default on guard. Hands are given as if the chest were at rest, so they suit any legs.
struct KeyPose {
    Vector3 hips{0, -6, 0}; ///< From their rest.
    Vector3 hipsRotation{0, -16, 0};
    Vector3 chest{7, 4, 0};
    Vector3 head{-5, 12, 0};
    Vector3 leftFoot{16, 10, 17};
    Vector3 rightFoot{-17, 10, -17};
    Vector3 leftToes{0, 0, 0}; ///< Euler angles, as is each part that is not a position.
    Vector3 rightToes{0, -35, 0};
    Vector3 leftHand{24, 116, 28};
    Vector3 shield{-6, 32, 0};
    Vector3 rightHand{-33, 110, 22};
    Vector3 weapon{-72, -6, 0};
    Vector3 cape{-2, 0, 0}; ///< The swing of its top, of its hem, and to the side.
};

constexpr std::array poseChannels{&KeyPose::hips,     &KeyPose::hipsRotation, &KeyPose::chest,     &KeyPose::head,
                                  &KeyPose::leftFoot, &KeyPose::rightFoot,    &KeyPose::leftToes,  &KeyPose::rightToes,
                                  &KeyPose::leftHand, &KeyPose::shield,       &KeyPose::rightHand, &KeyPose::weapon,
                                  &KeyPose::cape};

void applyPose(ClipRecorder& rig, const KeyPose& pose) {
    rig.translate(Pelvis, pose.hips);
    rig.rotate(Pelvis, pose.hipsRotation);
    rig.rotate(Spine, 0.45F * pose.chest);
    rig.rotate(Chest, 0.55F * pose.chest);
    rig.rotate(Neck, 0.4F * pose.head);
    rig.rotate(Head, 0.6F * pose.head);
    rig.rotate(CapeTop, {pose.cape.x(), 0, pose.cape.z()});
    rig.rotate(CapeHem, {pose.cape.y(), 0, pose.cape.z()});
    rig.solveLimb(LeftLeg, pose.leftFoot, rig.transformRestPoint(Pelvis, {35, 70, 100}), fromEuler(pose.leftToes));
    rig.solveLimb(RightLeg, pose.rightFoot, rig.transformRestPoint(Pelvis, {-35, 70, 100}), fromEuler(pose.rightToes));
    const sinew::Quaternion chest = rig.rotation(Chest);
    rig.solveLimb(LeftArm, rig.transformRestPoint(Chest, pose.leftHand), rig.transformRestPoint(Chest, {80, 105, -30}),
                  chest * fromEuler(pose.shield));
    rig.solveLimb(RightArm, rig.transformRestPoint(Chest, pose.rightHand),
                  rig.transformRestPoint(Chest, {-80, 105, -30}), chest * fromEuler(pose.weapon));
}

sinew::AnimationData keyframed(ClipRecorder& rig, const char* name,
                               const std::vector<std::pair<float, KeyPose>>& keys) {
    return rig.record(name, keys.back().first, [&](float time) {
        KeyPose pose;
        for (const auto part : poseChannels) {
            for (int axis = 0; axis < 3; ++axis) {
                CurveKeys values;
                std::ranges::transform(keys, std::back_inserter(values), [&](const auto& key) {
                    return std::pair{key.first, (key.second.*part)[axis]};
                });
                (pose.*part)[axis] = curve(values, time);
            }
        }
        applyPose(rig, pose);
    });
}

KeyPose breathing(float phase) {
    KeyPose pose;
    pose.hips += Vector3{1.5F * wave(phase), 0.9F * wave(2 * phase), 0};
    pose.chest.x() += 1.6F * wave(2 * phase - 0.15F);
    pose.head.y() += 9.0F * wave(phase + 0.2F);
    pose.rightHand.y() += 1.5F * wave(2 * phase - 0.3F);
    pose.leftHand.y() += 1.2F * wave(2 * phase - 0.25F);
    pose.cape = {2.0F * wave(phase), 5.0F + 5.0F * wave(phase - 0.2F), 2.0F * wave(2 * phase)};
    return pose;
}

/// The heel strikes, and the toes push off.
void stepFeet(KeyPose& pose, const Stride& stride, float phase, float behind, float push) {
    const auto step = [&](Vector3& foot, Vector3& toes, float side, float own) {
        own -= std::floor(own);
        const float pitch = curve({{0, -18},
                                   {0.18F * stride.contact, 0},
                                   {0.6F * stride.contact, 0},
                                   {stride.contact + 0.06F, push},
                                   {0.88F, -6},
                                   {1, -18}},
                                  own);
        foot = Vector3{11 * side, 10, -behind} + stride.at(own);
        foot.y() += std::max(17.0F * std::sin(pitch * pi / 180.0F), -0.1F * pitch);
        toes = {pitch, 6 * side, 0};
    };
    step(pose.leftFoot, pose.leftToes, 1, phase);
    step(pose.rightFoot, pose.rightToes, -1, phase + 0.5F);
}

constexpr Stride walkStride{140, 0.58F, 9};
constexpr Stride runStride{300, 0.3F, 36};

KeyPose walking(float phase) {
    const float swing = wave(phase + 0.22F); // the left leg is ahead
    KeyPose pose{.hips = {2.2F * wave(phase), -5.2F + 2.6F * wave(2 * phase - 0.33F), 0},
                 .hipsRotation = {2, -8 * swing, 2.5F * wave(phase)},
                 .chest = {4 + 1.5F * wave(2 * phase), 14 * swing, -3 * wave(phase)},
                 .head = {-4, -6 * swing, 0},
                 .leftHand = {29, 112, 21 - 4 * swing},
                 .shield = {-4, 42, 0},
                 .rightHand = {-32, 108 + 2 * swing, 19 + 8 * swing},
                 .weapon = {-88 - 4 * wave(phase + 0.1F), -4, 0},
                 .cape = {5 + 2 * wave(2 * phase), 8 + 6 * wave(2 * phase - 0.25F), 3 * wave(phase)}};
    stepFeet(pose, walkStride, phase, 3, 42);
    return pose;
}

KeyPose running(float phase) {
    const float swing = wave(phase + 0.33F);
    KeyPose pose{.hips = {1.2F * wave(phase), -8.5F + 5 * wave(2 * phase - 0.53F), 4},
                 .hipsRotation = {12, -12 * swing, 3 * wave(phase)},
                 .chest = {9 + 3 * wave(2 * phase), 26 * swing, -4 * wave(phase)},
                 .head = {-19, -14 * swing, 0},
                 .leftHand = {20, 127 - 3 * swing, 30 - 5 * swing},
                 .shield = {-16, 16, 0},
                 .rightHand = {-37, 130 + 9 * swing, 17 + 13 * swing},
                 .weapon = {-82 - 12 * wave(phase + 0.22F), -12, 0},
                 .cape = {20 + 6 * wave(2 * phase), 24 + 16 * wave(2 * phase - 0.25F), 5 * wave(phase)}};
    stepFeet(pose, runStride, phase, 8, 68);
    return pose;
}

sinew::AnimationData gait(ClipRecorder& rig, const char* name, float seconds, const Stride& stride,
                          KeyPose (*poseAt)(float)) {
    sinew::AnimationData clip = rig.record(name, seconds, [&](float time) { applyPose(rig, poseAt(time / seconds)); });
    setRootVelocity(clip, {0, 0, stride.length / seconds}, Pelvis);
    return clip;
}

// Slow to wind up, quick to fall, and a moment to recover.
sinew::AnimationData attack(ClipRecorder& rig) {
    sinew::AnimationData clip = keyframed(rig, "attack",
                                          {{0, {}},
                                           {0.34F,
                                            {.hips = {-2, -4, -7},
                                             .hipsRotation = {0, -26, 0},
                                             .chest = {-16, -32, 6},
                                             .head = {10, 50, 0},
                                             .leftHand = {20, 132, 36},
                                             .shield = {0, 45, 0},
                                             .rightHand = {-36, 180, -8},
                                             .weapon = {-165, 0, 12}}},
                                           {0.44F,
                                            {.hips = {0, -6, 3},
                                             .chest = {2, -4, 2},
                                             .leftHand = {30, 122, 24},
                                             .rightHand = {-25, 182, 26},
                                             .weapon = {-100, 6, 10},
                                             .cape = {6, 0, 0}}},
                                           {0.53F,
                                            {.hips = {2, -14, 14},
                                             .hipsRotation = {6, 0, 0},
                                             .chest = {24, 26, -5},
                                             .head = {-20, -24, 0},
                                             .leftHand = {38, 114, 6},
                                             .shield = {0, 70, 0},
                                             .rightHand = {-16, 134, 49},
                                             .weapon = {-14, 0, 10},
                                             .cape = {-6, 12, 0}}},
                                           {0.68F,
                                            {.hips = {3, -16, 16},
                                             .hipsRotation = {8, 4, 0},
                                             .chest = {30, 36, -7},
                                             .head = {-24, -34, 0},
                                             .leftHand = {38, 112, 0},
                                             .shield = {0, 76, 0},
                                             .rightHand = {-6, 112, 34},
                                             .weapon = {8, 14, 14},
                                             .cape = {-8, 22, 0}}},
                                           {1.1F, {}}});
    clip.markers = {{"strike", 0.52F}};
    return clip;
}

sinew::AnimationData block(ClipRecorder& rig) {
    const KeyPose braced{.hips = {0, -12, -4},
                         .chest = {12, -16, 0},
                         .head = {10, 28, 0},
                         .leftHand = {15, 148, 35},
                         .shield = {-32, 26, 12},
                         .rightHand = {-38, 112, 2},
                         .weapon = {-40, -10, 0}};
    KeyPose struck = braced;
    struck.hips = {0, -18, -10};
    struck.chest = {-3, -20, 3};
    struck.leftHand = {15, 141, 25};
    struck.shield = {-42, 28, 18};
    return keyframed(rig, "block",
                     {{0, {}}, {0.22F, braced}, {0.5F, braced}, {0.58F, struck}, {0.78F, braced}, {1.1F, {}}});
}

sinew::AnimationData hit(ClipRecorder& rig) {
    return keyframed(rig, "hit",
                     {{0, {}},
                      {0.1F,
                       {.hips = {0, -7, -9},
                        .chest = {-22, 16, 8},
                        .head = {8, 0, 0},
                        .leftHand = {40, 122, 26},
                        .shield = {0, 55, 0},
                        .rightHand = {-42, 116, 26},
                        .weapon = {-50, -25, 0}}},
                      {0.22F,
                       {.hips = {0, -12, -13},
                        .chest = {-25, 20, 10},
                        .head = {-24, 20, 10},
                        .leftHand = {50, 126, 12},
                        .shield = {0, 75, 0},
                        .rightHand = {-52, 122, 10},
                        .weapon = {-62, -45, 0},
                        .cape = {22, 0, 0}}},
                      {0.45F, {.hips = {0, -11, -3}, .chest = {16, 2, -2}, .head = {10, 10, 0}}},
                      {0.7F, {}}});
}

// He reels, his knees give way, and he drops on his back, bounces and lies still.
sinew::AnimationData death(ClipRecorder& rig) {
    const KeyPose lying{.hips = {4, -81, -62},
                        .hipsRotation = {-88, -8, 0},
                        .chest = {0, 6, 4},
                        .head = {-6, 42, 0},
                        .leftFoot = {26, 9, 14},
                        .rightFoot = {-16, 10, -6},
                        .leftToes = {-70, 35, 0},
                        .rightToes = {-30, -25, 0},
                        .leftHand = {62, 122, -8},
                        .shield = {4, 10, 30},
                        .rightHand = {-66, 160, -8},
                        .weapon = {-88, 0, 40},
                        .cape = {-8, 0, 0}};
    KeyPose landing = lying;
    landing.chest = {14, 6, 4};
    landing.head = {24, 10, 0};
    landing.leftHand = {54, 130, 30};
    landing.rightHand = {-52, 156, 34};
    landing.leftFoot = {22, 18, 12};
    KeyPose bouncing = lying;
    bouncing.hips.y() += 6;
    bouncing.head = {-14, 20, 0};
    bouncing.leftFoot = {24, 28, 10};
    return keyframed(rig, "death",
                     {{0, {}},
                      {0.16F,
                       {.hips = {0, -4, -10},
                        .hipsRotation = {-6, -10, 0},
                        .chest = {-26, 14, 6},
                        .head = {-26, 0, 0},
                        .leftHand = {50, 130, 16},
                        .shield = {0, 70, 0},
                        .rightHand = {-52, 140, 16},
                        .weapon = {-90, -30, 0},
                        .cape = {24, 0, 0}}},
                      {0.52F,
                       {.hips = {2, -30, -26},
                        .hipsRotation = {-16, -8, 4},
                        .chest = {16, 8, 6},
                        .head = {22, 0, 8},
                        .leftHand = {40, 108, 20},
                        .shield = {10, 50, 0},
                        .rightHand = {-42, 112, 22},
                        .weapon = {-50, -30, 0},
                        .cape = {14, 20, 0}}},
                      {0.86F, landing},
                      {0.98F, bouncing},
                      {1.16F, lying},
                      {1.5F, lying}});
}

sinew::AnimationData cheer(ClipRecorder& rig) {
    const KeyPose gathered{.hips = {0, -16, 0},
                           .chest = {16, -8, 0},
                           .head = {4, 18, 0},
                           .rightHand = {-30, 134, 24},
                           .weapon = {-96, 0, 0}};
    const KeyPose raised{.hips = {0, -2, 3},
                         .chest = {-14, 18, -9},
                         .head = {-22, 0, 0},
                         .leftHand = {52, 132, 14},
                         .shield = {0, 62, 0},
                         .rightHand = {-33, 195, 10},
                         .weapon = {-78, 0, 0},
                         .cape = {16, 10, 0}};
    KeyPose lowered = raised;
    lowered.hips.y() = -9;
    lowered.rightHand = {-40, 168, 18};
    lowered.chest = {-3, 10, -4};
    return keyframed(rig, "cheer",
                     {{0, {}},
                      {0.24F, gathered},
                      {0.44F, raised},
                      {0.62F, raised},
                      {0.84F, lowered},
                      {1.02F, raised},
                      {1.35F, raised},
                      {1.8F, {}}});
}

} // namespace

std::vector<sinew::AnimationData> makeClips(const sinew::ModelData& skeleton) {
    ClipRecorder rig{skeleton};
    return {rig.record("idle", 3.0F, [&](float time) { applyPose(rig, breathing(time / 3.0F)); }),
            gait(rig, "walk", 1.0F, walkStride, walking),
            gait(rig, "run", 0.68F, runStride, running),
            attack(rig),
            block(rig),
            hit(rig),
            death(rig),
            cheer(rig)};
}

} // namespace demo::hero
