find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME Docs.LinksLeadSomewhere COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py
    ${PROJECT_SOURCE_DIR})

# The manual's code is compiled with the tests, but never linked.
if(TARGET sinew_render_egl)
    file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
    add_custom_command(OUTPUT snippets.cpp DEPENDS extract_snippets.py ${pages}
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/extract_snippets.py snippets.cpp ${pages})
    add_library(sinew_doc_snippets OBJECT snippets.cpp)
    target_include_directories(sinew_doc_snippets PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(sinew_doc_snippets PRIVATE sinew::sinew sinew::c sinew::render_software sinew::render_egl)
    target_compile_options(sinew_doc_snippets PRIVATE -O0 -Werror=unused-result)
    set_target_properties(sinew_doc_snippets PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
endif()

find_program(SINEW_DOXYGEN doxygen)
if(SINEW_DOXYGEN)
    add_test(NAME Docs.ReferenceBuildsWithoutWarnings COMMAND ${SINEW_DOXYGEN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
