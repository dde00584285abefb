find_package(fmt 9 REQUIRED)
find_package(pugixml 1.11 REQUIRED)

sinew_add_library(io
    src/cal3d/binary.cpp
    src/cal3d/binary_animation.cpp
    src/cal3d/binary_mesh.cpp
    src/cal3d/config.cpp
    src/cal3d/convert_animation.cpp
    src/cal3d/convert_material.cpp
    src/cal3d/convert_mesh.cpp
    src/cal3d/model.cpp
    src/cal3d/xml_parts.cpp
    src/file_system.cpp
    src/load.cpp
    src/load_context.cpp
    src/load_core_model.cpp
    src/paths.cpp
    src/text.cpp
    src/xml.cpp)
target_link_libraries(sinew_io PUBLIC sinew::core PRIVATE fmt::fmt pugixml::pugixml)
