#include "skin/shared_scale.hpp"

#include "palette/dual_quaternion_blend.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew::detail {
namespace {

/// The shared scale counts in full unless some bone is this many times nearer to uniform than the top one.
constexpr float sharingRatio = 4.0F;
/// It fades once it is this many times thinner than its size, since a flat one could not be undone.
constexpr float flatRatio = 8.0F;

/// Calls visit(slot) for the bones of all meshes that blend.
template <typename Visit>
void forEachBlendedSlot(const BakedModel& model, const Visit& visit) {
    for (const auto& mesh : model.meshes) {
        for (const SlotBox& box : mesh->boxes) {
            if (mesh->maxInfluences > 1 && model.slotBones[box.slot] >= 0) {
                visit(box.slot);
            }
        }
    }
}

/// 0 under uniform scale, whatever the rotation, and NaN for a bone that is scaled to nothing.
float nonUniformityOf(const Matrix3x4& bone) {
    const Vector3 x = bone.row(0).head<3>();
    const Vector3 y = bone.row(1).head<3>();
    const Vector3 z = bone.row(2).head<3>();
    const Vector3 squares{orderedDot(x, x), orderedDot(y, y), orderedDot(z, z)};
    const float mean = orderedDot(squares, Vector3::Ones()) / 3.0F;
    const Vector3 along = squares / mean - Vector3::Ones();
    const Vector3 across = Vector3{orderedDot(x, y), orderedDot(y, z), orderedDot(z, x)} / mean;
    return std::sqrt(orderedDot(along, along) + 2.0F * orderedDot(across, across));
}

std::optional<std::uint32_t> findTopSlot(const BakedModel& model) {
    std::optional<std::uint32_t> top;
    forEachBlendedSlot(
        model, [&](std::uint32_t slot) { top = top && model.slotBones[*top] <= model.slotBones[slot] ? *top : slot; });
    return top;
}

BlendedSlot withBind(const BakedModel& model, std::uint32_t slot) {
    return {slot, invert(model.inverseBinds[slot])};
}

/// forEachSlot(visit) gives every BlendedSlot at least once.
template <typename ForEachSlot>
std::optional<SharedScale> findScaleOf(const BlendedSlot& topSlot, const ForEachSlot& forEachSlot,
                                       std::span<const Matrix3x4> palette) {
    // The scale that a mesh was bound under comes before the rotations, and is no part of this.
    const auto boneOf = [&](const BlendedSlot& each) { return compose(palette[each.slot], each.bind); };
    const Matrix3x4 top = boneOf(topSlot);
    const float nonUniformity = nonUniformityOf(top);
    if (!(nonUniformity > uniformScaleTolerance)) {
        return std::nullopt;
    }
    float least = nonUniformity;
    forEachSlot([&](const BlendedSlot& each) { least = std::min(least, nonUniformityOf(boneOf(each))); });
    const DualQuaternion parts = toDualQuaternion(top);
    const float flatness = std::max(1.0F - flatRatio * std::abs(parts.thickness) / parts.size, 0.0F);
    const float share = std::min(sharingRatio * least / nonUniformity, 1.0F) * (1.0F - flatness * flatness);
    if (!(share > uniformScaleTolerance)) {
        return std::nullopt;
    }
    const Eigen::Matrix3f own = compose(top, toMatrix({.rotation = parts.real.conjugate()})).leftCols<3>();
    Matrix3x4 matrix = (1.0F - share) * Matrix3x4::Identity();
    matrix.leftCols<3>() += std::copysign(0.5F * share / parts.size, parts.thickness) * (own + own.transpose());
    return SharedScale{matrix, invert(matrix)};
}

} // namespace

std::optional<SharedScale> findSharedScale(const BakedModel& model, std::span<const Matrix3x4> palette) {
    const auto forEachSlot = [&](const auto& visit) {
        forEachBlendedSlot(model, [&](std::uint32_t slot) { visit(withBind(model, slot)); });
    };
    const std::optional<std::uint32_t> top = findTopSlot(model);
    return top ? findScaleOf(withBind(model, *top), forEachSlot, palette) : std::nullopt;
}

std::vector<BlendedSlot> listBlendedSlots(const BakedModel& model) {
    std::vector<BlendedSlot> slots;
    std::vector<bool> isListed(model.slotBones.size());
    const auto add = [&](std::uint32_t slot) {
        if (!isListed[slot]) {
            isListed[slot] = true;
            slots.push_back(withBind(model, slot));
        }
    };
    if (const std::optional<std::uint32_t> top = findTopSlot(model)) {
        add(*top);
        forEachBlendedSlot(model, add);
    }
    return slots;
}

std::optional<SharedScale> findSharedScale(std::span<const BlendedSlot> slots, std::span<const Matrix3x4> palette) {
    const auto forEachSlot = [&](const auto& visit) { std::ranges::for_each(slots, visit); };
    return slots.empty() ? std::nullopt : findScaleOf(slots.front(), forEachSlot, palette);
}

void UnscaledPalette::convert(std::uint32_t slot, Entry& entry) const {
    entry.slot = slot;
    entry.matrix = compose(sharedScale_.inverse, palette_[slot]);
    entry.motion = toDualQuaternion(entry.matrix);
}

} // namespace sinew::detail
