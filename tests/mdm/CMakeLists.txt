find_package(nlohmann_json 3.11 REQUIRED)

add_library(sinew_mdm_test_support STATIC writer.cpp)
sinew_configure_target(sinew_mdm_test_support)
target_link_libraries(sinew_mdm_test_support PUBLIC sinew_runtime_test_support sinew::io)

sinew_add_tests(mdm
    SOURCES models_test.cpp samples_test.cpp scene_xml_test.cpp settings_test.cpp static_test.cpp
    LIBRARIES sinew_mdm_test_support nlohmann_json::nlohmann_json)
