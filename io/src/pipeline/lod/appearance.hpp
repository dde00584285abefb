#pragma once

#include "pipeline/lod/figure.hpp"
#include "pipeline/lod/morph_meter.hpp"

#include <sinew/io/image.hpp>

#include <map>

namespace sinew::detail {

/// How one point of a surface looks.
struct Look {
    Vector4 color;  // sRGB, times its alpha
    Vector3 normal; // in its mesh's space
    Vector2 uv;
    std::uint32_t part = 0;
};

/// The colours and shading of a figure's parts, as they are seen from afar.
class Appearance {
public:
    /// A texture that cannot be read is done without.
    Appearance(const ModelData& data, const Figure& figure, const ImageOptions& options);

    /// At those shares of three of a part's vertices.
    [[nodiscard]] Look lookAt(std::uint32_t part, const Corners& vertices, const Vector3& shares) const;
    /// From 0 for the same colour to 1 for one that is plainly wrong.
    [[nodiscard]] float colorError(const Look& wanted, const Look& found) const;
    /// The colour error of a triangle whose corners lie in different islands of its texture, and which so shows what is
    /// between those; or on both sides of a line along which a map is mirrored.
    [[nodiscard]] float smearOf(std::uint32_t part, const Corners& vertices) const;
    /// How differently the morphs move and shade a vertex of one part and a place on a triangle of any, which is
    /// `reach` from the nearest of its corners.
    [[nodiscard]] float morphError(std::uint32_t part, std::uint32_t vertex, std::uint32_t otherPart,
                                   const Corners& vertices, const Vector3& shares, float reach) const;
    /// How badly a vertex would stand in for another of its part, in a triangle with that unit normal.
    [[nodiscard]] float mismatch(std::uint32_t part, std::uint32_t vertex, std::uint32_t standIn,
                                 const Vector3& facing) const;

private:
    struct Paint {
        const SubmeshData* submesh = nullptr;
        std::vector<Vector3> normals;
        MorphMeter morphs;
        double scale = 1.0; // from its mesh's units to the figure's
        std::span<const Vector2> uvs;
        Indices islands; // by vertex; empty without UVs
        /// By vertex: two bits for each UV set, of which one is set if all its triangles are mirrored, and the other if
        /// none is. Empty where the colours say all.
        Indices sides;
        Vector4 color = Vector4::Ones();
        bool opaque = true;
        const Image* texture = nullptr;
        TextureBinding binding;
        Eigen::Matrix<float, 2, 2, Eigen::DontAlign> uvMatrix = Eigen::Matrix2f::Identity();
        float uvWeight = 1.0F; // how much wrong UVs count, for the maps that are not seen here
    };

    void setMaterial(Paint& paint, const MaterialData& material, const ModelData& data, const ImageOptions& options);

    std::vector<Paint> paints_; // by part
    std::map<std::int32_t, Image> images_;
};

} // namespace sinew::detail
