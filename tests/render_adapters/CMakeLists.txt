add_library(sinew_render_test_support STATIC easel.cpp)
sinew_configure_target(sinew_render_test_support)
target_link_libraries(sinew_render_test_support PUBLIC sinew_runtime_test_support sinew::render_software)

sinew_add_tests(renderer
    SOURCES renderer_memory_test.cpp renderer_test.cpp software_test.cpp vertex_buffer_test.cpp
    LIBRARIES sinew_render_test_support sinew_test_heap_counter)
target_include_directories(sinew_renderer_tests PRIVATE ${PROJECT_SOURCE_DIR}/render_adapters/software/fixed)
# It includes io's headers, but must get the library through the Renderer's.
target_include_directories(sinew_renderer_tests PRIVATE ${PROJECT_SOURCE_DIR}/io/include)
target_compile_definitions(sinew_renderer_tests PRIVATE $<$<BOOL:${SINEW_BUILD_IO}>:SINEW_HAS_IO>)

# A program of its own, because the driver must keep the ordinary operator new.
sinew_add_tests(conformance
    SOURCES conformance_deformation_test.cpp conformance_geometry_test.cpp conformance_material_test.cpp
        conformance_pipeline_test.cpp conformance_scene_test.cpp conformance_shading_test.cpp
    LIBRARIES sinew_render_test_support)

if(SINEW_HAS_GENERAL_REGS_ONLY)
    add_test(NAME FixedPoint.NeedsNoFloatingPointFromElsewhere
        COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:sinew_render_fixed>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_fixed_point.cmake)
endif()

if(NOT TARGET sinew_render_egl)
    return()
endif()
target_link_libraries(sinew_render_test_support PUBLIC sinew::render_egl)
target_compile_definitions(sinew_render_test_support PUBLIC SINEW_HAS_EGL)
find_library(SINEW_GLES_LIBRARY GLESv2 REQUIRED)
target_sources(sinew_conformance_tests PRIVATE gles_state_test.cpp gles_test.cpp)
target_link_libraries(sinew_conformance_tests PRIVATE ${SINEW_GLES_LIBRARY})
if(TARGET sinew_stage)
    target_sources(sinew_conformance_tests PRIVATE sample_models_test.cpp sample_scenes_test.cpp)
    target_link_libraries(sinew_conformance_tests PRIVATE sinew_stage)
endif()

# The same on Mesa as ES 2.0, and again without the extensions that the adapter can use.
set(es2 LIBGL_ALWAYS_SOFTWARE=1 MESA_GLES_VERSION_OVERRIDE=2.0)
set(bare "-GL_OES_vertex_array_object -GL_OES_texture_npot -GL_OES_element_index_uint")
string(APPEND bare " -GL_EXT_shader_framebuffer_fetch -GL_EXT_unpack_subimage -GL_NV_pixel_buffer_object")
add_test(NAME Gles2.WithExtensions COMMAND sinew_conformance_tests --gtest_filter=Gles*)
add_test(NAME Gles2.WithoutExtensions COMMAND sinew_conformance_tests --gtest_filter=Gles*)
# And as ES 3.1, where state for each draw buffer comes from an extension.
add_test(NAME Gles31.HostState COMMAND sinew_conformance_tests --gtest_filter=GlesHost.*)
set_tests_properties(Gles31.HostState PROPERTIES
    ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;MESA_GLES_VERSION_OVERRIDE=3.1" TIMEOUT ${sinew_test_seconds})
set_tests_properties(Gles2.WithExtensions PROPERTIES ENVIRONMENT "${es2}" TIMEOUT ${sinew_test_seconds})
set_tests_properties(Gles2.WithoutExtensions PROPERTIES ENVIRONMENT "${es2};MESA_EXTENSION_OVERRIDE=${bare}" TIMEOUT ${sinew_test_seconds})
