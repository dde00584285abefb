#include "skin/skin_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skin/skin_kernels.cpp"
#include <hwy/foreach_target.h>

#include "palette/stores-inl.hpp"
#include "skin/block_matrices-inl.hpp"
#include "skin/line_streamer-inl.hpp"
#include "skin/morphing-inl.hpp"
#include "skin/vertex_stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

enum class Layout : std::uint8_t {
    Packed,     // position, normal, and nothing between vertices
    Streamed,   // the same, past the cache
    Prefetched, // the same, through the cache, which is asked for the lines ahead
    Adjacent,   // position, normal, at any stride
    Apart,
};
enum class Method : std::uint8_t { Linear, NonUniform, DualQuaternion };

constexpr std::size_t packedStride = 2 * sizeof(Vector3);

constexpr bool isPacked(Layout shape) {
    return shape == Layout::Packed || shape == Layout::Streamed || shape == Layout::Prefetched;
}

/// Where the next vertex's attribute goes. One that is not wanted has a null pointer and a stride of 0.
struct Output {
    HWY_INLINE explicit Output(const VertexStream& stream)
        : at(static_cast<std::byte*>(stream.data)), stride(stream.data != nullptr ? stream.stride : 0) {}

    [[nodiscard]] HWY_INLINE std::byte* ahead(std::size_t vertices) const { return at + vertices * stride; }

    std::byte* at;
    std::size_t stride;
};

HWY_INLINE void skinTangents(const Vecs<12>& matrix, const Vecs<4>& source, bool unit, std::byte* to,
                             std::size_t stride) {
    Vecs<3> tangent = transform<false>(matrix, {source[0], source[1], source[2]});
    if (unit) {
        tangent = normalised(tangent);
    }
    storeQuads({tangent[0], tangent[1], tangent[2], hn::Xor(source[3], mirrorSign(matrix))}, to, stride);
}

void skinFewVertices(const SkinJob& job, const SkinRange& range);

/// Holds copies of the job's fields: the compiler must assume that a store of bytes changes anything behind a pointer.
template <Layout Shape, Method How, bool Tangents>
class Skinner {
public:
    static HWY_NOINLINE void run(const SkinJob& job, std::span<const SkinRange> ranges) {
        alignas(64) MorphChunk chunk;
        alignas(64) LineStreamer::Room room;
        Skinner skinner{job, ranges.front().firstVertex, room};
        const std::size_t end = ranges.back().firstVertex + ranges.back().vertexCount;
        for (const SkinRange& range : ranges) {
            // A submesh's first matrix is at the end of a chain of loads, which would each wait for the one before.
            if (&range != &ranges.back()) {
                const SubmeshLayout& next = *std::next(&range)->submesh;
                hwy::Prefetch(next.boneCounts.data());
                hwy::Prefetch(next.slots.data());
            }
            if (Shape != Layout::Streamed && end - range.firstVertex < laneCount) [[unlikely]] {
                skinFewVertices(job, range);
                skinner.advance(range.vertexCount);
            } else {
                skinner.skinRange(range, job.deformation.morphWeights, chunk);
            }
        }
        if constexpr (Shape == Layout::Streamed) {
            skinner.streamer_.finish();
        }
    }

private:
    struct MorphChunk {
        std::array<VertexBlock, chunkBlocks> vertices;
        std::array<TangentBlock, Tangents ? chunkBlocks : 0> tangents;
    };

    HWY_INLINE Skinner(const SkinJob& job, std::size_t firstVertex, LineStreamer::Room& room)
        : palette_(job.deformation.palette.data()), motions_(job.deformation.dualQuaternions.data()),
          unscaled_(job.unscaled), nonUniformScale_(job.deformation.stretched), unit_(job.targets.unitNormals),
          positions_(job.targets.positions), normals_(job.targets.normals), tangents_(job.targets.tangents),
          prefetchDistance_(job.targets.destination == Destination::Cached ? 768 : 3072),
          streamer_(room, positions_.ahead(firstVertex)) {
        if constexpr (Shape != Layout::Streamed) {
            advance(firstVertex);
        }
    }

    HWY_INLINE void advance(std::size_t vertices) {
        if constexpr (Shape == Layout::Streamed) {
            streamer_.advance(vertices * packedStride);
        } else {
            positions_.at += vertices * (isPacked(Shape) ? packedStride : positions_.stride);
            normals_.at = Shape == Layout::Apart ? normals_.ahead(vertices) : nullptr;
            tangents_.at = Tangents ? tangents_.ahead(vertices) : nullptr;
        }
    }

