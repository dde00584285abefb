#include "pass.hpp"

#include <core/base/out_of_memory.hpp>
#include <core/base/slot_pool.hpp>

namespace sinew::gles {
namespace {

Result<void> checkTarget(const Driver& gl, const GlesTarget& target) {
    if (target.width < 1 || target.height < 1 || target.width > gl.maxViewport[0] ||
        target.height > gl.maxViewport[1]) {
        return detail::badArgument("the target is ", target.width, " x ", target.height,
                                   ", but this driver takes from 1 x 1 to ", gl.maxViewport[0], " x ",
                                   gl.maxViewport[1]);
    }
    return {};
}

/// What the old context could do and the new one cannot, or null.
const char* missingCapability(const Driver& before, const Driver& after) {
    const auto fewer = [](std::size_t had, std::size_t has) { return has != 0 && (had == 0 || has < had); };
    const Capabilities& had = before.capabilities;
    const Capabilities& has = after.capabilities;
    const std::initializer_list<std::pair<bool, const char*>> losses{
        {before.es3 && !after.es3, "OpenGL ES 3.0"},
        {fewer(had.maxBones, has.maxBones), "as many uniforms"},
        {fewer(had.maxVertices, has.maxVertices), "32-bit indices"},
        {has.maxInfluences < had.maxInfluences, "as many vertex attributes"},
        {has.maxTextureSide < had.maxTextureSide, "textures as large"},
        {before.anyTextureSize && !after.anyTextureSize, "textures of any size"},
        {had.blendOr && !has.blendOr, "framebuffer fetch"}};
    const auto loss = std::find_if(losses.begin(), losses.end(), [](const auto& entry) { return entry.first; });
    return loss != losses.end() ? loss->second : nullptr;
}

class Adapter final : public GlesAdapter {
public:
    Adapter(GlesLoader loader, const Driver& driver, const GlesTarget& target, const GlesOptions& options)
        : loader_(loader), gl_(driver), capabilities_(driver.capabilities), target_(target),
          allocator_(options.allocator != nullptr ? *options.allocator : defaultAllocator()),
          keepCopies_(options.keepCopies) {}

    ~Adapter() override {
        pass_.reset();
        destroyObjects();
    }

    [[nodiscard]] Capabilities capabilities() const override { return capabilities_; }
    [[nodiscard]] TargetSize targetSize() const override { return {target_.width, target_.height}; }
    [[nodiscard]] bool hasContext() const noexcept override { return !gl_.lost; }

    Result<void> setTarget(const GlesTarget& target) override {
        SINEW_TRY(checkNoPass());
        SINEW_TRY(checkTarget(gl_, target));
        target_ = target;
        return {};
    }

    Result<AdapterTexture> createTexture(const TextureSource& source) override {
        SINEW_TRY(beginUpload());
        Texture texture;
        SINEW_TRY(texture.assign(gl_, source, allocator_, keepCopies_));
        auto handle = textures_.insert(allocator_, std::move(texture));
        SINEW_TRY(handle);
        Texture& added = *textures_.find(*handle);
        if (hasContext()) {
            upload(added, source.rgba);
        }
        if (!keepCopies_) {
            added.copy = {};
        }
        if (const auto uploaded = endUpload("uploading a texture"); !uploaded) {
            destroyTexture(*handle);
            return uploaded.error();
        }
        return handle;
    }

    void destroyTexture(AdapterTexture handle) override {
        if (const Texture* texture = textures_.find(handle)) {
            if (hasContext()) {
                gl_.glDeleteTextures(1, &texture->name);
            }
            textures_.erase(handle);
        }
    }

    Result<AdapterGeometry> createGeometry(const GeometrySource& source, AdapterGeometry reuse) override {
        SINEW_TRY(beginUpload());
        const auto layout = GeometryLayout::of(gl_, source);
        SINEW_TRY(layout);
        const bool fresh = reuse == AdapterGeometry{};
        if (!fresh && geometries_.find(reuse) == nullptr) {
            return detail::noSuch("geometry", reuse);
        }
        auto handle = fresh ? geometries_.insert(allocator_, {}) : reuse;
        SINEW_TRY(handle);
        const auto filled =
            detail::catchOutOfMemory({}, [&] { return fill(*geometries_.find(*handle), *layout, source); });
        if (!filled) {
            destroyGeometry(fresh ? *handle : AdapterGeometry{});
            return filled.error();
        }
        return handle;
    }

