#include <sinew/core/clip_editing.hpp>

#include "data/root_motion/heading.hpp"
#include "data/root_motion/travel_survey.hpp"

#include <core/data/validate_animation.hpp>
#include <core/math/rotations.hpp>
#include <core/math/travel.hpp>

namespace sinew {

using namespace detail;

namespace {

/// What each step of fitting may lose: radians, or a share of the character's size. The steps add up to about the
/// baker's default tolerance.
constexpr float fitTolerance = 4e-5F;
/// What a few operations on floats lose, as a share of their size. No keys are spent on following that.
constexpr float floatRounding = 5e-7F;

/// A sway that ends this near its start, as a share of its width, was meant to end there.
constexpr float seamShare = 0.25F;
constexpr float widestSeamRadians = 0.15F;

/// Finds the motion of the bone that carries the character, and takes it out of the clip's keys.
class RootExtractor {
public:
    RootExtractor(const ExactClip& clip, const TravelSurvey& survey, std::int32_t carrier)
        : clip_(clip), survey_(survey), carrier_(carrier), size_(survey.sizeBelow(carrier)), up_(clip.model().up) {}

    void extract(const Vector3& axes, bool yaws, AnimationData& result) {
        motion_.bone = carrier_;
        if (yaws) {
            fitYaw(result.closeLoop);
        }
        fitTranslation(axes);
        // Each branch that leaves the character's frame has the motion undone at its top.
        const std::vector<bool> inFrame = findFrame();
        for (std::int32_t bone = 0; bone < std::ssize(inFrame); ++bone) {
            if (!inFrame[bone] && (clip_.parent(bone) < 0 || inFrame[clip_.parent(bone)])) {
                undoMotion(bone, result.tracks);
            }
        }
        result.rootMotion = std::move(motion_);
    }

private:
    /// What a sway misses its start by would add up from loop to loop, so that stays in the pose.
    void fitYaw(bool isLoop) {
        Keys<float> heading = findHeading(clip_, carrier_);
        const float gap = heading.values.back();
        if ((isLoop || survey_.comesBack(carrier_, size_)) &&
            std::abs(gap) < std::min(widestSeamRadians, seamShare * rangeOf(heading))) {
            for (std::size_t key = 0; key < heading.times.size(); ++key) {
                heading.values[key] -= gap * (heading.times[key] / heading.times.back());
            }
        }
        Keys<float> yaw = reduceKeys(heading, std::max(fitTolerance, floatRounding * rangeOf(heading)));
        if (yaw.times.size() > 1) {
            motion_.yaw = std::move(yaw);
        }
    }

    /// Such that, along those axes, the carrier is left where it starts.
    void fitTranslation(const Vector3& axes) {
        std::vector<Instant> instants = clip_.instants(carrier_);
        clip_.addInstants(instants, motion_.yaw);
        const Vector3d start = placeOf(carrier_, {});
        const auto path = [&](Instant instant) -> Vector3 {
            const Vector3d rotatedStart = rotateByYaw(start, yawAt(instant), up_);
            return axes.cwiseProduct((placeOf(carrier_, instant) - rotatedStart).cast<float>());
        };
        const float tolerance = toleranceFor(carrier_, instants) / 2.0F; // so that the carrier needs no keys for it
        motion_.translation = reduceKeys(sampleCurve<Vector3>(instants, path, tolerance / 2.0F), tolerance);
    }

    /// By bone: whether it belongs to the character's frame, and so travels with him instead of being left behind.
    /// These are the idle, empty bones above the carrier. Sliding them back while the carrier slides forward would
    /// cancel in this clip alone, but not in a blend or under a mask.
    [[nodiscard]] std::vector<bool> findFrame() const {
        std::vector<std::int32_t> above;
        for (std::int32_t bone = clip_.parent(carrier_); bone >= 0; bone = clip_.parent(bone)) {
            above.push_back(bone);
        }
        std::vector<bool> inFrame(clip_.model().bones.size());
        for (auto bone = above.rbegin(); bone != above.rend(); ++bone) {
            if (survey_.holdsVertices(*bone) || !survey_.staysInPlace(*bone, size_) || !canUndoBelow(*bone)) {
                break;
            }
            inFrame[*bone] = true;
        }
        return inFrame;
    }

    /// A child's keys cannot undo travel below a scale of 0, nor a yaw below a scale that differs between level axes,
    /// which would take a shear.
    [[nodiscard]] bool canUndoBelow(std::int32_t bone) const {
        const Eigen::Matrix3d start = clip_.modelMatrix(bone, {}).leftCols<3>().cast<double>();
        return std::ranges::all_of(clip_.instants(bone), [&](Instant instant) {
            const Eigen::Matrix3d linear = clip_.modelMatrix(bone, instant).leftCols<3>().cast<double>();
            const double growth = linear.determinant() / start.determinant();
            Eigen::Matrix3d stretch = linear * linear.transpose();
            const double level = stretch(0, 0);
            stretch.diagonal() -= Vector3d::Constant(level);
            stretch(clip_.up(), clip_.up()) = 0.0;
            return growth > 0.1 && growth < 10.0 && std::abs(start.determinant()) > 1e-30 &&
                   (motion_.yaw.times.empty() || stretch.cwiseAbs().maxCoeff() <= 10.0 * fitTolerance * level);
        });
    }

