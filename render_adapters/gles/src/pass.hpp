#pragma once

#include "geometry.hpp"
#include "host_pipeline.hpp"
#include "programs.hpp"

namespace sinew::gles {

using Row = std::array<float, 4>;
using InstanceRows = std::array<Row, instanceRowCount>;

/// What passes make in a context, and keep for the next.
struct PassObjects {
    void destroy(const Driver& gl) const;

    Programs programs;
    DataTexture palettes;
    DataTexture morphWeights;
    GLuint instanceBuffer = 0;
    std::array<GLuint, samplingModeCount> samplers{};
    detail::Buffer<InstanceRows> instances;
    std::uint64_t lastStamp = 0;
};

/// Owns the context from beginPass() to endPass(), and then gives the host its state back.
class Pass {
public:
    Pass(const Driver& driver, PassObjects& objects, Allocator& allocator, const GlesTarget& target,
         const DrawPools& pools);

    void setView(const ViewState& view);
    /// Any of the textures may be null.
    void setShade(const ShadeState& shade, Texture* texture, Texture* lightmap, Texture* emissiveMap);
    void clear(const ClearOptions& options);
    /// Gives the number of GL draws.
    Result<std::size_t> draw(const DrawCall& call, Geometry& geometry);

private:
    void setViewport(const Viewport& viewport);
    void setLights();
    void bindTexture(TextureUnit unit, Texture& texture, const Sampler& sampler);
    void setDepthMask();
    [[nodiscard]] Result<void> check(const DrawCall& call, const GeometryLayout& layout) const;
    void findActiveMorphs(const DrawCall& call, std::size_t morphCount);
    [[nodiscard]] Variant variantFor(const DrawCall& call, const GeometryLayout& layout) const;
    void sendShade(bool lit);
    Result<void> prepareProgram(const Variant& variant, bool lit);
    void bindMorphs(const Geometry& geometry);
    [[nodiscard]] InstanceRows rowsOf(const DrawInstance& instance, bool withNormals) const;

    const Driver& gl_;
    PassObjects& objects_;
    Allocator& allocator_;
    GlesTarget target_;
    DrawPools pools_;

    // The pipeline is saved while the host's framebuffer is bound, because its stencil depth limits what is reported.
    HostPipeline hostPipeline_;
    HostFramebuffer hostFramebuffer_;
    HostVertexArrays hostVertexArrays_;
    HostTextures hostTextures_;

    ViewState view_; ///< Its projection is for the part of the viewport that lies on the target.
    bool visible_ = false;
    std::array<Row, 3 * maxActiveLights> lights_{};
    std::uint8_t directionalLights_ = 0;
    std::uint8_t pointLights_ = 0;
    std::uint64_t viewStamp_ = 0;

    ShadeState shade_;
    bool textured_ = false;
    bool lightmapped_ = false;
    bool emissiveMapped_ = false;
    std::uint64_t shadeStamp_ = 0;

    Program* program_ = nullptr;
    const Geometry* geometry_ = nullptr;
    bool mirrored_ = false;
    std::array<GLint, maxMorphs> activeMorphs_{};
    std::size_t activeMorphCount_ = 0;
};

} // namespace sinew::gles
