#include "armies.hpp"

#include "steering.hpp"

#include <numeric>

namespace demo {
namespace {

constexpr float secondsUnburied = 9.0F;
constexpr float sinkingSeconds = 2.0F;
constexpr float swordReach = 2.1F;
constexpr float blazeRadius = 2.2F;
constexpr float haltingGap = 12.0F;

sinew::KindId addHeroKind(sinew::CrowdWorld& world, const Actor& actor) {
    const sinew::ClothOptions breeze{.gravity = Vector3{0, -9.8F, 0}, .wind = {1.5F, 0, 0.5F}, .damping = 0.03F};
    // The margin is for his long shadow.
    return world.addKind(actor.core, {.margin = 0.5F, .cloth = breeze, .colliders = actor.colliders}).value();
}

sinew::BlendSpace gaitsOf(const Actor& actor) {
    const std::array<sinew::BlendPoint, 3> gaits{{{actor.clip(Role::Idle), {0, 0}},
                                                  {actor.clip(Role::Walk), {actor.walkSpeed, 0}},
                                                  {actor.clip(Role::Run), {actor.runSpeed, 0}}}};
    return sinew::BlendSpace::create(gaits).value();
}

float forwardOf(std::size_t side) {
    return side == 0 ? 1.0F : -1.0F;
}

Vector2 placeOf(const sinew::CrowdMember* body) {
    return level(body->placement().translation);
}

} // namespace

Armies::Armies(sinew::CrowdWorld& world, const Actor& actor, const HeightMap& ground, std::size_t heroes,
               std::uint64_t seed)
    : world_(world), actor_(actor), ground_(ground), kind_(addHeroKind(world, actor)), gaits_(gaitsOf(actor)) {
    const Layout layout{heroes};
    for (std::size_t index = 0; index < layout.lanes; ++index) {
        Lane& lane = lanes_.emplace_back(Lane{.x = layout.laneX(index), .dice = {seed, index}});
        for (std::size_t duel = 0; duel < lane.duels.size(); ++duel) {
            lane.duels[duel] = {{lane.x + lane.dice.between(-0.6F, 0.6F),
                                 6.5F * (static_cast<float>(duel) - 1.0F) + lane.dice.between(-2.6F, 2.6F)},
                                lane.dice.between(-0.7F, 0.7F)};
        }
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t rank = 0; 2 * (rank * layout.lanes + index) + side < heroes; ++rank) {
                enlist(lane, side, rank);
            }
        }
    }
}

void Armies::enlist(Lane& lane, std::size_t side, std::size_t rank) {
    Dice& dice = lane.dice;
    Hero hero{.offset = {dice.between(-0.2F, 0.2F), dice.between(-0.25F, 0.25F)},
              .heading = side == 0 ? 0.0F : pi,
              .speed = actor_.walkSpeed,
              .stature = dice.between(0.93F, 1.07F),
              .timer = dice.between(0.0F, 1.5F),
              .health = 1 + static_cast<int>(dice.below(4))};
    const Vector2 place = placeInRanks(lane, side, rank) + hero.offset - Vector2{0.0F, 0.7F * forwardOf(side)};
    hero.body = world_.add(kind_, {.translation = ground_.pointAt(place)}).value();
    equip(hero, lane, side);
    sinew::Mixer& mixer = hero.body->mixer();
    gaits_.apply(mixer, hero.speed).value();
    mixer.setPhase(dice.between(0.0F, 1.0F)).value();
    steer(hero, {place, hero.heading}, 0.0F);
    lane.files[side].push_back(hero);
}

void Armies::equip(Hero& hero, Lane& lane, std::size_t side) {
    std::vector<sinew::MeshId> meshes = actor_.outfit;
    const bool bearsStandard =
        actor_.standard && lane.files[side].size() >= Layout::duelsPerLane && lane.dice.chance(0.035F);
    for (const std::vector<sinew::MeshId>& choice : actor_.choices) {
        if (!choice.empty()) {
            meshes.push_back(bearsStandard && &choice == actor_.choices.data()
                                 ? *actor_.standard
                                 : choice[lane.dice.below(choice.size())]);
        }
    }
    hero.body->setMeshes(meshes).value();
    // The sets go to the armies in turn, and most wear their first. An odd one out is a glTF file's default.
    const std::size_t set = actor_.core->materialSetCount() % 2 + side +
                            (lane.dice.chance(0.3F) ? 2 * lane.dice.below(actor_.core->materialSetCount() / 2) : 0);
    hero.body->setMaterialSet(static_cast<sinew::MaterialSetId>(set)).value();
}

Vector2 Armies::placeInRanks(const Lane& lane, std::size_t side, std::size_t rank) const {
    const float behind = rank < Layout::duelsPerLane ? -2.5F * static_cast<float>(Layout::duelsPerLane - rank)
                                                     : Layout::rankZ(rank - Layout::duelsPerLane);
    return {lane.x, -forwardOf(side) * (front_ + behind)};
}

Armies::Orders Armies::ordersOf(const Lane& lane, std::size_t side, std::size_t index) const {
    const Hero& hero = lane.files[side][index];
    if (index >= Layout::duelsPerLane) {
        return {placeInRanks(lane, side, index) + hero.offset, side == 0 ? 0.0F : pi,
                0.5F * (actor_.walkSpeed + actor_.runSpeed)};
    }
    const Duel& duel = lane.duels[index];
    return {duel.spot - 0.8F * forwardOf(side) * directionOf(duel.heading), duel.heading + (side == 0 ? 0.0F : pi),
            actor_.runSpeed * (0.9F + 0.4F * hero.offset.x())};
}

