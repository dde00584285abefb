#include <mixer/snapshot.hpp>

#include "animator/pose_records.hpp"

#include <core/base/checksum.hpp>

namespace sinew::detail {
namespace {

constexpr std::uint32_t snapshotMagic = fourCc("SNWS");
constexpr std::size_t checksumAt = 8;
constexpr std::size_t checkedFrom = 16;

const char* ownerName(SnapshotOf kind) {
    return kind == SnapshotOf::Model ? "a Model" : kind == SnapshotOf::CrowdMember ? "a Crowd's member" : "an Animator";
}

} // namespace

void beginSnapshot(StateWriter& out, const CoreModel& core, SnapshotOf kind) noexcept {
    out(snapshotMagic, snapshotVersion, kind, std::uint64_t{0}, baked(core).fingerprint);
}

Result<std::size_t> finishSnapshot(const StateWriter& out, std::span<std::byte> bytes) {
    SINEW_TRY(checkRoom("the span for the snapshot", bytes.size(), out.size()));
    StateWriter{bytes.subspan(checksumAt)}(xxh64(bytes.first(out.size()).subspan(checkedFrom)));
    return out.size();
}

Result<std::array<SectionReader, 2>> openSnapshot(std::span<const std::byte> bytes, const CoreModel& core,
                                                  SnapshotOf kind) {
    StateReader header{bytes, false};
    std::uint32_t magic = 0;
    std::uint16_t version = 0;
    SnapshotOf found{};
    std::uint64_t checksum = 0;
    std::uint64_t fingerprint = 0;
    header(magic, version, found, checksum, fingerprint);
    if (!header.intact() || magic != snapshotMagic) {
        return invalid("the bytes are not a snapshot");
    }
    if (version < 1 || version > snapshotVersion) {
        return makeError(ErrorCode::Unsupported, "the snapshot has version ", version, ", but this build reads 1 to ",
                         snapshotVersion);
    }
    if (checksum != xxh64(bytes.subspan(checkedFrom))) {
        return invalid("the snapshot is damaged, or is not given at its own size: its checksum is wrong");
    }
    const MorphListing morphs = fingerprint == baked(core).fingerprint ? MorphListing::Once : MorphListing::ByMesh;
    if (morphs == MorphListing::ByMesh && (version > 1 || fingerprint != fingerprintOf(baked(core), morphs))) {
        return badArgument("the snapshot belongs to another core model");
    }
    if (found != kind || (version == 1 && kind == SnapshotOf::Animator)) {
        return badArgument("the snapshot is not of ", ownerName(kind));
    }
    const std::span<const std::byte> parts = bytes.subspan(checkedFrom + sizeof fingerprint);
    return std::array{SectionReader{{parts, false, version}, morphs}, SectionReader{{parts, true, version}, morphs}};
}

Result<void> finishRun(const Result<void>& outcome, SectionReader& in) {
    if (!outcome && outcome.error().code == ErrorCode::OutOfMemory) {
        return outcome.error();
    }
    if (!outcome || !in.rest().finished()) {
        return invalid("the snapshot is damaged: ", outcome ? "its parts do not fill it" : outcome.error().message);
    }
    return {};
}

void savePose(const Pose& pose, StateWriter& out) noexcept {
    out(PoseAccess::scaled(pose), pose.hasNonUniformScale());
    const BakedSkeleton& rig = baked(pose.skeleton());
    if (std::byte* records = out.claim(rig.bones.size() * poseRecordBytes); records != nullptr) {
        runWritePoseRecords(rig, PoseAccess::groups(pose), PoseAccess::scaled(pose), records);
    }
}

Result<void> restorePose(Pose& pose, StateReader& in) {
    bool scaled = false;
    bool nonUniformScale = false;
    in(scaled, nonUniformScale);
    const BakedSkeleton& rig = baked(pose.skeleton());
    const std::span<const std::byte> stored = in.take(rig.bones.size() * poseRecordBytes);
    if (!in.commits()) {
        return runAreFiniteFloats(stored) ? Result<void>{} : invalid("the pose is not finite");
    }
    PoseAccess::setFlags(pose, scaled, nonUniformScale);
    runReadPoseRecords(rig, stored.data(), PoseAccess::groups(pose));
    return {};
}

} // namespace sinew::detail
