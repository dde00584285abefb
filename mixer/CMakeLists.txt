sinew_add_runtime_library(mixer
    src/blend_kernels.cpp
    src/blend_plain.cpp
    src/bone_overrides.cpp
    src/mixer.cpp
    src/mixer_storage.cpp
    src/morpher.cpp
    src/playhead.cpp
    src/sampling.cpp)
target_link_libraries(sinew_mixer PUBLIC sinew::core)
