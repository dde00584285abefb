sinew_add_test_library(sinew_fuzz_targets FOLDER harness LIBRARIES sinew_io_test_support sinew::render_software)
sinew_add_tests(mutation FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} WITHOUT harness/.* entry.cpp LIBRARIES sinew_fuzz_targets)

# Compiled in every build, so that it cannot rot.
add_library(sinew_fuzz_entry OBJECT entry.cpp)
sinew_configure_test_target(sinew_fuzz_entry)
target_link_libraries(sinew_fuzz_entry PUBLIC sinew_fuzz_targets)
if(SINEW_BUILD_FUZZER)
    add_executable(sinew_fuzz)
    target_link_libraries(sinew_fuzz PRIVATE sinew_fuzz_entry)
    target_link_options(sinew_fuzz PRIVATE -fsanitize=fuzzer)
endif()
