#include "support/random_model.hpp"
#include "support/render/easel.hpp"

namespace sinew::test {

INSTANTIATE_TEST_SUITE_P(Software, Conformance, ::testing::Values(AdapterKind::Software));
#ifdef SINEW_HAS_EGL
INSTANTIATE_TEST_SUITE_P(Gles, Conformance, ::testing::Values(AdapterKind::Gles));
#endif

namespace {

TEST_P(Conformance, AHandleThatWasDestroyedOrIsAnotherAdaptersIsRefused) {
    const std::array<Vector3, 1> positions{Vector3::Zero()};
    const std::array<std::uint32_t, 1> indices{0};
    const GeometrySource source{.positions = positions, .indices = indices};
    const Easel other{AdapterKind::Software};
    RenderAdapter& adapter = *easel.adapter;
    const AdapterGeometry foreign = must(other.adapter->createGeometry(source, {}));
    const AdapterGeometry destroyed = must(adapter.createGeometry(source, {}));
    adapter.destroyGeometry(destroyed);
    const AdapterGeometry live = must(adapter.createGeometry(source, {}));
    for (const AdapterGeometry wrong : {foreign, destroyed}) {
        EXPECT_TRUE(failsWith(adapter.createGeometry(source, wrong), ErrorCode::InvalidArgument, {"no geometry"}));
        adapter.destroyGeometry(wrong);
    }
    EXPECT_EQ(must(adapter.createGeometry(source, live)), live);
}

TEST_P(Conformance, ClearTouchesOnlyWhatIsFlagged) {
    must(renderer.clear({.colorValue = {0.2F, 0.4F, 0.6F, 0.8F}}));
    EXPECT_EQ(finish().count({51, 102, 153, 204}), 32 * 32);

    fill({.right = 0.0F, .z = -0.5F}, red);
    must(renderer.clear({.depth = false, .colorValue = toColor(blue)}));
    fill({}, green);
    EXPECT_TRUE(finish().hasOnly(blue, 0, 0, 16, 32));

    fill({.z = -0.5F}, red);
    must(renderer.clear({.color = false, .depthValue = 0.6F})); // z = 0.2
    fill({.right = 0.0F, .z = 0.1F}, green);
    fill({.left = 0.0F, .z = 0.3F}, green);
    EXPECT_TRUE(finish().hasOnly(red, 16, 0, 32, 32));
}

TEST_P(Conformance, StencilMasksDrawsAndOutlivesOtherClears) {
    const auto fillWhere = [&](StencilMode mode, std::uint8_t value, const Rect& rect, const Rgba& color) {
        must(renderer.setModes({.stencil = mode, .stencilValue = value}));
        fill(rect, color);
    };
    fillWhere(StencilMode::Write, 200, {.right = 0.0F}, white);
    must(renderer.clear());
    fillWhere(StencilMode::Equal, 200, {}, red);
    fillWhere(StencilMode::NotEqual, 200, {.top = 0.0F}, green);
    const Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(red, 0, 0, 16, 32));
    EXPECT_TRUE(picture.hasOnly(green, 16, 16, 32, 32));

    must(renderer.setViewport(Viewport{4, 8, 2, 3}));
    must(renderer.clear({.color = false, .depth = false, .stencil = true, .stencilValue = 7}));
    must(renderer.setViewport({}));
    fillWhere(StencilMode::Equal, 7, {}, blue);
    EXPECT_TRUE(finish().hasOnly(blue, 4, 8, 6, 11));
}

TEST_P(Conformance, EachViewportKeepsItsOwnDrawsAndClears) {
    EXPECT_EQ(renderer.screenSize().width, 32);
    must(renderer.setViewport(Viewport{0, 0, 16, 8}));
    EXPECT_EQ(renderer.aspect(), 2.0F);
    fill({0.0F, -3.0F, 3.0F, 3.0F}, red);
    must(renderer.setViewport(Viewport{20, 10, 4, 6}));
    must(renderer.clear({.colorValue = toColor(green)}));
    must(renderer.setViewport(Viewport{16, 24, 32, 16})); // its top left quarter is on the target
    fill({-0.5F, 0.5F, 1.0F, 1.0F}, blue);
    const Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(red, 8, 0, 16, 8));
    EXPECT_TRUE(picture.hasOnly(green, 20, 10, 24, 16));
    EXPECT_TRUE(picture.hasOnly(blue, 24, 24, 32, 28));
}

