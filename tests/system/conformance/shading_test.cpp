#include "support/render/easel.hpp"

namespace sinew::test {
namespace {

const Vector3 dark = Vector3::Zero();
/// 60 degrees from +z, so that n.l is 0.5 on a quad.
const Light slanting{.direction = {-0.8660254F, 0.0F, -0.5F}};
const Light headOn{.direction = -Vector3::UnitZ()};

TEST_P(Conformance, AmbientEmissiveAndDiffuseLightAddUpToOne) {
    const Material material{
        .ambient = {0.5F, 0.0F, 1.0F}, .diffuse = {0.0F, 0.8F, 1.0F}, .emissive = {0.2F, 0.0F, 0.3F}};
    must(renderer.setAmbient(Vector3::Constant(0.4F)));
    must(renderer.addLight(slanting));
    must(renderer.draw(quadBuffer(), material));
    EXPECT_TRUE(finish().has(5, 5, {102, 102, 255, 255}));

    must(renderer.setModes({.lighting = false}));
    must(renderer.draw(quadBuffer(), material));
    EXPECT_TRUE(finish().has(5, 5, {0, 204, 255, 255}));
}

TEST_P(Conformance, AHighlightIsAddedAfterTheTextureAndFastLeavesItOut) {
    // The halfway vector is 30 degrees from the normal: 0.8 * cos(30)^8 = 0.2531.
    const Material material{.specular = Vector3::Constant(0.8F), .shininess = 8.0F, .texture = {texture(1, {red})}};
    must(renderer.setAmbient(dark));
    must(renderer.addLight(slanting));
    must(renderer.draw(quadBuffer(), material));
    EXPECT_TRUE(finish().has(5, 5, {192, 65, 65, 255}));
    must(renderer.setModes({.fast = true}));
    must(renderer.draw(quadBuffer(), material));
    EXPECT_TRUE(finish().has(5, 5, {128, 0, 0, 255}));
}

TEST_P(Conformance, APointLightFallsOffToItsRadius) {
    // Every corner is 1.5 from the light, and n.l is 0.5 / 1.5.
    must(renderer.setAmbient(dark));
    const LightId lamp = must(renderer.addLight(headOn));
    for (const auto& [radius, level] : {std::pair{0.0F, 170}, {6.0F, 128}, {1.4F, 0}}) {
        must(renderer.setLight(
            lamp, {LightKind::Point, Vector3::Constant(2.0F), Vector3::Zero(), {0.0F, 0.0F, 0.5F}, radius}));
        must(renderer.draw(quadBuffer(), {}));
        EXPECT_TRUE(finish().has(20, 9, gray(level)));
    }
}

TEST_P(Conformance, OfAnyNumberOfLightsEightAreOn) {
    must(renderer.setAmbient(dark));
    for (int light = 0; light < 10; ++light) {
        must(renderer.addLight({.color = {0.1F, 0.0F, light == 9 ? 0.6F : 0.0F}, .direction = headOn.direction}));
    }
    must(renderer.draw(quadBuffer({.right = 0.0F}), {}));
    EXPECT_TRUE(failsWith(renderer.switchLight(LightId{9}, true), ErrorCode::LimitExceeded, {"8 are on"}));
    must(renderer.switchLight(LightId{0}, false));
    must(renderer.switchLight(LightId{1}, false));
    must(renderer.switchLight(LightId{9}, true));
    must(renderer.draw(quadBuffer({.left = 0.0F}), {}));
    const Picture picture = finish();
    EXPECT_TRUE(picture.has(5, 5, {204, 0, 0, 255}));
    EXPECT_TRUE(picture.has(25, 5, {179, 0, 153, 255}));
}

TEST_P(Conformance, LightsStayInTheWorldAndABackIsLitFromItsOwnSide) {
    must(renderer.setAmbient(dark));
    must(renderer.addLight({.color = {1.0F, 0.0F, 0.0F}, .direction = slanting.direction}));
    must(renderer.addLight({.color = {0.0F, 0.8F, 0.0F}, .direction = Vector3::UnitZ()}));
    must(renderer.draw(quadBuffer(), {.twoSided = true}));
    EXPECT_TRUE(finish().has(5, 5, {128, 0, 0, 255}));
    must(renderer.setView(toMatrix({.rotation = turn(180.0F, Vector3::UnitY())})));
    must(renderer.draw(quadBuffer(), {.twoSided = true}));
    EXPECT_TRUE(finish().has(5, 5, {0, 204, 0, 255}));
}

TEST_P(Conformance, NormalsOfAnyLengthTakeTheInverseTranspose) {
    // Stretched 3 times along x, the normal (4, 0, 1) becomes (4/3, 0, 1), of which z is 0.6.
    VertexBuffer buffer = quadBuffer();
    std::ranges::fill(buffer.write().normals(), Vector3{400.0F, 0.0F, 100.0F});
    must(renderer.setAmbient(dark));
    must(renderer.addLight(headOn));
    must(renderer.draw(buffer, {}, toMatrix({.scale = {3.0F, 1.0F, 1.0F}})));
    EXPECT_TRUE(finish().has(5, 5, gray(153)));
}

TEST_P(Conformance, TransparentDrawsComeLastFromFarToNear) {
    must(renderer.setCamera(wideCamera));
    fill({.z = -2.0F}, red, {.opacity = 0.6F});
    fill({.z = -3.0F}, {0, 255, 0, 102}, {.blend = Blend::Alpha});
    fill({.z = -4.0F}, blue);
    fill({.z = -5.0F}, white, {.opacity = 0.5F});
    EXPECT_TRUE(finish().has(16, 16, {153, 41, 61, 255})); // 0.6, 0.4 * 0.4, 0.6 * 0.4
}

TEST_P(Conformance, AlphaAndAddBlendWithTheTargetsOwnAlpha) {
    must(renderer.clear({.colorValue = toColor({200, 100, 0, 51})}));
    fill({.right = 0.0F}, {255, 100, 50, 153}, {.blend = Blend::Add});
    fill({.left = 0.0F}, {0, 200, 50, 153}, {.blend = Blend::Alpha});
    const Picture picture = finish();
    EXPECT_TRUE(picture.has(5, 5, {255, 160, 30, 51}));
    EXPECT_TRUE(picture.has(25, 5, {80, 160, 30, 173}));
}

TEST_P(Conformance, TheAlphaTestDropsPixelsAndTheirDepth) {
    const TextureId holed = texture(2, {{255, 0, 0, 120}, {255, 0, 0, 135}});
    fill({.z = -0.5F}, white, {.alphaCutoff = 0.5F, .texture = {.texture = holed, .nearest = true}});
    must(renderer.flush());
    fill({}, green);
    const Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(green, 0, 0, 16, 32));
    EXPECT_TRUE(picture.hasOnly(red, 16, 0, 32, 32));
}

TEST_P(Conformance, OrJoinsBitsOrIsReportedAsMissing) {
    const Result<void> set = renderer.setModes({.pixelOperation = PixelOperation::Or});
    if (!easel.adapter->capabilities().blendOr) {
        EXPECT_TRUE(failsWith(set, ErrorCode::Unsupported, {"Or"}));
        EXPECT_TRUE(failsWith(renderer.draw(quadBuffer(), {.blend = Blend::Or}), ErrorCode::Unsupported, {"Or"}));
        return;
    }
    must(renderer.clear({.colorValue = toColor({0b1100, 0b10100000, 255, 255})}));
    fill({}, {0b1010, 0b00100101, 1, 255});
    EXPECT_EQ(finish().count({0b1110, 0b10100101, 255, 255}), 32 * 32);
}

TEST_P(Conformance, FogFollowsItsThreeFormulas) {
    must(renderer.setCamera(wideCamera));
    // At a distance of 4: (9 - 4) / 8, exp(-0.8) and exp(-0.64) of the red are kept.
    for (const auto& [mode, kept] :
         {std::pair{FogMode::Linear, 159}, {FogMode::Exponential, 115}, {FogMode::ExponentialSquared, 134}}) {
        must(renderer.setFog({mode, Vector3::UnitZ(), 0.2F, 1.0F, 9.0F}));
        must(renderer.setModes({.fog = true}));
        fill({-4.0F, -4.0F, 0.0F, 4.0F, -4.0F}, red);
        fill({0.0F, 0.0F, 4.0F, 4.0F, -4.0F}, red, {.blend = Blend::Add});
        fill({0.0F, -60.0F, 60.0F, -30.0F, -60.0F}, red);
        must(renderer.setModes({}));
        fill({0.0F, -2.0F, 4.0F, 0.0F, -4.0F}, red);
        const Picture picture = finish();
        EXPECT_TRUE(picture.has(5, 5, {kept, 0, 255 - kept, 255}));
        EXPECT_TRUE(picture.has(25, 5, {kept, 0, 0, 255}));
        EXPECT_TRUE(picture.has(25, 28, blue));
        EXPECT_TRUE(picture.has(25, 20, red));
    }
}

TEST_P(Conformance, FogIsWorkedOutAtEachPixel) {
    must(renderer.setCamera(wideCamera));
    must(renderer.setFog({.mode = FogMode::Exponential, .density = 0.25F}));
    const Matrix3x4 floor = toMatrix({{0.0F, -1.0F, 0.0F}, turn(-90.0F, Vector3::UnitX()), Vector3::Constant(90.0F)});
    for (const bool perspectiveCorrect : {true, false}) {
        must(renderer.setModes({.perspectiveCorrect = perspectiveCorrect, .fog = true}));
        must(renderer.draw(quadBuffer(), {}, floor));
        const Picture picture = finish();
        for (int row = 17; row < 32; ++row) {
            const double distance = 16.0 / (row - 15.5);
            EXPECT_TRUE(
                picture.has(7, row, gray(static_cast<int>(std::lround(255.0 * std::exp(-0.25 * distance)))), 2));
        }
    }
}

TEST_P(Conformance, ATextureRepeatsThousandsOfTimesAcrossAGround) {
    must(renderer.setCamera(wideCamera));
    const Matrix3x4 floor = toMatrix({{0.0F, -1.0F, 0.0F}, turn(-90.0F, Vector3::UnitX()), Vector3::Constant(3000.0F)});
    const Material stripes{.texture = {.texture = texture(2, {red, green}), .nearest = true},
                           .textureMatrix = {6000, 0, 0, 0, 1, 0}};
    must(renderer.draw(quadBuffer(), stripes, floor));
    const Picture picture = finish();
    // One repeat for each unit. In row 31, pixel x is at (x - 15.5) / 15.5.
    for (const auto& [x, color] :
         {std::pair{2, red}, {6, red}, {9, green}, {14, green}, {17, red}, {22, red}, {25, green}}) {
        EXPECT_TRUE(picture.has(x, 31, color));
    }
}

TEST_P(Conformance, AnAlphaThatEqualsTheCutoffPasses) {
    must(renderer.setCamera(wideCamera));
    std::vector<ColoredVertex> wall = quad({.z = -1.0F});
    for (ColoredVertex& vertex : wall) {
        vertex.position *= vertex.position.x() > 0.0F ? 3.7F : 1.1F;
    }
    must(renderer.draw(Primitive::Triangles, wall, {.alphaCutoff = 1.0F}));
    EXPECT_EQ(finish().count(white), 32 * 32);
}

TEST_P(Conformance, TexturesAreUprightAndNearestOrBilinear) {
    const TextureId corners = texture(2, {red, green, blue, white});
    fill({}, white, {.texture = {.texture = corners, .nearest = true}});
    const Picture sharp = finish();
    EXPECT_TRUE(sharp.hasOnly(green, 16, 0, 32, 16));
    EXPECT_TRUE(sharp.hasOnly(blue, 0, 16, 16, 32));

    // Pixel (11, 19) is 3.5 / 16 of the way from the left texels to the right ones, and 11.5 / 16 down.
    fill({}, white, {.texture = {corners}});
    EXPECT_TRUE(finish().has(11, 19, {96, 56, 183, 255}, 2));
    for (const RenderModes& modes : {RenderModes{.fast = true}, RenderModes{.nearest = true}}) {
        must(renderer.setModes(modes));
        fill({}, white, {.texture = {corners}});
        EXPECT_EQ(finish().differences(sharp), 0);
    }
}

TEST_P(Conformance, TheTextureMatrixMovesCoordinatesThatThenWrap) {
    const TextureId stripes = texture(3, {red, green, blue});
    const auto across = [&](TextureWrap wrap, float offset, bool nearest = true) {
        fill({}, white, {.texture = {stripes, wrap, wrap, nearest}, .textureMatrix = {0, 4, offset, 0, 0, 0}});
        return finish();
    };
    // u = 4 v - 2, so rows 1, 9, 17 and 25 are at -1.81, -0.81, 0.19 and 1.19.
    for (const auto& [wrap, colors] : {std::pair{TextureWrap::Repeat, std::array{red, red, red, red}},
                                       {TextureWrap::Clamp, {red, red, red, blue}},
                                       {TextureWrap::Mirror, {red, blue, red, blue}}}) {
        const Picture picture = across(wrap, -2.0F);
        for (int index = 0; index < 4; ++index) {
            EXPECT_TRUE(picture.has(9, 1 + 8 * index, colors[index]));
        }
    }
    EXPECT_TRUE(across(TextureWrap::Repeat, 5000.25F).has(9, 1, green));
}

TEST_P(Conformance, BilinearSamplesWrapAtTheEdge) {
    // Pixel 0 is 1/32 of a texel into the first, so 15/32 comes from beyond the edge.
    const TextureId halves = texture(2, {black, white});
    fill({.top = 0.0F}, white, {.texture = {halves}});
    fill({.bottom = 0.0F}, white, {.texture = {halves, TextureWrap::Clamp}});
    const Picture picture = finish();
    EXPECT_TRUE(picture.has(0, 25, gray(120), 2));
    EXPECT_TRUE(picture.has(0, 5, black));
}

TEST_P(Conformance, PerspectiveCorrectionCanBeSwitchedOff) {
    std::vector<Rgba> ramp;
    ramp.reserve(256);
    for (int level = 0; level < 256; ++level) {
        ramp.push_back(gray(level));
    }
    const Material material{.texture = {texture(256, ramp), TextureWrap::Clamp}};
    // It fills the picture, 1 away on the left and 4 away on the right.
    std::vector<ColoredVertex> wall = quad({.z = -1.0F});
    for (ColoredVertex& vertex : wall) {
        vertex.position *= vertex.position.x() > 0.0F ? 4.0F : 1.0F;
    }
    must(renderer.setCamera(wideCamera));
    must(renderer.setFog({.start = 50.0F, .end = 60.0F}));
    for (const auto& [correct, fog] : {std::pair{true, false}, {false, false}, {false, true}}) {
        must(renderer.setModes({.perspectiveCorrect = correct, .fog = fog}));
        must(renderer.draw(Primitive::Triangles, wall, material));
        const Picture picture = finish();
        for (int x = 0; x < 32; ++x) {
            const double share = (x + 0.5) / 32.0;
            const double u = correct ? share / (4.0 - 3.0 * share) : share;
            EXPECT_TRUE(picture.has(x, 10, gray(static_cast<int>(std::lround(256.0 * u - 0.5))), 2));
        }
    }
}

TEST_P(Conformance, TheNearestMipmapIsUsed) {
    // Stripes two texels wide survive in level 1, and are gray from level 2 on.
    std::vector<Rgba> stripes(64 * 64);
    for (std::size_t texel = 0; texel < stripes.size(); ++texel) {
        stripes[texel] = texel % 4 < 2 ? black : gray(200);
    }
    const auto drawn = [&](bool mipmaps, float repeats) {
        fill({}, white, {.texture = {texture(64, stripes, mipmaps)}, .textureMatrix = {1, 0, 0, 0, repeats, 0}});
        return finish();
    };
    EXPECT_TRUE(drawn(true, 1.3F).has(1, 5, gray(200)));     // 2.6 texels to a pixel
    EXPECT_EQ(drawn(true, 1.55F).count(gray(100)), 32 * 32); // 3.1
    EXPECT_TRUE(drawn(false, 8.0F).has(1, 5, gray(200)));
}

TEST_P(Conformance, ALightmapOnTheSecondUvSetMultiplies) {
    VertexBuffer buffer = quadBuffer();
    for (const VertexBuffer::WriteLock lock = buffer.write(); Vector2 & uv : lock.uvs(1)) {
        uv = {uv.y(), uv.x()};
    }
    const MaterialMap colors{.texture = texture(2, {{200, 100, 50, 255}, white}), .nearest = true};
    const MaterialMap light{.texture = texture(2, {gray(51), {255, 0, 153, 0}}), .nearest = true};
    must(renderer.draw(buffer, {.texture = colors, .lightmap = light}));
    const Picture picture = finish();
    EXPECT_TRUE(picture.has(5, 5, {40, 20, 10, 255}));
    EXPECT_TRUE(picture.has(25, 5, gray(51)));
    EXPECT_TRUE(picture.has(5, 25, {200, 0, 30, 255}));
}

TEST_P(Conformance, AnAnimatedTextureShowsItsFramesInTurn) {
    const std::array frames{TextureFrame{texture(1, {red}), 0.1F}, TextureFrame{texture(1, {green}), 0.25F}};
    const TextureId looping = must(renderer.textures().addAnimation("looping", frames));
    const TextureId once = must(renderer.textures().addAnimation("once", frames, false));
    for (const auto& [time, first, second] :
         {std::tuple{0.09, red, red}, {0.1, green, green}, {0.35, red, green}, {-0.1, green, red}}) {
        renderer.textures().setTime(time);
        fill({.right = 0.0F}, white, {.texture = {looping}});
        fill({.left = 0.0F}, white, {.texture = {once}});
        const Picture picture = finish();
        EXPECT_TRUE(picture.has(5, 5, first)) << time;
        EXPECT_TRUE(picture.has(25, 5, second)) << time;
    }
}

} // namespace
} // namespace sinew::test
