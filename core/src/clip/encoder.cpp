#include "clip/encoder.hpp"

#include "clip/frames/frame_encoder.hpp"
#include "clip/key_encoder.hpp"
#include "clip/morph_encoder.hpp"

namespace sinew::detail {
namespace {

constexpr int maxPlans = 3;

// Shares of the tolerance.
constexpr float morphShare = 0.25F;            // if bones move too
constexpr float keysBesideFramesShare = 0.85F; // for the streams that keep their keys in a clip of frames

/// The streams that keep their keys come first, so that the frames can make up for their errors.
Result<std::optional<EncodedFrames>> tryFrames(const ClipSource& source, float tolerance, ByteBudget budget,
                                               BatchRunner& runner) {
    std::vector<std::size_t> tooWide;
    for (int attempt = 0; attempt < maxPlans; ++attempt) {
        Result<std::optional<FramePlan>> planned = planFrames(source, tolerance, budget.left(), tooWide, runner);
        SINEW_TRY(planned);
        std::optional<FramePlan>& plan = *planned;
        if (!plan) {
            break;
        }
        if (!plan->keyed.empty()) {
            SINEW_TRY(
                encodeKeys(source, plan->keyed, keysBesideFramesShare * tolerance, budget, runner, plan->streams));
        }
        const std::size_t known = tooWide.size();
        Result<std::optional<EncodedFrames>> encoded =
            encodeFrames(source, std::move(*plan), tolerance, tooWide, runner);
        if (!encoded || *encoded || tooWide.size() == known) {
            return encoded;
        }
    }
    return std::optional<EncodedFrames>{};
}

} // namespace

Result<EncodedClip> encodeClip(const AnimationData& clip, const ErrorMeter& meter, ClipTolerance tolerance,
                               ByteBudget budget, BatchRunner& runner) {
    const Result<ClipSource> source = ClipSource::make(clip, meter, runner);
    SINEW_TRY(source);
    const Result<EncodedMorphs> morphs =
        EncodedMorphs::make(clip, meter, (source->keyCount > 0 ? morphShare : 1.0F - morphShare) * tolerance.distance,
                            tolerance.weight, budget.left(), runner);
    SINEW_TRY(morphs);
    const float ofBones = tolerance.distance - morphs->error();
    const auto finish = [&](const ClipBuilder& builder, const ErrorMeter::Errors& errors) {
        return EncodedClip{builder.write(errors.furthest + morphs->error()), errors.worst() + morphs->error()};
    };

    const Result<std::optional<EncodedFrames>> tried = tryFrames(*source, ofBones, budget, runner);
    SINEW_TRY(tried);
    if (const std::optional<EncodedFrames>& frames = *tried) {
        ClipBuilder builder{*source, frames->plan.streams};
        morphs->addTo(builder);
        frames->addTo(builder);
        return finish(builder, frames->errors);
    }

    std::vector<std::size_t> open;
    for (const std::size_t group : source->moved.groups) {
        open.insert(open.end(), {3 * group, 3 * group + 1, 3 * group + 2});
    }
    std::vector<FittedStream> streams(source->streams.size());
    const Result<ErrorMeter::Errors> errors = encodeKeys(*source, open, ofBones, budget, runner, streams);
    SINEW_TRY(errors);
    ClipBuilder builder{*source, streams};
    morphs->addTo(builder);
    return finish(builder, *errors);
}

} // namespace sinew::detail
