#include "fire.hpp"

namespace demo {

void Fire::breathe(const Vector3& before, const Vector3& mouth, const Vector3& target, float seconds) {
    constexpr float perSecond = 170.0F;
    constexpr float jetSpeed = 34.0F;
    const Vector3 jet = jetSpeed * (target - mouth).normalized();
    for (float due = perSecond * seconds + random_.between(-0.5F, 0.5F); due > 0.5F; --due) {
        const float ago = random_.between(0.0F, 1.0F);
        const Vector3 velocity = jet + Vector3{random_.between(-2, 2), random_.between(-2, 2), random_.between(-2, 2)};
        const float life = random_.chance(0.15F) ? random_.between(1.8F, 2.8F) : random_.between(0.9F, 1.4F);
        flames_.push_back(
            {mouth + ago * (before - mouth + seconds * velocity), velocity, random_.between(-3, 3), 0.0F, life});
    }
}

void Fire::update(float seconds, const HeightMap& ground) {
    for (Flame& flame : flames_) {
        flame.age += seconds / flame.seconds;
        flame.position += seconds * flame.velocity;
        flame.velocity *= std::max(1.0F - 1.1F * seconds, 0.0F);
        flame.velocity.y() += 9.0F * flame.age * seconds;
        // It splashes where it lands.
        if (const float floor = ground.pointAt({flame.position.x(), flame.position.z()}).y() + 0.7F;
            flame.position.y() < floor) {
            flame.position.y() = floor;
            flame.velocity = 0.18F * flame.velocity.cwiseProduct(Vector3{1, -0.5F, 1}) +
                             Vector3{random_.between(-5, 5), 0.5F, random_.between(-5, 5)};
        }
    }
    std::erase_if(flames_, [](const Flame& flame) { return flame.age >= 1.0F; });
}

} // namespace demo
