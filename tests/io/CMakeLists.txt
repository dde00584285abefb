find_package(nlohmann_json 3.11 REQUIRED)

sinew_add_tests(io
    SOURCES cal3d_assets_test.cpp cal3d_binary_test.cpp cal3d_text_test.cpp fixtures.cpp load_test.cpp
    LIBRARIES sinew::io nlohmann_json::nlohmann_json)
