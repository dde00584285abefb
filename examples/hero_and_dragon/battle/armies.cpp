#include "armies.hpp"

#include "steering.hpp"

#include <numeric>

namespace demo {
namespace {

constexpr float corpseSeconds = 9.0F;
constexpr float sinkingSeconds = 2.0F;
constexpr float swordReach = 2.1F;
constexpr float fireRadius = 2.2F;
constexpr float haltingGap = 12.0F;

sinew::KindId addHeroKind(sinew::CrowdWorld& world, const Archetype& archetype) {
    const sinew::ClothOptions breeze{.gravity = Vector3{0, -9.8F, 0}, .wind = {1.5F, 0, 0.5F}, .damping = 0.03F};
    // The margin is for his long shadow.
    return world.addKind(archetype.core, {.margin = 0.5F, .cloth = breeze, .colliders = archetype.colliders}).value();
}

sinew::BlendSpace gaitsOf(const Archetype& archetype) {
    const std::array<sinew::BlendPoint, 3> gaits{{{archetype.clip(ClipSlot::Idle), {0, 0}},
                                                  {archetype.clip(ClipSlot::Walk), {archetype.walkSpeed, 0}},
                                                  {archetype.clip(ClipSlot::Run), {archetype.runSpeed, 0}}}};
    return sinew::BlendSpace::create(gaits).value();
}

float forwardOf(std::size_t side) {
    return side == 0 ? 1.0F : -1.0F;
}

Vector2 positionOf(const sinew::CrowdMember* body) {
    return xz(body->placement().translation);
}

} // namespace

Armies::Armies(sinew::CrowdWorld& world, const Archetype& archetype, const HeightMap& ground, std::size_t heroes,
               std::uint64_t seed)
    : world_(world), archetype_(archetype), ground_(ground), kind_(addHeroKind(world, archetype)),
      gaits_(gaitsOf(archetype)) {
    const Layout layout{heroes};
    for (std::size_t index = 0; index < layout.lanes; ++index) {
        Lane& lane = lanes_.emplace_back(Lane{.x = layout.laneX(index), .random = {seed, index}});
        for (std::size_t duel = 0; duel < lane.duels.size(); ++duel) {
            lane.duels[duel] = {{lane.x + lane.random.between(-0.6F, 0.6F),
                                 6.5F * (static_cast<float>(duel) - 1.0F) + lane.random.between(-2.6F, 2.6F)},
                                lane.random.between(-0.7F, 0.7F)};
        }
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t rank = 0; 2 * (rank * layout.lanes + index) + side < heroes; ++rank) {
                spawn(lane, side, rank);
            }
        }
    }
}

void Armies::spawn(Lane& lane, std::size_t side, std::size_t rank) {
    Random& random = lane.random;
    Hero hero{.offset = {random.between(-0.2F, 0.2F), random.between(-0.25F, 0.25F)},
              .heading = side == 0 ? 0.0F : pi,
              .speed = archetype_.walkSpeed,
              .scale = random.between(0.93F, 1.07F),
              .timer = random.between(0.0F, 1.5F),
              .health = 1 + static_cast<int>(random.below(4))};
    const Vector2 position = positionInRanks(lane, side, rank) + hero.offset - Vector2{0.0F, 0.7F * forwardOf(side)};
    hero.body = world_.add(kind_, {.translation = ground_.pointAt(position)}).value();
    equip(hero, lane, side);
    sinew::Mixer& mixer = hero.body->mixer();
    gaits_.apply(mixer, hero.speed).value();
    mixer.setPhase(random.between(0.0F, 1.0F)).value();
    steer(hero, {position, hero.heading}, 0.0F);
    lane.files[side].push_back(hero);
}

void Armies::equip(Hero& hero, Lane& lane, std::size_t side) {
    std::vector<sinew::MeshId> meshes = archetype_.baseMeshes;
    const bool bearsStandard =
        archetype_.standard && lane.files[side].size() >= Layout::duelsPerLane && lane.random.chance(0.035F);
    for (const std::vector<sinew::MeshId>& choice : archetype_.equipmentSlots) {
        if (!choice.empty()) {
            meshes.push_back(bearsStandard && &choice == archetype_.equipmentSlots.data()
                                 ? *archetype_.standard
                                 : choice[lane.random.below(choice.size())]);
        }
    }
    hero.body->setMeshes(meshes).value();
    // The sets go to the armies in turn, and most wear their first. An odd one out is a glTF file's default.
    const std::size_t set =
        archetype_.core->materialSetCount() % 2 + side +
        (lane.random.chance(0.3F) ? 2 * lane.random.below(archetype_.core->materialSetCount() / 2) : 0);
    hero.body->setMaterialSet(static_cast<sinew::MaterialSetId>(set)).value();
}

