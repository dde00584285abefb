#include "clip/frames/checks.hpp"

#include "data/ranges.hpp"

#include <cmath>

namespace sinew::detail {
namespace {

static_assert(sizeof(FrameRows) == 192 && sizeof(RowPlaces) == 8 && sizeof(FrameSegment) == 8 && sizeof(FrameRun) == 28,
              "a new layout needs a new encoding");

/// The widest that a field's steps may span, in its channel's units. A base reaches half as far to either side.
constexpr float widestSpan = 0x1p33F;

Result<void> checkRuns(const FrameLayout& frames) {
    const FrameRun& held = frames.held;
    const FrameRun& seam = frames.seam;
    const bool hasNoSeam = seam.start == std::numeric_limits<float>::infinity() && seam.intervals == 0;
    const bool follows = seam.firstFrame >= held.intervals && seam.firstFrame - held.intervals <= 1;
    if (!isSoundRun(held) || held.firstFrame != 0 || !(hasNoSeam || (isSoundRun(seam) && follows))) {
        return invalid("their times or numbers are out of range, or the seam does not follow the others");
    }
    return {};
}

bool isSound(const FrameRow& row, float widest) {
    return holdsForAll(laneCount, [&](std::size_t lane) {
        const std::uint32_t byte = row.fields[lane] >> FrameRow::byteShift;
        const std::uint32_t mask = row.fields[lane] & FrameRow::maskBits;
        const std::uint32_t lastByte = byte + (mask > 0xFFU ? 1 : 0) + (mask > 0xFFFFU ? 1 : 0);
        const float span = std::abs(row.step(lane)) * static_cast<float>(static_cast<std::int32_t>(mask));
        return (static_cast<int>(lastByte < FrameRow::reach) & static_cast<int>(span <= widest)) != 0;
    });
}

} // namespace

bool isSoundRun(const FrameRun& run) {
    const double end = run.start + run.intervals * run.period();
    return isAmount(run.start) && isAmount(run.framesPerSecond) && run.intervals > 0 && end <= largestNumber &&
           run.period() >= std::max(0x1p-23 * 1.01 * end, 1e-30) && isAmount(run.end) &&
           run.end > run.timeOf(static_cast<std::int32_t>(run.intervals) - 1);
}

Result<void> checkFrames(const ClipLayout& clip) {
    const FrameLayout& frames = clip.frames;
    if (frames.streams == 0) {
        return frames.segments.empty() ? Result<void>{} : invalid("there are segments, but no streams");
    }
    SINEW_TRY(checkRuns(frames));
    if (!isAmount(frames.translationUnit * widestSpan) || !isAmount(frames.scaleUnit * widestSpan)) {
        return invalid("a unit is negative or too large");
    }
    const std::uint64_t intervals = frames.lastFrame();
    if (frames.segmentIntervals == 0 || frames.segments.size() != (intervals - 1) / frames.segmentIntervals + 1) {
        return invalid("there are ", frames.segments.size(), " segments for ", intervals + 1, " frames");
    }
    // Segments that overlapped, or frames without bytes, would let a small file decode to a huge model.
    std::uint64_t used = 0;
    for (std::size_t index = 0; index < frames.segments.size(); ++index) {
        const FrameSegment& segment = frames.segments[index];
        const std::uint64_t count =
            std::min<std::uint64_t>(frames.segmentIntervals,
                                    intervals - std::uint64_t{index} * frames.segmentIntervals) +
            1;
        const std::uint64_t start = std::uint64_t{segment.offset} * sizeof(Lanes);
        const std::uint64_t end =
            start + std::uint64_t{frames.streams} * FrameLayout::bytesPerStream + count * segment.frameBytes;
        if (start < used || segment.frameBytes < frames.streams ||
            end + FrameLayout::spareBytes > clip.payload.size_bytes()) {
            return invalid("segment ", index,
                           " overlaps another, has too few bytes for its streams, or leaves the clip");
        }
        used = end;
    }
    return {};
}

Result<void> checkFrameStream(const ClipLayout& clip, std::size_t stream, Channel channel) {
    const float widest = widestSpan * clip.frames.unit(channel);
    for (std::size_t index = 0; index < clip.frames.segments.size(); ++index) {
        const FrameSegment& segment = clip.frames.segments[index];
        const auto* rows = reinterpret_cast<const FrameRows*>(&clip.payload[segment.offset]);
        const RowPlaces& places = reinterpret_cast<const RowPlaces*>(rows + clip.frames.streams)[stream];
        if (std::uint64_t{places.first} + std::max(places.second, places.third) > segment.frameBytes ||
            !std::ranges::all_of(rows[stream], [&](const FrameRow& row) { return isSound(row, widest); })) {
            return invalid("in segment ", index, ", a field lies outside its frame or its row, or has a wrong step");
        }
    }
    return {};
}

} // namespace sinew::detail
