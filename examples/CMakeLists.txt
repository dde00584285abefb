if(TARGET sinew_stage)
    add_subdirectory(hero_and_dragon)
endif()

sinew_add_executable(sinew_getting_started getting_started.cpp)
target_link_libraries(sinew_getting_started PRIVATE sinew::sinew)

sinew_add_executable(sinew_mixing
    mixing/additive.cpp mixing/blend_space.cpp mixing/events.cpp mixing/figure.cpp mixing/ik.cpp mixing/layers.cpp
    mixing/main.cpp mixing/retargeting.cpp mixing/rollback.cpp mixing/root_motion.cpp mixing/transitions.cpp)
target_link_libraries(sinew_mixing PRIVATE sinew::sinew)

sinew_add_executable(sinew_gpu_skinning gpu_skinning.cpp)
target_link_libraries(sinew_gpu_skinning PRIVATE sinew::sinew)

if(TARGET sinew_render_software)
    sinew_add_executable(sinew_rendering rendering.cpp)
    target_link_libraries(sinew_rendering PRIVATE sinew::sinew sinew::render_software)
    sinew_add_executable(sinew_scene scene.cpp)
    target_link_libraries(sinew_scene PRIVATE sinew::sinew sinew::render_software)
endif()

if(SINEW_BUILD_TESTS)
    # add_example_test(<name> <what the output must match> <command>...)
    function(add_example_test name expected)
        add_test(NAME Examples.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(Examples.${name} PROPERTIES
            PASS_REGULAR_EXPRESSION "${expected}" FAIL_REGULAR_EXPRESSION "warning" TIMEOUT 300)
    endfunction()

    # Half a second in, the flag's outer metre has turned by 60 degrees: x = 1 + cos 60, y = sin 60.
    add_example_test(GettingStartedSkinsTheFlag "6 vertices reach x = 1\\.50, y = 0\\.87" sinew_getting_started)
    string(CONCAT mixed
        "2.10 high, and the foot 0.42 ahead.*leans 0.25.*run 0.25, walk 0.75.*run 0.25, walk 0.75.*"
        "left at 0.1 s. right at 0.6 s. loop at 1.0 s. left at 1.1 s.*3.50 in.*0.20 high, and the hand 0.40.*"
        " 0 bones left out, and a stride of 0.70.* 1 clip at 0.25 s")
    add_example_test(MixingGivesWhatArithmeticDoes "${mixed}" sinew_mixing)
    add_example_test(GpuSkinningBatchesTheFlag "draw 4 triangles from index 0, .* 2 bones" sinew_gpu_skinning)
    if(TARGET sinew_rendering)
        add_example_test(RenderingDrawsTheFlag "4 triangles in 1 draws"
            sinew_rendering examples/flag/flag.cfg ${CMAKE_CURRENT_BINARY_DIR}/flag.png)
        add_example_test(SceneCullsTheCrateBehindTheCamera "8 of 9 nodes in sight"
            sinew_scene examples/flag/flag.cfg ${CMAKE_CURRENT_BINARY_DIR}/scene.png)
    endif()
endif()
