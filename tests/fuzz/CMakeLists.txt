add_library(sinew_fuzz_targets STATIC exercise.cpp seeds.cpp targets.cpp)
sinew_configure_target(sinew_fuzz_targets)
target_link_libraries(sinew_fuzz_targets
    PUBLIC sinew_export_test_support sinew_io_test_support sinew_mdm_test_support sinew::render_software)
target_compile_definitions(sinew_fuzz_targets PRIVATE SINEW_FIXTURE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/../cooked")

sinew_add_tests(mutation SOURCES mutation_test.cpp LIBRARIES sinew_fuzz_targets)

# Compiled in every build, so that it cannot rot.
add_library(sinew_fuzz_entry OBJECT entry.cpp)
sinew_configure_target(sinew_fuzz_entry)
target_link_libraries(sinew_fuzz_entry PUBLIC sinew_fuzz_targets)
if(SINEW_BUILD_FUZZER)
    add_executable(sinew_fuzz)
    target_link_libraries(sinew_fuzz PRIVATE sinew_fuzz_entry)
    target_link_options(sinew_fuzz PRIVATE -fsanitize=fuzzer)
endif()
