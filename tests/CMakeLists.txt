find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(sinew_test_support STATIC support/assets.cpp)
sinew_configure_target(sinew_test_support)
target_include_directories(sinew_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core/internal)
target_link_libraries(sinew_test_support PUBLIC sinew::core GTest::gmock GTest::gtest rapidcheck)
set_source_files_properties(support/assets.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_ASSETS_DIR="${SINEW_ASSETS_DIR}")
# Tests compile in half the time at -O1; the libraries under test keep their own flags.
target_compile_options(sinew_test_support PUBLIC $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>)

# sinew_add_tests(<name> SOURCES ... LIBRARIES ...) makes sinew_<name>_tests and registers its cases.
function(sinew_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    sinew_add_executable(sinew_${name}_tests ${arg_SOURCES})
    target_link_libraries(sinew_${name}_tests PRIVATE sinew_test_support GTest::gtest_main ${arg_LIBRARIES})
    gtest_discover_tests(sinew_${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT ${sinew_test_seconds})
endfunction()

if(TARGET sinew_io)
    add_subdirectory(io)
endif()
if(TARGET sinew_tool)
    add_subdirectory(tools)
endif()

add_library(sinew_runtime_test_support STATIC
    support/allocations.cpp
    support/busy_character.cpp
    support/fixtures.cpp
    support/guarded_vertices.cpp
    support/playback.cpp
    support/random_model.cpp
    support/reference.cpp
    support/simd_targets.cpp)
sinew_configure_target(sinew_runtime_test_support)
target_link_libraries(sinew_runtime_test_support PUBLIC sinew_test_support sinew::instance PRIVATE hwy::hwy)
add_library(sinew_test_heap_counter OBJECT support/heap_counter.cpp)
sinew_configure_target(sinew_test_heap_counter)
target_link_libraries(sinew_test_heap_counter PRIVATE sinew_test_support)

add_subdirectory(core)
sinew_add_tests(cloth
    SOURCES instance/cloth_surface_test.cpp instance/cloth_test.cpp instance/crowd_world_test.cpp
        instance/heap_exhaustion_test.cpp instance/host_memory_test.cpp physique/spring_system_test.cpp
    LIBRARIES sinew_runtime_test_support sinew_test_heap_counter)
if(SINEW_BUILD_IO)
    target_link_libraries(sinew_cloth_tests PRIVATE sinew::io)
    target_compile_definitions(sinew_cloth_tests PRIVATE SINEW_HAS_IO)
endif()
sinew_add_tests(mixer
    SOURCES mixer/bone_overrides_test.cpp mixer/mixer_test.cpp mixer/morpher_test.cpp mixer/playhead_test.cpp
        mixer/sampling_test.cpp
    LIBRARIES sinew_runtime_test_support)
sinew_add_tests(layers
    SOURCES instance/snapshot_test.cpp instance/wild_numbers_test.cpp mixer/events_test.cpp mixer/ik_test.cpp
        mixer/layers_test.cpp mixer/transitions_test.cpp
    LIBRARIES sinew_runtime_test_support sinew_test_heap_counter)
target_compile_definitions(sinew_layers_tests PRIVATE SINEW_FIXTURE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/cooked")
sinew_add_tests(physique
    SOURCES physique/dual_quaternion_test.cpp physique/layout_test.cpp physique/lod_test.cpp physique/morphing_test.cpp
        physique/physique_test.cpp physique/winding_test.cpp
    LIBRARIES sinew_runtime_test_support)
sinew_add_tests(instance
    SOURCES instance/pipeline_test.cpp instance/scene_geometry_test.cpp instance/scene_test.cpp
        instance/shortcuts_test.cpp instance/visibility_test.cpp
    LIBRARIES sinew_runtime_test_support sinew_test_heap_counter)
sinew_add_tests(c_api
    SOURCES bindings/c_api_test.cpp bindings/c_deformation_test.cpp
    LIBRARIES sinew_runtime_test_support sinew_test_heap_counter sinew::c)
target_compile_definitions(sinew_c_api_tests PRIVATE $<$<BOOL:${SINEW_BUILD_IO}>:SINEW_HAS_IO>)
add_subdirectory(cooked)
add_subdirectory(hardware)
if(TARGET sinew_render_software)
    add_subdirectory(render_adapters)
endif()

if(TARGET sinew_battle)
    add_subdirectory(demo)
    add_subdirectory(examples)
    add_subdirectory(docs)
    if(SINEW_INSTALL)
        add_subdirectory(packaging)
    endif()
endif()

if(SINEW_BUILD_IO)
    add_subdirectory(export)
    add_subdirectory(mdm)
    add_subdirectory(ordinary)
    if(TARGET sinew_render_software)
        add_subdirectory(fuzz)
    endif()
    sinew_add_tests(retarget SOURCES mixer/retarget_test.cpp LIBRARIES sinew_runtime_test_support sinew::io)
    find_path(SINEW_CAL3D_INCLUDE_DIR cal3d/cal3d.h REQUIRED)
    find_library(SINEW_CAL3D_LIBRARY cal3d REQUIRED)
    sinew_add_tests(oracle
        SOURCES oracle/cal3d_oracle.cpp oracle/cloth_test.cpp oracle/export_test.cpp oracle/sample_models_test.cpp
        LIBRARIES sinew_export_test_support ${SINEW_CAL3D_LIBRARY})
    target_include_directories(sinew_oracle_tests SYSTEM PRIVATE ${SINEW_CAL3D_INCLUDE_DIR})
endif()