TEST_P(Conformance, PerspectiveHalvesWhatIsTwiceAsFarAndTheCameraMoves) {
    must(renderer.setCamera(wideCamera));
    fill({.z = -2.0F}, red);
    EXPECT_TRUE(finish().hasOnly(red, 8, 8, 24, 24));

    Camera camera = wideCamera;
    camera.position = {1.0F, 0.0F, 2.0F};
    must(renderer.setCamera(camera));
    fill({.z = -2.0F}, red);
    EXPECT_TRUE(finish().hasOnly(red, 8, 12, 16, 20));

    camera.position = {0.0F, 0.0F, -6.0F};
    camera.lookAt({0.0F, 0.0F, 0.0F});
    must(renderer.setCamera(camera));
    fill({.left = 0.0F, .z = -2.0F}, red, {.twoSided = true});
    EXPECT_TRUE(finish().hasOnly(red, 12, 12, 16, 20));
}

TEST_P(Conformance, TheWorldMatrixAppliesBeforeTheView) {
    must(renderer.setView(toMatrix({.rotation = turn(90.0F)})));
    const Matrix3x4 world = toMatrix({.translation = {0.5F, 0.0F, 0.0F}, .scale = {0.25F, 0.5F, 1.0F}});
    must(renderer.draw(quadBuffer(), {}, world));
    EXPECT_TRUE(finish().hasOnly(white, 8, 4, 24, 12));
}

TEST_P(Conformance, BacksAreCulledUnlessTwoSidedAndAMirrorKeepsItsFront) {
    const Matrix3x4 turned = toMatrix({.rotation = turn(180.0F, Vector3::UnitY())});
    must(renderer.draw(quadBuffer(), {}, turned));
    EXPECT_EQ(finish().count(white), 0);
    must(renderer.draw(quadBuffer(), {.twoSided = true}, turned));
    EXPECT_EQ(finish().count(white), 32 * 32);
    must(renderer.draw(quadBuffer({.left = 0.0F}), {}, toMatrix({.scale = {-1.0F, 1.0F, 1.0F}})));
    EXPECT_TRUE(finish().hasOnly(white, 0, 0, 16, 32));
    must(renderer.setView(toMatrix({.scale = {-1.0F, 1.0F, 1.0F}})));
    fill({.left = 0.0F}, white);
    EXPECT_TRUE(finish().hasOnly(white, 0, 0, 16, 32));
}

TEST_P(Conformance, DepthHidesPixelByPixelUnlessItIsOff) {
    std::vector<ColoredVertex> slanted = quad({}, red);
    for (ColoredVertex& vertex : slanted) {
        vertex.position.z() = 0.5F * vertex.position.x();
    }
    must(renderer.draw(Primitive::Triangles, slanted));
    fill({.z = 0.25F}, green);
    EXPECT_TRUE(finish().hasOnly(red, 0, 0, 24, 32));

    fill({.z = 0.25F}, green);
    must(renderer.setModes({.depth = false}));
    fill({.z = -0.9F}, blue);
    fill({.z = 0.9F}, red, {.twoSided = true});
    must(renderer.setModes({}));
    fill({.right = 0.0F, .z = 0.0F}, white);
    fill({.left = 0.0F, .z = 0.5F}, white);
    const Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(white, 0, 0, 16, 32));
    EXPECT_TRUE(picture.hasOnly(red, 16, 0, 32, 32));
}

TEST_P(Conformance, BackToFrontPaintsWithoutDepth) {
    must(renderer.setCamera(wideCamera));
    must(renderer.setModes({.backToFront = true, .depth = false}));
    fill({.z = -2.0F}, red);
    fill({-9.0F, -9.0F, 9.0F, 9.0F, -5.0F}, green);
    EXPECT_TRUE(finish().hasOnly(red, 8, 8, 24, 24));
}

TEST_P(Conformance, NearAndFarPlanesCutAFloorThatRunsBehindTheEye) {
    Camera camera = wideCamera;
    camera.nearPlane = 2.0F;
    camera.farPlane = 8.0F;
    must(renderer.setCamera(camera));
    // One unit below the eye, a distance d shows at row 16 + 16 / d.
    const Matrix3x4 floor = toMatrix({{0.0F, -1.0F, 0.0F}, turn(-90.0F, Vector3::UnitX()), Vector3::Constant(5000.0F)});
    must(renderer.draw(quadBuffer(), {}, floor));
    EXPECT_TRUE(finish().hasOnly(white, 0, 18, 32, 24));
}

