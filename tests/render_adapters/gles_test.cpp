#include "easel.hpp"
#include "support/random_model.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/render_adapters/headless_context.hpp>

#include <GLES3/gl3.h>

namespace sinew::test {
namespace {

bool isEs3() {
    return std::string_view{reinterpret_cast<const char*>(glGetString(GL_VERSION))}.starts_with("OpenGL ES 3");
}

class GlesHost : public ::testing::Test {
protected:
    /// Uses textures, palettes, morphs, blending and the stencil.
    Picture drawScene(Renderer& renderer) {
        must(renderer.setCamera({.position = {0.0F, 0.0F, 9.0F}}));
        must(renderer.clear({.stencil = true, .colorValue = toColor(blue)}));
        if (!renderer.textures().find("checks")) {
            must(renderer.textures().add("checks", imageOf(3, {red, green, white, green, white, red})));
        }
        must(renderer.setModes({.stencil = StencilMode::Write, .stencilValue = 3}));
        must(renderer.drawCharacters(core, std::array{CharacterInstance{}, CharacterInstance{.world = moved(2, 0)}}));
        must(renderer.draw(buffer, {.opacity = 0.5F, .texture = {*renderer.textures().find("checks")}}));
        must(renderer.flush());
        Picture picture{renderer.adapter()};
        EXPECT_LT(picture.count(blue), 32 * 32 - 100);
        return picture;
    }

    std::unique_ptr<GlesAdapter> makeAdapter(const GlesOptions& options = {}) {
        return must(GlesAdapter::create(HeadlessContext::loader, context->target(), options));
    }

    void replaceContext() {
        context.reset();
        context = must(HeadlessContext::create(32, 32));
    }

    std::unique_ptr<HeadlessContext> context = must(HeadlessContext::create(32, 32));
    std::shared_ptr<const CoreModel> core = baked(randomModel(4, {.maxInfluences = 4, .morphs = 2}));
    VertexBuffer buffer = quadBuffer({-3.0F, -3.0F, 3.0F, 3.0F, 3.0F});
};

std::vector<float> hostState() {
    std::vector<float> state;
    const auto note = [&](std::initializer_list<GLenum> names) {
        for (const GLenum name : names) {
            std::array<float, 4> values{};
            glGetFloatv(name, values.data());
            state.insert(state.end(), values.begin(), values.end());
        }
    };
    // clang-format off
    note({GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND, GL_BLEND_DST_ALPHA, GL_BLEND_DST_RGB,
          GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_RGB, GL_COLOR_CLEAR_VALUE, GL_COLOR_WRITEMASK, GL_CULL_FACE,
          GL_CULL_FACE_MODE, GL_CURRENT_PROGRAM, GL_DEPTH_CLEAR_VALUE, GL_DEPTH_FUNC, GL_DEPTH_RANGE, GL_DEPTH_TEST,
          GL_DEPTH_WRITEMASK, GL_DITHER, GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_FRAMEBUFFER_BINDING, GL_FRONT_FACE,
          GL_PACK_ALIGNMENT, GL_POLYGON_OFFSET_FILL, GL_SCISSOR_BOX, GL_SCISSOR_TEST, GL_STENCIL_BACK_FUNC,
          GL_STENCIL_CLEAR_VALUE, GL_STENCIL_FUNC, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_REF, GL_STENCIL_TEST,
          GL_STENCIL_WRITEMASK, GL_UNPACK_ALIGNMENT, GL_VIEWPORT});
    // clang-format on
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint index = 0; index < 8; ++index) {
        glActiveTexture(GL_TEXTURE0 + index);
        note({GL_TEXTURE_BINDING_2D});
        if (isEs3()) {
            note({GL_SAMPLER_BINDING});
        }
        for (const GLenum name :
             {GL_VERTEX_ATTRIB_ARRAY_ENABLED, GL_VERTEX_ATTRIB_ARRAY_STRIDE, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING}) {
            glGetVertexAttribfv(index, name, &state.emplace_back());
        }
    }
    glActiveTexture(active);
    GLint indexBytes = 0;
    glGetBufferParameteriv(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE, &indexBytes);
    state.push_back(static_cast<float>(indexBytes));
    if (isEs3()) {
        note({GL_VERTEX_ARRAY_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_UNPACK_ROW_LENGTH, GL_RASTERIZER_DISCARD});
    }
    return state;
}

void useOwnProgram() {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const GLuint shader = glCreateShader(stage);
        const char* text = stage == GL_VERTEX_SHADER ? "void main() { gl_Position = vec4(0.0); }" : "void main() {}";
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

void setAwkwardState() {
    useOwnProgram();
    std::array<GLuint, 3> names{};
    if (isEs3()) {
        glGenSamplers(3, names.data());
        for (GLuint unit = 0; unit < 3; ++unit) {
            glBindSampler(unit, names[unit]);
        }
        // Only the vertex array object keeps these indices alive.
        glGenVertexArrays(1, &names[0]);
        glBindVertexArray(names[0]);
        glGenBuffers(1, &names[1]);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, 600, nullptr, GL_STATIC_DRAW);
        glBindVertexArray(0);
        glDeleteBuffers(1, &names[1]);
        glBindVertexArray(names[0]);
    }
    glGenBuffers(3, names.data());
    glBindBuffer(GL_ARRAY_BUFFER, names[0]);
    if (!isEs3()) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
    } else {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, names[2]);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 77);
        glEnable(GL_RASTERIZER_DISCARD);
    }
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 2, GL_SHORT, GL_TRUE, 20, nullptr);
    glGenTextures(3, names.data());
    for (GLuint unit = 0; unit < 3; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, names[unit]);
    }
    glGenFramebuffers(1, names.data());
    glBindFramebuffer(GL_FRAMEBUFFER, names[0]);
    for (const GLenum feature : {GL_BLEND, GL_CULL_FACE, GL_POLYGON_OFFSET_FILL, GL_SCISSOR_TEST}) {
        glEnable(feature);
    }
    glBlendEquation(GL_FUNC_REVERSE_SUBTRACT);
    glBlendFunc(GL_DST_COLOR, GL_SRC_COLOR);
    glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_GREATER);
    glDepthMask(GL_FALSE);
    glDepthRangef(0.9F, 0.2F);
    glFrontFace(GL_CW);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glScissor(1, 2, 3, 4);
    glStencilFunc(GL_NEVER, 0, 5);
    glStencilMask(6);
    glViewport(5, 6, 7, 8);
}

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

TEST_F(GlesHost, TheHostsStateNeitherChangesNorMatters) {
    const auto first = makeAdapter();
    Renderer undisturbed{*first};
    const Picture expected = drawScene(undisturbed);

    setAwkwardState();
    const std::vector<float> before = hostState();
    ASSERT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    {
        const auto adapter = makeAdapter();
        Renderer renderer{*adapter};
        EXPECT_EQ(drawScene(renderer).differences(expected), 0);
        EXPECT_EQ(hostState(), before);
    }
    EXPECT_EQ(hostState(), before);
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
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
