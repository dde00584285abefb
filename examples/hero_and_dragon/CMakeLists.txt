find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)

# The battle and its pictures use the public API alone. The tests and the benchmark link them too.
add_library(sinew_battle STATIC
    actor.cpp roles.cpp
    battle/armies.cpp battle/battle.cpp battle/dragons.cpp battle/fire.cpp
    cast/animator.cpp cast/dragon_body.cpp cast/dragon_clips.cpp cast/hero_body.cpp cast/hero_clips.cpp
    cast/hero_gear.cpp cast/sculptor.cpp
    field/arena.cpp field/height_map.cpp field/valley.cpp
    view/cameras.cpp view/painter.cpp view/sky.cpp)
sinew_configure_target(sinew_battle)
target_include_directories(sinew_battle PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_battle PUBLIC sinew::sinew sinew::render_adapters)

# The window and the PNG and GIF writers are those of the `sinew` command.
sinew_add_executable(hero_and_dragon app/cast_files.cpp app/figures.cpp app/headless.cpp app/options.cpp main.cpp)
target_link_libraries(hero_and_dragon PRIVATE sinew_battle sinew_stage CLI11::CLI11 fmt::fmt)
if(TARGET sinew_window)
    target_sources(hero_and_dragon PRIVATE app/window.cpp)
    target_link_libraries(hero_and_dragon PRIVATE sinew_window)
else()
    target_sources(hero_and_dragon PRIVATE app/no_window.cpp)
endif()
