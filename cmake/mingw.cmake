# Compiles the runtime's static libraries for Windows. Debian has no Highway for MinGW, so only its headers are used,
# and nothing can be linked.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

# Apart from the rest of /usr/include, which is Linux's.
set(sinew_mingw_headers ${CMAKE_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${sinew_mingw_headers})
file(CREATE_LINK /usr/include/hwy ${sinew_mingw_headers}/hwy SYMBOLIC)
if(NOT TARGET hwy::hwy)
    add_library(hwy::hwy INTERFACE IMPORTED)
    set_target_properties(hwy::hwy PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${sinew_mingw_headers})
endif()
