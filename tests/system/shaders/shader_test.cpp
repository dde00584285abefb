#include "support/fixtures.hpp"
#include "support/random_model.hpp"

#include <sinew/instance/model.hpp>
#include <sinew/physique/hardware_model.hpp>
#include <sinew/physique/shaders.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

// Runs the GLSL snippet in a real driver, and reads the vertices back through transform feedback.

namespace sinew::test {
namespace {

struct Skinned {
    Vector3 position;
    Vector3 normal;
    Vector4 tangent;
};

constexpr const char* vertexMain = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec4 moreWeights;
layout(location = 5) in vec4 slots;
layout(location = 6) in vec4 moreSlots;
layout(location = 7) in vec3 positionOffset;
layout(location = 8) in vec3 normalOffset;
layout(location = 9) in vec3 tangentOffset;
out vec3 outPosition;
out vec3 outNormal;
out vec4 outTangent;
void main() {
    SinewSkin skin = INFLUENCES == 4 ? sinewBlend(weights, slots) : sinewBlend(weights, slots, moreWeights, moreSlots);
    outPosition = sinewPosition(skin, position + positionOffset);
    outNormal = normalize(sinewNormal(skin, normal + normalOffset));
    outTangent = sinewTangent(skin, sinewMorphTangent(tangent, tangentOffset, normal, normalOffset));
    outTangent.xyz = normalize(outTangent.xyz);
    gl_Position = vec4(outPosition, 1.0);
})";

void useProgram(const std::string& defines) {
    const GLuint program = glCreateProgram();
    const auto attach = [&](GLenum stage, const std::string& body) {
        const GLuint shader = glCreateShader(stage);
        const std::array<const char*, 2> sources{"#version 300 es\n", body.c_str()};
        glShaderSource(shader, 2, sources.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    };
    attach(GL_VERTEX_SHADER, defines + std::string{glslSkinning()} + vertexMain);
    attach(GL_FRAGMENT_SHADER, "void main() {}");
    const std::array outputs{"outPosition", "outNormal", "outTangent"};
    glTransformFeedbackVaryings(program, 3, outputs.data(), GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
}

std::vector<Skinned> skinBatch(const HardwareModel& hardware, const HardwareBatch& batch, const Model& model,
                               PaletteFormat format) {
    std::vector<float> palette(batch.slots.size() * floatsPerBone(format));
    hardware.writePalette(batch, model.skeleton().palette(), palette, format).value();
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform4fv(glGetUniformLocation(program, "sinewPalette"), static_cast<GLsizei>(palette.size() / 4),
                 palette.data());
    const auto bytes = static_cast<GLsizeiptr>(batch.vertexCount * sizeof(Skinned));
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, bytes, nullptr, GL_STREAM_READ);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, static_cast<GLint>(batch.baseVertex), static_cast<GLsizei>(batch.vertexCount));
    glEndTransformFeedback();
    const auto* mapped =
        static_cast<const Skinned*>(glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bytes, GL_MAP_READ_BIT));
    std::vector<Skinned> skinned(mapped, mapped + (mapped != nullptr ? batch.vertexCount : 0));
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return skinned;
}

/// Each vertex's weighted sums of the offsets of its position, normal and tangent.
std::vector<std::array<Vector3, 3>> morphOffsets(const HardwareModel& hardware, std::span<const float> weights) {
    std::vector<std::array<Vector3, 3>> sums(hardware.vertexCount(),
                                             {Vector3::Zero(), Vector3::Zero(), Vector3::Zero()});
    for (const HardwareBatch& batch : hardware.batches()) {
        std::vector<std::array<Vector3, 3>> own(batch.vertexCount);
        const auto stream = [&](std::size_t kind) { return VertexStream{&own[0][kind], sizeof own[0], own.size()}; };
        for (const MorphId morph : batch.morphs) {
            hardware.writeMorph(batch, morph, stream(0), stream(1), stream(2)).value();
            for (std::size_t at = 0; at < 3 * own.size(); ++at) {
                sums[batch.baseVertex + at / 3][at % 3] += weights[toIndex(morph)] * own[at / 3][at % 3];
            }
        }
    }
    return sums;
}

void uploadVertices(const HardwareModel& hardware, std::span<const float> morphWeights) {
    constexpr GLsizei stride = 116;
    std::vector<std::byte> vertices(stride * hardware.vertexCount());
    const VertexLayout layout{.stride = stride,
                              .position = 0,
                              .weights = 40,
                              .slots = 72,
                              .normal = 12,
                              .tangent = 24,
                              .slotFormat = ComponentFormat::Uint8};
    hardware.writeVertices(vertices, layout).value();
    const auto offsets = morphOffsets(hardware, morphWeights);
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex) {
        std::ranges::copy(std::as_bytes(std::span{offsets[vertex]}), &vertices[vertex * stride + 80]);
    }
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size()), vertices.data(), GL_STATIC_DRAW);
    GLuint location = 0;
    for (const std::uintptr_t offset : {0, 12, 24, 40, 56, 72, 76, 80, 92, 104}) {
        glVertexAttribPointer(location, location < 2 || location > 6 ? 3 : 4,
                              location < 5 || location > 6 ? GL_FLOAT : GL_UNSIGNED_BYTE, GL_FALSE, stride,
                              reinterpret_cast<const void*>(offset));
        glEnableVertexAttribArray(location++);
    }
}

