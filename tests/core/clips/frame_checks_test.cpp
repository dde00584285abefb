#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"
#include "support/takes.hpp"

#include <core/clip/clip.hpp>

#include <bit>

namespace sinew::test {
namespace {

/// Its model points into the bytes, so a field's address gives its place in the file.
class CookedFrames : public ::testing::Test {
protected:
    template <typename T>
    [[nodiscard]] ::testing::AssertionResult refusesAt(std::size_t offset, const T& value,
                                                       std::string_view cause) const {
        Bytes damaged = bytes;
        writeAt(damaged, offset, value);
        repairChecksum(damaged);
        return failsWith(viewCooked(damaged), ErrorCode::InvalidAsset, {cause});
    }

    template <typename T>
    [[nodiscard]] std::size_t placeOf(const T& field) const {
        return static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&field) - bytes.data());
    }

    template <typename T>
    [[nodiscard]] ::testing::AssertionResult refuses(const T& field, std::type_identity_t<T> value,
                                                     std::string_view cause) const {
        return refusesAt(placeOf(field), value, cause);
    }

    Bytes bytes = cook(*viewStored("clips3.sinew")).value();
    std::shared_ptr<const CoreModel> core = viewCooked(bytes).value();
    const detail::BakedClip& take = detail::baked(core->animation(AnimationId{0}));
    const detail::BakedClip& ragged = detail::baked(core->animation(AnimationId{1}));
};

TEST_F(CookedFrames, RunsThatWouldMisleadTheSamplerAreRefused) {
    // Two runs of 28 bytes, four numbers and a count come before the segments.
    const std::size_t held = placeOf(take.frames.segments[0]) - 76;
    const std::size_t seam = held + 28;
    EXPECT_TRUE(refusesAt(held, notANumber, "\"take\": its frames: their times or numbers"));
    EXPECT_TRUE(refusesAt(held + 4, 0.5F, "their times"));  // it ends before its last frame
    EXPECT_TRUE(refusesAt(held + 8, 0.0, "their times"));   // a period of 0
    EXPECT_TRUE(refusesAt(seam + 8, 1e-12, "their times")); // two frames at one float
    EXPECT_TRUE(refusesAt(held + 24, 0U, "their times"));   // no intervals
    EXPECT_TRUE(refusesAt(held + 16, -30.0F, "their times"));
    EXPECT_TRUE(refusesAt(seam + 20, 40U, "does not follow"));
    EXPECT_TRUE(refusesAt(held + 56, 0U, "segments for 32 frames"));
    EXPECT_TRUE(refusesAt(held + 56, 3U, "segments for 32 frames"));
    EXPECT_TRUE(refusesAt(held + 60, 0U, "no streams"));
    EXPECT_TRUE(refusesAt(held + 64, 1e30F, "a unit"));
}

TEST_F(CookedFrames, SegmentsThatWouldMisleadTheSamplerAreRefused) {
    const detail::FrameSegment& segment = take.frames.segments.back();
    EXPECT_TRUE(refuses(segment.offset, segment.offset + 1, "leaves the clip"));
    EXPECT_TRUE(refuses(segment.frameBytes, 0, "too few bytes"));
    const auto* rows = reinterpret_cast<const detail::FrameRows*>(&take.payload[segment.offset]);
    const auto* places = reinterpret_cast<const detail::RowPlaces*>(rows + take.frames.streams);
    EXPECT_TRUE(refuses(places[0].first, segment.frameBytes, "group 0: rotation: in segment"));
    EXPECT_TRUE(refuses(rows[0][1].fields[2], 15U << 24U | 0x100U, "outside its frame or its row"));
    EXPECT_TRUE(refuses(rows[0][1].ranges[0], std::bit_cast<std::uint32_t>(infinity) >> 20U, "wrong step"));
    EXPECT_TRUE(refuses(take.groups[0].streams[1].offset, 0, "not the next"));
    EXPECT_TRUE(refuses(take.groups[0].streams[1].kind, detail::StreamKind::SlerpFrames, "only rotations"));
    EXPECT_TRUE(refuses(take.groups[1].streams[0].kind, detail::StreamKind::Rest, "no group uses"));
}

TEST_F(CookedFrames, SplitStreamsAndMorphGroupsThatWouldMisleadTheSamplerAreRefused) {
    EXPECT_TRUE(refuses(ragged.groups[0].streams[0].offset, 1, "lanes are not the next"));
    EXPECT_TRUE(refuses(ragged.laneStreams[3].kind, detail::StreamKind::Split, "lane 3: its kind"));
    EXPECT_TRUE(refuses(ragged.laneStreams[3].timeline, 99, "timeline 99"));
    EXPECT_TRUE(refuses(ragged.morphGroups[1].group, 0, "out of order"));
    EXPECT_TRUE(refuses(ragged.morphGroups[1].stream.keyless, 0xF1, "unknown one"));
    EXPECT_TRUE(refuses(ragged.morphGroups[1].stream.keyless, 0xFF, "no morph"));
    EXPECT_TRUE(refuses(ragged.morphGroups[0].stream.kind, detail::StreamKind::Frames, "morph group 0: its kind"));
}

TEST_F(CookedFrames, TheSecondEncodingCannotHoldThem) {
    const std::size_t name =
        std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()}.find("streams8-3");
    EXPECT_TRUE(refusesAt(name + 9, '2', "do not match"));
}

} // namespace
} // namespace sinew::test
