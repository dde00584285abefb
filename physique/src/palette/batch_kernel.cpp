#include <physique/palette_kernels.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "palette/batch_kernel.cpp"
#include <hwy/foreach_target.h>

#include "palette/local_matrices-inl.hpp"
#include "palette/stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

// Here a lane is a character, and not a bone. A product of matrices is then nothing but multiply-adds, and a bone never
// waits long for its parent. The sums are those of localToPalette(), in the same order, so the bits are too.

/// Asks for the next characters' palettes a few lines at a time, since a burst of requests would stall.
class Lookahead {
public:
    HWY_INLINE Lookahead(const void* from, std::size_t distance) : from_(from), at_(distance) {}

    /// A third of one slot's share: there is a call for each bone in each of the three passes.
    HWY_INLINE void step() {
        constexpr std::size_t bytes = vectorWidth * sizeof(Matrix3x4) / 3;
        prefetchAhead<bytes / 64>(from_, std::exchange(at_, at_ + bytes));
    }

private:
    const void* from_;
    std::size_t at_;
};

/// Four bones of one row of the poses: vector i holds bone i of every character.
HWY_INLINE Vecs<4> gatherBones(const PoseGroup* const* poses, std::size_t lane, std::size_t row) {
    Vecs<4> quads{};
    for (std::size_t index = 0; index < 4; ++index) {
        const auto quad = [&](std::size_t character) HWY_ATTR {
            return hn::LoadU(QuadTag{}, poses[character][lane / laneCount].rows[row].data() + lane % laneCount);
        };
        quads[index] = joinQuads(quad(index), quad(index + vectorWidth - 4));
    }
    return transposed(quads[0], quads[1], quads[2], quads[3]);
}

template <bool Scaled>
HWY_INLINE void writeLocals(const BakedSkeleton& skeleton, const PoseGroup* const* poses, BatchBone* bones,
                            Lookahead& ahead) {
    for (std::size_t first = 0, count = skeleton.bones.size(); first < count; first += 4) {
        alignas(64) std::array<PoseGroup, 4> four;
        HWY_UNROLL(10)
        for (std::size_t row = 0; row < (Scaled ? 10 : 7); ++row) {
            const Vecs<4> gathered = gatherBones(poses, first, row);
            for (std::size_t index = 0; index < 4; ++index) {
                store(gathered[index], four[index].rows[row], 0);
            }
        }
        for (std::size_t index = 0; index < std::min<std::size_t>(4, count - first); ++index) {
            ahead.step();
            const Vecs<12> local = localMatrices<Scaled>(four[index], 0, rotationFactor(four[index], 0));
            storeRows(local, bones[skeleton.laneBones[first + index]].data(), 0);
        }
    }
}

HWY_INLINE Vecs<4> rowTimes(const Lanes* row, const Vecs<12>& inner) {
    Vecs<4> sums{splat(0.0F), splat(0.0F), splat(0.0F), load(row[3], 0)};
    for (std::size_t term = 0; term < 3; ++term) {
        for (std::size_t column = 0; column < 4; ++column) {
            sums[column] = hn::MulAdd(load(row[term], 0), inner[4 * term + column], sums[column]);
        }
    }
    return sums;
}

/// Where each character's matrices go. It is a copy, since the compiler must take any store of bytes to change the
/// original.
struct Scattered {
    HWY_INLINE explicit Scattered(Matrix3x4* const* first) { std::copy_n(first, vectorWidth, starts.begin()); }
    HWY_INLINE Matrix3x4* operator[](std::size_t lane) const { return starts[lane]; }

    std::array<Matrix3x4*, vectorWidth> starts{};
};

/// The same for neighbours, in two registers and not eight.
struct Strided {
    HWY_INLINE Matrix3x4* operator[](std::size_t lane) const { return first + lane * stride; }

    Matrix3x4* first;
    std::size_t stride;
};

