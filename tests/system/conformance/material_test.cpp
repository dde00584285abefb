#include "support/render/easel.hpp"

#include <sinew/instance/scene.hpp>

// How models' materials come out. As linear light, the levels 64, 124, 128, 170 and 188 are 0.0513, 0.2016, 0.2159,
// 0.4020 and 0.5029.
namespace sinew::test {
namespace {

/// One quad, whose images are in the Renderer's cache already.
struct PaintedQuad {
    PaintedQuad(Renderer& target, const Surface& surface) : renderer(target) {
        data.materials = {{.surface = surface}};
        submesh().materialThread = 0;
    }

    SubmeshData& submesh() { return data.meshes[0].submeshes[0]; }

    TextureBinding& addMap(TextureUsage usage, const std::vector<Rgba>& row) {
        const std::string name = "image " + std::to_string(data.images.size());
        must(renderer.textures().add(name, imageOf(static_cast<std::uint32_t>(row.size()), row)));
        const TextureBinding binding{
            .image = static_cast<std::int32_t>(data.images.size()), .usage = usage, .nearest = true};
        data.images.push_back({name, name});
        return data.materials[0].maps.emplace_back(MapData{.binding = binding}).binding;
    }

    void draw(const ModelDrawOptions& options = {}) const {
        must(renderer.draw(Model{baked(data)}, Matrix3x4::Identity(), options));
    }

