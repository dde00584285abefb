#include <physique/palette_formats.hpp>

#include "skin/shared_scale.hpp"

#include <physique/palette_kernels.hpp>

#include <array>
#include <cstring>

namespace sinew::detail {
namespace {

constexpr std::array lastRow{0.0F, 0.0F, 0.0F, 1.0F};

/// Each matrix is written in order, since `out` may be write-combined memory.
template <PaletteFormat Format>
[[gnu::flatten]] void writeMatrices(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out) {
    for (const std::uint32_t slot : slots) {
        const float* rows = palette[slot].data();
        if constexpr (Format == PaletteFormat::Columns3x4) {
            Eigen::Map<Eigen::Matrix<float, 3, 4>>{out} = Matrix3x4{palette[slot]};
        } else if constexpr (Format == PaletteFormat::Columns4x4) {
            using Row = Eigen::Map<const Vector4>;
            Eigen::Matrix4f matrix;
            matrix.col(0) = Row{rows};
            matrix.col(1) = Row{rows + 4};
            matrix.col(2) = Row{rows + 8};
            matrix.col(3) = Row{lastRow.data()};
            matrix.transposeInPlace(); // which Eigen does in registers
            Eigen::Map<Eigen::Matrix4f>{out} = matrix;
        } else {
            std::memcpy(out, rows, sizeof(Matrix3x4));
            if constexpr (Format == PaletteFormat::Rows4x4) {
                std::memcpy(out + 12, lastRow.data(), sizeof lastRow);
            }
        }
        out += floatsPerBone(Format);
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

} // namespace

[[gnu::noinline]] void writeScaledDualQuaternions(std::span<const std::uint32_t> slots,
                                                  std::span<const Matrix3x4> palette,
                                                  const std::optional<SharedScale>& sharedScale, float* out) {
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

std::size_t formatPalette(const BakedModel& model, std::span<const std::uint32_t> slots,
                          std::span<const Matrix3x4> palette, PaletteFormat format, float* out) {
    switch (format) {
    case PaletteFormat::Rows3x4:
        writeMatrices<PaletteFormat::Rows3x4>(slots, palette.data(), out);
        break;
    case PaletteFormat::Columns3x4:
        writeMatrices<PaletteFormat::Columns3x4>(slots, palette.data(), out);
        break;
    case PaletteFormat::Rows4x4:
        writeMatrices<PaletteFormat::Rows4x4>(slots, palette.data(), out);
        break;
    case PaletteFormat::Columns4x4:
        writeMatrices<PaletteFormat::Columns4x4>(slots, palette.data(), out);
        break;
    case PaletteFormat::DualQuaternion:
        return runPackDualQuaternions(slots, palette.data(), out);
    case PaletteFormat::ScaledDualQuaternion:
        writeScaledDualQuaternions(slots, palette, findSharedScale(model, palette), out);
        break;
    }
    return 0;
}

} // namespace sinew::detail
