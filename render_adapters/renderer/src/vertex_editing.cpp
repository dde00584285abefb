#include "vertex_store.hpp"

#include <core/base/out_of_memory.hpp>
#include <core/data/validate_common.hpp>
#include <core/math/cofactors.hpp>
#include <render_adapters/primitives.hpp>

#include <algorithm>

namespace sinew {

using namespace detail;

namespace {

/// Of any scale; a vector without a direction gives 0.
Vector3 toUnitNormal(const Eigen::Vector3d& vector) {
    const double length = vector.norm();
    return length > 0.0 && std::isfinite(length) ? Vector3{(vector / length).cast<float>()} : Vector3::Zero();
}

void reverseWinding(VertexStore& store) {
    VertexArrays& arrays = store.working;
    if (has(store.options.format, VertexFormat::Indices)) {
        for (std::size_t first = 0; first + 2 < arrays.indices.size(); first += 3) {
            std::swap(arrays.indices[first + 1], arrays.indices[first + 2]);
        }
        return;
    }
    for (std::size_t attribute = 0; attribute < componentCounts.size(); ++attribute) {
        std::vector<float>& numbers = arrays.numbers[attribute];
        const std::size_t size = componentCounts[attribute];
        const bool byVertex = static_cast<Attribute>(attribute) != Attribute::FaceNormal;
        for (std::size_t first = 0; byVertex && first + 3 * size <= numbers.size(); first += 3 * size) {
            float* second = &numbers[first + size];
            std::swap_ranges(second, second + size, second + size);
        }
    }
}

} // namespace

Result<void> VertexBuffer::copy(const VertexBuffer& source, VertexFormat attributes) {
    return catchOutOfMemory({}, [&]() -> Result<void> {
        const VertexFormat storage = VertexFormat::Packed;
        if (!has(format() | storage, attributes) || !has(source.format() | storage, attributes)) {
            return badArgument("both vertex buffers must have every attribute that is copied");
        }
        const ReadLock from = source.read();
        const ReadLock own = read();
        const VertexArrays& theirs = source.store_->working;
        const std::size_t vertices = (has(attributes, VertexFormat::Position) ? from : own).positions().size();
        const std::size_t indices = (has(attributes, VertexFormat::Indices) ? from : own).indices().size();
        const std::size_t faces = (has(format(), VertexFormat::Indices) ? indices : vertices) / 3;
        for (std::size_t attribute = 0; attribute < componentCounts.size(); ++attribute) {
            const std::size_t given = theirs.numbers[attribute].size() / componentCounts[attribute];
            const std::size_t wanted = static_cast<Attribute>(attribute) == Attribute::FaceNormal ? faces : vertices;
            if (has(attributes, flagOf(attribute)) && given != wanted) {
                return badArgument("the source has ", given, " entries of an attribute, but the buffer needs ", wanted);
            }
        }
        SINEW_TRY(write().setCounts(vertices, indices));
        for (std::size_t attribute = 0; attribute < componentCounts.size(); ++attribute) {
            if (has(attributes, flagOf(attribute))) {
                store_->working.numbers[attribute] = theirs.numbers[attribute];
            }
        }
        if (has(attributes, VertexFormat::Indices)) {
            store_->working.indices = theirs.indices;
        }
        return {};
    });
}

Result<void> VertexBuffer::transform(const Matrix3x4& matrix) {
    return catchOutOfMemory({}, [&]() -> Result<void> {
        if (!isUsable(matrix)) {
            return badArgument("the vertex buffer's transform is not finite");
        }
        const WriteLock lock = write();
        for (Vector3& position : lock.positions()) {
            position = transformPoint(matrix, position);
        }
        const Linear forNormals = inverseTransposeUpToScale(matrix.leftCols<3>().cast<double>());
        for (const std::span<Vector3> normals : {lock.normals(), lock.faceNormals()}) {
            for (Vector3& normal : normals) {
                normal = toUnitNormal(forNormals * normal.cast<double>());
            }
        }
        if (isMirror(matrix) && primitive() == Primitive::Triangles) {
            reverseWinding(*store_);
        }
        return {};
    });
}

Result<void> VertexBuffer::recomputeNormals() {
    return catchOutOfMemory({}, [&]() -> Result<void> {
        if (primitive() != Primitive::Triangles) {
            return badArgument("only a buffer of triangles has normals to recompute");
        }
        const ReadLock contents = read();
        const std::span<const Vector3> positions = contents.positions();
        const std::span<const std::uint32_t> indices = contents.indices();
        SINEW_TRY(checkIndexRange(indices, positions.size()));
        const bool indexed = has(format(), VertexFormat::Indices);
        const WriteLock lock = write();
        std::vector<Eigen::Vector3d> sums(lock.normals().size(), Eigen::Vector3d::Zero());
        for (std::size_t face = 0; face < (indexed ? indices.size() : positions.size()) / 3; ++face) {
            const auto vertex = [&](std::size_t corner) {
                return indexed ? indices[3 * face + corner] : 3 * face + corner;
            };
            const auto point = [&](std::size_t corner) -> Eigen::Vector3d {
                return positions[vertex(corner)].cast<double>();
            };
            const Eigen::Vector3d area = (point(1) - point(0)).cross(point(2) - point(0));
            if (!lock.faceNormals().empty()) {
                lock.faceNormals()[face] = toUnitNormal(area);
            }
            for (std::size_t corner = 0; corner < 3 && !sums.empty() && area.allFinite(); ++corner) {
                sums[vertex(corner)] += area;
            }
        }
        std::transform(sums.begin(), sums.end(), lock.normals().begin(), toUnitNormal);
        return {};
    });
}

} // namespace sinew
