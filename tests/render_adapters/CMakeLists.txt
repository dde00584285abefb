# What needs a graphics driver is in system/conformance.
sinew_add_tests(renderer FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} LIBRARIES sinew_render_test_support sinew_test_heap_counter)
target_include_directories(sinew_renderer_tests PRIVATE ${PROJECT_SOURCE_DIR}/render_adapters/software/fixed)
sinew_use_internals(sinew_renderer_tests render_adapters)
# It includes io's headers, but must get the library through the Renderer's.
target_include_directories(sinew_renderer_tests PRIVATE ${PROJECT_SOURCE_DIR}/io/include)

if(SINEW_HAS_GENERAL_REGS_ONLY AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    add_test(NAME FixedPoint.NeedsNoFloatingPointFromElsewhere
        COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:sinew_render_fixed>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_fixed_point.cmake)
endif()
