#pragma once

#include "peers/contender.hpp"

namespace sinew::bench {

/// The largest distance between two outputs, as a fraction of the rig's height. Matrices are compared at the bone's
/// origin and at the tips of axes a tenth of the height long, and a normal counts as such an axis. It is infinite
/// if the outputs are empty, differ in size or hold a NaN. `normaliseTheirs` is for a peer that cannot normalise.
/// The normals of simulated cloth are not compared: sinew's follow the surface, and Cal3D's stay with the bones.
[[nodiscard]] float disagreement(const Rig& rig, const Output& ours, const Output& theirs, bool normaliseTheirs,
                                 bool simulatesCloth);

} // namespace sinew::bench
