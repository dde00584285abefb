#include "support/fixtures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace sinew::test {
namespace {

constexpr double radiansPerDegree = std::numbers::pi / 180.0;

::testing::AssertionResult numbersNear(const float* actual, const float* expected, int count, float tolerance) {
    for (int index = 0; index < count; ++index) {
        if (!(std::abs(actual[index] - expected[index]) <= tolerance)) {
            return ::testing::AssertionFailure()
                   << ::testing::PrintToString(std::vector<float>(actual, actual + count)) << " is not within "
                   << tolerance << " of " << ::testing::PrintToString(std::vector<float>(expected, expected + count));
        }
    }
    return ::testing::AssertionSuccess();
}

template <typename T>
::testing::AssertionResult itemsNear(std::span<const T> actual, std::span<const T> expected, float tolerance) {
    if (actual.size() != expected.size()) {
        return ::testing::AssertionFailure() << actual.size() << " items in place of " << expected.size();
    }
    for (std::size_t index = 0; index < actual.size(); ++index) {
        if (auto result = isNear(actual[index], expected[index], tolerance); !result) {
            return result << " at item " << index;
        }
    }
    return ::testing::AssertionSuccess();
}

} // namespace

Quaternion turn(float degrees, const Vector3& axis) {
    const double half = degrees * radiansPerDegree / 2.0;
    const Vector3 part = axis.normalized() * static_cast<float>(std::sin(half));
    return {static_cast<float>(std::cos(half)), part.x(), part.y(), part.z()};
}

Quaternion negated(const Quaternion& rotation) {
    return {-rotation.w(), -rotation.x(), -rotation.y(), -rotation.z()};
}

float degreesAboutZ(const Quaternion& rotation) {
    return static_cast<float>(std::remainder(2.0 * std::atan2(rotation.z(), rotation.w()) / radiansPerDegree, 360.0));
}

Matrix3x4 moved(float x, float y, float z) {
    return toMatrix({.translation = {x, y, z}});
}

TrackData slideTrack(std::vector<float> times, const std::vector<float>& xs, std::uint32_t bone,
                     Interpolation interpolation) {
    TrackData track{.bone = bone, .translation = {.times = std::move(times), .interpolation = interpolation}};
    for (const float x : xs) {
        track.translation.values.emplace_back(x, 0.0F, 0.0F);
    }
    return track;
}

TrackData turnTrack(std::vector<float> times, const std::vector<float>& degrees, std::uint32_t bone) {
    TrackData track{.bone = bone, .rotation = {.times = std::move(times)}};
    for (const float angle : degrees) {
        track.rotation.values.push_back(turn(angle));
    }
    return track;
}

AnimationData clipOf(float duration, std::vector<TrackData> tracks, bool closeLoop) {
    return {.name = "clip", .duration = duration, .closeLoop = closeLoop, .tracks = std::move(tracks)};
}

AnimationData holdClip(float x, float duration, std::uint32_t bone) {
    return clipOf(duration, {slideTrack({0.0F}, {x}, bone)});
}

ModelData looseBones(std::size_t count, std::vector<AnimationData> clips) {
    ModelData data{.animations = std::move(clips)};
    for (std::size_t bone = 0; bone < count; ++bone) {
        data.bones.push_back({.name = "bone" + std::to_string(bone), .rest = {.translation = {100.0F, 0.0F, 0.0F}}});
    }
    return data;
}

ModelData boneChain(std::size_t count) {
    ModelData data = looseBones(count);
    data.skins.emplace_back();
    for (std::uint32_t bone = 0; bone < count; ++bone) {
        data.bones[bone].parent = static_cast<std::int32_t>(bone) - 1;
        data.bones[bone].rest.translation = {0.0F, bone == 0 ? 0.0F : 1.0F, 0.0F};
        data.skins[0].joints.push_back({.bone = bone});
        data.skins[0].joints.back().inverseBind(1, 3) = -static_cast<float>(bone);
    }
    return data;
}

SubmeshData submeshOf(std::vector<Vector3> positions, const std::vector<std::vector<Influence>>& influences) {
    SubmeshData submesh{.positions = std::move(positions)};
    submesh.normals.assign(submesh.positions.size(), Vector3::UnitZ());
    for (std::uint32_t vertex = 2; vertex < submesh.positions.size(); ++vertex) {
        submesh.indices.insert(submesh.indices.end(), {vertex - 2, vertex - 1, vertex});
    }
    if (!influences.empty()) {
        submesh.influenceStarts.push_back(0);
    }
    for (const std::vector<Influence>& list : influences) {
        submesh.influences.insert(submesh.influences.end(), list.begin(), list.end());
        submesh.influenceStarts.push_back(static_cast<std::uint32_t>(submesh.influences.size()));
    }
    return submesh;
}

void addStripCollapses(SubmeshData& strip, std::size_t steps) {
    for (std::size_t vertex = strip.positions.size() - steps; vertex < strip.positions.size(); ++vertex) {
        strip.collapses.push_back({static_cast<std::int32_t>(vertex) - 1, 1});
    }
}

std::shared_ptr<const CoreModel> baked(const ModelData& data, const BakeOptions& options) {
    auto core = bake(data, options);
    if (!core) {
        throw std::runtime_error(core.error().message);
    }
    return *core;
}

::testing::AssertionResult isNear(const Vector3& actual, const Vector3& expected, float tolerance) {
    return numbersNear(actual.data(), expected.data(), 3, tolerance);
}

::testing::AssertionResult isNear(const Matrix3x4& actual, const Matrix3x4& expected, float tolerance) {
    return numbersNear(actual.data(), expected.data(), 12, tolerance);
}

::testing::AssertionResult isNear(const Quaternion& actual, const Quaternion& expected, float tolerance) {
    const Quaternion aligned = actual.dot(expected) < 0.0F ? negated(actual) : actual;
    return numbersNear(aligned.coeffs().data(), expected.coeffs().data(), 4, tolerance);
}

::testing::AssertionResult allNear(std::span<const Vector3> actual, std::span<const Vector3> expected,
                                   float tolerance) {
    return itemsNear(actual, expected, tolerance);
}

::testing::AssertionResult allNear(std::span<const Matrix3x4> actual, std::span<const Matrix3x4> expected,
                                   float tolerance) {
    return itemsNear(actual, expected, tolerance);
}

::testing::AssertionResult sameBytes(std::span<const std::byte> actual, std::span<const std::byte> expected) {
    if (actual.size() != expected.size()) {
        return ::testing::AssertionFailure() << actual.size() << " bytes in place of " << expected.size();
    }
    const auto different = std::mismatch(actual.begin(), actual.end(), expected.begin()).first;
    if (different != actual.end()) {
        return ::testing::AssertionFailure() << "byte " << different - actual.begin() << " differs";
    }
    return ::testing::AssertionSuccess();
}

} // namespace sinew::test