    void destroyGeometry(AdapterGeometry handle) override {
        if (const Geometry* geometry = geometries_.find(handle)) {
            if (hasContext()) {
                geometry->destroy(gl_);
            }
            geometries_.erase(handle);
        }
    }

    Result<void> beginPass(const DrawPools& pools) override {
        SINEW_TRY(enterContext());
        if (gl_.es3) {
            SINEW_TRY(DataTexture::checkCount(gl_, DataTexture::Item::Bone, pools.palettes.size(), "bones in a pass"));
            SINEW_TRY(DataTexture::checkCount(gl_, DataTexture::Item::Scalar, pools.morphWeights.size(),
                                              "morph weights in a pass"));
        }
        passResult_ = {};
        pass_.emplace(gl_, passObjects_, allocator_, target_, pools);
        return {};
    }

    void setView(const ViewState& view) override {
        if (pass_) {
            pass_->setView(view);
        }
    }

    void setShade(const ShadeState& shade) override {
        const auto textureOf = [&](const Sampler& sampler) {
            Texture* texture = textures_.find(sampler.texture);
            if (texture == nullptr && sampler.texture != AdapterTexture{}) {
                failPass(detail::noSuch("texture", sampler.texture));
            }
            return texture;
        };
        if (pass_) {
            pass_->setShade(shade, textureOf(shade.texture), textureOf(shade.lightmap), textureOf(shade.emissiveMap));
        }
    }

    void clear(const ClearOptions& options) override {
        if (pass_) {
            pass_->clear(options);
        }
    }

    std::size_t draw(const DrawCall& call) override {
        if (!pass_) {
            return 0;
        }
        Geometry* geometry = geometries_.find(call.geometry);
        const auto drawn =
            geometry != nullptr ? pass_->draw(call, *geometry) : detail::noSuch("geometry", call.geometry);
        if (!drawn) {
            failPass(drawn.error());
        }
        return drawn.value_or(0);
    }

    Result<void> endPass() override {
        if (!pass_) {
            return hasContext() ? detail::badArgument("no pass has begun") : lostContext();
        }
        pass_.reset();
        const auto reported = takeErrors("drawing");
        if (!reported) {
            // An upload may have failed, so no size can be trusted.
            passObjects_.palettes.capacity = 0;
            passObjects_.morphWeights.capacity = 0;
        }
        return passResult_ || gl_.lost ? reported : passResult_;
    }

