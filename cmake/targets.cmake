# A Highway kernel includes itself once for each CPU, and a single-header library is compiled where its macro says, so
# neither goes into a unity build. Below -O3, GCC keeps a kernel's arrays of vectors in memory, and skins six times slower.
function(sinew_configure_special_sources target)
    get_target_property(sources ${target} SOURCES)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        if(EXISTS ${source})
            file(STRINGS ${source} marks LIMIT_COUNT 1 REGEX "foreach_target\\.h|^#define [A-Z_]+_IMPLEMENTATION")
            if(marks)
                set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
            endif()
            if(marks MATCHES foreach_target AND SINEW_OPTIMIZE_KERNELS)
                set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS ${sinew_kernel_flags})
                # Clang refuses a precompiled header that was made with another alignment.
                if(NOT CMAKE_CXX_FLAGS_${build_type} MATCHES -O3 OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
                    set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
                endif()
            elseif(marks MATCHES _IMPLEMENTATION)
                set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
            endif()
        endif()
    endforeach()
endfunction()

# Every flag here is private, so a host project's own flags stay as they are.
function(sinew_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    sinew_configure_special_sources(${target})
    set(flags ${sinew_language_flags} ${sinew_warning_flags})
    if(SINEW_WARNINGS_AS_ERRORS)
        list(APPEND flags ${sinew_error_flags})
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()

# sinew_find(<target> <package> [oldest version]) leaves the choice to a host project that has the target already.
macro(sinew_find target package)
    if(NOT TARGET ${target})
        # Asked for a version, many packages refuse all of a later major one, as Eigen 5 does.
        find_package(${package} CONFIG REQUIRED)
        if(${package}_VERSION VERSION_LESS "0${ARGN}")
            message(FATAL_ERROR "sinew needs ${package} ${ARGN} or later, but ${${package}_DIR} has ${${package}_VERSION}")
        endif()
    endif()
endmacro()

# Static libraries too, so that they can go into a host's plug-in without adding to its exports.
function(sinew_hide_symbols target)
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(BUILD_SHARED_LIBS)
        target_compile_definitions(${target} PRIVATE SINEW_SHARED SINEW_BUILDING)
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    endif()
endfunction()

function(sinew_configure_shared target)
    set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
        target_link_options(${target} PRIVATE LINKER:--no-undefined
            LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    endif()
endfunction()

# sinew.dll with either compiler. MSVC's linker names further files after it, which would be those of sinew.exe too.
function(sinew_name_dll target)
    set_target_properties(${target} PROPERTIES PREFIX "" PDB_NAME libsinew)
    target_link_options(${target} PRIVATE $<$<BOOL:${MSVC}>:/INCREMENTAL:NO>)
endfunction()

# The parts use each other's private functions, so a shared build has them all in one library.
function(sinew_add_shared_library)
    # Xcode links nothing for a target that has only other targets' objects.
    file(CONFIGURE OUTPUT sinew_shared.cpp CONTENT "")
    add_library(sinew_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/sinew_shared.cpp)
    sinew_configure_shared(sinew_shared)
    set_target_properties(sinew_shared PROPERTIES OUTPUT_NAME sinew EXPORT_NAME shared)
    if(WIN32)
        sinew_name_dll(sinew_shared)
    endif()
    target_compile_features(sinew_shared PUBLIC cxx_std_20)
    target_compile_definitions(sinew_shared INTERFACE SINEW_SHARED)
    target_link_libraries(sinew_shared PUBLIC Eigen3::Eigen)
    set_property(GLOBAL APPEND PROPERTY SINEW_INSTALLED_TARGETS sinew_shared)
endfunction()

# sinew_use_internals(<target> <library>...) lets it include what those libraries share with the project, but not with
# users. Nothing includes from another library's src/.
function(sinew_use_internals target)
    foreach(library IN LISTS ARGN)
        target_include_directories(${target} PRIVATE ${sinew_SOURCE_DIR}/${library}/internal)
    endforeach()
endfunction()

function(sinew_configure_library target)
    sinew_hide_symbols(${target})
    # A host's -ffast-math would remove every check for NaN.
    target_compile_options(${target} PRIVATE ${sinew_strict_math_flags}
        $<$<BOOL:${SINEW_BUILD_FUZZER}>:-fsanitize=fuzzer-no-link>)
endfunction()

# A runtime library fuses a multiply-add only where the source says so. It throws nothing, but is built with exceptions
# so that std::bad_alloc frees what a call has allocated.
function(sinew_configure_runtime target)
    target_compile_options(${target} PRIVATE ${sinew_runtime_flags})
endfunction()

# sinew_add_library(<folder> <sources>...) makes sinew::<folder>, with its public headers in include/. Parts link each
# other as sinew_<folder>.
function(sinew_add_library name)
    set(headers $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    set(public sinew_${name})
    # HeadlessContext stays apart, so that nothing else needs EGL.
    if(BUILD_SHARED_LIBS AND NOT name STREQUAL render_egl)
        add_library(sinew_${name} OBJECT ${ARGN})
        if(XCODE)
            # It renames the objects of sources that share a name, and CMake then does not find them.
            set_target_properties(sinew_${name} PROPERTIES UNITY_BUILD ON)
        endif()
        target_link_libraries(sinew_shared PRIVATE $<BUILD_INTERFACE:sinew_${name}>)
        target_include_directories(sinew_shared INTERFACE ${headers})
        set(public sinew_${name}_api)
        add_library(${public} INTERFACE)
        target_link_libraries(${public} INTERFACE sinew_shared)
    else()
        add_library(sinew_${name} ${ARGN})
        if(BUILD_SHARED_LIBS)
            sinew_configure_shared(sinew_${name})
        endif()
    endif()
    add_library(sinew::${name} ALIAS ${public})
    set_target_properties(${public} PROPERTIES EXPORT_NAME ${name})
    set_property(GLOBAL APPEND PROPERTY SINEW_PARTS ${name})
    set_property(GLOBAL APPEND PROPERTY SINEW_INSTALLED_TARGETS ${public})
    sinew_configure_target(sinew_${name})
    sinew_configure_library(sinew_${name})
    sinew_use_precompiled_header(sinew_${name} library)
    target_include_directories(sinew_${name} PUBLIC ${headers} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/src)
    sinew_use_internals(sinew_${name} core)
endfunction()

# The kernels are compiled for the same CPUs with every version of Highway, which keeps adding its own. They hold
# eight floats, in arrays, so they gain nothing from what came after AVX-512, and cannot use scalable vectors. Twice
# HWY_NEON is NEON without AES, which older versions have no name for.
set(sinew_simd_targets "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_EMU128|HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON|HWY_NEON*2))")

function(sinew_add_runtime_library name)
    sinew_add_library(${name} ${ARGN})
    target_link_libraries(sinew_${name} PRIVATE hwy::hwy)
    target_compile_definitions(sinew_${name} PRIVATE ${sinew_simd_targets})
    sinew_configure_runtime(sinew_${name})
    sinew_use_precompiled_header(sinew_${name} runtime)
endfunction()

# On Windows, a program's arguments and narrow paths are in the ANSI code page unless its manifest says otherwise. The
# libraries do not count on this.
function(sinew_use_utf8 program)
    if(WIN32)
        target_sources(${program} PRIVATE ${sinew_SOURCE_DIR}/cmake/windows/utf8.$<IF:$<BOOL:${MINGW}>,rc,manifest>)
    endif()
endfunction()

function(sinew_add_executable name)
    add_executable(${name} ${ARGN})
    sinew_configure_target(${name})
    sinew_use_utf8(${name})
endfunction()

function(sinew_set_optimization target level)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<AND:$<NOT:$<CONFIG:Debug>>,$<COMPILE_LANGUAGE:CXX>>:-O${level}>)
    endif()
endfunction()

# sinew_limit_optimization(<target> <0|1>) is for programs and their helpers, where compiling takes longer than running.
# Level 0 suits code that runs once, such as a command line's parser. Eigen is unusably slow below level 1.
function(sinew_limit_optimization target level)
    sinew_set_optimization(${target} ${level})
    if(level EQUAL 1)
        sinew_use_precompiled_header(${target} program)
    endif()
endfunction()

function(sinew_add_example name)
    sinew_add_executable(${name} ${ARGN})
    sinew_limit_optimization(${name} 1)
endfunction()

# After this long a test counts as hung. Under a sanitizer, Eigen is up to a hundred times slower.
set(sinew_test_seconds 600)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    set(sinew_test_seconds 3000)
endif()

# sinew_add_example_test(<name> <what the output must match> <command>...)
function(sinew_add_example_test name expected)
    if(SINEW_BUILD_TESTS)
        add_test(NAME Examples.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(Examples.${name} PROPERTIES
            PASS_REGULAR_EXPRESSION "${expected}" FAIL_REGULAR_EXPRESSION "warning" TIMEOUT ${sinew_test_seconds})
    endif()
endfunction()
