sinew_add_runtime_library(mixer
    src/blend/blend_kernels.cpp
    src/blend/blend_plain.cpp
    src/blend/morph_layers.cpp
    src/blend/morpher.cpp
    src/blend/sampling.cpp
    src/modifiers/bone_overrides.cpp
    src/modifiers/ik/aim.cpp
    src/modifiers/ik/checks.cpp
    src/modifiers/ik/feet.cpp
    src/modifiers/ik/goal_state.cpp
    src/modifiers/ik/goals.cpp
    src/modifiers/ik/ragdoll.cpp
    src/modifiers/ik/two_bone.cpp
    src/playback/advance.cpp
    src/playback/blend_space.cpp
    src/playback/events.cpp
    src/playback/mixer.cpp
    src/playback/playhead.cpp
    src/playback/root_motion.cpp
    src/playback/state.cpp
    src/playback/storage.cpp
    src/playback/sync_warp.cpp
    src/retarget/bone_roles.cpp
    src/retarget/retarget.cpp
    src/retarget/soles.cpp)
sinew_use_internals(sinew_mixer mixer)
target_link_libraries(sinew_mixer PUBLIC sinew_core)
