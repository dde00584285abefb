#include "spy_adapter.hpp"
#include "support/heap_failure.hpp"
#include "support/random_model.hpp"

#ifdef SINEW_HAS_IO
#include <sinew/io/image.hpp>
#endif

#include <filesystem>
#include <fstream>

namespace sinew::test {
namespace {

Result<Image> greenTexel(const CoreImage& image) {
    return image.name == "missing" ? Result<Image>{Error{ErrorCode::NotFound, "missing: there is no such file"}}
                                   : imageOf(1, {green});
}

TEST(RendererMemory, ModelsThatComeAndGoLeaveNothing) {
    SpyAdapter spy{{.maxInfluences = 0}};
    Renderer renderer{spy, {greenTexel}};
    std::ptrdiff_t blocks = 0;
    for (int model = 0; model < 10; ++model) {
        {
            const std::string file = "texture " + std::to_string(model);
            const ImageData inside{.bytes = {static_cast<std::byte>(model)}};
            must(renderer.draw(Model{baked(texturedModel({{file, file}, inside}))}));
        }
        must(renderer.flush());
        ASSERT_EQ(spy.textures + spy.geometries, 0);
        blocks = model == 0 ? liveHeapBlocks() : blocks;
        ASSERT_EQ(liveHeapBlocks(), blocks);
    }
}

/// A frame that makes each kind of call that allocates.
class BusyFrame {
public:
    /// `run` is given each call in turn.
    template <typename Run>
    void draw(Renderer& renderer, const Run& run) const {
        Material material{.opacity = 0.5F};
        const auto keep = [&](Result<TextureId> id) {
            material.texture.texture = id.value_or({});
            return id;
        };
        run([&] { return keep(renderer.textures().load("a file with a long name")); });
        for (int turn = 0; turn < 2; ++turn) {
            std::array copies{imageOf(1, {red}), imageOf(1, {red})}; // one for a second try
            run([&, next = copies.begin()]() mutable {
                return keep(renderer.textures().add("own", std::move(*next++)));
            });
        }
        const std::array frames{TextureFrame{material.texture.texture, 1.0F}};
        run([&] { return keep(renderer.textures().addAnimation("animation", frames)); });
        run([&] { return renderer.setCamera({.position = {0.0F, 0.0F, 9.0F}}); });
        run([&] { return renderer.setLights(std::array<Light, 2>{}); });
        run([&] { return renderer.addLight({.direction = -Vector3::UnitZ()}); });
        run([&] { return renderer.clear(); });
        run([&] { return renderer.setMaterial(textured_, MaterialId{0}, material); });
        run([&] { return renderer.material(textured_, MaterialId{1}); });
        run([&] { return renderer.drawCharacters(textured_, std::array<CharacterInstance, 2>{}); });
        run([&] { return renderer.draw(model_); });
        run([&] { return renderer.draw(model_, moved(1.0F, 0.0F), {.material = &wires_}); });
        run([&] { return renderer.draw(buffer_, material, moved(-2.0F, 0.0F)); });
        run([&] { return renderer.draw(Primitive::Triangles, loose_); });
        run([&] { return renderer.drawSprites(std::array<Sprite, 2>{}, material); });
    }

private:
    std::shared_ptr<const CoreModel> textured_ =
        baked(texturedModel({{"a", "a"}, {.bytes = {std::byte{1}}}, {"missing", "missing"}}));
    Model model_{baked(randomModel(1, {.bones = 4, .meshes = 1, .vertices = 6, .clips = 0, .morphs = 1}))};
    Material wires_{.wireframe = true};
    VertexBuffer buffer_ = quadBuffer();
    std::vector<ColoredVertex> loose_ = quad({2.0F, 2.0F, 3.0F, 3.0F});
};

// The heap fails at each request of the frame in turn. The call that it fails is made again, with room.
TEST(RendererMemory, ACallThatRunsOutOfHeapChangesNothingAndLeaksNothing) {
    const BusyFrame frame;
    for (const std::size_t influences : {8, 0}) {
        SpyAdapter spy{{.maxInfluences = influences, .maxMorphs = 8}};
        const auto drawAll = [&](const auto& run) {
            Warnings warnings;
            Renderer renderer{spy, {greenTexel, &warnings}};
            frame.draw(renderer, run);
            must(renderer.flush());
            EXPECT_EQ(warnings.size(), 1U);
        };
        std::size_t callCount = 0;
        drawAll([&](auto call) {
            static_cast<void>(call());
            ++callCount;
        });
        const Picture expected{spy};
        for (std::size_t chosen = 0; chosen < callCount; ++chosen) {
            for (std::size_t successes = 0, refused = 1; refused != 0; ++successes) {
                const std::ptrdiff_t before = liveHeapBlocks();
                std::size_t index = 0;
                drawAll([&](auto call) {
                    if (index++ != chosen) {
                        static_cast<void>(call());
                        return;
                    }
                    failHeapAfter(successes, true);
                    const auto result = call();
                    refused = restoreHeap() ? 1 : 0;
                    if (refused != 0 && !result) {
                        EXPECT_EQ(result.error().code, ErrorCode::OutOfMemory);
                        static_cast<void>(call());
                    }
                });
                ASSERT_EQ(liveHeapBlocks(), before) << "call " << chosen << ", request " << successes;
                ASSERT_EQ(spy.textures + spy.geometries, 0) << "call " << chosen << ", request " << successes;
                ASSERT_EQ(Picture{spy}.differences(expected), 0) << "call " << chosen << ", request " << successes;
            }
        }
    }
}

TEST(RendererMemory, AFlushThatRunsOutOfHeapEndsItsPassAndEmptiesTheQueue) {
    const VertexBuffer buffer = quadBuffer();
    std::size_t failures = 0;
    for (std::size_t successes = 0, refused = 1; refused != 0; ++successes) {
        SpyAdapter spy;
        Renderer renderer{spy};
        must(renderer.draw(buffer, {}));
        failHeapAfter(successes, true);
        const Result<void> flushed = renderer.flush();
        refused = restoreHeap() ? 1 : 0;
        failures += failsWith(flushed, ErrorCode::OutOfMemory) ? 1 : 0;
        renderer.resetCounters();
        must(renderer.draw(buffer, {}));
        must(renderer.flush());
        EXPECT_EQ(renderer.counters().triangles, 2U);
        EXPECT_EQ(failures, successes + refused);
    }
}

TEST(RendererMemory, TexturesCanBeRemovedWhileTheHeapIsFull) {
    SpyAdapter spy;
    Renderer renderer{spy};
    const std::array names{"a", "b", "c"};
    for (const char* name : names) {
        must(renderer.textures().add(name, imageOf(1, {red})));
    }
    failHeapAfter(0, true);
    for (const char* name : names) {
        renderer.textures().remove(name);
    }
    EXPECT_FALSE(restoreHeap());
    must(renderer.flush());
    EXPECT_EQ(spy.textures, 0);
}

TEST(RendererMemory, BuffersAndAdaptersSurviveAFullHeap) {
    using enum VertexFormat;
    const VertexBuffer source = quadBuffer();
    expectCleanWhenHeapRunsOut([&]() -> Result<void> {
        SINEW_TRY(SoftwareAdapter::create({8, 8}));
        auto buffer = VertexBuffer::create({Position | Normal | Indices | Packed, 4, 6});
        SINEW_TRY(buffer);
        SINEW_TRY(buffer->copy(source, Position | Indices));
        SINEW_TRY(buffer->transform(moved(1.0F, 0.0F)));
        return buffer->recomputeNormals();
    });
}

TEST(DefaultTextureLoader, DecodesEmbeddedImagesAndFilesOrSaysWhyNot) {
    Warnings warnings;
    SpyAdapter spy;
    Renderer renderer{spy, {.warnings = &warnings}};
#ifdef SINEW_HAS_IO
    const std::vector<std::byte> png = must(encodePng(imageOf(1, {blue})));
    const std::string path = ::testing::TempDir() + "sinew-default-loader-" + std::to_string(std::random_device{}());
    std::ofstream{path, std::ios::binary}.write(reinterpret_cast<const char*>(png.data()), std::ssize(png));
    const auto core = baked(texturedModel({{.bytes = must(encodePng(imageOf(1, {red})))}, {.path = path}}));
    must(renderer.drawMesh(core, MeshId{0}, moved(-1.0F, 0.0F)));
    must(renderer.drawMesh(core, MeshId{1}, moved(1.0F, 0.0F)));
    must(renderer.flush());
    std::filesystem::remove(path);
    EXPECT_TRUE(Picture{spy}.hasOnly(red, 0, 0, 16, 32));
    EXPECT_TRUE(Picture{spy}.hasOnly(blue, 16, 0, 32, 32));
    EXPECT_EQ(warnings, Warnings{});
#else
    must(renderer.drawMesh(baked(texturedModel({{.path = "skin.png"}})), MeshId{0}));
    EXPECT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(failsWith(renderer.textures().load("skin.png"), ErrorCode::Unsupported, {"skin.png", "without io"}));
#endif
}

#ifdef SINEW_HAS_IO
TEST(DefaultTextureLoader, DoesNotTakeALocalFileForOneOfAnArchive) {
    Warnings warnings;
    SpyAdapter spy;
    Renderer renderer{spy, {.warnings = &warnings}};
    const std::vector<std::byte> png = must(encodePng(imageOf(1, {blue})));
    // In the working folder, since on Windows no relative path leads to another drive.
    const std::string path = "sinew-local-" + std::to_string(std::random_device{}());
    std::ofstream{path, std::ios::binary}.write(reinterpret_cast<const char*>(png.data()), std::ssize(png));
    const auto core = baked(texturedModel({{.path = path}}));
    must(renderer.drawMesh(core, MeshId{0}));
    must(renderer.flush());
    EXPECT_EQ(Picture{spy}.count(blue), 0);
    EXPECT_TRUE(warnings.size() == 1 && warnings[0].find("loadTexture") != std::string::npos);

    must(renderer.textures().load(path)); // the program's own choice
    must(renderer.drawMesh(core, MeshId{0}));
    must(renderer.flush());
    std::filesystem::remove(path);
    EXPECT_GT(Picture{spy}.count(blue), 0);
}
#endif

TEST(EmbeddedTextures, OutliveAModelThatIsDestroyedWhileTheyAreDecoded) {
    const std::vector<std::byte> bytes(4096, std::byte{7});
    auto first = baked(texturedModel({{.bytes = bytes}}));
    const auto second = baked(texturedModel({{.bytes = bytes}}));
    const std::byte* firstBytes = first->images()[0].bytes.data();
    int loads = 0;
    const auto load = [&](const CoreImage& image) -> Result<Image> {
        if (++loads == 2) {
            first.reset(); // as a streaming thread may
            EXPECT_NE(image.bytes.data(), firstBytes);
        }
        EXPECT_TRUE(std::ranges::equal(image.bytes, bytes));
        return imageOf(1, {blue});
    };
    SpyAdapter spy;
    Renderer renderer{spy, {.loadTexture = load}};
    must(renderer.drawMesh(first, MeshId{0}));
    must(renderer.flush());
    spy.textures = spy.geometries = 0; // lost with the context
    renderer.rebuild();
    must(renderer.drawMesh(second, MeshId{0}));
    must(renderer.flush());
    EXPECT_EQ(loads, 2);
}

} // namespace
} // namespace sinew::test
