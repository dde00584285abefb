find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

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
