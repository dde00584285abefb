#include "arithmetic.hpp"
#include "support/allocations.hpp"
#include "support/random_model.hpp"
#include "support/render/easel.hpp"
#include "support/simd_targets.hpp"

namespace sinew::test {
namespace {

template <typename T>
T oneOf(Random& random, std::initializer_list<T> choices) {
    return choices.begin()[random.below(choices.size())];
}

/// Every mode and material at random, on a skinned model and on loose triangles, lines and points.
Result<void> drawRandomScene(RenderAdapter& adapter, std::uint32_t seed, const Model& model, float wildest = 1.0F) {
    Random random{seed};
    const auto color = [&]() -> Vector3 { return random.point(1.0F).cwiseAbs(); };
    const auto scale = [&] { return std::pow(wildest, random.between(-1.0F, 1.0F)); };
    Renderer renderer{adapter};
    Image noise{5 + random.below(30), 3 + random.below(30)};
    noise.rgba.resize(std::size_t{4} * noise.width * noise.height);
    std::ranges::generate(noise.rgba, [&] { return static_cast<std::uint8_t>(random.below(256)); });
    const Result<TextureId> texture = renderer.textures().add("noise", noise);
    SINEW_TRY(texture);
    const auto map = [&](float chance) {
        return MaterialMap{random.chance(chance) ? *texture : TextureId{}, static_cast<TextureWrap>(random.below(3)),
                           static_cast<TextureWrap>(random.below(3)), random.chance(0.3F)};
    };
    SINEW_TRY(renderer.clear({.stencil = true, .colorValue = color().homogeneous()}));
    SINEW_TRY(renderer.setAmbient(0.4F * color()));
    for (int draw = 0; draw < 12; ++draw) {
        const float nearest = 0.5F * scale();
        SINEW_TRY(
            renderer.setCamera({.position = {0.0F, 0.0F, 4.0F}, .nearPlane = nearest, .farPlane = 40.0F * nearest}));
        SINEW_TRY(renderer.setLights(std::array{
            Light{.color = color(), .direction = random.direction()},
            Light{LightKind::Point, 3.0F * color(), Vector3::Zero(), random.point(3.0F * scale()), 6.0F * scale()}}));
        SINEW_TRY(
            renderer.setFog({static_cast<FogMode>(random.below(3)), color(), 0.2F * scale(), scale(), 9.0F * scale()}));
        SINEW_TRY(renderer.setModes({.depth = random.chance(0.9F),
                                     .perspectiveCorrect = random.chance(0.8F),
                                     .fog = random.chance(0.4F),
                                     .stencil = static_cast<StencilMode>(random.below(4)),
                                     .stencilValue = oneOf<std::uint8_t>(random, {0, 200})}));
        const Material material{.diffuse = color() * scale(),
                                .specular = random.chance(0.5F) ? color() : Vector3::Zero(),
                                .alphaCutoff = oneOf(random, {0.0F, 0.3F}),
                                .blend = oneOf(random, {Blend::Copy, Blend::Copy, Blend::Alpha, Blend::Add, Blend::Or}),
                                .twoSided = random.chance(0.5F),
                                .texture = map(0.7F),
                                .lightmap = map(0.3F),
                                .textureMatrix = {scale(), 0.0F, scale(), 0.0F, scale(), 0.0F}};
        const Matrix3x4 world = toMatrix({random.point(scale()), random.rotation(), {scale(), scale(), scale()}});
        std::vector<ColoredVertex> loose(12);
        for (ColoredVertex& vertex : loose) {
            vertex = {random.point(4.0F * scale()), color().homogeneous().reverse() * scale(),
                      random.point(3.0F * scale()).head<2>()};
        }
        SINEW_TRY(draw % 2 == 0 ? renderer.draw(model, world, {.material = &material, .cull = false})
                                : renderer.draw(static_cast<Primitive>(random.below(5) % 3), loose, material, world));
    }
    return renderer.flush();
}

Model posedRandomModel() {
    Model model{baked(randomModel(3, {.scaling = Scaling::NonUniform, .morphs = 3}))};
    must(model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F));
    model.update(0.3F);
    return model;
}

TEST(SoftwareAdapter, VectorsAndTilesGiveThePlainPathsPixels) {
    const Model model = posedRandomModel();
    ThreadPool pool{3};
    for (std::uint32_t seed = 0; seed < 24; ++seed) {
        const SoftwareTarget target{75, 53, seed % 3 == 0 ? PixelFormat::Rgb565 : PixelFormat::Rgba8888};
        std::optional<Picture> plain;
        onEverySimdTarget([&](std::string_view /*name*/) {
            for (Executor* executor : {&serialExecutor(), static_cast<Executor*>(&pool)}) {
                const auto adapter = must(SoftwareAdapter::create(target, {executor}));
                must(drawRandomScene(*adapter, seed, model));
                const Picture picture{*adapter};
                plain = plain.value_or(picture);
                EXPECT_EQ(picture.differences(*plain), 0) << "seed " << seed;
            }
        });
        EXPECT_LT(plain->count(plain->at(0, 0)), 75 * 53 - 300) << "seed " << seed << " drew next to nothing";
    }
}

TEST(SoftwareAdapter, WildNumbersStayInsideTheCallersRows) {
    const Model model = posedRandomModel();
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        const bool small = seed % 2 == 0;
        const std::size_t row = small ? 2 * 21 : 4 * 21;
        std::vector<std::byte> memory(1 + 13 * (row + 5), std::byte{0xA5});
        const auto adapter = must(SoftwareAdapter::create(
            {21, 13, small ? PixelFormat::Rgb565 : PixelFormat::Rgba8888, std::span{memory}.subspan(1), row + 5}));
        must(drawRandomScene(*adapter, seed, model, std::pow(10.0F, static_cast<float>(seed % 16))));
        for (std::size_t at = 0; at < memory.size(); ++at) {
            ASSERT_TRUE((at > 0 && (at - 1) % (row + 5) < row) || memory[at] == std::byte{0xA5}) << seed;
        }
    }
}

