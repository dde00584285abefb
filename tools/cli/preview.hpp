#pragma once

#include "app/scene_preview.hpp"
#include "cli/input.hpp"

// What `render` and `view` make of their input.
namespace sinew::tools {

/// Textures are decoded within `limits`. `warnings` must outlive the Renderer.
[[nodiscard]] RendererOptions rendererOptions(const Limits& limits, Warnings& warnings);

/// Fails for a lone clip or material, which has nothing to show. `file` is for messages.
Result<Model> makePreviewModel(const std::shared_ptr<const CoreModel>& core, const PreviewArguments& arguments,
                               const std::string& file);

/// The input must be a scene.
Result<app::PreviewScene> makePreviewScene(const Input& input, const PreviewArguments& arguments,
                                           const std::optional<std::string>& clip, const Limits& limits);

} // namespace sinew::tools
