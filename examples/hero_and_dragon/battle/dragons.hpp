#pragma once

#include "armies.hpp"
#include "fire.hpp"

namespace demo {

/// They circle, dive and burn. Some land, walk through the ranks, and are brought down.
class Dragons {
public:
    /// All that is given must outlive it.
    Dragons(sinew::CrowdWorld& world, const Archetype& archetype, const HeightMap& ground, const Layout& layout,
            std::size_t count, std::uint64_t seed);

    /// Handles the events of the world's last advance, and steers.
    void update(float seconds);
    /// Call it once the world is posed, so that the flames leave each mouth where it is drawn.
    void emitFlames(float seconds, Fire& fire);

    [[nodiscard]] sinew::KindId kind() const { return kind_; }
    /// One for each dragon.
    [[nodiscard]] std::span<const Threat> threats() const { return threats_; }

private:
    enum class State : std::uint8_t { Circling, Diving, Landing, Walking, Dead };

    struct Dragon {
        Random random;
        sinew::MemberId id{};
        State state = State::Circling;
        bool lands = false;
        bool breathing = false;
        Vector3 position = Vector3::Zero(); // of its feet
        Vector3 aimTarget = Vector3::Zero();
        std::optional<Vector3> mouth;     // where it last emitted flames, while it breathes
        Vector2 target = Vector2::Zero(); // what it circles, dives at or walks to
        float heading = 0.0F;
        float speed = 0.0F;
        float climb = 0.0F;
        float bank = 0.0F;
        float ceiling = 0.0F;
        float timer = 0.0F;
        float aimWeight = 0.0F;
        float size = 1.0F;
    };

    void spawn(Dragon& dragon, std::size_t index);
    [[nodiscard]] Vector2 randomPoint(Random& random) const;
    void decide(Dragon& dragon, sinew::Mixer& mixer);
    void fly(Dragon& dragon, sinew::Mixer& mixer, float seconds) const;
    void walk(Dragon& dragon, const sinew::CrowdMember& body, float seconds) const;
    void updatePlacement(const Dragon& dragon, sinew::CrowdMember& body) const;
    std::optional<Vector2> aimBreath(Dragon& dragon, sinew::CrowdMember& body, float seconds) const;

    sinew::CrowdWorld& world_;
    const Archetype& archetype_;
    const HeightMap& ground_;
    Vector2 range_;
    sinew::KindId kind_;
    std::vector<Dragon> dragons_;
    std::vector<Threat> threats_;
};

} // namespace demo
