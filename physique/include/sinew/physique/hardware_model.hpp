#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/physique/skinning.hpp>

#include <array>
#include <optional>

// Qt defines this as nothing.
#pragma push_macro("slots")
#undef slots

namespace sinew {

struct HardwareOptions {
    /// The most palette entries that one batch may use. Three times `maxInfluences` is enough for any model.
    std::optional<std::size_t> maxBones;
    /// The most vertices in one batch, at least 3. With 65535, any model can have 16-bit indices.
    std::optional<std::size_t> maxVertices;
    /// From 1 to 8. A vertex with more keeps its largest, scaled up to the sum that all of them had.
    std::size_t maxInfluences = 4;
    /// Gives every batch the model's whole palette, in its own order, so that one upload serves them all.
    bool modelPalette = false;
    /// False serves full detail at every level, which saves memory and may save vertices.
    bool lod = true;
    /// Holds the result; null for the default. Working memory comes from operator new.
    Allocator* allocator = nullptr;
};

/// Triangles of one submesh that share a palette: one draw call. The spans live as long as the HardwareModel.
struct HardwareBatch {
    MeshId mesh{}; ///< Draw the batch if an instance has this attached.
    std::size_t submeshIndex = 0;
    const CoreSubmesh* submesh = nullptr;
    std::int32_t materialThread = -1; ///< What CoreModel::material() turns into a material; -1 for none.
    /// Cloth, which a shader can only skin as if it were stiff. Skin it on the CPU; `bakedVertices` maps the vertices.
    bool needsCpu = false;

    std::size_t baseVertex = 0; ///< Its first vertex among those that writeVertices() writes.
    std::size_t vertexCount = 0;
    /// Its indices at full detail. The count is 0 for a batch that only coarser levels use.
    std::size_t firstIndex = 0;
    std::size_t indexCount = 0;

    /// For each entry of the batch's palette, its slot in the model's. Ascending.
    std::span<const std::uint32_t> slots;
    /// For each of the batch's vertices, its index in the CoreSubmesh, and so in that submesh's MeshPart.
    std::span<const std::uint32_t> bakedVertices;
    /// The morphs that move any of those vertices. Ascending.
    std::span<const MorphId> morphs;

    [[nodiscard]] std::size_t faceCount() const noexcept { return indexCount / 3; }
};

/// What HardwareOptions::maxInfluences cost one submesh.
struct DroppedInfluences {
    MeshId mesh{};
    std::size_t submeshIndex = 0;
    std::size_t vertices = 0; ///< How many lost any.
    std::size_t influences = 0;
    float largestShare = 0.0F; ///< The most that one vertex lost, as a fraction of its whole weight.
};

/// As a weight or a colour, an integer's largest value stands for 1.
enum class ComponentFormat : std::uint8_t { Float, Uint8, Uint16 };

/// Byte offsets into one vertex, at any alignment. Attributes without one are skipped, and other bytes left alone.
struct VertexLayout {
    std::size_t stride = 0;
    std::optional<std::size_t> position; ///< Three floats.
    /// Four components, or eight if maxInfluences is above 4: in palette order, then zeros. Where a vertex's weights
    /// sum to within 0.002 of 1, packed ones sum to exactly the integer's largest value.
    std::optional<std::size_t> weights;
    std::optional<std::size_t> slots;   ///< As many components, each an entry of the batch's palette.
    std::optional<std::size_t> normal;  ///< Three floats.
    std::optional<std::size_t> tangent; ///< Four floats, the last the handedness; (1, 0, 0, 1) where there are none.
    std::optional<std::size_t> color;   ///< Four components; white where there are none.
    /// Two floats for each set; zeros where a submesh lacks it.
    std::array<std::optional<std::size_t>, 8> uvs;
    ComponentFormat weightFormat = ComponentFormat::Float;
    ComponentFormat slotFormat = ComponentFormat::Float;
    ComponentFormat colorFormat = ComponentFormat::Float;
};

/// One batch's part of the index buffer at some LOD level.
struct IndexRange {
    std::size_t firstIndex = 0;
    std::size_t indexCount = 0; ///< May be 0.
};

struct IndexOptions {
    /// From 1, full detail, down to 0, the least that each submesh offers. NaN is refused.
    float lodLevel = 1.0F;
    /// Unless empty, is given each batch's range at that level.
    std::span<IndexRange> ranges;
    /// Indices count from their batch's base vertex. For an API that cannot draw so, set this to the place of the
    /// model's first vertex in your buffer, and they count from the buffer's start.
    std::optional<std::size_t> absoluteFrom;
    /// Unless empty, a whole palette. Two corners are then swapped in each triangle that it turns inside out, so that
    /// all fronts are counter-clockwise. That changes nothing unless mirrorsAnyBone() is true.
    std::span<const Matrix3x4> palette;
};

/// How writePalette() lays out each bone. Matrices transform column vectors.
enum class PaletteFormat : std::uint8_t {
    Rows3x4,    ///< Three rows of four floats, as the shader snippets expect.
    Columns3x4, ///< Four columns of three: GLSL's mat4x3.
    Rows4x4,
    Columns4x4, ///< GLSL's mat4.
    /// The real part's x, y, z, w, then the dual part's. Both are multiplied by the bone's uniform scale, and it has
    /// no room for any other.
    DualQuaternion,
    /// Dual quaternions under any scale, shear or mirror. The bone's matrix is split as S M, where S is the symmetric
    /// stretch that the whole character has. First comes M as Rows3x4; then the x, y, z, w of its DualQuaternion::real,
    /// times the absolute value of its DualQuaternion::thickness; then S as xx, yy, zz, 0, xy, yz, zx, 0.
    ScaledDualQuaternion,
};

/// How many floats writePalette() writes for each entry of a palette.
[[nodiscard]] constexpr std::size_t floatsPerBone(PaletteFormat format) noexcept {
    if (format == PaletteFormat::DualQuaternion) {
        return 8;
    }
    if (format == PaletteFormat::ScaledDualQuaternion) {
        return 24;
    }
    return format == PaletteFormat::Rows3x4 || format == PaletteFormat::Columns3x4 ? 12 : 16;
}

/// All the meshes of a CoreModel, attached or not, laid out for skinning in a shader. It never changes, so one serves
/// every instance, on any thread. Write vertices once, indices once for each LOD level you use, and palettes every
/// frame. Writing never allocates, and fails, writing nothing, if a buffer is too small.
class SINEW_API HardwareModel {
public:
    /// Fails with ErrorCode::LimitExceeded, naming the limit needed, if `maxBones` is too small, and with OutOfMemory
    /// if the allocator or operator new runs out.
    static Result<std::shared_ptr<const HardwareModel>> create(std::shared_ptr<const CoreModel> core,
                                                               const HardwareOptions& options = {});
    HardwareModel(const HardwareModel&) = delete;
    HardwareModel& operator=(const HardwareModel&) = delete;

