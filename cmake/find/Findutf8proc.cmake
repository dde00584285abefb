find_package(utf8proc CONFIG QUIET)
include(${CMAKE_CURRENT_LIST_DIR}/sinew-import-library.cmake)
sinew_import_library(utf8proc utf8proc.h)
