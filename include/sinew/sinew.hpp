#pragma once

// The whole runtime, and the file readers if they were built.

#include <sinew/core/bake.hpp>
#include <sinew/core/clip_editing.hpp>
#include <sinew/core/cooked.hpp>
#include <sinew/core/model_editing.hpp>
#include <sinew/core/simd.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/lod.hpp>
#include <sinew/instance/model.hpp>
#include <sinew/instance/precise_transform.hpp>
#include <sinew/instance/scene.hpp>
#include <sinew/mixer/blend_space.hpp>
#include <sinew/mixer/play_options.hpp>
#include <sinew/mixer/playhead.hpp>
#include <sinew/mixer/retarget.hpp>
#include <sinew/physique/hardware_model.hpp>
#include <sinew/physique/palette.hpp>
#include <sinew/physique/shaders.hpp>
#include <sinew/version.h>

#if __has_include(<sinew/io/load.hpp>)
#include <sinew/io/formats.hpp>
#include <sinew/io/image.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/paths.hpp>
#include <sinew/io/playback_settings.hpp>
#include <sinew/io/save.hpp>
#include <sinew/io/scene_files.hpp>
#include <sinew/io/texture_animation.hpp>
#endif
