#pragma once

#include <sinew/core/math.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace sinew {

/// Triangles with one material. The baker reorders vertices for speed; everything here and in Physique
/// is in the baked order.
class SINEW_API CoreSubmesh {
public:
    CoreSubmesh(const CoreSubmesh&) = delete;
    CoreSubmesh& operator=(const CoreSubmesh&) = delete;

    [[nodiscard]] std::size_t vertexCount() const noexcept;
    /// For each baked vertex, its index in the SubmeshData.
    [[nodiscard]] std::span<const std::uint32_t> sourceVertices() const noexcept;
    /// Three for each triangle, at full detail, with the triangles in their original order.
    [[nodiscard]] std::span<const std::uint32_t> indices() const noexcept;

    [[nodiscard]] std::size_t uvSetCount() const noexcept;
    /// Empty if there is no such set.
    [[nodiscard]] std::span<const Vector2> uvs(std::size_t set) const noexcept;
    /// RGBA; empty if the source had none.
    [[nodiscard]] std::span<const Vector4> colors() const noexcept;

    /// Whether the source had them, or BakeOptions::tangentUvSet made them.
    [[nodiscard]] bool hasTangents() const noexcept;
    /// More than 0 for cloth.
    [[nodiscard]] std::size_t springCount() const noexcept;
    [[nodiscard]] std::size_t morphTargetCount() const noexcept;

    /// For CoreModel::material(); -1 for none.
    [[nodiscard]] std::int32_t materialThread() const noexcept;

protected:
    CoreSubmesh() = default;
    ~CoreSubmesh() = default;
};

/// The unit that an instance attaches and detaches.
class SINEW_API CoreMesh {
public:
    CoreMesh(const CoreMesh&) = delete;
    CoreMesh& operator=(const CoreMesh&) = delete;

    [[nodiscard]] std::string_view name() const noexcept;
    [[nodiscard]] std::size_t submeshCount() const noexcept;
    /// `index` must be below submeshCount().
    [[nodiscard]] const CoreSubmesh& submesh(std::size_t index) const noexcept;

protected:
    CoreMesh() = default;
    ~CoreMesh() = default;
};

} // namespace sinew
