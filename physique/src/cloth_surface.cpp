#include "cloth_surface.hpp"

#include "cloth_seams.hpp"
#include "ordered_math.hpp"
#include "skin_kernels.hpp"
#include "surface/directions.hpp"

namespace sinew::detail {
namespace {

// Four vertices are finished at once, one in each lane, since three roots and a division cost the same for one.
using Quad = Eigen::Array4f;
using Triples = std::array<Quad, 3>;
using Four = Eigen::Matrix4f; // a padded vector in each column

inline Triples triplesOf(Four vectors) {
    vectors.transposeInPlace();
    return {vectors.col(0), vectors.col(1), vectors.col(2)};
}

inline Triples cross(const Triples& a, const Triples& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Triples mixed(const Quad& ofA, const Triples& a, const Quad& ofB, const Triples& b) {
    return {ofA * a[0] + ofB * b[0], ofA * a[1] + ofB * b[1], ofA * a[2] + ofB * b[2]};
}

inline Quad squaresOf(const Triples& a) {
    return a[0] * a[0] + a[1] * a[1] + a[2] * a[2];
}

/// Eigen's own roots are approximate, and differ between processors.
inline Quad roots(Quad squares) {
    for (float& value : squares) {
        value = std::sqrt(value);
    }
    return squares;
}

/// Calls visit(lane, xyz) with each direction at unit length, but for those that have vanished or overflowed.
template <typename Visit>
inline void forEachUnit(const Triples& directions, std::ptrdiff_t lanes, const Visit& visit) {
    const Quad squares = squaresOf(directions);
    const Quad shrink = roots(squares).inverse();
    Four units;
    for (int axis = 0; axis < 3; ++axis) {
        units.col(axis) = directions[axis] * shrink;
    }
    units.col(3) = squares;
    units.transposeInPlace();
    for (int lane = 0; lane < lanes; ++lane) {
        if (units(3, lane) > 1e-36F && units(3, lane) < 1e36F) {
            visit(lane, units.col(lane).data());
        }
    }
}

template <typename T>
Result<void> keepFirst(Buffer<T>& kept, const Buffer<T>& items, std::size_t count, Allocator& allocator) {
    SINEW_TRY(allocate(kept, allocator, count, "cloth"));
    std::copy_n(items.begin(), count, kept.begin());
    return {};
}

} // namespace

class ClothSurface::Builder {
public:
    explicit Builder(const SubmeshLayout& submesh) : submesh_(submesh), count_(submesh.source.size()) {}

    Result<ClothSurface> build(Allocator& allocator) {
        SINEW_TRY(allocate(fans_, allocator, count_, "cloth"));
        SINEW_TRY(allocate(nextCorners_, allocator, submesh_.triangles.size(), "cloth"));
        SINEW_TRY(allocate(edges_, allocator, 2 * submesh_.triangles.size(), "cloth"));
        SINEW_TRY(allocate(frames_, allocator, count_, "cloth"));
        SINEW_TRY(findSeamOwners(submesh_, owners_, allocator));
        linkCorners();
        for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
            if (fans_[vertex].moves) {
                addEdges(vertex);
            }
        }
        for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
            addFrame(vertex);
        }
        ClothSurface surface;
        SINEW_TRY(keepFirst(surface.frames_, frames_, frameCount_, allocator));
        SINEW_TRY(keepFirst(surface.edges_, edges_, edgeCount_, allocator));
        return surface;
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// The triangles round a vertex.
    struct Fan {
        std::uint32_t firstCorner = none;
        std::uint32_t firstEdge = 0;
        std::uint32_t endEdge = 0;
        std::uint32_t lastEdgeTo = 0; // the last edge that was made to this vertex
        bool moves = false;
    };

    [[nodiscard]] Wide restVector(std::uint32_t vertex, std::size_t firstRow = 0) const {
        return readVector(submesh_.blocks, laneOfVertex(vertex, count_), firstRow).cast<double>();
    }

