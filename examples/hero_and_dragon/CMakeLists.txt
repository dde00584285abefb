sinew_find(CLI11::CLI11 CLI11 2.1)
sinew_find(fmt::fmt fmt 9)

# What runs only before the first frame takes far longer to optimise than to run.
add_library(sinew_battle_setup OBJECT
    characters/archetype.cpp characters/clip_slots.cpp
    field/arena.cpp field/valley.cpp
    models/clip_recorder.cpp models/dragon_body.cpp models/dragon_clips.cpp models/hero_body.cpp models/hero_clips.cpp
    models/hero_gear.cpp models/mesh_builder.cpp)
sinew_limit_optimization(sinew_battle_setup 1)

# The battle and its pictures use the public API alone. The tests and the benchmarks link them too.
add_library(sinew_battle STATIC
    battle/armies.cpp battle/battle.cpp battle/dragons.cpp battle/fire.cpp
    field/height_map.cpp
    view/battle_renderer.cpp view/cameras.cpp view/sky.cpp
    $<TARGET_OBJECTS:sinew_battle_setup>)

foreach(target sinew_battle_setup sinew_battle)
    sinew_configure_target(${target})
    target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${target} PUBLIC sinew::sinew sinew::render_adapters)
endforeach()

# The one unit that includes CLI11.
add_library(sinew_battle_options STATIC program/options.cpp)
sinew_configure_target(sinew_battle_options)
sinew_limit_optimization(sinew_battle_options 0)
target_include_directories(sinew_battle_options PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${sinew_SOURCE_DIR}/tools)
target_link_libraries(sinew_battle_options PRIVATE sinew::io CLI11::CLI11)

# The window loop and the PNG and GIF writers are those of the `sinew` command.
sinew_add_executable(hero_and_dragon main.cpp program/headless.cpp program/model_files.cpp program/stats.cpp)
sinew_limit_optimization(hero_and_dragon 1)
target_link_libraries(hero_and_dragon PRIVATE sinew_battle sinew_app sinew_console fmt::fmt)
if(TARGET sinew_window)
    target_sources(hero_and_dragon PRIVATE program/window.cpp)
    target_link_libraries(hero_and_dragon PRIVATE sinew_window)
else()
    target_sources(hero_and_dragon PRIVATE program/no_window.cpp)
endif()
target_link_libraries(hero_and_dragon PRIVATE sinew_battle_options)
