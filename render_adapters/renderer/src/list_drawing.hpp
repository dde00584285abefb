#pragma once

#include "character_drawing.hpp"
#include "geometry_drawing.hpp"

#include <sinew/instance/draw_list.hpp>

namespace sinew::detail {

/// Queues what a Scene's query found. The queue itself joins the nodes that share a mesh.
Result<void> drawList(const DrawList& list, DrawContext& context, GeometryDrawing& geometry,
                      CharacterDrawing& characters);

} // namespace sinew::detail
