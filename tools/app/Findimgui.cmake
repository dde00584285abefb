# Makes imgui::imgui, with SDL2's backend. Dear ImGui has no build of its own, so each packager lays it out otherwise:
# vcpkg and conda-forge give a CMake package, and Debian puts the backends' headers in a folder of their own.
find_package(imgui CONFIG QUIET)
if(TARGET imgui::imgui)
    return()
endif()

find_path(imgui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_path(imgui_BACKEND_DIR NAMES imgui_impl_sdl2.h imgui_impl_sdl.h
    HINTS ${imgui_INCLUDE_DIR} PATH_SUFFIXES backends NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_library(imgui_LIBRARY imgui)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(imgui REQUIRED_VARS imgui_LIBRARY imgui_INCLUDE_DIR imgui_BACKEND_DIR)
if(imgui_FOUND)
    add_library(imgui::imgui UNKNOWN IMPORTED)
    set_target_properties(imgui::imgui PROPERTIES
        IMPORTED_LOCATION ${imgui_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES "${imgui_INCLUDE_DIR};${imgui_BACKEND_DIR}")
    # Debian's takes its font rasteriser from the system's stb.
    find_library(imgui_STB_LIBRARY stb)
    if(imgui_STB_LIBRARY)
        target_link_libraries(imgui::imgui INTERFACE ${imgui_STB_LIBRARY})
    endif()
endif()
