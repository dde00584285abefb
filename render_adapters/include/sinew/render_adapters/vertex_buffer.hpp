#pragma once

#include <sinew/core/result.hpp>
#include <sinew/render_adapters/render_state.hpp>

#include <memory>
#include <span>
#include <vector>

// Xlib defines this as a number.
#pragma push_macro("None")
#undef None

namespace sinew {

namespace detail {
struct VertexStore;
} // namespace detail

/// Flags, joined with `|`.
enum class VertexFormat : std::uint16_t {
    None = 0,
    Position = 1,
    Normal = 2,
    FaceNormal = 4, ///< One for each triangle. Without vertex normals, they light it flat.
    Uv0 = 8,
    Uv1 = 16,       ///< For the lightmap.
    Intensity = 32, ///< Light worked out beforehand, from 0 to 1, which multiplies the colour.
    Color = 64,
    Indices = 128, ///< Without them, vertices are drawn in order.
    /// Stores each number in 16 bits, to 1/65,535 of the range that its component spans. Locking such a buffer
    /// allocates, so it suits geometry that seldom changes.
    Packed = 256,
};

[[nodiscard]] constexpr VertexFormat operator|(VertexFormat a, VertexFormat b) noexcept {
    return static_cast<VertexFormat>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// Whether `format` has all of `flags`.
[[nodiscard]] constexpr bool has(VertexFormat format, VertexFormat flags) noexcept {
    return (format | flags) == format;
}

/// What a VertexBuffer holds. None of it can change later.
struct VertexBufferOptions {
    VertexFormat format = VertexFormat::Position; ///< Must have Position.
    std::size_t vertexCapacity = 0;               ///< At most 2^24.
    std::size_t indexCapacity = 0;                ///< At most 2^26, and 0 without Indices.
    Primitive primitive = Primitive::Triangles;
};

struct BoundingSphere {
    Vector3 center = Vector3::Zero();
    float radius = 0.0F;
};

/// Geometry that the program builds and edits. Any Renderer can draw it, and uploads it again only after a change.
/// Use it from one thread at a time.
///
/// Its contents are reached through locks, which nest in any order and all see the same working copy. What they change
/// takes effect, for counts, bounds and drawing, when the last one ends.
class SINEW_API VertexBuffer {
public:
    /// Each span is as long as the working copy's count, or empty if the format lacks it. A lock keeps the contents
    /// alive, even if the buffer is destroyed.
    class SINEW_API ReadLock {
    public:
        ReadLock(const ReadLock&) = delete;
        ReadLock& operator=(const ReadLock&) = delete;
        ~ReadLock();

        [[nodiscard]] std::span<const Vector3> positions() const noexcept;
        [[nodiscard]] std::span<const Vector3> normals() const noexcept;
        [[nodiscard]] std::span<const Vector3> faceNormals() const noexcept;
        [[nodiscard]] std::span<const Vector2> uvs(std::size_t set = 0) const noexcept;
        [[nodiscard]] std::span<const float> intensities() const noexcept;
        [[nodiscard]] std::span<const Vector4> colors() const noexcept;
        [[nodiscard]] std::span<const std::uint32_t> indices() const noexcept;

    private:
        friend class VertexBuffer;
        explicit ReadLock(std::shared_ptr<detail::VertexStore> store);

        std::shared_ptr<detail::VertexStore> store_;
    };

    /// Each span is as long as the working copy's count, or empty if the format lacks it. It is valid while any lock
    /// lasts.
    class SINEW_API WriteLock {
    public:
        /// Fails beyond the capacities. What is added is 0, but for colours and intensities, which are 1.
        Result<void> setCounts(std::size_t vertices, std::size_t indices = 0);

        [[nodiscard]] std::span<Vector3> positions() const noexcept;
        [[nodiscard]] std::span<Vector3> normals() const noexcept;
        [[nodiscard]] std::span<Vector3> faceNormals() const noexcept;
        [[nodiscard]] std::span<Vector2> uvs(std::size_t set = 0) const noexcept;
        [[nodiscard]] std::span<float> intensities() const noexcept;
        [[nodiscard]] std::span<Vector4> colors() const noexcept;
        /// A buffer with an index beyond its vertices fails to draw.
        [[nodiscard]] std::span<std::uint32_t> indices() const noexcept;

    private:
        friend class VertexBuffer;
        explicit WriteLock(std::shared_ptr<detail::VertexStore> store);

        ReadLock lock_;
    };

    /// The counts start at the capacities. A buffer that was moved from may only be assigned to or destroyed.
    static Result<VertexBuffer> create(const VertexBufferOptions& options);
    VertexBuffer(VertexBuffer&&) noexcept = default;
    VertexBuffer& operator=(VertexBuffer&&) noexcept = default;

    [[nodiscard]] VertexFormat format() const noexcept;
    [[nodiscard]] Primitive primitive() const noexcept;
    [[nodiscard]] std::size_t vertexCapacity() const noexcept;
    [[nodiscard]] std::size_t indexCapacity() const noexcept;
    [[nodiscard]] std::size_t vertexCount() const noexcept;
    [[nodiscard]] std::size_t indexCount() const noexcept;

    [[nodiscard]] ReadLock read() const;
    /// `level` is a level of detail, below lodCount().
    [[nodiscard]] WriteLock write(std::size_t level = 0);

    /// The box around the positions that are finite, as the last unlock left them; empty if there are none.
    [[nodiscard]] Bounds bounds() const noexcept;
    /// A sphere around the finite positions, centred on bounds().
    [[nodiscard]] BoundingSphere boundingSphere() const noexcept;

    // These three work on the working copy, under a lock of their own.

    /// Copies those attributes, which both must have. Position brings the vertex count along, and Indices the index
    /// count; any other needs counts that agree.
    Result<void> copy(const VertexBuffer& source, VertexFormat attributes);
    /// Normals stay perpendicular and get unit length. Under a mirror, triangles are wound again to keep their fronts.
    Result<void> transform(const Matrix3x4& matrix);
    /// Computes face normals, and vertex normals from the faces around them, weighted by area. Fails for lines and
    /// points.
    Result<void> recomputeNormals();

    /// This level is drawn while the distance is below `radius`; with 0, as at first, at any distance. The distance is
    /// the largest of |x|, |y| and |z| from the camera to the centre of the finest level's box.
    Result<void> setLodRadius(float radius);
    /// Appends a level, with no chain of its own, that is drawn from the last radius up to this one, or without limit
    /// for 0. Beyond the last radius nothing is drawn.
    Result<void> addLod(VertexBuffer&& coarser, float radius);
    /// Level 0 is this buffer. `level` must be below lodCount().
    [[nodiscard]] std::size_t lodCount() const noexcept { return 1 + coarser_.size(); }
    [[nodiscard]] const VertexBuffer& lod(std::size_t level) const noexcept {
        return level == 0 ? *this : coarser_[level - 1];
    }
    /// The level that is drawn at that distance; null beyond the last radius.
    [[nodiscard]] const VertexBuffer* lodAt(float distance) const noexcept;

    /// @cond INTERNAL
    [[nodiscard]] const std::shared_ptr<detail::VertexStore>& store() const noexcept { return store_; }
    /// @endcond

private:
    explicit VertexBuffer(std::shared_ptr<detail::VertexStore> store) noexcept : store_(std::move(store)) {}

    std::shared_ptr<detail::VertexStore> store_;
    std::vector<VertexBuffer> coarser_;
    float radius_ = 0.0F;
};

} // namespace sinew

#pragma pop_macro("None")
