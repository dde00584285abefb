#include "skin_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skin_kernels.cpp"
#include <hwy/foreach_target.h>

#include "block_matrices-inl.hpp"
#include "vertex_stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

enum class Layout : std::uint8_t { Packed, Adjacent, Apart };
enum class Method : std::uint8_t { Linear, Stretched, DualQuaternion };

/// Where the next vertex's attribute goes. One that is not wanted has a null pointer and a stride of 0.
struct Output {
    HWY_INLINE Output(const VertexStream& stream, std::size_t vertex)
        : stride(stream.data != nullptr ? stream.stride : 0),
          at(static_cast<std::byte*>(stream.data) + vertex * stride) {}

    [[nodiscard]] HWY_INLINE std::byte* ahead(std::size_t vertices) const { return at + vertices * stride; }

    std::size_t stride;
    std::byte* at;
};

/// How far the skinning of one range has come.
struct Cursor {
    const std::uint32_t* boneCounts;
    const TangentBlock* tangents;
    BlockBones bones;
    std::size_t vertex;    // in the targets
    std::size_t blockSize; // of the next block
};

template <Method How>
HWY_INLINE Vecs<12> skinningMatrix(const Matrix3x4* palette, const DualQuaternion* motions, const BlockBones& bones,
                                   std::size_t lane) {
    if (How == Method::DualQuaternion && bones.count != rigidBlock) {
        return blendDualQuaternions(palette, motions, bones, lane);
    }
    return blendMatrices(palette, bones, lane);
}

HWY_INLINE void skinTangents(const Vecs<12>& matrix, const Vecs<4>& source, bool unit, std::byte* to,
                             std::size_t stride) {
    Vecs<3> tangent = transform<false>(matrix, {source[0], source[1], source[2]});
    if (unit) {
        tangent = normalised(tangent);
    }
    storeQuads({tangent[0], tangent[1], tangent[2], hn::Xor(source[3], mirrorSign(matrix))}, to, stride);
}

/// Writes whole blocks, so there must be room for a block from each one's start.
template <Layout Shape, Method How, bool Tangents>
HWY_NOINLINE void skinBlocks(const SkinJob& job, std::span<const VertexBlock> blocks, Cursor& shared) {
    // Copies, because the compiler must assume that a store of bytes changes anything behind a pointer.
    Cursor cursor = shared;
    const Matrix3x4* palette = job.deformation.palette.data();
    const DualQuaternion* motions = job.deformation.dualQuaternions.data();
    const bool stretched = How == Method::DualQuaternion ? job.deformation.stretched : How == Method::Stretched;
    const bool unit = job.targets.unitNormals;
    Output positions{job.targets.positions, cursor.vertex};
    Output normals{job.targets.normals, cursor.vertex};
    Output tangents{job.targets.tangents, cursor.vertex};
    for (const VertexBlock& block : blocks) {
        cursor.bones.count = *cursor.boneCounts++;
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const Vecs<12> matrix = skinningMatrix<How>(palette, motions, cursor.bones, lane);
            const Vecs<3> position = transform<true>(matrix, loadRows<3>(block.data(), lane));
            if (Shape == Layout::Apart && positions.at != nullptr) {
                storeTriples(position, positions.ahead(lane), positions.stride);
            }
            if (Shape != Layout::Apart || normals.at != nullptr) {
                Vecs<3> normal = loadRows<3>(&block[3], lane);
                normal = stretched ? stretchNormal(matrix, normal) : transform<false>(matrix, normal);
                if (unit) {
                    normal = normalised(normal);
                }
                if constexpr (Shape == Layout::Packed) {
                    storePacked(position, normal, positions.ahead(lane));
                } else if constexpr (Shape == Layout::Adjacent) {
                    storeAdjacent(position, normal, positions.ahead(lane), positions.stride);
                } else {
                    storeTriples(normal, normals.ahead(lane), normals.stride);
                }
            }
            if constexpr (Tangents) {
                skinTangents(matrix, loadRows<4>(cursor.tangents->data(), lane), unit, tangents.ahead(lane),
                             tangents.stride);
            }
        }
        const std::size_t size = std::exchange(cursor.blockSize, laneCount);
        positions.at = positions.ahead(size);
        normals.at = normals.ahead(size);
        tangents.at = tangents.ahead(size);
        cursor.vertex += size;
        cursor.tangents += Tangents ? 1 : 0;
        cursor.bones.slots += std::max<std::size_t>(cursor.bones.count, 1);
        cursor.bones.weights += cursor.bones.count;
    }
    shared = cursor;
}

using Kernel = void (*)(const SkinJob&, std::span<const VertexBlock>, Cursor&);

template <Method How>
Kernel kernelFor(const SkinTargets& targets) {
    const VertexStream& positions = targets.positions;
    const bool adjacent = positions.data != nullptr &&
                          targets.normals.data == elementOf(positions, 0) + sizeof(Vector3) &&
                          targets.normals.stride == positions.stride;
    if (targets.tangents.data != nullptr) {
        return adjacent ? skinBlocks<Layout::Adjacent, How, true> : skinBlocks<Layout::Apart, How, true>;
    }
    if (adjacent && positions.stride == 2 * sizeof(Vector3)) {
        return skinBlocks<Layout::Packed, How, false>;
    }
    return adjacent ? skinBlocks<Layout::Adjacent, How, false> : skinBlocks<Layout::Apart, How, false>;
}

