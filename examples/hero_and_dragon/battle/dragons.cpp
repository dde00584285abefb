#include "dragons.hpp"

#include "steering.hpp"

namespace demo {
namespace {

constexpr float cruisingSpeed = 11.0F;
constexpr float divingHeight = 6.5F;
constexpr float circleRadius = 32.0F;

} // namespace

Dragons::Dragons(sinew::CrowdWorld& world, const Archetype& archetype, const HeightMap& ground, const Layout& layout,
                 std::size_t count, std::uint64_t seed)
    : world_(world), archetype_(archetype), ground_(ground), range_(layout.halfWidth(), 0.75F * layout.halfDepth()),
      kind_(world.addKind(archetype.core, {.margin = 2.0F}).value()) { // its shadow falls a long way off
    for (std::size_t index = 0; index < count; ++index) {
        Dragon& dragon = dragons_.emplace_back(Dragon{.random = {~seed, index}, .lands = index % 4 == 1});
        spawn(dragon, index);
        if (index == 0) {
            // The first swoops past the opening shot.
            dragon.state = State::Diving;
            dragon.heading = -2.92F;
            dragon.target = {1.0F, -4.0F};
            dragon.size = 1.1F;
            const Vector2 start = dragon.target - 104.0F * directionOf(dragon.heading);
            dragon.position = {start.x(), 26.0F, start.y()};
            world.find(dragon.id)->mixer().setPhase(0.82).value();
        } else if (dragon.lands) {
            dragon.state = State::Landing;
            dragon.position = ground.pointAt(randomPoint(dragon.random));
        }
        updatePlacement(dragon, *world.find(dragon.id));
        threats_.push_back({dragon.position});
    }
}

Vector2 Dragons::randomPoint(Random& random) const {
    return range_.cwiseProduct(Vector2{random.between(-1, 1), random.between(-1, 1)});
}

void Dragons::spawn(Dragon& dragon, std::size_t index) {
    Random& random = dragon.random;
    dragon.state = State::Circling;
    dragon.target = randomPoint(random);
    dragon.heading = random.between(-pi, pi);
    dragon.speed = cruisingSpeed;
    dragon.ceiling = random.between(16.0F, 36.0F);
    dragon.timer = random.between(0.0F, 16.0F);
    dragon.size = random.between(0.8F, 1.1F);
    // One that takes a dead one's place comes from afar.
    const bool replaces = dragon.id != sinew::MemberId{};
    const Vector2 start = dragon.target + (replaces ? -220.0F * directionOf(dragon.heading)
                                                    : Vector2{circleRadius * directionOf(dragon.heading - 0.5F * pi)});
    dragon.position = {start.x(), replaces ? 90.0F : dragon.ceiling, start.y()};

    sinew::CrowdMember& body = *world_.add(kind_).value();
    dragon.id = body.id();
    body.setMaterialSet(static_cast<sinew::MaterialSetId>(index % archetype_.core->materialSetCount())).value();
    body.mixer().crossFade(archetype_.clip(ClipSlot::Fly), 0.0F).value();
    body.mixer().setPhase(random.between(0, 1)).value();
}

void Dragons::update(float seconds) {
    for (std::size_t index = 0; index < dragons_.size(); ++index) {
        Dragon& dragon = dragons_[index];
        dragon.timer -= seconds;
        if (dragon.state == State::Dead && dragon.timer <= 0.0F) {
            world_.remove(dragon.id).value();
            spawn(dragon, index);
        }
        sinew::CrowdMember& body = *world_.find(dragon.id);
        decide(dragon, body.mixer());
        if (dragon.state == State::Walking) {
            walk(dragon, body, seconds);
        } else if (dragon.state != State::Dead) {
            fly(dragon, body.mixer(), seconds);
        } else if (dragon.timer < 3.0F) {
            dragon.position.y() -= seconds;
        }
        updatePlacement(dragon, body);
        threats_[index] = {dragon.position + Vector3{0, 2.5F, 0}, aimBreath(dragon, body, seconds)};
    }
}

void Dragons::decide(Dragon& dragon, sinew::Mixer& mixer) {
    const Vector2 toTarget = dragon.target - xz(dragon.position);
    const float ahead = toTarget.dot(directionOf(dragon.heading));
    const sinew::AnimationId breath = archetype_.clip(ClipSlot::Breathe);
    const sinew::ActionOptions onNeck{.fadeIn = 0.3F, .fadeOut = 0.4F, .play = archetype_.upperBody};
    switch (dragon.state) {
    case State::Circling:
        if (dragon.timer <= 0.0F) {
            dragon.target = randomPoint(dragon.random);
            const bool hasRoom = (dragon.target - xz(dragon.position)).norm() > 45.0F;
            dragon.state = !hasRoom ? State::Circling : (dragon.lands ? State::Landing : State::Diving);
        }
        break;
    case State::Diving:
        if (toTarget.norm() < 34.0F && ahead > 20.0F && !mixer.isPlaying(breath)) {
            mixer.executeAction(breath, onNeck).value();
        } else if (toTarget.norm() < 25.0F && ahead < 0.0F) {
            dragon.state = State::Circling;
            dragon.timer = dragon.random.between(7.0F, 16.0F);
        }
        break;
    case State::Landing:
        if (dragon.position.y() < ground_.pointAt(xz(dragon.position)).y() + 0.2F) {
            dragon.state = State::Walking;
            dragon.timer = dragon.random.between(16.0F, 30.0F);
            mixer.crossFade(archetype_.clip(ClipSlot::Walk), 0.5F).value();
        }
        break;
    case State::Walking:
        dragon.target = toTarget.norm() < 8.0F ? randomPoint(dragon.random) : dragon.target;
        if (dragon.timer <= 0.0F && !mixer.isPlaying(breath)) {
            dragon.state = State::Dead;
            dragon.timer = 12.0F;
            mixer
                .executeAction(archetype_.clip(ClipSlot::Death),
                               {.fadeIn = 0.3F, .autoLock = true, .play = {.blend = sinew::LayerBlend::Override}})
                .value();
        } else if (std::fmod(dragon.timer, 8.0F) < 1.0F && !mixer.isPlaying(breath)) {
            mixer
                .executeAction(breath,
                               {.fadeIn = 0.4F, .fadeOut = 0.4F, .play = {.blend = sinew::LayerBlend::Override}})
                .value();
        }
        break;
    case State::Dead:
        break;
    }
}

void Dragons::fly(Dragon& dragon, sinew::Mixer& mixer, float seconds) const {
    const Vector2 toTarget = dragon.target - xz(dragon.position);
    Vector2 course = toTarget;
    float height = dragon.ceiling;
    float speed = cruisingSpeed;
    if (dragon.state == State::Circling) {
        course = Vector2{-toTarget.y(), toTarget.x()} + (toTarget.norm() / circleRadius - 1.0F) * toTarget;
    } else if (dragon.state == State::Diving) {
        height = std::clamp(0.3F * (toTarget.norm() - 18.0F), divingHeight, dragon.ceiling);
    } else {
        height = std::min(0.35F * (toTarget.norm() - 14.0F), dragon.ceiling) - 1.0F;
        speed = std::clamp(0.3F * toTarget.norm(), 3.0F, cruisingSpeed);
    }
    const float turning = std::clamp(turnTowards(dragon.heading, course), -0.6F, 0.6F);
    const float floor = ground_.pointAt(xz(dragon.position)).y();
    dragon.heading += turning * seconds;
    dragon.bank = approach(dragon.bank, turning * dragon.speed / cruisingSpeed, 0.6F * seconds);
    dragon.speed = approach(dragon.speed, speed, 4.0F * seconds);
    dragon.climb =
        approach(dragon.climb, std::clamp(1.2F * (floor + height - dragon.position.y()), -5.0F, 4.0F), 5.0F * seconds);
    const Vector2 velocity = dragon.speed * directionOf(dragon.heading);
    dragon.position += seconds * Vector3{velocity.x(), dragon.climb, velocity.y()};

    // It rests its wings on the way down, and now and then while it circles.
    const bool glides = dragon.state == State::Circling ? dragon.climb < 0.5F && wave(0.12F * dragon.timer) > 0.3F
                                                        : dragon.climb < -2.2F && dragon.speed > 8.0F;
    mixer
        .crossFade(archetype_.clip(glides ? ClipSlot::Glide : ClipSlot::Fly), 0.6F,
                   {.play = {.easing = sinew::Easing::Smooth}})
        .value();
}

// Root motion has moved it.
void Dragons::walk(Dragon& dragon, const sinew::CrowdMember& body, float seconds) const {
    dragon.position = ground_.pointAt(xz(body.placement().translation));
    const float pace = body.mixer().isPlaying(archetype_.clip(ClipSlot::Breathe)) ? 0.0F : 0.2F * seconds;
    dragon.heading += std::clamp(turnTowards(dragon.heading, dragon.target - xz(dragon.position)), -pace, pace);
    dragon.bank = approach(dragon.bank, 0.0F, seconds);
    dragon.climb = approach(dragon.climb, 0.0F, 8.0F * seconds);
}

void Dragons::updatePlacement(const Dragon& dragon, sinew::CrowdMember& body) const {
    const float pitch = -0.8F * std::atan2(dragon.climb * dragon.speed / cruisingSpeed, cruisingSpeed);
    sinew::Transform placement =
        archetype_.placed(dragon.position, fromEuler(Vector3{pitch, dragon.heading, -dragon.bank} * (180.0F / pi)));
    placement.scale *= dragon.size;
    body.setPlacement(placement).value();
}

std::optional<Vector2> Dragons::aimBreath(Dragon& dragon, sinew::CrowdMember& body, float seconds) const {
    for (const sinew::Event& event : body.mixer().events()) {
        dragon.breathing = event.name == "ignite" || (dragon.breathing && event.name != "quench");
    }
    const Vector2 forward = directionOf(dragon.heading);
    const bool walks = dragon.state == State::Walking;
    dragon.aimTarget = ground_.pointAt(xz(dragon.position) + (walks ? 17.0F : 19.0F) * forward);
    const bool aims = body.mixer().isPlaying(archetype_.clip(ClipSlot::Breathe));
    dragon.aimWeight = approach(dragon.aimWeight, aims ? 1.0F : 0.0F, 1.3F * seconds);
    lookAt(body, archetype_, dragon.aimTarget, dragon.aimWeight * dragon.aimWeight);
    if (!dragon.breathing) {
        return std::nullopt;
    }
    return xz(dragon.aimTarget) - (walks ? 0.0F : 5.0F) * forward;
}

// A distant dragon is drawn in a pose that is some frames old, and its flames must leave that mouth. They harm nobody,
// so they may depend on the camera. A socket that decided the battle would need worldTransform().
void Dragons::emitFlames(float seconds, Fire& fire) {
    for (Dragon& dragon : dragons_) {
        if (!dragon.breathing) {
            dragon.mouth.reset();
            continue;
        }
        const Vector2 forward = directionOf(dragon.heading);
        const Vector3 head =
            archetype_.neck.empty()
                ? Vector3{dragon.position + Vector3{4 * forward.x(), 3, 4 * forward.y()}}
                : Vector3{world_.drawnTransform(dragon.id, {archetype_.neck.back().bone}).value().col(3)};
        const Vector3 mouth = head + 1.1F * (dragon.aimTarget - head).normalized() - Vector3{0, 0.25F, 0};
        fire.breathe(dragon.mouth.value_or(mouth), mouth, dragon.aimTarget, seconds);
        dragon.mouth = mouth;
    }
}

} // namespace demo
