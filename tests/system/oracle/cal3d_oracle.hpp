#pragma once

#include "support/vertices.hpp"

#include <cal3d/cal3d.h>

#include <filesystem>
#include <functional>

namespace sinew::test {

/// One character in Cal3D 0.11, with core data of its own.
class Cal3dOracle {
public:
    enum class Cloth : std::uint8_t { Off, On };

    /// Takes a skeleton, then meshes and clips. Throws if one does not load.
    /// `edit` may then change the core data; meshes that it adds are not attached.
    explicit Cal3dOracle(std::span<const std::filesystem::path> files, Cloth cloth = Cloth::Off,
                         const std::function<void(CalCoreModel&)>& edit = {});

    /// Cal3D writes a cycle's closing keys into the shared clip, which would change later actions of it.
    /// So each clip is loaded twice, and has one id for cycles and one for actions.
    [[nodiscard]] static int cycleId(AnimationId clip) { return 2 * static_cast<int>(clip); }
    [[nodiscard]] static int actionId(AnimationId clip) { return cycleId(clip) + 1; }

    [[nodiscard]] CalModel& model() { return *model_; }
    [[nodiscard]] CalMixer& mixer() { return *model_->getMixer(); }

    /// Whether the last update sampled a clip outside its keys, where sinew differs on purpose.
    [[nodiscard]] bool extrapolated();
    /// Whether three of the clips have rotations of one bone whose shorter arcs, joined in a ring, make a full turn. As
    /// their weights change, Cal3D's blend jumps from one side to the other.
    [[nodiscard]] bool blendsARing();
    /// In model space.
    [[nodiscard]] std::vector<Matrix3x4> bones();
    /// All meshes, in the files' order, skinned; with cloth only if it is on.
    [[nodiscard]] Vertices skin();

private:
    CalCoreModel core_{"oracle"};
    std::unique_ptr<CalModel> model_;
};

} // namespace sinew::test
