#include <sinew/instance/crowd.hpp>

#include "baked/storage.hpp"

#include <sinew/mixer/morpher.hpp>
#include <sinew/physique/palette.hpp>

#include <hwy/cache_control.h>

namespace sinew {

using namespace detail;

namespace {

// Members in one task: some tens of microseconds of work, so that scheduling costs little and still balances.
constexpr std::size_t advanceBatch = 1024;
constexpr std::size_t poseBatch = 64;
constexpr std::size_t skinBatch = 8;

/// More output than this would only push everything else out of a core's cache.
constexpr std::size_t streamedBytes = std::size_t{4} << 20;

/// Calls work(first, end, worker) for batches of the members.
template <typename Work>
void inBatches(Executor& executor, std::size_t members, std::size_t batchSize, const Work& work) {
    executor.parallelFor((members + batchSize - 1) / batchSize, [&](std::size_t batch, std::size_t worker) {
        work(batch * batchSize, std::min(members, (batch + 1) * batchSize), worker);
    });
}

/// Skinning reads a palette in no order, so each line would otherwise be waited for in turn.
void prefetch(std::span<const Matrix3x4> palette) {
    for (const Matrix3x4& matrix : palette) {
        hwy::Prefetch(matrix.data());
    }
}

VertexStream streamFrom(const VertexStream& stream, std::size_t firstVertex) {
    if (stream.data == nullptr) {
        return stream;
    }
    return {static_cast<std::byte*>(stream.data) + firstVertex * stream.stride, stream.stride,
            stream.count - firstVertex};
}

} // namespace

struct alignas(64) Crowd::Scratch {
    std::optional<Pose> pose;
    Buffer<Matrix3x4> bones;
    Buffer<DualQuaternion> dualQuaternions;
};

Crowd::Crowd(const std::shared_ptr<const CoreModel>& core, std::size_t size, const CrowdOptions& options)
    : Crowd(create(core, size, options).value()) {}

Crowd::Crowd(std::shared_ptr<const CoreModel> core, Physique physique, const CrowdOptions& options) noexcept
    : core_(std::move(core)), physique_(std::move(physique)), executor_(options.executor),
      allocator_(options.allocator) {}

Crowd::Crowd(Crowd&& other) noexcept = default;
Crowd& Crowd::operator=(Crowd&& other) noexcept = default;
Crowd::~Crowd() = default;

Result<Crowd> Crowd::create(const std::shared_ptr<const CoreModel>& core, std::size_t size,
                            const CrowdOptions& options) {
    Executor& executor = options.executor != nullptr ? *options.executor : serialExecutor();
    Allocator& allocator = options.allocator != nullptr ? *options.allocator : defaultAllocator();
    if (executor.workerCount() == 0) {
        return badArgument("the executor has no workers");
    }
    Result<Physique> physique = Physique::create(core, allocator);
    SINEW_TRY(physique);
    Crowd crowd{core, std::move(*physique), {&executor, &allocator}};
    SINEW_TRY(allocate(crowd.scratch_, allocator, executor.workerCount(), "a crowd's workers"));
    for (Scratch& scratch : crowd.scratch_) {
        Result<Pose> pose = Pose::create(*core, allocator);
        SINEW_TRY(pose);
        scratch.pose = std::move(*pose);
        SINEW_TRY(allocate(scratch.bones, allocator, core->skeleton().boneCount(), "bone transforms"));
        SINEW_TRY(allocate(scratch.dualQuaternions, allocator, core->paletteSize(), "dual quaternions"));
    }
    SINEW_TRY(crowd.resize(size));
    return crowd;
}

Result<void> Crowd::resize(std::size_t size) {
    Buffer<Member> members;
    SINEW_TRY(allocate(members, *allocator_, size, "a crowd's members", core_, allocator_));
    std::move(members_.begin(), members_.begin() + std::min(size, members_.size()), members.begin());
    members_ = std::move(members);
    return {};
}

Result<void> Crowd::setMaterialSet(std::size_t member, MaterialSetId set) {
    SINEW_TRY(checkId("member", member, size()));
    SINEW_TRY(checkId("material set", set, core_->materialSetCount()));
    members_[member].materialSet = set;
    return {};
}

void Crowd::advance(float seconds) {
    inBatches(*executor_, size(), advanceBatch, [&](std::size_t first, std::size_t end, std::size_t /*worker*/) {
        for (std::size_t member = first; member < end; ++member) {
            members_[member].mixer.advance(seconds);
        }
    });
}

Result<void> Crowd::update(float seconds, const CrowdPoses& poses) {
    return poseMembers(&seconds, poses);
}

Result<void> Crowd::pose(const CrowdPoses& poses) {
    return poseMembers(nullptr, poses);
}

Result<void> Crowd::checkPoses(const CrowdPoses& poses) const {
    SINEW_TRY(checkRoom("the span of palettes", poses.palettes.size(), size() * core_->paletteSize()));
    const std::size_t weights = poses.morphWeights.empty() ? 0 : size() * core_->morphCount();
    return checkRoom("the span of morph weights", poses.morphWeights.size(), weights);
}

Result<void> Crowd::poseMembers(const float* seconds, const CrowdPoses& poses) {
    const std::size_t slots = core_->paletteSize();
    const std::size_t morphs = poses.morphWeights.empty() ? 0 : core_->morphCount();
    SINEW_TRY(checkPoses(poses));
    const Destination destination =
        size() * slots * sizeof(Matrix3x4) > streamedBytes ? Destination::Streamed : Destination::Cached;
    inBatches(*executor_, size(), poseBatch, [&](std::size_t first, std::size_t end, std::size_t worker) {
        Scratch& scratch = scratch_[worker];
        for (std::size_t member = first; member < end; ++member) {
            Mixer& mixer = members_[member].mixer;
            if (seconds != nullptr) {
                mixer.advance(*seconds);
            }
            const bool isOurs = blendLayers(mixer.core(), mixer.layers(), *scratch.pose).has_value();
            if (!isOurs) {
                scratch.pose->setToRest();
            }
            if (morphs > 0) {
                const std::span<float> weights = poses.morphWeights.subspan(member * morphs, morphs);
                std::copy_n(core_->defaultMorphWeights().begin(), morphs, weights.begin());
                static_cast<void>(
                    blendMorphLayers(*core_, isOurs ? mixer.layers() : std::span<const Layer>{}, weights));
            }
            localToModel(*scratch.pose, scratch.bones).value();
            buildPalette(*core_, scratch.bones, poses.palettes.subspan(member * slots, slots), destination).value();
        }
        finishStreaming();
    });
    return {};
}

Result<void> Crowd::skin(const CrowdPoses& poses, const SkinTargets& targets) {
    const std::size_t slots = core_->paletteSize();
    const std::size_t morphs = poses.morphWeights.empty() ? 0 : core_->morphCount();
    SINEW_TRY(checkPoses(poses));
    SINEW_TRY(physique_.checkTargets(targets, size()));
    const bool isLarge = size() * physique_.vertexCount() * targets.positions.stride > streamedBytes;
    inBatches(*executor_, size(), skinBatch, [&](std::size_t first, std::size_t end, std::size_t worker) {
        for (std::size_t member = first; member < end; ++member) {
            if (member + 1 < size()) {
                prefetch(poses.palettes.subspan((member + 1) * slots, slots));
            }
            Deformation deformation{poses.palettes.subspan(member * slots, slots),
                                    poses.morphWeights.subspan(member * morphs, morphs)};
            if (method_ == SkinningMethod::DualQuaternion) {
                static_cast<void>(toDualQuaternions(deformation.palette, scratch_[worker].dualQuaternions).value());
                deformation.dualQuaternions = scratch_[worker].dualQuaternions;
            }
            SkinTargets own = targets;
            own.destination = isLarge ? Destination::Streamed : targets.destination;
            for (VertexStream* stream : {&own.positions, &own.normals, &own.tangents}) {
                *stream = streamFrom(*stream, member * physique_.vertexCount());
            }
            physique_.skin(deformation, own).value();
        }
        finishStreaming();
    });
    return {};
}

} // namespace sinew
