cmake_minimum_required(VERSION 3.25)
file(STRINGS core/include/sinew/version.h version REGEX "^#define SINEW_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(sinew VERSION ${version} DESCRIPTION "Character animation middleware" LANGUAGES CXX)

option(SINEW_BUILD_IO "Build the file readers and writers" ON)
option(SINEW_BUILD_RENDER "Build the Renderer and its adapters" ON)
option(SINEW_BUILD_C_SHARED "In a static build, also make a shared library of the C API" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_BUILD_TOOLS "Build the sinew command" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
# The benchmarks and the system tests use POSIX, Mesa, Cal3D and other packages of a Linux distribution.
set(is_native_linux OFF)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
    set(is_native_linux ON)
endif()
option(SINEW_BUILD_BENCHMARKS "Build the benchmarks" ${is_native_linux})
option(SINEW_TEST_SYSTEM "With the tests, build those of the command, the drivers, the manual and the packages"
    ${is_native_linux})
option(SINEW_TEST_ALL "Add the slow tests: the benchmarks, a fetched build, other compilers and CPUs, sanitizers" OFF)
option(SINEW_BUILD_FUZZER "With the tests, build sinew_fuzz; needs Clang" OFF)
option(SINEW_OPTIMIZE_KERNELS "Compile the SIMD kernels with -O3 in every build type" ON)
option(SINEW_PRECOMPILE_HEADERS "Build faster, with precompiled headers" OFF)
option(SINEW_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(SINEW_ASSETS_DIR "${PROJECT_SOURCE_DIR}/../shared/assets"
    CACHE PATH "Third-party models that tests and benchmarks read in place")

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
endif()

if(MINGW AND (SINEW_BUILD_TOOLS OR SINEW_BUILD_EXAMPLES))
    enable_language(RC)
endif()

include(cmake/compilers.cmake)
include(cmake/targets.cmake)

sinew_find(Eigen3::Eigen Eigen3 3.4)
sinew_find(hwy::hwy hwy 1.0)
find_package(Threads REQUIRED)

include(cmake/precompiled_headers.cmake)

if(BUILD_SHARED_LIBS)
    sinew_add_shared_library()
    if(SINEW_BUILD_TESTS)
        message(STATUS "sinew: a shared build has no tests, since they use private functions")
        set(SINEW_BUILD_TESTS OFF)
    endif()
endif()

add_subdirectory(core)
add_subdirectory(mixer)
add_subdirectory(physique)
add_subdirectory(instance)

add_library(sinew_sinew INTERFACE)
add_library(sinew::sinew ALIAS sinew_sinew)
target_include_directories(sinew_sinew INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(sinew_sinew PROPERTIES EXPORT_NAME sinew)
target_link_libraries(sinew_sinew INTERFACE sinew::instance)

if(SINEW_BUILD_IO)
    add_subdirectory(io)
    target_link_libraries(sinew_sinew INTERFACE sinew::io)
endif()

if(SINEW_BUILD_RENDER)
    add_subdirectory(render_adapters)
    target_sources(sinew_render_adapters PRIVATE src/default_texture_loader.cpp)
    if(SINEW_BUILD_IO)
        target_link_libraries(sinew_render_adapters PRIVATE sinew_io)
        target_compile_definitions(sinew_render_adapters PRIVATE SINEW_HAS_IO)
    endif()
endif()

add_subdirectory(bindings)

if(SINEW_BUILD_TOOLS AND SINEW_BUILD_IO)
    add_subdirectory(tools)
endif()

if(SINEW_BUILD_TESTS)
    enable_testing()
endif()

if(SINEW_BUILD_EXAMPLES AND SINEW_BUILD_IO)
    add_subdirectory(examples)
endif()

if(SINEW_BUILD_TESTS)
    add_subdirectory(tests)
endif()

# The quick tests do not wait for the programs below, which are still built when they are named.
set(only_with_slow_tests "")
if(SINEW_BUILD_TESTS AND NOT SINEW_TEST_ALL)
    set(only_with_slow_tests EXCLUDE_FROM_ALL)
endif()

if(SINEW_BUILD_BENCHMARKS)
    add_subdirectory(bench ${only_with_slow_tests})
endif()

if(TARGET sinew_battle AND SINEW_PYTHON_WITH_PILLOW)
    add_subdirectory(docs/pictures ${only_with_slow_tests})
endif()

if(SINEW_INSTALL)
    include(cmake/package.cmake)
endif()
