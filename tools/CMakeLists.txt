option(SINEW_BUILD_VIEWER "Build `sinew view`, which needs SDL2 and Dear ImGui" ON)

find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

sinew_add_executable(sinew_tool
    cli/clip_options.cpp
    cli/convert.cpp
    cli/info.cpp
    cli/input.cpp
    cli/main.cpp
    cli/obj.cpp
    cli/options.cpp
    cli/output.cpp
    cli/pose.cpp
    cli/signals.cpp)
set_target_properties(sinew_tool PROPERTIES OUTPUT_NAME sinew)
target_compile_definitions(sinew_tool PRIVATE SINEW_VERSION_TEXT="${PROJECT_VERSION}")
target_include_directories(sinew_tool PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
sinew_use_internals(sinew_tool core)
target_link_libraries(sinew_tool PRIVATE
    sinew::instance sinew::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

if(NOT SINEW_BUILD_RENDER)
    return()
endif()
add_subdirectory(app)
target_sources(sinew_tool PRIVATE cli/picture_options.cpp cli/render.cpp cli/show.cpp cli/subject.cpp)
target_compile_definitions(sinew_tool PRIVATE SINEW_HAS_RENDER)
target_link_libraries(sinew_tool PRIVATE sinew_stage)

if(SINEW_BUILD_VIEWER)
    find_package(PkgConfig)
    if(PkgConfig_FOUND)
        pkg_check_modules(SINEW_VIEWER IMPORTED_TARGET GLOBAL sdl2 imgui)
    endif()
    if(NOT SINEW_VIEWER_FOUND)
        message(WARNING "No `sinew view`: pkg-config finds no sdl2 or no imgui. -DSINEW_BUILD_VIEWER=OFF silences this.")
    endif()
endif()
if(NOT SINEW_BUILD_VIEWER OR NOT SINEW_VIEWER_FOUND)
    target_sources(sinew_tool PRIVATE viewer/missing.cpp)
    return()
endif()

# Shared with the demo. It is not part of the API.
add_library(sinew_window STATIC app/interface.cpp app/window.cpp)
sinew_configure_target(sinew_window)
target_link_libraries(sinew_window PUBLIC sinew_stage PkgConfig::SINEW_VIEWER)
if(TARGET sinew_render_gles)
    target_compile_definitions(sinew_window PRIVATE SINEW_HAS_GLES)
    target_link_libraries(sinew_window PUBLIC sinew::render_gles)
endif()

target_sources(sinew_tool PRIVATE
    viewer/model_exhibit.cpp viewer/panels.cpp viewer/playback.cpp viewer/scene_exhibit.cpp viewer/view.cpp)
target_link_libraries(sinew_tool PRIVATE sinew_window)
set_target_properties(sinew_tool PROPERTIES SINEW_HAS_VIEWER ON)
