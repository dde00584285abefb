#include "read.hpp"

#include "text.hpp"

#include <algorithm>

namespace sinew::io::gltf::reading {
namespace {

static_assert(sizeof(Quaternion) == 16, "accessors fill it as x, y, z, w");

Interpolation interpolationOf(const Json& name) {
    constexpr std::array modes{Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline};
    return name ? modes[name.oneOf({"STEP", "LINEAR", "CUBICSPLINE"})] : Interpolation::Linear;
}

/// Reads clips one after another. Its tables are as long as the model's lists, so they serve all clips.
class ClipReader {
public:
    explicit ClipReader(Import& import)
        : import_(import), nodes_(import.document["nodes"]), trackOfBone_(import.model.bones.size(), -1),
          trackOfMorph_(import.model.morphs.size(), -1) {}

    AnimationData read(const Json& animation) {
        import_.document.take(1, sizeof(AnimationData) + import_.model.file.size());
        clip_ = {.name = import_.document.copy(animation["name"].text("")), .file = import_.model.file};
        const Json samplers = animation["samplers"];
        for (const Json channel : animation["channels"]) {
            readChannel(channel, channel["sampler"].itemOf(samplers));
        }
        for (const TrackData& track : clip_.tracks) {
            trackOfBone_[track.bone] = -1;
        }
        for (const MorphTrackData& track : clip_.morphTracks) {
            trackOfMorph_[track.morph] = -1;
        }
        return std::move(clip_);
    }

private:
    std::vector<float> readTimes(const Json& input) {
        std::vector<float> times = import_.accessors.ofWidth(1, input).read<float>();
        if (const auto early = std::is_sorted_until(times.begin(), times.end()); early != times.end()) {
            input.reject("key {} at {} s comes after one at {} s", early - times.begin(), *early, *(early - 1));
        }
        clip_.duration = std::max(clip_.duration, times.empty() ? 0.0F : times.back());
        return times;
    }

    void readChannel(const Json& channel, const Json& sampler) {
        std::vector<float> times = readTimes(sampler["input"]);
        const Json target = channel["target"];
        const std::string_view property = target["path"].text();
        if (!target["node"] || times.empty()) {
            channel.warn("has no {}, and is skipped", times.empty() ? "keys" : "target node");
            return;
        }
        const Node& node = import_.nodes[target["node"].indexIn(nodes_)];
        if (node.bone < 0) {
            channel.warn("moves node {}, which is not in the scene, and is skipped", target["node"].natural());
        } else if (property == "translation") {
            assign(trackOf(node).translation, readKeys<Vector3>(sampler, std::move(times)), channel);
        } else if (property == "rotation") {
            assign(trackOf(node).rotation, readRotations(sampler, std::move(times)), channel);
        } else if (property == "scale") {
            assign(trackOf(node).scale, readKeys<Vector3>(sampler, std::move(times)), channel);
        } else if (property != "weights") {
            channel.warn("animates the unknown property \"{}\", and is skipped", excerpt(property));
        } else if (node.morphs == 0) {
            channel.warn("animates the weights of a node without morph targets, and is skipped");
        } else {
            splitWeights(readKeys<float>(sampler, std::move(times), node.morphs), node, channel);
        }
    }

    template <typename T>
    Keys<T> readKeys(const Json& sampler, std::vector<float> times, std::size_t targets = 1) const {
        Keys<T> keys{.interpolation = interpolationOf(sampler["interpolation"])};
        keys.times.swap(times);
        const Json output = sampler["output"];
        constexpr std::size_t width = std::is_same_v<T, float> ? 1 : (std::is_same_v<T, Vector3> ? 3 : 4);
        const Accessor& values = import_.accessors.ofWidth(width, output);
        const std::size_t perKey = targets * (keys.interpolation == Interpolation::CubicSpline ? 3 : 1);
        if (values.count() != keys.times.size() * perKey) {
            output.reject("{} has {} values, but {} key times need {}", values.json().path(), values.count(),
                          keys.times.size(), keys.times.size() * perKey);
        }
        keys.values = values.read<T>();
        return keys;
    }

    [[nodiscard]] Keys<Quaternion> readRotations(const Json& sampler, std::vector<float> times) const {
        Keys<Quaternion> keys = readKeys<Quaternion>(sampler, std::move(times));
        const bool spline = keys.interpolation == Interpolation::CubicSpline;
        for (std::size_t key = 0; key < keys.times.size(); ++key) {
            // A spline's values stay as they are, to match its tangents.
            Quaternion copy = keys.values[spline ? 3 * key + 1 : key];
            if (!normalize(spline ? copy : keys.values[key])) {
                sampler["output"].reject("the rotation of key {} has length 0", key);
            }
        }
        return keys;
    }

    void splitWeights(const Keys<float>& all, const Node& node, const Json& channel) {
        import_.document.take(node.morphs, sizeof(MorphTrackData) + all.times.size() * sizeof(float));
        for (std::uint32_t target = 0; target < node.morphs; ++target) {
            Keys<float> keys{.times = all.times, .interpolation = all.interpolation};
            keys.values.reserve(all.values.size() / node.morphs);
            for (std::size_t at = target; at < all.values.size(); at += node.morphs) {
                keys.values.push_back(all.values[at]);
            }
            std::int32_t& track = trackOfMorph_[node.firstMorph + target];
            if (track < 0) {
                track = static_cast<std::int32_t>(clip_.morphTracks.size());
                clip_.morphTracks.push_back({.morph = node.firstMorph + target});
            }
            assign(clip_.morphTracks[track].weight, std::move(keys), channel);
        }
    }

    TrackData& trackOf(const Node& node) {
        std::int32_t& track = trackOfBone_[node.bone];
        if (track < 0) {
            import_.document.take(1, sizeof(TrackData));
            track = static_cast<std::int32_t>(clip_.tracks.size());
            clip_.tracks.push_back({.bone = static_cast<std::uint32_t>(node.bone)});
        }
        return clip_.tracks[track];
    }

    template <typename T>
    static void assign(Keys<T>& slot, Keys<T> keys, const Json& channel) {
        if (!slot.times.empty()) {
            channel.warn("replaces an earlier channel with the same target");
        }
        slot = std::move(keys);
    }

    Import& import_;
    Json nodes_;
    std::vector<std::int32_t> trackOfBone_;
    std::vector<std::int32_t> trackOfMorph_;
    AnimationData clip_;
};

} // namespace

void readAnimations(Import& import) {
    ClipReader reader{import};
    for (const Json animation : import.document["animations"]) {
        import.model.animations.push_back(reader.read(animation));
    }
}

} // namespace sinew::io::gltf::reading
