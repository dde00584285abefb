#include "crowd/world_state.hpp"

#include <physique/palette_formats.hpp>
#include <physique/winding.hpp>

// The visible members as one buffer of records, sorted into instanced draws.

namespace sinew {

using namespace detail;

namespace {

constexpr std::size_t placementFloats = 12;
/// Some tens of microseconds of copying, as one task.
constexpr std::size_t recordsPerTask = 128;

InstanceLayout layoutOf(const WorldKind& kind, std::optional<PaletteFormat> format) {
    const bool isLinear = kind.skinning == SkinningMethod::Linear;
    InstanceLayout layout{format.value_or(isLinear ? PaletteFormat::Rows3x4 : PaletteFormat::ScaledDualQuaternion)};
    layout.palette = placementFloats;
    layout.morphWeights = layout.palette + kind.allSlots.size() * floatsPerBone(layout.format);
    const std::size_t frame = layout.morphWeights + (baked(*kind.core).morphs.size() + 3) / 4 * 4;
    layout.previous = kind.keepsPreviousPalette ? frame : 0;
    layout.stride = layout.previous + frame;
    return layout;
}

bool mirrors(const Transform& placement) {
    return (placement.scale.array() < 0.0F).count() % 2 == 1;
}

std::span<const MeshId> meshesOf(MemberSlot member) {
    return shareOfSlot(member.block->meshes, member.slot).first(member.record().meshCount);
}

/// `check` is that of the member's kind, and is made when it is first needed.
bool hasMirroredBone(MemberSlot member, std::optional<MirrorCheck>& check) {
    if (!member.record().scaled) {
        return false;
    }
    const MirrorCheck& own = check ? *check : check.emplace(baked(*member.block->kind->core));
    return own.reversesAny(shareOfSlot(member.block->palettes, member.slot));
}

/// What two members must share to be drawn together, but for the meshes, of which it has a hash.
std::uint64_t keyOf(MemberSlot member, std::optional<MirrorCheck>& check) {
    const CullingState& state = member.block->culling[member.slot];
    const MemberRecord& record = member.record();
    const bool alone = record.cloth != nullptr || hasMirroredBone(member, check);
    std::uint64_t hash =
        std::uint64_t{std::bit_cast<std::uint32_t>(state.lodLevel)} << 32U | toIndex(record.materialSet);
    for (const MeshId mesh : meshesOf(member)) {
        hash = (hash ^ hash >> 29U) * 0x9E3779B97F4A7C15U + toIndex(mesh) + 1;
    }
    return (hash * 0x9E3779B97F4A7C15U) >> 2U << 2U | (mirrors(state.placement.transform()) ? 2U : 0U) |
           (alone ? 1U : 0U);
}

bool joins(const InstanceEntry& entry, const InstanceEntry& last) {
    const MemberSlot a = entry.member;
    const MemberSlot b = last.member;
    return entry.key == last.key && entry.key % 2 == 0 && a.block->kind == b.block->kind &&
           a.record().materialSet == b.record().materialSet &&
           a.block->culling[a.slot].lodLevel == b.block->culling[b.slot].lodLevel &&
           std::ranges::equal(meshesOf(a), meshesOf(b));
}

Result<void> sortInstances(WorldState& world) {
    std::size_t count = 0;
    for (const Boxed<MemberBlock>& block : world.blocks) {
        count += std::popcount(block->visible);
    }
    SINEW_TRY(world.instances.reserve(*world.host.allocator, count, "a world's instances"));
    SINEW_TRY(world.instanceMembers.reserve(*world.host.allocator, count, "a world's instances"));
    world.instances.resize(0);
    for (Boxed<MemberBlock>& block : world.blocks) {
        std::optional<MirrorCheck> check;
        forEachSlot(block->visible, [&](std::uint32_t slot) {
            const MemberSlot member{block.get(), slot};
            const auto order = static_cast<std::uint32_t>(world.instances.size());
            world.instances.append() = {block->kind->id, order, keyOf(member, check), member};
        });
    }
    std::sort(world.instances.begin(), world.instances.end(), [](const InstanceEntry& a, const InstanceEntry& b) {
        return std::tie(a.kind, a.key, a.order) < std::tie(b.kind, b.key, b.order);
    });
    return {};
}

Result<void> findBatches(WorldState& world, std::optional<PaletteFormat> format) {
    List<InstanceBatch>& batches = world.instanceBatches;
    batches.resize(0);
    world.instanceMembers.resize(0);
    std::size_t nextFloat = 0;
    for (InstanceEntry& entry : world.instances) {
        const auto [block, slot] = entry.member;
        const Transform& placement = block->culling[slot].placement.transform();
        const CrowdMember* const& listed = world.instanceMembers.append() = &entry.member.member();
        if (batches.empty() || !joins(entry, (&entry)[-1])) {
            SINEW_TRY(batches.reserve(*world.host.allocator, batches.size() + 1, "a world's instances"));
            batches.append() = {.kind = entry.kind,
                                .meshes = meshesOf(entry.member),
                                .materialSet = entry.member.record().materialSet,
                                .lodLevel = block->culling[slot].lodLevel,
                                .mirrored = mirrors(placement),
                                .nonUniformScale = baked(*block->kind->core).nonUniformScale,
                                .members = {&listed, 0},
                                .firstFloat = nextFloat,
                                .layout = layoutOf(*block->kind, format)};
        }
        InstanceBatch& batch = batches[batches.size() - 1];
        batch.members = {batch.members.data(), batch.members.size() + 1};
        batch.nonUniformScale =
            batch.nonUniformScale || entry.member.record().nonUniformScale || isNonUniform(placement.scale);
        entry.firstFloat = std::exchange(nextFloat, nextFloat + batch.layout.stride);
    }
    return {};
}

/// In order, and without reading, as write-combined memory wants it.
void writeFrame(const WorldKind& kind, const InstanceLayout& layout, const Transform& placement,
                std::span<const Matrix3x4> palette, std::span<const float> morphWeights, float* out) {
    std::memcpy(out, toMatrix(placement).data(), sizeof(Matrix3x4));
    if (layout.format == PaletteFormat::Rows3x4 && !palette.empty()) {
        std::memcpy(out + layout.palette, palette.front().data(), palette.size_bytes());
    } else {
        formatPalette(baked(*kind.core), kind.allSlots, palette, layout.format, out + layout.palette);
    }
    std::fill(std::ranges::copy(morphWeights, out + layout.morphWeights).out, out + layout.stride - layout.previous,
              0.0F);
}

void writeRecord(MemberSlot member, std::optional<PaletteFormat> format, float* out) {
    MemberBlock& block = *member.block;
    const InstanceLayout layout = layoutOf(*block.kind, format);
    const std::span<const Matrix3x4> palette = shareOfSlot(block.palettes, member.slot);
    const std::span<const float> weights = shareOfSlot(block.morphWeights, member.slot);
    writeFrame(*block.kind, layout, block.culling[member.slot].placement.transform(), palette, weights, out);
    if (layout.previous > 0) {
        const Animator& animator = block.animatorOf(member.slot);
        const bool known = animator.previousPalette().size() == palette.size() &&
                           animator.previousMorphWeights().size() == weights.size();
        writeFrame(*block.kind, layout, block.placements[member.slot].previous,
                   known ? animator.previousPalette() : palette, known ? animator.previousMorphWeights() : weights,
                   out + layout.previous);
    }
}

} // namespace

std::size_t CrowdWorld::instanceFloatCount(std::optional<PaletteFormat> format) const noexcept {
    std::size_t floats = 0;
    for (const Boxed<WorldKind>& kind : state_->kinds) {
        floats += kind ? kind->visible.size() * layoutOf(*kind, format).stride : 0;
    }
    return floats;
}

Result<std::span<const InstanceBatch>> CrowdWorld::writeInstances(std::span<float> buffer,
                                                                  std::optional<PaletteFormat> format) {
    WorldState& world = *state_;
    SINEW_TRY(
        checkId("palette format", format.value_or(PaletteFormat{}), toIndex(PaletteFormat::ScaledDualQuaternion) + 1));
    SINEW_TRY(checkRoom("the buffer for instances", buffer.size(), instanceFloatCount(format)));
    SINEW_TRY(sortInstances(world));
    SINEW_TRY(findBatches(world, format));
    const std::size_t count = world.instances.size();
    world.host.executor->parallelFor((count + recordsPerTask - 1) / recordsPerTask, [&](std::size_t task,
                                                                                        std::size_t /*worker*/) {
        for (std::size_t index = task * recordsPerTask; index < std::min(count, (task + 1) * recordsPerTask); ++index) {
            const InstanceEntry& entry = world.instances[index];
            writeRecord(entry.member, format, buffer.data() + entry.firstFloat);
        }
    });
    return std::span<const InstanceBatch>{world.instanceBatches};
}

} // namespace sinew
