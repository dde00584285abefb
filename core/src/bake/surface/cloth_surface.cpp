#include "bake/surface/cloth_surface.hpp"
#include <core/math/ordered_math.hpp>

#include "bake/surface/cloth_seams.hpp"

namespace sinew::detail {
namespace {

template <typename T>
Result<void> keepFirst(Buffer<T>& kept, const Buffer<T>& items, std::size_t count, Allocator& allocator) {
    SINEW_TRY(allocate(kept, allocator, count, "cloth"));
    std::copy_n(items.begin(), count, kept.begin());
    return {};
}

class SurfaceBuilder {
public:
    explicit SurfaceBuilder(const SubmeshLayout& submesh) : submesh_(submesh), count_(submesh.source.size()) {}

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
        SINEW_TRY(keepFirst(surface.frames, frames_, frameCount_, allocator));
        SINEW_TRY(keepFirst(surface.edges, edges_, edgeCount_, allocator));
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

    [[nodiscard]] Vector3d restVector(std::uint32_t vertex, std::size_t firstRow = 0) const {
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
        Vector3d sum = Vector3d::Zero();
        forEachTriangle(vertex, [&](std::uint32_t /*first*/, std::uint32_t /*second*/, const Vector3d& normal) {
            sum += orderedDot(sum, normal) < 0.0 ? Vector3d{-normal} : normal; // a back side must not cancel the front
        });
        const double area = lengthOf(sum);
        if (!(area > 0.0)) {
            return;
        }
        const Vector3d up = sum / area;
        const Vector3d alongU = unitOrZero(up.cross(std::abs(up.x()) < 0.7 ? Vector3d::UnitX() : Vector3d::UnitY()));
        const Vector3d alongV = up.cross(alongU);
        Fan& fan = fans_[vertex];
        fan.firstEdge = edgeCount_;
        const auto add = [&](std::uint32_t neighbour, std::uint32_t opposite, double gain) {
            neighbour = owners_[neighbour];
            std::uint32_t& edge = fans_[neighbour].lastEdgeTo;
            if (edge < fan.firstEdge || edge >= edgeCount_ || edges_[edge].neighbour != neighbour) {
                edge = edgeCount_++;
                edges_[edge] = {neighbour, 0.0F, 0.0F};
            }
            const Vector3d across = restVector(opposite) - restVector(vertex);
            edges_[edge].u += static_cast<float>(gain * orderedDot(across, alongV));
            edges_[edge].v -= static_cast<float>(gain * orderedDot(across, alongU));
        };
        forEachTriangle(vertex, [&](std::uint32_t first, std::uint32_t second, const Vector3d& normal) {
            if (const double facing = orderedDot(normal, up); facing != 0.0) {
                add(first, second, std::copysign(1.0 / area, facing));
                add(second, first, -std::copysign(1.0 / area, facing));
            }
        });
        fan.endEdge = edgeCount_;
    }

    void addFrame(std::uint32_t vertex) {
        const Fan& fan = fans_[owners_[vertex]];
        Vector3d u = Vector3d::Zero();
        Vector3d v = Vector3d::Zero();
        for (std::uint32_t edge = fan.firstEdge; edge < fan.endEdge; ++edge) {
            const Vector3d along = restVector(edges_[edge].neighbour) - restVector(owners_[vertex]);
            u += double{edges_[edge].u} * along;
            v += double{edges_[edge].v} * along;
        }
        const double area = lengthOf(u.cross(v));
        if (!(area > 0.0 && std::isfinite(area))) {
            return;
        }
        u /= std::sqrt(area);
        v /= std::sqrt(area);
        const Vector3d up = u.cross(v);
        const Vector3d normal = unitOrZero(restVector(vertex, 3));
        ClothSurface::Frame& frame = frames_[frameCount_++];
        frame = {
            vertex, owners_[vertex], fan.firstEdge, fan.endEdge,
            Eigen::Vector4d{orderedDot(normal, u), orderedDot(normal, v), orderedDot(normal, up), 0.0}.cast<float>()};
        if (!submesh_.tangents.empty()) {
            const std::size_t lane = laneOfVertex(vertex, count_);
            const Vector3d tangent = unitOrZero(readVector(submesh_.tangents, lane).cast<double>());
            frame.tangent = {static_cast<float>(orderedDot(tangent, v.cross(up))),
                             static_cast<float>(orderedDot(tangent, up.cross(u))),
                             static_cast<float>(orderedDot(tangent, up)),
                             submesh_.tangents[lane / laneCount][3][lane % laneCount]};
        }
    }

    const SubmeshLayout& submesh_;
    std::size_t count_;
    Buffer<std::uint32_t> owners_; // whose fan each vertex shares
    Buffer<Fan> fans_;
    Buffer<std::uint32_t> nextCorners_; // of the same fan
    Buffer<ClothSurface::Edge> edges_;
    Buffer<ClothSurface::Frame> frames_;
    std::uint32_t edgeCount_ = 0;
    std::uint32_t frameCount_ = 0;
};

} // namespace

Result<void> addClothSurfaces(BakedMesh& mesh, Allocator& allocator) {
    for (BakedSubmesh& submesh : mesh.submeshes) {
        if (!submesh.springs.empty()) {
            Result<ClothSurface> surface = SurfaceBuilder{submesh}.build(allocator);
            SINEW_TRY(surface);
            submesh.clothSurface = std::move(*surface);
        }
    }
    return {};
}

} // namespace sinew::detail
