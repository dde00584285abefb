#include "pipeline/lod/face_meter.hpp"

#include <core/math/ordered_math.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sinew::detail {
namespace {

// Each multiplies an area. They were balanced on contact sheets of a dozen characters, and none is critical.
constexpr float colorWeight = 0.9F;
constexpr float coverWeight = 0.8F; // for the wrong colour of a face that lies over others
constexpr float smearWeight = 1.5F;
constexpr float normalWeight = 0.08F;
constexpr float outlineWeight = 55.0F;
constexpr float foldWeight = 2.0F;
// These multiply a volume, so they say at what share of the figure's size a spot counts as wholly wrong.
constexpr float distanceWeight = 1.0F / 0.033F;
constexpr float gapWeight = 1.0F / 0.05F;

} // namespace

FaceMeter::FaceMeter(const Figure& figure, const Appearance& appearance, std::span<const Face> faces, float reach)
    : figure_(figure), appearance_(appearance), gaps_(figure, appearance, faces, 2.0F * reach) {}

/// For a sample of an outline, as it is seen in that view.
NearestPoint<float> FaceMeter::nearestTo(const Sample& sample, const Face& face) const {
    Triangle corners = figure_.placesOf(face.points, sample.pose);
    if (sample.outline == 0.0F) {
        return nearestPoint(corners, sample.place);
    }
    for (Vector3& corner : corners) {
        corner -= (corner - sample.place).dot(sample.view) * sample.view;
    }
    NearestPoint<float> nearest = nearestPoint(corners, sample.place);
    // A back face is culled, but its edge may be that of a front face which is not in the edit.
    if (const Figure::Part& part = figure_.parts[face.part];
        !part.isTwoSided() && (facingOf(corners).dot(sample.view) < 0.0F) != part.mirrored) {
        nearest.squaredDistance += 1e-4F;
    }
    return nearest;
}

std::pair<std::size_t, Misfit> FaceMeter::fit(const Sample& sample, std::span<const Face> faces, std::size_t likely,
                                              const Face& last) const {
    constexpr float nearEnough = 0.004F; // to stay with a face that it lies over
    const std::uint32_t mesh = figure_.parts[sample.look.part].mesh;
    NearestPoint<float> best{std::numeric_limits<float>::infinity(), Vector3::Zero()};
    std::size_t found = faces.size();
    for (std::size_t turn = 0, index = likely; turn < faces.size(); ++turn, ++index) {
        index = index < faces.size() ? index : 0;
        if (figure_.parts[faces[index].part].mesh != mesh) {
            continue;
        }
        if (const NearestPoint<float> own = nearestTo(sample, faces[index]);
            own.squaredDistance < best.squaredDistance) {
            best = own;
            found = index;
            if (best.squaredDistance < nearEnough * nearEnough && best.shares.minCoeff() > 0.0F) {
                break;
            }
        }
    }
    Misfit misfit;
    float faults = 0.0F;
    if (found == faces.size()) {
        misfit.colorError = 1.0F;
        for (const Vector3& corner : figure_.placesOf(last.points, sample.pose)) {
            misfit.distance = std::max(misfit.distance, (corner - sample.place).norm());
        }
    } else {
        misfit.distance = std::sqrt(best.squaredDistance);
        if (sample.vertex) {
            float reach = std::numeric_limits<float>::infinity();
            for (const Vector3& corner : figure_.placesOf(faces[found].points, sample.pose)) {
                reach = std::min(reach, (corner - sample.place).norm());
            }
            misfit.distance =
                std::max(misfit.distance, appearance_.morphError(sample.look.part, *sample.vertex, faces[found].part,
                                                                 faces[found].vertices, best.shares, reach));
        }
        if (sample.area > 0.0F) {
            const Look look = appearance_.lookAt(faces[found].part, faces[found].vertices, best.shares);
            const float sunk = std::clamp(2.0F * misfit.distance / sample.clearance - 1.0F, 0.0F, 1.0F);
            misfit.colorError = appearance_.colorError(sample.look, look);
            faults =
                colorWeight * sunk * sample.contrast + normalWeight * (look.normal - sample.look.normal).squaredNorm();
        }
    }
    misfit.energy = sample.area * (faults + colorWeight * misfit.colorError + distanceWeight * misfit.distance) +
                    outlineWeight * sample.outline * misfit.distance;
    return {found, misfit};
}

Misfit FaceMeter::flawsOf(const Face& face) {
    const auto [a, b, c] = face.points;
    const std::uint32_t mesh = figure_.parts[face.part].mesh;
    const Vector3 gaps{gaps_.distanceOf(mesh, a, b), gaps_.distanceOf(mesh, b, c), gaps_.distanceOf(mesh, c, a)};
    float faults = gapWeight * gaps.mean() + smearWeight * appearance_.smearOf(face.part, face.vertices);
    if (const Look* under = gaps_.lookUnder(face)) {
        const Look own = appearance_.lookAt(face.part, face.vertices, Vector3::Constant(1.0F / 3.0F));
        faults += coverWeight * appearance_.colorError(*under, own);
    }
    return {.distance = gaps.maxCoeff(), .energy = 0.5F * facingOf(figure_.placesOf(face.points, 0)).norm() * faults};
}

float FaceMeter::foldOf(const Face& before, const Face& after) const {
    const Vector3 facing = facingOf(figure_.placesOf(after.points, 0));
    const float along = facing.dot(unitOrZero(facingOf(figure_.placesOf(before.points, 0))));
    return foldWeight * std::max(0.0F, 0.2F * facing.norm() - along);
}

} // namespace sinew::detail
