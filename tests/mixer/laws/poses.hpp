#pragma once

#include <sinew/mixer/sampling.hpp>

#include <string>
#include <vector>

namespace sinew::test::laws {

/// What a list of layers shows, as properties: three for each bone, and then one for each morph.
struct Shown {
    Shown(const CoreModel& core, std::span<const Layer> layers);

    [[nodiscard]] std::size_t propertyCount() const { return 3 * bones.size() + morphs.size(); }
    /// The bone, if the property is a rotation.
    [[nodiscard]] std::optional<std::size_t> rotatedBone(std::size_t property) const;
    [[nodiscard]] std::string propertyName(std::size_t property) const;

    std::vector<Transform> bones;
    std::vector<float> morphs;
    std::vector<float> restLengths; ///< Of the bones' translations.
};

/// How far a property is from one pose to another. A rotation's is in radians, and a morph's in its weight. That of a
/// translation or a scale is relative to its length, there or at rest, if over 1. Infinite for a number that is not
/// finite.
float difference(const Shown& first, const Shown& second, std::size_t property);

/// The property that differs most, and by how much.
std::pair<std::size_t, float> greatestDifference(const Shown& first, const Shown& second);

} // namespace sinew::test::laws
