sinew_add_runtime_library(core
    src/bake/bake.cpp
    src/bake/cloth_baker.cpp
    src/bake/figures.cpp
    src/bake/joining.cpp
    src/bake/lod_schedule.cpp
    src/bake/mesh_baker.cpp
    src/bake/skeleton_baker.cpp
    src/bake/submesh_baker.cpp
    src/bake/surface/cloth_seams.cpp
    src/bake/surface/cloth_surface.cpp
    src/bake/surface/morph_offsets.cpp
    src/bake/surface/normals.cpp
    src/bake/surface/shading.cpp
    src/bake/surface/tangent_groups.cpp
    src/bake/surface/tangents.cpp
    src/bake/surface/vertex_split.cpp
    src/bake/vertex_order.cpp
    src/baked/bindings.cpp
    src/baked/bone_pairs.cpp
    src/baked/lod.cpp
    src/baked/mask.cpp
    src/baked/mesh.cpp
    src/baked/mesh_to_data.cpp
    src/baked/metadata.cpp
    src/baked/model.cpp
    src/baked/pose.cpp
    src/baked/rest_bounds.cpp
    src/baked/shortcuts.cpp
    src/baked/skeleton.cpp
    src/base/allocator.cpp
    src/base/checksum.cpp
    src/base/executor.cpp
    src/base/message.cpp
    src/base/result.cpp
    src/base/simd.cpp
    src/clip/animation.cpp
    src/clip/checks.cpp
    src/clip/cues.cpp
    src/clip/decoder.cpp
    src/clip/encoder.cpp
    src/clip/error_meter.cpp
    src/clip/source.cpp
    src/clip/stream_fitter.cpp
    src/clip/to_data.cpp
    src/cooked/check_annex.cpp
    src/cooked/check_lod.cpp
    src/cooked/check_mesh.cpp
    src/cooked/container.cpp
    src/cooked/cooked.cpp
    src/data/clip_editing/additive.cpp
    src/data/clip_editing/masks.cpp
    src/data/hierarchy.cpp
    src/data/keys.cpp
    src/data/mesh_transform.cpp
    src/data/model_editing.cpp
    src/data/ranges.cpp
    src/data/root_motion/exact_clip.cpp
    src/data/root_motion/extraction.cpp
    src/data/root_motion/heading.cpp
    src/data/root_motion/travel_survey.cpp
    src/data/validate.cpp
    src/data/validate_mesh.cpp
    src/math/camera.cpp
    src/math/cofactors.cpp
    src/math/math.cpp
    src/math/shapes.cpp
    src/math/travel.cpp
    src/math/trigonometry.cpp
    src/scene/baked_scene.cpp
    src/scene/core_scene.cpp
    src/scene/flatten.cpp
    src/scene/flatten_losses.cpp
    src/scene/mesh_gatherer.cpp
    src/scene/validate_scene.cpp)
target_link_libraries(sinew_core PUBLIC Eigen3::Eigen PRIVATE Threads::Threads)

# Only xxHash's header is used, so any architecture's will do, and an installed sinew does not need it.
find_path(SINEW_XXHASH_INCLUDE_DIR xxhash.h REQUIRED CMAKE_FIND_ROOT_PATH_BOTH
    DOC "The folder of xxhash.h (Debian: libxxhash-dev)")
mark_as_advanced(SINEW_XXHASH_INCLUDE_DIR)
# A copy apart from its neighbours, which in a cross build may be the headers of the host's C library.
configure_file(${SINEW_XXHASH_INCLUDE_DIR}/xxhash.h xxhash/xxhash.h COPYONLY)
target_include_directories(sinew_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/xxhash)
