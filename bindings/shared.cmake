# Other languages load a shared library, so a static build wraps the C API in one, which exports nothing else. It has
# the name of a shared build's library, and the version of the C API's binary interface.
file(CONFIGURE OUTPUT shared.cpp CONTENT "")
add_library(sinew_c_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/shared.cpp)
add_library(sinew::c_shared ALIAS sinew_c_shared)
set_target_properties(sinew_c_shared PROPERTIES
    OUTPUT_NAME sinew EXPORT_NAME c_shared SOVERSION 0 INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(sinew_c_shared INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
set_property(GLOBAL APPEND PROPERTY SINEW_INSTALLED_TARGETS sinew_c_shared)

file(READ include/sinew/sinew.h header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/sinew/sinew.h)
string(REGEX MATCHALL "\nSINEW_C_API [^(]*\\(" functions "${header}")
list(TRANSFORM functions REPLACE ".*[ *\n](sinew_[a-z0-9_]+)\\($" "\\1")

set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports)
if(WIN32)
    # Naming a function here also takes it from the static library.
    list(JOIN functions "\n" lines)
    file(CONFIGURE OUTPUT ${exports}.def CONTENT "EXPORTS\n${lines}\n")
    target_sources(sinew_c_shared PRIVATE ${exports}.def)
    target_link_libraries(sinew_c_shared PRIVATE sinew_c)
    sinew_name_dll(sinew_c_shared)
    if(MINGW)
        # A host in another language has no DLL of GCC's.
        target_link_options(sinew_c_shared PRIVATE -static)
    endif()
    return()
endif()

target_link_libraries(sinew_c_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,sinew_c>)
if(APPLE)
    list(JOIN functions "\n_" lines)
    file(CONFIGURE OUTPUT ${exports} CONTENT "_${lines}\n")
    target_link_options(sinew_c_shared PRIVATE LINKER:-exported_symbols_list,${exports})
else()
    file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${functions}; local: *; };\n")
    target_link_options(sinew_c_shared PRIVATE LINKER:--version-script=${exports})
endif()
set_property(TARGET sinew_c_shared PROPERTY LINK_DEPENDS ${exports})
