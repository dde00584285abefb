# Builds and installs static libraries of sinew's dependencies, from the sources that build.py has put into SOURCES.
cmake_minimum_required(VERSION 3.25)
project(sinew_dependencies C)
include(ExternalProject)

function(build name)
    ExternalProject_Add(${name} SOURCE_DIR ${SOURCES}/${name} CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE}
        -DSINEW_DEPENDENCIES=${SINEW_DEPENDENCIES} -DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX}
        -DCMAKE_INSTALL_LIBDIR:STRING=lib -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON
        -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF ${ARGN})
endfunction()

build(highway -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF)
build(googletest)
build(fmtlib -DFMT_DOC=OFF -DFMT_TEST=OFF)
build(meshoptimizer)
build(utf8proc)
build(pugixml)
build(libsquish -DBUILD_SQUISH_WITH_OPENMP=OFF -DBUILD_SQUISH_WITH_SSE2=OFF)
build(libjpeg-turbo -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF)

# These have no CMake files that install a static library alone. libspng takes zlib into itself.
file(GLOB zlib_sources ${SOURCES}/zlib/*.c)
list(FILTER zlib_sources EXCLUDE REGEX "/gz[a-z]+\\.c$")
add_library(spng STATIC ${SOURCES}/libspng/spng/spng.c ${zlib_sources})
target_include_directories(spng PRIVATE ${SOURCES}/zlib)
target_compile_definitions(spng PRIVATE SPNG_STATIC SPNG_DISABLE_OPT)
set(gif_sources dgif_lib.c egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)
list(TRANSFORM gif_sources PREPEND ${SOURCES}/giflib/)
add_library(gif STATIC ${gif_sources})
set_target_properties(spng gif PROPERTIES POSITION_INDEPENDENT_CODE ON)
install(TARGETS spng gif)
install(FILES ${SOURCES}/libspng/spng/spng.h ${SOURCES}/giflib/gif_lib.h TYPE INCLUDE)
