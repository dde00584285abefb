#include <sinew/render_adapters/software_adapter.hpp>

#include "batch.hpp"
#include "quantize.hpp"
#include "stages.hpp"
#include "vector_painter.hpp"

#include <core/base/memory.hpp>
#include <core/base/out_of_memory.hpp>
#include <core/base/slot_pool.hpp>
#include <render_adapters/adapter_checks.hpp>

namespace sinew::software {
namespace {

using namespace detail;

constexpr std::int32_t maxTargetSize = 8192;
constexpr Capabilities softwareCapabilities{.maxInfluences = 8,
                                            .maxMorphs = 1024,
                                            .maxTextureSide = fixed::maxTextureSize,
                                            .blendOr = true,
                                            .emissiveMaps = true};

class Adapter final : public SoftwareAdapter {
public:
    explicit Adapter(const SoftwareOptions& options)
        : allocator_(options.allocator != nullptr ? *options.allocator : defaultAllocator()),
          batch_(options.executor != nullptr ? *options.executor : serialExecutor(), allocator_) {}

    [[nodiscard]] Capabilities capabilities() const override { return softwareCapabilities; }
    [[nodiscard]] TargetSize targetSize() const override { return size_; }

    Result<void> setTarget(const SoftwareTarget& target) override {
        SINEW_TRY(checkNoPass());
        if (std::min(target.width, target.height) < 1 || std::max(target.width, target.height) > maxTargetSize) {
            return badArgument("the target is ", target.width, " x ", target.height,
                               ", but each side must be from 1 to ", maxTargetSize);
        }
        const bool rgb565 = target.format == PixelFormat::Rgb565;
        const std::size_t rowBytes = std::size_t{rgb565 ? 2U : 4U} * target.width;
        const std::size_t stride = target.stride == 0 || target.pixels.empty() ? rowBytes : target.stride;
        if (stride < rowBytes || stride > std::size_t{PTRDIFF_MAX} / target.height) {
            return badArgument("the target's stride is ", stride, " bytes, but a row takes ", rowBytes);
        }
        const std::size_t bytes = stride * (target.height - 1) + rowBytes;
        Buffer<std::byte> pixels;
        if (!target.pixels.empty()) {
            SINEW_TRY(checkRoom("the target's array of bytes", target.pixels.size(), bytes));
        } else if (ownPixels_.size() != bytes) {
            SINEW_TRY(grow(pixels, allocator_, bytes, "the target's pixels"));
        }
        if (target.width != size_.width || target.height != size_.height) {
            const std::size_t count = static_cast<std::size_t>(target.width) * target.height;
            if (!depths_.reset(allocator_, count, fixed::farthestDepth)) {
                return outOfMemory(4 * count, "the depth buffer");
            }
            stencilIsUsed_ = false;
        }
        if (!pixels.empty() || !target.pixels.empty()) {
            ownPixels_ = std::move(pixels);
        }
        size_ = {target.width, target.height};
        target_ = {target.pixels.empty() ? ownPixels_.data() : target.pixels.data(), stride, depths_.data(),
                   target.width, rgb565};
        return {};
    }

    Result<AdapterTexture> createTexture(const TextureSource& source) override {
        SINEW_TRY(checkNoPass());
        SINEW_TRY(checkTexture(source, softwareCapabilities));
        auto texture = Texture::create(source, allocator_);
        SINEW_TRY(texture);
        return textures_.insert(allocator_, std::move(*texture));
    }

    void destroyTexture(AdapterTexture handle) override {
        batch_.draw();
        textures_.erase(handle);
    }

    Result<AdapterGeometry> createGeometry(const GeometrySource& source, AdapterGeometry reuse) override {
        SINEW_TRY(checkNoPass());
        SINEW_TRY(checkGeometry(source, softwareCapabilities));
        if (reuse != AdapterGeometry{}) {
            Geometry* old = geometries_.find(reuse);
            SINEW_TRY(old != nullptr ? old->assign(source, allocator_) : noSuch("geometry", reuse));
            return reuse;
        }
        Geometry geometry;
        SINEW_TRY(geometry.assign(source, allocator_));
        return geometries_.insert(allocator_, std::move(geometry));
    }

    void destroyGeometry(AdapterGeometry handle) override {
        batch_.draw();
        geometries_.erase(handle);
    }

    Result<void> beginPass(const DrawPools& pools) override {
        SINEW_TRY(checkNoPass());
        pools_ = pools;
        passResult_ = {};
        painter_ = bestPainter();
        return {};
    }

    void setView(const ViewState& view) override { view_ = view; }
    void setShade(const ShadeState& shade) override { shade_ = shade; }

