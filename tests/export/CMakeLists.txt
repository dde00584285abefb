set(SINEW_GLTF_VALIDATOR_DIR "${PROJECT_BINARY_DIR}/gltf-validator"
    CACHE PATH "Folder whose node_modules has the npm package gltf-validator")

add_library(sinew_export_test_support STATIC models.cpp)
sinew_configure_target(sinew_export_test_support)
target_link_libraries(sinew_export_test_support PUBLIC sinew_runtime_test_support sinew::io)

sinew_add_tests(export
    SOURCES cal3d_export_test.cpp gltf_export_test.cpp image_test.cpp
    LIBRARIES sinew_export_test_support)
set_source_files_properties(gltf_export_test.cpp PROPERTIES COMPILE_DEFINITIONS
    "SINEW_VALIDATOR_DIR=\"${SINEW_GLTF_VALIDATOR_DIR}\";SINEW_VALIDATOR_SCRIPT=\"${CMAKE_CURRENT_SOURCE_DIR}/validate.js\"")
