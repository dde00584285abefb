#pragma once

#include <sinew/core/core_scene.hpp>
#include <sinew/core/image.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/instance/model.hpp>
#include <sinew/io/file_system.hpp>

// Uses whatever has loaded, as a game would: animates it, skins it, and draws it with the software adapter.
namespace sinew::test {

/// Low, so that a run which takes long or allocates much is a fault.
inline constexpr Limits fuzzLimits{
    .maxBones = 300, .maxVertices = 10'000, .maxDataBytes = 1U << 20, .maxImageSide = 128};

void exercise(const std::shared_ptr<const CoreModel>& core, const FileSystem& files);
void exercise(const std::shared_ptr<const CoreScene>& core, const FileSystem& files);
void exercise(Model& model, const FileSystem& files);
void exercise(Crowd& crowd);
void exercise(const Image& image);

} // namespace sinew::test
