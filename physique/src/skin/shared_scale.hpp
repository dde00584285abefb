#pragma once

#include <core/baked/model.hpp>
#include <sinew/physique/skinning.hpp>

#include <vector>

namespace sinew::detail {

/// The non-uniform scale that a whole character has from its top bone or from above. Beneath it the bones rotate in
/// the ordinary way, so dual quaternions are blended without it, and it is applied to their blend.
struct SharedScale {
    Matrix3x4 matrix; // symmetric, of a size near 1, and without translation
    Matrix3x4 inverse;
};

/// None for the usual character. It is continuous in the palette, and the same for all meshes, so seams stay closed.
std::optional<SharedScale> findSharedScale(const BakedModel& model, std::span<const Matrix3x4> palette);

/// A palette slot that some mesh blends.
struct BlendedSlot {
    std::uint32_t slot;
    Matrix3x4 bind;
};

/// Each once, and the top bone's first.
std::vector<BlendedSlot> listBlendedSlots(const BakedModel& model);

/// The same result from that list, for a caller that asks many times in a frame.
std::optional<SharedScale> findSharedScale(std::span<const BlendedSlot> slots, std::span<const Matrix3x4> palette);

/// None unless it skins with dual quaternions. Costs nothing where no bone has non-uniform scale.
inline std::optional<SharedScale> findSharedScale(const BakedModel& model, const Deformation& deformation) {
    if (deformation.dualQuaternions.empty() || !(deformation.stretched || model.nonUniformScale)) {
        return std::nullopt;
    }
    return findSharedScale(model, deformation.palette);
}

/// A palette without its shared scale. Skinning may not allocate, so slots are converted on demand, into a cache.
class UnscaledPalette {
public:
    UnscaledPalette(const SharedScale& sharedScale, std::span<const Matrix3x4> palette)
        : sharedScale_(sharedScale), palette_(palette) {}

    /// Both are good until another slot is asked for.
    const Matrix3x4& matrix(std::uint32_t slot) { return entry(slot).matrix; }
    const DualQuaternion& motion(std::uint32_t slot) { return entry(slot).motion; }

    [[nodiscard]] const Matrix3x4& sharedScale() const { return sharedScale_.matrix; }

private:
    struct Entry {
        std::uint32_t slot = ~0U;
        Matrix3x4 matrix = Matrix3x4::Zero();
        DualQuaternion motion;
    };

    const Entry& entry(std::uint32_t slot) {
        Entry& own = entries_[slot % entries_.size()];
        if (own.slot != slot) [[unlikely]] {
            convert(slot, own);
        }
        return own;
    }
    void convert(std::uint32_t slot, Entry& entry) const;

    SharedScale sharedScale_;
    std::span<const Matrix3x4> palette_;
    std::array<Entry, 64> entries_;
};

/// The same interface for a palette that is used as it is.
struct ConvertedPalette {
    const Matrix3x4* matrices;
    const DualQuaternion* motions;

    [[nodiscard]] const Matrix3x4& matrix(std::uint32_t slot) const { return matrices[slot]; }
    [[nodiscard]] const DualQuaternion& motion(std::uint32_t slot) const { return motions[slot]; }
};

} // namespace sinew::detail
