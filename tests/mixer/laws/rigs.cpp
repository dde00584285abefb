#include "rigs.hpp"

#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/core/clip_editing.hpp>

#include <algorithm>

namespace sinew::test::laws {
namespace {

/// Keys that go from one value to another and back, or that hold the first in a clip of one frame.
template <typename T>
Keys<T> thereAndBack(float duration, const T& first, const T& second) {
    if (duration == 0.0F) {
        return {{0.0F}, {first}};
    }
    return {{0.0F, duration / 2, duration}, {first, second, first}};
}

/// Keys for all three properties, near the bone's rest transform.
TrackData swayingTrack(Random& random, const ModelData& data, std::uint32_t bone, float duration, float reach) {
    const Transform& rest = data.bones[bone].rest;
    const auto place = [&] { return Vector3{rest.translation + random.point(reach)}; };
    const auto rotation = [&] { return Quaternion{rest.rotation * random.rotation(15.0F)}; };
    const auto scale = [&] { return Vector3{rest.scale * random.between(0.8F, 1.25F)}; };
    const auto keysOf = [&](const auto& draw) {
        const auto first = draw(); // the order in which arguments are evaluated differs between compilers
        return thereAndBack(duration, first, draw());
    };
    return {.bone = bone, .translation = keysOf(place), .rotation = keysOf(rotation), .scale = keysOf(scale)};
}

bool isAtOrBelow(const ModelData& data, std::uint32_t bone, std::uint32_t ancestor) {
    for (auto above = static_cast<std::int32_t>(bone); above >= 0; above = data.bones[above].parent) {
        if (above == static_cast<std::int32_t>(ancestor)) {
            return true;
        }
    }
    return false;
}

std::vector<std::uint32_t> bonesAtOrBelow(const ModelData& data, std::uint32_t ancestor) {
    std::vector<std::uint32_t> bones = parentsFirst(data.bones);
    std::erase_if(bones, [&](std::uint32_t bone) { return !isAtOrBelow(data, bone, ancestor); });
    return bones;
}

/// Of the bones that have keys, the one with most below it. A model that has none gets one.
std::uint32_t chooseRoot(ModelData& data) {
    std::vector<std::size_t> carried(data.bones.size());
    for (std::size_t bone = 0; bone < data.bones.size(); ++bone) {
        for (auto above = static_cast<std::int32_t>(bone); above >= 0; above = data.bones[above].parent) {
            ++carried[above];
        }
    }
    std::optional<std::uint32_t> root;
    for (const AnimationData& clip : data.animations) {
        for (const TrackData& track : clip.tracks) {
            if (!root || carried[track.bone] > carried[*root]) {
                root = track.bone;
            }
        }
    }
    if (!root) {
        root = static_cast<std::uint32_t>(data.bones.size());
        data.bones.emplace_back();
    }
    return *root;
}

/// A bone far below the root, which is added if the body has so few that any would be most of it.
std::uint32_t chooseHand(ModelData& data, std::uint32_t root) {
    if (bonesAtOrBelow(data, root).size() < 5) {
        data.bones.push_back({.parent = static_cast<std::int32_t>(root)});
        return static_cast<std::uint32_t>(data.bones.size() - 1);
    }
    const std::vector<std::uint32_t> body = bonesAtOrBelow(data, root);
    return body[body.size() * 3 / 4];
}

Vector3 fromGround(const Vector2& ground, UpAxis up) {
    return up == UpAxis::Y ? Vector3{ground.x(), 0.0F, ground.y()} : Vector3{ground.x(), ground.y(), 0.0F};
}

} // namespace

Vector2 Rig::onGround(const Vector3& translation) const {
    return {translation.x(), core->upAxis() == UpAxis::Y ? translation.z() : translation.y()};
}

BlendSpace Rig::velocitySpace(AnimationId standing) const {
    std::vector<BlendPoint> points{{standing, Vector2::Zero()}};
    for (const Gait& gait : gaits) {
        points.push_back({gait.clip, gait.velocity});
    }
    return must(BlendSpace::create(points));
}

BlendSpace Rig::speedSpace(AnimationId standing) const {
    const std::array<BlendPoint, 3> points{{{standing, Vector2::Zero()},
                                            {gaits[0].clip, {gaits[0].velocity.y(), 0.0F}},
                                            {gaits[1].clip, {gaits[1].velocity.y(), 0.0F}}}};
    return must(BlendSpace::create(points));
}

Rig makeRig(ModelData data, std::uint32_t seed) {
    Random random{seed};
    Rig rig{.ownClips = static_cast<std::uint32_t>(data.animations.size())};
    for (AnimationData& clip : data.animations) {
        clip.markers.push_back({"cue", random.between(0.0F, clip.duration)});
    }
    const std::uint32_t root = chooseRoot(data);
    const std::uint32_t hand = chooseHand(data, root);

    const auto add = [&](const char* name, float duration, std::initializer_list<std::uint32_t> bones, bool cued) {
        AnimationData clip{.name = name, .duration = duration};
        for (const std::uint32_t bone : bones) {
            const float reach = 0.3F * std::max(data.bones[bone].rest.translation.norm(), 0.1F);
            clip.tracks.push_back(swayingTrack(random, data, bone, duration, reach));
        }
        if (cued) {
            clip.markers = {{"cue", random.between(0.1F, 0.9F) * duration}};
        }
        data.animations.push_back(std::move(clip));
        return static_cast<AnimationId>(data.animations.size() - 1);
    };
    // Root motion names its bone when it was extracted, and none when it was given as a velocity.
    const std::int32_t carrier = seed % 2 == 0 ? static_cast<std::int32_t>(root) : -1;
    const auto addGait = [&](const char* name, const Vector2& velocity) {
        const float duration = random.between(0.5F, 1.4F);
        const AnimationId id = add(name, duration, {root, hand}, false);
        AnimationData& clip = data.animations.back();
        const float left = random.between(0.05F, 0.35F);
        clip.markers = {{"left", left * duration, true},
                        {"right", (left + random.between(0.4F, 0.6F)) * duration, true}};
        clip.rootMotion = {
            .translation = {{0.0F, duration}, {Vector3::Zero(), fromGround(velocity * duration, data.up)}},
            .bone = carrier};
        return Gait{id, velocity};
    };
    rig.gaits = {addGait("walk", {0.0F, random.between(0.8F, 1.6F)}), addGait("run", {0.0F, random.between(3, 6)}),
                 addGait("left", {-random.between(1, 2), 0.0F}), addGait("right", {random.between(1, 2), 0.0F}),
                 addGait("back", {0.0F, -random.between(0.5F, 1.5F)})};
    rig.lunge = addGait("lunge", {1.0F, 7.0F}).clip;
    rig.idle = add("idle", random.between(2.5F, 9.0F), {root, hand}, false);
    rig.pose = add("pose", 0.0F, {root, hand}, false);
    rig.swing = add("swing", random.between(0.4F, 1.5F), {root, hand}, true);
    rig.wave = add("wave", random.between(1.5F, 4.0F), {hand}, true);
    rig.grip = add("grip", 0.0F, {hand}, false);
    rig.lean = add("lean", random.between(0.3F, 3.0F), {root, hand}, true);
    must(makeAdditive(data, rig.lean, {}));
    rig.blink = add("blink", random.between(0.2F, 5.0F), {}, true);
    data.animations.back().morphTracks = {{.morph = static_cast<std::uint32_t>(data.morphs.size()),
                                           .weight = thereAndBack(data.animations.back().duration, 0.2F, 1.0F)}};
    data.morphs.push_back({"eyelids"});

    MaskData upper{"upper"};
    MaskData soft{"soft"};
    for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
        upper.weights.push_back(isAtOrBelow(data, bone, hand) ? 1.0F : 0.0F);
        soft.weights.push_back(0.5F * static_cast<float>(random.below(3)));
    }
    rig.upper = static_cast<MaskId>(data.masks.size());
    rig.soft = static_cast<MaskId>(data.masks.size() + 1);
    data.masks.insert(data.masks.end(), {upper, soft});

