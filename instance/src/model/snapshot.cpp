#include "crowd/member_posing.hpp"

#include <core/baked/model.hpp>
#include <core/base/checksum.hpp>
#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>
#include <sinew/instance/crowd_member.hpp>
#include <sinew/instance/model.hpp>

// docs/rollback.md describes the bytes.
namespace sinew {

using namespace detail;

namespace {

constexpr std::uint32_t snapshotMagic = 0x53574E53; // "SNWS"
constexpr std::uint16_t snapshotVersion = 1;
constexpr std::size_t checksumAt = 8;
constexpr std::size_t checkedFrom = 16;

enum class SnapshotOf : std::uint16_t { Model, CrowdMember };

template <typename Save>
std::size_t writeSnapshot(std::span<std::byte> bytes, const CoreModel& core, SnapshotOf kind, const Save& save) {
    StateWriter out{bytes};
    out(snapshotMagic, snapshotVersion, kind, std::uint64_t{0}, baked(core).fingerprint);
    save(out);
    if (out.size() <= bytes.size()) {
        const std::uint64_t checksum = xxh64(bytes.first(out.size()).subspan(checkedFrom));
        out.overwrite(checksumAt, &checksum, sizeof checksum);
    }
    return out.size();
}

template <typename Save>
Result<std::size_t> saveSnapshot(std::span<std::byte> bytes, const CoreModel& core, SnapshotOf kind, const Save& save) {
    const std::size_t size = writeSnapshot(bytes, core, kind, save);
    SINEW_TRY(checkRoom("the span for the snapshot", bytes.size(), size));
    return size;
}

template <typename Restore>
Result<void> restoreSnapshot(std::span<const std::byte> bytes, const CoreModel& core, SnapshotOf kind,
                             const Restore& restore) {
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
    if (version != snapshotVersion) {
        return makeError(ErrorCode::Unsupported, "the snapshot has version ", version, ", but this build reads ",
                         snapshotVersion);
    }
    if (checksum != xxh64(bytes.subspan(checkedFrom))) {
        return invalid("the snapshot is damaged, or is not given at its own size: its checksum is wrong");
    }
    const MorphListing morphs = fingerprint == baked(core).fingerprint ? MorphListing::Once : MorphListing::ByMesh;
    if (morphs == MorphListing::ByMesh && fingerprint != fingerprintOf(baked(core), morphs)) {
        return badArgument("the snapshot belongs to another core model");
    }
    if (found != kind) {
        return badArgument("the snapshot is not of a ", kind == SnapshotOf::Model ? "Model" : "Crowd's member");
    }
    for (const bool commits : {false, true}) {
        StateReader in{bytes.subspan(checkedFrom + sizeof fingerprint), commits};
        const Result<void> read = restore(in, morphs);
        if (!read && read.error().code == ErrorCode::OutOfMemory) {
            return read.error();
        }
        if (!read || !in.finished()) {
            return invalid("the snapshot is damaged: ", read ? "its parts do not fill it" : read.error().message);
        }
    }
    return {};
}

Result<void> checkOwnMixer(const Mixer& mixer, const CoreModel& core) {
    return &mixer.core() == &core ? Result<void>{}
                                  : badArgument("the mixer has been replaced by one of another core model");
}

void savePose(const Pose& pose, StateWriter& out) {
    out(PoseAccess::scaled(pose), PoseAccess::nonUniformScale(pose));
    for (const BoneRecord& bone : baked(pose.skeleton()).bones) {
        out(readLane(PoseAccess::groups(pose)[bone.lane / laneCount], bone.lane % laneCount, PoseAccess::scaled(pose)));
    }
}

Result<void> restorePose(Pose& pose, StateReader& in) {
    bool scaled = false;
    bool stretched = false;
    in(scaled, stretched);
    if (in.commits()) {
        pose.setToRest(); // for the spare lanes
        PoseAccess::setFlags(pose, scaled, stretched);
    }
    for (const BoneRecord& bone : baked(pose.skeleton()).bones) {
        Transform local;
        in(local);
        if (!local.translation.allFinite() || !local.rotation.coeffs().allFinite() || !local.scale.allFinite()) {
            return invalid("the pose is not finite");
        }
        if (in.commits()) {
            writeLane(PoseAccess::groups(pose)[bone.lane / laneCount], bone.lane % laneCount, local);
        }
    }
    return {};
}

void saveMember(const Mixer& mixer, MaterialSetId set, const MemberControls* controls, StateWriter& out) {
    mixer.save(out);
    out(set);
    if (controls == nullptr) {
        out(std::uint32_t{0}, false); // as empty ones are saved
        return;
    }
    controls->overrides.save(out);
    controls->ik.save(out);
}

template <typename MakeControls>
Result<void> restoreMember(Mixer& mixer, MaterialSetId& materialSet, bool hasControls, const MakeControls& makeControls,
                           StateReader& in) {
    SINEW_TRY(mixer.restore(in));
    MaterialSetId set{};
    in(set);
    SINEW_TRY(checkId("material set", set, mixer.core().materialSetCount()));
    materialSet = in.commits() ? set : materialSet;
    StateReader ahead = in;
    std::uint32_t overrides = 0;
    bool hasGoals = false;
    ahead(overrides, hasGoals);
    if (!hasControls && overrides == 0 && !hasGoals) {
        in = ahead;
        return {};
    }
    const Result<MemberControls*> controls = makeControls();
    SINEW_TRY(controls);
    SINEW_TRY((*controls)->overrides.restore(in));
    return (*controls)->ik.restore(in);
}

} // namespace

struct detail::InstanceState {
    static void save(const Model& model, StateWriter& out) noexcept {
        out(!model.cloth_.empty());
        for (const Model::Cloth& cloth : model.cloth_) {
            cloth.springs->save(out);
            out(cloth.secondsDue);
        }
        model.mixer_.save(out);
        model.morpher_.save(out);
        model.overrides_.save(out);
        model.ik_.save(out);
        savePose(model.skeleton_.pose_, out);
        out(model.materialSet_, model.physique_.lodLevel());
        for (std::uint32_t mesh = 0; mesh < model.core().meshCount(); ++mesh) {
            out(model.physique_.isAttached(MeshId{mesh}));
        }
    }

