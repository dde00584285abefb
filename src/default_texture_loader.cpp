// Joins the Renderer to io, so that neither library includes the other.

#include <sinew/render_adapters/texture_cache.hpp>

#ifdef SINEW_HAS_IO
#include <sinew/io/image.hpp>
#endif

namespace sinew {

Result<Image> loadTextureByDefault(const CoreImage& image) {
#ifdef SINEW_HAS_IO
    return loadImage(image);
#else
    return Error{ErrorCode::Unsupported,
                 "image \"" + std::string{image.path.empty() ? image.name : image.path} +
                     "\" cannot be decoded, since sinew was built without io; set RendererOptions::loadTexture"};
#endif
}

} // namespace sinew
