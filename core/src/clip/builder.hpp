#pragma once

#include "clip/clip_source.hpp"
#include "clip/stream_fitter.hpp"

#include <map>

namespace sinew::detail {

/// Joins fitted streams into the arrays of a ClipLayout. The parts are added in the order of the functions here.
class ClipBuilder {
public:
    /// `streams` is by group and channel. Those of frames need only their kind and their flags.
    ClipBuilder(const ClipSource& source, std::span<const FittedStream> streams);

    void addMorphGroup(std::uint32_t group, std::uint8_t keyless, const FittedStream& fitted);
    void addMorphTrack(const MorphTrackData& track);
    /// `frames` has no segments yet.
    void addFrames(const FrameLayout& frames) { frames_ = frames; }
    void addSegment(std::span<const Lanes> data, std::uint32_t frameBytes);

    /// It is valid until the next change.
    [[nodiscard]] ClipLayout layout() const;
    /// What viewClip() reads.
    [[nodiscard]] std::vector<std::byte> write(float error) const;

private:
    Stream addKeys(const FittedStream& fitted, bool isOneLane);
    std::uint32_t timelineFor(const FittedStream& fitted, bool isOneLane);
    void append(std::span<const Lanes> data, bool isReadBeyond);

    const ClipSource& source_;
    std::vector<ClipGroup> groups_;
    std::vector<Timeline> timelines_;
    std::vector<float> times_;
    std::vector<std::uint16_t> buckets_;
    std::vector<Lanes> payload_;
    std::size_t payloadUsed_ = 0; // without the spare Lanes at its end
    std::vector<Stream> laneStreams_;
    std::vector<MorphGroup> morphGroups_;
    std::vector<MorphTrack> morphTracks_;
    std::vector<float> morphNumbers_;
    FrameLayout frames_;
    std::vector<FrameSegment> segments_;
    bool scaled_ = false;
    bool nonUniformScale_ = false;
    std::map<std::tuple<std::vector<float>, std::uint32_t, std::optional<std::uint32_t>>, std::uint32_t> known_;
};

} // namespace sinew::detail
