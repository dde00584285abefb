include(CMakeDependentOption)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake/find)

sinew_find(fmt::fmt fmt 9)
sinew_find(FastFloat::fast_float FastFloat)
sinew_find(meshoptimizer::meshoptimizer meshoptimizer)
sinew_find(nlohmann_json::nlohmann_json nlohmann_json 3.11)
find_package(utf8proc REQUIRED)
find_path(SINEW_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

sinew_add_library(io)
target_include_directories(sinew_io SYSTEM PRIVATE ${SINEW_UTFCPP_INCLUDE_DIR})
target_link_libraries(sinew_io PUBLIC sinew_core PRIVATE fmt::fmt meshoptimizer::meshoptimizer utf8proc::utf8proc
    $<BUILD_INTERFACE:FastFloat::fast_float> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Fixed units, so that which sources are compiled together does not depend on which formats are on.
set_target_properties(sinew_io PROPERTIES UNITY_BUILD_MODE GROUP)

# sinew_io_sources(<unit of a unity build> <folder of src/> <files>...)
function(sinew_io_sources unit folder)
    list(TRANSFORM ARGN PREPEND src/${folder}/)
    target_sources(sinew_io PRIVATE ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${unit})
endfunction()

# sinew_format_option(<NAME> <description> [<condition>]) makes the option SINEW_FORMAT_<NAME>. The header
# format_options.hpp has a macro of that name, which is 0 or 1.
set(format_macros "#pragma once\n")
macro(sinew_format_option name description)
    cmake_dependent_option(SINEW_FORMAT_${name} "${description}" ON "1;${ARGN}" OFF)
    string(APPEND format_macros "#define SINEW_FORMAT_${name} $<BOOL:${SINEW_FORMAT_${name}}>\n")
endmacro()

sinew_io_sources(common support file_system.cpp output_file.cpp paths.cpp system.cpp text.cpp)
if(WIN32)
    sinew_io_sources(windows support system_windows.cpp) # apart, for the sake of its macros
else()
    sinew_io_sources(common support system_posix.cpp)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
        # Otherwise stat() and readdir() fail on a file system whose inode numbers have 64 bits.
        target_compile_definitions(sinew_io PRIVATE _FILE_OFFSET_BITS=64)
    endif()
endif()
sinew_io_sources(common support/json parser.cpp reader.cpp writer.cpp)
sinew_io_sources(common pipeline asset_options.cpp formats.cpp load.cpp load_context.cpp load_scene.cpp prune.cpp
    read_model.cpp references.cpp)
sinew_io_sources(lod pipeline/lod appearance.cpp face_meter.cpp far_levels.cpp far_simplifier.cpp figure.cpp
    figure_finder.cpp gap_meter.cpp generate.cpp morph_meter.cpp near_levels.cpp poses.cpp silhouettes.cpp
    surface_meter.cpp surface_samples.cpp triangle_tree.cpp)
sinew_io_sources(write_scenes pipeline playback_settings.cpp)
sinew_io_sources(write_models pipeline/save check_loading.cpp context.cpp curves.cpp save.cpp side_files.cpp
    surfaces.cpp)
sinew_io_sources(common image image.cpp pcx.cpp raw.cpp recognise.cpp)
# A format that is off is still recognised, so that the error can name it.
sinew_io_sources(common formats table.cpp cal3d/recognise.cpp cooked/recognise.cpp gltf/recognise.cpp mdm/recognise.cpp
    scene/recognise.cpp)

sinew_format_option(CAL3D "Read and write Cal3D, which needs pugixml")
if(SINEW_FORMAT_CAL3D)
    sinew_io_sources(read_cal3d_mdm formats/cal3d binary.cpp binary_animation.cpp binary_mesh.cpp config.cpp
        convert_animation.cpp convert_material.cpp convert_mesh.cpp fit.cpp model.cpp xml_parts.cpp)
    sinew_io_sources(write_models formats/cal3d config_notes.cpp write.cpp write_binary.cpp write_mesh.cpp write_rig.cpp
        write_xml.cpp)
endif()

sinew_format_option(COOKED "Read and write .sinew files")
if(SINEW_FORMAT_COOKED)
    sinew_io_sources(common formats/cooked read.cpp)
    sinew_io_sources(write_models formats/cooked write.cpp)
endif()

sinew_format_option(GLTF "Read and write glTF")
cmake_dependent_option(SINEW_USE_DRACO "Read Draco-compressed glTF, if the library is found" ON SINEW_FORMAT_GLTF OFF)
if(SINEW_FORMAT_GLTF)
    sinew_io_sources(read_gltf formats/gltf accessor.cpp additional_clips.cpp clip_units.cpp document.cpp draco.cpp
        encodings.cpp merge_morphs.cpp quantized_uvs.cpp read.cpp read_animation.cpp read_material.cpp read_mesh.cpp
        read_nodes.cpp read_targets.cpp read_visibility.cpp specular_glossiness.cpp winding.cpp)
    sinew_io_sources(write_models formats/gltf write.cpp write_animation.cpp write_material.cpp write_mesh.cpp
        write_placement.cpp)
    if(SINEW_USE_DRACO)
        find_package(draco QUIET)
    endif()
    if(SINEW_USE_DRACO AND TARGET draco::draco)
        target_link_libraries(sinew_io PRIVATE draco::draco)
        target_compile_definitions(sinew_io PRIVATE SINEW_HAS_DRACO)
    else()
        message(STATUS "sinew: built without Draco, so glTF files that need it will be refused")
    endif()
endif()

sinew_format_option(MDM "Read Mobile Dragon's files")
if(SINEW_FORMAT_MDM)
    sinew_io_sources(read_cal3d_mdm formats/mdm assembler.cpp codec.cpp file.cpp joint.cpp levels.cpp library.cpp
        links.cpp parse.cpp read.cpp scene.cpp sections.cpp simple.cpp texture_animation.cpp tween.cpp)
endif()

# A scene keeps its own meshes as .sinew files.
sinew_format_option(SCENE "Read and write scene XML and .sinew scenes, which needs pugixml" SINEW_FORMAT_COOKED)
if(SINEW_FORMAT_SCENE)
    sinew_io_sources(write_scenes formats/scene asset_copy.cpp cooked_scene.cpp labels.cpp read_xml.cpp renumbering.cpp
        write_xml.cpp)
endif()

if(SINEW_FORMAT_CAL3D OR SINEW_FORMAT_SCENE)
    sinew_find(pugixml::pugixml pugixml 1.11)
    sinew_io_sources(common support xml.cpp)
    target_link_libraries(sinew_io PRIVATE pugixml::pugixml)
endif()

sinew_format_option(DDS "Decode DXT images, which needs libsquish")
if(SINEW_FORMAT_DDS)
    find_package(squish REQUIRED)
    sinew_io_sources(common image dds.cpp)
    target_link_libraries(sinew_io PRIVATE squish::squish)
endif()

sinew_format_option(PNG "Decode and encode PNG, which needs libspng")
if(SINEW_FORMAT_PNG)
    find_package(spng REQUIRED)
    sinew_io_sources(common image png.cpp)
    target_link_libraries(sinew_io PRIVATE spng::spng)
endif()

sinew_format_option(JPEG "Decode JPEG, which needs libjpeg-turbo")
if(SINEW_FORMAT_JPEG)
    find_package(JPEG REQUIRED)
    sinew_io_sources(common image jpeg.cpp)
    target_link_libraries(sinew_io PRIVATE JPEG::JPEG)
endif()

sinew_format_option(TGA_BMP "Decode TGA and BMP, which needs stb")
if(SINEW_FORMAT_TGA_BMP)
    find_path(SINEW_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
    target_sources(sinew_io PRIVATE src/image/tga_bmp.cpp)
    target_include_directories(sinew_io SYSTEM PRIVATE ${SINEW_STB_INCLUDE_DIR})
    # Sums in stb overflow on damaged images.
    set_source_files_properties(src/image/tga_bmp.cpp PROPERTIES
        SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${sinew_wrapping_flags}")
endif()

file(GENERATE OUTPUT generated/format_options.hpp CONTENT "${format_macros}")
target_include_directories(sinew_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
