#include "pipeline/lod/surface_meter.hpp"

#include <algorithm>
#include <unordered_map>

namespace sinew::detail {

SurfaceMeter::SurfaceMeter(const Figure& figure, std::vector<Corners> full)
    : figure_(figure), full_(figure, std::move(full)) {
    std::unordered_map<std::uint32_t, std::uint32_t> numbers; // of its own points
    DisjointSets sets{3 * full_.triangles().size()};
    for (const Corners& triangle : full_.triangles()) {
        for (const std::uint32_t point : triangle) {
            const auto [entry, isNew] = numbers.try_emplace(point, numbers.size());
            if (isNew) {
                probes_.push_back({{point, point, point}, entry->second});
            }
            sets.join(entry->second, numbers[triangle[0]]);
        }
        probes_.push_back({triangle, numbers[triangle[0]]});
    }
    std::unordered_map<std::uint32_t, std::uint32_t> pieces;
    for (Probe& probe : probes_) {
        probe.piece = pieces.try_emplace(sets.find(probe.piece), pieces.size()).first->second;
        anchors_.resize(pieces.size(), probe.points[0]);
    }
}

float SurfaceMeter::errorOf(std::vector<Corners> coarse, float least) {
    constexpr float unlimited = 1e6F;
    TriangleTree level{figure_, std::move(coarse)};
    // Only the worst counts, so nearly every search ends at the triangle that served in the pose before.
    Indices forth(probes_.size());
    Indices back(7 * level.triangles().size());
    float worst = least;
    for (std::size_t pose = 0; pose < figure_.poses.size(); ++pose) {
        const auto search = [&](const TriangleTree& tree, const Vector3& place, float most, Indices& hints,
                                std::size_t index) {
            hints[index] = pose == 0 && index > 0 ? hints[index - 1] : hints[index];
            worst = tree.distanceTo(place, worst, most, hints[index]);
        };
        level.setPose(pose);
        full_.setPose(pose);
        // A piece's size is taken from one of its points, so that it does not change as the piece turns.
        std::vector<float> sizes(anchors_.size());
        for (const Probe& probe : probes_) {
            const std::vector<Vector3>& places = figure_.poses[pose];
            sizes[probe.piece] =
                std::max(sizes[probe.piece], (places[probe.points[0]] - places[anchors_[probe.piece]]).norm());
        }
        for (std::size_t index = 0; index < probes_.size(); ++index) {
            const auto [a, b, c] = figure_.placesOf(probes_[index].points, pose);
            search(level, (a + b + c) / 3.0F, sizes[probes_[index].piece], forth, index);
        }
        std::size_t index = 0;
        for (const Corners& triangle : level.triangles()) {
            const auto [a, b, c] = figure_.placesOf(triangle, pose);
            for (const Vector3& place :
                 std::array<Vector3, 7>{a, b, c, (a + b + c) / 3.0F, (a + b) / 2.0F, (b + c) / 2.0F, (c + a) / 2.0F}) {
                search(full_, place, unlimited, back, index++);
            }
        }
    }
    return worst;
}

} // namespace sinew::detail
