sinew_add_library(c src/core.cpp src/crowd.cpp src/hardware.cpp src/host.cpp src/loading.cpp src/mixer.cpp
    src/model.cpp src/physique.cpp)
# For the version and export headers, without the rest of what core brings.
target_include_directories(sinew_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
target_link_libraries(sinew_c PRIVATE sinew_instance)
# Its users need no C++20.
set_property(TARGET sinew_c PROPERTY INTERFACE_COMPILE_FEATURES)
if(BUILD_SHARED_LIBS)
    set_property(TARGET sinew_c_api PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:sinew_shared>)
    target_include_directories(sinew_c_api INTERFACE $<TARGET_PROPERTY:sinew_shared,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(sinew_c_api INTERFACE SINEW_SHARED)
endif()
if(TARGET sinew_io)
    target_link_libraries(sinew_c PRIVATE sinew_io)
    target_compile_definitions(sinew_c PRIVATE SINEW_HAS_IO)
endif()
