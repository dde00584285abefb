#include "formats/gltf/read.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace sinew::io::gltf::reading {
namespace {

static_assert(sizeof(Quaternion) == 16, "accessors fill it as x, y, z, w");

Interpolation interpolationOf(const Json& name) {
    constexpr std::array modes{Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline};
    return name ? modes[name.oneOf({"STEP", "LINEAR", "CUBICSPLINE"})] : Interpolation::Linear;
}

/// Takes `prefix` and the number after it from the start of `text`, if both are there.
std::optional<std::uint32_t> takeIndex(std::string_view& text, std::string_view prefix) {
    std::uint32_t index = 0;
    if (!text.starts_with(prefix)) {
        return std::nullopt;
    }
    const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), index);
    if (error != std::errc{}) {
        return std::nullopt;
    }
    text.remove_prefix(end - text.data());
    return index;
}

struct ChannelTarget {
    std::optional<std::uint32_t> node;
    std::string_view property; ///< Below the node; without one, all that the file says.
};

ChannelTarget targetOf(const Json& target, const Json& nodes) {
    const std::string_view path = target["path"].text();
    const Json pointer = target.extension("KHR_animation_pointer")["pointer"];
    if (path != "pointer" || !pointer) {
        return {target["node"] ? std::optional{target["node"].indexIn(nodes)} : std::nullopt, path};
    }
    std::string_view rest = pointer.text();
    const std::optional<std::uint32_t> node = takeIndex(rest, "/nodes/");
    if (!node || !rest.starts_with('/')) {
        return {std::nullopt, pointer.text()};
    }
    if (*node >= nodes.size()) {
        pointer.reject("names node {}, but the length of nodes is {}", *node, nodes.size());
    }
    return {node, rest.substr(1)};
}

/// Reads clips one after another. Its tables are as long as the model's lists, so they serve all clips.
class ClipReader {
public:
    explicit ClipReader(Import& import)
        : import_(import), nodes_(import.document["nodes"]), trackOfBone_(import.model.bones.size(), -1),
          trackOfMorph_(import.model.morphs.size(), -1) {}

    AnimationData read(const Json& animation) {
        import_.document.take(1, sizeof(AnimationData) + import_.model.file.size());
        clip_ = {.name = import_.document.copy(animation["name"].text("")),
                 .file = import_.model.file,
                 .extras = import_.document.extrasOf(animation)};
        import_.visibility.emplace_back();
        start_ = 0.0F;
        end_.reset();
        const Json samplers = animation["samplers"];
        for (const Json channel : animation["channels"]) {
            readChannel(channel, channel["sampler"].itemOf(samplers));
        }
        startAtZero();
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
        if (!times.empty()) {
            start_ = std::min(start_, times.front());
            end_ = std::max(end_.value_or(times.back()), times.back());
        }
        return times;
    }

    /// The specification forbids keys before 0, but exporters write them for a timeline that starts there.
    void startAtZero() {
        clip_.duration = end_.value_or(0.0F) - start_;
        if (start_ == 0.0F) {
            return;
        }
        const auto delay = [&](auto& keys) { std::ranges::for_each(keys.times, [&](float& time) { time -= start_; }); };
        for (TrackData& track : clip_.tracks) {
            delay(track.translation);
            delay(track.rotation);
            delay(track.scale);
        }
        for (MorphTrackData& track : clip_.morphTracks) {
            delay(track.weight);
        }
        for (auto& [node, keys] : import_.visibility.back()) {
            delay(keys);
        }
    }

    void readChannel(const Json& channel, const Json& sampler) {
        std::vector<float> times = readTimes(sampler["input"]);
        const ChannelTarget target = targetOf(channel["target"], nodes_);
        const std::vector<ChannelTarget> users = weightUsersOf(target);
        for (const ChannelTarget& user : users) {
            import_.document.take(times.size(), sizeof(float));
            readTarget(user, channel, sampler, times);
        }
        if (users.empty()) {
            readTarget(target, channel, sampler, std::move(times));
        }
    }

