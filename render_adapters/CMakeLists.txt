sinew_add_runtime_library(render_adapters
    renderer/src/adapter_checks.cpp
    renderer/src/character_drawing.cpp
    renderer/src/draw_context.cpp
    renderer/src/draw_queue.cpp
    renderer/src/geometry_drawing.cpp
    renderer/src/list_drawing.cpp
    renderer/src/model_material.cpp
    renderer/src/prepared_model.cpp
    renderer/src/render_resources.cpp
    renderer/src/renderer.cpp
    renderer/src/texture_cache.cpp
    renderer/src/texture_store.cpp
    renderer/src/vertex_buffer.cpp
    renderer/src/vertex_editing.cpp
    renderer/src/vertex_store.cpp)
target_include_directories(sinew_render_adapters PRIVATE renderer/src)
sinew_use_internals(sinew_render_adapters physique render_adapters)
target_link_libraries(sinew_render_adapters PUBLIC sinew_instance)

add_subdirectory(software)
add_subdirectory(gles)
