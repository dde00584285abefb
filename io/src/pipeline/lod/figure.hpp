#pragma once

#include <sinew/core/model_data.hpp>

#include <array>
#include <cmath>
#include <compare>
#include <numeric>
#include <span>

namespace sinew::detail {

using Indices = std::vector<std::uint32_t>;
using Corners = std::array<std::uint32_t, 3>;
using Triangle = std::array<Vector3, 3>;

struct TrialPose;

struct SubmeshPlace {
    std::uint32_t mesh = 0;
    std::uint32_t submesh = 0;

    std::strong_ordering operator<=>(const SubmeshPlace&) const = default;
};

/// Some submeshes as bare geometry in a few poses. Vertices that lie together in all of those are one point, whatever
/// their submeshes and attributes. Lengths are shares of the figure's size.
struct Figure {
    struct Part {
        const SubmeshData* submesh = nullptr;
        std::uint32_t mesh = 0;
        bool attached = true;
        const MaterialData* material = nullptr; // in the first set
        bool mirrored = false;                  // its triangles' fronts are their clockwise sides
        Indices points;                         // by vertex

        [[nodiscard]] bool isTwoSided() const { return material != nullptr && material->surface.twoSided; }
    };

    Figure(const ModelData& data, std::span<const SubmeshPlace> members);

    [[nodiscard]] std::size_t pointCount() const { return poses.front().size(); }
    [[nodiscard]] Triangle placesOf(const Corners& points, std::size_t pose) const {
        return {poses[pose][points[0]], poses[pose][points[1]], poses[pose][points[2]]};
    }
    /// Adds a triangle of a part once for each side that is drawn, wound counter-clockwise from there.
    void appendSides(std::size_t part, const Corners& points, std::vector<Corners>& sides) const;
    /// Adds the points of some triangles of a part to `triangles`.
    void appendPoints(std::size_t part, const Indices& indices, std::vector<Corners>& triangles) const;

    std::vector<Part> parts;                 // one for each member
    std::vector<std::vector<Vector3>> poses; // each point's place; the rest pose comes first
    std::size_t bodyPoses = 0;               // those after these differ from the rest pose only by morphs
    UpAxis up;
    float size = 1.0F; // the longest side of what is attached, at rest and in model units
};

/// Of every vertex of those submeshes.
std::vector<Vector3> placesIn(const ModelData& data, std::span<const SubmeshPlace> members, const TrialPose& pose);

/// Mixes the whole number nearest to `cell` into a hash.
inline std::uint64_t withCell(std::uint64_t hash, double cell) {
    return (hash ^ hash >> 29U ^ static_cast<std::uint64_t>(std::llround(cell))) * 0x9E3779B97F4A7C15U + 1;
}

/// Twice as long as its area.
inline Vector3 facingOf(const Triangle& corners) {
    return (corners[1] - corners[0]).cross(corners[2] - corners[0]);
}

inline Vector3 facingOf(const SubmeshData& submesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return (submesh.positions[b] - submesh.positions[a]).cross(submesh.positions[c] - submesh.positions[a]);
}

/// Each vertex's triangles as one area normal. Unlike the submesh's own normals, these exist and face as it is wound.
std::vector<Vector3> facingsOf(const SubmeshData& submesh);

/// Whether a UV set shows its image mirrored on a triangle.
inline bool isMirroredIn(const std::vector<Vector2>& uvs, const std::uint32_t* corners) {
    const Vector2 first = uvs[corners[1]] - uvs[corners[0]];
    const Vector2 second = uvs[corners[2]] - uvs[corners[0]];
    return first.x() * second.y() - second.x() * first.y() < -1e-6F * first.norm() * second.norm();
}

/// Numbers in sets that can be joined.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

    std::uint32_t find(std::uint32_t item) {
        while (parents_[item] != item) {
            parents_[item] = parents_[parents_[item]];
            item = parents_[item];
        }
        return item;
    }
    void join(std::uint32_t one, std::uint32_t other) {
        const std::uint32_t root = find(other);
        parents_[find(one)] = root;
    }

private:
    Indices parents_;
};

} // namespace sinew::detail
