find_program(SINEW_LOCALEDEF localedef REQUIRED)
add_custom_command(OUTPUT de_DE.UTF-8/LC_NUMERIC COMMAND ${SINEW_LOCALEDEF} -i de_DE -f UTF-8 ./de_DE.UTF-8)
add_custom_target(sinew_german_locale DEPENDS de_DE.UTF-8/LC_NUMERIC)

sinew_add_tests(ordinary SOURCES ordinary_files_test.cpp
    LIBRARIES sinew_export_test_support sinew_io_test_support sinew_mdm_test_support sinew::sinew)
target_compile_definitions(sinew_ordinary_tests PRIVATE SINEW_LOCALES_DIR="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(sinew_ordinary_tests sinew_german_locale)

sinew_add_tests(files
    SOURCES full_heap_test.cpp losses_test.cpp outputs_test.cpp references_test.cpp reexport_test.cpp
        saved_scenes_test.cpp
    LIBRARIES sinew_export_test_support sinew_io_test_support sinew_mdm_test_support sinew_test_heap_counter)