/// One row of one matrix of each character.
template <typename Destinations>
HWY_INLINE void scatterRow(const Vecs<4>& values, const Destinations& to, std::size_t matrix, std::size_t row) {
    const Vecs<4> quads = transposed(values[0], values[1], values[2], values[3]);
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < vectorWidth; ++lane) {
        storeQuadDirectly(quads[lane % 4], lane / 4, reinterpret_cast<std::byte*>(to[lane] + matrix) + 16 * row);
    }
}

HWY_INLINE void writeBones(std::span<const std::uint32_t> kept, const BatchBone* bones, const Scattered& to) {
    for (std::size_t index = 0; index < kept.size(); ++index) {
        for (std::size_t row = 0; row < 3; ++row) {
            scatterRow(loadRows<4>(&bones[kept[index]][4 * row], 0), to, index, row);
        }
    }
}

/// Not inlined, since GCC then spills in its loop.
template <typename Destinations>
HWY_NOINLINE void writePalettes(const BindingsLayout& model, const BatchBone* bones, const Destinations palettes,
                                Lookahead ahead) {
    static constexpr Lanes ones{1, 1, 1, 1, 1, 1, 1, 1};
    static constexpr BatchBone identity{ones, {}, {}, {}, {}, ones, {}, {}, {}, {}, ones, {}};
    const std::span<const std::int32_t> slotBones = model.slotBones;
    const Matrix3x4* const inverseBinds = model.inverseBinds.data();
    for (std::size_t slot = 0; slot < slotBones.size(); ++slot) {
        const BatchBone& bone = HWY_UNLIKELY(slotBones[slot] < 0) ? identity : bones[slotBones[slot]];
        Vecs<12> inverseBind{};
        for (std::size_t element = 0; element < 12; ++element) {
            inverseBind[element] = splat(inverseBinds[slot].data()[element]);
        }
        ahead.step();
        for (std::size_t row = 0; row < 3; ++row) {
            scatterRow(rowTimes(&bone[4 * row], inverseBind), palettes, slot, row);
        }
    }
}

} // namespace

bool batchesAreFaster(bool streamed) {
    // Streamed stores to so many places at once would leave in part-filled lines.
    return !streamed || prefersPrefetching();
}

void batchToPalettes(const BakedModel& model, const PoseBatch& batch) {
    BatchBone* const scratch = batch.scratch;
    for (std::size_t first = 0; first < laneCount; first += vectorWidth) {
        // Where nothing is known of the next characters, asking for the scratch again costs less than a branch.
        Lookahead ahead = batch.contiguous ? Lookahead{batch.palettes[first],
                                                       vectorWidth * model.slotBones.size() * sizeof(Matrix3x4)}
                                           : Lookahead{scratch, 0};
        batch.scaled ? writeLocals<true>(*model.rig, &batch.poses[first], scratch, ahead)
                     : writeLocals<false>(*model.rig, &batch.poses[first], scratch, ahead);
        for (const BoneLink link : model.rig->links) {
            ahead.step();
            const Vecs<12> local = loadRows<12>(scratch[link.bone].data(), 0);
            for (std::size_t row = 0; row < 12; row += 4) {
                storeRows(rowTimes(&scratch[link.parent][row], local), &scratch[link.bone][row], 0);
            }
        }
        batch.contiguous ? writePalettes(model, scratch, Strided{batch.palettes[first], model.slotBones.size()}, ahead)
                         : writePalettes(model, scratch, Scattered{&batch.palettes[first]}, ahead);
        if (!batch.keptBones.empty()) {
            writeBones(batch.keptBones, scratch, Scattered{&batch.bones[first]});
        }
    }
}
#else
bool batchesAreFaster(bool /*streamed*/) {
    return false;
}

void batchToPalettes(const BakedModel& /*model*/, const PoseBatch& /*batch*/) {}
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(batchesAreFaster);
HWY_EXPORT(batchToPalettes);

bool prefersBatches(bool streamed) {
    return HWY_DYNAMIC_DISPATCH(batchesAreFaster)(streamed);
}

void runBatchToPalettes(const BakedModel& model, const PoseBatch& batch) {
    HWY_DYNAMIC_DISPATCH(batchToPalettes)(model, batch);
}

} // namespace sinew::detail
#endif
