#include "poses.hpp"

#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/mixer/morpher.hpp>

namespace sinew::test::laws {

Shown::Shown(const CoreModel& core, std::span<const Layer> layers)
    : morphs(core.defaultMorphWeights().begin(), core.defaultMorphWeights().end()) {
    Pose pose{core};
    for (std::uint32_t bone = 0; bone < core.skeleton().boneCount(); ++bone) {
        restLengths.push_back(pose.transform(BoneId{bone}).translation.norm());
    }
    must(blendLayers(core, layers, pose));
    must(blendMorphLayers(core, layers, morphs));
    bones.reserve(core.skeleton().boneCount());
    for (std::uint32_t bone = 0; bone < core.skeleton().boneCount(); ++bone) {
        bones.push_back(pose.transform(BoneId{bone}));
    }
}

std::optional<std::size_t> Shown::rotatedBone(std::size_t property) const {
    return property < 3 * bones.size() && property % 3 == 1 ? std::optional{property / 3} : std::nullopt;
}

std::string Shown::propertyName(std::size_t property) const {
    if (property >= 3 * bones.size()) {
        return "morph " + std::to_string(property - 3 * bones.size());
    }
    return std::array{"the translation", "the rotation", "the scale"}.at(property % 3) +
           (" of bone " + std::to_string(property / 3));
}

float difference(const Shown& first, const Shown& second, std::size_t property) {
    const auto relative = [](const Vector3& from, const Vector3& to, float rest) {
        return std::sqrt((to - from).squaredNorm() /
                         std::max({1.0F, rest * rest, from.squaredNorm(), to.squaredNorm()}));
    };
    float found = 0.0F;
    if (const std::size_t bone = property / 3; bone >= first.bones.size()) {
        const std::size_t morph = property - 3 * first.bones.size();
        found = std::abs(first.morphs[morph] - second.morphs[morph]);
    } else if (property % 3 == 0) {
        found = relative(first.bones[bone].translation, second.bones[bone].translation, first.restLengths[bone]);
    } else if (property % 3 == 1) {
        const auto& from = first.bones[bone].rotation.coeffs();
        const auto& to = second.bones[bone].rotation.coeffs();
        const float chord = std::sqrt(std::min((to - from).squaredNorm(), (to + from).squaredNorm()));
        found = 4 * std::asin(chord / 2);
    } else {
        found = relative(first.bones[bone].scale, second.bones[bone].scale, 0.0F);
    }
    return std::isfinite(found) ? found : infinity;
}

std::pair<std::size_t, float> greatestDifference(const Shown& first, const Shown& second) {
    std::pair<std::size_t, float> greatest{0, 0.0F};
    for (std::size_t property = 0; property < first.propertyCount(); ++property) {
        if (const float found = difference(first, second, property); found > greatest.second) {
            greatest = {property, found};
        }
    }
    return greatest;
}

} // namespace sinew::test::laws
