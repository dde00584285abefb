#pragma once

#include "support/random_model.hpp"
#include "support/render/easel.hpp"

#include <sinew/render_adapters/headless_context.hpp>

#include <GLES3/gl32.h>

namespace sinew::test {

inline std::string_view glText(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

inline bool isEs3() {
    return glText(GL_VERSION).starts_with("OpenGL ES 3");
}

class GlesHost : public ::testing::Test {
protected:
    /// Uses textures, palettes, morphs, blending and the stencil.
    Picture drawScene(Renderer& renderer) {
        must(renderer.setCamera({.position = {0.0F, 0.0F, 9.0F}}));
        must(renderer.clear({.stencil = true, .colorValue = toColor(blue)}));
        if (!renderer.textures().find("checks")) {
            must(renderer.textures().add("checks", imageOf(3, {red, green, white, green, white, red})));
        }
        must(renderer.setModes({.stencil = StencilMode::Write, .stencilValue = 3}));
        must(renderer.drawCharacters(core, std::array{CharacterInstance{}, CharacterInstance{.world = moved(2, 0)}}));
        must(renderer.draw(buffer, {.opacity = 0.5F, .texture = {*renderer.textures().find("checks")}}));
        must(renderer.flush());
        Picture picture{renderer.adapter()};
        EXPECT_LT(picture.count(blue), 32 * 32 - 100);
        return picture;
    }

    std::unique_ptr<GlesAdapter> makeAdapter(const GlesOptions& options = {}) {
        return must(GlesAdapter::create(HeadlessContext::loader, context->target(), options));
    }

    void replaceContext() {
        context.reset();
        context = must(HeadlessContext::create(32, 32));
    }

    std::unique_ptr<HeadlessContext> context = must(HeadlessContext::create(32, 32));
    std::shared_ptr<const CoreModel> core = baked(randomModel(4, {.maxInfluences = 4, .morphs = 2}));
    VertexBuffer buffer = quadBuffer({-3.0F, -3.0F, 3.0F, 3.0F, 3.0F});
};

} // namespace sinew::test
