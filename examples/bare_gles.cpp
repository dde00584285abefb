// Skins in a shader of its own, with EGL and OpenGL ES 2.0 and no Renderer: sinew_bare_gles MODEL OUT.png

#include <sinew/io/image.hpp>
#include <sinew/sinew.hpp>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>

#include <cstdio>

namespace {

constexpr int side = 512;
constexpr std::size_t maxBones = 32;

constexpr const char* vertexShader = R"(
attribute vec3 position, normal;
attribute vec4 weights, slots;
uniform vec4 bones[3 * 32]; // three rows for each
uniform mat4 modelToClip;
uniform vec3 towardsLight;
varying float facing;

vec4 blendedRow(int row) {
    ivec4 at = 3 * ivec4(slots) + row;
    return weights.x * bones[at.x] + weights.y * bones[at.y] + weights.z * bones[at.z] + weights.w * bones[at.w];
}

void main() {
    mat4 skin = mat4(blendedRow(0), blendedRow(1), blendedRow(2), vec4(0.0, 0.0, 0.0, 1.0));
    facing = dot(normalize((vec4(normal, 0.0) * skin).xyz), towardsLight);
    gl_Position = modelToClip * (vec4(position, 1.0) * skin);
})";

constexpr const char* fragmentShader = R"(
precision mediump float;
varying float facing;

void main() {
    float light = 0.3 + 0.7 * max(gl_FrontFacing ? facing : -facing, 0.0);
    gl_FragColor = vec4(light * vec3(1.0, 0.75, 0.45), 1.0);
})";

/// An engine has its own window, and needs none of this.
bool openContext() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             16,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint configs = 0;
    eglInitialize(display, nullptr, nullptr);
    eglChooseConfig(display, wanted, &config, 1, &configs);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return configs == 1 &&
           eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version)) != 0;
}

GLuint useProgram() {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, vertexShader}, {GL_FRAGMENT_SHADER, fragmentShader}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

/// Once, for all the instances of a model.
void upload(const sinew::HardwareModel& hardware, GLuint program) {
    const sinew::VertexLayout layout{.stride = 56, .position = 0, .weights = 12, .slots = 28, .normal = 44};
    std::vector<std::byte> vertices(layout.stride * hardware.vertexCount());
    std::vector<std::uint16_t> indices(hardware.indexCount());
    hardware.writeVertices(vertices, layout).value();
    hardware.writeIndices(indices, {.absoluteFrom = 0}).value();

    std::array<GLuint, 2> buffers{};
    glGenBuffers(2, buffers.data());
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(vertices), vertices.data(), GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 2 * std::ssize(indices), indices.data(), GL_STATIC_DRAW);
    for (const auto& [name, floats, offset] : {std::tuple{"position", 3, *layout.position},
                                               {"weights", 4, *layout.weights},
                                               {"slots", 4, *layout.slots},
                                               {"normal", 3, *layout.normal}}) {
        const GLuint place = glGetAttribLocation(program, name);
        glEnableVertexAttribArray(place);
        glVertexAttribPointer(place, floats, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(layout.stride),
                              reinterpret_cast<void*>(offset));
    }
}

/// In every frame, for each instance.
void drawModel(const sinew::HardwareModel& hardware, const sinew::Model& model, GLuint program) {
    std::array<float, 12 * maxBones> palette{};
    for (const sinew::HardwareBatch& batch : hardware.batches()) {
        if (model.physique().isAttached(batch.mesh)) {
            hardware.writePalette(batch, model.skeleton().palette(), palette).value();
            glUniform4fv(glGetUniformLocation(program, "bones"), static_cast<GLsizei>(3 * batch.slots.size()),
                         palette.data());
            // A clip may mirror a part, with a negative scale. That reverses its triangles.
            glFrontFace(hardware.isMirrored(batch, model.skeleton().palette()).value() ? GL_CW : GL_CCW);
            glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(batch.indexCount), GL_UNSIGNED_SHORT,
                           reinterpret_cast<void*>(2 * batch.firstIndex));
        }
    }
}

void lookAtModel(const sinew::CoreModel& core, GLuint program) {
    const sinew::Bounds box = core.restBounds();
    const float size = (box.max - box.min).norm();
    const sinew::Vector3 up = sinew::Vector3::Unit(core.upAxis() == sinew::UpAxis::Z ? 2 : 1);
    const sinew::Vector3 outwards = (sinew::Vector3::UnitX().cross(up) + 0.4F * up).normalized();
    sinew::Camera camera{.position = box.center() + size * outwards, .nearPlane = 0.1F * size, .farPlane = 3.0F * size};
    camera.lookAt(box.center(), up);
    Eigen::Matrix4f view = Eigen::Matrix4f::Identity(); // by columns, as OpenGL wants it
    view.topRows<3>() = camera.view();
    const Eigen::Matrix4f modelToClip = camera.projection() * view;
    glUniformMatrix4fv(glGetUniformLocation(program, "modelToClip"), 1, GL_FALSE, modelToClip.data());
    glUniform3fv(glGetUniformLocation(program, "towardsLight"), 1, outwards.data());
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3 || !openContext()) {
        std::fputs("usage: sinew_bare_gles MODEL OUT.png, where EGL has a surfaceless platform\n", stderr);
        return 2;
    }
    const auto core = sinew::loadCoreModel(argv[1]).value();
    const auto hardware = sinew::HardwareModel::create(core, {.maxBones = maxBones}).value();
    const GLuint program = useProgram();
    upload(*hardware, program);
    lookAtModel(*core, program);

    sinew::Model model{core};
    model.mixer().executeAction(sinew::AnimationId{0}, {.autoLock = true}).value();
    model.update(0.5F);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.2F, 0.23F, 0.3F, 1.0F);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    drawModel(*hardware, model, program);

    sinew::Image picture{side, side, std::vector<std::uint8_t>(4 * side * side)};
    for (int row = 0; row < side; ++row) {
        glReadPixels(0, side - 1 - row, side, 1, GL_RGBA, GL_UNSIGNED_BYTE, &picture.rgba[4 * side * row]);
    }
    sinew::writeFiles(std::array{sinew::OutputFile{argv[2], sinew::encodePng(picture).value()}}).value();
    return glGetError() == GL_NO_ERROR ? 0 : 1;
}
