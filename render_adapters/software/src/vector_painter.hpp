#pragma once

#include "pixels.hpp"

namespace sinew::software {

/// The fastest for this CPU. All give the pixels of fixed::paintPlainly().
fixed::RunPainter bestPainter();

} // namespace sinew::software
