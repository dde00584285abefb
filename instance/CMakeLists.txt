sinew_add_runtime_library(instance
    src/assembly.cpp
    src/crowd.cpp
    src/model.cpp
    src/scene/contents.cpp
    src/scene/geometry.cpp
    src/scene/instancing.cpp
    src/scene/query.cpp
    src/scene/rooms.cpp
    src/scene/state.cpp
    src/scene/to_data.cpp
    src/scene/tree.cpp
    src/skeleton.cpp
    src/snapshot.cpp
    src/world/crowd_world.cpp
    src/world/kind.cpp
    src/world/member.cpp
    src/world/posing.cpp)
# Snapshots are made of the other libraries' state.
target_include_directories(sinew_instance PRIVATE ${PROJECT_SOURCE_DIR}/mixer/src ${PROJECT_SOURCE_DIR}/physique/src)
target_link_libraries(sinew_instance PUBLIC sinew_mixer sinew_physique)
