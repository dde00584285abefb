#pragma once

#include "battle_options.hpp"
#include "dragons.hpp"
#include "field/field.hpp"
#include "profiling.hpp"

namespace demo {

/// The whole simulation. It depends on its options and the steps that it is given, and on nothing else.
class Battle {
public:
    /// `archetypes` and `executor` must outlive it. Fails if the arena cannot be loaded.
    static Result<std::unique_ptr<Battle>> create(const Archetypes& archetypes, const BattleOptions& options,
                                                  sinew::Executor& executor, sinew::Warnings& warnings);

    /// Moves on by `seconds`, and poses what the camera sees.
    StepTimes step(float seconds, const sinew::Camera& camera, const sinew::CrowdView& view = {});

    [[nodiscard]] float time() const { return time_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] Field& field() { return field_; }
    [[nodiscard]] const Field& field() const { return field_; }
    [[nodiscard]] const sinew::CrowdWorld& world() const { return world_; }
    [[nodiscard]] const Armies& armies() const { return armies_; }
    [[nodiscard]] const Dragons& dragons() const { return dragons_; }
    [[nodiscard]] const Fire& fire() const { return fire_; }
    [[nodiscard]] std::size_t sharedBytes() const { return archetypes_.bytes; }
    [[nodiscard]] std::size_t instanceBytes() const { return memory_.bytes(); }

    Battle(const Archetypes& archetypes, const BattleOptions& options, sinew::Executor& executor, Field field);

private:
    const Archetypes& archetypes_;
    sinew::Executor& executor_;
    Layout layout_;
    Field field_;
    CountingAllocator memory_;
    sinew::CrowdWorld world_;
    Armies armies_;
    Dragons dragons_;
    Fire fire_;
    float time_ = 0.0F;
};

} // namespace demo
