# The whole plain path, from skinning to pixels. Where the compiler can forbid floating point, it is built so.
add_library(sinew_render_fixed OBJECT
    fixed/arithmetic.cpp
    fixed/clipping.cpp
    fixed/coverage.cpp
    fixed/interpolator.cpp
    fixed/job.cpp
    fixed/lighting.cpp
    fixed/pixels.cpp
    fixed/skinning.cpp)
sinew_configure_target(sinew_render_fixed)
include(CheckCXXSourceCompiles)
block()
    # Clang 14 knows the flag, but then rejects libstdc++'s headers.
    set(CMAKE_REQUIRED_FLAGS "-mgeneral-regs-only -Werror")
    check_cxx_source_compiles("#include <algorithm>\nint main() {}" SINEW_HAS_GENERAL_REGS_ONLY)
endblock()
if(SINEW_HAS_GENERAL_REGS_ONLY)
    target_compile_options(sinew_render_fixed PRIVATE -mgeneral-regs-only -fno-exceptions -fno-rtti)
endif()
sinew_hide_symbols(sinew_render_fixed)

sinew_add_runtime_library(render_software
    src/adapter.cpp
    src/batch.cpp
    src/instance_conversion.cpp
    src/resources.cpp
    src/state_conversion.cpp
    src/vector_painter.cpp)
if(BUILD_SHARED_LIBS)
    target_sources(sinew_shared PRIVATE $<TARGET_OBJECTS:sinew_render_fixed>)
else()
    target_sources(sinew_render_software PRIVATE $<TARGET_OBJECTS:sinew_render_fixed>)
endif()
target_include_directories(sinew_render_software PRIVATE fixed)
sinew_use_internals(sinew_render_software render_adapters)
target_link_libraries(sinew_render_software PUBLIC sinew_render_adapters)
