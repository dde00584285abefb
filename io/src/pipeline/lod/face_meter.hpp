#pragma once

#include "pipeline/lod/gap_meter.hpp"
#include "pipeline/lod/nearest_point.hpp"
#include "pipeline/lod/surface_samples.hpp"

namespace sinew::detail {

/// Says how badly simplified faces show a figure's surface. An energy is an area of the picture that is wrong, weighted
/// by how much that kind of fault is noticed.
class FaceMeter {
public:
    /// `faces` are the surface. Gaps are measured up to `reach` and a little beyond.
    FaceMeter(const Figure& figure, const Appearance& appearance, std::span<const Face> faces, float reach);

    /// The face that shows a sample best, and how well. `likely` is tried first. If no face is of the sample's mesh,
    /// the index is their number, and the sample counts as having gone to `last`.
    [[nodiscard]] std::pair<std::size_t, Misfit> fit(const Sample& sample, std::span<const Face> faces,
                                                     std::size_t likely, const Face& last) const;
    /// What is wrong with a face itself, which samples may miss.
    [[nodiscard]] Misfit flawsOf(const Face& face);
    /// The energy of a face that turns over, and so leaves a hole where back faces are culled.
    [[nodiscard]] float foldOf(const Face& before, const Face& after) const;

private:
    [[nodiscard]] NearestPoint<float> nearestTo(const Sample& sample, const Face& face) const;

    const Figure& figure_;
    const Appearance& appearance_;
    GapMeter gaps_;
};

} // namespace sinew::detail