TEST_P(Conformance, LinesAndPointsAreOnePixelWide) {
    const auto at = [](float x, float y, const Rgba& color) {
        return ColoredVertex{{x / 16.0F - 1.0F, 1.0F - y / 16.0F, 0.0F}, toColor(color)};
    };
    must(renderer.draw(Primitive::Lines, std::array{at(4.0F, 2.5F, red), at(12.0F, 2.5F, red), //
                                                    at(20.5F, 900.0F, green), at(20.5F, 10.0F, green)}));
    must(renderer.draw(Primitive::Points, std::array{at(7.5F, 25.5F, blue)}));
    must(renderer.draw(Primitive::Lines, std::array{at(0.0F, 8.0F, black), at(10.0F, 18.0F, gray(200))}));
    const Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(red, 4, 2, 12, 3));
    EXPECT_TRUE(picture.hasOnly(green, 20, 10, 21, 32));
    EXPECT_TRUE(picture.hasOnly(blue, 7, 25, 8, 26));
    EXPECT_TRUE(picture.has(4, 12, gray(90), 2));
    EXPECT_TRUE(picture.has(5, 12, black));
    EXPECT_EQ(renderer.counters().lines, 3U);
    EXPECT_EQ(renderer.counters().points, 1U);
}

TEST_P(Conformance, WireframeDrawsEdgesOnly) {
    constexpr float edge = 15.0F / 32.0F; // through the centres of pixels 8 and 23
    must(renderer.draw(quadBuffer({-edge, -edge, edge, edge}), {.wireframe = true}));
    const Picture picture = finish();
    for (const auto& [x, y] : {std::pair{8, 12}, {23, 12}, {12, 8}, {12, 23}, {12, 19}}) {
        EXPECT_TRUE(picture.has(x, y, white));
    }
    EXPECT_TRUE(picture.has(12, 12, black));
    EXPECT_TRUE(picture.has(19, 19, black));
    EXPECT_EQ(renderer.counters().lines, 5U);
}

TEST_P(Conformance, SpritesFaceTheCameraTurnAndSortThemselves) {
    Camera camera = wideCamera;
    camera.position = {4.0F, 0.0F, 0.0F};
    camera.lookAt(Vector3::Zero());
    must(renderer.setCamera(camera));
    const Material halves{.texture = {.texture = texture(2, {red, green}), .nearest = true}};
    must(renderer.drawSprites(std::array{Sprite{.size = {4.0F, 2.0F}}}, halves));
    EXPECT_TRUE(finish().hasOnly(red, 8, 12, 16, 20));
    must(renderer.drawSprites(std::array{Sprite{.size = {4.0F, 2.0F}, .rotation = 1.5707964F}}, halves));
    EXPECT_TRUE(finish().hasOnly(green, 12, 8, 20, 16));

    const std::array sprites{Sprite{.center = {1.0F, 0.0F, 0.0F}, .color = {1.0F, 0.0F, 0.0F, 0.6F}},
                             Sprite{.color = toColor(blue)}};
    must(renderer.drawSprites(sprites, {.blend = Blend::Alpha}));
    EXPECT_TRUE(finish().has(16, 16, {153, 0, 102, 255}));
}

// Each triangle adds 51, so a pixel that is missed stays 0 and one that is drawn twice gets 102.
TEST_P(Conformance, AMeshCoversEachPixelExactlyOnce) {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        Random random{seed};
        const std::uint32_t cells = 1 + random.below(24);
        const bool inPerspective = seed % 3 == 2;
        std::vector<ColoredVertex> grid;
        for (std::uint32_t index = 0; index < (cells + 1) * (cells + 1); ++index) {
            const std::uint32_t row = index / (cells + 1);
            Vector2 place = Eigen::Vector2<std::uint32_t>{index % (cells + 1), row}.cast<float>();
            place = (place + random.point(0.16F).head<2>()) * (4.0F / static_cast<float>(cells));
            place.array() -= 2.0F;
            if (seed % 3 == 0) {
                place = (32.0F * place).array().round() / 32.0F; // on pixels' centres and corners, to force ties
            }
            const float distance = inPerspective ? random.between(1.0F, 30.0F) : 1.0F;
            grid.push_back(
                {{distance * place.x(), distance * place.y(), inPerspective ? -distance : 0.0F}, toColor(gray(51))});
        }
        std::vector<ColoredVertex> triangles;
        for (std::uint32_t cell = 0; cell < cells * cells; ++cell) {
            const std::uint32_t first = cell + cell / cells;
            const std::array ring{first, first + 1, first + cells + 2, first + cells + 1};
            const std::uint32_t start = random.below(2);
            for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) {
                triangles.push_back(grid[ring[(start + corner) % 4]]);
            }
        }
        must(renderer.setProjection(inPerspective ? wideCamera.projection() : Matrix4::Identity()));
        must(renderer.draw(Primitive::Triangles, triangles, {.blend = Blend::Add}));
        ASSERT_EQ(finish().count(gray(51)), 32 * 32) << "seed " << seed;
    }
}

} // namespace
} // namespace sinew::test
