#include "retarget/bone_roles.hpp"

#include <core/data/validate_animation.hpp>

#include <set>

namespace sinew {

using namespace detail;

namespace {

using Words = std::vector<std::string>;

/// In lower case, split at punctuation, capitals and digits, and without a namespace.
Words wordsOf(std::string_view name) {
    enum class Letter : std::uint8_t { Other, Small, Capital, Digit };
    const auto kindOf = [](char c) {
        if (c >= '0' && c <= '9') {
            return Letter::Digit;
        }
        return c >= 'a' && c <= 'z' ? Letter::Small : (c >= 'A' && c <= 'Z' ? Letter::Capital : Letter::Other);
    };
    Words words;
    Letter last = Letter::Other;
    for (const char c : name.substr(name.find_last_of(":|") + 1)) {
        const Letter kind = kindOf(c);
        if (kind != Letter::Other && kind != last && (last != Letter::Capital || kind != Letter::Small)) {
            words.emplace_back();
        }
        if (kind != Letter::Other) {
            words.back() += kind == Letter::Capital ? static_cast<char>(c - 'A' + 'a') : c;
        }
        last = kind;
    }
    return words;
}

std::optional<BodyPart> partNamed(std::string_view word) {
    using enum BodyPart;
    static constexpr std::array<std::pair<std::string_view, BodyPart>, 33> names{
        {{"hips", Hips},         {"pelvis", Hips},       {"neck", Neck},         {"head", Head},
         {"clavicle", Clavicle}, {"shoulder", Clavicle}, {"collar", Clavicle},   {"upperarm", UpperArm},
         {"arm", UpperArm},      {"forearm", LowerArm},  {"lowerarm", LowerArm}, {"elbow", LowerArm},
         {"hand", Hand},         {"wrist", Hand},        {"thigh", UpperLeg},    {"upleg", UpperLeg},
         {"upperleg", UpperLeg}, {"calf", LowerLeg},     {"shin", LowerLeg},     {"lowerleg", LowerLeg},
         {"leg", LowerLeg},      {"foot", Foot},         {"ankle", Foot},        {"toe", Toe},
         {"toes", Toe},          {"toebase", Toe},       {"ball", Toe},          {"thumb", Thumb},
         {"index", Index},       {"middle", Middle},     {"ring", Ring},         {"pinky", Pinky},
         {"spine", Spine}}};
    const auto* found = std::find_if(names.begin(), names.end(), [&](const auto& name) { return name.first == word; });
    return found != names.end() ? std::optional{found->second} : std::nullopt;
}

/// By the longest run of its last words that is a known part, so that a character's name may come first.
std::optional<std::pair<BodyPart, BodySide>> roleNamed(std::string_view name) {
    static constexpr std::array<std::string_view, 9> helpers{"ik",   "fk",  "twist", "pole", "control",
                                                             "ctrl", "mch", "org",   "vb"};
    BodySide side = BodySide::Center;
    Words kept;
    char lastDigit = 0;
    for (const std::string& word : wordsOf(name)) {
        if (std::find(helpers.begin(), helpers.end(), word) != helpers.end()) {
            return std::nullopt;
        }
        if (word == "l" || word == "left" || word == "r" || word == "right") {
            side = word[0] == 'l' ? BodySide::Left : BodySide::Right;
        } else if (word[0] <= '9') {
            lastDigit = word[0];
        } else {
            kept.push_back(word);
        }
    }
    std::optional<BodyPart> part;
    if (!kept.empty() && kept.back() == "finger" && lastDigit >= '0' && lastDigit <= '4') {
        part = static_cast<BodyPart>(toIndex(BodyPart::Thumb) + (lastDigit - '0')); // Biped
    }
    std::string ending;
    for (std::size_t count = 1; count <= std::min<std::size_t>(kept.size(), 2); ++count) {
        ending.insert(0, kept[kept.size() - count]);
        part = partNamed(ending) ? partNamed(ending) : part;
    }
    const bool sideFits = part && (*part <= BodyPart::Head) == (side == BodySide::Center);
    return sideFits ? std::optional{std::pair{*part, side}} : std::nullopt;
}

class RoleFinder {
public:
    explicit RoleFinder(const std::vector<BoneData>& bones) : bones_(bones), below_(bones.size()) {
        const std::vector<std::uint32_t> order = parentsFirst(bones);
        for (auto bone = order.rbegin(); bone != order.rend(); ++bone) {
            if (bones[*bone].parent >= 0) {
                below_[bones[*bone].parent] += below_[*bone] + 1;
            }
        }
        for (const std::uint32_t bone : order) {
            if (const auto role = roleNamed(bones[bone].name)) {
                roles_[*role].push_back(bone);
            }
        }
    }