    void clear(const ClearOptions& options) override {
        const fixed::Rectangle area = visiblePart(view_.viewport, size_);
        if (!pools_ || fixed::isEmpty(area)) {
            return;
        }
        batch_.draw();
        if (options.color) {
            const auto at = [&](int channel) { return toFixed(options.colorValue[channel] * 255.0, 0, 255.0); };
            fixed::fillColor(target_, area, {at(0), at(1), at(2), at(3)});
        }
        const std::uint32_t stencil = options.stencil ? options.stencilValue : 0U;
        stencilIsUsed_ = stencilIsUsed_ || stencil != 0;
        if (options.depth || options.stencil) {
            const std::uint32_t depth = std::min(toFixed(options.depthValue, 24, 1.0), fixed::farthestDepth);
            const std::uint32_t depthBits = fixed::farthestDepth;
            fixed::fillDepths(target_, area, stencil << 24U | depth,
                              (options.depth ? depthBits : 0U) |
                                  (options.stencil || !stencilIsUsed_ ? ~depthBits : 0U));
        }
    }

    std::size_t draw(const DrawCall& call) override {
        const Result<void> drawn = pools_ ? enqueue(call) : Result<void>{};
        if (passResult_) {
            passResult_ = drawn;
        }
        return drawn && pools_ ? 1 : 0;
    }

    Result<void> endPass() override {
        batch_.draw();
        return std::exchange(pools_, std::nullopt) ? passResult_ : badArgument("no pass has begun");
    }

    Result<void> readPixels(std::span<std::uint8_t> rgba) override {
        SINEW_TRY(checkNoPass());
        const std::size_t rowBytes = std::size_t{4} * size_.width;
        SINEW_TRY(checkRoom("the array of bytes for the pixels", rgba.size(), rowBytes * size_.height));
        for (std::int32_t y = 0; y < size_.height; ++y) {
            fixed::readRow(target_, y, &rgba[y * rowBytes]);
        }
        return {};
    }

private:
    Result<void> checkNoPass() const {
        return pools_ ? badArgument("that cannot be done within a pass") : Result<void>{};
    }

    Result<void> enqueue(const DrawCall& call) {
        const Geometry* geometry = geometries_.find(call.geometry);
        if (geometry == nullptr) {
            return noSuch("geometry", call.geometry);
        }
        SINEW_TRY(
            checkDraw(call, *pools_, geometry->indices.size(), geometry->paletteSize, geometry->morphExtents.size()));
        MapTextures textures{};
        for (std::size_t map = 0; map < textures.size(); ++map) {
            const AdapterTexture handle = samplersOf(shade_)[map]->texture;
            textures[map] = textures_.find(handle);
            if (textures[map] == nullptr && handle != AdapterTexture{}) {
                return noSuch("texture", handle);
            }
        }
        fixed::Job shared{
            .pixels = {.target = target_}, .painter = painter_, .scissor = visiblePart(view_.viewport, size_)};
        if (fixed::isEmpty(shared.scissor)) {
            return {};
        }
        stencilIsUsed_ = stencilIsUsed_ || shade_.stencil == StencilMode::Write;
        const DrawSource source{view_, shade_, call, *pools_, *geometry};
        convertState(source, textures, shared);
        for (const DrawInstance& instance : call.instances) {
            SINEW_TRY(batch_.add(source, instance, shared));
        }
        return {};
    }

    Allocator& allocator_;
    TargetSize size_;
    fixed::Target target_;
    Buffer<std::byte> ownPixels_;
    Buffer<std::uint32_t> depths_;
    bool stencilIsUsed_ = false; // until then it is all 0, and clearing depth need not read it
    SlotPool<Texture, AdapterTexture> textures_;
    SlotPool<Geometry, AdapterGeometry> geometries_;

    std::optional<DrawPools> pools_; // set during a pass
    Result<void> passResult_;
    fixed::RunPainter painter_ = fixed::paintScalar;
    ViewState view_;
    ShadeState shade_;
    Batch batch_;
};

} // namespace
} // namespace sinew::software

namespace sinew {

Result<std::unique_ptr<SoftwareAdapter>> SoftwareAdapter::create(const SoftwareTarget& target,
                                                                 const SoftwareOptions& options) {
    return detail::catchOutOfMemory({}, [&]() -> Result<std::unique_ptr<SoftwareAdapter>> {
        std::unique_ptr<SoftwareAdapter> adapter = std::make_unique<software::Adapter>(options);
        SINEW_TRY(adapter->setTarget(target));
        return adapter;
    });
}

} // namespace sinew