    HWY_INLINE void skinRange(const SkinRange& range, std::span<const float> morphWeights, MorphChunk& chunk) {
        const SubmeshLayout& submesh = *range.submesh;
        const std::size_t total = groupsFor(range.vertexCount);
        const bool morphed = isMorphed(submesh, morphWeights.data());
        startsUnit_ = submesh.unitNormals && !morphed;
        const std::uint32_t* boneCounts = submesh.boneCounts.data();
        const TangentBlock* tangents = submesh.tangents.data();
        BlockBones bones{submesh.slots.data(), submesh.weights.data(), 0};
        std::size_t size = firstBlockSize(submesh.source.size());
        for (std::size_t first = 0; first < total;) {
            const std::span<const VertexBlock> blocks =
                morphed ? morphBlocks(submesh, submesh.blocks.data(), submesh.morphOffsets.data(), morphWeights, first,
                                      std::min(chunkBlocks, total - first), chunk.vertices.data())
                        : submesh.blocks.first(total);
            if (Tangents && morphed) {
                tangents = morphTangents(submesh, morphWeights, first, blocks, chunk.tangents.data());
            }
            first += blocks.size();
            for (const VertexBlock& block : blocks) {
                bones.count = *boneCounts++;
                // The usual layouts get a copy of the code for the usual counts, without loops or selects.
                constexpr bool specialise =
                    How == Method::Linear && Shape != Layout::Streamed && Shape != Layout::Apart;
                if (specialise && bones.count == rigidBlock) {
                    skinBlock(block, tangents, bones, rigidBlock);
                } else if (specialise && bones.count == 2) {
                    skinBlock(block, tangents, bones, 2);
                } else {
                    skinBlock(block, tangents, bones, bones.count);
                }
                advance(std::exchange(size, laneCount));
                tangents += Tangents ? 1 : 0;
            }
        }
    }

    /// Moves `bones` on to the next block's.
    HWY_INLINE void skinBlock(const VertexBlock& block, const TangentBlock* tangents, BlockBones& bones,
                              std::size_t count) {
        // Each submesh is a short run, too short for the processor's own prefetcher to get going.
        if constexpr (Shape != Layout::Prefetched) {
            prefetchAhead<3>(&block, 4 * sizeof(block));
        }
        if constexpr (Shape == Layout::Adjacent || Shape == Layout::Apart) {
            prefetchAhead<4>(positions_.at, 2048, 2 * positions_.stride);
        } else if constexpr (Shape == Layout::Prefetched) {
            prefetchAhead<3>(positions_.at, prefetchDistance_);
        }
        const bool normalises = unit_ && !(count == rigidBlock && startsUnit_ && keepsLengths(bones.slots[0]));
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            skinVector(block, tangents, nextMatrix({bones.slots, bones.weights, count}, lane), normalises, lane);
        }
        bones.slots += std::max<std::size_t>(count, 1);
        bones.weights += count;
    }

    /// A unit normal on one such bone needs no root and no division. Neighbouring blocks mostly have the same bone.
    HWY_INLINE bool keepsLengths(std::uint32_t slot) {
        if (std::exchange(lastSlot_, slot) != slot) {
            lastKeepsLengths_ = isOrthonormal(palette_[slot]);
        }
        return lastKeepsLengths_;
    }

    [[nodiscard]] HWY_INLINE Vecs<12> nextMatrix(const BlockBones& bones, std::size_t lane) const {
        if (How == Method::DualQuaternion && bones.count != rigidBlock) {
            return blendDualQuaternions(palette_, motions_, unscaled_, bones, lane);
        }
        return blendMatrices(palette_, bones, lane);
    }

    /// Writes every lane, so there must be room for them.
    HWY_INLINE void skinVector(const VertexBlock& block, const TangentBlock* tangents, const Vecs<12>& matrix,
                               bool normalises, std::size_t lane) {
        // Positions first: that frees the translation's registers, of which AVX2 has none to spare.
        const Vecs<3> position = transform<true>(matrix, loadRows<3>(block.data(), lane));
        Vecs<3> normal = loadRows<3>(&block[3], lane);
        if (Shape != Layout::Apart || normals_.at != nullptr) {
            const bool nonUniformScale = How == Method::DualQuaternion ? nonUniformScale_ : How == Method::NonUniform;
            normal = nonUniformScale ? transformNormal(matrix, normal) : transform<false>(matrix, normal);
            normal = normalises ? normalised(normal) : normal;
        }
        if constexpr (Shape == Layout::Packed || Shape == Layout::Prefetched) {
            storePacked<Shape == Layout::Prefetched ? 3 : 0>(position, normal, positions_.at + lane * packedStride);
        } else if constexpr (Shape == Layout::Streamed) {
            streamer_.flush();
            storePacked<6>(position, normal, streamer_.next() + lane * packedStride);
        } else if constexpr (Shape == Layout::Adjacent) {
            storeAdjacent(position, normal, positions_.ahead(lane), positions_.stride);
        } else {
            if (positions_.at != nullptr) {
                storeTriples(position, positions_.ahead(lane), positions_.stride);
            }
            if (normals_.at != nullptr) {
                storeTriples(normal, normals_.ahead(lane), normals_.stride);
            }
        }
        if constexpr (Tangents) {
            skinTangents(matrix, loadRows<4>(tangents->data(), lane), unit_, tangents_.ahead(lane), tangents_.stride);
        }
    }

    const Matrix3x4* palette_;
    const DualQuaternion* motions_;
    UnscaledPalette* unscaled_;
    bool nonUniformScale_;
    bool unit_;
    bool startsUnit_ = false; // the present range's normals do
    bool lastKeepsLengths_ = false;
    std::uint32_t lastSlot_ = ~0U;
    Output positions_;
    Output normals_;
    Output tangents_;
    std::size_t prefetchDistance_; // in bytes; memory takes longer to answer than a cache
    LineStreamer streamer_;
};

