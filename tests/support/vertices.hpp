#pragma once

#include <sinew/physique/skinning.hpp>

#include <vector>

namespace sinew::test {

/// Separate, packed streams.
struct Vertices {
    explicit Vertices(std::size_t count = 0) : positions(count, Vector3::Zero()), normals(count, Vector3::Zero()) {}

    [[nodiscard]] SkinTargets targets() {
        return {.positions = {positions.data(), sizeof(Vector3), positions.size()},
                .normals = {normals.data(), sizeof(Vector3), normals.size()},
                .tangents = {tangents.empty() ? nullptr : tangents.data(), sizeof(Vector4), tangents.size()}};
    }

    std::vector<Vector3> positions;
    std::vector<Vector3> normals;
    std::vector<Vector4> tangents; ///< Empty until you resize it.
};

} // namespace sinew::test
