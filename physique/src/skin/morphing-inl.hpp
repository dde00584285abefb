// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_MORPHING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MORPHING_INL
#undef SINEW_MORPHING_INL
#else
#define SINEW_MORPHING_INL
#endif

#include "skin/skin_kernels.hpp"

#include <core/math/vectors-inl.hpp>

// Blocks are morphed a few at a time into the stack, where the skinning finds them in the nearest cache.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

inline constexpr std::size_t chunkBlocks = 48;

HWY_INLINE bool isMorphed(const SubmeshLayout& submesh, const float* weights) {
    for (const MorphTarget& target : submesh.morphTargets) {
        if (weights[target.morph] != 0.0F) {
            return true;
        }
    }
    return false;
}

/// `count` of the blocks, from `first` on, with the targets' offsets added: in `chunk` if any moves them, or else where
/// they are.
template <typename Block, typename Offsets>
HWY_NOINLINE std::span<const Block> morphBlocks(const SubmeshLayout& submesh, const Block* all, const Offsets* offsets,
                                                std::span<const float> weights, std::size_t first, std::size_t count,
                                                Block* chunk) {
    std::span<const Block> blocks{all + first, count};
    const std::uint32_t* moved = submesh.morphBlocks.data();
    for (const MorphTarget target : submesh.morphTargets) {
        if (weights[target.morph] == 0.0F) {
            continue;
        }
        const Vec weight = splat(weights[target.morph]);
        for (std::size_t entry = firstMorphEntry(submesh, target, first);
             entry < target.end && moved[entry] < first + count; ++entry) {
            if (blocks.data() != chunk) [[unlikely]] {
                std::copy(blocks.begin(), blocks.end(), chunk);
                blocks = {chunk, count};
            }
            Block& block = chunk[moved[entry] - first];
            for (std::size_t row = 0; row < std::tuple_size_v<Offsets>; ++row) {
                for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                    store(hn::MulAdd(load(offsets[entry][row], lane), weight, load(block[row], lane)), block[row],
                          lane);
                }
            }
        }
    }
    return blocks;
}

/// Offsets that are summed leave a tangent out of the morphed surface. This moves it back, along the line halfway
/// between the old normal and the new. A tangent without offsets thereby takes the normal's shortest rotation, and one
/// that no morph touches keeps its bits.
HWY_INLINE Vecs<3> rotateTangents(const Vecs<3>& tangent, const Vecs<3>& normal, const Vecs<3>& restTangent,
                                  const Vecs<3>& restNormal) {
    const Vec ratio = hn::Sqrt(dot(normal, normal) / hn::Max(dot(restNormal, restNormal), splat(1e-30F)));
    Vecs<3> halfway{};
    for (std::size_t row = 0; row < 3; ++row) {
        halfway[row] = hn::MulAdd(restNormal[row], ratio, normal[row]);
    }
    const Vec excess = dot(normal, tangent) - dot(restNormal, restTangent);
    const Vec share = excess / hn::Max(dot(normal, halfway), splat(minAlignment));
    Vecs<3> rotated{};
    for (std::size_t row = 0; row < 3; ++row) {
        rotated[row] = hn::NegMulAdd(halfway[row], share, tangent[row]);
    }
    return rotated;
}

/// The tangents for `blocks`, which morphBlocks() gave from `first` on.
static HWY_NOINLINE HWY_MAYBE_UNUSED const TangentBlock*
morphTangents(const SubmeshLayout& submesh, std::span<const float> weights, std::size_t first,
              std::span<const VertexBlock> blocks, TangentBlock* chunk) {
    const TangentBlock* rest = &submesh.tangents[first];
    if (blocks.data() == &submesh.blocks[first]) {
        return rest;
    }
    const TangentBlock* summed = submesh.morphTangents.empty()
                                     ? rest
                                     : morphBlocks(submesh, submesh.tangents.data(), submesh.morphTangents.data(),
                                                   weights, first, blocks.size(), chunk)
                                           .data();
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            storeRows(rotateTangents(loadRows<3>(summed[block].data(), lane), loadRows<3>(&blocks[block][3], lane),
                                     loadRows<3>(rest[block].data(), lane),
                                     loadRows<3>(&submesh.blocks[first + block][3], lane)),
                      chunk[block].data(), lane);
        }
        chunk[block][3] = rest[block][3];
    }
    return chunk;
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
