find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_test(NAME command_line
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.py $<TARGET_FILE:sinew_tool>)

if(TARGET sinew_app)
    # A sanitizer reserves more address space than this allows.
    if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
        add_test(NAME limits COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/limits_test.py $<TARGET_FILE:sinew_tool>)
    endif()
    # The first Python on the path may be one without the system's packages.
    function(sinew_python_has_pillow result python)
        execute_process(COMMAND ${python} -c "import PIL.Image" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(failed)
            set(${result} FALSE PARENT_SCOPE)
        endif()
    endfunction()
    find_program(SINEW_PYTHON_WITH_PILLOW python3 VALIDATOR sinew_python_has_pillow REQUIRED)
    add_test(NAME render_command COMMAND ${SINEW_PYTHON_WITH_PILLOW} -B ${CMAKE_CURRENT_SOURCE_DIR}/render_test.py
        $<TARGET_FILE:sinew_tool> software $<$<TARGET_EXISTS:sinew_render_egl>:gles> COMMAND_EXPAND_LISTS)
    if(TARGET sinew_viewer AND TARGET sinew_render_gles)
        add_test(NAME viewer COMMAND ${SINEW_PYTHON_WITH_PILLOW} -B ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.py
            $<TARGET_FILE:sinew_tool>)
        set_tests_properties(viewer PROPERTIES TIMEOUT ${sinew_test_seconds})
    endif()
endif()
