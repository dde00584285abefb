#include "skin/skin_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skin/skin_kernels.cpp"
#include <hwy/foreach_target.h>

#include "skin/block_matrices-inl.hpp"
#include "skin/morphing-inl.hpp"
#include "skin/rigid_bones-inl.hpp"
#include "skin/vertex_writers-inl.hpp"

#include <core/base/prefetch.hpp>

#include <cstring>
#include <type_traits>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

enum class Method : std::uint8_t { Linear, NonUniform, DualQuaternion };

void skinFewVertices(const SkinJob& job, const SkinRange& range);

/// Holds copies of the job's fields: the compiler must assume that a store of bytes changes anything behind a pointer.
template <typename Writer, Method How>
class Skinner {
public:
    /// `room` is whatever else the writer is made from.
    template <typename... Room>
    static HWY_NOINLINE void run(const SkinJob& job, std::span<const SkinRange> ranges, Room&... room) {
        constexpr bool streams = std::is_same_v<Writer, StreamingWriter>;
        Morpher<Writer::attributes> morpher;
        RigidBones bones;
        bones.clear();
        const std::size_t first = ranges.front().firstVertex;
        const std::size_t end = ranges.back().firstVertex + ranges.back().vertexCount;
        Skinner skinner{job, Writer{job.targets, first, room...}, bones, end - first};
        for (const SkinRange& range : ranges) {
            // A submesh's first matrix is at the end of a chain of loads, which would each wait for the one before.
            if (&range != &ranges.back()) {
                const SubmeshLayout& next = *std::next(&range)->submesh;
                hwy::Prefetch(next.boneCounts.data());
                hwy::Prefetch(next.slots.data());
            }
            if (!streams && end - range.firstVertex < laneCount) [[unlikely]] {
                skinFewVertices(job, range);
                skinner.writer_.advance(range.vertexCount);
            } else {
                skinner.skinRange(range, job.deformation.morphWeights.data(), morpher);
            }
        }
        if constexpr (streams) {
            skinner.writer_.finish();
        }
    }

private:
    static constexpr bool hasNormals = Writer::attributes >= Attributes::Normals;
    static constexpr bool hasTangents = Writer::attributes == Attributes::Tangents;

    HWY_INLINE Skinner(const SkinJob& job, const Writer& writer, RigidBones& bones, std::size_t vertices)
        : palette_(job.deformation.palette.data()), motions_(job.deformation.dualQuaternions.data()),
          unscaled_(job.unscaled), nonUniformScale_(job.deformation.stretched), unit_(wantsUnitDirections(job.targets)),
          writer_(writer), bones_(bones) {
        const std::span<const Matrix3x4> palette = job.deformation.palette;
        const bool pays = palette.size() >= laneCount && vertices >= 8 * palette.size();
        const bool needsLengths = hasNormals && (unit_ || hasNonUniformScale());
        const PaletteSurvey found =
            (hasTangents || needsLengths) && pays ? survey(palette, hasTangents, needsLengths) : PaletteSurvey{};
        mayMirror_ = hasTangents && How == Method::Linear && !found.mirrorsNone;
        ordinary_ = (!hasTangents || found.mirrorsNone) && (!needsLengths || found.keepsLengths);
    }

    [[nodiscard]] HWY_INLINE bool hasNonUniformScale() const {
        return How == Method::DualQuaternion ? nonUniformScale_ : How == Method::NonUniform;
    }

    HWY_INLINE void skinRange(const SkinRange& range, const float* morphWeights, Morpher<Writer::attributes>& morpher) {
        const SubmeshLayout& submesh = *range.submesh;
        const std::size_t total = groupsFor(range.vertexCount);
        const bool morphed = isMorphed(submesh, morphWeights);
        if (morphed) [[unlikely]] {
            morpher.start(submesh, morphWeights, total);
        }
        counts_ = submesh.boneCounts.data();
        slots_ = submesh.slots.data();
        weights_ = submesh.weights.data();
        blockSize_ = firstBlockSize(submesh.source.size());
        for (std::size_t first = 0; first < total;) {
            const BlockRun run =
                morphed ? morpher.next(first) : BlockRun{submesh.blocks.data(), submesh.tangents.data(), total, false};
            first += run.count;
            skinRun(run, !unit_ || (submesh.unitNormals && !run.morphed));
        }
    }

