#pragma once

#include "dragons.hpp"
#include "field/field.hpp"
#include "meters.hpp"

namespace demo {

struct Cast {
    Actor hero;
    Actor dragon;
    std::size_t bytes = 0; ///< Of both core models.
};

struct BattleOptions {
    std::size_t heroes = 4000;
    std::size_t dragons = 12;
    std::uint64_t seed = 5;
    std::vector<std::filesystem::path> arena; ///< A scene's files, in place of the valley.
};

/// The whole simulation. It depends on its options and the steps that it is given, and on nothing else.
class Battle {
public:
    /// `cast` and `executor` must outlive it. Fails if the arena cannot be loaded.
    static Result<std::unique_ptr<Battle>> create(const Cast& cast, const BattleOptions& options,
                                                  sinew::Executor& executor, sinew::Warnings& notes);

    /// Moves on by `seconds`, and poses what the camera sees.
    StageTimes step(float seconds, const sinew::Camera& camera, const sinew::CrowdView& view = {});

    [[nodiscard]] float time() const { return time_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] Field& field() { return field_; }
    [[nodiscard]] const Field& field() const { return field_; }
    [[nodiscard]] const sinew::CrowdWorld& world() const { return world_; }
    [[nodiscard]] const Armies& armies() const { return armies_; }
    [[nodiscard]] const Dragons& dragons() const { return dragons_; }
    [[nodiscard]] const Fire& fire() const { return fire_; }
    [[nodiscard]] std::size_t sharedBytes() const { return cast_.bytes; }
    [[nodiscard]] std::size_t instanceBytes() const { return memory_.bytes(); }

    Battle(const Cast& cast, const BattleOptions& options, sinew::Executor& executor, Field field);

private:
    const Cast& cast_;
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

/// With no files, the built-in one plays that part. `memory` must outlive the cast.
Result<Cast> assembleCast(std::span<const std::filesystem::path> hero, std::span<const std::filesystem::path> dragon,
                          CountingAllocator& memory, sinew::Warnings& notes);

} // namespace demo
