#pragma once

#include "cli/input.hpp"

#include <sinew/instance/scene.hpp>

namespace sinew::tools {

/// Fails for a lone clip or material, which has nothing to show. `file` is for messages.
Result<Model> modelToShow(const std::shared_ptr<const CoreModel>& core, const ShowArguments& arguments,
                          const std::string& file);

struct ShownScene {
    Scene scene;
    std::vector<Vector3> points; ///< For framing.
    Model* model = nullptr;      ///< The first, which the clip and the material set are for.
    std::optional<AnimationId> clip;
};

/// The input must be a scene.
Result<ShownScene> sceneToShow(const Input& input, const ShowArguments& arguments,
                               const std::optional<std::string>& clip, const Limits& limits);

} // namespace sinew::tools
