#pragma once

#include "pixels.hpp"

namespace sinew::software {

/// The fastest for this CPU. All give the pixels of fixed::paintScalar().
fixed::RunPainter bestPainter();

} // namespace sinew::software
