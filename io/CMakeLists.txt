sinew_find(fmt::fmt fmt 9)
sinew_find(meshoptimizer::meshoptimizer meshoptimizer)
sinew_find(nlohmann_json::nlohmann_json nlohmann_json 3.11)
sinew_find(pugixml::pugixml pugixml 1.11)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(utf8proc REQUIRED)
find_path(SINEW_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

sinew_add_library(io
    src/cal3d/binary.cpp
    src/cal3d/binary_animation.cpp
    src/cal3d/binary_mesh.cpp
    src/cal3d/config.cpp
    src/cal3d/config_notes.cpp
    src/cal3d/convert_animation.cpp
    src/cal3d/convert_material.cpp
    src/cal3d/convert_mesh.cpp
    src/cal3d/fit.cpp
    src/cal3d/model.cpp
    src/cal3d/write.cpp
    src/cal3d/write_binary.cpp
    src/cal3d/write_mesh.cpp
    src/cal3d/write_rig.cpp
    src/cal3d/write_xml.cpp
    src/cal3d/xml_parts.cpp
    src/cooked/read.cpp
    src/cooked/write.cpp
    src/file_system.cpp
    src/gltf/accessor.cpp
    src/gltf/clip_units.cpp
    src/gltf/document.cpp
    src/gltf/draco.cpp
    src/gltf/encodings.cpp
    src/gltf/further_clips.cpp
    src/gltf/json.cpp
    src/gltf/json_parser.cpp
    src/gltf/json_text.cpp
    src/gltf/json_value.cpp
    src/gltf/merge_morphs.cpp
    src/gltf/quantized_uvs.cpp
    src/gltf/read.cpp
    src/gltf/read_animation.cpp
    src/gltf/read_material.cpp
    src/gltf/read_mesh.cpp
    src/gltf/read_nodes.cpp
    src/gltf/read_targets.cpp
    src/gltf/read_visibility.cpp
    src/gltf/specular_glossiness.cpp
    src/gltf/winding.cpp
    src/gltf/write.cpp
    src/gltf/write_animation.cpp
    src/gltf/write_material.cpp
    src/gltf/write_mesh.cpp
    src/gltf/write_placement.cpp
    src/image/formats.cpp
    src/image/image.cpp
    src/image/legacy.cpp
    src/image/png_writer.cpp
    src/image/stb.cpp
    src/load.cpp
    src/load_context.cpp
    src/lod.cpp
    src/mdm/assembler.cpp
    src/mdm/file.cpp
    src/mdm/joint.cpp
    src/mdm/levels.cpp
    src/mdm/library.cpp
    src/mdm/links.cpp
    src/mdm/parse.cpp
    src/mdm/read.cpp
    src/mdm/scene.cpp
    src/mdm/sections.cpp
    src/mdm/simple.cpp
    src/mdm/texture_animation.cpp
    src/mdm/tween.cpp
    src/morph_meter.cpp
    src/paths.cpp
    src/playback_settings.cpp
    src/prune.cpp
    src/read_model.cpp
    src/references.cpp
    src/save/check_loading.cpp
    src/save/context.cpp
    src/save/curves.cpp
    src/save/output_file.cpp
    src/save/save.cpp
    src/save/side_files.cpp
    src/save/surfaces.cpp
    src/scene/asset_copy.cpp
    src/scene/asset_options.cpp
    src/scene/cooked_scene.cpp
    src/scene/labels.cpp
    src/scene/load.cpp
    src/scene/read_xml.cpp
    src/scene/renumbering.cpp
    src/scene/write_xml.cpp
    src/scene/xml_format.cpp
    src/system.cpp
    src/text.cpp
    src/xml.cpp)
# Sums in stb overflow on damaged images.
set_source_files_properties(src/image/stb.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-fwrapv>)
target_include_directories(sinew_io SYSTEM PRIVATE ${SINEW_STB_INCLUDE_DIR})
target_link_libraries(sinew_io PUBLIC sinew_core PRIVATE fmt::fmt pugixml::pugixml utf8proc::utf8proc)
target_link_libraries(sinew_io PRIVATE meshoptimizer::meshoptimizer $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

option(SINEW_USE_DRACO "Read Draco-compressed glTF, if the library is found" ON)
if(SINEW_USE_DRACO)
    find_package(draco QUIET)
endif()
if(SINEW_USE_DRACO AND TARGET draco::draco)
    target_link_libraries(sinew_io PRIVATE draco::draco)
    target_compile_definitions(sinew_io PRIVATE SINEW_HAS_DRACO)
else()
    message(STATUS "sinew: built without Draco, so glTF files that need it will be refused")
endif()
