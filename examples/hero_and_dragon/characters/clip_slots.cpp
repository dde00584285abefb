#include "characters/archetype.hpp"
#include "models/clip_recorder.hpp"
#include "models/models.hpp"

// Which clip fills which slot.
namespace demo {
namespace {

using sinew::AnimationData;
using sinew::ModelData;

struct SlotRule {
    ClipSlot slot;
    std::vector<std::string_view> words; ///< Best first. The first is the built-in clip's name.
    std::vector<std::pair<const char*, float>> markers =
        {}; ///< Those that the battle needs, at a fraction of the clip.
};

std::vector<SlotRule> slotRulesOf(CharacterType type) {
    const SlotRule walk{ClipSlot::Walk, {"walk"}};
    const SlotRule death{ClipSlot::Death, {"death", "die", "dead"}};
    if (type == CharacterType::Dragon) {
        return {{ClipSlot::Fly, {"fly", "flap"}},
                {ClipSlot::Glide, {"glide", "soar", "fly"}},
                walk,
                {ClipSlot::Breathe, {"breath", "fire", "attack"}, {{"ignite", 0.2F}, {"quench", 0.85F}}},
                death};
    }
    return {{ClipSlot::Idle, {"idle", "stand"}},
            walk,
            {ClipSlot::Run, {"run", "jog"}},
            {ClipSlot::Attack, {"attack", "slash", "kick", "punch"}, {{"strike", 0.45F}}},
            {ClipSlot::Block, {"block", "guard"}},
            {ClipSlot::Hit, {"hit", "hurt"}},
            death,
            {ClipSlot::Cheer, {"cheer", "wave", "dance"}}};
}

/// "Idle" is more likely to be the plain one than "2H_Melee_Idle", and "Block_Attack" is first of all a block.
const AnimationData* findClip(const ModelData& model, const std::vector<std::string_view>& words) {
    for (const std::string_view word : words) {
        const AnimationData* best = nullptr;
        for (const AnimationData& clip : model.animations) {
            const bool fits = nameContains(clip.name, word) && clip.duration > 0.25F &&
                              (word == "block" || !nameContains(clip.name, "block"));
            best = fits && (best == nullptr || clip.name.size() < best->name.size()) ? &clip : best;
        }
        if (best != nullptr) {
            return best;
        }
    }
    return nullptr;
}

/// A humanoid borrows the built-in hero's clip. Anything else makes do with one of its own.
AnimationData fallbackClip(CharacterType type, const SlotRule& rule, const ModelData& model, std::string& origin) {
    if (type == CharacterType::Hero) {
        static const ModelData hero = makeHero();
        if (const auto map = sinew::guessBoneMap(hero, model); map && map->pairs.size() >= 10) {
            if (auto clip = sinew::retarget(hero, *findClip(hero, rule.words), model, map->pairs)) {
                origin = "the built-in hero's, retargeted";
                return *std::move(clip);
            }
        }
    }
    const bool travels = rule.slot == ClipSlot::Walk || rule.slot == ClipSlot::Run || rule.slot == ClipSlot::Fly ||
                         rule.slot == ClipSlot::Glide;
    const AnimationData* own = findClip(model, {travels ? "walk" : "idle", ""});
    origin = own != nullptr ? own->name : "the rest pose";
    return own != nullptr ? *own : AnimationData{.duration = 1.0F};
}

/// How far the lowest bones move to and fro, in metres.
float footTravel(const ModelData& model, const AnimationData& clip, const Archetype& archetype) {
    sinew::Model walker{sinew::bake({.bones = model.bones, .morphs = model.morphs, .animations = {clip}}).value()};
    std::vector<sinew::Bounds> paths(model.bones.size());
    constexpr int steps = 24;
    for (int step = 0; step < steps; ++step) {
        walker.pose(std::array{sinew::Layer{.time = clip.duration * static_cast<float>(step) / steps}}).value();
        for (std::uint32_t bone = 0; bone < paths.size(); ++bone) {
            paths[bone].extend(sinew::transformPoint(sinew::toMatrix(archetype.importTransform),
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
float ensureRootMotion(ModelData& model, sinew::AnimationId id, const Archetype& archetype, float stridesPerTravel) {
    AnimationData& clip = model.animations[sinew::toIndex(id)];
    const auto speed = [&] {
        const std::vector<Vector3>& path = clip.rootMotion.translation.values;
        return path.empty() ? 0.0F
                            : archetype.importTransform.scale.x() * (path.back() - path.front()).norm() / clip.duration;
    };
    if (clip.rootMotion.empty()) {
        const AnimationData inPlace = clip;
        if (!sinew::extractRootMotion(model, id, {.yaw = false}) || speed() < 0.2F) {
            const std::int32_t root = clip.rootMotion.bone;
            clip = inPlace;
            const float pace = std::max(stridesPerTravel * footTravel(model, clip, archetype) / clip.duration,
                                        0.45F * stridesPerTravel);
            setRootVelocity(clip,
                            archetype.importTransform.rotation.conjugate() *
                                Vector3{0, 0, pace / archetype.importTransform.scale.x()},
                            root);
        }
    }
    return std::max(speed(), 0.1F);
}

} // namespace

void chooseClips(CharacterType type, ModelData& model, Archetype& archetype, sinew::Warnings& warnings) {
    std::vector<AnimationData> chosen;
    for (const SlotRule& rule : slotRulesOf(type)) {
        const AnimationData* found = findClip(model, rule.words);
        std::string origin;
        AnimationData clip = found != nullptr ? *found : fallbackClip(type, rule, model, origin);
        if (found == nullptr) {
            warnings.push_back(model.file + ": no clip's name has \"" + std::string{rule.words[0]} +
                               "\" in it; playing " + origin);
        }
        for (const auto& [name, fraction] : rule.markers) {
            if (std::ranges::count(clip.markers, name, &sinew::MarkerData::name) == 0) {
                clip.markers.push_back({name, fraction * clip.duration});
            }
        }
        archetype.clips[sinew::toIndex(rule.slot)] = static_cast<sinew::AnimationId>(chosen.size());
        chosen.push_back(std::move(clip));
    }
    model.animations = std::move(chosen);
    archetype.walkSpeed = ensureRootMotion(model, archetype.clip(ClipSlot::Walk), archetype, 1.8F);
    archetype.runSpeed = type == CharacterType::Hero
                             ? std::max(ensureRootMotion(model, archetype.clip(ClipSlot::Run), archetype, 3.0F),
                                        1.1F * archetype.walkSpeed)
                             : archetype.walkSpeed;
}

} // namespace demo
