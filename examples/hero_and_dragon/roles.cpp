#include "actor.hpp"
#include "cast/animator.hpp"
#include "cast/cast.hpp"

// Which clip plays which role.
namespace demo {
namespace {

using sinew::AnimationData;
using sinew::ModelData;

struct Casting {
    Role role;
    std::vector<std::string_view> words;                     ///< Best first. The first is the built-in clip's name.
    std::vector<std::pair<const char*, float>> markers = {}; ///< Those that the battle needs, at a share of the clip.
};

std::vector<Casting> castingsOf(Part part) {
    const Casting walk{Role::Walk, {"walk"}};
    const Casting death{Role::Death, {"death", "die", "dead"}};
    if (part == Part::Dragon) {
        return {{Role::Fly, {"fly", "flap"}},
                {Role::Glide, {"glide", "soar", "fly"}},
                walk,
                {Role::Breathe, {"breath", "fire", "attack"}, {{"ignite", 0.2F}, {"quench", 0.85F}}},
                death};
    }
    return {{Role::Idle, {"idle", "stand"}},
            walk,
            {Role::Run, {"run", "jog"}},
            {Role::Attack, {"attack", "slash", "kick", "punch"}, {{"strike", 0.45F}}},
            {Role::Block, {"block", "guard"}},
            {Role::Hit, {"hit", "hurt"}},
            death,
            {Role::Cheer, {"cheer", "wave", "dance"}}};
}

/// "Idle" is more likely to be the plain one than "2H_Melee_Idle", and "Block_Attack" is first of all a block.
const AnimationData* clipMentioning(const ModelData& model, const std::vector<std::string_view>& words) {
    for (const std::string_view word : words) {
        const AnimationData* best = nullptr;
        for (const AnimationData& clip : model.animations) {
            const bool fits = mentions(clip.name, word) && clip.duration > 0.25F &&
                              (word == "block" || !mentions(clip.name, "block"));
            best = fits && (best == nullptr || clip.name.size() < best->name.size()) ? &clip : best;
        }
        if (best != nullptr) {
            return best;
        }
    }
    return nullptr;
}

/// A humanoid borrows the built-in hero's clip. Anything else makes do with one of its own.
AnimationData standIn(Part part, const Casting& casting, const ModelData& model, std::string& origin) {
    if (part == Part::Hero) {
        static const ModelData hero = makeHero();
        if (const auto map = sinew::guessBoneMap(hero, model); map && map->pairs.size() >= 10) {
            if (auto clip = sinew::retarget(hero, *clipMentioning(hero, casting.words), model, map->pairs)) {
                origin = "the built-in hero's, retargeted";
                return *std::move(clip);
            }
        }
    }
    const bool travels = casting.role == Role::Walk || casting.role == Role::Run || casting.role == Role::Fly ||
                         casting.role == Role::Glide;
    const AnimationData* own = clipMentioning(model, {travels ? "walk" : "idle", ""});
    origin = own != nullptr ? own->name : "the rest pose";
    return own != nullptr ? *own : AnimationData{.duration = 1.0F};
}

/// How far the lowest bones move to and fro, in metres.
float footTravel(const ModelData& model, const AnimationData& clip, const Actor& actor) {
    sinew::Model walker{sinew::bake({.bones = model.bones, .morphs = model.morphs, .animations = {clip}}).value()};
    std::vector<sinew::Bounds> paths(model.bones.size());
    constexpr int steps = 24;
    for (int step = 0; step < steps; ++step) {
        walker.pose(std::array{sinew::Layer{.time = clip.duration * static_cast<float>(step) / steps}}).value();
        for (std::uint32_t bone = 0; bone < paths.size(); ++bone) {
            paths[bone].extend(sinew::transformPoint(sinew::toMatrix(actor.upright),
                                                     walker.skeleton().modelTransform(sinew::BoneId{bone}).col(3)));
        }
    }
    float longest = 0.0F;
    for (const sinew::Bounds& path : paths) {
        longest = std::max(longest, path.min.y() < 0.25F ? path.max.z() - path.min.z() : 0.0F);
    }
    return longest;
}

/// Gives the clip root motion if it has none, and says how fast that is.
float paceOf(ModelData& model, sinew::AnimationId id, const Actor& actor, float stridesPerTravel) {
    AnimationData& clip = model.animations[sinew::toIndex(id)];
    const auto speed = [&] {
        const std::vector<Vector3>& path = clip.rootMotion.translation.values;
        return path.empty() ? 0.0F : actor.upright.scale.x() * (path.back() - path.front()).norm() / clip.duration;
    };
    if (clip.rootMotion.empty()) {
        const AnimationData inPlace = clip;
        if (!sinew::extractRootMotion(model, id, {.yaw = false}) || speed() < 0.2F) {
            const std::int32_t root = clip.rootMotion.bone;
            clip = inPlace;
            const float pace =
                std::max(stridesPerTravel * footTravel(model, clip, actor) / clip.duration, 0.45F * stridesPerTravel);
            giveVelocity(clip, actor.upright.rotation.conjugate() * Vector3{0, 0, pace / actor.upright.scale.x()},
                         root);
        }
    }
    return std::max(speed(), 0.1F);
}

} // namespace

void chooseClips(Part part, ModelData& model, Actor& actor, sinew::Warnings& notes) {
    std::vector<AnimationData> chosen;
    for (const Casting& casting : castingsOf(part)) {
        const AnimationData* found = clipMentioning(model, casting.words);
        std::string origin;
        AnimationData clip = found != nullptr ? *found : standIn(part, casting, model, origin);
        if (found == nullptr) {
            notes.push_back(model.file + ": no clip's name has \"" + std::string{casting.words[0]} +
                            "\" in it; playing " + origin);
        }
        for (const auto& [name, share] : casting.markers) {
            if (std::ranges::count(clip.markers, name, &sinew::MarkerData::name) == 0) {
                clip.markers.push_back({name, share * clip.duration});
            }
        }
        actor.clips[sinew::toIndex(casting.role)] = static_cast<sinew::AnimationId>(chosen.size());
        chosen.push_back(std::move(clip));
    }
    model.animations = std::move(chosen);
    actor.walkSpeed = paceOf(model, actor.clip(Role::Walk), actor, 1.8F);
    actor.runSpeed = part == Part::Hero
                         ? std::max(paceOf(model, actor.clip(Role::Run), actor, 3.0F), 1.1F * actor.walkSpeed)
                         : actor.walkSpeed;
}

} // namespace demo
