set(SINEW_GLTF_VALIDATOR_DIR "${PROJECT_BINARY_DIR}/gltf-validator"
    CACHE PATH "Folder whose node_modules has the npm package gltf-validator")

# Holds the flags and the precompiled header of every test.
add_library(sinew_test_base STATIC assets.cpp)
sinew_configure_target(sinew_test_base)
target_include_directories(sinew_test_base PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/core/internal)
target_link_libraries(sinew_test_base PUBLIC sinew::instance GTest::gmock GTest::gtest)
target_compile_definitions(sinew_test_base PUBLIC $<$<TARGET_EXISTS:sinew_io>:SINEW_HAS_IO>)
# Tests compile in half the time at -O1; the libraries under test keep their own flags.
if(NOT MSVC)
    target_compile_options(sinew_test_base PUBLIC $<$<CONFIG:Release>:-O1>)
endif()
target_precompile_headers(sinew_test_base PRIVATE <sinew/instance/crowd_world.hpp> <sinew/instance/model.hpp>
    <sinew/instance/scene.hpp> <gmock/gmock.h> <filesystem> <fstream> <random>)
set_property(SOURCE assets.cpp PROPERTY COMPILE_DEFINITIONS
    SINEW_ASSETS_DIR="${SINEW_ASSETS_DIR}" SINEW_GLTF_VALIDATOR_DIR="${SINEW_GLTF_VALIDATOR_DIR}"
    SINEW_TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}/tests" SINEW_TEST_BUILD_DIR="${PROJECT_BINARY_DIR}/tests")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(assets|heap_counter)\\.cpp$")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP support)
add_library(sinew_test_support STATIC ${sources})
sinew_configure_test_target(sinew_test_support)
target_link_libraries(sinew_test_support PRIVATE hwy::hwy)
target_compile_definitions(sinew_test_support PRIVATE ${sinew_simd_targets})

add_library(sinew_test_heap_counter OBJECT heap_counter.cpp)
sinew_configure_test_target(sinew_test_heap_counter)

if(TARGET sinew_io)
    get_target_property(io_libraries sinew_io LINK_LIBRARIES)
    if(draco::draco IN_LIST io_libraries)
        target_compile_definitions(sinew_test_base PUBLIC SINEW_HAS_DRACO)
    endif()
    sinew_find(nlohmann_json::nlohmann_json nlohmann_json 3.11)
    find_package(meshoptimizer REQUIRED)
    sinew_add_test_library(sinew_io_test_support FOLDER io
        LIBRARIES sinew::sinew nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer)
endif()

if(TARGET sinew_render_software)
    sinew_add_test_library(sinew_render_test_support FOLDER render LIBRARIES sinew::render_software)
    if(TARGET sinew_render_egl)
        target_link_libraries(sinew_render_test_support PUBLIC sinew::render_egl)
        target_compile_definitions(sinew_render_test_support PUBLIC SINEW_HAS_EGL)
    endif()
endif()
