#pragma once

#include "support/random_model.hpp"

#include <sinew/instance/model.hpp>

// A character that uses everything a snapshot holds.
namespace sinew::test {

/// A chain of five with a mask, a morph, cloth, markers and root motion.
ModelData busyModel();

/// Makes one random call that changes how a busyModel() plays.
void steer(Mixer& mixer, BoneOverrides& overrides, IkGoals& ik, Random& random);

/// Changes its morph, meshes, material set and cloth at random.
void dress(Model& model, Random& random);

} // namespace sinew::test
