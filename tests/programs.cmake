# sinew_glob_test_sources(<result> <folder>...) finds the sources at any depth, so that no test can be left out by
# mistake. In a unity build each folder is one unit: private names must differ within a folder.
function(sinew_glob_test_sources result)
    list(TRANSFORM ARGN APPEND /*.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Gives a target the flags and the precompiled header that all tests share.
function(sinew_configure_test_target target)
    sinew_configure_target(${target})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_link_libraries(${target} PUBLIC sinew_test_base)
    target_precompile_headers(${target} REUSE_FROM sinew_test_base)
endfunction()

# sinew_add_test_library(<name> FOLDER <folder> LIBRARIES ...) makes a library of helpers.
function(sinew_add_test_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER LIBRARIES)
    sinew_glob_test_sources(sources ${arg_FOLDER})
    add_library(${name} STATIC ${sources})
    sinew_configure_test_target(${name})
    target_link_libraries(${name} PUBLIC sinew_test_support ${arg_LIBRARIES})
endfunction()

function(sinew_add_test_executable name)
    add_executable(${name} ${ARGN})
    sinew_configure_test_target(${name})
    target_link_libraries(${name} PRIVATE sinew_test_support)
endfunction()

# sinew_add_tests(<name> FOLDERS ... [NEED_IO <file>...] [WITHOUT <pattern>...] [PREFIX <text>] LIBRARIES ...) makes
# sinew_<name>_tests from the sources in those folders, and registers its cases, each after the prefix. The slow tests
# run its `Law*` suites again, at length.
function(sinew_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" PREFIX "FOLDERS;NEED_IO;WITHOUT;LIBRARIES")
    sinew_glob_test_sources(sources ${arg_FOLDERS})
    if(NOT TARGET sinew_io)
        list(APPEND arg_WITHOUT ${arg_NEED_IO})
    endif()
    foreach(pattern IN LISTS arg_WITHOUT)
        list(FILTER sources EXCLUDE REGEX "/${pattern}$")
    endforeach()
    sinew_add_test_executable(sinew_${name}_tests ${sources})
    target_link_libraries(sinew_${name}_tests PRIVATE GTest::gtest_main ${arg_LIBRARIES})
    gtest_discover_tests(sinew_${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        TEST_PREFIX "${arg_PREFIX}" PROPERTIES TIMEOUT ${sinew_test_seconds})
    if(SINEW_TEST_ALL)
        add_test(NAME ThoroughLaws.${name} COMMAND sinew_${name}_tests --gtest_filter=Law*:*/Law* --gtest_brief=1)
        set_tests_properties(ThoroughLaws.${name} PROPERTIES ENVIRONMENT SINEW_THOROUGH=1 TIMEOUT 7200)
    endif()
endfunction()