Vector2 Armies::positionInRanks(const Lane& lane, std::size_t side, std::size_t rank) const {
    const float behind = rank < Layout::duelsPerLane ? -2.5F * static_cast<float>(Layout::duelsPerLane - rank)
                                                     : Layout::rankZ(rank - Layout::duelsPerLane);
    return {lane.x, -forwardOf(side) * (front_ + behind)};
}

Armies::SteeringGoal Armies::goalOf(const Lane& lane, std::size_t side, std::size_t index) const {
    const Hero& hero = lane.files[side][index];
    if (index >= Layout::duelsPerLane) {
        return {positionInRanks(lane, side, index) + hero.offset, side == 0 ? 0.0F : pi,
                0.5F * (archetype_.walkSpeed + archetype_.runSpeed)};
    }
    const Duel& duel = lane.duels[index];
    return {duel.spot - 0.8F * forwardOf(side) * directionOf(duel.heading), duel.heading + (side == 0 ? 0.0F : pi),
            archetype_.runSpeed * (0.9F + 0.4F * hero.offset.x())};
}

void Armies::update(float seconds, std::span<const Threat> threats, sinew::Executor& executor) {
    front_ = std::max(front_ - 0.9F * archetype_.walkSpeed * seconds, haltingGap);
    executor.parallelFor(lanes_.size(),
                         [&](std::size_t lane, std::size_t /*worker*/) { updateLane(lanes_[lane], seconds, threats); });
    // Adding and removing change the world itself, so they wait for this thread.
    for (Lane& lane : lanes_) {
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::vector<Hero>& dead = lane.dead[side]; !dead.empty() && dead.front().timer <= 0.0F;
                 dead.erase(dead.begin())) {
                world_.remove(dead.front().body->id()).value();
                spawn(lane, side, std::max(lane.files[side].size(), Layout::duelsPerLane) + 2);
            }
        }
    }
}

void Armies::updateLane(Lane& lane, float seconds, std::span<const Threat> threats) {
    for (std::size_t duel = 0; duel < std::min({lane.files[0].size(), lane.files[1].size(), Layout::duelsPerLane});
         ++duel) {
        fight(lane, lane.files[0][duel], lane.files[1][duel], seconds);
        fight(lane, lane.files[1][duel], lane.files[0][duel], seconds);
    }
    for (std::size_t side = 0; side < 2; ++side) {
        std::vector<Hero>& file = lane.files[side];
        const Vector3 middle{lane.x, 0, -forwardOf(side) * front_};
        const auto nearest = std::ranges::min_element(
            threats, {}, [&](const Threat& threat) { return (threat.position - middle).squaredNorm(); });
        for (const Threat& threat : threats) {
            if (threat.fireImpact && std::abs(threat.fireImpact->x() - lane.x) < fireRadius) {
                std::ranges::for_each(file, [&](Hero& hero) {
                    hero.health = (positionOf(hero.body) - *threat.fireImpact).norm() < fireRadius ? 0 : hero.health;
                });
            }
        }
        for (std::size_t index = file.size(); index-- > 0;) {
            if (file[index].health <= 0) {
                kill(lane, side, index);
                continue;
            }
            steer(file[index], goalOf(lane, side, index), seconds);
            aimHead(file[index], index >= Layout::duelsPerLane && !threats.empty() ? &*nearest : nullptr, seconds);
        }
        for (Hero& hero : lane.dead[side]) {
            if ((hero.timer -= seconds) < sinkingSeconds) {
                sinew::Transform placement = hero.body->placement();
                placement.translation.y() -= 0.3F * seconds;
                hero.body->setPlacement(placement).value();
            }
        }
    }
}

void Armies::fight(Lane& lane, Hero& hero, Hero& rival, float seconds) {
    const float distance = (positionOf(hero.body) - positionOf(rival.body)).norm();
    // A blow lands when the clip says so, whether or not anyone has posed it.
    for (const sinew::Event& event : hero.body->mixer().events()) {
        if (event.name == "strike" && distance < swordReach) {
            ++lane.strikes;
            if (!std::exchange(rival.guarding, false) && --rival.health > 0) {
                play(rival, ClipSlot::Hit);
            }
        }
    }
    hero.timer -= seconds;
    if (hero.timer <= 0.0F && distance < swordReach + 0.45F * (hero.speed + rival.speed)) {
        play(hero, ClipSlot::Attack);
        hero.timer = lane.random.between(1.5F, 2.4F);
        rival.timer = std::max(rival.timer, 0.85F);
        rival.guarding = lane.random.chance(0.5F);
        if (rival.guarding) {
            play(rival, ClipSlot::Block);
        }
    }
}

