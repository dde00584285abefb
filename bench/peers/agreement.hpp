#pragma once

#include "peers/contender.hpp"

namespace sinew::bench {

/// How normals and tangents are compared.
enum class Directions : std::uint8_t {
    AsTheyAre,
    OursUnit,   ///< Theirs are normalised first, for a peer that cannot do it.
    Normalised, ///< Both are, where the two methods leave different lengths.
};

/// The largest distance between two outputs, as a fraction of the rig's height. Matrices are compared at the bone's
/// origin and at the tips of axes a tenth of the height long, and a normal or a tangent counts as such an axis.
/// It is infinite if the outputs are empty, differ in size or in a tangent's handedness, or hold a NaN.
/// The normals of simulated cloth are not compared: sinew's follow the surface, and Cal3D's stay with the bones.
[[nodiscard]] float disagreement(const Rig& rig, const Output& ours, const Output& theirs, Directions comparison,
                                 bool simulatesCloth);

} // namespace sinew::bench
