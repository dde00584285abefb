find_package(SPNG CONFIG QUIET)
# A static build of libspng has another target, which brings zlib along.
if(TARGET spng::spng_static AND NOT TARGET spng::spng)
    add_library(spng::spng INTERFACE IMPORTED)
    target_link_libraries(spng::spng INTERFACE spng::spng_static)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/sinew-import-library.cmake)
sinew_import_library(spng spng.h)
