#include "battle.hpp"

namespace demo {

Result<std::unique_ptr<Battle>> Battle::create(const Archetypes& archetypes, const BattleOptions& options,
                                               sinew::Executor& executor, sinew::Warnings& warnings) {
    const Layout layout{options.heroes};
    Result<Field> field = options.arena.empty() ? makeValley(layout) : loadArena(options.arena, layout, warnings);
    SINEW_TRY(field);
    return std::make_unique<Battle>(archetypes, options, executor, *std::move(field));
}

Battle::Battle(const Archetypes& archetypes, const BattleOptions& options, sinew::Executor& executor, Field field)
    : archetypes_(archetypes), executor_(executor), layout_(options.heroes), field_(std::move(field)),
      world_({.executor = &executor, .allocator = &memory_}),
      armies_(world_, archetypes.hero, field_.ground, options.heroes, options.seed),
      dragons_(world_, archetypes.dragon, field_.ground, layout_, options.dragons, options.seed), fire_(options.seed) {}

StepTimes Battle::step(float seconds, const sinew::Camera& camera, const sinew::CrowdView& view) {
    StepTimes times;
    Stopwatch watch;
    time_ += seconds;

    world_.advance(seconds); // everyone's clocks, events and root motion
    times.advance = watch.lap();

    fire_.update(seconds, field_.ground);
    dragons_.update(seconds);
    armies_.update(seconds, dragons_.threats(), executor_);
    times.tactics = watch.lap();

    world_.pose(camera, view).value(); // only those who are seen, and the distant ones only now and then
    times.pose = watch.lap();

    dragons_.emitFlames(seconds, fire_); // from sockets, as they are drawn
    times.tactics += watch.lap();
    return times;
}

} // namespace demo
