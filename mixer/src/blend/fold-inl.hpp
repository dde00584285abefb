// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_FOLD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_FOLD_INL
#undef SINEW_FOLD_INL
#else
#define SINEW_FOLD_INL
#endif

#include "blend/precedence-inl.hpp"
#include "blend/rotation_moves-inl.hpp"

// The weighted mean of one group of layers. Rotations cannot be summed, so the layers are folded in pairs.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// Folds layers for one chunk of bones, and sums their claims. Whatever none claims is left at rest.
///
/// A group of bones is even while every layer has keys for the same lanes of it. One share then serves all its lanes
/// and channels, since the others hold the rest pose in every layer. Only uneven groups keep claims lane by lane.
template <bool Scaled>
class Fold {
public:
    /// Takes the stage's Mix actions, or its other layers. There must be one with weight.
    HWY_NOINLINE void run(const BlendJob& job, const Stage& stage, bool actions, Chunk chunk, PoseGroup* pose) {
        constexpr std::size_t atOnce = 4; // the keys of several layers are found side by side, so those chains overlap
        std::array<Cursors, atOnce> cursors;
        weight_ = 0.0F;
        evenClaim_ = 0.0F;
        layerCount_ = 0;
        allEven_ = true;
        const std::uint32_t total = (actions ? stage.actions : stage.others).count;
        for (auto layer = job.layers.begin(); layerCount_ < total;) {
            std::array<const Layer*, atOnce> found{};
            std::size_t count = 0;
            for (const std::size_t wanted = std::min<std::size_t>(total - layerCount_, atOnce); count < wanted;
                 ++layer) {
                if (stage.isAction(*layer) == actions && stage.holds(*job.model, *layer)) {
                    findKeys(job.clipOf(*layer), *layer, chunk, cursors[count]);
                    found[count++] = &*layer;
                }
            }
            const auto isLikeFirst = [&](const Layer* other) {
                return other->mask == noMask && job.clipOf(*other).keyedLanesId == job.clipOf(*found[0]).keyedLanesId;
            };
            const bool alike = count == total && std::all_of(found.data(), found.data() + count, isLikeFirst);
            const bool hidesRest = alike && !actions && stage.blend == LayerBlend::Mix && stage.others.weight == 1.0F;
            const FoundKeys keys{found.data(), cursors.data(), count, chunk.first, hidesRest};
            for (std::size_t index = 0; index < count; ++index) {
                const ClipReader reader{job, *found[index], chunk, cursors[index]};
                const bool caps = stage.blend != LayerBlend::Mix;
                const float weight = found[index]->weight;
                const float counted = caps ? std::min(weight, std::max(1.0F - evenClaim_, 0.0F)) : weight;
                if (weight_ == 0.0F && !reader.isMasked()) {
                    startWith(reader, chunk, pose);
                } else if (alike) {
                    foldIn<true>(job, reader, keys, weight, counted, caps, chunk, pose);
                } else {
                    if (weight_ == 0.0F) {
                        startAtRest(job, chunk, pose);
                    }
                    foldIn<false>(job, reader, keys, weight, counted, caps, chunk, pose);
                }
                ++layerCount_;
                weight_ += weight;
                evenClaim_ += reader.isMasked() ? 0.0F : counted;
            }
        }
    }

    /// The sum of the layers' weights, whatever they cover.
    [[nodiscard]] HWY_INLINE float weight() const { return weight_; }
    /// The sum of the claims on each keyed lane of an even group.
    [[nodiscard]] HWY_INLINE float evenClaim() const { return evenClaim_; }
    [[nodiscard]] HWY_INLINE bool allEven() const { return allEven_; }
    [[nodiscard]] HWY_INLINE bool isEven(std::size_t group) const { return groups_[group].even; }
    [[nodiscard]] HWY_INLINE const ConstantIds& held(std::size_t group) const { return groups_[group].held; }
    /// The lanes that some layer has keys for.
    [[nodiscard]] HWY_INLINE KeyedLanes keyed(std::size_t group) const { return groups_[group].keyed; }

    [[nodiscard]] HWY_INLINE Vec claims(std::size_t group, Channel channel, std::size_t lane) const {
        const Group& own = groups_[group];
        return own.even ? own.keyed.select(channel, lane, splat(evenClaim_)) : load(own.claims[channel], lane);
    }

private:
    struct Group {
        ConstantIds held;
        KeyedLanes keyed;
        bool even;
        alignas(32) std::array<Lanes, 3> claims; // by channel, unless even
    };

    /// Whether the next layer holds just what is there already. If not, what is there no longer has an id.
    static HWY_INLINE bool staysConstant(std::uint64_t& held, std::uint64_t next) {
        held = differ(held, next) ? ConstantIds::animated : held;
        return held != ConstantIds::animated;
    }

