find_package(unofficial-libsquish CONFIG QUIET) # vcpkg's
if(TARGET unofficial::libsquish::squish AND NOT TARGET squish::squish)
    add_library(squish::squish INTERFACE IMPORTED)
    target_link_libraries(squish::squish INTERFACE unofficial::libsquish::squish)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/sinew-import-library.cmake)
sinew_import_library(squish squish.h)
