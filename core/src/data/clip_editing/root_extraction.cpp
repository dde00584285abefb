#include <sinew/core/clip_editing.hpp>

#include <core/data/sample_times.hpp>
#include <core/data/validate_animation.hpp>
#include <core/math/travel.hpp>

#include <numbers>

namespace sinew {

using namespace detail;

namespace {

template <typename T>
bool changes(const Keys<T>& keys) {
    return std::any_of(keys.values.begin(), keys.values.end(),
                       [&](const T& value) { return !value.isApprox(keys.values[0], 1e-4F); });
}

class RootExtractor {
public:
    RootExtractor(const ModelData& data, const AnimationData& clip)
        : data_(data), clip_(clip), tracks_(tracksByBone(clip, data.bones.size())), up_(data.up == UpAxis::Z ? 2 : 1) {}

    [[nodiscard]] std::optional<BoneId> findRootBone() const {
        std::vector<std::size_t> below(data_.bones.size(), 1);
        const std::vector<std::uint32_t> order = parentsFirst(data_.bones);
        std::optional<BoneId> best;
        for (auto bone = order.rbegin(); bone != order.rend(); ++bone) {
            if (const std::int32_t parent = data_.bones[*bone].parent; parent >= 0) {
                below[parent] += below[*bone];
            }
            // By what hangs from it, so that the hips win over an IK handle beside them.
            const TrackData* track = tracks_[*bone];
            if (track != nullptr && (changes(track->translation) || changes(track->rotation)) &&
                (!best || below[*bone] >= below[toIndex(*best)])) {
                best = BoneId{*bone};
            }
        }
        return best;
    }

    void extract(std::uint32_t bone, const RootMotionOptions& options, TrackData& track, RootMotionData& motion) const {
        Vector3 taken = Vector3::Ones() - Vector3::Unit(up_);
        for (int axis = 0; axis < 3 && options.axes; ++axis) {
            taken[axis] = (*options.axes)[axis] ? 1.0F : 0.0F;
        }
        const std::vector<float> times = timesFor(bone);
        const Matrix3x4 start = modelMatrix(static_cast<std::int32_t>(bone), 0.0F);
        track.translation = {times};
        track.rotation = {times};
        motion = {.translation = {times}, .bone = static_cast<std::int32_t>(bone)};
        RootMotion root;
        for (const float time : times) {
            const Matrix3x4 parent = modelMatrix(data_.bones[bone].parent, time);
            const Transform local = localAt(bone, time);
            const Matrix3x4 placed = compose(parent, toMatrix(local));
            root.yaw = options.yaw ? yawBetween(start, placed, root.yaw) : 0.0F;
            const Vector3 rotatedStart = rotateByYaw(start.col(3).cast<double>(), root.yaw, data_.up).cast<float>();
            root.translation = taken.cwiseProduct(placed.col(3) - rotatedStart);
            const Matrix3x4 change =
                compose(invert(parent), compose(invert(toMatrix(toTransform(root, data_.up))), parent));
            track.translation.values.push_back(transformPoint(change, local.translation));
            track.rotation.values.push_back(orderedProduct(toTransform(change).rotation, local.rotation));
            motion.translation.values.push_back(root.translation);
            motion.yaw.values.push_back(root.yaw);
        }
        const bool rotates = std::any_of(motion.yaw.values.begin(), motion.yaw.values.end(),
                                         [](float yaw) { return std::abs(yaw) > 1e-6F; });
        motion.yaw = rotates ? Keys<float>{times, std::move(motion.yaw.values)} : Keys<float>{};
    }

private:
    /// A loop's closing key would lead back to the start, so the last key holds.
    [[nodiscard]] Transform localAt(std::uint32_t bone, float time) const {
        const Transform& rest = data_.bones[bone].rest;
        return tracks_[bone] != nullptr ? evaluate(AnimationData{}, *tracks_[bone], rest, time) : rest;
    }

    [[nodiscard]] Matrix3x4 modelMatrix(std::int32_t bone, float time) const {
        Matrix3x4 matrix = Matrix3x4::Identity();
        for (; bone >= 0; bone = data_.bones[bone].parent) {
            matrix = compose(toMatrix(localAt(bone, time)), matrix);
        }
        return matrix;
    }

    /// The twist about the up axis, by whole turns nearest to `last`.
    [[nodiscard]] float yawBetween(const Matrix3x4& from, const Matrix3x4& to, float last) const {
        const Quaternion rotation = orderedProduct(toTransform(to).rotation, toTransform(from).rotation.conjugate());
        const double yaw = 2.0 * std::atan2(double{rotation.coeffs()[up_]}, double{rotation.w()});
        return static_cast<float>(last + std::remainder(yaw - last, 2.0 * std::numbers::pi));
    }

    [[nodiscard]] std::vector<float> timesFor(std::uint32_t bone) const {
        std::vector<float> times = evenTimes(clip_.duration, 60.0F);
        for (auto above = static_cast<std::int32_t>(bone); above >= 0; above = data_.bones[above].parent) {
            if (const TrackData* track = tracks_[above]) {
                for (const std::vector<float>* keys : {&track->translation.times, &track->rotation.times}) {
                    std::copy_if(keys->begin(), keys->end(), std::back_inserter(times),
                                 [&](float time) { return time > 0.0F && time < clip_.duration; });
                }
            }
        }
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
        return times;
    }

    const ModelData& data_;
    const AnimationData& clip_;
    std::vector<const TrackData*> tracks_;
    int up_;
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
        const RootExtractor extractor{data, source};
        const std::optional<BoneId> bone = options.bone ? options.bone : extractor.findRootBone();
        if (!bone) {
            return badArgument("\"", source.name, "\" moves no bone, so it has no root motion");
        }
        SINEW_TRY(checkId("bone", *bone, data.bones.size()));
        AnimationData result = source;
        const auto index = static_cast<std::uint32_t>(*bone);
        const auto known = std::find_if(result.tracks.begin(), result.tracks.end(),
                                        [&](const TrackData& track) { return track.bone == index; });
        extractor.extract(index, options,
                          known != result.tracks.end() ? *known : result.tracks.emplace_back(TrackData{index}),
                          result.rootMotion);
        SINEW_TRY(validateAnimation(result, data));
        data.animations[toIndex(clip)] = std::move(result);
        return {};
    });
}

} // namespace sinew