class SoftwarePixels : public ::testing::Test {
protected:
    /// Corners in pixels, with y down.
    Picture triangle(const std::array<Vector2, 3>& corners) {
        std::vector<ColoredVertex> vertices;
        vertices.reserve(3);
        for (const Vector2& corner : corners) {
            vertices.push_back({{corner.x() / 16.0F - 1.0F, 1.0F - corner.y() / 16.0F, 0.0F}});
        }
        return drawn(vertices, {.twoSided = true});
    }

    Picture drawn(const std::vector<ColoredVertex>& vertices, const Material& material = {}) {
        must(renderer.clear());
        must(renderer.draw(Primitive::Triangles, vertices, material));
        must(renderer.flush());
        return Picture{*easel.adapter};
    }

    Easel easel{AdapterKind::Software};
    Renderer renderer{*easel.adapter};
};

TEST_F(SoftwarePixels, CentresOnATopOrLeftEdgeAreInside) {
    const Picture upper = triangle({Vector2{2.5F, 2.5F}, {6.5F, 2.5F}, {2.5F, 6.5F}});
    EXPECT_EQ(upper.count(white), 4 + 3 + 2 + 1);
    EXPECT_TRUE(upper.has(2, 2, white));
    const Picture lower = triangle({Vector2{6.5F, 6.5F}, {6.5F, 2.5F}, {2.5F, 6.5F}});
    EXPECT_EQ(lower.count(white), 3 + 2 + 1);
    EXPECT_TRUE(lower.has(4, 4, white));
}

TEST_F(SoftwarePixels, OneSubpixelDecidesAColumn) {
    constexpr float subpixel = 1.0F / (256.0F * 16.0F);
    EXPECT_TRUE(drawn(quad({.left = 1.0F / 32.0F})).hasOnly(white, 16, 0, 32, 32));
    EXPECT_TRUE(drawn(quad({.left = 1.0F / 32.0F + subpixel})).hasOnly(white, 17, 0, 32, 32));
}

TEST_F(SoftwarePixels, WhatIsOutOfRangeClipsOrSaturates) {
    for (const float huge : {300.0F, 70000.0F, 1e6F}) {
        EXPECT_TRUE(drawn(quad({0.0F, -huge, huge, huge})).hasOnly(white, 16, 0, 32, 32)) << huge;
    }
    std::vector<ColoredVertex> glaring = quad({});
    for (ColoredVertex& vertex : glaring) {
        vertex.color = {1e9F, -1e9F, 3.0F, 1e9F};
    }
    EXPECT_EQ(drawn(glaring, {.diffuse = Vector3::Constant(1e9F), .blend = Blend::Alpha}).count({255, 0, 255, 255}),
              1024);

    const MaterialMap ends{
        must(renderer.textures().add("ends", imageOf(2, {red, green}))), TextureWrap::Clamp, {}, true};
    const Picture stretched =
        drawn(quad({}), {.texture = ends, .textureMatrix = {2e9F, 0.0F, -1e9F, 0.0F, 0.0F, 0.0F}});
    EXPECT_TRUE(stretched.hasOnly(green, 16, 0, 32, 32));
}

TEST_F(SoftwarePixels, OnlyTrianglesWithABrokenVertexAreLeftOut) {
    VertexBuffer buffer = quadBuffer();
    buffer.write().positions()[3].x() = notANumber;
    must(renderer.clear());
    must(renderer.draw(buffer, {}));
    must(renderer.flush());
    EXPECT_EQ(Picture{*easel.adapter}.count(white), 32 * 33 / 2);
}

