#include "pipeline/lod/gap_meter.hpp"

#include "pipeline/lod/nearest_point.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::detail {

GapMeter::GapMeter(const Figure& figure, const Appearance& appearance, std::span<const Face> faces, float most)
    : figure_(figure), appearance_(appearance), most_(most), surfaces_(figure.parts.back().mesh + 1) {
    std::vector<std::vector<Corners>> byMesh(surfaces_.size());
    for (const Face& face : faces) {
        byMesh[figure.parts[face.part].mesh].push_back(face.points);
        surfaces_[figure.parts[face.part].mesh].faces.push_back(face);
    }
    for (std::size_t mesh = 0; mesh < surfaces_.size(); ++mesh) {
        TriangleTree tree{figure, std::move(byMesh[mesh])};
        for (std::size_t pose = 0; pose < figure.bodyPoses; ++pose) {
            tree.setPose(pose);
            surfaces_[mesh].trees.push_back(tree);
        }
    }
}

float GapMeter::distanceOf(std::uint32_t mesh, std::uint32_t one, std::uint32_t other) {
    constexpr float shortest = 0.02F; // that can span a gap worth a search
    const auto lengthIn = [&](std::size_t pose) {
        return (figure_.poses[pose][one] - figure_.poses[pose][other]).norm();
    };
    const float atRest = lengthIn(0);
    if (atRest < shortest) {
        return 0.0F;
    }
    Surface& surface = surfaces_[mesh];
    const auto [entry, isNew] =
        surface.known.try_emplace(std::uint64_t{std::min(one, other)} << 32U | std::max(one, other));
    if (isNew) {
        std::size_t worst = 0;
        float most = 0.01F * atRest;
        for (std::size_t pose = 1; pose < figure_.bodyPoses; ++pose) {
            if (const float change = std::abs(lengthIn(pose) - atRest); change > most) {
                most = change;
                worst = pose;
            }
        }
        for (const std::size_t pose : {worst, std::size_t{0}}) {
            const Vector3 middle = 0.5F * (figure_.poses[pose][one] + figure_.poses[pose][other]);
            entry->second = surface.trees[pose].distanceTo(middle, std::max(entry->second, 1e-4F), most_, surface.hint);
        }
    }
    return entry->second;
}

const Look* GapMeter::lookUnder(const Face& face) {
    constexpr float smallest = 4e-4F;
    const Triangle corners = figure_.placesOf(face.points, 0);
    if (facingOf(corners).norm() < smallest) {
        return nullptr;
    }
    Corners sorted = face.points;
    std::ranges::sort(sorted);
    Surface& surface = surfaces_[figure_.parts[face.part].mesh];
    const auto [entry, isNew] =
        surface.looks.try_emplace((std::uint64_t{sorted[0]} << 32U | sorted[1]) * 0x9E3779B97F4A7C15U + sorted[2]);
    if (isNew) {
        const Vector3 middle = (corners[0] + corners[1] + corners[2]) / 3.0F;
        static_cast<void>(surface.trees[0].distanceTo(middle, 1e-4F, most_, surface.hint));
        const Face& under = surface.faces[surface.hint];
        entry->second = appearance_.lookAt(under.part, under.vertices,
                                           nearestPoint(figure_.placesOf(under.points, 0), middle).shares);
    }
    return &entry->second;
}

} // namespace sinew::detail
