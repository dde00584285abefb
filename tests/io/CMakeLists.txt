find_package(nlohmann_json 3.11 REQUIRED)

sinew_add_tests(io
    SOURCES cal3d_assets_test.cpp cal3d_binary_test.cpp cal3d_text_test.cpp fixtures.cpp load_test.cpp
    LIBRARIES sinew::io nlohmann_json::nlohmann_json)

find_package(meshoptimizer REQUIRED)
sinew_add_tests(gltf_import
    SOURCES fixtures.cpp gltf_import_clips_test.cpp gltf_import_files_test.cpp gltf_import_geometry_test.cpp
        gltf_sketch.cpp
    LIBRARIES sinew::io meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
get_target_property(io_libraries sinew_io LINK_LIBRARIES)
if(draco::draco IN_LIST io_libraries)
    find_package(draco REQUIRED)
    target_link_libraries(sinew_gltf_import_tests PRIVATE draco::draco)
    target_compile_definitions(sinew_gltf_import_tests PRIVATE SINEW_HAS_DRACO)
endif()
