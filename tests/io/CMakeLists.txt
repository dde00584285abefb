sinew_add_tests(io FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} LIBRARIES sinew_io_test_support sinew_test_heap_counter)

get_target_property(io_libraries sinew_io LINK_LIBRARIES)
if(draco::draco IN_LIST io_libraries)
    find_package(draco REQUIRED)
    target_link_libraries(sinew_io_tests PRIVATE draco::draco)
endif()

# A locale that writes a comma for the decimal point. Other systems come with theirs.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    find_program(SINEW_LOCALEDEF localedef REQUIRED)
    add_custom_command(OUTPUT de_DE.UTF-8/LC_NUMERIC COMMAND ${SINEW_LOCALEDEF} -i de_DE -f UTF-8 ./de_DE.UTF-8)
    add_custom_target(sinew_german_locale DEPENDS de_DE.UTF-8/LC_NUMERIC)
    add_dependencies(sinew_io_tests sinew_german_locale)
endif()
