#pragma once

#include "peers/ozz_rig.hpp"

#include <map>

namespace sinew::bench {

/// Where the first vertex's attributes go; null for those that are not wanted.
struct OzzTargets {
    std::size_t stride = 0;
    float* positions = nullptr;
    float* normals = nullptr;
    float* tangents = nullptr;
};

/// Vertices grouped by their number of influences, since ozz has a loop for each.
class OzzMesh {
public:
    explicit OzzMesh(std::span<const RigVertex> vertices);

    /// For each vertex that skin() writes, its index in those that were given.
    [[nodiscard]] std::span<const std::size_t> sourceVertices() const { return sourceVertices_; }

    /// Normals and tangents take the `inverseTransposes`, unless those are empty.
    void skin(std::span<const Float4x4> palette, std::span<const Float4x4> inverseTransposes,
              const OzzTargets& targets) const;

private:
    struct Part {
        std::vector<float> positions;
        std::vector<float> normals;
        std::vector<float> tangents;
        std::vector<std::uint16_t> slots;
        std::vector<float> weights; // ozz infers each vertex's last
    };

    std::map<std::size_t, Part> parts_; // by influence count
    std::vector<std::size_t> sourceVertices_;
};

/// `rig` must outlive the runner.
std::unique_ptr<Runner> makeOzzSkinner(const Rig& rig, const Skinning& skinning);

} // namespace sinew::bench
