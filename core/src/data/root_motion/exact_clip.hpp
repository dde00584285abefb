#pragma once

#include "data/root_motion/key_fitting.hpp"

#include <sinew/core/model_data.hpp>

namespace sinew::detail {

/// A valid clip's poses, straight from its keys. The last key holds, since a loop's closing key would lead back to
/// the start. Bone -1 is the model's own frame.
class ExactClip {
public:
    /// Both must outlive this.
    ExactClip(const ModelData& model, const AnimationData& clip);

    [[nodiscard]] const ModelData& model() const { return model_; }
    [[nodiscard]] float duration() const { return duration_; }
    /// The index of the up axis.
    [[nodiscard]] int up() const { return model_.up == UpAxis::Z ? 2 : 1; }
    [[nodiscard]] std::int32_t parent(std::int32_t bone) const { return model_.bones[bone].parent; }
    /// It has no keys if the clip leaves the bone alone.
    [[nodiscard]] const TrackData& track(std::int32_t bone) const { return tracks_[bone] ? *tracks_[bone] : noTrack_; }

    [[nodiscard]] Transform local(std::int32_t bone, Instant instant) const;
    [[nodiscard]] Matrix3x4 modelMatrix(std::int32_t bone, Instant instant) const;
    /// The bone's rotation in model space. Unlike a matrix, it survives a scale of 0.
    [[nodiscard]] Quaternion orientation(std::int32_t bone, Instant instant) const;

    /// In order: the start, and the keys of the bone and of those above it, as far as they lie in the clip.
    [[nodiscard]] std::vector<Instant> instants(std::int32_t bone) const;

    /// Adds the times of some more keys to a list that instants() gave.
    template <typename T>
    void addInstants(std::vector<Instant>& instants, const Keys<T>& keys) const {
        const std::ptrdiff_t known = std::ssize(instants);
        for (std::size_t key = 0; key < keys.times.size() && keys.times.size() > 1; ++key) {
            const float time = keys.times[key];
            const bool jumps = key > 0 && (keys.interpolation == Interpolation::Step || keys.times[key - 1] == time);
            if (jumps && time > 0.0F && time <= duration_) {
                instants.push_back({time, Side::Before});
            }
            instants.push_back({std::clamp(time, 0.0F, duration_)});
        }
        std::sort(instants.begin() + known, instants.end());
        std::inplace_merge(instants.begin(), instants.begin() + known, instants.end());
        instants.erase(std::unique(instants.begin(), instants.end()), instants.end());
    }

private:
    const ModelData& model_;
    float duration_;
    std::vector<const TrackData*> tracks_;
    TrackData noTrack_;
};

template <typename T>
T valueAt(const Keys<T>& keys, Instant instant, const T& otherwise) {
    return keys.times.empty() ? otherwise : evaluateKeys(viewOf(keys), instant.time, instant.side);
}

} // namespace sinew::detail
