#include "support/render/easel.hpp"

#include <sinew/instance/scene.hpp>
#include <sinew/render_adapters/buffer_geometry.hpp>

namespace sinew::test {
namespace {

/// Two nodes of one red square, left and right of the middle. Each unit is 4 pixels.
struct TwoSquares {
    explicit TwoSquares(Renderer& renderer) { must(renderer.setCamera(wideCamera)); }

    void draw(Renderer& renderer) {
        must(scene.query(wideCamera, list));
        must(renderer.draw(list));
    }

    Scene scene;
    GeometryId square = must(scene.addGeometry(BuiltMesh{{.submeshes = {quadSubmesh({})}}, {.diffuse = {1, 0, 0, 1}}}));
    NodeId left = must(scene.addMesh(square, {.local = moved(-2, 0, -4)}));
    NodeId right = must(scene.addMesh(square, {.local = moved(2, 0, -4)}));
    DrawList list;
};

TEST_P(Conformance, NodesThatShareGeometryFollowItsReplacementByABuffer) {
    TwoSquares stage{renderer};
    stage.draw(renderer);
    EXPECT_EQ(finish().count(red), 128);

    const auto buffer = std::make_shared<BufferGeometry>(quadBuffer(), Material{.diffuse = {0, 1, 0}, .unlit = true});
    must(stage.scene.setGeometry(stage.square, buffer));
    stage.draw(renderer);
    EXPECT_EQ(finish().count(green), 128);
    must(buffer->buffer.transform(toMatrix({.scale = {1, 2, 1}})));
    must(stage.scene.setVisible(stage.right, false));
    stage.draw(renderer);
    EXPECT_TRUE(finish().hasOnly(green, 4, 8, 12, 24));
    EXPECT_EQ(stage.scene.bounds().max.y(), 2.0F);
}

TEST_P(Conformance, ANodeShowsItsOwnTextureAnimation) {
    TwoSquares stage{renderer};
    must(stage.scene.setGeometry(stage.square, BuiltMesh{{.submeshes = {quadSubmesh({})}}}));
    const std::array frames{TextureFrame{texture(1, {blue}), 1.0F}, TextureFrame{texture(1, {{0, 255, 0, 0}}), 1.0F}};
    must(renderer.textures().addAnimation("flame", frames));
    must(stage.scene.setTexture(stage.right, "flame"));
    must(stage.scene.setTexture(stage.left, "unknown"));
    stage.draw(renderer);
    Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(blue, 20, 12, 28, 20));
    EXPECT_TRUE(picture.hasOnly(white, 4, 12, 12, 20));
    renderer.textures().setTime(1.5);
    stage.draw(renderer);
    EXPECT_TRUE(finish().has(24, 16, black)) << "the second frame is all hole";
}

} // namespace
} // namespace sinew::test
