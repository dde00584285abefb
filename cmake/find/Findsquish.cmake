include(${CMAKE_CURRENT_LIST_DIR}/sinew-import-library.cmake)
sinew_import_library(squish squish.h)