    /// `fresh` holds new cloth from the first run to the second.
    static Result<void> restore(Model& model, StateReader& in, MorphListing morphs, Buffer<Model::Cloth>& fresh) {
        SINEW_TRY(restoreCloth(model, in, fresh));
        SINEW_TRY(model.mixer_.restore(in));
        SINEW_TRY(model.morpher_.restore(model.core(), morphs, in));
        SINEW_TRY(model.overrides_.restore(in));
        SINEW_TRY(model.ik_.restore(in));
        SINEW_TRY(restorePose(model.skeleton_.pose_, in));
        MaterialSetId set{};
        float lodLevel = 0.0F;
        in(set, lodLevel);
        SINEW_TRY(checkId("material set", set, model.core().materialSetCount()));
        SINEW_TRY(isAmount(lodLevel) ? Result<void>{} : invalid("the LOD level is ", lodLevel));
        for (std::uint32_t mesh = 0; mesh < model.core().meshCount(); ++mesh) {
            bool attached = false;
            in(attached);
            if (in.commits()) {
                SINEW_TRY(attached ? model.physique_.attachMesh(MeshId{mesh})
                                   : model.physique_.detachMesh(MeshId{mesh}));
            }
        }
        if (!in.commits()) {
            return {};
        }
        model.materialSet_ = set;
        model.calculateBones();
        SINEW_TRY(model.setKeepPreviousPalette(!model.skeleton_.previousPalette_.empty()));
        return model.setLodLevel(lodLevel);
    }

    static void save(const Crowd& crowd, std::size_t member, StateWriter& out) noexcept {
        saveMember(crowd.mixer(member), crowd.materialSet(member), crowd.controlsOf(member), out);
    }

    static void save(const CrowdMember& member, StateWriter& out) noexcept {
        saveMember(member.mixer_, member.materialSet_, member.controls_.data(), out);
    }

    static Result<void> restore(Crowd& crowd, std::size_t member, StateReader& in) {
        return restoreMember(
            crowd.mixer(member), crowd.members_[member].materialSet, crowd.controlsOf(member) != nullptr,
            [&] { return crowd.makeControls(member); }, in);
    }

