#include <physique/palette_formats.hpp>

#include "palette/dual_quaternion_blend.hpp"
#include "skin/shared_scale.hpp"

#include <physique/palette_kernels.hpp>

namespace sinew::detail {
namespace {

template <int Rows, int Order>
void writeMatrices(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out) {
    for (const std::uint32_t slot : slots) {
        // A whole matrix is built and then copied, so that write-combined memory is filled in order.
        Eigen::Matrix<float, Rows, 4, Order | Eigen::DontAlign> matrix;
        matrix.template topRows<3>() = palette[slot];
        if constexpr (Rows == 4) {
            matrix.row(3) = Eigen::RowVector4f::UnitW();
        }
        std::memcpy(out, matrix.data(), sizeof(matrix));
        out += matrix.size();
    }
}

/// Calls visit(matrix, dualQuaternion) for each slot in turn, without the shared scale.
template <typename Visit>
void forEachDualQuaternion(std::span<const std::uint32_t> slots, const Matrix3x4* palette,
                           const std::optional<SharedScale>& sharedScale, const Visit& visit) {
    std::array<Matrix3x4, 32> matrices;
    std::array<DualQuaternion, matrices.size()> motions;
    for (std::size_t first = 0; first < slots.size(); first += matrices.size()) {
        const std::size_t count = std::min(matrices.size(), slots.size() - first);
        for (std::size_t index = 0; index < count; ++index) {
            const Matrix3x4& matrix = palette[slots[first + index]];
            matrices[index] = sharedScale ? compose(sharedScale->inverse, matrix) : matrix;
        }
        runToDualQuaternions(std::span{matrices}.first(count), motions.data());
        for (std::size_t index = 0; index < count; ++index) {
            visit(matrices[index], motions[index]);
        }
    }
}

PaletteLosses writeDualQuaternions(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out) {
    // A shader divides by the scale, and a bone may be scaled to nothing to hide it.
    constexpr float minScale = 1e-9F;
    std::size_t fallbacks = 0;
    float least = std::numeric_limits<float>::infinity();
    float greatest = 0.0F;
    forEachDualQuaternion(slots, palette, std::nullopt, [&](const Matrix3x4& /*matrix*/, const DualQuaternion& motion) {
        fallbacks += motion.fallsBack() ? 1 : 0;
        least = std::min(least, motion.size);
        greatest = std::max(greatest, motion.size);
        Eigen::Map<Vector4>{out} = std::max(motion.size, minScale) * motion.real.coeffs();
        Eigen::Map<Vector4>{out + 4} = std::max(motion.size, minScale) * motion.dual.coeffs();
        out += 8;
    });
    return {fallbacks, thinRatio * least < greatest};
}

void writeScaledDualQuaternions(const BakedModel& model, std::span<const std::uint32_t> slots,
                                std::span<const Matrix3x4> palette, float* out) {
    const std::optional<SharedScale> sharedScale = findSharedScale(model, palette);
    const Matrix3x4 shared = sharedScale ? sharedScale->matrix : Matrix3x4{Matrix3x4::Identity()};
    const std::array packed{shared(0, 0), shared(1, 1), shared(2, 2), 0.0F,
                            shared(0, 1), shared(1, 2), shared(2, 0), 0.0F};
    forEachDualQuaternion(slots, palette.data(), sharedScale,
                          [&](const Matrix3x4& matrix, const DualQuaternion& motion) {
                              std::memcpy(out, matrix.data(), sizeof(matrix));
                              Eigen::Map<Vector4>{out + 12} = std::abs(motion.thickness) * motion.real.coeffs();
                              std::ranges::copy(packed, out + 16);
                              out += 24;
                          });
}

} // namespace

PaletteLosses formatPalette(const BakedModel& model, std::span<const std::uint32_t> slots,
                            std::span<const Matrix3x4> palette, PaletteFormat format, float* out) {
    switch (format) {
    case PaletteFormat::Rows3x4:
        writeMatrices<3, Eigen::RowMajor>(slots, palette.data(), out);
        break;
    case PaletteFormat::Columns3x4:
        writeMatrices<3, Eigen::ColMajor>(slots, palette.data(), out);
        break;
    case PaletteFormat::Rows4x4:
        writeMatrices<4, Eigen::RowMajor>(slots, palette.data(), out);
        break;
    case PaletteFormat::Columns4x4:
        writeMatrices<4, Eigen::ColMajor>(slots, palette.data(), out);
        break;
    case PaletteFormat::DualQuaternion:
        return writeDualQuaternions(slots, palette.data(), out);
    case PaletteFormat::ScaledDualQuaternion:
        writeScaledDualQuaternions(model, slots, palette, out);
        break;
    }
    return {};
}

} // namespace sinew::detail
