#pragma once

#include <sinew/core/core_model.hpp>

// Law 9: slicing, culling and rollback change nothing, near the origin or 100 km from it, whatever holds the character.
// Each check plays one seed's random calls on a model that has clips. Odd seeds are far from the origin.

namespace sinew::test {

/// A Model, a Crowd's member and a CrowdWorld's members that are seen, culled and rolled back give the same bits.
void checkHoldersAgree(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed);

/// While no clip fades, one step gives the pose, the events and the place that its slices do, and the place does not
/// depend on the origin.
void checkSlicesAgree(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed);

/// Fades give the same weights at 32 and at 256 frames a second. A clock's pace follows those weights step by step, so
/// times agree to within the longer frame.
void checkFadesAgree(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed);

/// A camera that sees nothing but the outermost vertex sees the member.
void checkSkinIsNeverCulled(const std::shared_ptr<const CoreModel>& core, std::uint32_t seed);

} // namespace sinew::test
