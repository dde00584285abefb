# The shader snippets become strings of the library.
foreach(language glsl hlsl)
    file(READ shaders/skinning.${language} ${language}_skinning)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/skinning.${language})
endforeach()
configure_file(src/hardware/shaders.cpp.in shaders.cpp @ONLY)

sinew_add_runtime_library(physique
    ${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp
    src/cloth/checks.cpp
    src/cloth/output.cpp
    src/cloth/scale.cpp
    src/cloth/shading.cpp
    src/cloth/solver.cpp
    src/cloth/spring_system.cpp
    src/cloth/state.cpp
    src/hardware/builder.cpp
    src/hardware/hardware_model.cpp
    src/hardware/splitter.cpp
    src/hardware/vertex_writer.cpp
    src/palette/batch_kernel.cpp
    src/palette/dual_quaternion.cpp
    src/palette/dual_quaternion_kernel.cpp
    src/palette/formats.cpp
    src/palette/palette.cpp
    src/palette/palette_kernels.cpp
    src/skin/bounds.cpp
    src/skin/bounds_kernel.cpp
    src/skin/physique.cpp
    src/skin/shared_scale.cpp
    src/skin/skin_kernels.cpp
    src/skin/skin_plain.cpp
    src/skin/skinning.cpp
    src/skin/winding.cpp)
sinew_use_internals(sinew_physique physique)
target_link_libraries(sinew_physique PUBLIC sinew_core)
