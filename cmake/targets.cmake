# A Highway kernel includes itself once for each CPU, and a single-header library is compiled where its macro says.
function(sinew_keep_out_of_unity_build target)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        if(EXISTS ${source})
            file(STRINGS ${source} marks LIMIT_COUNT 1 REGEX "foreach_target\\.h|^#define [A-Z_]+_IMPLEMENTATION")
            if(marks)
                set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
            endif()
        endif()
    endforeach()
endfunction()

# Every flag here is private, so a host project's own flags stay as they are.
function(sinew_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    sinew_keep_out_of_unity_build(${target})
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        # Option structs are meant to be filled in part, hence no warning for missing initialisers.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
            $<$<BOOL:${SINEW_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
endfunction()

# sinew_add_library(<folder> <sources>...) makes sinew::<folder>, with its public headers in include/.
function(sinew_add_library name)
    add_library(sinew_${name} ${ARGN})
    add_library(sinew::${name} ALIAS sinew_${name})
    sinew_configure_target(sinew_${name})
    target_include_directories(sinew_${name}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/src)
endfunction()

# A runtime library also sees core's baked layouts, and fuses a multiply-add only where the source says so.
function(sinew_add_runtime_library name)
    sinew_add_library(${name} ${ARGN})
    target_include_directories(sinew_${name} PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
    target_link_libraries(sinew_${name} PRIVATE hwy::hwy)
    # Kernels keep vectors in arrays, which scalable ones cannot be; SSSE3 would gain little over the plain path.
    target_compile_definitions(sinew_${name} PRIVATE
        "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(sinew_${name} PRIVATE -fno-exceptions -fno-rtti -ffp-contract=off -fno-math-errno)
    endif()
endfunction()

function(sinew_add_executable name)
    add_executable(${name} ${ARGN})
    sinew_configure_target(${name})
endfunction()
