#pragma once

#include "pipeline/lod/figure.hpp"

#include <sinew/io/lod.hpp>

namespace sinew::detail {

/// The levels of one part of a figure, with their errors as shares of its size.
struct PartLevels {
    bool wanted = false; // the others stay as they are
    std::vector<Indices> lists;
    std::vector<float> errors;
};

/// Adds far levels after the last of each wanted part. Parts that share a mesh or a point get them together, with the
/// same errors.
void addFarLevels(const ModelData& data, const Figure& figure, const LodOptions& options,
                  std::vector<PartLevels>& parts);

} // namespace sinew::detail
