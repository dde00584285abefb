function(sinew_add_build_tests group script)
    foreach(case IN LISTS ARGN)
        add_test(NAME ${group}.${case} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
            ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION} ${case})
        set_tests_properties(${group}.${case} PROPERTIES TIMEOUT 7200)
    endforeach()
endfunction()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
sinew_add_build_tests(Packaging packaging_test.py Installed Archives Subdirectory)
# Both write the build's install manifest.
set_tests_properties(Packaging.Installed Packaging.Archives PROPERTIES RESOURCE_LOCK install)
add_test(NAME Packaging.SlowTestsNameWhatExists
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/names_test.py
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})

if(SINEW_TEST_ALL)
    sinew_add_build_tests(Packaging packaging_test.py Fetched)
    set(platforms Shared Clang Sanitized Threads Vendors)
    set(ports Windows Libcxx SeparateSources ThirtyTwoBits Aarch64 Newest)
    sinew_add_build_tests(Platforms platforms_test.py ${platforms})
    sinew_add_build_tests(Platforms ports_test.py ${ports})
    sinew_add_build_tests(Platforms formats_test.py Formats)
    list(APPEND platforms ${ports} Formats)
    list(TRANSFORM platforms PREPEND Platforms.)
    set_tests_properties(${platforms} PROPERTIES RUN_SERIAL ON)
endif()
