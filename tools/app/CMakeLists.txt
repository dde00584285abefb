# What the command, the viewer and the demo share. The tests and the benchmarks use some of it too.

find_path(SINEW_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
add_library(sinew_console STATIC console.cpp)
sinew_configure_target(sinew_console)
sinew_limit_optimization(sinew_console 1)
target_include_directories(sinew_console PUBLIC ${sinew_SOURCE_DIR}/tools)
target_include_directories(sinew_console SYSTEM PRIVATE ${SINEW_UTFCPP_INCLUDE_DIR})
target_link_libraries(sinew_console PUBLIC sinew::core PRIVATE fmt::fmt)

if(NOT SINEW_BUILD_RENDER)
    return()
endif()

# Pictures, with no display.
find_package(GIF 5.1 REQUIRED)
add_library(sinew_app STATIC
    framing.cpp gif.cpp gif_palette.cpp model_preview.cpp offscreen_target.cpp pictures.cpp scene_preview.cpp)
sinew_configure_target(sinew_app)
sinew_limit_optimization(sinew_app 1)
target_include_directories(sinew_app PUBLIC ${sinew_SOURCE_DIR}/tools)
target_link_libraries(sinew_app PUBLIC sinew::io sinew::render_software PRIVATE GIF::GIF)
if(TARGET sinew_render_egl)
    target_link_libraries(sinew_app PUBLIC sinew::render_egl)
    target_compile_definitions(sinew_app PUBLIC SINEW_HAS_EGL)
endif()

if(NOT SINEW_BUILD_VIEWER)
    return()
endif()
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR})
find_package(SDL2 CONFIG QUIET)
find_package(imgui QUIET)
if(NOT TARGET SDL2::SDL2 OR NOT TARGET imgui::imgui)
    message(WARNING "No `sinew view`: SDL2 or Dear ImGui is missing. -DSINEW_BUILD_VIEWER=OFF silences this.")
    return()
endif()

add_library(sinew_window STATIC fly_camera.cpp imgui_layer.cpp window.cpp window_loop.cpp)
sinew_configure_target(sinew_window)
sinew_limit_optimization(sinew_window 1)
target_link_libraries(sinew_window PUBLIC sinew_app sinew_console imgui::imgui SDL2::SDL2)
# Otherwise SDL renames main() on Windows.
target_compile_definitions(sinew_window PUBLIC SDL_MAIN_HANDLED)
if(TARGET sinew_render_gles)
    target_compile_definitions(sinew_window PRIVATE SINEW_HAS_GLES)
    target_link_libraries(sinew_window PUBLIC sinew::render_gles)
endif()
