sinew_add_tests(battle SOURCES battle_test.cpp LIBRARIES sinew_runtime_test_support sinew_battle sinew_stage)

add_test(NAME demo_command COMMAND ${SINEW_PYTHON_WITH_PILLOW} -B ${CMAKE_CURRENT_SOURCE_DIR}/demo_test.py
    $<TARGET_FILE:hero_and_dragon> $<TARGET_FILE:sinew_tool> $<TARGET_EXISTS:sinew_window>)
set_tests_properties(demo_command PROPERTIES TIMEOUT ${sinew_test_seconds})
