set(python ${SINEW_PYTHON_WITH_PILLOW} -B)
sinew_add_example_test(PythonSkinsTheFlag "6 vertices reach y = 0\\.87"
    ${python} examples/python/play.py $<TARGET_FILE:sinew_c_shared> examples/flag/flag.cfg)
add_test(NAME CApi.NullArguments COMMAND ${python} ${PROJECT_SOURCE_DIR}/tests/bindings/null_arguments_test.py
    $<TARGET_FILE:sinew_c_shared> ${PROJECT_SOURCE_DIR}/bindings/include/sinew/sinew.h)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=address)
    # Python itself is not instrumented, and frees little at its exit.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
        OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_tests_properties(Examples.PythonSkinsTheFlag CApi.NullArguments
        PROPERTIES ENVIRONMENT "LD_PRELOAD=${runtime};ASAN_OPTIONS=detect_leaks=0")
endif()

if(TARGET sinew_irrlicht AND TARGET sinew_bare_gles)
    add_test(NAME Examples.Pictures COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/pictures_test.py
        $<TARGET_FILE:sinew_irrlicht> $<TARGET_FILE:sinew_bare_gles> ${PROJECT_SOURCE_DIR}/examples/flag/flag.cfg)
endif()
