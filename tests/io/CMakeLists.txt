find_package(nlohmann_json 3.11 REQUIRED)

find_package(meshoptimizer REQUIRED)

add_library(sinew_io_test_support STATIC fixtures.cpp gltf_sketch.cpp)
sinew_configure_target(sinew_io_test_support)
target_link_libraries(sinew_io_test_support PUBLIC sinew_test_support sinew::io nlohmann_json::nlohmann_json
    PRIVATE sinew::instance meshoptimizer::meshoptimizer)

sinew_add_tests(io
    SOURCES cal3d_assets_test.cpp cal3d_binary_test.cpp cal3d_text_test.cpp load_test.cpp
    LIBRARIES sinew_io_test_support)

sinew_add_tests(gltf_import
    SOURCES gltf_import_clips_test.cpp gltf_import_files_test.cpp gltf_import_geometry_test.cpp
        gltf_import_meaning_test.cpp gltf_round_trip_test.cpp
    LIBRARIES sinew_io_test_support sinew_test_heap_counter)
get_target_property(io_libraries sinew_io LINK_LIBRARIES)
if(draco::draco IN_LIST io_libraries)
    find_package(draco REQUIRED)
    target_link_libraries(sinew_gltf_import_tests PRIVATE draco::draco)
    target_compile_definitions(sinew_gltf_import_tests PRIVATE SINEW_HAS_DRACO)
endif()
