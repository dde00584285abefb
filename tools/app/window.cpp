#include "app/window.hpp"

#include <SDL.h>

namespace sinew::app {
namespace {

Error sdlFailure(const std::string& what) {
    return {ErrorCode::Unsupported, what + " (" + SDL_GetError() + ")"};
}

Result<void> startVideo() {
    const std::string advice = "; `sinew render` draws to a file without one";
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return Error{ErrorCode::Unsupported, sdlFailure("there is no display").message + advice};
    }
    // SDL falls back on drivers that show nothing.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver == "offscreen" || driver == "dummy" || driver == "evdev") {
        return Error{ErrorCode::Unsupported, "there is no display" + advice};
    }
    return {};
}

SDL_Window* createWindow(const TargetSize& size, Uint32 flags) {
    constexpr TargetSize minSize{720, 400}; // for the panels, and something beside them
    SDL_Window* window =
        SDL_CreateWindow("sinew", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, std::max(size.width, minSize.width),
                         std::max(size.height, minSize.height), SDL_WINDOW_RESIZABLE | flags);
    if (window != nullptr) {
        SDL_SetWindowMinimumSize(window, minSize.width, minSize.height);
    }
    return window;
}

} // namespace

Result<std::unique_ptr<Window>> Window::open(const TargetSize& size, const RendererOptions& options,
                                             std::size_t threads) {
    std::unique_ptr<Window> window{new Window{threads}};
    SINEW_TRY(startVideo());
    if (const Result<void> opened = window->openGles(size, options); !opened) {
        window->glesFailure_ = opened.error().message;
        SDL_GL_DeleteContext(std::exchange(window->context_, nullptr));
        SDL_DestroyWindow(window->window_);
        window->window_ = createWindow(size, 0);
    }
    if (window->window_ == nullptr) {
        return sdlFailure("no window could be opened");
    }
    auto software = SoftwareAdapter::create({1, 1}, {.executor = &window->pool_});
    SINEW_TRY(software);
    window->software_ = std::move(*software);
    window->softwareRenderer_.emplace(*window->software_, options);
    return window;
}

Result<void> Window::openGles([[maybe_unused]] const TargetSize& size,
                              [[maybe_unused]] const RendererOptions& options) {
#ifdef SINEW_HAS_GLES
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
    window_ = createWindow(size, SDL_WINDOW_OPENGL);
    for (int version = 3; version >= 2 && window_ != nullptr && context_ == nullptr; --version) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, version);
        context_ = SDL_GL_CreateContext(window_);
    }
    if (context_ == nullptr) {
        return sdlFailure("the window cannot have OpenGL ES");
    }
    SDL_GL_SetSwapInterval(1);
    auto adapter = GlesAdapter::create(SDL_GL_GetProcAddress, {size.width, size.height}, {.keepCopies = false});
    SINEW_TRY(adapter);
    gles_ = std::move(*adapter);
    glesRenderer_.emplace(*gles_, options);
    return {};
#else
    return Error{ErrorCode::Unsupported, "this build has no OpenGL ES adapter"};
#endif
}

Window::~Window() {
    glesRenderer_.reset();
    gles_.reset();
    SDL_GL_DeleteContext(context_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

void Window::setTitle(const std::string& title) {
    if (title != SDL_GetWindowTitle(window_)) {
        SDL_SetWindowTitle(window_, title.c_str());
    }
}

Result<Renderer*> Window::beginFrame(AdapterKind adapter) {
    TargetSize size;
    SDL_GetWindowSize(window_, &size.width, &size.height);
    size = {std::clamp(size.width, 1, 8192), std::clamp(size.height, 1, 8192)};
    usesGles_ = adapter == AdapterKind::Gles && hasGles();
    if (hasGles()) {
        SINEW_TRY(gles_->setTarget({size.width, size.height}));
    }
    if (usesGles_) {
        return &*glesRenderer_;
    }
    pixels_.width = size.width;
    pixels_.height = size.height;
    pixels_.rgba.resize(std::size_t{4} * size.width * size.height);
    SINEW_TRY(software_->setTarget({size.width, size.height, {}, std::as_writable_bytes(std::span{pixels_.rgba})}));
    return &*softwareRenderer_;
}

void Window::finish() const {
    if (usesGles_) {
        reinterpret_cast<void (*)()>(SDL_GL_GetProcAddress("glFinish"))();
    }
}

Result<void> Window::presentThroughGles() {
    Renderer& renderer = *glesRenderer_;
    const Result<TextureId> frame = renderer.textures().add("software frame", pixels_, {.mipmaps = false});
    SINEW_TRY(frame);
    SINEW_TRY(renderer.setViewport({}));
    SINEW_TRY(renderer.setView(Matrix3x4::Identity()));
    SINEW_TRY(renderer.setProjection(Matrix4::Identity()));
    SINEW_TRY(renderer.setModes({.depth = false, .nearest = true}));
    const Sprite whole{.size = {2.0F, 2.0F}};
    SINEW_TRY(renderer.drawSprites({&whole, 1}, {.texture = {*frame}}));
    return renderer.flush();
}

Result<void> Window::present() {
    if (hasGles()) {
        SINEW_TRY(usesGles_ ? Result<void>{} : presentThroughGles());
        SDL_GL_SwapWindow(window_);
        return {};
    }
    const SDL_Surface* surface = SDL_GetWindowSurface(window_);
    const auto width = static_cast<int>(pixels_.width);
    if (surface == nullptr ||
        SDL_ConvertPixels(std::min(width, surface->w), std::min(static_cast<int>(pixels_.height), surface->h),
                          SDL_PIXELFORMAT_RGBA32, pixels_.rgba.data(), 4 * width, surface->format->format,
                          surface->pixels, surface->pitch) != 0) {
        return sdlFailure("the window cannot be drawn in");
    }
    SDL_UpdateWindowSurface(window_); // it fails while the window is being resized, and the next frame mends that
    return {};
}

} // namespace sinew::app