    [[nodiscard]] const CoreModel& core() const noexcept;
    /// The draw calls, in the order of their meshes and submeshes.
    [[nodiscard]] std::span<const HardwareBatch> batches() const noexcept;
    /// Vertices in all batches, whatever the LOD level. A vertex counts once for each batch that uses it.
    [[nodiscard]] std::size_t vertexCount() const noexcept;
    /// Indices in all batches at that level, which are never more than at full detail.
    [[nodiscard]] std::size_t indexCount(float lodLevel = 1.0F) const noexcept;
    /// Entries in the largest of the batches' palettes.
    [[nodiscard]] std::size_t largestPalette() const noexcept;
    /// Whether the model's own data has non-uniform scale or shear, so that normals need the inverse transpose.
    [[nodiscard]] bool isStretched() const noexcept;
    /// One entry for each submesh that lost influences.
    [[nodiscard]] std::span<const DroppedInfluences> dropped() const noexcept;

    /// Writes vertexCount() unposed vertices. For separate streams, call it for each. Fails if attributes overlap or
    /// pass the stride, or a slot or weight is too large for its format.
    Result<void> writeVertices(std::span<std::byte> vertices, const VertexLayout& layout) const;

    /// Writes indexCount(options.lodLevel) indices. Fails if they would reach the type's largest value, which
    /// restarts a primitive in some APIs.
    Result<void> writeIndices(std::span<std::uint16_t> indices, const IndexOptions& options = {}) const;
    Result<void> writeIndices(std::span<std::uint32_t> indices, const IndexOptions& options = {}) const;

    /// Writes batch.slots.size() * floatsPerBone(format) floats from an instance's palette, which must not overlap
    /// them. `fallbacks`, if set, is given the number of entries that the format could only approximate. That is 0 but
    /// in PaletteFormat::DualQuaternion, where it counts those with non-uniform scale, shear or a mirror, and those
    /// under a quarter the size of another in their mesh.
    Result<void> writePalette(const HardwareBatch& batch, std::span<const Matrix3x4> palette, std::span<float> out,
                              PaletteFormat format = PaletteFormat::Rows3x4, std::size_t* fallbacks = nullptr) const;

    /// Whether the palette turns the batch's submesh inside out, so that its triangles' fronts are their clockwise
    /// sides. Fails for a batch of another HardwareModel, or a short palette.
    Result<bool> isMirrored(const HardwareBatch& batch, std::span<const Matrix3x4> palette) const;

    /// Writes one morph's offsets at weight 1, as three floats for each of the batch's vertices; zeros for those it
    /// leaves still. Add them, times the weight, before skinning: those of tangents with the snippets'
    /// sinewMorphTangent(), which keeps them perpendicular to the normal.
    Result<void> writeMorph(const HardwareBatch& batch, MorphId morph, const VertexStream& positions,
                            const VertexStream& normals = {}, const VertexStream& tangents = {}) const;

protected:
    HardwareModel() = default;
    ~HardwareModel() = default;
};

} // namespace sinew

#pragma pop_macro("slots")