    Renderer& renderer;
    ModelData data{.meshes = {{.submeshes = {quadSubmesh({})}}}};
};

Surface glowing(const Vector3& emissive, const Vector4& diffuse = {0.0F, 0.0F, 0.0F, 1.0F}) {
    return {.diffuse = diffuse, .emissive = emissive, .colorSpace = ColorSpace::Linear};
}

TEST_P(Conformance, EmissionIsAddedAsLinearLightAfterTheTextureAndVertexColours) {
    PaintedQuad quad{renderer, glowing({0.2F, 0.2F, 1.0F}, Vector4::Ones())};
    quad.addMap(TextureUsage::BaseColor, {{0, 124, 255, 255}});
    quad.submesh().colors.assign(4, {1.0F, 1.0F, 0.0F, 1.0F});
    quad.draw();
    EXPECT_TRUE(finish().has(5, 5, {124, 170, 255, 255}));

    must(renderer.setFog({.color = Vector3::Zero(), .start = -1.0F, .end = 1.0F}));
    must(renderer.setModes({.fog = true}));
    quad.draw();
    EXPECT_TRUE(finish().has(5, 5, {62, 85, 128, 255}));

    must(renderer.setModes({}));
    quad.data.materials[0].surface.unlit = true;
    quad.draw();
    EXPECT_TRUE(finish().has(5, 5, {0, 124, 0, 255}));
}

TEST_P(Conformance, FixedFunctionEmissionIsMultipliedByTheTexture) {
    PaintedQuad quad{renderer, {.emissive = Vector3::Constant(0.5F)}};
    quad.addMap(TextureUsage::BaseColor, {{0, 128, 200, 255}});
    must(renderer.setAmbient(Vector3::Zero()));
    quad.draw();
    EXPECT_TRUE(finish().has(5, 5, {0, 64, 100, 255}));
}

TEST_P(Conformance, AnEmissiveMapMasksAndColoursEmissionOfAnyStrength) {
    // The level 10 is 0.003035 as linear light.
    PaintedQuad quad{renderer, glowing({0.4F, 3.93F, 165.7F})};
    quad.addMap(TextureUsage::Emissive, {black, {188, 64, 10, 0}, white, black});
    quad.draw();
    const Picture picture = finish();
    EXPECT_TRUE(picture.has(4, 5, black, 0));
    EXPECT_TRUE(picture.has(12, 5, {124, 124, 188, 255}));
    EXPECT_TRUE(picture.has(20, 5, {170, 255, 255, 255}));

    quad.data.materials[0].maps[0].binding.image = -1;
    quad.draw();
    EXPECT_EQ(finish().count(black), 32 * 32) << "a map that is missing must not flood the surface";
}

TEST_P(Conformance, EachMapHasItsOwnUvSetTransformAndWrap) {
    PaintedQuad quad{renderer, glowing(Vector3::Ones(), Vector4::Ones())};
    quad.submesh().uvSets.resize(3, {{1.0F, 0.0F}, {1.0F, 0.0F}, {0.0F, 0.0F}, {0.0F, 0.0F}}); // u runs downwards
    quad.addMap(TextureUsage::BaseColor, {red, black}).offset.x() = 4.25F;
    TextureBinding& emissive = quad.addMap(TextureUsage::Emissive, {black, green});
    const Rgba yellow{255, 255, 0, 255};
    const auto columns = [&](int y = 5) {
        quad.draw();
        const Picture picture = finish();
        return std::array{picture.at(4, y), picture.at(12, y), picture.at(20, y), picture.at(28, y)};
    };
    EXPECT_EQ(columns(), (std::array{red, black, green, yellow}));
    emissive.offset.x() = 4.25F;
    EXPECT_EQ(columns(), (std::array{red, green, green, red}));
    emissive.wrapU = TextureWrap::Clamp;
    EXPECT_EQ(columns(), (std::array{yellow, green, green, yellow}));
    emissive.offset.x() = 0.0F;
    emissive.scale.x() = 2.0F;
    emissive.uvSet = 2;
    EXPECT_EQ(columns(6), (std::array{red, black, black, red}));
    EXPECT_EQ(columns(10), (std::array{yellow, green, green, yellow}));
}

TEST_P(Conformance, ALightmapHasItsOwnTransform) {
    PaintedQuad quad{renderer, {}};
    quad.submesh().uvSets.push_back(quad.submesh().uvSets[0]);
    TextureBinding& lightmap = quad.addMap(TextureUsage::Lightmap, {black, white});
    lightmap.uvSet = 1;
    lightmap.offset.x() = 0.25F;
    quad.draw();
    EXPECT_TRUE(finish().hasOnly(white, 8, 0, 24, 32));
}

TEST_P(Conformance, LinearFactorsAndVertexColoursAreMultipliedBeforeTheyBecomeSrgb) {
    PaintedQuad quad{renderer, glowing(Vector3::Zero(), {0.2F, 1.0F, 0.0F, 1.0F})};
    quad.submesh().colors.assign(4, {0.2565F, 0.2F, 0.5F, 1.0F});
    quad.draw();
    EXPECT_TRUE(finish().has(5, 5, {64, 124, 0, 255}));
    const Material plain;
    quad.draw({.material = &plain});
    EXPECT_TRUE(finish().has(5, 5, {139, 124, 188, 255}));
    quad.data.materials[0].surface = {};
    quad.draw();
    EXPECT_TRUE(finish().has(5, 5, {65, 51, 128, 255}));
}

TEST_P(Conformance, ASceneNodeGlowsToo) {
    Scene scene;
    const GeometryId square = must(scene.addGeometry(BuiltMesh{{.submeshes = {quadSubmesh({})}}, glowing({1, 0, 0})}));
    const NodeId node = must(scene.addMesh(square, {.local = moved(0, 0, -4)}));
    must(renderer.textures().add("soot", imageOf(1, {black})));
    must(scene.setTexture(node, "soot"));
    DrawList list;
    must(scene.query(wideCamera, list));
    must(renderer.setCamera(wideCamera));
    must(renderer.draw(list));
    EXPECT_TRUE(finish().hasOnly(red, 12, 12, 20, 20));
}

TEST_P(Conformance, TheMinFilterRulesWhereATextureShrinksAndNearestWhereItGrows) {
    // Three of the four texels are black. Each pixel's centre is a quarter of the way from the white one to the next.
    const TextureId stripes = texture(4, {white, black, black, black}, true);
    const std::array<float, 6> shrunk{128.0F, 0.0F, 0.1875F, 0.0F, 0.0F, 0.0F};
    const std::array<float, 6> grown{0.0F, 0.0F, 0.1875F, 0.0F, 1.0F, 0.0F};
    using enum MinFilter;
    for (const auto& [filter, level] : {std::pair{Nearest, 255},
                                        {Linear, 191},
                                        {NearestMipmapNearest, 64},
                                        {LinearMipmapNearest, 64},
                                        {NearestMipmapLinear, 64},
                                        {LinearMipmapLinear, 64}}) {
        for (const bool nearest : {false, true}) {
            const MaterialMap map{.texture = stripes, .nearest = nearest, .minFilter = filter};
            fill({}, white, {.texture = map, .textureMatrix = shrunk});
            EXPECT_TRUE(finish().has(5, 5, gray(level), 2)) << static_cast<int>(filter);
            fill({}, white, {.texture = map, .textureMatrix = grown});
            EXPECT_TRUE(finish().has(5, 5, gray(nearest ? 255 : 191), 2)) << static_cast<int>(filter);
        }
    }
    must(renderer.setModes({.nearest = true}));
    fill({}, white, {.texture = {.texture = stripes, .minFilter = LinearMipmapLinear}, .textureMatrix = shrunk});
    EXPECT_TRUE(finish().has(5, 5, white));
}

} // namespace
} // namespace sinew::test