    /// The baker puts blocks with equal numbers of bones together, and the usual numbers get a loop of their own.
    /// `startsUnit` says that the directions have unit length before they are skinned, or that any length will do.
    HWY_INLINE void skinRun(const BlockRun& run, bool startsUnit) {
        vertices_ = run.vertices;
        tangents_ = run.tangents;
        const bool ordinary = !hasNormals || (ordinary_ && startsUnit);
        const std::uint32_t* end = counts_ + run.count;
        while (counts_ != end) {
            if (*counts_ == rigidBlock && ordinary) {
                skinOrdinaryBlocks(end);
            } else if (*counts_ == rigidBlock) {
                do {
                    skinRigidBlock(startsUnit);
                } while (++counts_ != end && *counts_ == rigidBlock);
            } else if (How != Method::DualQuaternion && *counts_ == 2 && !mayMirror_) {
                do {
                    skinBlendedBlock<How != Method::Linear>(2);
                } while (++counts_ != end && *counts_ == 2);
            } else if (How == Method::Linear && !hasTangents && *counts_ == 3) {
                do {
                    skinBlendedBlock<true>(3);
                } while (++counts_ != end && *counts_ == 3);
            } else {
                do {
                    skinBlendedBlock<true>(*counts_);
                } while (++counts_ != end && *counts_ > 2);
            }
        }
    }

    /// Rigid blocks that need nothing but their matrix. Positions alone leave enough registers to keep a matrix for as
    /// long as the bone is the same.
    HWY_INLINE void skinOrdinaryBlocks(const std::uint32_t* end) {
        do {
            const std::uint32_t slot = *slots_;
            const Vecs<12> matrix = splatMatrix(elementsOf(palette_[slot]));
            do {
                prefetch();
                for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                    finishVector(matrix, lane, splat(0.0F), RigidBone::Lengths::Kept, 1.0F,
                                 [&](const Vecs<3>& normal) HWY_ATTR { return transform<false>(matrix, normal); });
                }
                nextBlock();
                ++slots_;
                ++counts_;
            } while (!hasNormals && counts_ != end && *counts_ == rigidBlock && *slots_ == slot);
        } while (counts_ != end && *counts_ == rigidBlock);
    }

    HWY_INLINE void skinRigidBlock(bool startsUnit) {
        prefetch();
        const std::uint32_t slot = *slots_++;
        const RigidBone& bone = bones_.find<hasTangents>(palette_, slot, unit_, hasNonUniformScale());
        const float* elements = elementsOf(palette_[slot]);
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const Vecs<12> matrix = splatMatrix(elements);
            finishVector(matrix, lane, splat(hasTangents ? bone.mirrorSign : 0.0F),
                         startsUnit ? bone.lengths : RigidBone::Lengths::Unknown, bone.inverseScale,
                         [&](const Vecs<3>& normal) HWY_ATTR {
                             return transform<false>(splatMatrix(How == Method::Linear ? elements : bone.forNormals),
                                                     normal);
                         });
        }
        nextBlock();
    }

    template <bool MayMirror>
    HWY_INLINE void skinBlendedBlock(std::size_t count) {
        prefetch();
        const BlockBones bones{slots_, weights_, count};
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const Vecs<12> matrix = How == Method::DualQuaternion
                                        ? blendDualQuaternions(palette_, motions_, unscaled_, bones, lane)
                                        : blendMatrices(palette_, bones, lane);
            finishVector(matrix, lane, MayMirror ? mirrorSign(matrix) : splat(0.0F),
                         unit_ ? RigidBone::Lengths::Unknown : RigidBone::Lengths::Kept, 1.0F,
                         [&](const Vecs<3>& normal) HWY_ATTR {
                             return hasNonUniformScale() ? transformNormal(matrix, normal)
                                                         : transform<false>(matrix, normal);
                         });
        }
        slots_ += count;
        weights_ += count;
        nextBlock();
    }

    /// Skins one vector of the next block by these matrices, and writes it. `lengths` is what they do to directions.
    template <typename SkinNormal>
    HWY_INLINE void finishVector(const Vecs<12>& matrix, std::size_t lane, Vec sign, RigidBone::Lengths lengths,
                                 const float& inverseScale, const SkinNormal& skinNormal) {
        // Positions first: that frees the translation's registers, of which AVX2 has none to spare.
        const Vecs<3> position = transform<true>(matrix, loadRows<3>(vertices_->data(), lane));
        if constexpr (hasNormals) {
            Vecs<3> normal = skinNormal(loadRows<3>(&(*vertices_)[3], lane));
            Vecs<3> tangent{};
            if constexpr (hasTangents) {
                tangent = transform<false>(matrix, loadRows<3>(tangents_->data(), lane));
            }
            if (lengths != RigidBone::Lengths::Kept) {
                const bool known = lengths == RigidBone::Lengths::Scaled;
                const Vec ofNormal = known ? splat(inverseScale) : splat(1.0F) / hn::Sqrt(squaredLength(normal));
                const Vec ofTangent = known ? splat(inverseScale) : splat(1.0F) / hn::Sqrt(squaredLength(tangent));
                for (std::size_t row = 0; row < 3; ++row) {
                    normal[row] = normal[row] * ofNormal;
                    tangent[row] = tangent[row] * ofTangent;
                }
            }
            if constexpr (hasTangents) {
                writer_.write(lane, position, normal,
                              Vecs<4>{tangent[0], tangent[1], tangent[2], hn::Xor(load((*tangents_)[3], lane), sign)});
            } else {
                writer_.write(lane, position, normal);
            }
        } else {
            writer_.write(lane, position);
        }
    }

    HWY_INLINE void prefetch() const {
        // Each submesh is a short run, too short for the processor's own prefetcher to get going.
        if constexpr (hasNormals && !std::is_same_v<Writer, TightWriter<true>>) {
            prefetchAhead<3>(vertices_, 4 * sizeof(VertexBlock));
        }
        writer_.prefetch();
    }

    HWY_INLINE void nextBlock() {
        ++vertices_;
        tangents_ += hasTangents ? 1 : 0;
        writer_.advance(std::exchange(blockSize_, laneCount));
    }

    const Matrix3x4* palette_;
    const DualQuaternion* motions_;
    UnscaledPalette* unscaled_;
    bool nonUniformScale_;
    bool unit_;
    bool mayMirror_; // without mirrors and non-uniform scale, only a blend of three bones can turn inside out
    bool ordinary_;  // a single bone needs nothing but its matrix
    Writer writer_;
    RigidBones& bones_;

    // The next block.
    const VertexBlock* vertices_ = nullptr;
    const TangentBlock* tangents_ = nullptr;
    const std::uint32_t* counts_ = nullptr;
    const std::uint32_t* slots_ = nullptr;
    const Lanes* weights_ = nullptr;
    std::size_t blockSize_ = 0;
};

