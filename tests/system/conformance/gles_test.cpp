#include "gles_host.hpp"

#include <sinew/instance/crowd.hpp>

namespace sinew::test {
namespace {

TEST_F(GlesHost, TheVersionDecidesWherePalettesAndMorphsGo) {
    const char* asked = std::getenv("MESA_GLES_VERSION_OVERRIDE");
    ASSERT_EQ(isEs3(), asked == nullptr || std::string_view{asked} != "2.0");
    const Capabilities can = makeAdapter()->capabilities();
    EXPECT_EQ(can.maxBones == 0, isEs3());
    EXPECT_EQ(can.maxMorphs > 0, isEs3());
    if (std::getenv("MESA_EXTENSION_OVERRIDE") != nullptr) {
        EXPECT_EQ(can.maxVertices, 65535U);
        EXPECT_FALSE(can.blendOr);
    }
}

TEST_F(GlesHost, DrawsIntoTheHostsFramebuffer) {
    GLuint texture = 0;
    GLuint framebuffer = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glGenFramebuffers(1, &framebuffer);
    const auto adapter = makeAdapter();
    Renderer renderer{*adapter};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    must(adapter->setTarget({8, 4, framebuffer}));
    must(renderer.clear());
    EXPECT_TRUE(failsWith(renderer.flush(), ErrorCode::InvalidArgument, {"incomplete"}));

    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    must(renderer.draw(Primitive::Triangles, quad({}, green)));
    must(renderer.flush());
    std::array<std::uint8_t, 4> pixel{};
    glReadPixels(7, 3, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    EXPECT_EQ(pixel, (std::array<std::uint8_t, 4>{0, 255, 0, 255}));
}

TEST_F(GlesHost, RebuildsAfterTheContextIsLost) {
    for (const bool keepCopies : {true, false}) {
        const auto adapter = makeAdapter({.keepCopies = keepCopies});
        Renderer renderer{*adapter};
        const Picture expected = drawScene(renderer);
        adapter->forgetContext();
        replaceContext();
        must(renderer.clear());
        EXPECT_TRUE(failsWith(renderer.flush(), ErrorCode::Io, {"rebuild"}));
        must(adapter->rebuild(context->target()));
        if (!keepCopies) {
            renderer.rebuild();
        }
        EXPECT_EQ(drawScene(renderer).differences(expected), 0);
    }
}

TEST_F(GlesHost, NoticesALossThatTheDriverReportsAndRemembersNoFailureFromIt) {
    static bool lost = false;
    const GlesLoader loader = [](const char* name) -> void* {
        const auto getError = +[]() -> GLenum { return lost ? 0x0507 : glGetError(); }; // GL_CONTEXT_LOST
        return std::string_view{name} == "glGetError" ? reinterpret_cast<void*>(getError)
                                                      : HeadlessContext::loader(name);
    };
    const auto adapter = must(GlesAdapter::create(loader, context->target(), {.keepCopies = false}));
    Renderer renderer{*adapter, {[](const CoreImage& /*image*/) { return imageOf(1, {green}); }}};
    lost = true;
    EXPECT_TRUE(failsWith(renderer.textures().load("grass"), ErrorCode::Io, {"lost"}));
    EXPECT_FALSE(adapter->hasContext());
    lost = false;
    replaceContext();
    must(adapter->rebuild(context->target()));
    renderer.rebuild();
    must(renderer.clear());
    must(renderer.draw(quadBuffer(), {.texture = {must(renderer.textures().load("grass"))}}));
    must(renderer.flush());
    EXPECT_EQ(Picture{*adapter}.count(green), 32 * 32);
}

TEST_F(GlesHost, ACrowdsDrawCountDoesNotGrowOnEs3) {
    const auto adapter = makeAdapter();
    Renderer renderer{*adapter};
    must(renderer.setCamera({.position = {0.0F, 0.0F, 90.0F}}));
    for (const std::size_t size : {2, 300}) {
        Crowd crowd{core, size};
        std::vector<Matrix3x4> palettes(size * core->paletteSize());
        must(crowd.pose({palettes}));
        renderer.resetCounters();
        must(renderer.draw(crowd, {palettes}, std::vector<Matrix3x4>(size, Matrix3x4::Identity())));
        must(renderer.flush());
        EXPECT_EQ(renderer.counters().draws, isEs3() ? 6 : 6 * size); // three meshes of two submeshes
    }
}

TEST_F(GlesHost, NeedsACurrentContext) {
    context.reset();
    EXPECT_TRUE(
        failsWith(GlesAdapter::create(HeadlessContext::loader, {8, 8}), ErrorCode::InvalidArgument, {"current"}));
    EXPECT_TRUE(failsWith(GlesAdapter::create([](const char*) -> void* { return nullptr; }, {8, 8}),
                          ErrorCode::Unsupported, {"loader has no"}));
}

} // namespace
} // namespace sinew::test