    rig.core = baked(data);
    rig.size = (rig.core->restBounds().max - rig.core->restBounds().min).norm();
    return rig;
}

Rig handBuiltRig(std::uint32_t seed) {
    Random random{seed};
    ModelData data{.up = seed % 3 == 0 ? UpAxis::Z : UpAxis::Y};
    // More than one SIMD group of eight, and four deep.
    for (const std::int32_t parent : {-1, 0, 0, 0, 1, 1, 2, 3, 4, 4, 6}) {
        data.bones.push_back({.parent = parent, .rest = {0.3F * random.direction(), random.rotation(60.0F)}});
    }
    for (const MorphBlend blend : {MorphBlend::LikeBones, MorphBlend::LikeBones, MorphBlend::Additive,
                                   MorphBlend::Clamped, MorphBlend::Average, MorphBlend::Exclusive}) {
        data.morphs.push_back({.defaultWeight = data.morphs.empty() ? 0.3F : 0.0F, .blend = blend});
    }
    for (const float density : {1.0F, 1.0F, 0.7F, 0.5F, 0.3F}) {
        AnimationData clip{.name = "own" + std::to_string(data.animations.size()),
                           .duration = random.between(0.3F, 3.0F)};
        for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
            TrackData track = swayingTrack(random, data, bone, clip.duration, 0.3F);
            const auto keep = [&](auto& keys) {
                if (!random.chance(density)) {
                    keys = {};
                }
                return static_cast<int>(!keys.times.empty());
            };
            int kept = keep(track.translation);
            kept += keep(track.rotation);
            kept += keep(track.scale);
            if (kept > 0) {
                clip.tracks.push_back(std::move(track));
            }
        }
        for (std::uint32_t morph = 0; morph < data.morphs.size(); ++morph) {
            if (random.chance(density)) {
                const float first = random.between(0, 1);
                clip.morphTracks.push_back({morph, thereAndBack(clip.duration, first, random.between(0, 1))});
            }
        }
        data.animations.push_back(std::move(clip));
    }
    return makeRig(std::move(data), seed);
}

} // namespace sinew::test::laws
