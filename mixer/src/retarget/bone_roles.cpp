#include "retarget/bone_roles.hpp"

#include <core/data/validate_animation.hpp>

namespace sinew {

using namespace detail;

namespace {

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
    const auto found = std::find_if(names.begin(), names.end(), [&](const auto& name) { return name.first == word; });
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
    explicit RoleFinder(const std::vector<BoneData>& bones) : bones_(bones), descendants_(bones.size()) {
        const std::vector<std::uint32_t> order = parentsFirst(bones);
        for (auto bone = order.rbegin(); bone != order.rend(); ++bone) {
            if (bones[*bone].parent >= 0) {
                descendants_[bones[*bone].parent] += descendants_[*bone] + 1;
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
            const std::uint32_t best = *std::max_element(
                chain.begin(), chain.end(), [&](auto a, auto b) { return descendants_[a] < descendants_[b]; });
            const bool isFinger = role.first >= BodyPart::Thumb;
            std::erase_if(chain, [&](std::uint32_t bone) {
                return bone != best && (!isFinger || !isAncestor(bones_, best, bone));
            });
        }
        const std::optional<std::uint32_t> legRoot = commonAncestor(BodyPart::UpperLeg);
        std::optional<std::uint32_t> hips = find(BodyPart::Hips);
        hips = legRoot && !(hips && isAncestor(bones_, *hips, *legRoot)) ? legRoot : hips;
        if (!hips || !(legRoot || commonAncestor(BodyPart::UpperArm))) {
            return {};
        }
        roles_[{BodyPart::Hips, BodySide::Center}] = {*hips};
        findSpine(*hips, namedSpine);
        return roles_;
    }

private:
    [[nodiscard]] std::optional<std::uint32_t> find(BodyPart part, BodySide side = BodySide::Center) const {
        const auto found = roles_.find({part, side});
        return found != roles_.end() ? std::optional{found->second.front()} : std::nullopt;
    }

    /// The nearest bone above both sides.
    [[nodiscard]] std::optional<std::uint32_t> commonAncestor(BodyPart part) const {
        const std::optional<std::uint32_t> left = find(part, BodySide::Left);
        const std::optional<std::uint32_t> right = find(part, BodySide::Right);
        for (std::int32_t bone = left && right ? bones_[*left].parent : -1; bone >= 0; bone = bones_[bone].parent) {
            if (isAncestor(bones_, bone, *right)) {
                return bone;
            }
        }
        return std::nullopt;
    }

    void findSpine(std::uint32_t hips, std::vector<std::uint32_t> named) {
        const std::optional<std::uint32_t> chest = commonAncestor(BodyPart::UpperArm);
        // Blender's Rigify calls the neck and the head spines too.
        std::erase_if(
            named, [&](std::uint32_t bone) { return !chest || bone == *chest || !isAncestor(bones_, *chest, bone); });
        if (!find(BodyPart::Head) && !find(BodyPart::Neck) && named.size() > 1) {
            roles_[{BodyPart::Neck, BodySide::Center}] = {named.front()};
            roles_[{BodyPart::Head, BodySide::Center}] = {named.back()};
        }
        const std::optional<std::uint32_t> top = find(BodyPart::Neck) ? find(BodyPart::Neck) : find(BodyPart::Head);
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
    std::vector<std::size_t> descendants_;
    BoneRoles roles_;
};

} // namespace

Words detail::wordsOf(std::string_view name) {
    enum class CharClass : std::uint8_t { Other, Lower, Upper, Digit };
    const auto kindOf = [](char c) {
        if (c >= '0' && c <= '9') {
            return CharClass::Digit;
        }
        return c >= 'a' && c <= 'z' ? CharClass::Lower : (c >= 'A' && c <= 'Z' ? CharClass::Upper : CharClass::Other);
    };
    Words words;
    CharClass last = CharClass::Other;
    for (const char c : name.substr(name.find_last_of(":|") + 1)) {
        const CharClass kind = kindOf(c);
        if (kind != CharClass::Other && kind != last && (last != CharClass::Upper || kind != CharClass::Lower)) {
            words.emplace_back();
        }
        if (kind != CharClass::Other) {
            words.back() += kind == CharClass::Upper ? static_cast<char>(c - 'A' + 'a') : c;
        }
        last = kind;
    }
    return words;
}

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

} // namespace sinew
