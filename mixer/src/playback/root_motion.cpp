#include <sinew/mixer/mixer.hpp>

#include "blend/precedence.hpp"
#include "playback/sync_warp.hpp"

namespace sinew {

using namespace detail;

namespace {

/// Where several clips yaw, their velocities are blended in steps of about this many seconds.
constexpr double blendStep = 1.0 / 120.0;
constexpr double maxBlendSteps = 4096.0;

class RootBlender {
public:
    RootBlender(const BakedModel& model, const StepRecord& record) noexcept : model_(model), record_(record) {}

    [[nodiscard]] Travel run() noexcept {
        std::size_t movers = 0;
        bool yaws = false;
        for (const LayerInterval& interval : record_.intervals) {
            if (const Cues& cues = clipOf(model_, interval.layer).cues; moves(interval)) {
                ++movers;
                yaws = yaws || !cues.rootYaw.times.empty();
                rootBone_ = std::max(rootBone_, cues.rootBone);
            }
        }
        if (movers == 0) {
            return {};
        }

        // A clip at part of its weight yaws less than its path does, so it is blended too.
        const bool blends = yaws && record_.intervals.size() + (hasOverride() ? 1 : 0) > 1;
        const double step = blends ? 1.0 / std::clamp(std::ceil(record_.seconds / blendStep), 1.0, maxBlendSteps) : 1.0;
        Travel total;
        for (double from = 0.0; from < 1.0;) {
            double to = from + step > 1.0 - 1e-9 ? 1.0 : from + step;
            for (const LayerInterval& interval : record_.intervals) {
                to = interval.stopFraction > from ? std::min(to, interval.stopFraction) : to;
            }
            total = chain(total, blendOver(from, to), model_.up);
            from = to;
        }
        return total;
    }

private:
    [[nodiscard]] bool moves(const LayerInterval& interval) const {
        return clipOf(model_, interval.layer).cues.hasRootMotion() && interval.from != interval.to &&
               interval.layer.blend != LayerBlend::Additive;
    }

    [[nodiscard]] bool hasOverride() const {
        return std::any_of(record_.intervals.begin(), record_.intervals.end(),
                           [](const LayerInterval& interval) { return interval.layer.blend == LayerBlend::Override; });
    }

    /// The layer's weight on the root, from that fraction of the step on.
    [[nodiscard]] double weightOf(const LayerInterval& interval, double from) const {
        const BakedClip& clip = clipOf(model_, interval.layer);
        const Layer& layer = interval.layer;
        if (!interval.survives && interval.stopFraction <= from) {
            return 0.0;
        }
        if (rootBone_ < 0) {
            return layer.mask == noMask ? layer.weight : 0.0;
        }
        const float masked =
            layer.mask == noMask ? 1.0F : model_.maskWeight(layer.mask, static_cast<BoneId>(rootBone_));
        return weighsOnRoot(clip, rootBone_) ? double{layer.weight} * masked : 0.0;
    }

    /// Calls take(interval, share) with each layer's share of the root.
    template <typename Take>
    void forEachShare(double from, const Take& take) const {
        Precedence<double> all;
        for (const LayerInterval& interval : record_.intervals) {
            all.add(tierOf(model_, interval.layer), weightOf(interval, from));
        }
        Precedence<double> earlier;
        for (const LayerInterval& interval : record_.intervals) {
            const Tier tier = tierOf(model_, interval.layer);
            const double share = all.shareOf(tier, earlier.add(tier, weightOf(interval, from)));
            if (share > 0.0 && moves(interval)) {
                take(interval, share);
            }
        }
    }

    [[nodiscard]] double timeAt(const LayerInterval& interval, double fraction) const {
        const BakedClip& clip = clipOf(model_, interval.layer);
        const double from = interval.from.unwrapped(clip.seconds);
        const double to = interval.to.unwrapped(clip.seconds);
        if (fraction <= 0.0 || fraction >= interval.stopFraction) {
            return fraction <= 0.0 ? from : to;
        }
        if (!interval.timeWarped) {
            return from + (to - from) * (fraction / interval.stopFraction);
        }
        const double time = SyncWarp{model_, clip, record_}.timeAt(record_.phaseAt(fraction));
        return std::clamp(time, std::min(from, to), std::max(from, to));
    }

    /// Each clip's travel is taken in the frame that it has half way through its yaw, which is exact to second order.
    [[nodiscard]] Travel blendOver(double from, double to) const {
        Travel sum;
        forEachShare(from, [&](const LayerInterval& interval, double share) {
            const BakedClip& clip = clipOf(model_, interval.layer);
            const Travel own = rootTravel(clip.cues, clip.seconds, timeAt(interval, from), timeAt(interval, to));
            sum.translation += share * rotateByYaw(own.translation, -0.5 * own.yaw, model_.up);
            sum.yaw += share * own.yaw;
        });
        return {rotateByYaw(sum.translation, 0.5 * sum.yaw, model_.up), sum.yaw};
    }

    const BakedModel& model_;
    const StepRecord& record_;
    std::int32_t rootBone_ = -1;
};

} // namespace

RootMotion Mixer::rootMotion() const noexcept {
    if (!playing_.isRecorded()) {
        return {};
    }
    return record_->intervals.empty() ? RootMotion{record_->straightTranslation}
                                      : RootBlender{baked(*core_), *record_}.run().rounded();
}

} // namespace sinew
