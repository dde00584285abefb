#pragma once

#include <mixer/snapshot.hpp>

namespace sinew::detail {

/// A crowd's member from a snapshot of version 1.
Result<void> restoreMemberVersion1(Animator& animator, MaterialSetId& materialSet, StateReader& in);

} // namespace sinew::detail
