#include "skin_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skin_kernels.cpp"
#include <hwy/foreach_target.h>

#include "vertex_stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

enum class Layout : std::uint8_t { Packed, Adjacent, Apart };
enum class Method : std::uint8_t { Linear, Stretched };

/// One block's bones.
struct BlockBones {
    const std::uint32_t* slots;
    const Lanes* weights;
    std::size_t count;
};

/// Each lane's weighted sum of the block's matrices, row after row.
HWY_INLINE Vecs<12> blendMatrices(const Matrix3x4* palette, const BlockBones& bones, std::size_t lane) {
    Vecs<12> sum;
    const float* first = palette[bones.slots[0]].data();
    if (bones.count == rigidBlock) {
        for (std::size_t element = 0; element < 12; ++element) {
            sum[element] = splat(first[element]);
        }
        return sum;
    }
    const Vec firstWeight = load(bones.weights[0], lane);
    for (std::size_t element = 0; element < 12; ++element) {
        sum[element] = firstWeight * splat(first[element]);
    }
    for (std::size_t bone = 1; bone < bones.count; ++bone) {
        const float* matrix = palette[bones.slots[bone]].data();
        const Vec weight = load(bones.weights[bone], lane);
        for (std::size_t element = 0; element < 12; ++element) {
            sum[element] = hn::MulAdd(weight, splat(matrix[element]), sum[element]);
        }
    }
    return sum;
}

template <bool IsPoint>
HWY_INLINE Vecs<3> transform(const Vecs<12>& matrix, const Vecs<3>& value) {
    Vecs<3> moved;
    for (std::size_t row = 0; row < 3; ++row) {
        const Vec* m = &matrix[4 * row];
        moved[row] = hn::MulAdd(
            m[2], value[2], hn::MulAdd(m[1], value[1], IsPoint ? hn::MulAdd(m[0], value[0], m[3]) : m[0] * value[0]));
    }
    return moved;
}

HWY_INLINE Vecs<3> cross(const Vecs<3>& a, const Vecs<3>& b) {
    return {hn::MulSub(a[1], b[2], a[2] * b[1]), hn::MulSub(a[2], b[0], a[0] * b[2]),
            hn::MulSub(a[0], b[1], a[1] * b[0])};
}

/// By the inverse transpose, scaled so that it stays finite where the matrix flattens space.
HWY_INLINE Vecs<3> stretchNormal(const Vecs<12>& m, const Vecs<3>& normal) {
    const Vecs<3> row0{m[0], m[1], m[2]};
    const Vecs<3> row1{m[4], m[5], m[6]};
    const Vecs<3> row2{m[8], m[9], m[10]};
    const Vecs<3> cofactors0 = cross(row1, row2);
    const Vec sign = hn::IfThenElseZero(dot(row0, cofactors0) < splat(0.0F), splat(-0.0F));
    // (r2 x r0) . n and (r0 x r1) . n, turned round so that they share one cross product.
    const Vecs<3> across = cross(row0, normal);
    return {hn::Xor(dot(cofactors0, normal), sign), hn::Xor(dot(row2, across), sign),
            hn::Xor(hn::Neg(dot(row1, across)), sign)};
}

/// Where the next vertex goes. An attribute that is not wanted has a null pointer and a stride of 0.
struct Output {
    HWY_INLINE void advance(std::size_t vertices) {
        positions += vertices * positionStride;
        normals += vertices * normalStride;
    }

    std::byte* positions;
    std::byte* normals;
    std::size_t positionStride;
    std::size_t normalStride;
};

template <Layout Shape, Method How>
HWY_INLINE void skinBlock(const Matrix3x4* palette, bool unitNormals, const VertexBlock& block, const BlockBones& bones,
                          Output out) {
    for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth, out.advance(vectorWidth)) {
        const Vecs<12> matrix = blendMatrices(palette, bones, lane);
        const Vecs<3> position = transform<true>(matrix, loadRows<3>(&block[0], lane));
        if (Shape == Layout::Apart && out.positions != nullptr) {
            storeTriples(position, out.positions, out.positionStride);
        }
        if (Shape == Layout::Apart && out.normals == nullptr) {
            continue;
        }
        Vecs<3> normal = loadRows<3>(&block[3], lane);
        normal = How == Method::Stretched ? stretchNormal(matrix, normal) : transform<false>(matrix, normal);
        if (unitNormals) {
            normal = normalised(normal);
        }
        if constexpr (Shape == Layout::Packed) {
            storePacked(position, normal, out.positions);
        } else if constexpr (Shape == Layout::Adjacent) {
            storeAdjacent(position, normal, out.positions, out.positionStride);
        } else {
            storeTriples(normal, out.normals, out.normalStride);
        }
    }
}

