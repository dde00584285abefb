#include "bake/surface/tangent_groups.hpp"
#include <core/math/trigonometry.hpp>

#include "bake/surface/morph_offsets.hpp"
#include "base/disjoint_sets.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

/// A triangle's edges from its first corner, in the texture.
struct UvEdges {
    UvEdges(const TextureMapping& mapping, const std::uint32_t* vertices)
        : first(mapping.uv(vertices[1]).cast<double>() - mapping.uv(vertices[0]).cast<double>()),
          second(mapping.uv(vertices[2]).cast<double>() - mapping.uv(vertices[0]).cast<double>()) {}

    /// 1 if the corners run from u towards v, -1 if the other way, and 0 if they lie on a line.
    [[nodiscard]] int winding() const {
        const double area = first.x() * second.y() - second.x() * first.y();
        // Relative to the triangle's size in the texture, or a dense mesh would lose all its triangles here.
        return area * area <= 1e-12 * first.squaredNorm() * second.squaredNorm() ? 0 : (area > 0.0 ? 1 : -1);
    }

    Eigen::Vector2d first;
    Eigen::Vector2d second;
};

bool hasCoincidentCorners(const Triangle3d& places) {
    return places[0] == places[1] || places[1] == places[2] || places[2] == places[0];
}

std::uint32_t nextCorner(std::uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// For each key, the first place that holds an equal one.
template <typename Key>
std::vector<std::uint32_t> firstEquals(std::vector<std::pair<Key, std::uint32_t>> placedKeys) {
    std::sort(placedKeys.begin(), placedKeys.end());
    std::vector<std::uint32_t> firsts(placedKeys.size());
    for (std::size_t at = 0, first = 0; at < placedKeys.size(); ++at) {
        first = placedKeys[at].first == placedKeys[first].first ? first : at;
        firsts[placedKeys[at].second] = placedKeys[first].second;
    }
    return firsts;
}

class CornerGrouper {
public:
    CornerGrouper(const SubmeshData& data, std::size_t uvSet)
        : data_(data), mapping_(data, uvSet), points_(weldVertices()), edges_(findEdges()),
          cornersOfEdge_(edges_, edges_.size()), handedness_(data.indices.size() / 3), collapsed_(handedness_.size()),
          parents_(data.indices.size()), groups_(parents_) {
        for (std::size_t triangle = 0; triangle < handedness_.size(); ++triangle) {
            const Triangle3d places = restTriangle(data, data.indices, triangle);
            collapsed_[triangle] = hasCoincidentCorners(places);
            handedness_[triangle] = collapsed_[triangle] ? 0 : mapping_.handedness(&data.indices[3 * triangle], places);
        }
        spreadHandedness();
        joinAcrossEdges();
    }

    TangentGroups sumGroups() {
        TangentGroups found{{TangentGroup{}}, std::vector<CornerLabel>(parents_.size()), {}};
        for (std::uint32_t triangle = 0; triangle < handedness_.size(); ++triangle) {
            const Triangle3d places = restTriangle(data_, data_.indices, triangle);
            const Vector3d alongU = mapping_.alongU(&data_.indices[3 * triangle], places);
            for (std::uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
                if (groups_.find(corner) == corner) {
                    found.ofCorner[corner] = found.groups.size();
                    found.groups.push_back({.handedness = handedness_[triangle]});
                }
                found.ofCorner[corner] = found.ofCorner[groups_.find(corner)];
                const Vector3d normal = unitOrZero(data_.normals[data_.indices[corner]].cast<double>());
                found.groups[static_cast<std::size_t>(found.ofCorner[corner])].sum +=
                    cornerTangent(alongU, places, corner % 3, normal);
            }
        }
        found.spare.resize(points_.size());
        for (std::uint32_t corner = 0; corner < parents_.size(); ++corner) {
            CornerLabel& group = found.ofCorner[corner];
            group = lengthOf(found.groups[static_cast<std::size_t>(group)].sum) > tangentEpsilon ? group : anyCopy;
            std::uint32_t& spare = found.spare[pointAt(corner)];
            spare = spare != 0 ? spare : static_cast<std::uint32_t>(group);
        }
        for (std::size_t vertex = 0; vertex < points_.size(); ++vertex) {
            found.spare[vertex] = found.spare[points_[vertex]];
        }
        return found;
    }

private:
    [[nodiscard]] std::vector<std::uint32_t> weldVertices() const {
        std::vector<std::pair<std::array<float, 8>, std::uint32_t>> keys(data_.positions.size());
        for (std::uint32_t vertex = 0; vertex < keys.size(); ++vertex) {
            const Vector3& place = data_.positions[vertex];
            const Vector3& normal = data_.normals[vertex];
            const Vector2 uv = mapping_.uv(vertex);
            keys[vertex] = {{place.x(), place.y(), place.z(), normal.x(), normal.y(), normal.z(), uv.x(), uv.y()},
                            vertex};
        }
        return firstEquals(std::move(keys));
    }

    [[nodiscard]] std::uint32_t pointAt(std::uint32_t corner) const { return points_[data_.indices[corner]]; }

    [[nodiscard]] std::vector<std::uint32_t> findEdges() const {
        std::vector<std::pair<std::uint64_t, std::uint32_t>> keys(data_.indices.size());
        for (std::uint32_t corner = 0; corner < keys.size(); ++corner) {
            const auto [low, high] = std::minmax({pointAt(corner), pointAt(nextCorner(corner))});
            keys[corner] = {std::uint64_t{low} << 32U | high, corner};
        }
        return firstEquals(std::move(keys));
    }

    /// A triangle whose UVs have no area sides with the nearest one that has.
    void spreadHandedness() {
        std::vector<std::uint32_t> queue;
        for (std::uint32_t triangle = 0; triangle < handedness_.size(); ++triangle) {
            if (handedness_[triangle] != 0) {
                queue.push_back(triangle);
            }
        }
        std::vector<bool> crossed(edges_.size());
        for (std::size_t next = 0; next < queue.size() && queue.size() < handedness_.size(); ++next) {
            for (const std::uint32_t edge : std::span{edges_}.subspan(3 * queue[next], 3)) {
                for (const std::uint32_t corner : cornersOfEdge_[edge].first(crossed[edge] ? 0 : sharers(edge))) {
                    if (handedness_[corner / 3] == 0 && !collapsed_[corner / 3]) {
                        handedness_[corner / 3] = handedness_[queue[next]];
                        queue.push_back(corner / 3);
                    }
                }
                crossed[edge] = true;
            }
        }
    }

    [[nodiscard]] std::size_t sharers(std::uint32_t edge) const { return cornersOfEdge_[edge].size(); }

    /// Neighbours run along their edge in opposite ways. Where more than two meet, they pair off in their order.
    void joinAcrossEdges() {
        std::array<std::vector<std::uint32_t>, 2> ways;
        for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
            std::ranges::for_each(ways, [](std::vector<std::uint32_t>& way) { way.clear(); });
            for (const std::uint32_t corner : cornersOfEdge_[edge]) {
                if (handedness_[corner / 3] != 0) {
                    ways[pointAt(corner) == pointAt(edge) ? 0 : 1].push_back(corner);
                }
            }
            for (std::size_t pair = 0; pair < std::min(ways[0].size(), ways[1].size()); ++pair) {
                const std::uint32_t forth = ways[0][pair];
                const std::uint32_t back = ways[1][pair];
                if (handedness_[forth / 3] == handedness_[back / 3]) {
                    groups_.join(forth, nextCorner(back));
                    groups_.join(nextCorner(forth), back);
                }
            }
        }
    }

    const SubmeshData& data_;
    TextureMapping mapping_;
    std::vector<std::uint32_t> points_; // by vertex: the first that is equal to it
    std::vector<std::uint32_t> edges_;  // by corner: names the edge from it to the next
    Buckets cornersOfEdge_;
    std::vector<int> handedness_; // by triangle
    std::vector<bool> collapsed_;
    std::vector<std::uint32_t> parents_;
    DisjointSets groups_; // of corners
};

} // namespace

