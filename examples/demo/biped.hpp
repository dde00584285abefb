#pragma once

#include <sinew/core/model_data.hpp>

namespace demo {

/// A figure 1.8 m tall, made of tubes, with Y up and facing +Z. It has the cycles "walk" and "run", and the action
/// "wave", which moves only the right arm.
[[nodiscard]] sinew::ModelData makeBiped();

} // namespace demo
