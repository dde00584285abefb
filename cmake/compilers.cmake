# What sinew asks of a compiler, in the two dialects: MSVC's, which clang-cl speaks too, and that of GCC and of every
# other Clang, Apple's among them. All of it is private to sinew's targets.
if(MSVC)
    # Without /utf-8, sources are read in the ANSI code page. Eigen's and Highway's templates need /bigobj.
    set(sinew_language_flags /utf-8 /permissive- /bigobj /EHsc /Zc:__cplusplus
        -D_CRT_SECURE_NO_WARNINGS -D_CRT_NONSTDC_NO_WARNINGS)
    # C4251 and C4275 are about the members and bases of exported classes, and C4068 and C5030 about hints to GCC.
    set(sinew_warning_flags /W3 /wd4068 /wd4251 /wd4275 /wd5030)
    set(sinew_error_flags /WX)
    # Since Visual Studio 2022, this fuses no multiply-add either.
    set(sinew_strict_math_flags /fp:precise)
    set(sinew_runtime_flags "")
    set(sinew_kernel_flags "")
    set(sinew_wrapping_flags "")
    if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
        set(sinew_runtime_flags /clang:-ffp-contract=off)
        set(sinew_wrapping_flags /clang:-fwrapv)
    elseif(MSVC_VERSION LESS 1930)
        message(FATAL_ERROR "sinew needs Visual Studio 2022 or later")
    else()
        list(APPEND sinew_language_flags /Zc:preprocessor)
    endif()
    return()
endif()

set(sinew_language_flags "")
# Option structs are meant to be filled in part, hence no warning for missing initialisers.
set(sinew_warning_flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers)
set(sinew_error_flags -Werror)
set(sinew_strict_math_flags -fno-fast-math)
set(sinew_runtime_flags -fno-rtti -ffp-contract=off -fno-math-errno)
# Aligned, so that a kernel's speed does not depend on what the linker puts before it.
set(sinew_kernel_flags -O3 -falign-functions=64)
set(sinew_wrapping_flags -fwrapv)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__i386__ "" SINEW_IS_X86_32)
if(SINEW_IS_X86_32)
    # The x87 unit keeps more digits in a register than in memory, so that a float may differ from its own copy.
    list(APPEND sinew_language_flags -msse2 -mfpmath=sse)
endif()

if(MINGW)
    list(APPEND sinew_language_flags -Wa,-mbig-obj)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # On Windows, GCC spills AVX vectors with aligned moves to a stack that it has not aligned (its bug 54412).
        list(APPEND sinew_language_flags -Wa,-muse-unaligned-vector-move)
    endif()
endif()
