find_package(nlohmann_json 3.11 REQUIRED)

sinew_add_tests(mdm
    SOURCES models_test.cpp samples_test.cpp scene_xml_test.cpp settings_test.cpp static_test.cpp writer.cpp
    LIBRARIES sinew_runtime_test_support sinew::io nlohmann_json::nlohmann_json)