    BoneRoles run() {
        const std::vector<std::uint32_t> namedSpine = roles_[{BodyPart::Spine, BodySide::Center}];
        roles_.erase({BodyPart::Spine, BodySide::Center});
        for (auto& [role, chain] : roles_) {
            // Meshes are often named after the bone that they hang from, so the one with most below it wins.
            const std::uint32_t best =
                *std::max_element(chain.begin(), chain.end(), [&](auto a, auto b) { return below_[a] < below_[b]; });
            const bool isFinger = role.first >= BodyPart::Thumb;
            std::erase_if(chain, [&](std::uint32_t bone) {
                return bone != best && (!isFinger || !isAncestor(bones_, best, bone));
            });
        }
        const std::optional<std::uint32_t> fork = forkOf(BodyPart::UpperLeg);
        std::optional<std::uint32_t> hips = only(BodyPart::Hips);
        hips = fork && !(hips && isAncestor(bones_, *hips, *fork)) ? fork : hips;
        if (!hips || !(fork || forkOf(BodyPart::UpperArm))) {
            return {};
        }
        roles_[{BodyPart::Hips, BodySide::Center}] = {*hips};
        findSpine(*hips, namedSpine);
        return roles_;
    }

private:
    [[nodiscard]] std::optional<std::uint32_t> only(BodyPart part, BodySide side = BodySide::Center) const {
        const auto found = roles_.find({part, side});
        return found != roles_.end() ? std::optional{found->second.front()} : std::nullopt;
    }

    /// The nearest bone above both sides.
    [[nodiscard]] std::optional<std::uint32_t> forkOf(BodyPart part) const {
        const std::optional<std::uint32_t> left = only(part, BodySide::Left);
        const std::optional<std::uint32_t> right = only(part, BodySide::Right);
        for (std::int32_t bone = left && right ? bones_[*left].parent : -1; bone >= 0; bone = bones_[bone].parent) {
            if (isAncestor(bones_, bone, *right)) {
                return bone;
            }
        }
        return std::nullopt;
    }

    void findSpine(std::uint32_t hips, std::vector<std::uint32_t> named) {
        const std::optional<std::uint32_t> chest = forkOf(BodyPart::UpperArm);
        // Blender's Rigify calls the neck and the head spines too.
        std::erase_if(
            named, [&](std::uint32_t bone) { return !chest || bone == *chest || !isAncestor(bones_, *chest, bone); });
        if (!only(BodyPart::Head) && !only(BodyPart::Neck) && named.size() > 1) {
            roles_[{BodyPart::Neck, BodySide::Center}] = {named.front()};
            roles_[{BodyPart::Head, BodySide::Center}] = {named.back()};
        }
        const std::optional<std::uint32_t> top = only(BodyPart::Neck) ? only(BodyPart::Neck) : only(BodyPart::Head);
        std::vector<std::uint32_t> spine;
        for (std::int32_t bone = top ? bones_[*top].parent : static_cast<std::int32_t>(chest.value_or(hips));
             bone >= 0 && static_cast<std::uint32_t>(bone) != hips; bone = bones_[bone].parent) {
            spine.push_back(bone);
        }
        if (!spine.empty() && isAncestor(bones_, hips, spine.back())) {
            roles_[{BodyPart::Spine, BodySide::Center}].assign(spine.rbegin(), spine.rend());
        }
    }

