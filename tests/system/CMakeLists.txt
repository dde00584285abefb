find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_library(SINEW_EGL_LIBRARY EGL REQUIRED)
find_library(SINEW_GLES_LIBRARY GLESv2 REQUIRED)
find_program(SINEW_GLSLANG glslangValidator REQUIRED)

add_test(NAME Lint.EachCheckCanFail COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/lint/checks_test.py)
set_tests_properties(Lint.EachCheckCanFail PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/cmake)

add_subdirectory(headers)

set(folders shaders)
set(libraries ${SINEW_EGL_LIBRARY} ${SINEW_GLES_LIBRARY})
set(left_out "")
add_test(NAME Shaders.EveryVariantCompiles
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/shaders/compile_shaders.py ${SINEW_GLSLANG}
            ${PROJECT_SOURCE_DIR}/physique/shaders)

if(TARGET sinew_io)
    find_path(SINEW_CAL3D_INCLUDE_DIR cal3d/cal3d.h REQUIRED)
    find_library(SINEW_CAL3D_LIBRARY cal3d REQUIRED)
    include_directories(SYSTEM ${SINEW_CAL3D_INCLUDE_DIR})
    list(APPEND folders oracle)
    list(APPEND libraries sinew_io_test_support ${SINEW_CAL3D_LIBRARY})
endif()

if(TARGET sinew_render_software)
    list(APPEND folders conformance)
    list(APPEND libraries sinew_render_test_support)
    if(NOT TARGET sinew_render_egl)
        list(APPEND left_out "conformance/gles_.*")
    endif()
    if(NOT TARGET sinew_render_egl OR NOT TARGET sinew_app)
        list(APPEND left_out "conformance/sample_.*")
    endif()
endif()

if(TARGET sinew_tool)
    add_subdirectory(corpus)
    list(APPEND folders ${PROJECT_SOURCE_DIR}/tests/tools)
    list(APPEND libraries sinew_console)
endif()

if(TARGET sinew_app)
    list(APPEND libraries sinew_app)
endif()

if(TARGET sinew_battle)
    list(APPEND folders demo)
    list(APPEND libraries sinew_battle)
    add_test(NAME demo_command COMMAND ${SINEW_PYTHON_WITH_PILLOW} -B ${CMAKE_CURRENT_SOURCE_DIR}/demo/demo_test.py
        $<TARGET_FILE:hero_and_dragon> $<TARGET_FILE:sinew_tool> $<TARGET_EXISTS:sinew_window>)
    set_tests_properties(demo_command PROPERTIES TIMEOUT ${sinew_test_seconds})
    if(TARGET sinew_c_shared)
        add_subdirectory(examples)
    endif()
    add_subdirectory(docs)
    if(SINEW_INSTALL)
        add_subdirectory(packaging)
    endif()
endif()

# The only program without the heap counter, because a graphics driver must keep the ordinary operator new.
sinew_add_tests(system FOLDERS ${folders} WITHOUT ${left_out} LIBRARIES ${libraries})

if(NOT TARGET sinew_render_egl)
    return()
endif()

# The OpenGL ES adapter again, on Mesa as ES 2.0, and once more without the extensions that it can use.
set(es2 LIBGL_ALWAYS_SOFTWARE=1 MESA_GLES_VERSION_OVERRIDE=2.0)
set(bare "-GL_OES_vertex_array_object -GL_OES_texture_npot -GL_OES_element_index_uint")
string(APPEND bare " -GL_EXT_shader_framebuffer_fetch -GL_EXT_unpack_subimage -GL_NV_pixel_buffer_object")
add_test(NAME Gles2.WithExtensions COMMAND sinew_system_tests --gtest_filter=Gles*)
add_test(NAME Gles2.WithoutExtensions COMMAND sinew_system_tests --gtest_filter=Gles*)
# And as ES 3.1, where state for each draw buffer comes from an extension.
add_test(NAME Gles31.HostState COMMAND sinew_system_tests --gtest_filter=GlesHost.*)
set_tests_properties(Gles2.WithExtensions PROPERTIES ENVIRONMENT "${es2}")
set_tests_properties(Gles2.WithoutExtensions PROPERTIES ENVIRONMENT "${es2};MESA_EXTENSION_OVERRIDE=${bare}")
set_tests_properties(Gles31.HostState PROPERTIES ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;MESA_GLES_VERSION_OVERRIDE=3.1")
set_tests_properties(Gles2.WithExtensions Gles2.WithoutExtensions Gles31.HostState
    PROPERTIES TIMEOUT ${sinew_test_seconds})
