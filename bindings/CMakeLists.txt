sinew_add_library(c src/core.cpp src/crowd.cpp src/hardware.cpp src/host.cpp src/mixer.cpp src/model.cpp
    src/physique.cpp)
# For the version and export headers, without the rest of what core brings.
target_include_directories(sinew_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
target_link_libraries(sinew_c PRIVATE sinew_instance)
if(TARGET sinew_io)
    target_link_libraries(sinew_c PRIVATE sinew_io)
    target_compile_definitions(sinew_c PRIVATE SINEW_HAS_IO)
endif()
