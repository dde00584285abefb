#include "app/fly_camera.hpp"

#include <SDL.h>

namespace sinew::app {

MoveKeys MoveKeys::held() {
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    const auto axis = [&](SDL_Scancode more, SDL_Scancode less) { return static_cast<float>(keys[more] - keys[less]); };
    return {.right = axis(SDL_SCANCODE_D, SDL_SCANCODE_A),
            .up = axis(SDL_SCANCODE_E, SDL_SCANCODE_Q),
            .forward = axis(SDL_SCANCODE_W, SDL_SCANCODE_S) + axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN),
            .turn = axis(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT),
            .fast = (SDL_GetModState() & KMOD_SHIFT) != 0};
}

void FlyCamera::lookAlong(const Vector3& direction) {
    const Vector3 back = -direction.stableNormalized();
    angles_.yaw = std::atan2(back.x(), back.dot(frontVector(angles_.up)));
    angles_.pitch = std::asin(std::clamp(back.dot(upVector(angles_.up)), -0.997F, 0.997F));
}

void FlyCamera::rotate(const Vector2& radians) {
    angles_.rotate(radians);
}

void FlyCamera::walk(const MoveKeys& keys, float speed, float seconds) {
    move(keys, speed, seconds, true);
}

void FlyCamera::fly(const MoveKeys& keys, float speed, float seconds) {
    move(keys, speed, seconds, false);
}

void FlyCamera::move(const MoveKeys& keys, float speed, float seconds, bool level) {
    constexpr float turnRadiansPerSecond = 1.8F;
    rotate({turnRadiansPerSecond * seconds * keys.turn, 0.0F});
    const Vector3 right = forward().cross(upVector(angles_.up)).normalized();
    const Vector3 up = level ? upVector(angles_.up) : right.cross(forward());
    eye += speed * seconds * (keys.right * right + keys.up * up + keys.forward * up.cross(right));
}

} // namespace sinew::app
