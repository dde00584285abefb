#pragma once

#include <sinew/core/bake.hpp>
#include <sinew/core/scene_data.hpp>

namespace sinew {

/// Everything that the Scenes made from one level share. Made by bake(); it never changes, so any thread may read
/// it. To look at its nodes, put it in a Scene.
class SINEW_API CoreScene {
public:
    CoreScene(const CoreScene&) = delete;
    CoreScene& operator=(const CoreScene&) = delete;

    /// Its own meshes, materials and images, with the ids that they had in SceneData::library. Never null.
    [[nodiscard]] const std::shared_ptr<const CoreModel>& library() const noexcept;
    [[nodiscard]] UpAxis upAxis() const noexcept;
    [[nodiscard]] std::size_t nodeCount() const noexcept;

protected:
    CoreScene() = default;
    ~CoreScene() = default;
};

/// Validates `data` and builds the shared, immutable form of it. The scene shares the models of its assets, and keeps
/// no other reference to `data`.
SINEW_API Result<std::shared_ptr<const CoreScene>> bake(const SceneData& data, const BakeOptions& options = {});

} // namespace sinew