Kernel kernelFor(const SkinJob& job) {
    if (!job.deformation.dualQuaternions.empty()) {
        return kernelFor<Method::DualQuaternion>(job.targets);
    }
    return job.deformation.stretched ? kernelFor<Method::Stretched>(job.targets)
                                     : kernelFor<Method::Linear>(job.targets);
}

/// Blocks are morphed a few at a time into the stack, where the skinning finds them in the nearest cache.
using MorphChunk = std::array<VertexBlock, 48>;

/// `count` blocks from `first` on with their targets added: in `chunk` if any moves them, or else where they are.
std::span<const VertexBlock> morphBlocks(const SubmeshLayout& submesh, std::span<const float> weights,
                                         std::size_t first, std::size_t count, MorphChunk& chunk) {
    std::span<const VertexBlock> blocks = submesh.blocks.subspan(first, count);
    const std::uint32_t* moved = submesh.morphBlocks.data();
    const VertexBlock* offsets = submesh.morphOffsets.data();
    for (const MorphTarget target : submesh.morphTargets) {
        if (weights[target.morph] == 0.0F) {
            continue;
        }
        const Vec weight = splat(weights[target.morph]);
        for (std::size_t entry = firstMorphEntry(submesh, target, first);
             entry < target.end && moved[entry] < first + count; ++entry) {
            if (blocks.data() != chunk.data()) [[unlikely]] {
                std::copy(blocks.begin(), blocks.end(), chunk.begin());
                blocks = {chunk.data(), count};
            }
            VertexBlock& block = chunk[moved[entry] - first];
            for (std::size_t row = 0; row < block.size(); ++row) {
                for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                    store(hn::MulAdd(load(offsets[entry][row], lane), weight, load(block[row], lane)), block[row],
                          lane);
                }
            }
        }
    }
    return blocks;
}

HWY_NOINLINE void morphAndSkin(const SkinJob& job, const SubmeshLayout& submesh, std::size_t blocks, Kernel kernel,
                               Cursor& cursor) {
    alignas(64) MorphChunk chunk;
    for (std::size_t first = 0; first < blocks; first += chunk.size()) {
        kernel(job,
               morphBlocks(submesh, job.deformation.morphWeights, first, std::min(chunk.size(), blocks - first), chunk),
               cursor);
    }
}

HWY_INLINE void skinRange(const SkinJob& job, const SkinRange& range, Kernel kernel) {
    const SubmeshLayout& submesh = *range.submesh;
    const std::size_t blocks = groupsFor(range.vertexCount);
    Cursor cursor{submesh.boneCounts.data(),
                  submesh.tangents.data(),
                  {submesh.slots.data(), submesh.weights.data(), 0},
                  range.firstVertex,
                  firstBlockSize(submesh.source.size())};
    for (const MorphTarget& target : submesh.morphTargets) {
        if (job.deformation.morphWeights[target.morph] != 0.0F) {
            morphAndSkin(job, submesh, blocks, kernel, cursor);
            return;
        }
    }
    kernel(job, submesh.blocks.first(blocks), cursor);
}

/// Less than a block goes through the stack, since its spare lanes have nowhere to land.
HWY_NOINLINE void skinFewVertices(const SkinJob& job, const SkinRange& range) {
    constexpr std::array<std::pair<VertexStream SkinTargets::*, std::size_t>, 3> attributes{
        {{&SkinTargets::positions, sizeof(Vector3)},
         {&SkinTargets::normals, sizeof(Vector3)},
         {&SkinTargets::tangents, sizeof(Vector4)}}};
    constexpr std::size_t stride = 2 * sizeof(Vector3) + sizeof(Vector4);
    alignas(16) std::array<std::byte, stride * laneCount> room;
    SkinJob staged = job;
    std::byte* next = room.data();
    for (const auto& [stream, size] : attributes) {
        staged.targets.*stream = {(job.targets.*stream).data != nullptr ? next : nullptr, stride};
        next += size;
    }
    skinRange(staged, {range.submesh, 0, range.vertexCount}, kernelFor(staged));
    for (const auto& [stream, size] : attributes) {
        for (std::size_t vertex = 0; vertex < range.vertexCount && (job.targets.*stream).data != nullptr; ++vertex) {
            std::memcpy(elementOf(job.targets.*stream, range.firstVertex + vertex),
                        elementOf(staged.targets.*stream, vertex), size);
        }
    }
}

} // namespace

void skinRanges(const SkinJob& job, std::span<const SkinRange> ranges) {
    const Kernel kernel = kernelFor(job);
    for (const SkinRange& range : ranges) {
        if (range.vertexCount >= laneCount) {
            skinRange(job, range, kernel);
        } else if (range.vertexCount > 0) {
            skinFewVertices(job, range);
        }
    }
}
#else
using plain::skinRanges;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(skinRanges);

void runSkin(const SkinJob& job, std::span<const SkinRange> ranges) {
    HWY_DYNAMIC_DISPATCH(skinRanges)(job, ranges);
}

} // namespace sinew::detail
#endif
