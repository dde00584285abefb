#include "pipeline/lod/surface_samples.hpp"

#include "pipeline/lod/silhouettes.hpp"
#include "pipeline/lod/triangle_tree.hpp"

#include <core/math/ordered_math.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace sinew::detail {
namespace {

std::vector<Corners> trianglesOf(std::span<const Face> faces) {
    std::vector<Corners> triangles(faces.size());
    std::ranges::transform(faces, triangles.begin(), &Face::points);
    return triangles;
}

class SurfaceSampler {
public:
    SurfaceSampler(const Figure& figure, const Appearance& appearance, std::span<const Face> faces)
        : figure_(figure), appearance_(appearance), faces_(faces), whole_(figure, trianglesOf(faces)),
          samples_(faces.size()) {}

    std::vector<std::vector<Sample>> take() {
        const float spreadSamples = std::min(8.0F * static_cast<float>(faces_.size()), 12'000.0F);
        float allArea = 0.0F;
        for (const Face& face : faces_) {
            allArea += areaOf(face);
        }
        for (std::size_t first = 0, end = 0; first < faces_.size(); first = end) {
            while (end < faces_.size() && meshOf(end) == meshOf(first)) {
                ++end;
            }
            const TriangleTree tree{figure_, trianglesOf(faces_.subspan(first, end - first))};
            cells_.clear();
            for (std::size_t face = first; face < end; ++face) {
                spreadOver(face, allArea / spreadSamples, tree);
                for (int corner = 0; corner < 3; ++corner) {
                    addCorner(face, corner);
                }
            }
        }
        addOutlines();
        return std::move(samples_);
    }

private:
    static constexpr float lift = 1e-4F; // of a ray, off the surface that it leaves

    [[nodiscard]] std::uint32_t meshOf(std::size_t face) const { return figure_.parts[faces_[face].part].mesh; }

    [[nodiscard]] float areaOf(const Face& face) const {
        return 0.5F * facingOf(figure_.placesOf(face.points, 0)).norm();
    }

    [[nodiscard]] Vector3 placeOf(std::size_t face, const Vector3& shares, std::size_t pose) const {
        const Triangle corners = figure_.placesOf(faces_[face].points, pose);
        return shares[0] * corners[0] + shares[1] * corners[1] + shares[2] * corners[2];
    }

    Sample& add(std::size_t face, const Vector3& shares, std::size_t pose) {
        return samples_[face].emplace_back(
            Sample{.place = placeOf(face, shares, pose),
                   .pose = static_cast<std::uint32_t>(pose),
                   .look = appearance_.lookAt(faces_[face].part, faces_[face].vertices, shares)});
    }

    void spreadOver(std::size_t face, float areaEach, const TriangleTree& tree) {
        const Vector3 normal = normalOf(faces_[face]);
        if (isZero(normal) || !(areaEach > 0.0F)) {
            return;
        }
        for (owed_ += areaOf(faces_[face]) / areaEach; owed_ >= 0.5F; owed_ -= 1.0F) {
            // Roberts's sequence, folded into the triangle.
            ++turn_;
            const auto u = static_cast<float>(std::fmod(0.7548776662 * static_cast<double>(turn_), 1.0));
            const auto v = static_cast<float>(std::fmod(0.5698402910 * static_cast<double>(turn_), 1.0));
            const Vector3 shares =
                u + v < 1.0F ? Vector3{u, v, 1.0F - u - v} : Vector3{1.0F - u, 1.0F - v, u + v - 1.0F};
            Sample& sample = add(face, shares, turn_ % figure_.bodyPoses);
            const Vector3 place = placeOf(face, shares, 0);
            sample.area = areaEach * exposureOf(place, normal, tree);
            findWhatLiesBeneath(sample, place, normal);
        }
    }

    /// The share of rays that get away, on the side where more do. Another pose may bare what the rest pose hides, so
    /// it is never 0, and a mesh may be worn without the others, so those hide it only in part.
    [[nodiscard]] float exposureOf(const Vector3& place, const Vector3& normal, const TriangleTree& ownMesh) const {
        constexpr std::size_t rays = 4;
        constexpr float length = 4.0F;
        const Vector3 across = normal.unitOrthogonal();
        const Vector3 along = normal.cross(across);
        float most = 0.0F;
        for (const float side : {1.0F, -1.0F}) {
            const Vector3 from = place + side * lift * normal;
            float free = 0.0F;
            for (std::size_t ray = 0; ray < rays && most < 0.5F; ++ray) {
                const Vector3 own = spreadDirection(7 * ray + turn_ % 7, 7 * rays);
                const Vector3 direction = own.x() * across + own.y() * along + side * own.z() * normal;
                free += !whole_.cast(from, direction, length)   ? 1.0F
                        : ownMesh.cast(from, direction, length) ? 0.0F
                                                                : 0.3F;
            }
            most = std::max(most, free / rays);
        }
        return std::max(most, 0.05F);
    }

    void findWhatLiesBeneath(Sample& sample, const Vector3& place, const Vector3& normal) const {
        constexpr float deepest = 0.05F;
        const auto hit = whole_.cast(place - lift * normal, -normal, deepest);
        if (hit && normalOf(faces_[hit->triangle]).dot(normal) > 0.0F) {
            const Face& face = faces_[hit->triangle];
            sample.clearance = hit->distance + lift;
            sample.contrast =
                appearance_.colorError(sample.look, appearance_.lookAt(face.part, face.vertices, hit->shares));
        }
    }

    void addOutlines() {
        std::vector<Corners> sides;
        std::vector<std::size_t> faceOf; // by side
        for (std::size_t face = 0; face < faces_.size(); ++face) {
            figure_.appendSides(faces_[face].part, faces_[face].points, sides);
            faceOf.resize(sides.size(), face);
        }
        for (OutlinePoint point : sampleOutlines(figure_, sides)) {
            const std::size_t face = faceOf[point.triangle];
            if (sides[point.triangle] != faces_[face].points) {
                std::swap(point.shares.y(), point.shares.z());
            }
            Sample& sample = add(face, point.shares, point.pose);
            sample.outline = point.length;
            sample.view = point.direction;
        }
    }

    /// Of its front, in the rest pose.
    [[nodiscard]] Vector3 normalOf(const Face& face) const {
        return (figure_.parts[face.part].mirrored ? -1.0F : 1.0F) *
               stableUnitOrZero(facingOf(figure_.placesOf(face.points, 0)));
    }

    /// A dense mesh has more points than are needed, so a small cell has one.
    void addCorner(std::size_t face, int corner) {
        constexpr float cellsPerSize = 256.0F;
        const std::uint32_t point = faces_[face].points[corner];
        const Vector3& atRest = figure_.poses[0][point];
        const Eigen::Array3i cell = (cellsPerSize * atRest).array().floor().cast<int>();
        if (!cells_.insert({cell.x(), cell.y(), cell.z()}).second) {
            return;
        }
        Sample& sample = add(face, Vector3::Unit(corner), ++turn_ % figure_.bodyPoses);
        if (!figure_.parts[faces_[face].part].submesh->morphTargets.empty()) {
            sample.vertex = faces_[face].vertices[corner];
        }
    }

    const Figure& figure_;
    const Appearance& appearance_;
    std::span<const Face> faces_;
    TriangleTree whole_;
    std::vector<std::vector<Sample>> samples_;
    std::set<std::array<int, 3>> cells_;
    std::size_t turn_ = 0;
    float owed_ = 0.0F; // samples, for the area so far
};

} // namespace

std::vector<std::vector<Sample>> sampleSurface(const Figure& figure, const Appearance& appearance,
                                               std::span<const Face> faces) {
    return SurfaceSampler{figure, appearance, faces}.take();
}

} // namespace sinew::detail
