#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

#include <memory>

namespace sinew {

/// Gives the address of any OpenGL ES function, as SDL_GL_GetProcAddress does.
using GlesLoader = void* (*)(const char* name);

/// Where a GlesAdapter draws. It needs a depth buffer, and a stencil buffer if you use the stencil.
struct GlesTarget {
    std::int32_t width = 0;
    std::int32_t height = 0;
    std::uint32_t framebuffer = 0; ///< The host's framebuffer object; 0 is its window.
};

struct GlesOptions {
    /// Keeps textures and geometry in main memory too, so that rebuild() can upload them again.
    bool keepCopies = true;
    Allocator* allocator = nullptr; ///< Null for the default. It must outlive the adapter.
};

/// Draws in a host's OpenGL ES 2.0 or 3.x context, which must be current for every call and for the destructor.
/// Each pass and each upload leaves the context's state as it found it, but for pending glGetError() codes, which
/// are dropped. Link sinew::render_gles, which needs no OpenGL library.
class SINEW_API GlesAdapter : public RenderAdapter {
public:
    /// The context must be current. The adapter keeps `loader` for rebuild().
    static Result<std::unique_ptr<GlesAdapter>> create(GlesLoader loader, const GlesTarget& target,
                                                       const GlesOptions& options = {});

    /// Draws into another framebuffer, or at another size, from the next pass. Fails within a pass, and for a size that
    /// the driver cannot take.
    virtual Result<void> setTarget(const GlesTarget& target) = 0;

    /// Tells the adapter that its context is gone. Until rebuild() it makes no OpenGL call, even when destroyed,
    /// and passes fail with ErrorCode::Io. It does this itself if the driver reports GL_CONTEXT_LOST.
    virtual void forgetContext() noexcept = 0;
    [[nodiscard]] virtual bool hasContext() const noexcept = 0;
    /// Forgets the old context and uploads everything to the current one; all handles stay valid. Without
    /// GlesOptions::keepCopies they all die instead, so call Renderer::rebuild() too. Fails with
    /// ErrorCode::Unsupported if that context can do less than the old one.
    virtual Result<void> rebuild(const GlesTarget& target) = 0;
};

} // namespace sinew
