#pragma once

#include "draw_queue.hpp"
#include "geometry_arrays.hpp"
#include "model_material.hpp"

#include <sinew/physique/hardware_model.hpp>

#include <map>

namespace sinew::detail {

/// One way to draw a HardwareBatch.
struct VariantKey {
    std::size_t batch = 0;
    std::uint32_t lodStep = 0;
    bool wireframe = false;
    bool onCpu = false;
    AttributeMapping mapping;

    // Spelled out, since libc++ 16 has no operator<=> for arrays or optionals.
    bool operator<(const VariantKey& other) const {
        const auto fields = [](const VariantKey& key) {
            return std::tie(key.batch, key.lodStep, key.wireframe, key.onCpu, key.mapping.uvSets,
                            key.mapping.secondUvMatrix, key.mapping.linearFactor);
        };
        return fields(*this) < fields(other);
    }
};

struct BatchVariant {
    Drawable drawable; ///< Without a geometry if it is deformed on the CPU.
    /// Set if all its vertices follow one palette slot, which then joins the world matrix and needs no skinning.
    std::optional<std::uint32_t> rigidSlot;
    // Only for the CPU: which of the submesh's vertices it has, and all but their positions and normals.
    std::vector<std::uint32_t> bakedVertices;
    GeometryArrays fixedArrays;
};

/// A CoreModel as one adapter can draw it. It does not keep the model alive, and must not be used once that is gone.
class PreparedModel {
public:
    struct Part {
        std::size_t firstBatch = 0;
        std::size_t batchCount = 0;
        bool needsCpu = false;
        bool hasLod = false;
    };

    static Result<PreparedModel> create(const std::shared_ptr<const CoreModel>& core, const Capabilities& capabilities,
                                        std::uint32_t lodSteps);

    [[nodiscard]] const HardwareModel& hardware() const { return *hardware_; }
    /// Whether every batch takes the model's whole palette.
    [[nodiscard]] bool sharesPalette() const { return sharesPalette_; }
    [[nodiscard]] const Part& part(MeshId mesh, std::size_t submesh) const {
        return parts_[firstParts_[toIndex(mesh)] + submesh];
    }
    [[nodiscard]] std::uint32_t stepOf(float lodLevel) const;
    [[nodiscard]] float levelOf(std::uint32_t lodStep) const { return lodSteps_[lodStep]; }
    /// mirrorsAnyBone() for a whole palette, but quicker where nothing is mirrored.
    [[nodiscard]] bool mirrorsBones(std::span<const Matrix3x4> palette) const;

    /// Makes it, and sends it to the adapter, when it is first asked for.
    Result<const BatchVariant*> variant(const VariantKey& key, RenderAdapter& adapter, RenderCounters& counters);
    /// Destroys their geometries too, unless the adapter is null.
    void dropVariants(RenderAdapter* adapter);

    std::weak_ptr<const void> owner;
    std::vector<Matrix3x4> restPalette;
    std::vector<MeshId> defaultMeshes;
    std::vector<std::optional<Bounds>> restBounds; ///< By mesh, once they are needed.
    std::vector<std::optional<ModelMaterial>> materials;
    std::uint64_t textureRevision = 0; ///< The cache's, when those materials were made.
    std::vector<bool> imageWarned;     ///< By image.

private:
    struct Level {
        std::vector<std::uint32_t> indices;
        std::vector<IndexRange> ranges;
    };

    Result<void> readVertices();
    void findParts(const Capabilities& capabilities, bool canSkin);
    Result<std::span<const std::uint32_t>> indicesOf(const VariantKey& key);
    Result<void> upload(const HardwareBatch& batch, std::span<const std::uint32_t> used, GeometryArrays& arrays,
                        RenderAdapter& adapter, BatchVariant& variant) const;

    std::shared_ptr<const HardwareModel> hardware_;
    bool sharesPalette_ = false;
    bool restMayMirror_ = false;
    std::size_t influences_ = 4;
    std::vector<float> lodSteps_; // the levels that are drawn, from 0 up to 1
    std::vector<std::size_t> firstParts_;
    std::vector<Part> parts_;

    // The HardwareModel's vertices.
    std::vector<Vector3> positions_;
    std::vector<Vector3> normals_;
    std::vector<float> weights_;
    std::vector<std::uint16_t> slots_;

    std::map<std::uint32_t, Level> levels_;
    std::map<VariantKey, BatchVariant> variants_;
};

} // namespace sinew::detail
