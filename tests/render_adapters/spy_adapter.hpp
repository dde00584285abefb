#pragma once

#include "support/render/easel.hpp"

namespace sinew::test {

/// An adapter of an engine's own: it claims the capabilities it is given, holds the Renderer to them, takes notes, and
/// leaves the drawing to a software adapter.
class SpyAdapter final : public RenderAdapter {
public:
    explicit SpyAdapter(const Capabilities& given = {.maxInfluences = 8, .maxMorphs = 8}, int side = 32)
        : can(given), inner_(must(SoftwareAdapter::create({side, side}))) {}
    ~SpyAdapter() override { EXPECT_EQ(textures + geometries, 0) << "the Renderer left something behind"; }

    [[nodiscard]] Capabilities capabilities() const override { return can; }
    [[nodiscard]] TargetSize targetSize() const override { return inner_->targetSize(); }

    Result<AdapterTexture> createTexture(const TextureSource& source) override {
        EXPECT_LE(std::max(source.width, source.height), can.maxTextureSide);
        Result<AdapterTexture> made = inner_->createTexture(source);
        textures += made ? 1 : 0;
        return made;
    }
    void destroyTexture(AdapterTexture texture) override {
        --textures;
        inner_->destroyTexture(texture);
    }
    Result<AdapterGeometry> createGeometry(const GeometrySource& source, AdapterGeometry reuse) override {
        EXPECT_TRUE(can.maxBones == 0 || source.boneCount <= can.maxBones);
        EXPECT_TRUE(can.maxVertices == 0 || source.positions.size() <= can.maxVertices);
        EXPECT_LE(source.influences, can.maxInfluences);
        EXPECT_LE(source.morphCount, can.maxMorphs);
        Result<AdapterGeometry> made = inner_->createGeometry(source, reuse);
        geometries += made && reuse == AdapterGeometry{} ? 1 : 0;
        return made;
    }
    void destroyGeometry(AdapterGeometry geometry) override {
        --geometries;
        inner_->destroyGeometry(geometry);
    }

    Result<void> beginPass(const DrawPools& pools) override {
        shades.clear();
        return inner_->beginPass(pools);
    }
    void setView(const ViewState& view) override { inner_->setView(view); }
    void setShade(const ShadeState& shade) override {
        shades.push_back(shade);
        inner_->setShade(shade);
    }
    void clear(const ClearOptions& options) override { inner_->clear(options); }
    std::size_t draw(const DrawCall& call) override { return inner_->draw(call); }
    Result<void> endPass() override { return inner_->endPass(); }
    Result<void> readPixels(std::span<std::uint8_t> rgba) override { return inner_->readPixels(rgba); }

    Capabilities can;
    int textures = 0; ///< Both count what is alive.
    int geometries = 0;
    std::vector<ShadeState> shades; ///< Of the last pass.

private:
    std::unique_ptr<SoftwareAdapter> inner_;
};

} // namespace sinew::test
