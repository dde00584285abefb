#include "conversion.hpp"
#include "quantize.hpp"

#include <core/math/cofactors.hpp>

#include <numbers>

namespace sinew::software {
namespace {

using detail::Linear;
using Matrix3x4d = Eigen::Matrix<double, 3, 4, Eigen::RowMajor | Eigen::DontAlign>;
using Point = Eigen::Vector3d;

constexpr double twoTo30 = 1 << 30;

/// Gives the largest component that a morphed position can have.
double convertMorphs(const DrawSource& source, const DrawInstance& instance, std::span<fixed::ActiveMorph> room,
                     fixed::Job& job) {
    const Geometry& geometry = source.geometry;
    double extent = geometry.extent + 1.0;
    std::size_t count = 0;
    for (std::size_t morph = 0; morph < geometry.morphExtents.size(); ++morph) {
        const double given = source.pools.morphWeights[instance.firstMorphWeight + morph];
        if (const fixed::Wide weight = std::isnan(given) ? 0 : quantize(given * (1 << 16), 24); weight != 0) {
            room[count++] = {morph * geometry.mesh.positions.size(), weight};
            extent += std::abs(static_cast<double>(weight)) / (1 << 16) * (geometry.morphExtents[morph] + 1.0) + 1.0;
        }
    }
    job.morphs = room.first(count);
    return extent;
}

/// Folds in the viewport, the guard band and the depth range, and scales all rows alike to below 2^60.
bool convertProjection(const ViewState& view, double units, fixed::Job& job) {
    using Rows = Eigen::Matrix<double, 4, 4, Eigen::RowMajor | Eigen::DontAlign>;
    const Rows given = view.projection.cast<double>();
    const Viewport& viewport = view.viewport;
    constexpr double guardBand = 1 << fixed::guardBandBits;
    const double halfWidth = 0.5 * viewport.width;
    const double halfHeight = 0.5 * viewport.height;
    Rows rows;
    rows.row(0) = (halfWidth * given.row(0) + (viewport.x + halfWidth) * given.row(3)) / guardBand;
    rows.row(1) = ((viewport.y + halfHeight) * given.row(3) - halfHeight * given.row(1)) / guardBand;
    rows.row(2) = 0.5 * (given.row(2) + given.row(3));
    rows.row(3) = given.row(3);
    rows.leftCols<3>() /= units;
    if (!rows.allFinite()) {
        return false;
    }
    const double largest =
        (rows.leftCols<3>().cwiseAbs().rowwise().sum() * twoTo30 + rows.col(3).cwiseAbs()).maxCoeff();
    const double scale = scaleToFit(largest, 60);
    for (int entry = 0; entry < 16; ++entry) {
        job.projection[entry / 4][entry % 4] = quantize(rows(entry / 4, entry % 4) * scale, 60);
    }
    return true;
}

/// Maps a distance to the fog factor, or for the exponential modes to its negated log2 or the root of that.
fixed::Affine convertFog(const Fog& fog, double units) {
    double slope =
        fog.density * (fog.mode == FogMode::Exponential ? std::numbers::log2e : std::sqrt(std::numbers::log2e));
    double offset = 0.0;
    if (fog.mode == FogMode::Linear) {
        slope = fog.end != fog.start ? 1.0 / (double{fog.start} - fog.end) : -1e60;
        offset = -slope * fog.end;
    }
    slope *= (1 << 16) / units;
    offset *= 1 << 16;
    // Fog that closes within one unit of length need be no steeper than that.
    const double slopeScale = std::min(1.0, twoTo30 / std::abs(slope));
    return toAffine(slope * slopeScale, 0.0, offset * slopeScale);
}

void convertPointLights(const ViewState& view, double units, fixed::Lighting& lighting) {
    for (std::size_t index = 0; index < lighting.lightCount; ++index) {
        if (fixed::EyeLight& eyeLight = lighting.lights[index]; eyeLight.point) {
            const Light& light = view.lights[index];
            const Point position = view.view.leftCols<3>().cast<double>() * light.position.cast<double>() +
                                   view.view.col(3).cast<double>();
            // A light that is out of range comes nearer with its radius, which keeps its direction and its falloff.
            const double scale = std::min(units, 0x1p59 / position.cwiseAbs().maxCoeff());
            eyeLight.position = {quantize(position.x() * scale, 59), quantize(position.y() * scale, 59),
                                 quantize(position.z() * scale, 59)};
            eyeLight.radius = light.radius > 0.0F ? quantize(light.radius * scale, 1.0, 0x1p62) : 0;
        }
    }
}

} // namespace

bool convertInstance(const DrawSource& source, const DrawInstance& instance, std::span<fixed::Bone> bones,
                     std::span<fixed::ActiveMorph> morphs, fixed::Job& job) {
    const Geometry& geometry = source.geometry;
    const Linear viewRotation = source.view.view.leftCols<3>().cast<double>();
    const Linear toEye = viewRotation * instance.world.leftCols<3>().cast<double>();
    const Point origin = viewRotation * instance.world.col(3).cast<double>() + source.view.view.col(3).cast<double>();
    const auto paletteEntry = [&](std::size_t bone) -> Matrix3x4d {
        if (geometry.slots.empty()) {
            return Matrix3x4d::Identity();
        }
        return source.pools.palettes[instance.firstBone + geometry.slots[bone]].cast<double>();
    };

    const double extent = convertMorphs(source, instance, morphs, job) / geometry.scale;
    double furthest = 0.0;
    double largestLinear = 0.0;
    const Linear forNormals = job.nonUniformScale ? toEye : detail::inverseTransposeUpToScale(toEye);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const Matrix3x4d entry = paletteEntry(bone);
        const Matrix3x4d sizes = (toEye * entry).cwiseAbs();
        if (!std::isfinite(sizes.sum() + origin.sum())) {
            return false;
        }
        furthest = std::max(furthest, (sizes.leftCols<3>().rowwise().sum() * extent + sizes.col(3)).maxCoeff());
        largestLinear = std::max(largestLinear, entry.leftCols<3>().cwiseAbs().maxCoeff());
    }
    // The margin covers the rounding of the matrices.
    const double units = scaleToFit(1.001 * (furthest * geometry.weightSum + origin.cwiseAbs().maxCoeff()), 30);
    const double normalScale = scaleToFit(3.0 * largestLinear * forNormals.cwiseAbs().maxCoeff(), 24);
    const double positionScale = units * twoTo30 / geometry.scale;

    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const Matrix3x4d entry = paletteEntry(bone);
        const Matrix3x4d boneToEye = toEye * entry;
        const Linear normalMatrix = forNormals * entry.leftCols<3>();
        for (int row = 0; row < 3; ++row) {
            for (int column = 0; column < 3; ++column) {
                bones[bone].toEye[row][column] = quantize(boneToEye(row, column) * positionScale, 60);
                bones[bone].normalMatrix[row][column] =
                    static_cast<std::int32_t>(quantize(normalMatrix(row, column) * normalScale, 24));
            }
            bones[bone].toEye[row][3] = quantize(boneToEye(row, 3) * units * twoTo30, 60);
        }
    }
    job.bones = bones;
    job.origin = {quantize(origin.x() * units, 30), quantize(origin.y() * units, 30), quantize(origin.z() * units, 30)};
    if (source.shade.fog) {
        job.fog = convertFog(source.view.fog, units);
    }
    convertPointLights(source.view, units, job.lighting);
    return convertProjection(source.view, units, job);
}

} // namespace sinew::software