template <Method How>
void skinRangesBy(const SkinJob& job, std::span<const SkinRange> ranges) {
    const SkinTargets& targets = job.targets;
    const bool adjacent = targets.positions.data != nullptr && targets.normals.stride == targets.positions.stride &&
                          targets.normals.data == elementOf(targets.positions, 0) + sizeof(Vector3);
    if (targets.tangents.data != nullptr) {
        Skinner<Layout::Apart, How, true>::run(job, ranges);
    } else if (How == Method::DualQuaternion || !adjacent || targets.positions.stride != packedStride) {
        (adjacent ? Skinner<Layout::Adjacent, How, false>::run : Skinner<Layout::Apart, How, false>::run)(job, ranges);
    } else if constexpr (How != Method::DualQuaternion) { // which is too slow for the stores to matter
        if (prefersPrefetching()) {
            Skinner<Layout::Prefetched, How, false>::run(job, ranges);
        } else if (targets.destination == Destination::Cached) {
            Skinner<Layout::Packed, How, false>::run(job, ranges);
        } else {
            Skinner<Layout::Streamed, How, false>::run(job, ranges);
        }
    }
}

} // namespace

void skinRanges(const SkinJob& job, std::span<const SkinRange> ranges) {
    if (!job.deformation.dualQuaternions.empty()) {
        skinRangesBy<Method::DualQuaternion>(job, ranges);
    } else if (job.deformation.stretched) {
        skinRangesBy<Method::NonUniform>(job, ranges);
    } else {
        skinRangesBy<Method::Linear>(job, ranges);
    }
}

namespace {

/// Less than a block at the very end goes through the stack, since no later vertex would overwrite its spare lanes.
HWY_NOINLINE void skinFewVertices(const SkinJob& job, const SkinRange& range) {
    if (range.vertexCount == 0) {
        return;
    }
    constexpr std::array<std::pair<VertexStream SkinTargets::*, std::size_t>, 3> attributes{
        {{&SkinTargets::positions, sizeof(Vector3)},
         {&SkinTargets::normals, sizeof(Vector3)},
         {&SkinTargets::tangents, sizeof(Vector4)}}};
    constexpr std::size_t stride = 2 * sizeof(Vector3) + sizeof(Vector4);
    alignas(16) std::array<std::byte, stride * laneCount> room;
    SkinTargets staged = job.targets;
    std::byte* next = room.data();
    for (const auto& [stream, size] : attributes) {
        staged.*stream = {(job.targets.*stream).data != nullptr ? next : nullptr, stride};
        next += size;
    }
    const SkinRange whole{range.submesh, 0, laneCount};
    skinRanges({job.deformation, staged, job.unscaled}, {&whole, 1});
    for (const auto& [stream, size] : attributes) {
        for (std::size_t vertex = 0; vertex < range.vertexCount && (job.targets.*stream).data != nullptr; ++vertex) {
            std::memcpy(elementOf(job.targets.*stream, range.firstVertex + vertex), elementOf(staged.*stream, vertex),
                        size);
        }
    }
}

} // namespace
#else
using plain::skinRanges;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(skinRanges);

void runSkinKernel(const SkinJob& job, std::span<const SkinRange> ranges) {
    HWY_DYNAMIC_DISPATCH(skinRanges)(job, ranges);
}

} // namespace sinew::detail
#endif
