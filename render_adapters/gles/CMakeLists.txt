option(SINEW_BUILD_GLES "Build the OpenGL ES adapter" ON)
option(SINEW_BUILD_EGL "Build HeadlessContext, which needs EGL" ON)
if(NOT SINEW_BUILD_GLES)
    return()
endif()

find_path(SINEW_GLES_INCLUDE_DIR GLES3/gl32.h)
if(NOT SINEW_GLES_INCLUDE_DIR)
    message(WARNING "No OpenGL ES adapter: GLES3/gl32.h (libgles-dev) is missing. -DSINEW_BUILD_GLES=OFF silences this.")
    return()
endif()

# The shaders become strings of the library.
foreach(part varyings vertex fragment)
    file(READ shaders/${part}.glsl ${part}_shader)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/${part}.glsl)
endforeach()
foreach(stage vertex fragment)
    string(REPLACE VARYINGS "${varyings_shader}" ${stage}_shader "${${stage}_shader}")
endforeach()
configure_file(src/shader_text.hpp.in shader_text.hpp @ONLY)

sinew_add_runtime_library(render_gles
    src/adapter.cpp
    src/driver.cpp
    src/geometry.cpp
    src/host_pipeline.cpp
    src/host_state.cpp
    src/pass.cpp
    src/programs.cpp
    src/textures.cpp)
target_include_directories(sinew_render_gles PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
sinew_use_internals(sinew_render_gles render_adapters)
target_include_directories(sinew_render_gles SYSTEM PRIVATE ${SINEW_GLES_INCLUDE_DIR})
target_link_libraries(sinew_render_gles PUBLIC sinew_render_adapters)

if(NOT SINEW_BUILD_EGL)
    return()
endif()
find_path(SINEW_EGL_INCLUDE_DIR EGL/egl.h)
find_library(SINEW_EGL_LIBRARY EGL)
if(NOT SINEW_EGL_INCLUDE_DIR OR NOT SINEW_EGL_LIBRARY)
    message(WARNING "No HeadlessContext: EGL (libegl-dev) is missing. -DSINEW_BUILD_EGL=OFF silences this.")
    return()
endif()

sinew_add_runtime_library(render_egl src/headless_context.cpp)
target_include_directories(sinew_render_egl SYSTEM PRIVATE ${SINEW_GLES_INCLUDE_DIR} ${SINEW_EGL_INCLUDE_DIR})
target_link_libraries(sinew_render_egl PUBLIC sinew::render_gles
    PRIVATE $<BUILD_INTERFACE:${SINEW_EGL_LIBRARY}> $<INSTALL_INTERFACE:EGL>)
