#pragma once

#include "battle/layout.hpp"
#include "height_map.hpp"

#include <sinew/render_adapters/renderer.hpp>
#include <sinew/sinew.hpp>

namespace demo {

/// What the battle is fought on: a valley, or else an arena.
struct Field {
    HeightMap ground;
    float radius = 0.0F; ///< Of all that there is to see.

    std::shared_ptr<const sinew::CoreModel> valley; ///< Its meshes are the land, a tree and a rock.
    std::vector<sinew::CharacterInstance> props;
    std::optional<sinew::Scene> arena;
};

[[nodiscard]] Field makeValley(const Layout& layout);
/// Scales a scene so that its largest floor holds the armies.
sinew::Result<Field> loadArena(std::span<const std::filesystem::path> files, const Layout& layout,
                               sinew::Warnings& warnings);

} // namespace demo