/// Whether each vertex has its position, its normal and any tangent in a row.
bool isInterleaved(const SkinTargets& targets) {
    const auto follows = [](const VertexStream& stream, const VertexStream& before, std::size_t bytes) {
        return before.data != nullptr && stream.stride == before.stride && stream.data == elementOf(before, 0) + bytes;
    };
    return follows(targets.normals, targets.positions, sizeof(Vector3)) &&
           (targets.tangents.data == nullptr ||
            follows(targets.tangents, targets.normals, normalBytes(targets.directionFormat)));
}

template <Method How, Attributes Written>
void skinWithDirections(const SkinJob& job, std::span<const SkinRange> ranges) {
    const SkinTargets& targets = job.targets;
    if (isInterleaved(targets) && targets.directionFormat == DirectionFormat::Float) {
        // Dual quaternions are too slow for the finer points of the stores to matter.
        if constexpr (How != Method::DualQuaternion && Written == Attributes::Normals) {
            if (targets.positions.stride == tightStride && prefersPrefetching()) {
                return Skinner<TightWriter<true>, How>::run(job, ranges);
            }
            if (targets.positions.stride == tightStride && targets.destination == Destination::Cached) {
                return Skinner<TightWriter<false>, How>::run(job, ranges);
            }
            if (targets.positions.stride == tightStride) {
                alignas(64) LineStreamer::Room room;
                return Skinner<StreamingWriter, How>::run(job, ranges, room);
            }
        }
        return Skinner<InterleavedWriter<Written>, How>::run(job, ranges);
    }
    if constexpr (How != Method::DualQuaternion && HWY_TARGET != HWY_SSE4) { // which is not worth the code
        if (isInterleaved(targets) && targets.directionFormat == DirectionFormat::Snorm10) {
            return Skinner<InterleavedWriter<Written, DirectionFormat::Snorm10>, How>::run(job, ranges);
        }
        if (isInterleaved(targets)) {
            return Skinner<InterleavedWriter<Written, DirectionFormat::Snorm16>, How>::run(job, ranges);
        }
    }
    Skinner<StreamsWriter<Written>, How>::run(job, ranges);
}

template <Method How>
void skinRangesBy(const SkinJob& job, std::span<const SkinRange> ranges) {
    if (job.targets.tangents.data != nullptr) {
        skinWithDirections<How, Attributes::Tangents>(job, ranges);
    } else if (job.targets.normals.data != nullptr) {
        skinWithDirections<How, Attributes::Normals>(job, ranges);
    } else if (How != Method::DualQuaternion && job.targets.positions.data != nullptr &&
               job.targets.positions.stride == sizeof(Vector3)) {
        Skinner<InterleavedWriter<Attributes::Positions, DirectionFormat::Float, sizeof(Vector3)>, Method::Linear>::run(
            job, ranges);
    } else if (job.targets.positions.data != nullptr) {
        Skinner<InterleavedWriter<Attributes::Positions>, How == Method::NonUniform ? Method::Linear : How>::run(
            job, ranges);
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
    const DirectionFormat format = job.targets.directionFormat;
    const std::array<std::pair<VertexStream SkinTargets::*, std::size_t>, 3> attributes{
        {{&SkinTargets::positions, sizeof(Vector3)},
         {&SkinTargets::normals, normalBytes(format)},
         {&SkinTargets::tangents, tangentBytes(format)}}};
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
