sinew_find(CLI11::CLI11 CLI11 2.1)
find_package(Threads REQUIRED)
sinew_find(nlohmann_json::nlohmann_json nlohmann_json 3.11)

# All that includes CLI11, which takes far longer to optimise than to run.
add_library(sinew_tool_options STATIC options.cpp)
sinew_configure_target(sinew_tool_options)
sinew_limit_optimization(sinew_tool_options 0)
target_compile_definitions(sinew_tool_options PRIVATE SINEW_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(sinew_tool_options PRIVATE sinew_console sinew::io CLI11::CLI11)

sinew_add_executable(sinew_tool
    convert.cpp edit_clips.cpp info.cpp input.cpp json.cpp main.cpp obj.cpp pose.cpp signals.cpp summary.cpp)
set_target_properties(sinew_tool PROPERTIES OUTPUT_NAME sinew)
sinew_limit_optimization(sinew_tool 1)
sinew_use_internals(sinew_tool core)
target_link_libraries(sinew_tool PRIVATE
    sinew_console sinew::instance sinew::io fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

if(TARGET sinew_app)
    target_sources(sinew_tool_options PRIVATE picture_options.cpp)
    target_compile_definitions(sinew_tool_options PRIVATE SINEW_HAS_RENDER)
    target_sources(sinew_tool PRIVATE preview.cpp render.cpp render_source.cpp)
    target_link_libraries(sinew_tool PRIVATE sinew_app)
    if(TARGET sinew_viewer)
        target_sources(sinew_tool PRIVATE view.cpp)
        target_link_libraries(sinew_tool PRIVATE sinew_viewer)
    else()
        target_sources(sinew_tool PRIVATE no_view.cpp)
    endif()
endif()

target_link_libraries(sinew_tool PRIVATE sinew_tool_options)
