#pragma once

#include <sinew/core/math.hpp>
#include <sinew/core/result.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace sinew {

/// Numbers for each vertex that sinew passes on without using them, such as a second colour. Its views live as long as
/// the mesh.
struct CoreAttribute {
    std::string_view name;
    std::uint32_t width = 1;       ///< From 1 to 4.
    std::span<const float> values; ///< `width` numbers for each baked vertex.
};

/// Triangles with one material. The baker reorders vertices for speed, and splits those that need several normals or
/// tangents; everything here and in Physique is in the baked order.
class SINEW_API CoreSubmesh {
public:
    CoreSubmesh(const CoreSubmesh&) = delete;
    CoreSubmesh& operator=(const CoreSubmesh&) = delete;

    [[nodiscard]] std::size_t vertexCount() const noexcept;
    /// The vertices that the SubmeshData had: fewer than vertexCount() if the baker split some.
    [[nodiscard]] std::size_t sourceVertexCount() const noexcept;
    /// For each baked vertex, its index in the SubmeshData. The copies of a split vertex have the same.
    [[nodiscard]] std::span<const std::uint32_t> sourceVertices() const noexcept;
    /// Three for each triangle, at full detail, with the triangles in their original order.
    [[nodiscard]] std::span<const std::uint32_t> indices() const noexcept;

    [[nodiscard]] std::size_t uvSetCount() const noexcept;
    /// One for each baked vertex, with v = 0 at the image's top row; empty if there is no such set.
    [[nodiscard]] std::span<const Vector2> uvs(std::size_t set) const noexcept;
    /// RGBA; empty if the source had none.
    [[nodiscard]] std::span<const Vector4> colors() const noexcept;
    /// The custom vertex attributes, in the source's order; often none.
    [[nodiscard]] std::span<const CoreAttribute> attributes() const noexcept;
    /// The first attribute of that name, or ErrorCode::NotFound.
    [[nodiscard]] Result<CoreAttribute> findAttribute(std::string_view name) const;

    /// Whether skinning can give tangents: the source had them, or BakeOptions::tangentUvSet made them.
    [[nodiscard]] bool hasTangents() const noexcept;
    /// More than 0 for cloth.
    [[nodiscard]] std::size_t springCount() const noexcept;
    [[nodiscard]] std::size_t morphTargetCount() const noexcept;

    /// The number that CoreModel::material() turns into a material of the chosen set; -1 for none.
    [[nodiscard]] std::int32_t materialThread() const noexcept;
    /// JSON text that an artist or a tool attached to it, or empty.
    [[nodiscard]] std::string_view extras() const noexcept;

protected:
    CoreSubmesh() = default;
    ~CoreSubmesh() = default;
};

/// The unit that an instance attaches and detaches. Its CoreModel owns it; it never changes, so any thread may read it.
class SINEW_API CoreMesh {
public:
    CoreMesh(const CoreMesh&) = delete;
    CoreMesh& operator=(const CoreMesh&) = delete;

    [[nodiscard]] std::string_view name() const noexcept;
    /// The name of the glTF mesh, where name() is that of the node that shows it; otherwise empty.
    [[nodiscard]] std::string_view geometryName() const noexcept;
    [[nodiscard]] std::size_t submeshCount() const noexcept;
    /// Aborts, with a message, unless `index` is below submeshCount().
    [[nodiscard]] const CoreSubmesh& submesh(std::size_t index) const noexcept;

protected:
    CoreMesh() = default;
    ~CoreMesh() = default;
};

} // namespace sinew