void Armies::update(float seconds, std::span<const Threat> threats, sinew::Executor& executor) {
    front_ = std::max(front_ - 0.9F * actor_.walkSpeed * seconds, haltingGap);
    executor.parallelFor(lanes_.size(),
                         [&](std::size_t lane, std::size_t /*worker*/) { updateLane(lanes_[lane], seconds, threats); });
    // Adding and removing change the world itself, so they wait for this thread.
    for (Lane& lane : lanes_) {
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::vector<Hero>& dead = lane.dead[side]; !dead.empty() && dead.front().timer <= 0.0F;
                 dead.erase(dead.begin())) {
                world_.remove(dead.front().body->id()).value();
                enlist(lane, side, std::max(lane.files[side].size(), Layout::duelsPerLane) + 2);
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
            if (threat.blaze && std::abs(threat.blaze->x() - lane.x) < blazeRadius) {
                std::ranges::for_each(file, [&](Hero& hero) {
                    hero.health = (placeOf(hero.body) - *threat.blaze).norm() < blazeRadius ? 0 : hero.health;
                });
            }
        }
        for (std::size_t index = file.size(); index-- > 0;) {
            if (file[index].health <= 0) {
                fell(lane, side, index);
                continue;
            }
            steer(file[index], ordersOf(lane, side, index), seconds);
            watch(file[index], index >= Layout::duelsPerLane && !threats.empty() ? &*nearest : nullptr, seconds);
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
    const float distance = (placeOf(hero.body) - placeOf(rival.body)).norm();
    // A blow lands when the clip says so, whether or not anyone has posed it.
    for (const sinew::Event& event : hero.body->mixer().events()) {
        if (event.name == "strike" && distance < swordReach) {
            ++lane.strikes;
            if (!std::exchange(rival.guarding, false) && --rival.health > 0) {
                play(rival, Role::Hit);
            }
        }
    }
    hero.timer -= seconds;
    if (hero.timer <= 0.0F && distance < swordReach + 0.45F * (hero.speed + rival.speed)) {
        play(hero, Role::Attack);
        hero.timer = lane.dice.between(1.5F, 2.4F);
        rival.timer = std::max(rival.timer, 0.85F);
        rival.guarding = lane.dice.chance(0.5F);
        if (rival.guarding) {
            play(rival, Role::Block);
        }
    }
}

void Armies::play(Hero& hero, Role role) const {
    // One who stands can put his legs into it. On the move, they keep to their gait.
    sinew::PlayOptions layer = actor_.upperBody;
    layer.mask = hero.speed > 0.3F ? layer.mask : sinew::noMask;
    hero.body->mixer().executeAction(actor_.clip(role), {.fadeIn = 0.1F, .fadeOut = 0.2F, .play = layer}).value();
}

// Root motion has moved him. This chooses his gait and his heading, and keeps him on the ground.
void Armies::steer(Hero& hero, const Orders& orders, float seconds) const {
    const Vector2 place = placeOf(hero.body);
    const Vector2 way = orders.place - place;
    const bool arrived = way.norm() < 0.9F;
    const float turn = turnTowards(hero.heading, arrived ? directionOf(orders.heading) : way);
    hero.heading += std::clamp(turn, -4.0F * seconds, 4.0F * seconds);
    const float ahead = way.dot(directionOf(hero.heading));
    hero.speed = approach(hero.speed, std::clamp(2.2F * (ahead - 0.15F), 0.0F, orders.topSpeed), 7.0F * seconds);

    const float share = hero.speed / (0.125F * actor_.walkSpeed);
    if (const float shown = 0.125F * actor_.walkSpeed * std::round(share);
        shown != std::exchange(hero.shownSpeed, shown)) {
        gaits_.apply(hero.body->mixer(), shown, 0.15F).value();
    }
    sinew::Transform placement =
        actor_.placed(ground_.pointAt(place), sinew::Quaternion{Eigen::AngleAxisf{hero.heading, Vector3::UnitY()}});
    placement.scale *= hero.stature;
    hero.body->setPlacement(placement).value();
}

void Armies::watch(Hero& hero, const Threat* threat, float seconds) const {
    const Vector3 target = threat != nullptr ? threat->position
                                             : hero.body->placement().translation +
                                                   9.0F * Vector3{std::sin(hero.heading), 0.5F, std::cos(hero.heading)};
    const Vector3 way = target - hero.body->placement().translation;
    const bool sees = threat != nullptr && way.norm() < 45.0F && level(way).dot(directionOf(hero.heading)) > 0.0F;
    if (sees || hero.gaze > 0.0F) {
        hero.gaze = approach(hero.gaze, sees ? 1.0F : 0.0F, 2.0F * seconds);
        lookAt(*hero.body, actor_, target, hero.gaze);
    }
}

void Armies::fell(Lane& lane, std::size_t side, std::size_t index) {
    std::vector<Hero>& file = lane.files[side];
    Hero& hero = lane.dead[side].emplace_back(file[index]);
    hero.timer = secondsUnburied;
    hero.body->mixer()
        .executeAction(actor_.clip(Role::Death),
                       {.fadeIn = 0.12F, .autoLock = true, .play = {.blend = sinew::LayerBlend::Override}})
        .value();
    gaits_.apply(hero.body->mixer(), 0.0F, 0.3F).value();
    if (hero.gaze > 0.0F) {
        lookAt(*hero.body, actor_, Vector3::Zero(), 0.0F);
    }
    ++lane.fallen;
    // The first man in the ranks takes a duellist's place.
    const std::size_t leaving = std::max(index, std::min(Layout::duelsPerLane, file.size() - 1));
    file[index] = file[leaving];
    file.erase(file.begin() + static_cast<std::ptrdiff_t>(leaving));
    if (std::vector<Hero>& victors = lane.files[1 - side]; index < std::min(Layout::duelsPerLane, victors.size())) {
        play(victors[index], Role::Cheer);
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
