#include "baked/parts.hpp"
#include <core/baked/skeleton.hpp>

#include "baked/archive.hpp"

#include <core/data/validate_common.hpp>

namespace sinew {

using detail::baked;

std::size_t CoreSkeleton::boneCount() const noexcept {
    return baked(*this).bones.size();
}

Result<BoneId> CoreSkeleton::findBone(std::string_view name) const {
    return detail::findByName<BoneId>("bone", name, boneCount(), [&](BoneId bone) { return this->name(bone); });
}

std::string_view CoreSkeleton::name(BoneId bone) const noexcept {
    const detail::BakedSkeleton& skeleton = baked(*this);
    const std::size_t start =
        detail::checkedIndex("bone", bone, boneCount()) == 0 ? 0 : skeleton.bones[toIndex(bone) - 1].nameEnd;
    return skeleton.names.substr(start, skeleton.bones[toIndex(bone)].nameEnd - start);
}

std::optional<BoneId> CoreSkeleton::parent(BoneId bone) const noexcept {
    const std::int32_t index = baked(*this).bones[detail::checkedIndex("bone", bone, boneCount())].parent;
    return index < 0 ? std::nullopt : std::optional{static_cast<BoneId>(index)};
}

std::int32_t CoreSkeleton::source(BoneId bone) const noexcept {
    return baked(*this).bones[detail::checkedIndex("bone", bone, boneCount())].source;
}

Transform CoreSkeleton::restTransform(BoneId bone) const noexcept {
    return baked(*this).bones[detail::checkedIndex("bone", bone, boneCount())].rest;
}

namespace detail {
namespace {

Result<void> placeBones(BakedSkeleton& skeleton) {
    const auto count = static_cast<std::uint32_t>(skeleton.bones.size());
    for (std::size_t lane = 0; lane < skeleton.rest.size() * laneCount; ++lane) {
        writeLane(skeleton.rest[lane / laneCount], lane % laneCount, {});
    }
    std::uint32_t nameStart = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const BoneRecord& bone = skeleton.bones[index];
        if (bone.lane >= count || skeleton.laneBones[bone.lane] != count || !isOptionalIndex(bone.parent, count) ||
            bone.nameEnd < nameStart || bone.nameEnd > skeleton.names.size()) {
            return invalid("bone ", index, " has a wrong lane, parent or name");
        }
        if (!isUsable(bone.rest)) {
            return invalid("bone ", index, " has a rest transform that is not finite");
        }
        nameStart = bone.nameEnd;
        skeleton.laneBones[bone.lane] = index;
        writeLane(skeleton.rest[bone.lane / laneCount], bone.lane % laneCount, bone.rest);
        skeleton.scaled = skeleton.scaled || bone.rest.scale != Vector3::Ones();
    }
    return {};
}

Result<void> linkBones(BakedSkeleton& skeleton, Allocator& allocator) {
    const auto children = std::count_if(skeleton.bones.begin(), skeleton.bones.end(),
                                        [](const BoneRecord& bone) { return bone.parent >= 0; });
    Buffer<bool> seen;
    SINEW_TRY(allocate(seen, allocator, skeleton.bones.size(), "a skeleton"));
    SINEW_TRY(allocate(skeleton.links, allocator, static_cast<std::size_t>(children), "a skeleton"));
    BoneLink* link = skeleton.links.data();
    for (const std::uint32_t bone : skeleton.order) {
        const std::int32_t parent = bone < seen.size() ? skeleton.bones[bone].parent : -1;
        if (bone >= seen.size() || seen[bone] || (parent >= 0 && !seen[parent])) {
            return invalid("bone ", bone, " is unknown, is listed twice or comes before its parent");
        }
        seen[bone] = true;
        if (parent >= 0) {
            *link++ = {bone, static_cast<std::uint32_t>(parent)};
        }
    }
    return {};
}

} // namespace

Result<std::shared_ptr<const BakedSkeleton>> viewSkeleton(Storage storage, Allocator& allocator) {
    auto made = makeShared<BakedSkeleton>(allocator);
    SINEW_TRY(made);
    BakedSkeleton& skeleton = **made;
    Reader reader{storage.bytes};
    skeleton.visit(reader);
    const std::size_t count = skeleton.bones.size();
    if (!reader.finished() || skeleton.order.size() != count) {
        return mismatchedSizes();
    }
    skeleton.storage = std::move(storage);
    SINEW_TRY(allocate(skeleton.rest, allocator, groupsFor(count), "a skeleton"));
    SINEW_TRY(allocate(skeleton.laneBones, allocator, count, "a skeleton", static_cast<std::uint32_t>(count)));
    SINEW_TRY(placeBones(skeleton));
    SINEW_TRY(linkBones(skeleton, allocator));
    return *made;
}

Transform readLane(const PoseGroup& group, std::size_t lane, bool scaled) {
    const auto at = [&](std::size_t row) { return group.rows[row][lane]; };
    return {Vector3{at(4), at(5), at(6)}, Quaternion{at(3), at(0), at(1), at(2)},
            scaled ? Vector3{at(7), at(8), at(9)} : Vector3::Ones()};
}

void writeLane(PoseGroup& group, std::size_t lane, const Transform& transform) {
    for (int component = 0; component < 4; ++component) {
        group.channel(RotationChannel)[component][lane] = transform.rotation.coeffs()[component];
    }
    for (int axis = 0; axis < 3; ++axis) {
        group.channel(TranslationChannel)[axis][lane] = transform.translation[axis];
        group.channel(ScaleChannel)[axis][lane] = transform.scale[axis];
    }
}

} // namespace detail
} // namespace sinew
