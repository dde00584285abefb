#include <sinew/render_adapters/headless_context.hpp>

#include "driver.hpp"

#include <core/base/message.hpp>
#include <core/base/out_of_memory.hpp>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace sinew {
namespace {

template <typename Function>
Function findFunction(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

Error eglFailure(const char* what) {
    return detail::makeError(ErrorCode::Unsupported, "no headless OpenGL ES context: ", what, " (EGL error ",
                             eglGetError(), ")");
}

/// Mesa's surfaceless platform, then each device (as NVIDIA has it), then whatever the system takes by default.
std::vector<EGLDisplay> candidateDisplays() {
    std::vector<EGLDisplay> displays;
    if (const auto platform = findFunction<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")) {
        displays.push_back(platform(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
        std::array<EGLDeviceEXT, 8> devices{};
        EGLint count = 0;
        if (const auto query = findFunction<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")) {
            query(static_cast<EGLint>(devices.size()), devices.data(), &count);
        }
        for (EGLDeviceEXT device : std::span{devices}.first(count)) {
            displays.push_back(platform(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
        }
    }
    displays.push_back(eglGetDisplay(EGL_DEFAULT_DISPLAY));
    return displays;
}

EGLConfig findConfig(EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) {
        return nullptr;
    }
    // clang-format off
    const std::array<EGLint, 17> wanted{
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE};
    // clang-format on
    std::array<EGLConfig, 128> configs{};
    EGLint count = 0;
    eglChooseConfig(display, wanted.data(), configs.data(), static_cast<EGLint>(configs.size()), &count);
    // Deeper colours are listed first.
    for (EGLConfig config : std::span{configs}.first(count)) {
        EGLint bits = 0;
        if (eglGetConfigAttrib(display, config, EGL_BUFFER_SIZE, &bits) == EGL_TRUE && bits == 32) {
            return config;
        }
    }
    return nullptr;
}

} // namespace

Result<std::unique_ptr<HeadlessContext>> HeadlessContext::create(std::int32_t width, std::int32_t height) {
    return detail::catchOutOfMemory({}, [&]() -> Result<std::unique_ptr<HeadlessContext>> {
        if (width < 1 || height < 1) {
            return detail::badArgument("a headless context cannot be ", width, " x ", height);
        }
        std::unique_ptr<HeadlessContext> made{new HeadlessContext};
        EGLConfig config = nullptr;
        for (EGLDisplay display : candidateDisplays()) {
            config = findConfig(display);
            if (config != nullptr) {
                made->display_ = display;
                break;
            }
        }
        if (config == nullptr) {
            return eglFailure("no EGL driver offers an offscreen RGBA target; Debian's is in libegl-mesa0");
        }

        eglBindAPI(EGL_OPENGL_ES_API);
        for (EGLint version = 3; version >= 2 && made->context_ == EGL_NO_CONTEXT; --version) {
            const std::array<EGLint, 3> attributes{EGL_CONTEXT_CLIENT_VERSION, version, EGL_NONE};
            made->context_ = eglCreateContext(made->display_, config, EGL_NO_CONTEXT, attributes.data());
        }
        if (made->context_ == EGL_NO_CONTEXT) {
            return eglFailure("the driver has no OpenGL ES 2.0");
        }

        std::array<EGLint, 2> largest{};
        eglGetConfigAttrib(made->display_, config, EGL_MAX_PBUFFER_WIDTH, &largest[0]);
        eglGetConfigAttrib(made->display_, config, EGL_MAX_PBUFFER_HEIGHT, &largest[1]);
        if (largest[0] > 0 && (width > largest[0] || height > largest[1])) {
            return detail::makeError(ErrorCode::LimitExceeded, "a headless context cannot be ", width, " x ", height,
                                     ": this driver's largest is ", largest[0], " x ", largest[1]);
        }
        const std::array<EGLint, 5> size{EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
        made->surface_ = eglCreatePbufferSurface(made->display_, config, size.data());
        if (made->surface_ == EGL_NO_SURFACE) {
            return eglFailure("the driver refused a target of that size");
        }
        SINEW_TRY(made->makeCurrent());

        const auto getString = findFunction<PFNGLGETSTRINGPROC>("glGetString");
        const auto text = [&](GLenum name) {
            const GLubyte* value = getString != nullptr ? getString(name) : nullptr;
            return value != nullptr ? reinterpret_cast<const char*>(value) : "unknown";
        };
        made->description_ = detail::concat(text(GL_RENDERER), ", ", text(GL_VERSION));
        made->target_ = {width, height};
        return made;
    });
}

// The display is not terminated: the whole process shares it, and EGL does not count its users.
HeadlessContext::~HeadlessContext() {
    if (context_ == EGL_NO_CONTEXT) {
        return;
    }
    if (eglGetCurrentContext() == context_) {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    if (surface_ != EGL_NO_SURFACE) {
        eglDestroySurface(display_, surface_);
    }
    eglDestroyContext(display_, context_);
}

void* HeadlessContext::loader(const char* name) {
    return findFunction<void*>(name);
}

Result<void> HeadlessContext::makeCurrent() {
    if (eglMakeCurrent(display_, surface_, surface_, context_) == EGL_FALSE) {
        return eglFailure("it could not be made current");
    }
    return {};
}

void HeadlessContext::finish() {
    if (const auto wait = findFunction<PFNGLFINISHPROC>("glFinish")) {
        wait();
    }
}

} // namespace sinew
