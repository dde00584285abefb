find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_test(NAME command_line
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.py $<TARGET_FILE:sinew_tool>)

if(TARGET sinew_stage)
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
    get_target_property(has_viewer sinew_tool SINEW_HAS_VIEWER)
    if(has_viewer AND TARGET sinew_render_gles)
        add_test(NAME viewer COMMAND ${SINEW_PYTHON_WITH_PILLOW} -B ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.py
            $<TARGET_FILE:sinew_tool>)
        set_tests_properties(viewer PROPERTIES TIMEOUT ${sinew_test_seconds})
    endif()
endif()

sinew_add_tests(tools SOURCES progress_lines_test.cpp LIBRARIES sinew::core)
target_include_directories(sinew_tools_tests PRIVATE ${PROJECT_SOURCE_DIR}/tools)

# sinew_add_corpus_test(<name> <arguments of check-corpus>...) holds the command against answers from other programs.
function(sinew_add_corpus_test name)
    add_test(NAME corpus_${name}
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/corpus_test.py
            ${SINEW_ASSETS_DIR} $<TARGET_FILE:sinew_tool> ${ARGN})
    set_tests_properties(corpus_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT ${sinew_test_seconds})
endfunction()

sinew_add_corpus_test(cal3d cal3d)
sinew_add_corpus_test(gltf gltf)
sinew_add_corpus_test(mdm mdm)
sinew_add_corpus_test(mdm_via_glb mdm --via glb)
sinew_add_corpus_test(gltf_via_glb gltf --via glb)
sinew_add_corpus_test(cally_via_glb cal3d --only cally/ --via glb)
sinew_add_corpus_test(paladin_via_glb cal3d --only paladin/ --via glb)
sinew_add_corpus_test(via_sinew cal3d gltf --via sinew)
