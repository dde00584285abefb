sinew_add_runtime_library(instance
    src/crowd/batch_poser.cpp
    src/crowd/crowd.cpp
    src/crowd/crowd_member.cpp
    src/crowd/crowd_pass.cpp
    src/crowd/crowd_world.cpp
    src/crowd/kind.cpp
    src/crowd/world_advance.cpp
    src/crowd/world_instances.cpp
    src/crowd/world_posing.cpp
    src/crowd/world_state.cpp
    src/model/assembly.cpp
    src/model/cloth.cpp
    src/model/model.cpp
    src/model/model_state.cpp
    src/model/skeleton.cpp
    src/model/snapshot_v1.cpp
    src/scene/contents.cpp
    src/scene/geometry.cpp
    src/scene/instancing.cpp
    src/scene/query.cpp
    src/scene/rooms.cpp
    src/scene/state.cpp
    src/scene/to_data.cpp
    src/scene/tree.cpp
    src/scene/update.cpp)
sinew_use_internals(sinew_instance mixer physique)
target_link_libraries(sinew_instance PUBLIC sinew_mixer sinew_physique)
