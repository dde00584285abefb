sinew_add_tests(hardware SOURCES hardware_model_test.cpp LIBRARIES sinew_runtime_test_support sinew_test_heap_counter)
if(SINEW_BUILD_IO)
    target_sources(sinew_hardware_tests PRIVATE generated_lod_test.cpp)
    target_link_libraries(sinew_hardware_tests PRIVATE sinew::io)
    target_compile_definitions(sinew_hardware_tests PRIVATE SINEW_HAS_IO)
endif()

if(CMAKE_CROSSCOMPILING)
    return()
endif()

# A program of its own, because the driver must keep the ordinary operator new.
find_library(SINEW_EGL_LIBRARY EGL REQUIRED)
find_library(SINEW_GLES_LIBRARY GLESv2 REQUIRED)
sinew_add_tests(shader
    SOURCES shader_test.cpp
    LIBRARIES sinew_runtime_test_support ${SINEW_EGL_LIBRARY} ${SINEW_GLES_LIBRARY})

find_program(SINEW_GLSLANG glslangValidator REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Shaders.EveryVariantCompiles
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compile_shaders.py ${SINEW_GLSLANG}
            ${PROJECT_SOURCE_DIR}/physique/shaders)
