#include "blend/blend_kernels.hpp"
#include "playback/journal.hpp"

namespace sinew {

using namespace detail;

namespace {

/// Where several clips turn, their velocities are blended in steps of about this many seconds.
constexpr double blendStep = 1.0 / 120.0;
constexpr double mostBlendSteps = 4096.0;

class RootBlender {
public:
    RootBlender(const Mixer& mixer, const Journal& journal) noexcept
        : mixer_(mixer), model_(baked(mixer.core())), journal_(journal) {}

    [[nodiscard]] Travel run() noexcept {

        std::size_t movers = 0;
        bool turns = false;
        for (const Passage& passage : journal_.passages) {
            if (const Cues& cues = clipOf(passage).cues; moves(passage)) {
                ++movers;
                turns = turns || !cues.rootYaw.times.empty();
                bone_ = std::max(bone_, cues.rootBone);
            }
        }
        if (movers == 0) {
            return {};
        }

        // A clip at part of its weight turns less than its path does, so it is blended too.
        const bool blends = turns && journal_.passages.size() + (hasOverride() ? 1 : 0) > 1;
        const double step =
            blends ? 1.0 / std::clamp(std::ceil(journal_.seconds / blendStep), 1.0, mostBlendSteps) : 1.0;
        Travel total;
        for (double from = 0.0; from < 1.0;) {
            double to = from + step > 1.0 - 1e-9 ? 1.0 : from + step;
            for (const Passage& passage : journal_.passages) {
                to = passage.stop > from ? std::min(to, passage.stop) : to;
            }
            total = chain(total, blendOver(from, to), model_.up);
            from = to;
        }
        return total;
    }

private:
    [[nodiscard]] const BakedClip& clipOf(const Passage& passage) const {
        return *model_.clips[toIndex(passage.layer.clip)];
    }

    [[nodiscard]] bool moves(const Passage& passage) const {
        return clipOf(passage).cues.hasRootMotion() && passage.from != passage.to &&
               passage.layer.blend != LayerBlend::Additive;
    }

    [[nodiscard]] bool hasOverride() const {
        return std::any_of(journal_.passages.begin(), journal_.passages.end(),
                           [](const Passage& passage) { return passage.layer.blend == LayerBlend::Override; });
    }

    /// The layer's weight on the root, from that share of the step on.
    [[nodiscard]] double weightOf(const Passage& passage, double from) const {
        const BakedClip& clip = clipOf(passage);
        const Layer& layer = passage.layer;
        if (!passage.stays && passage.stop <= from) {
            return 0.0;
        }
        if (bone_ < 0) {
            return layer.mask == noMask ? layer.weight : 0.0;
        }
        const auto bone = static_cast<BoneId>(bone_);
        const float masked = layer.mask == noMask ? 1.0F : model_.maskWeight(layer.mask, bone);
        return clip.cues.hasRootMotion() || clip.hasTrack(bone) ? double{layer.weight} * masked : 0.0;
    }

    /// Calls take(passage, share) with each layer's share of the root, by the rules of blendLayers().
    template <typename Take>
    void forEachShare(double from, const Take& take) const {
        std::array<double, 4> totals{};
        for (const Passage& passage : journal_.passages) {
            totals[toIndex(tierOf(model_, passage.layer))] += weightOf(passage, from);
        }
        const double actions = std::min(totals[toIndex(Tier::Action)], 1.0);
        const std::array mixed{std::min(totals[toIndex(Tier::Cycle)], 1.0 - actions), actions};
        const double beneath = std::max(1.0 - totals[toIndex(Tier::Override)], 0.0);
        double left = 1.0;
        for (const Passage& passage : journal_.passages) {
            const Tier tier = tierOf(model_, passage.layer);
            double share = weightOf(passage, from);
            if (tier == Tier::Override) {
                share = std::min(share, left);
                left -= share;
            } else if (tier != Tier::Additive && share > 0.0) {
                share = share / totals[toIndex(tier)] * beneath * mixed[toIndex(tier)] / (mixed[0] + mixed[1]);
            }
            if (share > 0.0 && moves(passage)) {
                take(passage, share);
            }
        }
    }

    [[nodiscard]] double timeAt(const Passage& passage, double share) const {
        const BakedClip& clip = clipOf(passage);
        const double from = passage.from.unwrapped(clip.seconds);
        const double to = passage.to.unwrapped(clip.seconds);
        if (share <= 0.0 || share >= passage.stop) {
            return share <= 0.0 ? from : to;
        }
        if (!passage.warped) {
            return from + (to - from) * (share / passage.stop);
        }
        const double time = SyncWarp{mixer_, clip, &journal_}.timeAt(journal_.phaseAt(share));
        return std::clamp(time, std::min(from, to), std::max(from, to));
    }

    /// Each clip's travel is taken in the frame that it has half way through its turn, which is exact to second order.
    [[nodiscard]] Travel blendOver(double from, double to) const {
        Travel sum;
        forEachShare(from, [&](const Passage& passage, double share) {
            const BakedClip& clip = clipOf(passage);
            const Travel own = rootTravel(clip.cues, clip.seconds, timeAt(passage, from), timeAt(passage, to));
            sum.translation += share * rotateByYaw(own.translation, -0.5 * own.yaw, model_.up);
            sum.yaw += share * own.yaw;
        });
        return {rotateByYaw(sum.translation, 0.5 * sum.yaw, model_.up), sum.yaw};
    }

    const Mixer& mixer_;
    const BakedModel& model_;
    const Journal& journal_;
    std::int32_t bone_ = -1;
};

} // namespace

RootMotion Mixer::rootMotion() const noexcept {
    if (!reporting_) {
        return {};
    }
    return journal_->passages.empty() ? RootMotion{journal_->quietTravel}
                                      : RootBlender{*this, *journal_}.run().rounded();
}

} // namespace sinew
