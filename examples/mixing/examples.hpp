#pragma once

#include <sinew/sinew.hpp>

#include <cstdio>

// One short function for each feature of the mixer. value() aborts with the message if a call fails.
namespace examples {

using namespace sinew;

/// A stick figure 1.8 tall with Mixamo's bone names, y up and facing +z. `size` scales it.
ModelData stickFigure(float size = 1.0F);

// Its clips. The walk lasts 1 s and covers 1.4; the run lasts 0.6 s and covers 2.4.
inline constexpr AnimationId idle{0};
inline constexpr AnimationId walk{1};
inline constexpr AnimationId run{2};
inline constexpr AnimationId wave{3};
inline constexpr AnimationId bow{4};

BoneId boneOf(const Model& model, std::string_view name);
Vector3 positionOf(const Model& model, std::string_view bone);

void layers();
void additive();
void transitions();
void blendSpace();
void events();
void handles();
void rootMotion();
void inverseKinematics();
void offHand();
void tail();
void retargeting();
void rollback();

} // namespace examples
