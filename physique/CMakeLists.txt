sinew_add_runtime_library(physique
    src/bounds.cpp
    src/dual_quaternion.cpp
    src/palette.cpp
    src/palette_kernels.cpp
    src/physique.cpp
    src/skin_kernels.cpp
    src/skin_plain.cpp
    src/skinning.cpp)
target_link_libraries(sinew_physique PUBLIC sinew::core)
