sinew_add_runtime_library(render_adapters
    src/adapter_checks.cpp
    src/character_drawing.cpp
    src/draw_context.cpp
    src/draw_queue.cpp
    src/geometry_drawing.cpp
    src/list_drawing.cpp
    src/model_material.cpp
    src/prepared_model.cpp
    src/render_resources.cpp
    src/renderer.cpp
    src/texture_cache.cpp
    src/vertex_buffer.cpp
    src/vertex_editing.cpp
    src/vertex_store.cpp)
target_include_directories(sinew_render_adapters PRIVATE ${PROJECT_SOURCE_DIR}/physique/src)
target_link_libraries(sinew_render_adapters PUBLIC sinew_instance)

add_subdirectory(software)
add_subdirectory(gles)
