#pragma once

#include "base/byte_budget.hpp"

#include <sinew/core/mesh_data.hpp>

namespace sinew::detail {

struct ShadingOptions {
    std::optional<std::uint32_t> tangentUvSet; // for a submesh that names none itself
    bool mirrored = false;                     // by the rest pose, which turns a triangle's front to the other side
};

/// A submesh with all that shading needs.
struct ShadedSubmesh {
    std::optional<SubmeshData> changed;        // none if the source has it all
    std::vector<std::uint32_t> firstCopies;    // as in VertexSplit; empty if no vertex was split
    std::optional<std::uint32_t> tangentUvSet; // if the tangents were made
    std::vector<std::uint32_t>
        derivedTangentTargets; // those whose tangent offsets were made for the source's own tangents
};

inline bool isFlatShaded(const SubmeshData& data) {
    return data.flatShaded && data.normals.empty();
}

/// Makes the normals, the tangents and their morph offsets that a valid submesh lacks.
Result<ShadedSubmesh> completeShading(const SubmeshData& source, const ShadingOptions& options, ByteBudget budget);

} // namespace sinew::detail
