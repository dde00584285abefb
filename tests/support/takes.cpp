#include "support/takes.hpp"

#include "support/fixtures.hpp"

#include <core/clip/clip.hpp>

#include <algorithm>
#include <cmath>

namespace sinew::test {

AnimationData takeOf(const ModelData& data, Random& random, const TakeOptions& options) {
    const auto timeOf = [&](double frame) { return static_cast<float>(frame / options.rate); };
    AnimationData clip{.name = "take", .duration = timeOf(static_cast<double>(options.frames - 1))};
    for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
        const Transform& rest = data.bones[bone].rest;
        const Vector3 speeds = random.point(6);
        const Vector3 phases = random.point(3);
        const bool slides = random.chance(options.translated);
        const bool stretches = random.chance(options.scaled);
        const double delay = options.hasOwnTimes ? random.between(0, 0.9F) : 0.0;
        TrackData& track = clip.tracks.emplace_back(TrackData{.bone = bone});
        for (std::size_t frame = 0; frame < options.frames; ++frame) {
            if (random.chance(options.dropped) && frame > 0 && frame + 1 < options.frames) {
                continue;
            }
            const float time = timeOf(static_cast<double>(frame) + delay);
            Vector3 waves = random.point(0.01F);
            for (int axis = 0; axis < 3; ++axis) {
                waves[axis] += std::sin(speeds[axis] * time + phases[axis]);
            }
            track.rotation.times.push_back(time);
            track.rotation.values.push_back(rest.rotation * turn(options.degrees * waves.x()) *
                                            turn(options.degrees * waves.y(), Vector3::UnitX()));
            if (slides) {
                track.translation.times.push_back(time);
                track.translation.values.emplace_back(rest.translation + 0.2F * waves);
            }
            if (stretches) {
                track.scale.times.push_back(time);
                track.scale.values.emplace_back(rest.scale + 0.1F * rest.scale.cwiseProduct(waves));
            }
        }
    }
    return clip;
}

MorphTrackData morphTake(std::uint32_t morph, std::size_t frames, Random& random) {
    MorphTrackData track{.morph = morph};
    const float speed = random.between(2, 9);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const float time = static_cast<float>(frame) / 30;
        track.weight.times.push_back(time);
        track.weight.values.push_back(std::max(-std::sin(speed * time), 0.0F) * random.between(0.9F, 1));
    }
    return track;
}

ModelData framedModel() {
    Random random{8};
    ModelData data = boneChain(11);
    data.skins.clear();
    data.morphs.resize(11);
    AnimationData take = takeOf(data, random, {.frames = 31, .degrees = 5, .translated = 0});
    take.tracks[0] = takeOf(data, random, {.frames = 31, .translated = 1, .scaled = 1}).tracks[0];
    for (std::size_t frame = 0; frame < 31; ++frame) {
        take.tracks[1].rotation.values[frame] = turn(70.0F * static_cast<float>(frame)); // a wheel
        take.tracks[0].translation.values[frame].x() += frame < 15 ? 0.0F : 5.0F;
    }
    take.duration = 31.0F / 30;
    take.closeLoop = true;
    AnimationData ragged = takeOf(data, random, {.frames = 40, .degrees = 20, .translated = 0, .hasOwnTimes = true});
    ragged.name = "ragged";
    ragged.morphTracks = {morphTake(0, 40, random),
                          morphTake(2, 40, random),
                          morphTake(3, 40, random),
                          {9, {{0}, {0.25F}}},
                          {10, {{0}, {0.5F}}}};
    data.animations = {take, ragged};
    return data;
}

std::size_t countStreams(const CoreAnimation& clip, detail::StreamKind kind) {
    std::size_t count = 0;
    for (const detail::ClipGroup& group : detail::baked(clip).groups) {
        count += static_cast<std::size_t>(std::ranges::count(group.streams, kind, &detail::Stream::kind));
    }
    return count;
}

std::size_t countFrameStreams(const CoreAnimation& clip) {
    return countStreams(clip, detail::StreamKind::Frames) + countStreams(clip, detail::StreamKind::SlerpFrames);
}

} // namespace sinew::test
