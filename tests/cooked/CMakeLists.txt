add_library(sinew_cooked_test_support STATIC sample.cpp)
sinew_configure_target(sinew_cooked_test_support)
target_link_libraries(sinew_cooked_test_support PUBLIC sinew_runtime_test_support)

sinew_add_tests(cooked SOURCES annex_test.cpp damage_test.cpp determinism_test.cpp view_test.cpp
    LIBRARIES sinew_cooked_test_support sinew_test_heap_counter)
target_compile_definitions(sinew_cooked_tests PRIVATE SINEW_FIXTURE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
if(TARGET sinew_io)
    target_sources(sinew_cooked_tests PRIVATE files_test.cpp)
    target_link_libraries(sinew_cooked_tests PRIVATE sinew::io)
endif()

sinew_add_executable(sinew_cook_sample cook_sample.cpp)
target_link_libraries(sinew_cook_sample PRIVATE sinew_cooked_test_support)
