#include "clip/key_encoder.hpp"

#include "clip/builder.hpp"
#include "clip/probe_times.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>

namespace sinew::detail {
namespace {

constexpr int maxKeyRounds = 12;

class KeyEncoder {
public:
    KeyEncoder(const ClipSource& source, std::span<const std::size_t> open, float tolerance, ByteBudget budget,
               BatchRunner& runner, std::span<FittedStream> streams)
        : source_(source), open_(open), tolerance_(tolerance), budget_(budget), runner_(runner), streams_(streams),
          shares_(source.moved.groups.size()), stale_(open.begin(), open.end()) {
        // Beside frames, fewer bones of a chain have keys.
        const float first = open.size() < 3 * shares_.size() ? 2.0F * firstKeyShare : firstKeyShare;
        std::ranges::for_each(shares_, [&](Lanes& shares) { shares.fill(first); });
    }

    Result<ErrorMeter::Errors> encode() {
        float previousWorst = std::numeric_limits<float>::infinity();
        for (int round = 1;; ++round) {
            SINEW_TRY(fitStaleStreams());
            const ClipBuilder built{source_, streams_};
            const ProbeTimes probes{source_, built.layout()};
            const auto measured = probes.measure(built.layout(), probes.spans(), runner_, 0.25F);
            SINEW_TRY(measured);
            ErrorMeter::Errors errors{std::vector<float>(source_.moved.bones.size())};
            std::ranges::for_each(*measured, [&](const ErrorMeter::Errors& some) { errors.merge(some); });
            const float goal = probes.goalShare() * tolerance_;
            const float worst = errors.worst();
            // Far from the goal, a round that gains nothing shows that the splits or the floats have run out.
            const bool stuck = worst > 8.0F * goal && worst > 0.9F * previousWorst;
            previousWorst = worst;
            if (round == maxKeyRounds || stuck || !tighten(errors.bones, goal)) {
                return errors;
            }
        }
    }

private:
    [[nodiscard]] std::size_t placeOfGroup(std::size_t stream) const {
        const std::vector<std::uint32_t>& groups = source_.moved.groups;
        return static_cast<std::size_t>(std::ranges::lower_bound(groups, stream / 3) - groups.begin());
    }

    Result<void> fitStaleStreams() {
        std::vector<std::optional<FittedStream>> fitted(stale_.size());
        SINEW_TRY(runner_.forEach(stale_.size(), source_.keyCount / 4, 0.15F, [&](std::size_t item) {
            const std::size_t stream = stale_[item];
            Lanes allowance = source_.allowance(stream, tolerance_);
            std::ranges::transform(allowance, shares_[placeOfGroup(stream)], allowance.begin(), std::multiplies{});
            fitted[item] = fitBoneStream(source_.streams[stream], allowance, budget_.left(),
                                         streams_[stream].kind == StreamKind::Split);
        }));
        for (std::size_t item = 0; item < stale_.size(); ++item) {
            if (!fitted[item]) {
                return budget_.limitError(std::uint64_t{budget_.left()} + 1);
            }
            streams_[stale_[item]] = std::move(*fitted[item]);
        }
        ByteBudget budget = budget_;
        for (const std::size_t stream : open_) {
            // Timelines may be shared.
            SINEW_TRY(budget.spend(streams_[stream].bytes() - streams_[stream].times.size() * sizeof(float)));
        }
        return {};
    }

    /// False if every bone is within tolerance, or nothing more can be done for those that are not.
    bool tighten(const std::vector<float>& errors, float goal) {
        std::vector<float> factors(errors.size(), 1.0F);
        std::vector<bool> tightened(shares_.size());
        for (std::size_t index = errors.size(); index-- > 0;) {
            const MovedBones::Bone& bone = source_.moved.bones[index];
            if (errors[index] > goal) {
                factors[index] = std::min(factors[index], 0.85F * goal / errors[index]);
            }
            if (bone.parent >= 0) {
                factors[bone.parent] = std::min(factors[bone.parent], factors[index]);
            }
            shares_[bone.group][bone.lane] *= factors[index];
            tightened[bone.group] = tightened[bone.group] || factors[index] < 1.0F;
        }
        stale_.clear();
        std::ranges::copy_if(open_, std::back_inserter(stale_), [&](std::size_t stream) {
            return tightened[placeOfGroup(stream)] && !streams_[stream].atPrecisionLimit;
        });
        return !stale_.empty();
    }

    const ClipSource& source_;
    std::span<const std::size_t> open_;
    float tolerance_;
    ByteBudget budget_;
    BatchRunner& runner_;
    std::span<FittedStream> streams_;
    std::vector<Lanes> shares_; // of the tolerance, by moved group
    std::vector<std::size_t> stale_;
};

} // namespace

Result<ErrorMeter::Errors> encodeKeys(const ClipSource& source, std::span<const std::size_t> open, float tolerance,
                                      ByteBudget budget, BatchRunner& runner, std::span<FittedStream> streams) {
    return KeyEncoder{source, open, tolerance, budget, runner, streams}.encode();
}

} // namespace sinew::detail
