#pragma once

#include "battle/battle.hpp"

namespace demo {

/// Draws a battle through any adapter.
class BattleRenderer {
public:
    /// A whole picture, flushed, of the battle as it was last posed for that camera.
    Result<void> draw(sinew::Renderer& renderer, Battle& battle, const sinew::Camera& camera);

private:
    Result<void> markShadows(sinew::Renderer& renderer, const Battle& battle, const sinew::Camera& camera);
    Result<void> drawGround(sinew::Renderer& renderer, const Field& field, sinew::StencilMode stencil);
    Result<void> drawFire(sinew::Renderer& renderer, const Fire& fire, const Vector3& eye);
    void findLights(const Battle& battle, const sinew::Camera& camera);

    std::vector<sinew::CharacterInstance> shadows_;
    std::vector<sinew::Sprite> smoke_;
    std::vector<sinew::Sprite> glow_;
    std::vector<sinew::Light> lights_; // the sun first
    sinew::DrawList arena_;
};

} // namespace demo
