#pragma once

#include <sinew/render_adapters/gles_adapter.hpp>

#include <string>

namespace sinew {

/// An OpenGL ES context with an offscreen RGBA8888 target, depth and stencil, made through EGL with no display. It
/// has the newest version that the driver offers. Link sinew::render_egl.
///
///     auto context = HeadlessContext::create(640, 480).value();
///     auto adapter = GlesAdapter::create(HeadlessContext::loader, context->target()).value();
class SINEW_API HeadlessContext {
public:
    /// Makes it current on this thread. Fails with ErrorCode::Unsupported where there is no driver.
    static Result<std::unique_ptr<HeadlessContext>> create(std::int32_t width, std::int32_t height);
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    /// Destroy the adapters that draw in this context first.
    ~HeadlessContext();

    /// The address of an OpenGL ES function, from EGL. Pass it to GlesAdapter::create().
    static void* loader(const char* name);
    [[nodiscard]] GlesTarget target() const noexcept { return target_; }
    /// The driver's name and version, such as "llvmpipe (LLVM 15.0.6, 256 bits), OpenGL ES 3.2 Mesa 22.3.6".
    [[nodiscard]] const std::string& description() const noexcept { return description_; }

    /// Makes it this thread's current context again, which is needed only where a thread has several.
    Result<void> makeCurrent();
    /// Waits until the current context has drawn everything.
    static void finish();

private:
    HeadlessContext() = default;

    void* display_ = nullptr;
    void* context_ = nullptr;
    void* surface_ = nullptr;
    GlesTarget target_;
    std::string description_;
};

} // namespace sinew
