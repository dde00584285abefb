find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

sinew_add_executable(sinew_tool
    convert.cpp
    info.cpp
    input.cpp
    main.cpp
    obj.cpp
    output.cpp
    pose.cpp)
set_target_properties(sinew_tool PROPERTIES OUTPUT_NAME sinew)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew_tool PRIVATE
    sinew::instance sinew::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
