if(TARGET sinew_app)
    add_subdirectory(hero_and_dragon)
endif()

sinew_add_example(sinew_getting_started getting_started.cpp)
target_link_libraries(sinew_getting_started PRIVATE sinew::sinew)

sinew_add_example(sinew_mixing
    mixing/additive.cpp mixing/blend_space.cpp mixing/events.cpp mixing/figure.cpp mixing/handles.cpp mixing/ik.cpp
    mixing/layers.cpp mixing/main.cpp mixing/retargeting.cpp mixing/rollback.cpp mixing/root_motion.cpp
    mixing/transitions.cpp)
target_link_libraries(sinew_mixing PRIVATE sinew::sinew)

sinew_add_example(sinew_gpu_skinning gpu_skinning.cpp)
target_link_libraries(sinew_gpu_skinning PRIVATE sinew::sinew)

if(TARGET sinew_render_software)
    sinew_add_example(sinew_rendering rendering.cpp)
    target_link_libraries(sinew_rendering PRIVATE sinew::sinew sinew::render_software)
    sinew_add_example(sinew_scene scene.cpp)
    target_link_libraries(sinew_scene PRIVATE sinew::sinew sinew::render_software)
endif()

# Half a second in, the flag's outer metre has rotated by 60 degrees: x = 1 + cos 60, y = sin 60.
sinew_add_example_test(GettingStartedSkinsTheFlag "6 vertices reach x = 1\\.50, y = 0\\.87" sinew_getting_started)
string(CONCAT mixed
    "2.10 high, and the foot 0.42 ahead.*leans 0.25.*run 0.25, walk 0.75.*run 0.25, walk 0.75.*"
    "left at 0.1 s. right at 0.6 s. loop at 1.0 s. left at 1.1 s.*"
    "0.50 s in and 0.25 s from its end, and says hello.*then 1 clip plays, and the wave has gone.*"
    "3.50 in.*0.20 high, and the hand 0.40.*"
    "hands are 0.15 apart.*tip is at 0.40, 0.30, -0.70.*"
    " 0 bones left out, and a stride of 0.70.* 1 clip at 0.25 s")
sinew_add_example_test(MixingGivesWhatArithmeticDoes "${mixed}" sinew_mixing)
sinew_add_example_test(GpuSkinningBatchesTheFlag "draw 4 triangles from index 0, .* 2 bones" sinew_gpu_skinning)
if(TARGET sinew_rendering)
    sinew_add_example_test(RenderingDrawsTheFlag "4 triangles in 1 draws"
        sinew_rendering examples/flag/flag.cfg ${CMAKE_CURRENT_BINARY_DIR}/flag.png)
    sinew_add_example_test(SceneCullsTheCrateBehindTheCamera "8 of 9 nodes in sight"
        sinew_scene examples/flag/flag.cfg ${CMAKE_CURRENT_BINARY_DIR}/scene.png)
endif()

add_subdirectory(hosts)

enable_language(C)
add_executable(sinew_c_example c/play.c)
set_target_properties(sinew_c_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(NOT MSVC)
    target_compile_options(sinew_c_example PRIVATE
        "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;$<$<BOOL:${SINEW_WARNINGS_AS_ERRORS}>:-Werror>>")
endif()
sinew_use_utf8(sinew_c_example)
target_link_libraries(sinew_c_example PRIVATE sinew::c)
sinew_add_example_test(CSkinsTheFlag "1 event, and 6 vertices that reach y = 0\\.87" sinew_c_example)

# These two are left out where their libraries are missing.
find_library(SINEW_GLES_LIBRARY GLESv2)
if(TARGET sinew::render_egl AND SINEW_GLES_LIBRARY)
    sinew_add_example(sinew_bare_gles bare_gles.cpp)
    target_link_libraries(sinew_bare_gles PRIVATE sinew::sinew ${SINEW_EGL_LIBRARY} ${SINEW_GLES_LIBRARY})
endif()

find_path(SINEW_IRRLICHT_INCLUDE_DIR irrlicht.h PATH_SUFFIXES irrlicht)
find_library(SINEW_IRRLICHT_LIBRARY Irrlicht)
if(TARGET sinew_battle AND SINEW_IRRLICHT_INCLUDE_DIR AND SINEW_IRRLICHT_LIBRARY)
    sinew_add_example(sinew_irrlicht irrlicht/character_node.cpp irrlicht/main.cpp)
    target_include_directories(sinew_irrlicht SYSTEM PRIVATE ${SINEW_IRRLICHT_INCLUDE_DIR})
    # The battle is there only for its knight.
    target_link_libraries(sinew_irrlicht PRIVATE sinew::sinew sinew_battle ${SINEW_IRRLICHT_LIBRARY})
endif()
