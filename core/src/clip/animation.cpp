#include "baked/archive.hpp"
#include "clip/codec.hpp"

#include <core/baked/model.hpp>
#include <core/base/checksum.hpp>
#include <core/data/validate_common.hpp>

#include <algorithm>
#include <utility>

// A clip's bytes as a CoreAnimation.

namespace sinew {
namespace detail {
namespace {

std::uint64_t constantIdOf(const ClipLayout& clip, const ClipGroup& group, Channel channel) {
    const Stream& stream = group.streams[channel];
    if (stream.kind == StreamKind::Rest) {
        return 1;
    }
    if (stream.kind != StreamKind::Constant) {
        return ConstantIds::animated;
    }
    return xxh64(std::as_bytes(clip.payload.subspan(stream.offset, componentsOf(channel)))) | 2U;
}

Result<void> findConstantIds(BakedClip& clip, Allocator& allocator) {
    SINEW_TRY(allocate(clip.constantIds, allocator, clip.groups.size(), "a clip"));
    std::ranges::transform(clip.groups, clip.constantIds.begin(), [&](const ClipGroup& group) {
        const std::array others{constantIdOf(clip, group, TranslationChannel), constantIdOf(clip, group, ScaleChannel)};
        const bool animated = others[0] == ConstantIds::animated || others[1] == ConstantIds::animated;
        return ConstantIds{constantIdOf(clip, group, RotationChannel),
                           animated ? ConstantIds::animated : xxh64(std::as_bytes(std::span{others})) | 2U};
    });
    return {};
}

Result<void> findKeyedLanes(BakedClip& clip, Allocator& allocator) {
    SINEW_TRY(allocate(clip.keyedLanes, allocator, clip.groups.size(), "a clip"));
    std::ranges::transform(clip.groups, clip.keyedLanes.begin(), [](const ClipGroup& group) {
        return group.keyed(RotationChannel) | group.keyed(TranslationChannel) << 8U | group.keyed(ScaleChannel) << 16U;
    });
    clip.keyedLanesId = xxh64(std::as_bytes(std::span{clip.keyedLanes.data(), clip.keyedLanes.size()}));
    return {};
}

Result<void> findKeyedMorphs(BakedClip& clip, Allocator& allocator) {
    const auto forEachMorph = [&](const auto& visit) {
        for (std::size_t index = 0; index < clip.morphTracks.size(); ++index) {
            if (index == 0 || clip.morphTracks[index].morph != clip.morphTracks[index - 1].morph) {
                visit(clip.morphTracks[index].morph);
            }
        }
        for (const auto& [group, stream] : clip.morphGroups) {
            for (std::uint32_t lane = 0; lane < laneCount; ++lane) {
                if (((stream.keyless >> lane) & 1U) == 0) {
                    visit(static_cast<std::uint32_t>(group * laneCount + lane));
                }
            }
        }
    };
    std::size_t count = 0;
    forEachMorph([&](std::uint32_t /*morph*/) { ++count; });
    SINEW_TRY(allocate(clip.keyedMorphs, allocator, std::exchange(count, 0), "a clip"));
    forEachMorph([&](std::uint32_t morph) { clip.keyedMorphs[count++] = morph; });
    std::ranges::sort(clip.keyedMorphs);
    return {};
}

void surveyStreams(BakedClip& clip) {
    for (const ClipGroup& group : clip.groups) {
        for (const Stream& stream : group.streams) {
            clip.slerps = clip.slerps || stream.kind == StreamKind::SlerpFrames;
            clip.boneTimelines =
                std::max<std::size_t>(clip.boneTimelines, stream.hasTimeline() ? stream.timeline + 1 : 0);
        }
    }
}

Result<std::shared_ptr<BakedClip>> readClip(StoredPart keys, StoredPart cues, const BakedSkeleton& skeleton, UpAxis up,
                                            Allocator& allocator) {
    auto made = makeShared<BakedClip>(allocator);
    SINEW_TRY(made);
    BakedClip& clip = **made;
    Reader reader{keys.storage.bytes};
    clip.visit(reader);
    if (!reader.finished() && keys.revision >= 3) {
        clip.visitOptional(reader);
    }
    if (!reader.finished() || clip.groups.size() != skeleton.rest.size()) {
        return mismatchedSizes();
    }
    SINEW_TRY(within(viewCues(clip.cues, std::move(cues), up, allocator), "its cues"));
    clip.skeleton = &skeleton;
    clip.storage = std::move(keys.storage);
    return made;
}

/// Adds what is derived from a sound clip's bytes.
Result<std::shared_ptr<const BakedClip>> indexClip(const std::shared_ptr<BakedClip>& clip, Allocator& allocator) {
    SINEW_TRY(indexCues(clip->cues, clip->seconds, allocator));
    SINEW_TRY(findConstantIds(*clip, allocator));
    SINEW_TRY(findKeyedLanes(*clip, allocator));
    SINEW_TRY(findKeyedMorphs(*clip, allocator));
    surveyStreams(*clip);
    return clip;
}

} // namespace

Result<std::shared_ptr<const BakedClip>> viewClip(Storage storage, Storage cues, const BakedSkeleton& skeleton,
                                                  UpAxis up, Allocator& allocator) {
    const auto clip = readClip({std::move(storage)}, {std::move(cues)}, skeleton, up, allocator);
    SINEW_TRY(clip);
    return indexClip(*clip, allocator);
}

Result<std::shared_ptr<const BakedClip>> loadClip(StoredPart keys, StoredPart cues, const BakedModel& model,
                                                  Allocator& allocator) {
    const bool isFirstEncoding = keys.revision == 1;
    const auto clip = readClip(std::move(keys), std::move(cues), *model.rig, model.up, allocator);
    SINEW_TRY(clip);
    SINEW_TRY(within(checkBakedClip(**clip, isFirstEncoding, model.morphs.size()), "\"", (*clip)->nameText, "\""));
    return indexClip(*clip, allocator);
}

} // namespace detail

using detail::baked;

std::string_view CoreAnimation::name() const noexcept {
    return baked(*this).nameText;
}

float CoreAnimation::duration() const noexcept {
    return baked(*this).seconds;
}

bool CoreAnimation::hasTrack(BoneId bone) const noexcept {
    return hasTrack(bone, BoneProperty::Rotation) || hasTrack(bone, BoneProperty::Translation) ||
           hasTrack(bone, BoneProperty::Scale);
}

bool CoreAnimation::hasTrack(BoneId bone, BoneProperty property) const noexcept {
    const detail::BakedClip& clip = baked(*this);
    if (toIndex(bone) >= clip.skeleton->bones.size() || property > BoneProperty::Scale) {
        return false;
    }
    const std::uint32_t lane = clip.skeleton->bones[toIndex(bone)].lane;
    const std::uint32_t keyed = clip.groups[lane / detail::laneCount].keyed(static_cast<detail::Channel>(property));
    return ((keyed >> (lane % detail::laneCount)) & 1U) != 0;
}

bool CoreAnimation::isAdditive() const noexcept {
    return baked(*this).cues.additive;
}

std::span<const Marker> CoreAnimation::markers() const noexcept {
    return baked(*this).cues.markers;
}

bool CoreAnimation::hasRootMotion() const noexcept {
    return baked(*this).cues.hasRootMotion();
}

RootMotion CoreAnimation::rootMotion(double fromSeconds, double toSeconds) const noexcept {
    return hasRootMotion() ? rootTravel(baked(*this).cues, duration(), fromSeconds, toSeconds).rounded() : RootMotion{};
}

std::size_t CoreAnimation::byteSize() const noexcept {
    return baked(*this).storage.bytes.size() + baked(*this).cues.storage.bytes.size();
}

float CoreAnimation::worstError() const noexcept {
    return baked(*this).error;
}

} // namespace sinew