HWY_INLINE Output outputAt(const SkinTargets& targets, std::size_t vertex) {
    Output out{static_cast<std::byte*>(targets.positions.data), static_cast<std::byte*>(targets.normals.data),
               targets.positions.data != nullptr ? targets.positions.stride : 0,
               targets.normals.data != nullptr ? targets.normals.stride : 0};
    out.advance(vertex);
    return out;
}

/// Writes whole blocks, so the range must be at least one block long.
template <Layout Shape, Method How>
HWY_NOINLINE void skinBlocks(const SkinJob& job, const SkinRange& range) {
    const SubmeshLayout& submesh = *range.submesh;
    const Matrix3x4* palette = job.deformation.palette.data();
    const bool unitNormals = job.targets.unitNormals;
    const std::uint32_t* boneCounts = submesh.boneCounts.data();
    BlockBones bones{submesh.slots.data(), submesh.weights.data(), 0};
    Output out = outputAt(job.targets, range.firstVertex);
    std::size_t size = firstBlockSize(submesh.source.size());
    for (const VertexBlock& block : submesh.blocks.first(groupsFor(range.vertexCount))) {
        bones.count = *boneCounts++;
        skinBlock<Shape, How>(palette, unitNormals, block, bones, out);
        out.advance(std::exchange(size, laneCount));
        bones.slots += std::max<std::size_t>(bones.count, 1);
        bones.weights += bones.count;
    }
}

/// Less than a block goes through the stack, since its spare lanes have nowhere to land.
template <Method How>
HWY_NOINLINE void skinFewVertices(const SkinJob& job, const SkinRange& range) {
    constexpr std::size_t size = sizeof(Vector3);
    std::array<std::byte, 2 * size * laneCount> room;
    SkinJob staged = job;
    staged.targets.positions = {room.data(), 2 * size};
    staged.targets.normals = {room.data() + size, 2 * size};
    skinBlocks<Layout::Packed, How>(staged, {range.submesh, 0, range.vertexCount});
    for (const auto stream : {&SkinTargets::positions, &SkinTargets::normals}) {
        for (std::size_t vertex = 0; vertex < range.vertexCount && (job.targets.*stream).data != nullptr; ++vertex) {
            std::memcpy(elementOf(job.targets.*stream, range.firstVertex + vertex),
                        elementOf(staged.targets.*stream, vertex), size);
        }
    }
}

Layout layoutOf(const SkinTargets& targets) {
    const VertexStream& positions = targets.positions;
    if (positions.data == nullptr || targets.normals.data != elementOf(positions, 0) + sizeof(Vector3) ||
        targets.normals.stride != positions.stride) {
        return Layout::Apart;
    }
    return positions.stride == 2 * sizeof(Vector3) ? Layout::Packed : Layout::Adjacent;
}

template <Method How>
HWY_INLINE void skinRangesBy(const SkinJob& job, std::span<const SkinRange> ranges) {
    const Layout layout = layoutOf(job.targets);
    for (const SkinRange& range : ranges) {
        if (range.vertexCount < laneCount) {
            skinFewVertices<How>(job, range);
        } else if (layout == Layout::Packed) {
            skinBlocks<Layout::Packed, How>(job, range);
        } else if (layout == Layout::Adjacent) {
            skinBlocks<Layout::Adjacent, How>(job, range);
        } else {
            skinBlocks<Layout::Apart, How>(job, range);
        }
    }
}

} // namespace

void skinRanges(const SkinJob& job, std::span<const SkinRange> ranges) {
    job.deformation.stretched ? skinRangesBy<Method::Stretched>(job, ranges)
                              : skinRangesBy<Method::Linear>(job, ranges);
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
