#include "support/render/easel.hpp"

#ifdef SINEW_HAS_EGL
#include <sinew/render_adapters/headless_context.hpp>
#endif

namespace sinew::test {

Vector4 toColor(const Rgba& color) {
    return Eigen::Vector4i{color.data()}.cast<float>() / 255.0F;
}

std::vector<ColoredVertex> quad(const Rect& rect, const Rgba& color) {
    const SubmeshData corners = quadSubmesh(rect);
    std::vector<ColoredVertex> vertices;
    for (const std::uint32_t index : corners.indices) {
        vertices.push_back({corners.positions[index], toColor(color), corners.uvSets[0][index]});
    }
    return vertices;
}

SubmeshData quadSubmesh(const Rect& rect, const std::vector<Influence>& influences) {
    const auto [left, bottom, right, top, z] = rect;
    SubmeshData submesh = submeshOf({{left, bottom, z}, {right, bottom, z}, {right, top, z}, {left, top, z}},
                                    {influences.empty() ? 0U : 4U, influences});
    submesh.indices = {0, 1, 2, 0, 2, 3};
    submesh.uvSets = {{{0.0F, 1.0F}, {1.0F, 1.0F}, {1.0F, 0.0F}, {0.0F, 0.0F}}};
    return submesh;
}

VertexBuffer quadBuffer(const Rect& rect, VertexFormat more) {
    using enum VertexFormat;
    const SubmeshData corners = quadSubmesh(rect);
    VertexBuffer buffer = must(VertexBuffer::create({Position | Uv0 | Uv1 | Indices | more, 4, 6}));
    const VertexBuffer::WriteLock lock = buffer.write();
    std::ranges::copy(corners.positions, lock.positions().begin());
    std::ranges::copy(corners.uvSets[0], lock.uvs(0).begin());
    std::ranges::copy(corners.uvSets[0], lock.uvs(1).begin());
    std::ranges::copy(corners.indices, lock.indices().begin());
    std::ranges::fill(lock.normals(), Vector3::UnitZ());
    return buffer;
}

ModelData texturedModel(const std::vector<ImageData>& images) {
    ModelData data{.images = images};
    for (std::int32_t index = 0; index < static_cast<std::int32_t>(images.size()); ++index) {
        data.materials.push_back({.maps = {{.binding = {.image = index}}}});
        data.meshes.push_back({.submeshes = {quadSubmesh({})}});
        data.meshes.back().submeshes[0].materialThread = index;
    }
    return data;
}

Image imageOf(std::uint32_t width, const std::vector<Rgba>& pixels) {
    Image image{width, static_cast<std::uint32_t>(pixels.size() / width)};
    for (const Rgba& pixel : pixels) {
        for (const int channel : pixel) {
            image.rgba.push_back(static_cast<std::uint8_t>(channel));
        }
    }
    return image;
}

Picture::Picture(RenderAdapter& adapter)
    : width_(adapter.targetSize().width), rgba_(std::size_t{4} * width_ * adapter.targetSize().height) {
    must(adapter.readPixels(rgba_));
}

Rgba Picture::at(int x, int y) const {
    const std::uint8_t* pixel = &rgba_.at(std::size_t{4} * (y * width_ + x));
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

::testing::AssertionResult Picture::has(int x, int y, const Rgba& expected, int tolerance) const {
    if (std::ranges::equal(at(x, y), expected, [&](int a, int b) { return std::abs(a - b) <= tolerance; })) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "pixel " << x << ", " << y << " is " << ::testing::PrintToString(at(x, y))
                                         << ", not " << ::testing::PrintToString(expected);
}

int Picture::count(const Rgba& color) const {
    int found = 0;
    for (int pixel = 0; pixel < static_cast<int>(rgba_.size() / 4); ++pixel) {
        found += at(pixel, 0) == color ? 1 : 0;
    }
    return found;
}

::testing::AssertionResult Picture::hasOnly(const Rgba& color, int left, int top, int right, int bottom) const {
    for (int y = top; y < bottom; ++y) {
        for (int x = left; x < right; ++x) {
            if (auto same = has(x, y, color, 0); !same) {
                return same;
            }
        }
    }
    const int extra = count(color) - (right - left) * (bottom - top);
    return extra == 0 ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << extra << " more have it";
}

int Picture::differences(const Picture& other, int tolerance) const {
    int found = 0;
    for (int pixel = 0; pixel < static_cast<int>(rgba_.size() / 4); ++pixel) {
        found += has(pixel, 0, other.at(pixel, 0), tolerance) ? 0 : 1;
    }
    return found;
}

Easel::Easel([[maybe_unused]] AdapterKind kind, int width, int height) {
#ifdef SINEW_HAS_EGL
    if (kind == AdapterKind::Gles) {
        const std::shared_ptr<HeadlessContext> headless = must(HeadlessContext::create(width, height));
        context = headless;
        adapter = must(GlesAdapter::create(HeadlessContext::loader, headless->target()));
        return;
    }
#endif
    adapter = must(SoftwareAdapter::create({width, height}));
}

Picture Conformance::finish() {
    must(renderer.flush());
    Picture picture{*easel.adapter};
    must(renderer.clear({.stencil = true}));
    return picture;
}

} // namespace sinew::test
