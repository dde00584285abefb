#pragma once

#include <sinew/instance/model.hpp>

#include <string>

namespace sinew::tools {

/// The model's attached meshes in its last pose, as Wavefront OBJ, with vertices in the order of the source file.
Result<std::string> toObj(const Model& model);

} // namespace sinew::tools