    static Result<void> restore(CrowdMember& member, StateReader& in) {
        return restoreMember(
            member.mixer_, member.materialSet_, !member.controls_.empty(),
            [&] {
                Result<MemberControls*> controls = member.makeControls();
                member.overridden_ = controls.has_value();
                return controls;
            },
            in);
    }

private:
    static Result<void> restoreCloth(Model& model, StateReader& in, Buffer<Model::Cloth>& fresh) {
        bool present = false;
        in(present);
        if (!present) {
            if (in.commits()) {
                model.disableCloth();
            }
            return {};
        }
        if (model.cloth_.empty() && fresh.empty()) {
            Result<SpringSystem> springs = SpringSystem::create(model.physique_.sharedCore(), {}, *model.allocator_);
            SINEW_TRY(springs);
            SINEW_TRY(allocate(fresh, *model.allocator_, 1, "cloth"));
            fresh[0].springs = std::move(*springs);
        }
        Model::Cloth& cloth = fresh.empty() ? model.cloth_[0] : fresh[0];
        SINEW_TRY(cloth.springs->restore(in));
        float secondsDue = 0.0F;
        in(secondsDue);
        if (in.commits()) {
            cloth.secondsDue = secondsDue;
            model.cloth_ = std::move(fresh.empty() ? model.cloth_ : fresh);
        }
        return secondsDue >= 0.0F ? Result<void>{} : invalid("the cloth is due ", secondsDue, " seconds");
    }
};

std::size_t Model::snapshotSize() const noexcept {
    return writeSnapshot({}, core(), SnapshotOf::Model, [&](StateWriter& out) { InstanceState::save(*this, out); });
}

Result<std::size_t> Model::saveSnapshot(std::span<std::byte> bytes) const {
    SINEW_TRY(checkOwnMixer(mixer_, core()));
    return sinew::saveSnapshot(bytes, core(), SnapshotOf::Model,
                               [&](StateWriter& out) { InstanceState::save(*this, out); });
}

Result<void> Model::restoreSnapshot(std::span<const std::byte> bytes) {
    SINEW_TRY(checkOwnMixer(mixer_, core()));
    Buffer<Cloth> fresh;
    return sinew::restoreSnapshot(bytes, core(), SnapshotOf::Model, [&](StateReader& in, MorphListing morphs) {
        return InstanceState::restore(*this, in, morphs, fresh);
    });
}

std::size_t Crowd::snapshotSize(std::size_t member) const noexcept {
    return writeSnapshot({}, core(), SnapshotOf::CrowdMember,
                         [&](StateWriter& out) { InstanceState::save(*this, checked(member), out); });
}

Result<std::size_t> Crowd::saveSnapshot(std::size_t member, std::span<std::byte> bytes) const {
    SINEW_TRY(checkId("member", member, size()));
    SINEW_TRY(checkOwnMixer(mixer(member), core()));
    return sinew::saveSnapshot(bytes, core(), SnapshotOf::CrowdMember,
                               [&](StateWriter& out) { InstanceState::save(*this, member, out); });
}

Result<void> Crowd::restoreSnapshot(std::size_t member, std::span<const std::byte> bytes) {
    SINEW_TRY(checkId("member", member, size()));
    SINEW_TRY(checkOwnMixer(mixer(member), core()));
    return sinew::restoreSnapshot(
        bytes, core(), SnapshotOf::CrowdMember,
        [&](StateReader& in, MorphListing /*morphs*/) { return InstanceState::restore(*this, member, in); });
}

std::size_t CrowdMember::snapshotSize() const noexcept {
    return writeSnapshot({}, core(), SnapshotOf::CrowdMember,
                         [&](StateWriter& out) { InstanceState::save(*this, out); });
}

Result<std::size_t> CrowdMember::saveSnapshot(std::span<std::byte> bytes) const {
    SINEW_TRY(checkOwnMixer(mixer_, core()));
    return sinew::saveSnapshot(bytes, core(), SnapshotOf::CrowdMember,
                               [&](StateWriter& out) { InstanceState::save(*this, out); });
}

Result<void> CrowdMember::restoreSnapshot(std::span<const std::byte> bytes) {
    SINEW_TRY(checkOwnMixer(mixer_, core()));
    return sinew::restoreSnapshot(
        bytes, core(), SnapshotOf::CrowdMember,
        [&](StateReader& in, MorphListing /*morphs*/) { return InstanceState::restore(*this, in); });
}

} // namespace sinew