    /// Rewrites those properties of the bone that the motion changes.
    void undoMotion(std::int32_t bone, std::vector<TrackData>& tracks) const {
        std::vector<Instant> instants = clip_.instants(bone);
        clip_.addInstants(instants, motion_.translation);
        clip_.addInstants(instants, motion_.yaw);
        const std::int32_t parent = clip_.parent(bone);
        const auto ownTrack = [&]() -> TrackData& {
            const auto index = static_cast<std::uint32_t>(bone);
            const auto known = std::ranges::find(tracks, index, &TrackData::bone);
            return known != tracks.end() ? *known : tracks.emplace_back(TrackData{index});
        };
        const auto rewrite = [&]<typename T>(Keys<T> TrackData::*property, const T& rest, const auto& curve,
                                             float tolerance) {
            const Keys<T> keys = sampleCurve<T>(instants, curve, tolerance);
            for (std::size_t key = 0; key < keys.times.size(); ++key) {
                const bool beforeJump = key + 1 < keys.times.size() && keys.times[key + 1] == keys.times[key];
                const Instant instant{keys.times[key], beforeJump ? Side::Before : Side::After};
                if (distanceBetween(valueAt(clip_.track(bone).*property, instant, rest), keys.values[key]) >
                    tolerance) {
                    ownTrack().*property = reduceKeys(keys, tolerance);
                    return;
                }
            }
        };

        const Transform& rest = clip_.model().bones[bone].rest;
        const auto translation = [&](Instant instant) {
            const Vector3 travel = valueAt(motion_.translation, instant, Vector3{Vector3::Zero()});
            const Vector3d place = rotateByYaw(placeOf(bone, instant) - travel.cast<double>(), -yawAt(instant), up_);
            const Matrix3x4 above = clip_.modelMatrix(parent, instant);
            return transformVector(invert(above), place.cast<float>() - above.col(3));
        };
        const float parentScale = clip_.modelMatrix(parent, {}).leftCols<3>().colwise().norm().maxCoeff();
        rewrite(&TrackData::translation, rest.translation, translation, toleranceFor(bone, instants) / parentScale);
        if (motion_.yaw.times.empty()) {
            return;
        }
        const auto rotation = [&](Instant instant) {
            const Matrix3x4 above = clip_.modelMatrix(parent, instant);
            const Vector3 up = stableUnitOrZero(invert(above).col(clip_.up()));
            const auto [sine, cosine] = sineCosine((isMirror(above) ? 0.5 : -0.5) * yawAt(instant));
            return orderedProduct(quaternionOf(static_cast<float>(cosine), static_cast<float>(sine) * up),
                                  clip_.local(bone, instant).rotation);
        };
        rewrite(&TrackData::rotation, rest.rotation, rotation,
                1.5F * std::max(fitTolerance, floatRounding * rangeOf(motion_.yaw)));
    }

    /// In model units, for the place of that bone.
    [[nodiscard]] float toleranceFor(std::int32_t bone, std::span<const Instant> instants) const {
        double furthest = 0.0;
        for (const Instant& instant : instants) {
            furthest = std::max({furthest, placeOf(bone, instant).norm(), placeOf(carrier_, instant).norm()});
        }
        return std::max(fitTolerance * size_, 2.0F * floatRounding * static_cast<float>(furthest));
    }

    [[nodiscard]] Vector3d placeOf(std::int32_t bone, Instant instant) const {
        return clip_.modelMatrix(bone, instant).col(3).cast<double>();
    }

    [[nodiscard]] float yawAt(Instant instant) const { return valueAt(motion_.yaw, instant, 0.0F); }

    const ExactClip& clip_;
    const TravelSurvey& survey_;
    std::int32_t carrier_;
    float size_;
    UpAxis up_;
    RootMotionData motion_;
};

} // namespace

Result<void> extractRootMotion(ModelData& data, AnimationId clip, const RootMotionOptions& options) {
    return catchOutOfMemory(data.file, [&]() -> Result<void> {
        SINEW_TRY(checkId("animation", clip, data.animations.size()));
        SINEW_TRY(validateBones(data));
        const AnimationData& source = data.animations[toIndex(clip)];
        SINEW_TRY(validateAnimation(source, data));
        if (source.additive || !source.rootMotion.empty()) {
            return badArgument("\"", source.name, source.additive ? "\" is additive" : "\" has root motion already");
        }
        const ExactClip exact{data, source};
        Vector3 axes = Vector3::Ones() - Vector3::Unit(exact.up());
        for (int axis = 0; axis < 3 && options.axes; ++axis) {
            axes[axis] = (*options.axes)[axis] ? 1.0F : 0.0F;
        }
        const TravelSurvey survey{exact, axes};
        if (options.bone) {
            SINEW_TRY(checkId("bone", *options.bone, data.bones.size()));
        } else if (!survey.movesAnyBone()) {
            return badArgument("\"", source.name, "\" moves no bone, so it has no root motion");
        }
        const std::optional<std::int32_t> carrier =
            options.bone ? static_cast<std::int32_t>(*options.bone) : survey.findCarrier();
        if (!carrier) {
            return {};
        }
        AnimationData result = source;
        RootExtractor{exact, survey, *carrier}.extract(axes, options.yaw, result);
        SINEW_TRY(validateAnimation(result, data));
        data.animations[toIndex(clip)] = std::move(result);
        return {};
    });
}

} // namespace sinew
