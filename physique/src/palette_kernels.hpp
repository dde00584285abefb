#pragma once

#include "baked/model.hpp"

namespace sinew::detail {

// Each goes to the best kernel for this CPU.
void runLocalToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones);
void runBuildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed);

/// The same in plain C++: the fallback, and the tests' reference.
namespace plain {
void localToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones);
void buildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed);
} // namespace plain

} // namespace sinew::detail
