sinew_find(fmt::fmt fmt 9)
sinew_find(meshoptimizer::meshoptimizer meshoptimizer)
sinew_find(nlohmann_json::nlohmann_json nlohmann_json 3.11)
sinew_find(pugixml::pugixml pugixml 1.11)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(utf8proc REQUIRED)
find_path(SINEW_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

sinew_add_library(io
    src/formats/cal3d/binary.cpp
    src/formats/cal3d/binary_animation.cpp
    src/formats/cal3d/binary_mesh.cpp
    src/formats/cal3d/config.cpp
    src/formats/cal3d/config_notes.cpp
    src/formats/cal3d/convert_animation.cpp
    src/formats/cal3d/convert_material.cpp
    src/formats/cal3d/convert_mesh.cpp
    src/formats/cal3d/fit.cpp
    src/formats/cal3d/model.cpp
    src/formats/cal3d/write.cpp
    src/formats/cal3d/write_binary.cpp
    src/formats/cal3d/write_mesh.cpp
    src/formats/cal3d/write_rig.cpp
    src/formats/cal3d/write_xml.cpp
    src/formats/cal3d/xml_parts.cpp
    src/formats/cooked/read.cpp
    src/formats/cooked/write.cpp
    src/formats/gltf/accessor.cpp
    src/formats/gltf/clip_units.cpp
    src/formats/gltf/document.cpp
    src/formats/gltf/draco.cpp
    src/formats/gltf/encodings.cpp
    src/formats/gltf/further_clips.cpp
    src/formats/gltf/json.cpp
    src/formats/gltf/json_parser.cpp
    src/formats/gltf/json_text.cpp
    src/formats/gltf/json_value.cpp
    src/formats/gltf/merge_morphs.cpp
    src/formats/gltf/quantized_uvs.cpp
    src/formats/gltf/read.cpp
    src/formats/gltf/read_animation.cpp
    src/formats/gltf/read_material.cpp
    src/formats/gltf/read_mesh.cpp
    src/formats/gltf/read_nodes.cpp
    src/formats/gltf/read_targets.cpp
    src/formats/gltf/read_visibility.cpp
    src/formats/gltf/specular_glossiness.cpp
    src/formats/gltf/winding.cpp
    src/formats/gltf/write.cpp
    src/formats/gltf/write_animation.cpp
    src/formats/gltf/write_material.cpp
    src/formats/gltf/write_mesh.cpp
    src/formats/gltf/write_placement.cpp
    src/formats/mdm/assembler.cpp
    src/formats/mdm/file.cpp
    src/formats/mdm/joint.cpp
    src/formats/mdm/levels.cpp
    src/formats/mdm/library.cpp
    src/formats/mdm/links.cpp
    src/formats/mdm/parse.cpp
    src/formats/mdm/read.cpp
    src/formats/mdm/scene.cpp
    src/formats/mdm/sections.cpp
    src/formats/mdm/simple.cpp
    src/formats/mdm/texture_animation.cpp
    src/formats/mdm/tween.cpp
    src/formats/scene/asset_copy.cpp
    src/formats/scene/asset_options.cpp
    src/formats/scene/cooked_scene.cpp
    src/formats/scene/labels.cpp
    src/formats/scene/load.cpp
    src/formats/scene/read_xml.cpp
    src/formats/scene/renumbering.cpp
    src/formats/scene/write_xml.cpp
    src/formats/scene/xml_format.cpp
    src/image/formats.cpp
    src/image/image.cpp
    src/image/legacy.cpp
    src/image/png_writer.cpp
    src/image/stb.cpp
    src/pipeline/load.cpp
    src/pipeline/load_context.cpp
    src/pipeline/lod.cpp
    src/pipeline/morph_meter.cpp
    src/pipeline/playback_settings.cpp
    src/pipeline/prune.cpp
    src/pipeline/read_model.cpp
    src/pipeline/references.cpp
    src/pipeline/save/check_loading.cpp
    src/pipeline/save/context.cpp
    src/pipeline/save/curves.cpp
    src/pipeline/save/save.cpp
    src/pipeline/save/side_files.cpp
    src/pipeline/save/surfaces.cpp
    src/support/file_system.cpp
    src/support/output_file.cpp
    src/support/paths.cpp
    src/support/system.cpp
    src/support/text.cpp
    src/support/xml.cpp)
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
