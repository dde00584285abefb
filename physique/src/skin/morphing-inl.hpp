// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_MORPHING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MORPHING_INL
#undef SINEW_MORPHING_INL
#else
#define SINEW_MORPHING_INL
#endif

#include "skin/skin_kernels.hpp"

#include <core/math/vectors-inl.hpp>

#include <algorithm>
#include <array>
#include <bit>

// Blocks are morphed a few at a time into the stack, where the skinning finds them in the nearest cache.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

HWY_INLINE bool isMorphed(const SubmeshLayout& submesh, const float* weights) {
    for (const MorphTarget& target : submesh.morphTargets) {
        if (weights[target.morph] != 0.0F) {
            return true;
        }
    }
    return false;
}

/// The first `Rows` rows of a block, with weighted offsets added. `to` may be `from`.
template <std::size_t Rows>
HWY_INLINE void addOffsets(const Lanes* from, const Lanes* offsets, float weight, Lanes* to) {
    for (std::size_t row = 0; row < Rows; ++row) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            store(hn::MulAdd(load(offsets[row], lane), splat(weight), load(from[row], lane)), to[row], lane);
        }
    }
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

/// Consecutive blocks of a submesh, which are all at rest or all morphed.
struct BlockRun {
    const VertexBlock* vertices;
    const TangentBlock* tangents;
    std::size_t count;
    bool morphed;
};

/// Gives a submesh's blocks in order: those that no morph moves where they lie, and the others from a chunk of its own.
template <Attributes Morphed>
class Morpher {
public:
    /// Some target must have a weight. Only the first `blocks` are wanted.
    HWY_NOINLINE void start(const SubmeshLayout& submesh, const float* weights, std::size_t blocks) {
        submesh_ = &submesh;
        weights_ = weights;
        blocks_ = blocks;
        chunkEnd_ = 0;
        nextMoved_ = 0;
        active_ = 0;
        others_ = submesh.morphTargets;
        for (; !others_.empty() && active_ < cursors_.size(); others_ = others_.subspan(1)) {
            const MorphTarget& target = others_.front();
            cursors_[active_] = {weights[target.morph], target.first, target.end};
            active_ += weights[target.morph] != 0.0F ? 1 : 0;
        }
    }

    /// The run that starts at `first`, where the last one ended. It is good until the next call.
    HWY_NOINLINE BlockRun next(std::size_t first) {
        if (first >= chunkEnd_) {
            if (first < nextMoved_) {
                return atRest(first, nextMoved_ - first);
            }
            morphChunk(first);
        }
        const std::size_t index = first - chunkFirst_;
        const std::uint64_t ahead = moved_ >> index;
        if (ahead % 2 == 0) {
            return atRest(first, ahead == 0 ? nextMoved_ - first : static_cast<std::size_t>(std::countr_zero(ahead)));
        }
        return {&vertices_[index], tangents_.data() + (hasTangents ? index : 0),
                static_cast<std::size_t>(std::countr_one(ahead)), true};
    }

private:
    static constexpr bool hasTangents = Morphed == Attributes::Tangents;
    static constexpr std::size_t chunkBlocks = hasTangents ? 40 : 64; // which fill well under half the nearest cache

    /// What is left of a target.
    struct Cursor {
        float weight;
        std::uint32_t entry;
        std::uint32_t end;
    };

    [[nodiscard]] HWY_INLINE BlockRun atRest(std::size_t first, std::size_t count) const {
        return {&submesh_->blocks[first], hasTangents ? &submesh_->tangents[first] : nullptr, count, false};
    }

    HWY_INLINE void morphChunk(std::size_t first) {
        chunkFirst_ = first;
        chunkEnd_ = std::min(first + chunkBlocks, blocks_);
        nextMoved_ = blocks_;
        moved_ = 0;
        for (Cursor& cursor : std::span{cursors_}.first(active_)) {
            addTarget(cursor);
        }
        for (const MorphTarget& target : others_) {
            if (weights_[target.morph] != 0.0F) {
                Cursor cursor{weights_[target.morph],
                              static_cast<std::uint32_t>(firstMorphEntry(*submesh_, target, first)), target.end};
                addTarget(cursor);
            }
        }
        if constexpr (hasTangents) {
            for (std::uint64_t left = moved_; left != 0; left &= left - 1) {
                finishTangents(static_cast<std::size_t>(std::countr_zero(left)));
            }
        }
    }

    /// The first target to move a block reads it where it rests, so nothing is copied.
    HWY_INLINE void addTarget(Cursor& cursor) {
        const auto [weight, firstEntry, endEntry] = cursor;
        const std::size_t first = chunkFirst_;
        const std::size_t end = chunkEnd_;
        const std::uint32_t* movedBlocks = submesh_->morphBlocks.data();
        const VertexBlock* rest = &submesh_->blocks[first];
        const VertexBlock* offsets = submesh_->morphOffsets.data();
        const bool movesTangents = hasTangents && !submesh_->morphTangents.empty();
        std::uint64_t moved = moved_;
        std::size_t entry = firstEntry;
        for (; entry < endEntry && movedBlocks[entry] < end; ++entry) {
            const std::size_t index = movedBlocks[entry] - first;
            const bool again = (moved >> index) % 2 != 0;
            moved |= std::uint64_t{1} << index;
            addOffsets<Morphed == Attributes::Positions ? 3 : 6>((again ? vertices_.data() : rest)[index].data(),
                                                                 offsets[entry].data(), weight,
                                                                 vertices_[index].data());
            if (movesTangents) {
                addOffsets<3>((again ? tangents_.data() : &submesh_->tangents[first])[index].data(),
                              submesh_->morphTangents[entry].data(), weight, tangents_[index].data());
            }
        }
        moved_ = moved;
        cursor.entry = static_cast<std::uint32_t>(entry);
        if (entry < endEntry) {
            nextMoved_ = std::min<std::size_t>(nextMoved_, movedBlocks[entry]);
        }
    }

    HWY_INLINE void finishTangents(std::size_t index) {
        const TangentBlock& rest = submesh_->tangents[chunkFirst_ + index];
        const TangentBlock& summed = submesh_->morphTangents.empty() ? rest : tangents_[index];
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            storeRows(rotateTangents(loadRows<3>(summed.data(), lane), loadRows<3>(&vertices_[index][3], lane),
                                     loadRows<3>(rest.data(), lane),
                                     loadRows<3>(&submesh_->blocks[chunkFirst_ + index][3], lane)),
                      tangents_[index].data(), lane);
        }
        tangents_[index][3] = rest[3];
    }

    // Nothing is initialised before start(), since most calls morph nothing.
    alignas(64) std::array<VertexBlock, chunkBlocks> vertices_;
    std::array<TangentBlock, hasTangents ? chunkBlocks : 0> tangents_;
    std::array<Cursor, 128> cursors_;     // of the first targets that have a weight
    std::size_t active_;                  // how many of those there are
    std::span<const MorphTarget> others_; // the targets after them, which are searched for each chunk
    const SubmeshLayout* submesh_;
    const float* weights_;
    std::size_t blocks_;
    std::size_t chunkFirst_;
    std::size_t chunkEnd_;
    std::size_t nextMoved_; // no block from chunkEnd_ up to this one is moved
    std::uint64_t moved_;   // a bit for each block of the chunk
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