    const std::vector<BoneData>& bones_;
    std::vector<std::size_t> below_;
    BoneRoles roles_;
};

/// Spines of different lengths are paired evenly, with their tops together.
std::vector<BonePair> pairRoles(const BoneRoles& sources, const BoneRoles& targets) {
    std::vector<BonePair> pairs;
    for (const auto& [role, to] : targets) {
        const auto found = sources.find(role);
        const std::size_t count = found != sources.end() ? std::min(found->second.size(), to.size()) : 0;
        for (std::size_t index = 0; index < count; ++index) {
            const auto pick = [&, part = role.first](const std::vector<std::uint32_t>& chain) {
                return BoneId{chain[part == BodyPart::Spine ? (index + 1) * chain.size() / count - 1 : index]};
            };
            pairs.push_back({pick(found->second), pick(to)});
        }
    }
    return pairs;
}

std::vector<BonePair> pairNames(const std::vector<BoneData>& sources, const std::vector<BoneData>& targets) {
    std::map<Words, std::uint32_t> named;
    for (std::uint32_t bone = 0; bone < sources.size(); ++bone) {
        named.try_emplace(wordsOf(sources[bone].name), bone);
    }
    std::vector<BonePair> pairs;
    for (std::uint32_t bone = 0; bone < targets.size(); ++bone) {
        if (const auto found = named.find(wordsOf(targets[bone].name)); found != named.end() && !found->first.empty()) {
            pairs.push_back({BoneId{found->second}, BoneId{bone}});
            named.erase(found);
        }
    }
    return pairs;
}

std::vector<BoneId> leftOut(std::size_t count, const std::vector<BonePair>& pairs, BoneId BonePair::*side) {
    std::vector<bool> paired(count);
    for (const BonePair& pair : pairs) {
        paired[toIndex(pair.*side)] = true;
    }
    std::vector<BoneId> rest;
    for (std::uint32_t bone = 0; bone < count; ++bone) {
        if (!paired[bone]) {
            rest.push_back(BoneId{bone});
        }
    }
    return rest;
}

} // namespace

bool detail::isAncestor(const std::vector<BoneData>& bones, std::uint32_t above, std::uint32_t below) {
    auto bone = static_cast<std::int32_t>(below);
    while (bone >= 0 && static_cast<std::uint32_t>(bone) != above) {
        bone = bones[bone].parent;
    }
    return bone >= 0;
}

BoneRoles detail::findRoles(const std::vector<BoneData>& bones) {
    return RoleFinder{bones}.run();
}

Result<void> detail::checkPairs(const ModelData& source, const ModelData& target, std::span<const BonePair> pairs) {
    SINEW_TRY(validateBones(source));
    SINEW_TRY(validateBones(target));
    std::set<BoneId> taken;
    for (const BonePair& pair : pairs) {
        SINEW_TRY(checkId("source bone", pair.source, source.bones.size()));
        SINEW_TRY(checkId("target bone", pair.target, target.bones.size()));
        if (!taken.insert(pair.target).second) {
            return badArgument("the target bone \"", target.bones[toIndex(pair.target)].name, "\" is paired twice");
        }
    }
    return {};
}

Result<BoneMap> guessBoneMap(const ModelData& source, const ModelData& target, std::span<const BonePair> given) {
    return catchOutOfMemory(source.file, [&]() -> Result<BoneMap> {
        SINEW_TRY(checkPairs(source, target, given));
        BoneMap map{pairRoles(findRoles(source.bones), findRoles(target.bones))};
        if (map.pairs.empty()) {
            map.pairs = pairNames(source.bones, target.bones);
        }
        for (const BonePair& pair : given) {
            std::erase_if(map.pairs, [&](const BonePair& guess) {
                return guess.source == pair.source || guess.target == pair.target;
            });
        }
        map.pairs.insert(map.pairs.end(), given.begin(), given.end());
        map.unmappedSources = leftOut(source.bones.size(), map.pairs, &BonePair::source);
        map.unmappedTargets = leftOut(target.bones.size(), map.pairs, &BonePair::target);
        return map;
    });
}

} // namespace sinew
