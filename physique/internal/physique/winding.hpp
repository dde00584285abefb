#pragma once

#include <core/baked/model.hpp>

namespace sinew::detail {

/// Which of a submesh's triangles a pose turns inside out: those of whose weight it mirrors most where the rest pose
/// does not, or the other way round. It allocates nothing, and looks at no vertex if the mesh's bones all agree.
class Winding {
public:
    /// The palette is a whole one.
    Winding(const BakedModel& model, MeshId mesh, std::size_t submesh, std::span<const Matrix3x4> palette);

    /// Whether its triangles may differ. Otherwise reversesMost() holds for each.
    [[nodiscard]] bool isMixed() const { return mixed_; }
    [[nodiscard]] bool reversesMost() const { return most_; }
    /// For a triangle of baked vertices.
    [[nodiscard]] bool reverses(const std::array<std::uint32_t, 3>& corners);

    /// Swaps two corners of each triangle that is reversed. `bakedVertexOf` takes an index.
    template <typename Index, typename BakedVertexOf>
    void orient(std::span<Index> indices, const BakedVertexOf& bakedVertexOf) {
        for (std::size_t at = 0; (mixed_ || most_) && at < indices.size(); at += 3) {
            if (reverses(
                    {bakedVertexOf(indices[at]), bakedVertexOf(indices[at + 1]), bakedVertexOf(indices[at + 2])})) {
                std::swap(indices[at + 1], indices[at + 2]);
            }
        }
    }

private:
    /// Weight, which counts negatively where it is mirrored.
    struct Sides {
        double rest = 0.0;
        double posed = 0.0;

        [[nodiscard]] bool differ() const { return (rest < 0.0) != (posed < 0.0); }
    };

    struct Signs {
        std::uint32_t slot;
        std::int8_t rest;
        std::int8_t posed;
    };

    /// Where a block's bones start.
    struct Place {
        std::uint32_t slot;
        std::uint32_t weight;
    };

    void add(Sides& sides, std::uint32_t slot, float weight);
    [[nodiscard]] Place after(Place place, std::size_t block) const;

    const BakedModel& model_;
    const SubmeshLayout& submesh_;
    std::span<const Matrix3x4> palette_;
    bool bonesMirror_;
    bool mixed_ = false;
    bool most_ = false;
    std::size_t blocksPerPlace_ = 1;
    // These are filled only if some of the mesh's bones are reversed and some are not.
    std::array<Signs, 256> signs_; // a cache, by slot
    std::array<Place, 1024> places_;
};

/// mirrorsAnyBone() for many palettes of one model, whose rest pose it looks at once.
class MirrorCheck {
public:
    explicit MirrorCheck(const BakedModel& model);

    /// The palette is a whole one.
    [[nodiscard]] bool reversesAny(std::span<const Matrix3x4> palette) const;
    /// The same for the bones of one mesh. If it is false, so is isMirrored() for each submesh.
    [[nodiscard]] bool reversesAny(MeshId mesh, std::span<const Matrix3x4> palette) const;

private:
    [[nodiscard]] bool reverses(std::size_t slot, std::span<const Matrix3x4> palette) const;

    const BakedModel* model_;
    bool bonesMirror_;
    bool mirrorsAtRest_; // some bone or inverse bind does
};

} // namespace sinew::detail
