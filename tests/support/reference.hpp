#pragma once

#include "support/vertices.hpp"

#include <sinew/mixer/sampling.hpp>

// The pipeline again, slowly and in double precision, straight from ModelData. It calls nothing in the library.

namespace sinew::test::reference {

/// Each bone's model-space transform under these layers, rounded to floats at the end. With none, the rest pose.
/// Throws for a layer that is not a Mix layer of the default group.
std::vector<Matrix3x4> bones(const ModelData& data, std::span<const Layer> layers = {});

/// The data with these weights, by MorphId, worked into its positions and normals.
ModelData morphed(ModelData data, std::span<const float> weights);

enum class Normals : std::uint8_t {
    Blended,      ///< By the vertex's blended matrix, as in Cal3D.
    Perpendicular ///< By its inverse transpose.
};

/// All meshes' vertices in the order of the data, with unit normals.
Vertices skin(const ModelData& data, std::span<const Matrix3x4> bones, Normals normals = Normals::Blended);

/// Of the rest pose's bounds: those of the skin, or of the bones if there is no vertex.
float restDiagonal(const ModelData& data);

/// The greatest distance between two poses at the bones' origins and at the tips of axes this long.
float boneDistance(std::span<const Matrix3x4> first, std::span<const Matrix3x4> second, float axisLength);

/// The greatest distance between two lists of points; infinite if one is NaN or their sizes differ.
float pointDistance(std::span<const Vector3> first, std::span<const Vector3> second);

} // namespace sinew::test::reference
