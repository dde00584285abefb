#pragma once

#include <sinew/core/model_data.hpp>

// The built-in models, in metres, facing +z with y up.
namespace demo {

[[nodiscard]] sinew::ModelData makeHero();
[[nodiscard]] sinew::ModelData makeDragon();

} // namespace demo
