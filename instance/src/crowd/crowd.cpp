#include <sinew/instance/crowd.hpp>

#include "crowd/batch_poser.hpp"
#include "crowd/member_posing.hpp"
#include "model/instance_settings.hpp"

namespace sinew {

using namespace detail;

namespace {

// Members in one task: some tens of microseconds of work, so that scheduling costs little and still balances.
constexpr std::size_t advanceBatch = 1024;
constexpr std::size_t poseBatch = 64;
constexpr std::size_t skinBatch = 16;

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

/// What one pass over the members does.
struct Crowd::Work {
    CrowdPoses output;
    std::optional<float> seconds;
    bool poses = false;
    const SkinTargets* targets = nullptr;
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
    const Result<CrowdOptions> host = completed(options);
    SINEW_TRY(host);
    Result<Physique> physique = Physique::create(core, *host->allocator);
    SINEW_TRY(physique);
    Crowd crowd{core, std::move(*physique), *host};
    SINEW_TRY(allocateScratch(crowd.scratch_, *core, *host));
    SINEW_TRY(allocate(crowd.posers_, *host->allocator, crowd.scratch_.size(), "a crowd's workers"));
    for (BatchPoser& poser : crowd.posers_) {
        SINEW_TRY(poser.prepare(*core, *host->allocator));
    }
    SINEW_TRY(crowd.resize(size));
    return crowd;
}

Result<void> Crowd::setCore(const std::shared_ptr<const CoreModel>& core) {
    SINEW_TRY(checkExtends(core.get(), *core_));
    Result<Physique> physique = Physique::create(core, *allocator_);
    SINEW_TRY(physique);
    SINEW_TRY(copyChoiceOfMeshes(physique_, *physique));
    Buffer<Scratch> scratch;
    SINEW_TRY(allocateScratch(scratch, *core, {executor_, allocator_}));
    for (Member& member : members_) {
        static_cast<void>(member.mixer.setCore(core)); // fails only for a mixer that was another model's already
        member.materialSet =
            toIndex(member.materialSet) < core->materialSetCount() ? member.materialSet : MaterialSetId{};
    }
    core_ = core;
    physique_ = std::move(*physique);
    scratch_ = std::move(scratch);
    return {};
}

Result<void> Crowd::setSkinningMethod(SkinningMethod method) {
    SINEW_TRY(checkSkinningMethod(method));
    method_ = method;
    return {};
}

Result<void> Crowd::resize(std::size_t size) {
    if (size > members_.size()) {
        Buffer<Member> members;
        const std::size_t room = std::max(size, members_.size() + members_.size() / 2);
        SINEW_TRY(allocate(members, *allocator_, room, "a crowd's members", core_, allocator_));
        std::move(members_.begin(), members_.begin() + size_, members.begin());
        members_ = std::move(members);
    }
    for (std::size_t member = size; member < size_; ++member) {
        members_[member] = Member{core_, allocator_};
        if (member < controls_.size()) {
            controls_[member] = {};
        }
    }
    size_ = size;
    return {};
}

Result<void> Crowd::setMaterialSet(std::size_t member, MaterialSetId set) {
    SINEW_TRY(checkId("member", member, size()));
    SINEW_TRY(checkId("material set", set, core_->materialSetCount()));
    members_[member].materialSet = set;
    return {};
}

const Crowd::Controls* Crowd::controlsOf(std::size_t member) const noexcept {
    return member < controls_.size() ? controls_[member].data() : nullptr;
}

Crowd::Controls* Crowd::controlsOf(std::size_t member) noexcept {
    return member < controls_.size() ? controls_[member].data() : nullptr;
}

Result<Crowd::Controls*> Crowd::makeControls(std::size_t member) {
    SINEW_TRY(checkId("member", member, size()));
    if (member >= controls_.size()) {
        Buffer<Buffer<Controls>> larger;
        SINEW_TRY(allocate(larger, *allocator_, members_.size(), "a crowd's controls"));
        std::move(controls_.begin(), controls_.end(), larger.begin());
        controls_ = std::move(larger);
    }
    if (controls_[member].empty()) {
        SINEW_TRY(allocate(controls_[member], *allocator_, 1, "a member's controls", core_.get(), allocator_));
    }
    return controls_[member].data();
}

Result<BoneOverrides*> Crowd::overrides(std::size_t member) {
    const Result<Controls*> controls = makeControls(member);
    SINEW_TRY(controls);
    return &(*controls)->overrides;
}

Result<IkGoals*> Crowd::ik(std::size_t member) {
    const Result<Controls*> controls = makeControls(member);
    SINEW_TRY(controls);
    return &(*controls)->ik;
}

void Crowd::advanceMember(std::size_t member, float seconds) noexcept {
    members_[member].mixer.advance(seconds);
    if (Controls* controls = controlsOf(member)) [[unlikely]] {
        controls->overrides.advance(seconds);
    }
}

void Crowd::advance(float seconds) {
    inBatches(*executor_, size(), advanceBatch, [&](std::size_t first, std::size_t end, std::size_t /*worker*/) {
        for (std::size_t member = first; member < end; ++member) {
            advanceMember(member, seconds);
        }
    });
}

Result<void> Crowd::update(float seconds, const CrowdPoses& poses) {
    return process({.output = poses, .seconds = seconds, .poses = true});
}

Result<void> Crowd::update(float seconds, const CrowdPoses& poses, const SkinTargets& targets) {
    return process({.output = poses, .seconds = seconds, .poses = true, .targets = &targets});
}

Result<void> Crowd::pose(const CrowdPoses& poses) {
    return process({.output = poses, .poses = true});
}

Result<void> Crowd::skin(const CrowdPoses& poses, const SkinTargets& targets) {
    return process({.output = poses, .targets = &targets});
}

Result<void> Crowd::process(const Work& work) {
    const std::size_t slots = core_->paletteSize();
    SINEW_TRY(checkRoom("the span of palettes", work.output.palettes.size(), size() * slots));
    if (!work.output.morphWeights.empty()) {
        SINEW_TRY(
            checkRoom("the span of morph weights", work.output.morphWeights.size(), size() * core_->morphCount()));
    }
    const bool skins = work.targets != nullptr;
    Destination destination = destinationFor(size() * slots * sizeof(Matrix3x4));
    if (skins) {
        SINEW_TRY(physique_.checkTargets(*work.targets, size()));
        destination = destinationFor(size() * physique_.vertexCount() * work.targets->positions.stride,
                                     work.targets->destination);
    }
    inBatches(*executor_, size(), skins ? skinBatch : poseBatch,
              [&](std::size_t first, std::size_t end, std::size_t worker) {
                  for (std::size_t member = first; member < end && work.poses; member += BatchPoser::size) {
                      poseMembers(member, std::min(BatchPoser::size, end - member), work,
                                  skins ? Destination::Cached : destination, worker);
                  }
                  for (std::size_t member = first; member < end && skins; ++member) {
                      if (!work.poses && member + 1 < end) {
                          // Skinning reads a palette in no order, so each line would be waited for in turn.
                          prefetchBytes(work.output.palettes.data() + (member + 1) * slots, slots * sizeof(Matrix3x4));
                      }
                      skinMember(member, work, destination, scratch_[worker]);
                  }
                  finishStreaming();
              });
    return {};
}

void Crowd::poseMembers(std::size_t first, std::size_t count, const Work& work, Destination destination,
                        std::size_t worker) noexcept {
    for (std::size_t member = first; member < first + count && work.seconds; ++member) {
        advanceMember(member, *work.seconds);
    }
    const bool together = count == BatchPoser::size && prefersBatches(destination == Destination::Streamed);
    for (std::size_t member = first; member < first + count; ++member) {
        Pose& pose = together ? posers_[worker].pose(member - first) : *scratch_[worker].pose;
        blendMember(*core_, members_[member].mixer, controlsOf(member), pose,
                    shareOf(work.output.morphWeights, member, core_->morphCount()));
        if (!together) {
            localToPalette(*core_, pose, scratch_[worker].bones,
                           shareOf(work.output.palettes, member, core_->paletteSize()), destination)
                .value();
        }
    }
    if (together) {
        posers_[worker].writePalettes(*core_, work.output.palettes.subspan(first * core_->paletteSize()));
    }
}

void Crowd::skinMember(std::size_t member, const Work& work, Destination destination, Scratch& scratch) const noexcept {
    Deformation deformation{shareOf(work.output.palettes, member, core_->paletteSize()),
                            shareOf(work.output.morphWeights, member, core_->morphCount())};
    deformation.stretched = controlsOf(member) != nullptr && controlsOf(member)->stretched;
    if (method_ == SkinningMethod::DualQuaternion) {
        static_cast<void>(toDualQuaternions(deformation.palette, scratch.dualQuaternions).value());
        deformation.dualQuaternions = scratch.dualQuaternions;
    }
    SkinTargets own = *work.targets;
    own.destination = destination;
    for (VertexStream* stream : {&own.positions, &own.normals, &own.tangents}) {
        *stream = streamFrom(*stream, member * physique_.vertexCount());
    }
    physique_.skin(deformation, own).value();
}

} // namespace sinew
