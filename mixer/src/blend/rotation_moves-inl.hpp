// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_ROTATION_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_ROTATION_MOVES_INL
#undef SINEW_ROTATION_MOVES_INL
#else
#define SINEW_ROTATION_MOVES_INL
#endif

#include "blend/arc_flips-inl.hpp"

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// Moves the rotations of one chunk towards others. A whole blend is too long a chain for the processor to overlap it
/// with the next, so the first halves of all the groups come first.
class RotationMoves {
    struct Pending {
        [[nodiscard]] HWY_INLINE Arc arc() const {
            return {load(numbers[0], 0), load(numbers[1], 0), load(numbers[2], 0)};
        }

        alignas(32) std::array<Lanes, 4> to;
        std::array<Lanes, 3> numbers;
        Lanes share;
        PoseGroup* group;
        std::size_t lane;
    };

public:
    /// It lies apart, so that the rest can stay in registers.
    using Room = std::array<Pending, chunkGroups * laneCount / vectorWidth>;

    HWY_INLINE explicit RotationMoves(Room& room) : first_(room.data()), next_(first_), leastCosine_(splat(1.0F)) {}

    HWY_INLINE void begin(PoseGroup& group, std::size_t lane, const Vecs<4>& target, Vec share) {
        Pending& move = *next_++;
        move.group = &group;
        move.lane = lane;
        const Arc arc = Arc::between(loadRows<4>(group.channel(RotationChannel), lane), target);
        storeRows(target, move.to.data(), 0);
        storeRows(Vecs<3>{arc.toSquared, arc.overLengths, arc.product}, move.numbers.data(), 0);
        store(share, move.share, 0);
        leastCosine_ = hn::Min(arc.cosine(), leastCosine_);
    }

    /// `pose` is the chunk's. With `Exact`, shares of 0 and 1 give just the one side. `isPair` says that each is one
    /// clip.
    template <bool Exact>
    HWY_INLINE void finish(const BlendJob& job, Chunk chunk, const PoseGroup* pose, bool isPair,
                           const FoundKeys& found) const {
        // Of three rotations in all, any ring has both of the pair in it.
        if (!(isPair && found.hidesRest && job.layers.size() <= 3) && anyNearFlip(leastCosine_)) [[unlikely]] {
            for (Pending* move = first_; move != next_; ++move) {
                if (const Vec cosines = move->arc().cosine(); anyNearFlip(cosines)) {
                    const std::size_t group = chunk.first + static_cast<std::size_t>(move->group - pose);
                    store(sharesNearFlip(job, group * laneCount + move->lane, cosines, load(move->share, 0), isPair,
                                         found),
                          move->share, 0);
                }
            }
        }
        for (const Pending* move = first_; move != next_; ++move) {
            Lanes* rows = move->group->channel(RotationChannel);
            const Vec share = load(move->share, 0);
            const Vecs<4> from = loadRows<4>(rows, move->lane);
            const Vecs<4> to = loadRows<4>(move->to.data(), 0);
            const Vecs<4> moved = moveAlong(from, to, move->arc(), share);
            storeRows(Exact ? whereWeighted(share, from, whereWeighted(splat(1.0F) - share, to, moved)) : moved, rows,
                      move->lane);
        }
    }

private:
    Pending* first_;
    Pending* next_;
    Vec leastCosine_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