void expectLikePhysique(Scaling scaling, PaletteFormat format, std::size_t influences,
                        const std::optional<Vector3>& someScales = {}, std::size_t morphs = 0) {
    ModelData data =
        randomModel(5, {.bones = 40, .maxInfluences = influences, .clips = 1, .scaling = scaling, .morphs = morphs});
    for (Influence& influence : data.meshes[0].submeshes[0].influences) {
        influence.weight *= 0.8F;
    }
    const auto core = baked(data, {.tangentUvSet = 0});
    const auto hardware = HardwareModel::create(core, {.maxBones = 24, .maxInfluences = influences}).value();
    Model model{core};
    model.setSkinningMethod(format == PaletteFormat::Rows3x4 ? SkinningMethod::Linear : SkinningMethod::DualQuaternion)
        .value();
    for (std::uint32_t bone = 0; bone < data.bones.size() && someScales; bone += 7) {
        model.overrides().set(BoneId{bone}, {.scale = someScales}).value();
    }
    for (std::uint32_t morph = 0; morph < morphs; ++morph) {
        model.morpher().setWeight(MorphId{morph}, 0.6F).value();
    }
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    model.update(0.0F);

    useProgram("#define INFLUENCES " + std::to_string(influences) +
               (format == PaletteFormat::DualQuaternion ? "\n#define SINEW_DUAL_QUATERNIONS" : "") +
               (format == PaletteFormat::ScaledDualQuaternion ? "\n#define SINEW_SCALED_DUAL_QUATERNIONS" : "") +
               (hardware->isStretched() || model.deformation().stretched ? "\n#define SINEW_STRETCHED\n" : "\n"));
    uploadVertices(*hardware, model.morpher().weights());
    ASSERT_EQ(glGetError(), static_cast<GLenum>(GL_NO_ERROR));
    for (const HardwareBatch& batch : hardware->batches()) {
        std::vector<Skinned> wanted(batch.submesh->vertexCount());
        const auto stream = [&](void* first) { return VertexStream{first, sizeof(Skinned), wanted.size()}; };
        skin(*core, *batch.submesh, model.deformation(),
             {stream(&wanted[0].position), stream(&wanted[0].normal), stream(&wanted[0].tangent)})
            .value();
        const std::vector<Skinned> shaded = skinBatch(*hardware, batch, model, format);
        ASSERT_EQ(shaded.size(), batch.vertexCount);
        for (std::size_t vertex = 0; vertex < shaded.size(); ++vertex) {
            const Skinned& expected = wanted[batch.bakedVertices[vertex]];
            ASSERT_TRUE(isNear(shaded[vertex].position, expected.position, 1e-4F));
            ASSERT_TRUE(isNear(shaded[vertex].normal, expected.normal, 1e-3F));
            ASSERT_LT((shaded[vertex].tangent - expected.tangent).norm(), 1e-3F);
        }
    }
}

class GlslSnippet : public ::testing::Test {
protected:
    void SetUp() override {
        display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
        ASSERT_TRUE(eglInitialize(display_, nullptr, nullptr)) << "this needs Mesa's EGL and a driver";
        const std::array<EGLint, 3> version{EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
        EGLContext context = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
        ASSERT_TRUE(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context));

        // Nothing is drawn, but a draw call still needs a complete framebuffer.
        GLuint target = 0;
        glGenRenderbuffers(1, &target);
        glBindRenderbuffer(GL_RENDERBUFFER, target);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
        GLuint framebuffer = 0;
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
        glEnable(GL_RASTERIZER_DISCARD);
        std::array<GLuint, 2> buffers{};
        glGenBuffers(2, buffers.data());
        glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1]);
    }

    void TearDown() override {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglTerminate(display_);
    }

private:
    EGLDisplay display_ = EGL_NO_DISPLAY;
};

TEST_F(GlslSnippet, LinearSkinningEqualsPhysique) {
    expectLikePhysique(Scaling::None, PaletteFormat::Rows3x4, 4);
    expectLikePhysique(Scaling::NonUniform, PaletteFormat::Rows3x4, 8);
}

TEST_F(GlslSnippet, DualQuaternionSkinningEqualsPhysique) {
    expectLikePhysique(Scaling::None, PaletteFormat::DualQuaternion, 8);
    expectLikePhysique(Scaling::Uniform, PaletteFormat::DualQuaternion, 4);
    expectLikePhysique(Scaling::NonUniform, PaletteFormat::ScaledDualQuaternion, 8);
    expectLikePhysique(Scaling::Uniform, PaletteFormat::ScaledDualQuaternion, 4, Vector3::Constant(0.05F));
    expectLikePhysique(Scaling::None, PaletteFormat::ScaledDualQuaternion, 4, Vector3{1.5F, 1, 0.8F});
}

TEST_F(GlslSnippet, MorphedNormalsAndTangentsEqualPhysique) {
    expectLikePhysique(Scaling::None, PaletteFormat::Rows3x4, 4, {}, 3);
    expectLikePhysique(Scaling::NonUniform, PaletteFormat::ScaledDualQuaternion, 4, {}, 3);
}

TEST(HlslSnippet, IsTheOtherLanguage) {
    EXPECT_NE(hlslSkinning().find("SinewSkin sinewBlend(float4 weights"), std::string_view::npos);
}

} // namespace
} // namespace sinew::test