    void linkCorners() {
        for (std::uint32_t corner = 0; corner < submesh_.triangles.size(); ++corner) {
            Fan& fan = fans_[owners_[submesh_.triangles[corner]]];
            nextCorners_[corner] = std::exchange(fan.firstCorner, corner);
            for (const std::uint32_t vertex : submesh_.triangles.subspan(corner - corner % 3, 3)) {
                fan.moves = fan.moves || submesh_.clothWeights[vertex] > 0.0F;
            }
        }
    }

    /// Calls visit(first, second, areaNormal) with the other two vertices of each triangle.
    template <typename Visit>
    void forEachTriangle(std::uint32_t vertex, const Visit& visit) const {
        for (std::uint32_t corner = fans_[vertex].firstCorner; corner != none; corner = nextCorners_[corner]) {
            const std::uint32_t first = submesh_.triangles[corner - corner % 3 + (corner + 1) % 3];
            const std::uint32_t second = submesh_.triangles[corner - corner % 3 + (corner + 2) % 3];
            visit(first, second, areaNormal({restVector(vertex), restVector(first), restVector(second)}));
        }
    }

    /// The weights give the mean, by area, of the triangles' derivatives along two axes of the fan's plane.
    void addEdges(std::uint32_t vertex) {
        Wide sum = Wide::Zero();
        forEachTriangle(vertex, [&](std::uint32_t /*first*/, std::uint32_t /*second*/, const Wide& normal) {
            sum += wideDot(sum, normal) < 0.0 ? Wide{-normal} : normal; // a back side must not cancel the front
        });
        const double area = wideLength(sum);
        if (!(area > 0.0)) {
            return;
        }
        const Wide up = sum / area;
        const Wide alongU = unitOrZero(up.cross(std::abs(up.x()) < 0.7 ? Wide::UnitX() : Wide::UnitY()));
        const Wide alongV = up.cross(alongU);
        Fan& fan = fans_[vertex];
        fan.firstEdge = edgeCount_;
        const auto add = [&](std::uint32_t neighbour, std::uint32_t opposite, double gain) {
            neighbour = owners_[neighbour];
            std::uint32_t& edge = fans_[neighbour].lastEdgeTo;
            if (edge < fan.firstEdge || edge >= edgeCount_ || edges_[edge].neighbour != neighbour) {
                edge = edgeCount_++;
                edges_[edge] = {neighbour, 0.0F, 0.0F};
            }
            const Wide across = restVector(opposite) - restVector(vertex);
            edges_[edge].u += static_cast<float>(gain * wideDot(across, alongV));
            edges_[edge].v -= static_cast<float>(gain * wideDot(across, alongU));
        };
        forEachTriangle(vertex, [&](std::uint32_t first, std::uint32_t second, const Wide& normal) {
            if (const double facing = wideDot(normal, up); facing != 0.0) {
                add(first, second, std::copysign(1.0 / area, facing));
                add(second, first, -std::copysign(1.0 / area, facing));
            }
        });
        fan.endEdge = edgeCount_;
    }

    void addFrame(std::uint32_t vertex) {
        const Fan& fan = fans_[owners_[vertex]];
        Wide u = Wide::Zero();
        Wide v = Wide::Zero();
        for (std::uint32_t edge = fan.firstEdge; edge < fan.endEdge; ++edge) {
            const Wide along = restVector(edges_[edge].neighbour) - restVector(owners_[vertex]);
            u += double{edges_[edge].u} * along;
            v += double{edges_[edge].v} * along;
        }
        const double area = wideLength(u.cross(v));
        if (!(area > 0.0 && std::isfinite(area))) {
            return;
        }
        u /= std::sqrt(area);
        v /= std::sqrt(area);
        const Wide up = u.cross(v);
        const Wide normal = unitOrZero(restVector(vertex, 3));
        Frame& frame = frames_[frameCount_++];
        frame = {vertex, owners_[vertex], fan.firstEdge, fan.endEdge,
                 Eigen::Vector4d{wideDot(normal, u), wideDot(normal, v), wideDot(normal, up), 0.0}.cast<float>()};
        if (!submesh_.tangents.empty()) {
            const std::size_t lane = laneOfVertex(vertex, count_);
            const Wide tangent = unitOrZero(readVector(submesh_.tangents, lane).cast<double>());
            frame.tangent = {
                static_cast<float>(wideDot(tangent, v.cross(up))), static_cast<float>(wideDot(tangent, up.cross(u))),
                static_cast<float>(wideDot(tangent, up)), submesh_.tangents[lane / laneCount][3][lane % laneCount]};
        }
    }

