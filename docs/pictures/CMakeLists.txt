# `cmake --build build --target manual_pictures` renders docs/images again. No other target needs these.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sinew_add_executable(sinew_pictures ${sources})
sinew_limit_optimization(sinew_pictures 0)
set_target_properties(sinew_pictures PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(sinew_pictures PRIVATE sinew_battle sinew_app)

add_custom_target(manual_pictures
    COMMAND sinew_pictures figures
    COMMAND ${SINEW_PYTHON_WITH_PILLOW} ${CMAKE_CURRENT_SOURCE_DIR}/caption.py figures
        ${PROJECT_SOURCE_DIR}/docs/images)
