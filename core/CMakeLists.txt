sinew_add_runtime_library(core
    src/hierarchy.cpp
    src/keys.cpp
    src/math.cpp
    src/result.cpp
    src/validate.cpp
    src/validate_mesh.cpp)
target_link_libraries(sinew_core PUBLIC Eigen3::Eigen PRIVATE Threads::Threads)
