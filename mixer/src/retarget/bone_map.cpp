#include "retarget/bone_map.hpp"
#include "retarget/bone_roles.hpp"

#include <core/data/validate_animation.hpp>

#include <set>

namespace sinew {

using namespace detail;

namespace {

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

std::vector<BoneId> unpaired(std::size_t count, const std::vector<BonePair>& pairs, BoneId BonePair::*side) {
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
        map.unmappedSources = unpaired(source.bones.size(), map.pairs, &BonePair::source);
        map.unmappedTargets = unpaired(target.bones.size(), map.pairs, &BonePair::target);
        return map;
    });
}

} // namespace sinew
