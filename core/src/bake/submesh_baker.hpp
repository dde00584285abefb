#pragma once

#include "bake/slot_weights.hpp"
#include "bake/surface/shading.hpp"
#include "baked/archive.hpp"

namespace sinew::detail {

/// What a submesh adds to its mesh's annex, in baked order.
struct SubmeshAnnex {
    std::vector<TangentOffsetBlock> morphTangents;
    std::vector<std::uint32_t> derivedTangentTargets;
    std::vector<std::uint32_t> origins;
    std::vector<std::uint32_t> firstCopies;
    std::vector<ClothCopy> clothCopies;
    std::uint32_t sourceCollapses = 0;
    bool flatShaded = false;
    std::int32_t tangentUvSet = -1;
    std::string_view extras;
    std::vector<AttributeData> attributes;

    [[nodiscard]] bool empty() const;
    /// Of its large arrays.
    [[nodiscard]] std::size_t byteSize() const;
    /// All but the attributes, which come first in the annex.
    void write(Writer& writer) const;
};

/// Writes one SubmeshLayout. `weights` are those of the shaded vertices.
SubmeshAnnex bakeSubmesh(const SubmeshData& source, const ShadedSubmesh& shaded, const SlotWeights& weights,
                         Writer& writer);

} // namespace sinew::detail