    const SubmeshLayout& submesh_;
    std::size_t count_;
    Buffer<std::uint32_t> owners_; // whose fan each vertex shares
    Buffer<Fan> fans_;
    Buffer<std::uint32_t> nextCorners_; // of the same fan
    Buffer<Edge> edges_;
    Buffer<Frame> frames_;
    std::uint32_t edgeCount_ = 0;
    std::uint32_t frameCount_ = 0;
};

Result<ClothSurface> ClothSurface::create(const SubmeshLayout& submesh, Allocator& allocator) {
    return Builder{submesh}.build(allocator);
}

// The matrix of columns u, v and their normal, at the length of their geometric mean, takes the tangent along. Its
// inverse transpose takes the normal, so the two stay at the angle that they had.
void ClothSurface::write(std::span<const Vector4> points, bool mirrored, const SkinTargets& targets,
                         std::size_t firstVertex, std::size_t count) const noexcept {
    const VertexStream normals = targets.normals;
    const VertexStream tangents = targets.tangents;
    const Edge* edges = edges_.data();
    const float side = mirrored ? -1.0F : 1.0F;
    const Frame* end = std::ranges::lower_bound(frames_, count, {}, &Frame::vertex);
    for (const Frame* first = frames_.begin(); first < end; first += std::min<std::ptrdiff_t>(4, end - first)) {
        const std::ptrdiff_t lanes = std::min<std::ptrdiff_t>(4, end - first);
        const auto frameAt = [&](std::ptrdiff_t lane) -> const Frame& { return first[std::min(lane, lanes - 1)]; };
        Four alongU;
        Four alongV;
        Four rest;
        for (int lane = 0; lane < 4; ++lane) {
            const Frame& frame = frameAt(lane);
            const Eigen::Vector4f centre = points[frame.centre];
            Eigen::Vector4f sumU = Eigen::Vector4f::Zero();
            Eigen::Vector4f sumV = Eigen::Vector4f::Zero();
            for (const Edge& edge : std::span{edges + frame.firstEdge, edges + frame.endEdge}) {
                const Eigen::Vector4f along = points[edge.neighbour] - centre;
                sumU += edge.u * along;
                sumV += edge.v * along;
            }
            alongU.col(lane) = sumU;
            alongV.col(lane) = sumV;
            rest.col(lane) = frame.normal;
        }
        const Triples u = triplesOf(alongU);
        const Triples v = triplesOf(alongV);
        const Triples up = cross(u, v);
        const Quad size = roots(roots(squaresOf(up)));
        if (normals.data != nullptr) {
            const Triples own = triplesOf(rest);
            const Triples bent = cross(up, mixed(own[1], u, -own[0], v));
            forEachUnit(mixed(Quad::Ones(), bent, side * own[2] * size, up), lanes, [&](int lane, const float* normal) {
                std::memcpy(elementOf(normals, firstVertex + first[lane].vertex), normal, sizeof(Vector3));
            });
        }
        if (tangents.data != nullptr) {
            for (int lane = 0; lane < 4; ++lane) {
                rest.col(lane) = frameAt(lane).tangent;
            }
            const Triples own = triplesOf(rest);
            forEachUnit(mixed(size, mixed(own[0], u, own[1], v), side * own[2], up), lanes,
                        [&](int lane, const float* tangent) {
                            const Vector4 whole{tangent[0], tangent[1], tangent[2], side * first[lane].tangent.w()};
                            std::memcpy(elementOf(tangents, firstVertex + first[lane].vertex), whole.data(),
                                        sizeof(whole));
                        });
        }
    }
}

} // namespace sinew::detail
