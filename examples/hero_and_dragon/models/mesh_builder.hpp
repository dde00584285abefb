#pragma once

#include "math.hpp"

#include <sinew/core/model_data.hpp>

#include <map>
#include <optional>
#include <span>

namespace demo {

/// One bone, or two that share a vertex.
struct SkinWeights {
    std::uint32_t bone = 0;
    std::uint32_t other = 0;
    float otherWeight = 0.0F;
};

struct Vertex {
    Vector3 position;
    SkinWeights weights;
};

/// A cross-section of a tube. Its colours are those of the segment that follows it.
struct Ring {
    Vector3 center;
    float width = 0.0F; ///< Half of it, along TubeStyle::across.
    float depth = 0.0F;
    SkinWeights weights;
    Color color = white;
    std::optional<Color> facingColor; ///< Of the faces that look along TubeStyle::facing: a visor's slit, a belly.
};

struct TubeStyle {
    int sides = 6;
    Vector3 across = Vector3::UnitX();
    Vector3 facing = Vector3::UnitZ();
    bool edged = false; ///< Puts an edge, and not a face, across it: a blade.
    bool capped = true;
};

/// Builds one faceted mesh, at one or more levels of detail. Each level has vertices of its own.
class MeshBuilder {
public:
    explicit MeshBuilder(bool skinned = true) : skinned_(skinned) {}

    /// The material thread of what follows.
    void setMaterial(std::int32_t thread) { thread_ = thread; }
    /// What follows is reflected in x.
    void mirror(bool mirrored) { mirrored_ = mirrored; }
    /// What follows is the next coarser level.
    void nextLevel() { ++level_; }

    /// Convex, and counter-clockwise from its front.
    void face(std::span<const Vertex> corners, const Vector3& color);
    void tube(const std::vector<Ring>& rings, const TubeStyle& style = {});
    void spike(const Vector3& base, const Vector3& tip, float radius, SkinWeights weights, Color color, int sides = 4);
    /// A fan from its first point, with a front and a back.
    void plate(const std::vector<Vector3>& outline, SkinWeights weights, Color color);
    /// Faces from the outline up to `peak`, on that side only.
    void pyramid(const std::vector<Vector3>& outline, const Vector3& peak, SkinWeights weights, Color color);

    [[nodiscard]] sinew::MeshData finish(std::string name, bool attached = true);

private:
    std::map<std::int32_t, sinew::SubmeshData> submeshes_;
    std::int32_t thread_ = 0;
    std::size_t level_ = 0;
    bool skinned_;
    bool mirrored_ = false;
};

/// The levels that the models are built at, finest first.
enum class Detail : std::uint8_t { Fine, Medium, Coarse };

template <typename T>
T pick(Detail detail, T fine, T medium, T coarse) {
    return detail == Detail::Fine ? fine : (detail == Detail::Medium ? medium : coarse);
}

/// Calls build(builder, detail) for each level.
template <typename Build>
sinew::MeshData buildLods(std::string name, bool attached, const Build& build) {
    MeshBuilder builder;
    for (const Detail detail : {Detail::Fine, Detail::Medium, Detail::Coarse}) {
        builder.setMaterial(0);
        builder.mirror(false);
        build(builder, detail);
        builder.nextLevel();
    }
    return builder.finish(std::move(name), attached);
}

/// `shine` is from 0 to 1.
[[nodiscard]] sinew::MaterialData makeMaterial(std::string name, Color color, float shine = 0.0F,
                                               bool twoSided = false);

} // namespace demo
