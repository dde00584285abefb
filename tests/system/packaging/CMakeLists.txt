option(SINEW_TEST_PLATFORMS "Test with other compilers and CPUs, under sanitizers, and as a shared library; this takes long" OFF)

function(sinew_add_build_tests group script)
    foreach(case IN LISTS ARGN)
        add_test(NAME ${group}.${case} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
            ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION} ${case})
        set_tests_properties(${group}.${case} PROPERTIES TIMEOUT 7200)
    endforeach()
endfunction()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
sinew_add_build_tests(Packaging packaging_test.py Installed Archives Subdirectory Fetched)
# Both write the build's install manifest.
set_tests_properties(Packaging.Installed Packaging.Archives PROPERTIES RESOURCE_LOCK install)
if(SINEW_TEST_PLATFORMS)
    set(platforms Shared Clang Sanitized Threads Aarch64 Vendors MinGw)
    sinew_add_build_tests(Platforms platforms_test.py ${platforms})
    list(TRANSFORM platforms PREPEND Platforms.)
    set_tests_properties(${platforms} PROPERTIES RUN_SERIAL ON)
endif()
