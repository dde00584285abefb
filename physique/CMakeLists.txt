# The shader snippets become strings of the library.
foreach(language glsl hlsl)
    file(READ shaders/skinning.${language} ${language}_skinning)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/skinning.${language})
endforeach()
configure_file(src/hardware/shaders.cpp.in shaders.cpp @ONLY)

sinew_add_runtime_library(physique
    src/batch_kernel.cpp
    src/bounds.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp
    src/cloth_checks.cpp
    src/cloth_output.cpp
    src/cloth_scale.cpp
    src/cloth_shading.cpp
    src/cloth_solver.cpp
    src/cloth_state.cpp
    src/dual_quaternion.cpp
    src/dual_quaternion_kernel.cpp
    src/hardware/builder.cpp
    src/hardware/hardware_model.cpp
    src/hardware/splitter.cpp
    src/hardware/vertex_writer.cpp
    src/palette.cpp
    src/palette_kernels.cpp
    src/physique.cpp
    src/shared_stretch.cpp
    src/skin_kernels.cpp
    src/skin_plain.cpp
    src/skinning.cpp
    src/spring_system.cpp
    src/winding.cpp)
target_link_libraries(sinew_physique PUBLIC sinew_core)