    Result<void> readPixels(std::span<std::uint8_t> rgba) override {
        const std::size_t rowBytes = std::size_t{4} * target_.width;
        SINEW_TRY(detail::checkRoom("the array of bytes for the pixels", rgba.size(),
                                    std::uint64_t{rowBytes} * target_.height));
        SINEW_TRY(enterContext());
        {
            const HostFramebuffer hostFramebuffer{gl_, target_.framebuffer};
            const HostReadBuffer hostReadBuffer{gl_, target_.framebuffer};
            const HostPixelStore hostPixels{gl_, HostPixelStore::Direction::Download};
            gl_.glReadPixels(0, 0, target_.width, target_.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
        }
        SINEW_TRY(takeErrors("reading pixels"));
        for (std::size_t top = 0, bottom = target_.height - 1; top < bottom; ++top, --bottom) {
            std::swap_ranges(&rgba[top * rowBytes], &rgba[(top + 1) * rowBytes], &rgba[bottom * rowBytes]);
        }
        return {};
    }

    void forgetContext() noexcept override {
        gl_.lost = true;
        pass_.reset();
        passObjects_ = {};
        textures_.forEach([](Texture& texture) { texture.name = 0; });
        geometries_.forEach([](Geometry& geometry) { geometry.objects = {}; });
    }

    Result<void> rebuild(const GlesTarget& target) override {
        forgetContext();
        const auto driver = Driver::load(loader_);
        SINEW_TRY(driver);
        if (const char* lost = missingCapability(gl_, *driver)) {
            return detail::makeError(ErrorCode::Unsupported, "the new context lacks ", lost, ", which the old one had");
        }
        SINEW_TRY(checkTarget(*driver, target));
        gl_ = *driver;
        target_ = target;
        if (!keepCopies_) {
            textures_ = {};
            geometries_ = {};
        }
        SINEW_TRY(enterContext());
        textures_.forEach([&](Texture& texture) { upload(texture); });
        geometries_.forEach([&](Geometry& geometry) { geometry.upload(gl_, geometry.copy.data()); });
        auto uploaded = takeErrors("rebuilding");
        if (!uploaded) {
            destroyObjects();
            forgetContext();
        }
        return uploaded;
    }

private:
    static Error lostContext() {
        return {ErrorCode::Io, "the OpenGL ES context is lost; make a new one and call GlesAdapter::rebuild()"};
    }

    Result<void> checkNoPass() const {
        return pass_ ? detail::badArgument("that cannot be done within a pass") : Result<void>{};
    }

    Result<void> takeErrors(const char* activity) {
        auto result = gl_.takeErrors(activity);
        if (!result && result.error().code == ErrorCode::Io) {
            forgetContext();
        }
        return result;
    }

    /// Drops the host's pending errors, which would be taken for the adapter's.
    Result<void> enterContext() {
        SINEW_TRY(checkNoPass());
        if (hasContext()) {
            static_cast<void>(takeErrors("the host used it"));
        }
        return hasContext() ? Result<void>{} : lostContext();
    }

    // With no context, a copy is enough: rebuild() uploads it.
    Result<void> ignoreContextLoss(Result<void> result) const {
        return gl_.lost && keepCopies_ ? Result<void>{} : std::move(result);
    }
    Result<void> beginUpload() { return ignoreContextLoss(enterContext()); }
    Result<void> endUpload(const char* activity) {
        return ignoreContextLoss(hasContext() ? takeErrors(activity) : lostContext());
    }

    void upload(Texture& texture, std::span<const std::uint8_t> rgba = {}) const {
        const HostTextures hostTextures{gl_, 1};
        const HostPixelStore hostPixels{gl_, HostPixelStore::Direction::Upload};
        texture.upload(gl_, rgba);
    }

    Result<void> fill(Geometry& geometry, const GeometryLayout& layout, const GeometrySource& source) {
        detail::Buffer<std::byte> staging;
        detail::Buffer<std::byte>& block = keepCopies_ || source.dynamic ? geometry.copy : staging;
        SINEW_TRY(grow(block, allocator_, layout.bytes, "a copy of a geometry"));
        layout.pack(source, block.data());
        geometry.layout = layout;
        if (hasContext()) {
            geometry.upload(gl_, block.data());
        }
        auto uploaded = endUpload("uploading a geometry");
        if (!uploaded) {
            // The driver may have dropped the old contents too, so what is left must not be drawn.
            geometry.layout = {};
            geometry.objects.morphPositions.capacity = 0;
            geometry.objects.morphNormals.capacity = 0;
        }
        return uploaded;
    }

    void failPass(const Error& error) {
        if (passResult_) {
            passResult_ = error;
        }
    }

    void destroyObjects() {
        if (hasContext()) {
            passObjects_.destroy(gl_);
            textures_.forEach([&](const Texture& texture) { gl_.glDeleteTextures(1, &texture.name); });
            geometries_.forEach([&](const Geometry& geometry) { geometry.destroy(gl_); });
        }
    }

    GlesLoader loader_;
    Driver gl_;
    Capabilities capabilities_; // the first context's, which a Renderer has planned by
    GlesTarget target_;
    Allocator& allocator_;
    bool keepCopies_;

    detail::SlotPool<Texture, AdapterTexture> textures_;
    detail::SlotPool<Geometry, AdapterGeometry> geometries_;
    PassObjects passObjects_;
    std::optional<Pass> pass_;
    Result<void> passResult_;
};

} // namespace
} // namespace sinew::gles

namespace sinew {

Result<std::unique_ptr<GlesAdapter>> GlesAdapter::create(GlesLoader loader, const GlesTarget& target,
                                                         const GlesOptions& options) {
    return detail::catchOutOfMemory({}, [&]() -> Result<std::unique_ptr<GlesAdapter>> {
        const auto driver = gles::Driver::load(loader);
        SINEW_TRY(driver);
        SINEW_TRY(gles::checkTarget(*driver, target));
        return std::make_unique<gles::Adapter>(loader, *driver, target, options);
    });
}

} // namespace sinew
