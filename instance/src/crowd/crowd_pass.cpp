#include <sinew/instance/crowd.hpp>

#include "crowd/batch_poser.hpp"
#include "model/cloth.hpp"

#include <core/base/prefetch.hpp>
#include <sinew/physique/palette.hpp>

// A Crowd's passes over its members: advancing, posing and skinning.

namespace sinew {

using namespace detail;

namespace {

// Members in one task: some tens of microseconds of work, so that scheduling costs little and still balances.
constexpr std::size_t advanceBatch = 1024;
constexpr std::size_t poseBatch = 64;
constexpr std::size_t skinBatch = 16;

/// How many members ahead a pose pass asks for animators. Those of the next batch are advanced before this one ends.
constexpr std::size_t fetchLead = 2 * BatchPoser::capacity;

/// More output than this would only push everything else out of a core's cache.
constexpr std::size_t streamedBytes = std::size_t{4} << 20;

/// Calls work(first, end, worker) for batches of the members.
template <typename Work>
void inBatches(Executor& executor, std::size_t members, std::size_t batchSize, const Work& work) {
    executor.parallelFor((members + batchSize - 1) / batchSize, [&](std::size_t batch, std::size_t worker) {
        work(batch * batchSize, std::min(members, (batch + 1) * batchSize), worker);
    });
}

/// A member's share of a buffer that has `each` items for every member, or is empty.
template <typename T>
std::span<T> shareOf(std::span<T> buffer, std::size_t member, std::size_t each) {
    return buffer.empty() ? buffer : buffer.subspan(member * each, each);
}

/// A member that has no last frame gets the present one.
template <typename T>
void copyOut(std::span<const T> wanted, std::span<const T> otherwise, std::span<T> to) {
    std::copy_n((wanted.size() == to.size() ? wanted : otherwise).begin(), to.size(), to.begin());
}

Destination destinationFor(std::size_t bytes, Destination otherwise = Destination::Cached) {
    return bytes > streamedBytes ? Destination::Streamed : otherwise;
}

VertexStream streamFrom(const VertexStream& stream, std::size_t firstVertex) {
    if (stream.data == nullptr) {
        return stream;
    }
    return {static_cast<std::byte*>(stream.data) + firstVertex * stream.stride, stream.stride,
            stream.count - firstVertex};
}

} // namespace

struct Crowd::Pass {
    CrowdPoses output;
    std::optional<float> seconds;
    bool poses = false;
    const SkinTargets* targets = nullptr;
};

void Crowd::advance(float seconds) {
    inBatches(*executor_, size(), advanceBatch, [&](std::size_t first, std::size_t end, std::size_t /*worker*/) {
        for (std::size_t member = first; member < end; ++member) {
            advanceMember(member, seconds);
        }
    });
}

Result<void> Crowd::update(float seconds, const CrowdPoses& poses) {
    return run({.output = poses, .seconds = seconds, .poses = true});
}

Result<void> Crowd::update(float seconds, const CrowdPoses& poses, const SkinTargets& targets) {
    return run({.output = poses, .seconds = seconds, .poses = true, .targets = &targets});
}

Result<void> Crowd::pose(const CrowdPoses& poses) {
    return run({.output = poses, .poses = true});
}

Result<void> Crowd::skin(const CrowdPoses& poses, const SkinTargets& targets) {
    return run({.output = poses, .targets = &targets});
}

Result<Deformation> Crowd::deformation(std::size_t member, const CrowdPoses& poses) const {
    SINEW_TRY(checkId("member", member, size()));
    SINEW_TRY(checkPoses(poses));
    Deformation deformation = deformationOf(member, poses);
    if (method_ == SkinningMethod::DualQuaternion) {
        deformation.dualQuaternions = shareOf(poses.dualQuaternions, member, deformation.palette.size());
    }
    return deformation;
}

Result<void> Crowd::checkPoses(const CrowdPoses& poses) const {
    const BakedModel& model = baked(*core_);
    const std::size_t slots = model.slotBones.size();
    const auto checkUnlessEmpty = [&](const char* name, std::size_t room, std::size_t each) {
        return room == 0 ? Result<void>{} : checkRoom(name, room, std::uint64_t{size()} * each);
    };
    SINEW_TRY(checkRoom("the span of palettes", poses.palettes.size(), std::uint64_t{size()} * slots));
    SINEW_TRY(checkUnlessEmpty("the span of morph weights", poses.morphWeights.size(), model.morphs.size()));
    SINEW_TRY(checkUnlessEmpty("the span of bones", poses.bones.size(), model.rig->bones.size()));
    SINEW_TRY(checkUnlessEmpty("the span of dual quaternions", poses.dualQuaternions.size(), slots));
    SINEW_TRY(checkUnlessEmpty("the span of previous palettes", poses.previousPalettes.size(), slots));
    return checkUnlessEmpty("the span of previous morph weights", poses.previousMorphWeights.size(),
                            model.morphs.size());
}

Deformation Crowd::deformationOf(std::size_t member, const CrowdPoses& poses) const noexcept {
    const BakedModel& model = baked(*core_);
    const std::span<const float> weights =
        poses.morphWeights.empty() ? std::span<const float>{morphWeights_} : poses.morphWeights;
    return {shareOf(poses.palettes, member, model.slotBones.size()),
            shareOf(weights, member, model.morphs.size()),
            {},
            members_[member].nonUniformScale};
}

Result<void> Crowd::run(const Pass& pass) {
    SINEW_TRY(checkPoses(pass.output));
    const bool wantsPrevious = !pass.output.previousPalettes.empty() || !pass.output.previousMorphWeights.empty();
    if (pass.poses && wantsPrevious && !keepsPreviousPalette_) {
        return badArgument("the crowd keeps no previous poses: call setKeepPreviousPalette(true) first");
    }
    const std::size_t slots = core_->paletteSize();
    const bool skins = pass.targets != nullptr;
    const bool rereadsPalettes = skins || keepsPreviousPalette_ || !pass.output.dualQuaternions.empty();
    const Destination forPalettes =
        rereadsPalettes ? Destination::Cached : destinationFor(size() * slots * sizeof(Matrix3x4));
    Destination forVertices = Destination::Cached;
    if (skins) {
        SINEW_TRY(physique_.checkTargets(*pass.targets, size()));
        forVertices = destinationFor(size() * physique_.vertexCount() * pass.targets->positions.stride,
                                     pass.targets->destination);
    }
    inBatches(
        *executor_, size(), skins ? skinBatch : poseBatch, [&](std::size_t first, std::size_t end, std::size_t worker) {
            for (std::size_t member = first; member < end && pass.poses; member += BatchPoser::capacity) {
                poseMembers(member, std::min(BatchPoser::capacity, end - member), pass, forPalettes, posers_[worker]);
            }
            for (std::size_t member = first; member < end && skins; ++member) {
                if (!pass.poses && member + 1 < end) {
                    // Skinning reads a palette in no order, so each line would be waited for in turn.
                    prefetchBytes(pass.output.palettes.data() + (member + 1) * slots, slots * sizeof(Matrix3x4));
                }
                skinMember(member, pass, forVertices, posers_[worker]);
            }
            finishStreaming();
        });
    return {};
}

const Cloth* Crowd::clothOf(std::size_t member) const noexcept {
    return member < cloth_.size() ? cloth_[member].get() : nullptr;
}

Cloth* Crowd::clothOf(std::size_t member) noexcept {
    return member < cloth_.size() ? cloth_[member].get() : nullptr;
}

void Crowd::advanceMember(std::size_t member, float seconds) noexcept {
    members_[member].animator.advance(seconds);
    if (Cloth* own = clothOf(member)) [[unlikely]] {
        own->advance(seconds);
    }
}

void Crowd::poseMembers(std::size_t first, std::size_t count, const Pass& pass, Destination destination,
                        BatchPoser& poser) noexcept {
    const BakedModel& model = baked(*core_);
    const CrowdPoses& out = pass.output;
    for (std::size_t member = first; member < first + count && pass.seconds; ++member) {
        advanceMember(member, *pass.seconds);
    }
    for (std::size_t member = first; member < first + count; ++member) {
        if (member + fetchLead < size()) {
            prefetchBytes(&members_[member + fetchLead], sizeof members_[member]);
            // Those ahead are likely to have goals if he has. Each pointer to them is followed once it has arrived.
            for (int depth = 0; depth < Animator::evaluateDepths && members_[member].animator.hasParts(); ++depth) {
                members_[member + fetchLead - 4 - 3 * depth].animator.prefetchForEvaluate(depth);
            }
        }
        const Pose& pose =
            poser.add({.animator = &members_[member].animator,
                       .palette = shareOf(out.palettes, member, model.slotBones.size()),
                       .morphWeights = shareOf(std::span<float>{morphWeights_}, member, model.morphs.size()),
                       .dualQuaternions = shareOf(out.dualQuaternions, member, model.slotBones.size()),
                       .bones = shareOf(out.bones, member, model.rig->bones.size())},
                      destination);
        members_[member].nonUniformScale = pose.hasNonUniformScale();
    }
    poser.finish(out.bones.empty() ? std::span<const std::uint32_t>{} : poser.allBones(), destination);
    if (keepsPreviousPalette_ || !out.morphWeights.empty() || !cloth_.empty()) {
        for (std::size_t lane = 0; lane < count; ++lane) {
            finishPose(first + lane, lane, out, poser);
        }
    }
}

void Crowd::finishPose(std::size_t member, std::size_t lane, const CrowdPoses& poses, BatchPoser& poser) noexcept {
    Deformation now = deformationOf(member, {poses.palettes});
    const Animator& own = members_[member].animator;
    const std::size_t morphs = now.morphWeights.size();
    copyOut(now.morphWeights, now.morphWeights, shareOf(poses.morphWeights, member, morphs));
    copyOut(own.previousPalette(), now.palette, shareOf(poses.previousPalettes, member, now.palette.size()));
    copyOut(own.previousMorphWeights(), now.morphWeights, shareOf(poses.previousMorphWeights, member, morphs));
    if (Cloth* worn = clothOf(member)) {
        if (method_ == SkinningMethod::DualQuaternion) {
            now.dualQuaternions = poser.dualQuaternionsOf(now.palette);
        }
        static_cast<void>(worn->simulate(physique_, now, poser.bonesOfLane(lane))); // fails for another model's
    }
}

void Crowd::skinMember(std::size_t member, const Pass& pass, Destination destination,
                       BatchPoser& poser) const noexcept {
    Deformation deformation = deformationOf(member, pass.output);
    if (method_ == SkinningMethod::DualQuaternion) {
        deformation.dualQuaternions = poser.dualQuaternionsOf(deformation.palette);
    }
    const Cloth* worn = clothOf(member);
    SkinTargets own = *pass.targets;
    own.destination = worn != nullptr ? Destination::Cached : destination; // cloth writes over some of them
    for (VertexStream* stream : {&own.positions, &own.normals, &own.tangents}) {
        *stream = streamFrom(*stream, member * physique_.vertexCount());
    }
    physique_.skin(deformation, own).value();
    if (worn != nullptr) {
        static_cast<void>(worn->springs.apply(physique_, deformation, own));
    }
}

} // namespace sinew
