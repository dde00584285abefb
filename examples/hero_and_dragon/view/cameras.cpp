#include "cameras.hpp"

#include "battle/steering.hpp"

namespace demo {

sinew::Camera shotCamera(const Battle& battle, Shot shot, float seconds, float aspect) {
    const Field& field = battle.field();
    const auto above = [&](const Vector2& position, float height) {
        return Vector3{field.ground.pointAt(position) + Vector3{0, height, 0}};
    };
    Vector3 eye = above({-21.0F + 0.5F * seconds, -9.0F}, 4.2F);
    Vector3 target = above({8.0F, 9.0F}, 5.7F);
    if (shot == Shot::Ranks) {
        eye = above({8.0F - 1.2F * seconds, -22.0F}, 3.4F);
        target = above({-0.6F * seconds, 0.0F}, 3.0F);
    } else if (shot == Shot::Dragon && !battle.dragons().threats().empty()) {
        target = battle.dragons().threats()[0].position;
        const Vector2 outwards = directionOf(4.0F + 0.1F * seconds);
        eye = target + Vector3{19.0F * outwards.x(), 6.0F, 19.0F * outwards.y()};
    } else if (shot != Shot::Front) {
        const float size = std::min(battle.layout().halfWidth(), 120.0F);
        eye = above((size + 12.0F) * directionOf(-2.0F - 0.05F * seconds), 0.3F * size + 0.8F * seconds);
        target = above({0, 0}, 4.0F);
    }
    sinew::Camera camera{
        .position = eye, .verticalFov = 0.8F, .aspect = aspect, .nearPlane = 0.4F, .farPlane = 2.2F * field.radius};
    camera.lookAt(target);
    return camera;
}

sinew::Camera cinematicCamera(const Battle& battle, float aspect) {
    constexpr float shotSeconds = 12.0F;
    const auto shot = static_cast<Shot>(static_cast<int>(battle.time() / shotSeconds) % 4);
    return shotCamera(battle, shot, std::fmod(battle.time(), shotSeconds), aspect);
}

} // namespace demo
