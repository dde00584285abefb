find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(sinew_test_support STATIC support/assets.cpp)
sinew_configure_target(sinew_test_support)
target_include_directories(sinew_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_test_support PUBLIC sinew::core GTest::gmock GTest::gtest rapidcheck)
set_source_files_properties(support/assets.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_ASSETS_DIR="${SINEW_ASSETS_DIR}")
# Tests compile in half the time at -O1; the libraries under test keep their own flags.
target_compile_options(sinew_test_support PUBLIC $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>)

# sinew_add_tests(<name> SOURCES ... LIBRARIES ...) makes sinew_<name>_tests and registers its cases.
function(sinew_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    sinew_add_executable(sinew_${name}_tests ${arg_SOURCES})
    target_link_libraries(sinew_${name}_tests PRIVATE sinew_test_support GTest::gtest_main ${arg_LIBRARIES})
    gtest_discover_tests(sinew_${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)
endfunction()

if(TARGET sinew_io)
    add_subdirectory(io)
endif()
if(TARGET sinew_tool)
    add_subdirectory(tools)
endif()
