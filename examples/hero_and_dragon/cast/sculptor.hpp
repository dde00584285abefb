#pragma once

#include <sinew/core/model_data.hpp>

#include <map>
#include <optional>
#include <span>

namespace demo {

using sinew::Vector3;

/// 0xRRGGBB.
using Color = std::uint32_t;
inline constexpr Color white = 0xFFFFFF;

[[nodiscard]] Vector3 rgb(Color color);
[[nodiscard]] inline sinew::Vector4 rgba(const Vector3& color, float alpha = 1.0F) {
    return {color.x(), color.y(), color.z(), alpha};
}

/// One bone, or two that share a vertex.
struct Pull {
    std::uint32_t bone = 0;
    std::uint32_t other = 0;
    float share = 0.0F; ///< The other's.
};

struct Corner {
    Vector3 position;
    Pull pull;
};

/// A cross-section of a tube. Its colours are those of the stretch that follows it.
struct Ring {
    Vector3 center;
    float width = 0.0F; ///< Half of it, along TubeStyle::across.
    float depth = 0.0F;
    Pull pull;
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
class Sculptor {
public:
    explicit Sculptor(bool skinned = true) : skinned_(skinned) {}

    /// The material thread of what follows.
    void use(std::int32_t thread) { thread_ = thread; }
    /// What follows is reflected in x.
    void mirror(bool mirrored) { mirrored_ = mirrored; }
    /// What follows is the next coarser level.
    void coarsen() { ++level_; }

    /// Convex, and counter-clockwise from its front.
    void face(std::span<const Corner> corners, const Vector3& color);
    void tube(const std::vector<Ring>& rings, const TubeStyle& style = {});
    void spike(const Vector3& base, const Vector3& tip, float radius, Pull pull, Color color, int sides = 4);
    /// A fan from its first point, with a front and a back.
    void plate(const std::vector<Vector3>& outline, Pull pull, Color color);
    /// Faces from the outline up to `peak`, on that side only.
    void boss(const std::vector<Vector3>& outline, const Vector3& peak, Pull pull, Color color);

    [[nodiscard]] sinew::MeshData finish(std::string name, bool attached = true);

private:
    std::map<std::int32_t, sinew::SubmeshData> submeshes_;
    std::int32_t thread_ = 0;
    std::size_t level_ = 0;
    bool skinned_;
    bool mirrored_ = false;
};

/// The levels that the cast is built at, finest first.
enum class Detail : std::uint8_t { Fine, Medium, Coarse };

template <typename T>
T pick(Detail detail, T fine, T medium, T coarse) {
    return detail == Detail::Fine ? fine : (detail == Detail::Medium ? medium : coarse);
}

/// Calls carve(sculptor, detail) for each level.
template <typename Carve>
sinew::MeshData sculpt(std::string name, bool attached, const Carve& carve) {
    Sculptor sculptor;
    for (const Detail detail : {Detail::Fine, Detail::Medium, Detail::Coarse}) {
        sculptor.use(0);
        sculptor.mirror(false);
        carve(sculptor, detail);
        sculptor.coarsen();
    }
    return sculptor.finish(std::move(name), attached);
}

/// `shine` is from 0 to 1.
[[nodiscard]] sinew::MaterialData paint(std::string name, Color color, float shine = 0.0F, bool twoSided = false);

} // namespace demo
