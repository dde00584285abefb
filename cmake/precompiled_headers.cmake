# Parsing Eigen and the standard library takes seconds in every unit. A precompiled header serves only targets with the
# flags that it was made with, so there is one for each family of targets, held by a target that has nothing else.

# sinew_add_precompiled_header(<family> [<further header>...]) makes the holder, sinew_<family>_header, which the caller
# then gives the family's flags. It must define no macro that a member of the family lacks.
function(sinew_add_precompiled_header family)
    set(holder sinew_${family}_header)
    file(CONFIGURE OUTPUT ${holder}.cpp CONTENT "")
    add_library(${holder} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${holder}.cpp)
    sinew_configure_target(${holder})
    target_include_directories(${holder} PRIVATE ${sinew_SOURCE_DIR}/core/include)
    target_link_libraries(${holder} PRIVATE Eigen3::Eigen)
    target_precompile_headers(${holder} PRIVATE <sinew/core/core_model.hpp> <sinew/core/executor.hpp>
        <sinew/core/result.hpp> <sinew/core/scene_data.hpp> <map> <numeric> <set> ${ARGN})
endfunction()

function(sinew_use_precompiled_header target family)
    if(SINEW_PRECOMPILE_HEADERS)
        target_precompile_headers(${target} REUSE_FROM sinew_${family}_header)
        # A header that does not suit a target's flags only costs time.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-error=invalid-pch>)
    endif()
endfunction()

if(NOT SINEW_PRECOMPILE_HEADERS)
    return()
endif()

sinew_add_precompiled_header(runtime)
sinew_configure_library(sinew_runtime_header)
sinew_configure_runtime(sinew_runtime_header)

sinew_add_precompiled_header(library <filesystem>)
sinew_configure_library(sinew_library_header)

sinew_add_precompiled_header(program <filesystem> <iostream> <random>)
sinew_set_optimization(sinew_program_header 1)