    /// A mesh's weights are those of each of its nodes that has none of its own.
    [[nodiscard]] std::vector<ChannelTarget> weightUsersOf(const ChannelTarget& target) const {
        std::vector<ChannelTarget> users;
        std::string_view rest = target.property;
        const std::optional<std::uint32_t> mesh = target.node ? std::nullopt : takeIndex(rest, "/meshes/");
        if (!mesh || !rest.starts_with("/weights")) {
            return users;
        }
        import_.document.take(nodes_.size(), sizeof(ChannelTarget));
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            const Json item = nodes_.at(node);
            if (import_.nodes[node].morphs > 0 && item["mesh"].natural() == *mesh && !item["weights"]) {
                users.push_back({node, rest.substr(1)});
            }
        }
        return users;
    }

    void readTarget(const ChannelTarget& target, const Json& channel, const Json& sampler, std::vector<float> times) {
        const std::optional<std::uint32_t> index = target.node;
        const std::string_view property = target.property;
        const auto skip = [&](const std::string& cause) {
            channel.warn("{}, and is skipped", cause);
            channel.markHandled();
            sampler["output"].markHandled();
            sampler["interpolation"].markHandled();
        };
        if (times.empty()) {
            return skip("has no keys");
        }
        if (!index) {
            return skip(property.starts_with('/') ? fmt::format("animates {}, which no clip can", excerpt(property))
                                                  : "has no target node");
        }
        const Node& node = import_.nodes[*index];
        std::string_view afterWeight = property;
        const std::optional<std::uint32_t> weight = takeIndex(afterWeight, "weights/");
        if (node.bone < 0) {
            skip(fmt::format("moves node {}, which is not in the scene", *index));
        } else if (property == "translation") {
            assign(trackOf(node).translation, readKeys<Vector3>(sampler, std::move(times)), channel);
        } else if (property == "rotation") {
            assign(trackOf(node).rotation, readRotations(sampler, std::move(times)), channel);
        } else if (property == "scale") {
            assign(trackOf(node).scale, readKeys<Vector3>(sampler, std::move(times)), channel);
        } else if (property == "extensions/KHR_node_visibility/visible") {
            assign(import_.visibility.back()[*index], readKeys<float>(sampler, std::move(times)), channel);
        } else if (property != "weights" && !(weight && afterWeight.empty())) {
            skip(fmt::format("animates the unknown property \"{}\"", excerpt(property)));
        } else if (weight.value_or(0) >= node.morphs) {
            skip("animates the weights of a node without such morph targets");
        } else {
            const std::uint32_t morphs = weight ? 1 : node.morphs;
            splitWeights(readKeys<float>(sampler, std::move(times), morphs), node.firstMorph + weight.value_or(0),
                         morphs, channel);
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
        if (const std::uint64_t needed = std::uint64_t{keys.times.size()} * perKey; values.count() != needed) {
            output.reject("{} has {} values, but {} key times need {}", values.json().path(), values.count(),
                          keys.times.size(), needed);
        }
        keys.values = values.read<T>(std::is_same_v<T, float> ? BadNumbers::Zero : BadNumbers::Refuse);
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

    void splitWeights(const Keys<float>& all, std::uint32_t firstMorph, std::uint32_t morphs, const Json& channel) {
        import_.document.take(morphs, sizeof(MorphTrackData) + all.times.size() * sizeof(float));
        for (std::uint32_t target = 0; target < morphs; ++target) {
            Keys<float> keys{.times = all.times, .interpolation = all.interpolation};
            keys.values.reserve(all.values.size() / morphs);
            for (std::size_t at = target; at < all.values.size(); at += morphs) {
                keys.values.push_back(all.values[at]);
            }
            std::int32_t& track = trackOfMorph_[firstMorph + target];
            if (track < 0) {
                track = static_cast<std::int32_t>(clip_.morphTracks.size());
                clip_.morphTracks.push_back({.morph = firstMorph + target});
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
    float start_ = 0.0F; ///< The earliest key, or 0 if that is earlier.
    std::optional<float> end_;
};

} // namespace

void readAnimations(Import& import) {
    ClipReader reader{import};
    for (const Json animation : import.document["animations"]) {
        import.model.animations.push_back(reader.read(animation));
    }
}

} // namespace sinew::io::gltf::reading
