#pragma once

#include <sinew/core/bake.hpp>

#include <gtest/gtest.h>

#include <limits>

// Small models built by hand, and comparisons that say what differs.

namespace sinew::test {

inline constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

Quaternion turn(float degrees, const Vector3& axis = Vector3::UnitZ());
/// The same rotation, with the other sign.
Quaternion negated(const Quaternion& rotation);
/// From -180 to 180, of a rotation about z.
float degreesAboutZ(const Quaternion& rotation);

Matrix3x4 moved(float x, float y, float z = 0.0F);

/// Keys that move a bone along x.
TrackData slideTrack(std::vector<float> times, const std::vector<float>& xs, std::uint32_t bone = 0,
                     Interpolation interpolation = Interpolation::Linear);
/// Keys that turn a bone about z.
TrackData turnTrack(std::vector<float> times, const std::vector<float>& degrees, std::uint32_t bone = 0);
AnimationData clipOf(float duration, std::vector<TrackData> tracks, bool closeLoop = false);
/// Holds a bone at `x`.
AnimationData holdClip(float x, float duration = 1.0F, std::uint32_t bone = 0);

/// Root bones that rest at x = 100, and no mesh.
ModelData looseBones(std::size_t count, std::vector<AnimationData> clips = {});
/// Each bone rests 1 along y from the one before; the first is at the origin. Skin 0 is over all of them.
ModelData boneChain(std::size_t count);

/// Normals along z, and a strip of triangles. `influences` is empty or has a list for each position.
SubmeshData submeshOf(std::vector<Vector3> positions, const std::vector<std::vector<Influence>>& influences = {});

/// Makes a strip progressive: each of its last `steps` vertices collapses onto the one before, with one triangle.
void addStripCollapses(SubmeshData& strip, std::size_t steps);

/// Throws the error's message, which fails the test, if baking fails.
std::shared_ptr<const CoreModel> baked(const ModelData& data, const BakeOptions& options = {});

// Each of these fails for NaN.
::testing::AssertionResult isNear(const Vector3& actual, const Vector3& expected, float tolerance = 1e-5F);
::testing::AssertionResult isNear(const Matrix3x4& actual, const Matrix3x4& expected, float tolerance = 1e-5F);
/// Either sign will do.
::testing::AssertionResult isNear(const Quaternion& actual, const Quaternion& expected, float tolerance = 1e-5F);
::testing::AssertionResult allNear(std::span<const Vector3> actual, std::span<const Vector3> expected, float tolerance);
::testing::AssertionResult allNear(std::span<const Matrix3x4> actual, std::span<const Matrix3x4> expected,
                                   float tolerance);
::testing::AssertionResult sameBytes(std::span<const std::byte> actual, std::span<const std::byte> expected);

template <typename Left, typename Right>
::testing::AssertionResult sameBits(const Left& actual, const Right& expected) {
    return sameBytes(std::as_bytes(std::span{actual}), std::as_bytes(std::span{expected}));
}

} // namespace sinew::test