void Armies::play(Hero& hero, ClipSlot slot) const {
    // One who stands can put his legs into it. On the move, they keep to their gait.
    sinew::PlayOptions layer = archetype_.upperBody;
    layer.mask = hero.speed > 0.3F ? layer.mask : sinew::noMask;
    hero.body->mixer().executeAction(archetype_.clip(slot), {.fadeIn = 0.1F, .fadeOut = 0.2F, .play = layer}).value();
}

// Root motion has moved him. This chooses his gait and his heading, and keeps him on the ground.
void Armies::steer(Hero& hero, const SteeringGoal& goal, float seconds) const {
    const Vector2 position = positionOf(hero.body);
    const Vector2 toTarget = goal.position - position;
    const bool arrived = toTarget.norm() < 0.9F;
    const float turn = turnTowards(hero.heading, arrived ? directionOf(goal.heading) : toTarget);
    hero.heading += std::clamp(turn, -4.0F * seconds, 4.0F * seconds);
    const float ahead = toTarget.dot(directionOf(hero.heading));
    hero.speed = approach(hero.speed, std::clamp(2.2F * (ahead - 0.15F), 0.0F, goal.topSpeed), 7.0F * seconds);

    const float fraction = hero.speed / (0.125F * archetype_.walkSpeed);
    if (const float quantised = 0.125F * archetype_.walkSpeed * std::round(fraction);
        quantised != std::exchange(hero.blendedSpeed, quantised)) {
        gaits_.apply(hero.body->mixer(), quantised, 0.15F).value();
    }
    sinew::Transform placement = archetype_.placed(
        ground_.pointAt(position), sinew::Quaternion{Eigen::AngleAxisf{hero.heading, Vector3::UnitY()}});
    placement.scale *= hero.scale;
    hero.body->setPlacement(placement).value();
}

void Armies::aimHead(Hero& hero, const Threat* threat, float seconds) const {
    const Vector3 target = threat != nullptr ? threat->position
                                             : hero.body->placement().translation +
                                                   9.0F * Vector3{std::sin(hero.heading), 0.5F, std::cos(hero.heading)};
    const Vector3 toTarget = target - hero.body->placement().translation;
    const bool sees =
        threat != nullptr && toTarget.norm() < 45.0F && xz(toTarget).dot(directionOf(hero.heading)) > 0.0F;
    if (sees || hero.aimWeight > 0.0F) {
        hero.aimWeight = approach(hero.aimWeight, sees ? 1.0F : 0.0F, 2.0F * seconds);
        lookAt(*hero.body, archetype_, target, hero.aimWeight);
    }
}

void Armies::kill(Lane& lane, std::size_t side, std::size_t index) {
    std::vector<Hero>& file = lane.files[side];
    Hero& hero = lane.dead[side].emplace_back(file[index]);
    hero.timer = corpseSeconds;
    hero.body->mixer()
        .executeAction(archetype_.clip(ClipSlot::Death),
                       {.fadeIn = 0.12F, .autoLock = true, .play = {.blend = sinew::LayerBlend::Override}})
        .value();
    gaits_.apply(hero.body->mixer(), 0.0F, 0.3F).value();
    if (hero.aimWeight > 0.0F) {
        lookAt(*hero.body, archetype_, Vector3::Zero(), 0.0F);
    }
    ++lane.fallen;
    // The first man in the ranks takes a duellist's place.
    const std::size_t leaving = std::max(index, std::min(Layout::duelsPerLane, file.size() - 1));
    file[index] = file[leaving];
    file.erase(file.begin() + static_cast<std::ptrdiff_t>(leaving));
    if (std::vector<Hero>& victors = lane.files[1 - side]; index < std::min(Layout::duelsPerLane, victors.size())) {
        play(victors[index], ClipSlot::Cheer);
    }
}

std::size_t Armies::strikes() const {
    return std::transform_reduce(lanes_.begin(), lanes_.end(), std::size_t{0}, std::plus{},
                                 [](const Lane& lane) { return lane.strikes; });
}

std::size_t Armies::fallen() const {
    return std::transform_reduce(lanes_.begin(), lanes_.end(), std::size_t{0}, std::plus{},
                                 [](const Lane& lane) { return lane.fallen; });
}

} // namespace demo
