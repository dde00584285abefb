#include "clip/morph_encoder.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace sinew::detail {
namespace {

/// Up to this many keys, floats take little more room than the header of packed ones.
constexpr std::size_t mostExactKeys = 16;
/// Several tracks are sampled so much faster as a group that it may take this much, even if they took less.
constexpr std::uint64_t bytesForSpeed = 4096;

bool moves(const Keys<float>& keys) {
    return std::ranges::adjacent_find(keys.values, std::not_equal_to{}) != keys.values.end();
}

bool fallsToZero(const MorphTrackData& track, float duration) {
    return track.zeroOutsideKeys && (track.weight.times.front() > 0.0F || track.weight.times.back() < duration);
}

} // namespace

void EncodedMorphs::fit(Group& group, float duration, float allowance, std::size_t maxBytes) {
    std::array<const Keys<float>*, laneCount> weights{};
    std::uint64_t ownBytes = 0;
    for (const MorphTrackData* track : group.tracks) {
        // Two tracks for one morph each claim their share, which one lane cannot.
        if (std::exchange(weights[track->morph % laneCount], &track->weight) != nullptr ||
            fallsToZero(*track, duration)) {
            return;
        }
        ownBytes += sizeof(MorphTrack) + sizeof(float) * (track->weight.times.size() + track->weight.values.size());
    }
    const StreamSource source{duration, weights};
    const bool isExact = source.keyTimes().size() <= mostExactKeys && !source.hasSplines();
    // Splines may need any number of keys, and beyond this they would be left as they are anyway.
    constexpr std::uint64_t workPerByte = 24;
    if (source.hasSplines()) {
        maxBytes = static_cast<std::size_t>(
            std::min<std::uint64_t>(maxBytes, workPerByte * std::max(ownBytes, 2 * bytesForSpeed)));
    }
    Lanes allowances{};
    allowances.fill(isExact ? 0.0F : allowance);
    std::optional<FittedStream> fitted = fitStream(source, allowances, {.maxBytes = maxBytes, .strict = true});
    // A stream that keeps every key most likely shares its timeline with the others, and one that drops any does not.
    if (fitted && fitted->times.size() > source.keyTimes().size() / 8 && !source.mayJump() && !source.hasSplines()) {
        std::optional<FittedStream> whole = fitStream(source, allowances, {maxBytes, true, true});
        if (whole && whole->payload.size() * sizeof(Lanes) < fitted->bytes() && whole->bytes() < 2 * ownBytes) {
            fitted = std::move(whole);
            ownBytes *= 2;
        }
    }
    if (fitted && fitted->bytes() <= std::max(ownBytes, group.tracks.size() > 2 ? bytesForSpeed : 0)) {
        group.fitted = std::move(fitted);
        group.isExact = isExact;
    }
}

Result<EncodedMorphs> EncodedMorphs::make(const AnimationData& clip, const ErrorMeter& meter, float distance,
                                          float weightTolerance, std::size_t maxBytes, BatchRunner& runner) {
    std::vector<const MorphTrackData*> tracks;
    std::uint64_t keys = 0;
    for (const MorphTrackData& track : clip.morphTracks) {
        if (!track.weight.times.empty()) {
            tracks.push_back(&track);
            keys += track.weight.times.size();
        }
    }
    EncodedMorphs morphs;
    if (tracks.empty()) {
        return morphs;
    }
    std::ranges::stable_sort(tracks, {}, &MorphTrackData::morph);
    std::vector<float> errors(std::size_t{tracks.back()->morph} + 1);
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        if (index == 0 || tracks[index]->morph / laneCount != tracks[index - 1]->morph / laneCount) {
            morphs.groups_.emplace_back();
        }
        morphs.groups_.back().tracks.push_back(tracks[index]);
        errors[tracks[index]->morph] = moves(tracks[index]->weight) ? 1.0F : 0.0F;
    }
    const float reach = meter.morphError(errors);
    const float allowance = reach * weightTolerance > distance ? distance / reach : weightTolerance;
    const float share = 0.9F * static_cast<float>(keys) / static_cast<float>(countKeys(clip));
    SINEW_TRY(runner.forEach(morphs.groups_.size(), keys / 8, share, [&](std::size_t group) {
        fit(morphs.groups_[group], clip.duration, allowance, maxBytes);
    }));
    for (const Group& group : morphs.groups_) {
        for (const MorphTrackData* track : group.tracks) {
            errors[track->morph] *= group.isExact ? 0.0F : allowance;
        }
    }
    morphs.error_ = meter.morphError(errors);
    return morphs;
}

void EncodedMorphs::addTo(ClipBuilder& builder) const {
    for (const Group& group : groups_) {
        unsigned keyless = 0xFFU;
        for (const MorphTrackData* track : group.tracks) {
            keyless &= ~(1U << (track->morph % laneCount));
            if (!group.fitted) {
                builder.addMorphTrack(*track);
            }
        }
        if (group.fitted) {
            builder.addMorphGroup(static_cast<std::uint32_t>(group.tracks.front()->morph / laneCount),
                                  static_cast<std::uint8_t>(keyless), *group.fitted);
        }
    }
}

} // namespace sinew::detail