TextureMapping::TextureMapping(const SubmeshData& data, std::size_t uvSet)
    : normals_(data.normals), uvs_(uvSet < data.uvSets.size() ? data.uvSets[uvSet] : std::span<const Vector2>{}) {}

Vector3d TextureMapping::alongU(const std::uint32_t* vertices, const Triangle3d& places) const {
    const UvEdges edges{*this, vertices};
    const double sign = hasCoincidentCorners(places) ? 0 : edges.winding();
    return sign * ((places[1] - places[0]) * edges.second.y() - (places[2] - places[0]) * edges.first.y());
}

int TextureMapping::handedness(const std::uint32_t* vertices, const Triangle3d& places) const {
    // A mesh that its bones mirror is wound against its normals.
    const Vector3d facing = areaNormal(places);
    const bool reversed = std::all_of(vertices, vertices + 3, [&](std::uint32_t vertex) {
        return orderedDot(facing, normals_[vertex].cast<double>()) < 0.0;
    });
    return UvEdges{*this, vertices}.winding() * (reversed ? 1 : -1);
}

Vector3d cornerTangent(const Vector3d& alongU, const Triangle3d& places, std::size_t corner, const Vector3d& normal) {
    const auto flattened = [&](const Vector3d& vector) {
        return unitOrZero(projectOntoPlane(vector, normal), tangentEpsilon * lengthOf(vector));
    };
    const Vector3d toNext = flattened(places[(corner + 1) % 3] - places[corner]);
    const Vector3d toPrevious = flattened(places[(corner + 2) % 3] - places[corner]);
    return arcCosine(orderedDot(toNext, toPrevious)) * flattened(alongU);
}

TangentGroups groupCorners(const SubmeshData& data, std::size_t uvSet) {
    return CornerGrouper{data, uvSet}.sumGroups();
}

} // namespace sinew::detail
