#include "spy_adapter.hpp"
#include "support/allocations.hpp"
#include "support/random_model.hpp"

#include <core/data/shipped_name.hpp>
#include <sinew/instance/crowd.hpp>

namespace sinew::test {
namespace {

class RendererTest : public ::testing::Test {
protected:
    Result<Image> load(const CoreImage& image) {
        ++loads[std::string{image.name}];
        return image.name == "missing" ? Result<Image>{Error{ErrorCode::NotFound, "missing: no such file"}}
                                       : imageOf(1, {green});
    }

    std::map<std::string, int> loads;
    Warnings warnings;
    SpyAdapter spy;
    Renderer renderer{spy, {[this](const CoreImage& image) { return load(image); }, &warnings}};
};

TEST_F(RendererTest, FlushGroupsByStateAndPutsTransparentDrawsLast) {
    const VertexBuffer buffer = quadBuffer();
    const std::array materials{Material{.opacity = 0.5F}, Material{.texture = {must(renderer.textures().load("a"))}},
                               Material{.texture = {must(renderer.textures().load("b"))}}};
    for (std::size_t draw = 0; draw < 30; ++draw) {
        must(renderer.draw(buffer, materials[draw % 3]));
    }
    must(renderer.draw(buffer, {}, moved(5.0F, 0.0F)));
    must(renderer.flush());
    ASSERT_EQ(spy.shades.size(), 3U);
    EXPECT_EQ(spy.shades[2].blend, Blend::Alpha);
    const RenderCounters& counters = renderer.counters();
    EXPECT_EQ(counters.draws, 3U);
    EXPECT_EQ(counters.triangles, 60U);
    EXPECT_EQ(counters.stateChanges, 4U); // and one view
    EXPECT_EQ(counters.culled, 1U);
    EXPECT_EQ(counters.uploads, 1U);
    renderer.resetCounters();
    EXPECT_EQ(counters.draws, 0U);
}

TEST_F(RendererTest, NoTextureIsLoadedTwiceNotEvenOneThatFails) {
    TextureCache& cache = renderer.textures();
    EXPECT_FALSE(cache.find("a"));
    const TextureId first = must(cache.load("a"));
    EXPECT_EQ(must(cache.load("a")), first);
    EXPECT_EQ(cache.find("a"), first);
    const ModelData data =
        texturedModel({{"a", "a"}, {"missing", "missing"}, {.name = "inside", .bytes = {std::byte{1}}}});
    const auto core = baked(data);
    for (const auto& model : {core, core, baked(texturedModel({{"a", "a"}}))}) {
        must(renderer.draw(Model{model}));
        must(renderer.flush());
    }
    EXPECT_TRUE(failsWith(cache.load("missing"), ErrorCode::NotFound, {"no such file"}));
    EXPECT_FALSE(cache.find("missing"));
    EXPECT_EQ(loads, (std::map<std::string, int>{{"a", 1}, {"inside", 1}, {"missing", 1}}));
    EXPECT_EQ(warnings, Warnings{"missing: no such file"});
}

TEST_F(RendererTest, ATextureIsFoundByTheNameThatASavedSceneHasForItsPath) {
    const std::string saved = detail::shippedTextureName("/home/ada/t.png");
    must(renderer.textures().add("/home/bo/t.png", imageOf(1, {blue})));
    const TextureId id = must(renderer.textures().add("/home/ada/t.png", imageOf(1, {red})));
    EXPECT_EQ(renderer.textures().find(saved), id);
    renderer.textures().remove("/home/ada/t.png");
    EXPECT_EQ(renderer.textures().find(saved), std::nullopt);
}

TEST_F(RendererTest, QueuedDrawsKeepWhatIsReplacedOrDestroyedMeanwhile) {
    const Material material{.texture = {must(renderer.textures().add("swap", imageOf(1, {red})))}};
    must(renderer.draw(quadBuffer({.right = 0.0F}), material));
    EXPECT_EQ(must(renderer.textures().add("swap", imageOf(1, {blue}))), material.texture.texture);
    must(renderer.draw(quadBuffer({0.0F, 0.0F}), material));
    must(renderer.drawMesh(baked(texturedModel({{.name = "inside", .bytes = {std::byte{1}}}})), MeshId{0},
                           moved(1.0F, -1.0F)));
    renderer.textures().remove("swap");
    must(renderer.flush());
    const Picture picture{spy};
    EXPECT_TRUE(picture.hasOnly(red, 0, 0, 16, 32));
    EXPECT_TRUE(picture.hasOnly(blue, 16, 0, 32, 16));
    EXPECT_TRUE(picture.hasOnly(green, 16, 16, 32, 32));
    EXPECT_EQ(spy.textures + spy.geometries, 0);
    EXPECT_TRUE(failsWith(renderer.draw(quadBuffer(), material), ErrorCode::InvalidArgument, {"no texture"}));
}

TEST_F(RendererTest, ATextureOfAnotherRendererIsRefused) {
    Renderer other{spy};
    const TextureId foreign = must(other.textures().add("own", imageOf(1, {red})));
    must(renderer.textures().add("own", imageOf(1, {blue})));
    EXPECT_TRUE(
        failsWith(renderer.draw(quadBuffer(), {.texture = {foreign}}), ErrorCode::InvalidArgument, {"another"}));
    EXPECT_TRUE(failsWith(renderer.textures().addAnimation("flicker", std::array{TextureFrame{foreign, 1.0F}}),
                          ErrorCode::InvalidArgument, {"another"}));
}

TEST_F(RendererTest, AModelOutlivesTheRemovalOfItsTexture) {
    const Model model{baked(texturedModel({{"a", "a"}}))};
    for (int frame = 0; frame < 2; ++frame) {
        must(renderer.draw(model));
        must(renderer.flush());
        renderer.textures().remove("a");
    }
    EXPECT_EQ(loads["a"], 2);
}

TEST_F(RendererTest, ModelsShareAnEmbeddedImageWhileAnyOfThemLives) {
    const ModelData data = texturedModel({{.name = "inside", .bytes = {std::byte{1}}}});
    auto first = baked(data);
    const auto second = baked(data);
    must(renderer.drawMesh(first, MeshId{0}));
    must(renderer.drawMesh(second, MeshId{0}));
    first.reset();
    must(renderer.flush());
    must(renderer.drawMesh(second, MeshId{0}));
    EXPECT_EQ(loads["inside"], 1);
    must(renderer.drawMesh(baked(texturedModel({{.name = "inside", .bytes = {std::byte{2}}}})), MeshId{0}));
    EXPECT_EQ(loads["inside"], 2);
}

TEST_F(RendererTest, AModelTakesUpATextureThatWasMissing) {
    const auto core = baked(texturedModel({{"missing", "missing"}}));
    EXPECT_EQ(must(renderer.material(core, MaterialId{0})).texture.texture, TextureId{});
    const TextureId supplied = must(renderer.textures().add("missing", imageOf(1, {red})));
    EXPECT_EQ(must(renderer.material(core, MaterialId{0})).texture.texture, supplied);
    renderer.textures().remove("missing");
    must(renderer.drawMesh(core, MeshId{0}));
    EXPECT_EQ(loads["missing"], 2);
    EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(RendererTest, AFileTextureGoesWithTheLastModelThatUsesIt) {
    auto first = baked(texturedModel({{"shared", "shared"}, {"own", "own"}, {"missing", "missing"}}));
    auto second = baked(texturedModel({{"shared", "shared"}}));
    must(renderer.draw(Model{first}));
    must(renderer.draw(Model{second}));
    first.reset();
    must(renderer.flush());
    EXPECT_EQ(spy.textures, 1);
    EXPECT_FALSE(renderer.textures().find("own"));
    must(renderer.draw(Model{second}));
    EXPECT_EQ(loads["shared"], 1);
    second.reset();
    must(renderer.flush());
    EXPECT_EQ(spy.textures + spy.geometries, 0);
    must(renderer.draw(Model{baked(texturedModel({{"missing", "missing"}}))}));
    EXPECT_EQ(loads["missing"], 2) << "a failure goes with its model too";
}

TEST_F(RendererTest, ATextureThatTheProgramLoadedOutlivesTheModelsThatShareIt) {
    must(renderer.textures().load("before"));
    auto core = baked(texturedModel({{"before", "before"}, {"after", "after"}}));
    must(renderer.draw(Model{core}));
    must(renderer.textures().load("after"));
    core.reset();
    must(renderer.flush());
    EXPECT_EQ(spy.textures, 2);
}

TEST_F(RendererTest, AMaterialTakenFromAModelStillDrawsWhenThatIsGone) {
    const Material borrowed = must(renderer.material(baked(texturedModel({{"a", "a"}})), MaterialId{0}));
    must(renderer.flush());
    EXPECT_EQ(spy.textures, 0);
    must(renderer.draw(quadBuffer(), borrowed));
    must(renderer.flush());
    EXPECT_EQ(Picture{spy}.count(green), 32 * 32);

    auto heir = baked(texturedModel({{"b", "b"}}));
    const Material lent = must(renderer.material(baked(texturedModel({{"c", "c"}})), MaterialId{0}));
    must(renderer.setMaterial(heir, MaterialId{0}, lent));
    must(renderer.flush());
    must(renderer.draw(Model{heir}));
    EXPECT_EQ(loads["c"], 1);
    heir.reset();
    must(renderer.flush());
    EXPECT_EQ(spy.textures, 1);
}

TEST_F(RendererTest, AnAdapterWithoutEmissiveMapsGetsNoEmissionThatNeedsOne) {
    const MaterialMap map{must(renderer.textures().load("a"))};
    must(renderer.draw(quadBuffer(), {.emissive = Vector3::Ones(), .emissiveMap = map}));
    must(renderer.flush());
    EXPECT_EQ(spy.shades.at(0).emissive, Vector3::Zero());
    EXPECT_EQ(spy.shades.at(0).emissiveMap, Sampler{});
}

TEST_F(RendererTest, NothingOfAModelsAllocatorIsKept) {
    TestAllocator allocator;
    must(renderer.drawMesh(
        baked(texturedModel({{.name = "inside", .bytes = {std::byte{1}}}}), {.allocator = &allocator}), MeshId{0}));
    EXPECT_EQ(allocator.liveBytes(), 0U);
    must(renderer.flush());
}

TEST_F(RendererTest, LooseVerticesAndSpritesAreSplitToTheAdaptersLimit) {
    spy.can.maxVertices = 5;
    must(renderer.draw(Primitive::Triangles, quad({.right = 0.0F}, red)));
    must(renderer.drawSprites(std::array{Sprite{{0.5F, 0.5F, 0.0F}}, Sprite{{0.5F, -0.5F, 0.0F}}}, {}));
    must(renderer.flush());
    EXPECT_TRUE(Picture{spy}.hasOnly(red, 0, 0, 16, 32));
    EXPECT_TRUE(Picture{spy}.hasOnly(white, 16, 0, 32, 32));
}

TEST_F(RendererTest, ATextureThatIsTooLargeIsHalved) {
    spy.can.maxTextureSide = 1;
    const TextureId texture =
        must(renderer.textures().add("large", imageOf(4, {black, gray(40), gray(80), gray(200)})));
    must(renderer.draw(quadBuffer(), {.texture = {texture}}));
    must(renderer.flush());
    EXPECT_EQ(Picture{spy}.count(gray(80)), 32 * 32);
}

TEST_F(RendererTest, AModelsMaterialsBecomeTheRenderersOwn) {
    ModelData data = texturedModel({{"a", "a"}, {"a", "a"}});
    data.materials[0].surface = {.diffuse = {0.2158605F, 1.0F, 0.0F, 0.5F},
                                 .alphaMode = AlphaMode::Blend,
                                 .colorSpace = ColorSpace::Linear,
                                 .twoSided = true};
    data.materials[0].maps[0].binding = {0, 0, {0.25F, 0.5F}, {2.0F, 3.0F}, 1.5707964F};
    data.materials[1] = {
        .surface = {.diffuse = {0.4F, 0.2F, 0.0F, 0.0F}, .specular = Vector4::Ones(), .shininess = 0.25F}};
    const auto core = baked(data);
    const Material physical = must(renderer.material(core, MaterialId{0}));
    EXPECT_TRUE(isNear(physical.diffuse, Vector3{128.0F / 255.0F, 1.0F, 0.0F}));
    EXPECT_TRUE(physical.twoSided && physical.blend == Blend::Alpha && physical.opacity == 0.5F);
    EXPECT_TRUE(isNear(Vector3{physical.textureMatrix.data()}, Vector3{0.0F, 3.0F, 0.25F}));
    EXPECT_TRUE(isNear(Vector3{physical.textureMatrix.data() + 3}, Vector3{-2.0F, 0.0F, 0.5F}));
    const Material classic = must(renderer.material(core, MaterialId{1}));
    EXPECT_TRUE(isNear(classic.ambient, Vector3{0.4F, 0.2F, 0.0F}));
    EXPECT_TRUE(isNear(classic.specular, Vector3::Constant(0.25F)));
    EXPECT_EQ(classic.opacity, 1.0F);

    must(renderer.setMaterial(core, MaterialId{1}, {.ambient = Vector3::UnitZ()}));
    must(renderer.drawMesh(core, MeshId{1}));
    must(renderer.flush());
    EXPECT_EQ(Picture{spy}.count(blue), 32 * 32);
}

TEST_F(RendererTest, BadArgumentsAreRefusedAndDrawNothing) {
    const auto refused = [](const auto& result, std::string_view phrase) {
        return failsWith(result, ErrorCode::InvalidArgument, {phrase});
    };
    const auto core = baked(randomModel(1));
    VertexBuffer broken = quadBuffer();
    broken.write().indices()[4] = 4;
    const std::array<Matrix3x4, 2> shortPalette{};
    const std::array characters{CharacterInstance{}, CharacterInstance{.palette = shortPalette}};
    EXPECT_TRUE(refused(renderer.draw(broken, {}), "index 4"));
    EXPECT_TRUE(refused(renderer.draw(quadBuffer(), {.opacity = notANumber}), "material"));
    EXPECT_TRUE(refused(renderer.draw(Model{core}, moved(infinity, 0.0F)), "world matrix"));
    EXPECT_TRUE(refused(renderer.draw(Primitive::Lines, std::vector<ColoredVertex>(3)), "3 vertices"));
    EXPECT_TRUE(refused(renderer.drawSprites(std::array{Sprite{.rotation = notANumber}}, {}), "sprite 0"));
    EXPECT_TRUE(refused(renderer.drawCharacters(core, characters), "character 1: the palette"));
    EXPECT_TRUE(refused(renderer.drawCharacters(nullptr, {}), "null"));
    EXPECT_TRUE(refused(renderer.drawMesh(core, MeshId{3}), "no mesh 3"));
    EXPECT_TRUE(refused(renderer.draw(Crowd{core, 2}, {}, {}), "world matrices"));
    EXPECT_TRUE(refused(renderer.setViewport(Viewport{0, 0, -1, 1}), "-1 x 1"));
    EXPECT_TRUE(refused(renderer.setCamera({.nearPlane = 0.0F}), "near"));
    EXPECT_TRUE(refused(renderer.addLight({.direction = Vector3::Zero()}), "direction"));
    EXPECT_TRUE(refused(renderer.setFog({.density = -1.0F}), "density"));
    EXPECT_TRUE(refused(renderer.textures().add("short", {2, 2, {1, 2, 3, 4}}), "4 bytes"));
    must(renderer.flush());
    EXPECT_EQ(renderer.counters().draws, 0U);
}

TEST_F(RendererTest, ASteadyFrameDoesNotAllocate) {
    const auto core = baked(randomModel(2, {.maxInfluences = 12, .morphs = 2}));
    Model model{core};
    Crowd crowd{core, 5};
    std::vector<Matrix3x4> palettes(5 * core->paletteSize());
    const std::vector<Matrix3x4> worlds(5, Matrix3x4::Identity());
    VertexBuffer buffer = quadBuffer();
    const std::vector<ColoredVertex> loose = quad({});
    const std::array<Sprite, 2> sprites{};
    const std::array<Light, 2> lights{};
    const auto frame = [&] {
        must(crowd.update(0.1F, {palettes}));
        buffer.write().positions()[0].x() += 0.01F;
        must(renderer.clear());
        must(renderer.setLights(lights));
        must(renderer.draw(model));
        must(renderer.draw(crowd, {palettes}, worlds));
        must(renderer.draw(buffer, {.wireframe = true}));
        must(renderer.draw(Primitive::Triangles, loose));
        must(renderer.drawSprites(sprites, {.opacity = 0.5F}));
        must(renderer.flush());
    };
    frame();
    frame();
    const std::size_t before = heapAllocations();
    frame();
    EXPECT_EQ(heapAllocations(), before);
}

// The reference is the runtime's own skinning, which other tests hold against plain arithmetic.
TEST(Renderer, WorksRoundWhateverAnAdapterLacks) {
    const Camera camera{.position = {0.0F, 0.0F, 9.0F}};
    const auto prepare = [&](Renderer& renderer) {
        must(renderer.setCamera(camera));
        must(renderer.setAmbient(Vector3::Constant(0.2F)));
        must(renderer.addLight({.direction = {-1.0F, -1.0F, -2.0F}}));
        must(renderer.clear());
    };
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        ModelData data = randomModel(seed, {.scaling = static_cast<Scaling>(seed % 3), .morphs = 3});
        Model model{baked(data)};
        must(model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F));
        model.update(0.4F);
        const Physique& physique = model.physique();
        using enum VertexFormat;
        const std::size_t count = physique.vertexCount();
        VertexBuffer skinned =
            must(VertexBuffer::create({Position | Normal | Color | Indices, count, physique.indexCount()}));
        {
            const VertexBuffer::WriteLock lock = skinned.write();
            must(model.skin({{lock.positions().data(), 12, count}, {lock.normals().data(), 12, count}}));
            must(physique.writeColors({lock.colors().data(), 16, count}));
            must(physique.writeIndices(lock.indices()));
        }
        const Material material{.twoSided = true};
        SpyAdapter plain{{}, 96};
        Renderer reference{plain};
        prepare(reference);
        must(reference.draw(skinned, material));
        must(reference.flush());
        const Picture expected{plain};
        ASSERT_LT(expected.count(black), 96 * 96 - 500);

        for (const Capabilities& can :
             {Capabilities{.maxInfluences = 8, .maxMorphs = 8}, Capabilities{.maxInfluences = 0},
              Capabilities{.maxBones = 24, .maxVertices = 10, .maxInfluences = 8, .maxMorphs = 3},
              Capabilities{.maxBones = 2, .maxVertices = 7, .maxMorphs = 1}}) {
            SpyAdapter limited{can, 96};
            Renderer renderer{limited};
            prepare(renderer);
            must(renderer.draw(model, Matrix3x4::Identity(), {.material = &material}));
            must(renderer.flush());
            EXPECT_LE(Picture{limited}.differences(expected, 2), 9) << "seed " << seed << ", " << can.maxBones;
        }
    }
}

} // namespace
} // namespace sinew::test
