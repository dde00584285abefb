#pragma once

#include "resources.hpp"

// The last floating point that a draw meets: its state and its matrices become a fixed::Job.
namespace sinew::software {

/// The part of the viewport that lies on the target.
fixed::Rectangle visiblePart(const Viewport& viewport, const TargetSize& size);

/// One draw's inputs.
struct DrawSource {
    const ViewState& view;
    const ShadeState& shade;
    const DrawCall& call;
    const DrawPools& pools;
    const Geometry& geometry;
};

inline std::array<const Sampler*, fixed::MapCount> samplersOf(const ShadeState& shade) {
    return {&shade.texture, &shade.lightmap, &shade.emissiveMap};
}

using MapTextures = std::array<const Texture*, fixed::MapCount>;

/// Fills in what all the draw's instances share, but for the target and the painter. A texture may be null.
void convertState(const DrawSource& source, const MapTextures& textures, fixed::Job& job);

/// `bones` has room for the geometry's, or for one if it has none, and `morphs` for all of its morphs.
/// False if a matrix is not finite, and nothing is to be drawn.
bool convertInstance(const DrawSource& source, const DrawInstance& instance, std::span<fixed::Bone> bones,
                     std::span<fixed::ActiveMorph> morphs, fixed::Job& job);

} // namespace sinew::software