TEST(SoftwareAdapter, Rgb565RoundsBlendsAndOrsInItsOwnBits) {
    std::array<std::uint16_t, 4> words{};
    const auto adapter =
        must(SoftwareAdapter::create({4, 1, PixelFormat::Rgb565, std::as_writable_bytes(std::span{words})}));
    Renderer renderer{*adapter};
    must(renderer.clear({.colorValue = toColor({255, 0, 33, 255})}));
    must(renderer.draw(Primitive::Triangles, quad({-0.5F, -1.0F, 0.0F}, {100, 100, 100, 255})));
    must(renderer.draw(Primitive::Triangles, quad({0.0F, -1.0F, 0.5F}, green), {.opacity = 0.6F}));
    must(renderer.draw(Primitive::Triangles, quad({0.5F}, {0, 4, 25, 255}), {.blend = Blend::Or}));
    must(renderer.flush());
    const auto packed = [](int r, int g, int b) { return static_cast<std::uint16_t>(r << 11 | g << 5 | b); };
    EXPECT_EQ(words, (std::array{packed(31, 0, 4), packed(12, 25, 12), packed(12, 38, 2), packed(31, 1, 4 | 3)}));
    EXPECT_TRUE(Picture{*adapter}.has(1, 0, {99, 101, 99, 255}, 0));
}

TEST(SoftwareAdapter, RefusesBadTargetsAndFollowsANewOne) {
    std::vector<std::byte> memory(4 * 6 * 2);
    EXPECT_TRUE(failsWith(SoftwareAdapter::create({0, 4}), ErrorCode::InvalidArgument, {"0 x 4"}));
    EXPECT_TRUE(failsWith(SoftwareAdapter::create({8193, 4}), ErrorCode::InvalidArgument, {"8192"}));
    EXPECT_TRUE(failsWith(SoftwareAdapter::create({6, 3, {}, memory}), ErrorCode::InvalidArgument, {"48", "72"}));
    EXPECT_TRUE(failsWith(SoftwareAdapter::create({6, 2, {}, memory, 20}), ErrorCode::InvalidArgument, {"stride"}));

    const auto adapter = must(SoftwareAdapter::create({3, 3}));
    Renderer renderer{*adapter};
    const VertexBuffer buffer = quadBuffer({.left = 0.0F});
    must(renderer.draw(buffer, {}));
    must(renderer.flush());
    must(adapter->setTarget({6, 2, {}, memory}));
    must(renderer.draw(buffer, {}));
    must(renderer.flush());
    EXPECT_TRUE(Picture{*adapter}.hasOnly(white, 3, 0, 6, 2));
    EXPECT_EQ(memory.back(), std::byte{255});
}

TEST(SoftwareAdapter, ReportsEveryRefusedAllocation) {
    const Model model = posedRandomModel();
    for (std::size_t granted = 0;; ++granted) {
        TestAllocator allocator;
        allocator.failAfter(granted);
        const auto adapter = SoftwareAdapter::create({16, 16}, {.allocator = &allocator});
        const Result<void> drawn = adapter ? drawRandomScene(**adapter, 1, model) : adapter.error();
        if (!allocator.hasRefused()) {
            EXPECT_TRUE(succeeds(drawn));
            EXPECT_GT(granted, 8U);
            break;
        }
        EXPECT_TRUE(failsWith(drawn, ErrorCode::OutOfMemory)) << granted;
    }
}

TEST(FixedPoint, RootsLogarithmsAndPowersAgreeWithTheCLibrary) {
    Random random{5};
    for (int trial = 0; trial < 20000; ++trial) {
        const Eigen::Vector3<fixed::Wide> vector =
            (random.point(1.0F).cast<double>() * std::exp2(random.between(3.0F, 61.0F))).cast<fixed::Wide>();
        const fixed::Triple unit = fixed::unit({vector.x(), vector.y(), vector.z()});
        ASSERT_TRUE(isNear(Vector3{Eigen::Vector3i{unit.data()}.cast<float>() / 0x1p24F},
                           Vector3{vector.cast<double>().normalized().cast<float>()}, 2.5e-5F));
        const fixed::Wide number = std::abs(vector.x()) + 1;
        ASSERT_NEAR(fixed::logarithm(number) / 65536.0, std::log2(static_cast<double>(number)), 2e-5);
        const std::uint32_t base = random.below(1U << 24);
        const std::uint32_t exponent = 256 + random.below(127 * 256);
        ASSERT_NEAR(fixed::power(base, exponent) / 65536.0, std::pow(base / 0x1p24, exponent / 256.0), 2.5e-3);
    }
}

} // namespace
} // namespace sinew::test
