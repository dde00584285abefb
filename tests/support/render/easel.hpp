#pragma once

#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/instance/model.hpp>
#include <sinew/render_adapters/renderer.hpp>
#include <sinew/render_adapters/software_adapter.hpp>

// With the first matrices, the target runs from -1 to 1, y is up, and a lower z is nearer. So on the 32 x 32 target
// of most tests, the centre of pixel (x, y) is at ((x + 0.5) / 16 - 1, 1 - (y + 0.5) / 16).
namespace sinew::test {

using Rgba = std::array<int, 4>;
inline constexpr Rgba black{0, 0, 0, 255};
inline constexpr Rgba white{255, 255, 255, 255};
inline constexpr Rgba red{255, 0, 0, 255};
inline constexpr Rgba green{0, 255, 0, 255};
inline constexpr Rgba blue{0, 0, 255, 255};

constexpr Rgba gray(int level) {
    return {level, level, level, 255};
}

struct Rect {
    float left = -1.0F;
    float bottom = -1.0F;
    float right = 1.0F;
    float top = 1.0F;
    float z = 0.0F;
};

/// Two triangles that face +z, with the whole texture upright.
std::vector<ColoredVertex> quad(const Rect& rect, const Rgba& color = white);
/// The same four corners from the bottom left on, counter-clockwise, with both UV sets and normals along z.
VertexBuffer quadBuffer(const Rect& rect = {}, VertexFormat more = VertexFormat::Normal);
/// Likewise. Every corner has those influences.
SubmeshData quadSubmesh(const Rect& rect, const std::vector<Influence>& influences = {});
/// A quad for each image, with a material of its own.
ModelData texturedModel(const std::vector<ImageData>& images);
Image imageOf(std::uint32_t width, const std::vector<Rgba>& pixels);
Vector4 toColor(const Rgba& color);
/// The right angle of view, at the origin, with its planes at 0.5 and 100.
inline const Camera wideCamera{.verticalFov = 1.5707964F, .nearPlane = 0.5F, .farPlane = 100.0F};

/// What an adapter's target holds.
class Picture {
public:
    Picture() = default;
    explicit Picture(RenderAdapter& adapter);

    [[nodiscard]] Rgba at(int x, int y) const;
    [[nodiscard]] ::testing::AssertionResult has(int x, int y, const Rgba& expected, int tolerance = 1) const;
    [[nodiscard]] int count(const Rgba& color) const;
    /// Whether exactly the pixels from (left, top) up to (right, bottom) have that colour.
    [[nodiscard]] ::testing::AssertionResult hasOnly(const Rgba& color, int left, int top, int right, int bottom) const;
    /// Pixels in which a channel differs by more than the tolerance.
    [[nodiscard]] int differences(const Picture& other, int tolerance = 0) const;

private:
    int width_ = 0;
    std::vector<std::uint8_t> rgba_;
};

enum class AdapterKind : std::uint8_t { Software, Gles };

/// An adapter with its own target.
struct Easel {
    explicit Easel(AdapterKind kind, int width = 32, int height = 32);

    std::shared_ptr<void> context;
    std::unique_ptr<RenderAdapter> adapter;
};

/// Runs on each adapter, and starts with a black target.
class Conformance : public ::testing::TestWithParam<AdapterKind> {
protected:
    Conformance() { must(renderer.clear({.stencil = true})); }

    void fill(const Rect& rect, const Rgba& color, const Material& material = {}) {
        must(renderer.draw(Primitive::Triangles, quad(rect, color), material));
    }
    TextureId texture(std::uint32_t width, const std::vector<Rgba>& texels, bool mipmaps = false) {
        return must(renderer.textures().add(std::to_string(++textures_), imageOf(width, texels), {mipmaps}));
    }
    /// Flushes, and clears for the next picture.
    Picture finish();

    Easel easel{GetParam()};
    Renderer renderer{*easel.adapter};

private:
    int textures_ = 0;
};

} // namespace sinew::test
