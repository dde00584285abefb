find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME Docs.LinksLeadSomewhere COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py
    ${PROJECT_SOURCE_DIR})

# sinew_add_snippets(<target> <folder of context.hpp> <pattern of pages>...) compiles the pages' C and C++ blocks with
# the tests. They are never linked.
function(sinew_add_snippets target context)
    file(GLOB pages CONFIGURE_DEPENDS ${ARGN})
    add_custom_command(OUTPUT ${target}.cpp DEPENDS extract_snippets.py ${pages}
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/extract_snippets.py ${target}.cpp ${pages})
    add_library(${target} OBJECT ${target}.cpp)
    target_include_directories(${target} PRIVATE ${context})
    target_link_libraries(${target} PRIVATE sinew::sinew sinew::c sinew::render_software sinew::render_egl)
    target_compile_options(${target} PRIVATE -O0 -Werror=unused-result)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
endfunction()

if(TARGET sinew_render_egl)
    sinew_add_snippets(sinew_doc_snippets ${CMAKE_CURRENT_SOURCE_DIR}
        ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
    # A program that follows a released manual must keep compiling. These copies are never edited.
    set(released ${PROJECT_SOURCE_DIR}/tests/stored/manual-0.1)
    sinew_add_snippets(sinew_released_snippets ${released} ${released}/*.md)
endif()

find_program(SINEW_DOXYGEN doxygen)
if(SINEW_DOXYGEN)
    add_test(NAME Docs.ReferenceBuildsWithoutWarnings COMMAND ${SINEW_DOXYGEN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
