find_package(GIF 5.1 REQUIRED)

# Shared by the command, the tests and the benchmarks. It is not part of the API.
add_library(sinew_stage STATIC canvas.cpp framing.cpp gif.cpp palette.cpp pictures.cpp scenery.cpp stage.cpp)
sinew_configure_target(sinew_stage)
target_include_directories(sinew_stage PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(sinew_stage PUBLIC sinew::io sinew::render_software PRIVATE GIF::GIF)
if(TARGET sinew_render_egl)
    target_link_libraries(sinew_stage PUBLIC sinew::render_egl)
    target_compile_definitions(sinew_stage PUBLIC SINEW_HAS_EGL)
endif()
