#include "animator/pose_records.hpp"

#include <core/base/state_stream.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animator/pose_records.cpp"
#include <hwy/foreach_target.h>

#include <core/math/vectors-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// The compiler makes vectors of this.
bool areFiniteFloats(std::span<const std::byte> bytes) {
    constexpr std::uint32_t exponent = 0x7F800000;
    std::uint32_t carries = 0; // only an exponent of all ones carries into the sign
    for (std::size_t index = 0; index < bytes.size() / sizeof(float); ++index) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, bytes.data() + index * sizeof bits, sizeof bits);
        carries |= (bits & exponent) + (1U << 23U);
    }
    return carries >> 31U == 0;
}

#if SINEW_SIMD
namespace {

/// The row of a PoseGroup for each float of a record.
constexpr std::array<std::size_t, 10> recordRows{4, 5, 6, 0, 1, 2, 3, 7, 8, 9};
/// A record is moved as three quads that start at these floats, so the last two overlap.
constexpr std::array<std::size_t, 3> quadStarts{0, 4, 6};

using ByteTag = hn::Full128<std::uint8_t>;

} // namespace

void writePoseRecords(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, std::byte* records) {
    const std::uint32_t* laneBones = skeleton.laneBones.data();
    for (std::size_t first = 0, count = skeleton.bones.size(); first < count; first += vectorWidth) {
        const auto row = [&](std::size_t at) HWY_ATTR {
            return scaled || at < 7 ? load(pose[first / laneCount].rows[recordRows[at]], first % laneCount)
                                    : splat(1.0F);
        };
        const auto from = [&](std::size_t at)
                              HWY_ATTR { return transposed(row(at), row(at + 1), row(at + 2), row(at + 3)); };
        const std::array<Vecs<4>, 3> quads{from(quadStarts[0]), from(quadStarts[1]), from(quadStarts[2])};
        HWY_UNROLL(8)
        for (std::size_t lane = 0; lane < vectorWidth; ++lane) {
            if (first + lane < count) {
                auto* to = reinterpret_cast<std::uint8_t*>(records) + laneBones[first + lane] * poseRecordBytes;
                for (std::size_t quad = 0; quad < 3; ++quad) {
                    hn::StoreU(hn::BitCast(ByteTag{}, quadOf(quads[quad][lane % 4], lane / 4)), ByteTag{},
                               to + sizeof(float) * quadStarts[quad]);
                }
            }
        }
    }
}

void readPoseRecords(const BakedSkeleton& skeleton, const std::byte* records, PoseGroup* pose) {
    static constexpr std::array<float, 10> identity{0, 0, 0, 0, 0, 0, 1, 1, 1, 1}; // for the spare lanes
    const std::uint32_t* laneBones = skeleton.laneBones.data();
    const std::size_t count = skeleton.bones.size();
    for (std::size_t first = 0; first < groupsFor(count) * laneCount; first += vectorWidth) {
        std::array<const void*, vectorWidth> starts{};
        HWY_UNROLL(8)
        for (std::size_t lane = 0; lane < vectorWidth; ++lane) {
            starts[lane] = first + lane < count ? records + laneBones[first + lane] * poseRecordBytes
                                                : static_cast<const void*>(identity.data());
        }
        HWY_UNROLL(3)
        for (const std::size_t at : quadStarts) {
            const auto quad = [&](std::size_t lane) HWY_ATTR {
                const std::uint8_t* bytes = static_cast<const std::uint8_t*>(starts[lane]) + sizeof(float) * at;
                return hn::BitCast(QuadTag{}, hn::LoadU(ByteTag{}, bytes));
            };
            const auto pair = [&](std::size_t lane)
                                  HWY_ATTR { return joinQuads(quad(lane), quad(lane + vectorWidth - 4)); };
            const Vecs<4> rows = transposed(pair(0), pair(1), pair(2), pair(3));
            for (std::size_t row = at == quadStarts[2] ? 2 : 0; row < 4; ++row) {
                store(rows[row], pose[first / laneCount].rows[recordRows[at + row]], first % laneCount);
            }
        }
    }
}
#else
void writePoseRecords(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, std::byte* records) {
    StateWriter out{{records, skeleton.bones.size() * poseRecordBytes}};
    for (const BoneRecord& bone : skeleton.bones) {
        out(readLane(pose[bone.lane / laneCount], bone.lane % laneCount, scaled));
    }
}

void readPoseRecords(const BakedSkeleton& skeleton, const std::byte* records, PoseGroup* pose) {
    std::copy(skeleton.rest.begin(), skeleton.rest.end(), pose); // for the spare lanes
    StateReader in{{records, skeleton.bones.size() * poseRecordBytes}, true};
    for (const BoneRecord& bone : skeleton.bones) {
        Transform local;
        in(local);
        writeLane(pose[bone.lane / laneCount], bone.lane % laneCount, local);
    }
}
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(areFiniteFloats);
HWY_EXPORT(writePoseRecords);
HWY_EXPORT(readPoseRecords);

bool runAreFiniteFloats(std::span<const std::byte> bytes) {
    return HWY_DYNAMIC_DISPATCH(areFiniteFloats)(bytes);
}

void runWritePoseRecords(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, std::byte* records) {
    HWY_DYNAMIC_DISPATCH(writePoseRecords)(skeleton, pose, scaled, records);
}

void runReadPoseRecords(const BakedSkeleton& skeleton, const std::byte* records, PoseGroup* pose) {
    HWY_DYNAMIC_DISPATCH(readPoseRecords)(skeleton, records, pose);
}

} // namespace sinew::detail
#endif
