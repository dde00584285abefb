#include "battle.hpp"

#include "cast/cast.hpp"

namespace demo {

Result<Cast> assembleCast(std::span<const std::filesystem::path> hero, std::span<const std::filesystem::path> dragon,
                          CountingAllocator& memory, sinew::Warnings& notes) {
    const auto hire = [&](Part part, std::span<const std::filesystem::path> files,
                          sinew::ModelData (*builtIn)()) -> Result<Actor> {
        Result<sinew::ModelData> model = files.empty() ? builtIn() : sinew::loadModelData(files, {.warnings = &notes});
        SINEW_TRY(model);
        return castAs(part, *std::move(model), memory, notes);
    };
    Result<Actor> first = hire(Part::Hero, hero, makeHero);
    SINEW_TRY(first);
    Result<Actor> second = hire(Part::Dragon, dragon, makeDragon);
    SINEW_TRY(second);
    return Cast{*std::move(first), *std::move(second), memory.bytes()};
}

Result<std::unique_ptr<Battle>> Battle::create(const Cast& cast, const BattleOptions& options,
                                               sinew::Executor& executor, sinew::Warnings& notes) {
    const Layout layout{options.heroes};
    Result<Field> field = options.arena.empty() ? makeValley(layout) : loadArena(options.arena, layout, notes);
    SINEW_TRY(field);
    return std::make_unique<Battle>(cast, options, executor, *std::move(field));
}

Battle::Battle(const Cast& cast, const BattleOptions& options, sinew::Executor& executor, Field field)
    : cast_(cast), executor_(executor), layout_(options.heroes), field_(std::move(field)),
      world_({.executor = &executor, .allocator = &memory_}),
      armies_(world_, cast.hero, field_.ground, options.heroes, options.seed),
      dragons_(world_, cast.dragon, field_.ground, layout_, options.dragons, options.seed), fire_(options.seed) {}

StageTimes Battle::step(float seconds, const sinew::Camera& camera, const sinew::CrowdView& view) {
    StageTimes times;
    Stopwatch watch;
    time_ += seconds;

    world_.advance(seconds); // everyone's clocks, events and root motion
    times.advance = watch.lap();

    fire_.update(seconds, field_.ground);
    dragons_.update(seconds, fire_);
    armies_.update(seconds, dragons_.threats(), executor_);
    times.tactics = watch.lap();

    world_.pose(camera, view).value(); // only those who are seen, and the distant ones only now and then
    times.pose = watch.lap();
    return times;
}

} // namespace demo
