#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/physique/skinning.hpp>

#include <iterator>

namespace sinew {

/// One submesh's place in a Physique's buffers: one draw call.
struct MeshPart {
    MeshId mesh{};
    std::size_t submeshIndex = 0;
    const CoreSubmesh* submesh = nullptr;
    std::size_t firstVertex = 0;
    std::size_t vertexCount = 0;
    std::size_t firstIndex = 0;
    std::size_t indexCount = 0;
};

/// A choice of meshes laid out as one vertex buffer and one index buffer, in MeshId order. It holds no pose, so
/// one can serve many characters, on any number of threads. Write indices and UVs once, and again when the choice or
/// the LOD level changes; skin every frame. Writing never allocates, and fails, writing nothing, if a buffer is too
/// small.
class SINEW_API Physique {
public:
    /// Steps through the attached submeshes.
    class SINEW_API PartIterator {
    public:
        using value_type = MeshPart;
        using difference_type = std::ptrdiff_t;

        /// At the first attached submesh. Valid until the Physique changes.
        explicit PartIterator(const Physique& physique) noexcept;

        const MeshPart& operator*() const noexcept { return part_; }
        const MeshPart* operator->() const noexcept { return &part_; }
        PartIterator& operator++() noexcept;
        void operator++(int) noexcept { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const noexcept { return part_.submesh == nullptr; }

        [[nodiscard]] PartIterator begin() const noexcept { return *this; }
        [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

    private:
        void skipToAttached() noexcept;

        const Physique* physique_;
        MeshPart part_;
    };

    /// Starts with the meshes whose MeshData said `attached`. Aborts if `core` is null or memory runs out;
    /// create() reports those instead.
    explicit Physique(std::shared_ptr<const CoreModel> core);
    static Result<Physique> create(std::shared_ptr<const CoreModel> core, Allocator& allocator = defaultAllocator());

    [[nodiscard]] const CoreModel& core() const noexcept { return *core_; }
    [[nodiscard]] const std::shared_ptr<const CoreModel>& sharedCore() const noexcept { return core_; }

    /// Add a mesh to the buffers, or take it out. They fail only for an unknown mesh; repeating one is harmless.
    Result<void> attachMesh(MeshId mesh);
    Result<void> detachMesh(MeshId mesh);
    /// False for an unknown mesh.
    [[nodiscard]] bool isAttached(MeshId mesh) const noexcept;

    /// From 1, full detail, down to 0, the least that each submesh offers. A number outside that is clamped, and NaN
    /// is refused. Counts, parts, indices and UVs change with it, and skinning gets cheaper.
    Result<void> setLodLevel(float level);
    [[nodiscard]] float lodLevel() const noexcept { return lodLevel_; }

    /// What the buffers need room for, with the attached meshes at the present LOD level.
    [[nodiscard]] std::size_t vertexCount() const noexcept { return vertexCount_; }
    [[nodiscard]] std::size_t indexCount() const noexcept { return indexCount_; }
    /// The attached submeshes, for a range-based for. Valid until the Physique changes.
    [[nodiscard]] PartIterator parts() const noexcept { return PartIterator{*this}; }

    /// Indices into the whole vertex buffer, plus `baseVertex`. Fails if they would reach the type's largest value,
    /// which restarts a primitive in some APIs.
    Result<void> writeIndices(std::span<std::uint16_t> indices, std::size_t baseVertex = 0) const;
    Result<void> writeIndices(std::span<std::uint32_t> indices, std::size_t baseVertex = 0) const;
    /// Writes the indices with two corners swapped in each triangle that the palette turns inside out, so that all
    /// fronts are counter-clockwise. They differ from writeIndices()'s only while mirrorsAnyBone() is true.
    Result<void> writePosedIndices(std::span<const Matrix3x4> palette, std::span<std::uint16_t> indices,
                                   std::size_t baseVertex = 0) const;
    Result<void> writePosedIndices(std::span<const Matrix3x4> palette, std::span<std::uint32_t> indices,
                                   std::size_t baseVertex = 0) const;
    /// Writes two floats for each vertex; zeros for a submesh without that set.
    Result<void> writeUvs(const VertexStream& uvs, std::size_t set = 0) const;
    /// Writes four floats, RGBA, for each vertex; white for a submesh without colours.
    Result<void> writeColors(const VertexStream& colors) const;

    /// Morphs and skins vertexCount() vertices into the targets, in model space. Fails too if the deformation's spans
    /// are short, streams overlap, or tangents are asked of a submesh that has none.
    Result<void> skin(const Deformation& deformation, const SkinTargets& targets) const;
    /// Whether skin() would accept these targets, for that many characters one after another.
    Result<void> checkTargets(const SkinTargets& targets, std::size_t characters = 1) const;

    /// Whether the fronts of a part's triangles are their clockwise sides in that pose, because it mirrors most of the
    /// part's weight. Fails for an unknown part or a short palette.
    Result<bool> isMirrored(const MeshPart& part, std::span<const Matrix3x4> palette) const {
        return sinew::isMirrored(*core_, part.mesh, part.submeshIndex, palette);
    }

    /// A box around every vertex that skin() would write, from one box for each bone; empty without vertices.
    /// Dual quaternions add a margin that grows with the bend at the joints; in a mesh of over 1,024 bones, or
    /// 32,768 pairs of them that share a vertex, it is as large as the mesh, or more.
    Result<Bounds> bounds(const Deformation& deformation) const;

private:
    Physique() = default;
    Result<void> setAttached(MeshId mesh, bool attached);
    void count() noexcept;
    void countMesh(std::size_t mesh, bool add) noexcept;

    std::shared_ptr<const CoreModel> core_;
    detail::Buffer<bool> attached_;
    std::size_t vertexCount_ = 0;
    std::size_t indexCount_ = 0;
    std::size_t partsWithoutTangents_ = 0;
    float lodLevel_ = 1.0F;
};

} // namespace sinew
