get_target_property(eigen Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
list(GET eigen 0 eigen)
foreach(case Libcxx ThirtyTwoBits AfterWindows Exported AfterQtAndXlib Precompiled)
    add_test(NAME Headers.${case} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/headers_test.py
        ${PROJECT_SOURCE_DIR} ${eigen} ${case})
    set_tests_properties(Headers.${case} PROPERTIES TIMEOUT ${sinew_test_seconds})
endforeach()