    template <Channel Which>
    static HWY_INLINE void lerpChannel(const ClipReader& reader, std::size_t index, std::size_t lane, Vec share,
                                       PoseGroup& group) {
        storeRows(lerp(loadRows<3>(group.channel(Which), lane), reader.decode<Which>(index, lane), share),
                  group.channel(Which), lane);
    }

    /// Keys for scales that are all 1 make no group uneven.
    static HWY_INLINE KeyedLanes keyedIn(const ClipReader& reader, std::size_t index) {
        return {reader.keyed(index).bits & ((1U << (8U * channelCount<Scaled>)) - 1U)};
    }

    HWY_INLINE void start(std::size_t index, const ConstantIds& held, KeyedLanes keyed) {
        groups_[index].held = held;
        groups_[index].keyed = keyed;
        groups_[index].even = true;
    }

    HWY_INLINE void startWith(const ClipReader& reader, Chunk chunk, PoseGroup* pose) {
        for (std::size_t index = 0; index < chunk.count; ++index) {
            start(index, reader.constantIds(index), keyedIn(reader, index));
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                reader.read<Scaled>(index, lane).store(pose[index], lane);
            }
        }
    }

    HWY_INLINE void startAtRest(const BlendJob& job, Chunk chunk, PoseGroup* pose) {
        std::copy_n(job.model->rig->rest.data() + chunk.first, chunk.count, pose);
        for (std::size_t index = 0; index < chunk.count; ++index) {
            start(index, {}, {});
        }
    }

    HWY_INLINE void makeUneven(std::size_t index) {
        for (std::size_t channel = 0; channel < channelCount<Scaled>; ++channel) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                store(claims(index, allChannels[channel], lane), groups_[index].claims[channel], lane);
            }
        }
        groups_[index].even = false;
        allEven_ = false;
    }

    /// Adds a layer's claim to those of an uneven group, and gives its share against them.
    HWY_INLINE Vec addClaim(std::size_t index, Channel channel, std::size_t lane, Vec claim, bool caps) {
        const Vec before = load(groups_[index].claims[channel], lane);
        const Vec counted = caps ? countedOverride(claim, before) : claim;
        store(before + counted, groups_[index].claims[channel], lane);
        return relativeShare(counted, before);
    }

    /// Fingers, and the translations of most bones, are often the same in every clip. Those are not blended at all.
    /// Blending changes a rotation's length even at a share of 0, so only whole groups are skipped: the width of a
    /// vector must not show in the bits. `Alike` says that all the layers have keys for the same lanes, and no mask.
    template <bool Alike>
    HWY_INLINE void foldIn(const BlendJob& job, const ClipReader& reader, const FoundKeys& keys, float weight,
                           float counted, bool caps, Chunk chunk, PoseGroup* pose) {
        RotationMoves::Room room;
        RotationMoves moves{room};
        const Vec evenShare = relativeShare(splat(counted), splat(evenClaim_));
        for (std::size_t index = 0; index < chunk.count; ++index) {
            Group& group = groups_[index];
            const KeyedLanes keyed = keyedIn(reader, index);
            if constexpr (!Alike) {
                if (reader.isMaskedOut(index)) {
                    continue;
                }
                if (group.even && (reader.isMasked() || keyed.bits != group.keyed.bits)) [[unlikely]] {
                    makeUneven(index);
                }
                if (keyed.bits == 0) {
                    continue;
                }
                group.keyed.bits |= keyed.bits;
            }
            const bool rotates = !staysConstant(group.held.rotation, reader.constantIds(index).rotation);
            const bool translatesOrScales =
                !staysConstant(group.held.translationAndScale, reader.constantIds(index).translationAndScale);
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                Vecs<3> shares{evenShare, evenShare, evenShare};
                if (!Alike && !group.even) {
                    const Vec masked = reader.masked(weight, index, lane);
                    const auto shareOf = [&](Channel channel) HWY_ATTR {
                        return addClaim(index, channel, lane, keyed.select(channel, lane, masked), caps);
                    };
                    shares = {shareOf(RotationChannel), shareOf(TranslationChannel),
                              Scaled ? shareOf(ScaleChannel) : evenShare};
                }
                if (rotates) {
                    moves.begin(pose[index], lane, reader.decode<RotationChannel>(index, lane),
                                shares[RotationChannel]);
                }
                if (translatesOrScales) {
                    lerpChannel<TranslationChannel>(reader, index, lane, shares[TranslationChannel], pose[index]);
                    if constexpr (Scaled) {
                        lerpChannel<ScaleChannel>(reader, index, lane, shares[ScaleChannel], pose[index]);
                    }
                }
            }
        }
        moves.finish<false>(job, chunk, pose, layerCount_ == 1, keys);
    }

    std::array<Group, chunkGroups> groups_;
    float weight_;
    float evenClaim_;
    std::uint32_t layerCount_;
    bool allEven_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
