sinew_add_runtime_library(instance
    src/crowd.cpp
    src/model.cpp
    src/skeleton.cpp)
target_link_libraries(sinew_instance PUBLIC sinew::mixer sinew::physique)
