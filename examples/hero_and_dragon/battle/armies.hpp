#pragma once

#include "characters/archetype.hpp"
#include "field/height_map.hpp"
#include "layout.hpp"
#include "random.hpp"

namespace demo {

/// What the heroes know of a dragon.
struct Threat {
    Vector3 position;
    std::optional<Vector2> fireImpact; ///< Where its fire meets the ground.
};

/// Both armies. Each lane has a file of either; their first few duel, and the others move up as those fall.
class Armies {
public:
    /// All that is given must outlive it.
    Armies(sinew::CrowdWorld& world, const Archetype& archetype, const HeightMap& ground, std::size_t heroes,
           std::uint64_t seed);

    /// Handles the events of the world's last advance, and steers. Lanes share nothing, so they run in parallel.
    void update(float seconds, std::span<const Threat> threats, sinew::Executor& executor);

    [[nodiscard]] sinew::KindId kind() const { return kind_; }
    [[nodiscard]] std::size_t strikes() const;
    [[nodiscard]] std::size_t fallen() const;

private:
    struct Hero {
        sinew::CrowdMember* body = nullptr;
        Vector2 offset; // from his position in the ranks
        float heading = 0.0F;
        float speed = 0.0F;
        float blendedSpeed = -1.0F; // what the blend space was last given
        float scale = 1.0F;
        float timer = 0.0F; // to his next swing, or until his body is removed
        float aimWeight = 0.0F;
        int health = 0;
        bool guarding = false;
    };

    struct Duel {
        Vector2 spot = Vector2::Zero();
        float heading = 0.0F; // of the first army's man
    };

    struct Lane {
        float x = 0.0F;
        Random random;
        std::array<Duel, Layout::duelsPerLane> duels;
        std::array<std::vector<Hero>, 2> files; // front first
        std::array<std::vector<Hero>, 2> dead;  // in the order that they fell
        std::size_t strikes = 0;
        std::size_t fallen = 0;
    };

    /// Where one hero should be.
    struct SteeringGoal {
        Vector2 position;
        float heading = 0.0F;
        float topSpeed = 0.0F;
    };

    void spawn(Lane& lane, std::size_t side, std::size_t rank);
    void equip(Hero& hero, Lane& lane, std::size_t side);
    [[nodiscard]] Vector2 positionInRanks(const Lane& lane, std::size_t side, std::size_t rank) const;
    [[nodiscard]] SteeringGoal goalOf(const Lane& lane, std::size_t side, std::size_t index) const;
    void updateLane(Lane& lane, float seconds, std::span<const Threat> threats);
    void fight(Lane& lane, Hero& hero, Hero& rival, float seconds);
    void steer(Hero& hero, const SteeringGoal& goal, float seconds) const;
    void aimHead(Hero& hero, const Threat* threat, float seconds) const;
    void kill(Lane& lane, std::size_t side, std::size_t index);
    void play(Hero& hero, ClipSlot slot) const;

    sinew::CrowdWorld& world_;
    const Archetype& archetype_;
    const HeightMap& ground_;
    sinew::KindId kind_;
    sinew::BlendSpace gaits_;
    std::vector<Lane> lanes_;
    float front_ = Layout::startingGap;
};

} // namespace demo
