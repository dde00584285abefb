set(SINEW_OZZ_ROOT "" CACHE PATH "Where a built ozz-animation 0.16 is installed, to compare with it")
set(SINEW_ACL_ROOT "" CACHE PATH "A folder under which the headers of ACL 2.1 and rtm are, to compare with ACL")

find_package(benchmark REQUIRED)

sinew_add_executable(sinew_bench
    micro/cloth_bench.cpp micro/deformation_bench.cpp micro/generated.cpp micro/hardware_bench.cpp micro/runtime_bench.cpp
    micro/control_bench.cpp micro/crowd_bench.cpp micro/scene_bench.cpp)
target_include_directories(sinew_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_bench PRIVATE sinew::instance benchmark::benchmark)

if(NOT SINEW_BUILD_IO)
    return()
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(SINEW_CAL3D_INCLUDE_DIR cal3d/cal3d.h REQUIRED)
find_library(SINEW_CAL3D_LIBRARY cal3d REQUIRED)

add_library(sinew_bench_common STATIC
    peers/anatomy.cpp
    peers/cal3d_contender.cpp
    peers/character.cpp
    peers/program.cpp
    peers/sinew_contender.cpp
    peers/sinew_skinning.cpp
    peers/timing.cpp)
sinew_configure_target(sinew_bench_common)
target_include_directories(sinew_bench_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(sinew_bench_common SYSTEM PRIVATE ${SINEW_CAL3D_INCLUDE_DIR})
target_link_libraries(sinew_bench_common PUBLIC sinew::sinew fmt::fmt PRIVATE ${SINEW_CAL3D_LIBRARY})

sinew_add_executable(sinew_bench_peers peers/agreement.cpp peers/ik_workloads.cpp peers/main.cpp peers/workloads.cpp)
target_link_libraries(sinew_bench_peers PRIVATE sinew_bench_common)

sinew_add_executable(sinew_bench_crowds peers/crowds_main.cpp)
target_link_libraries(sinew_bench_crowds PRIVATE sinew_bench_common)

sinew_add_executable(sinew_bench_load peers/load_main.cpp)
target_link_libraries(sinew_bench_load PRIVATE sinew_bench_common nlohmann_json::nlohmann_json)

sinew_add_executable(sinew_bench_limits
    limits/bounds_rows.cpp
    limits/main.cpp
    limits/palette_rows.cpp
    limits/playback_rows.cpp
    limits/snapshot_rows.cpp
    limits/subject.cpp)
target_link_libraries(sinew_bench_limits PRIVATE sinew_bench_common)

sinew_add_executable(sinew_bench_scaling micro/generated.cpp scaling/heap_meter.cpp scaling/main.cpp)
target_include_directories(sinew_bench_scaling PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_bench_scaling PRIVATE sinew::sinew fmt::fmt)

sinew_add_executable(sinew_bench_baking baking/main.cpp)
target_link_libraries(sinew_bench_baking PRIVATE sinew_bench_common)

# Builds every comparison that this configuration has.
add_custom_target(sinew_comparisons)
add_dependencies(sinew_comparisons
    sinew_bench_peers sinew_bench_crowds sinew_bench_load sinew_bench_limits sinew_bench_scaling sinew_bench_baking)

if(TARGET sinew_app AND TARGET sinew_render_egl)
    sinew_add_executable(sinew_bench_render render/main.cpp render/parade.cpp)
    target_link_libraries(sinew_bench_render PRIVATE sinew_bench_common sinew_app)
    add_dependencies(sinew_comparisons sinew_bench_render)
endif()

if(TARGET sinew_battle)
    sinew_add_executable(sinew_bench_battle battle/main.cpp)
    target_link_libraries(sinew_bench_battle PRIVATE sinew_battle fmt::fmt)
    add_dependencies(sinew_comparisons sinew_bench_battle)
endif()

if(TARGET sinew_battle AND TARGET sinew_render_egl)
    find_package(CLI11 2.1 REQUIRED)
    sinew_add_executable(sinew_bench_frames battle/frames_main.cpp)
    target_link_libraries(sinew_bench_frames PRIVATE sinew_battle sinew::render_egl CLI11::CLI11 fmt::fmt)
    add_dependencies(sinew_comparisons sinew_bench_frames)
endif()

if(SINEW_OZZ_ROOT)
    # A target of its own, so that it sees neither Eigen nor sinew, and its flags reach nothing else.
    add_library(sinew_bench_ozz STATIC
        peers/ozz_clips.cpp peers/ozz_contender.cpp peers/ozz_ik.cpp peers/ozz_morph_tracks.cpp peers/ozz_skinning.cpp)
    sinew_configure_target(sinew_bench_ozz)
    target_compile_options(sinew_bench_ozz PRIVATE -O3 -march=native -Wno-ignored-attributes)
    target_include_directories(sinew_bench_ozz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_include_directories(sinew_bench_ozz SYSTEM PRIVATE ${SINEW_OZZ_ROOT}/include)
    foreach(part animation_offline animation geometry base)
        find_library(ozz_${part} NAMES ozz_${part} ozz_${part}_r PATHS ${SINEW_OZZ_ROOT} PATH_SUFFIXES lib lib64
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
        target_link_libraries(sinew_bench_ozz PRIVATE ${ozz_${part}})
    endforeach()
    target_link_libraries(sinew_bench_peers PRIVATE sinew_bench_ozz)
    set_source_files_properties(peers/main.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_HAS_OZZ)

    sinew_add_executable(sinew_bench_clips peers/clips_main.cpp peers/error_meter.cpp peers/morph_tracks.cpp)
    target_link_libraries(sinew_bench_clips PRIVATE sinew_bench_common sinew_bench_ozz)
    add_dependencies(sinew_comparisons sinew_bench_clips)
endif()

if(SINEW_ACL_ROOT)
    add_library(sinew_bench_acl_clips STATIC acl/acl_clips.cpp)
    sinew_configure_target(sinew_bench_acl_clips)
    target_compile_options(sinew_bench_acl_clips PRIVATE -O3 -march=native -Wno-ignored-attributes)
    target_include_directories(sinew_bench_acl_clips PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    foreach(header acl/version.h rtm/qvvf.h)
        unset(folder)
        find_path(folder ${header} PATHS ${SINEW_ACL_ROOT} NO_DEFAULT_PATH NO_CACHE REQUIRED
            PATH_SUFFIXES include includes acl/includes rtm/includes external/rtm/includes)
        target_include_directories(sinew_bench_acl_clips SYSTEM PRIVATE ${folder})
    endforeach()

    sinew_add_executable(sinew_bench_acl acl/framed_model.cpp acl/main.cpp)
    target_link_libraries(sinew_bench_acl PRIVATE sinew_bench_common sinew_bench_acl_clips)
    add_dependencies(sinew_comparisons sinew_bench_acl)
endif()

# These judge no time. They show that the programs run, and that the peers still compute what sinew does.
if(SINEW_BUILD_TESTS AND SINEW_TEST_ALL)
    add_test(NAME Benchmarks.MicrobenchmarksRun
        COMMAND sinew_bench --benchmark_min_time=0.001 --benchmark_filter=-members:10000)
    add_test(NAME Benchmarks.ScalingRuns COMMAND sinew_bench_scaling --factor 1)
    add_test(NAME Benchmarks.BakesRun COMMAND sinew_bench_baking --quick)
    if(TARGET sinew_bench_battle)
        add_test(NAME Benchmarks.BattlesRun COMMAND sinew_bench_battle --rounds 1)
    endif()
    if(TARGET sinew_bench_frames)
        add_test(NAME Benchmarks.FramesRun COMMAND sinew_bench_frames --heroes 50 --frames 1)
    endif()
    if(IS_DIRECTORY "${SINEW_ASSETS_DIR}")
        add_test(NAME Benchmarks.PeersAgreeWithSinew COMMAND sinew_bench_peers --assets ${SINEW_ASSETS_DIR} --rounds 1)
        add_test(NAME Benchmarks.CrowdsAgree COMMAND sinew_bench_crowds --assets ${SINEW_ASSETS_DIR} --rounds 1)
        add_test(NAME Benchmarks.LoadsAgree COMMAND sinew_bench_load --assets ${SINEW_ASSETS_DIR} --rounds 1)
        add_test(NAME Benchmarks.LimitsAgree COMMAND sinew_bench_limits --assets ${SINEW_ASSETS_DIR} --rounds 1)
        if(TARGET sinew_bench_render)
            add_test(NAME Benchmarks.RasterisersAgree
                COMMAND sinew_bench_render --assets ${SINEW_ASSETS_DIR} --model paladin --only crowd --rounds 1)
        endif()
        if(SINEW_ACL_ROOT)
            add_test(NAME Benchmarks.ClipsReachTheErrorOfAcl
                COMMAND sinew_bench_acl --assets ${SINEW_ASSETS_DIR} --model cally --rounds 1)
        endif()
        if(SINEW_OZZ_ROOT)
            add_test(NAME Benchmarks.ClipsReachTheErrorOfOzz
                COMMAND sinew_bench_clips --assets ${SINEW_ASSETS_DIR} --model cally --rounds 1)
        endif()
    endif()
endif()
