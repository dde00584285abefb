#include "formats/gltf/write.hpp"
#include "pipeline/save/curves.hpp"

#include <algorithm>
#include <array>

namespace sinew::io::gltf::writer {
namespace {

/// A channel's keys as glTF stores them.
struct Sampler {
    std::vector<float> times;
    std::vector<float> values;
    Interpolation interpolation = Interpolation::Linear;
};

/// Whether glTF can take the keys as they are. Otherwise they become straight pieces.
template <typename T>
bool isLegalSpline(const Keys<T>& keys, float duration) {
    const std::vector<float>& times = keys.times;
    if (keys.interpolation != Interpolation::CubicSpline || times.size() < 2 || times.front() < 0.0F ||
        times.back() > duration || std::adjacent_find(times.begin(), times.end()) != times.end()) {
        return false;
    }
    if constexpr (std::is_same_v<T, Quaternion>) {
        for (std::size_t at = 1; at < keys.values.size(); at += 3) {
            if (std::abs(keys.values[at].norm() - 1.0F) > 2e-4F) {
                return false;
            }
        }
    }
    return true;
}

/// Extends a spline of `width` floats a value, flat, to the clip's end.
void holdSpline(Sampler& spline, std::size_t width, float duration) {
    if (spline.times.back() < duration) {
        std::vector<float>& values = spline.values;
        const std::size_t end = values.size();
        values.resize(end + 3 * width);
        std::fill_n(&values[end - width], width, 0.0F);
        std::copy_n(&values[end - 2 * width], width, &values[end + width]);
        spline.times.push_back(duration);
    }
}

template <typename T>
Sampler boneSampler(const Keys<T>& keys, std::size_t width, float duration) {
    const auto copyOf = [](std::span<const float> values) { return std::vector<float>(values.begin(), values.end()); };
    if (isLegalSpline(keys, duration)) {
        Sampler spline{keys.times, copyOf(floatsOf(keys.values)), Interpolation::CubicSpline};
        holdSpline(spline, width, duration);
        return spline;
    }
    const bool steps = keys.interpolation == Interpolation::Step;
    SampleTimes times{duration};
    if (steps) {
        times.add(keys.times);
    } else {
        times.follow(keys);
    }
    Sampler sampler{times.sorted(), {}, steps ? Interpolation::Step : Interpolation::Linear};
    if constexpr (std::is_same_v<T, Quaternion>) {
        sampler.values = copyOf(floatsOf(sampleRotations(keys, sampler.times)));
    } else {
        for (const float time : sampler.times) {
            const Vector3 value = evaluate(keys, time);
            sampler.values.insert(sampler.values.end(), value.begin(), value.end());
        }
    }
    return sampler;
}

using NodesByMorph = std::vector<std::vector<const MorphedNode*>>;

class ClipWriter {
public:
    ClipWriter(Document& document, const AnimationData& clip)
        : document_(document), clip_(clip), morphTracks_(tracksByMorph(clip)), json_(document.describe(clip, "clip")) {}

    void write(const NodesByMorph& nodesByMorph) {
        for (const TrackData& track : clip_.tracks) {
            addBoneChannel(track.bone, "translation", track.translation, 3);
            addBoneChannel(track.bone, "rotation", track.rotation, 4);
            addBoneChannel(track.bone, "scale", track.scale, 3);
        }
        std::set<std::size_t> written;
        for (const auto& [morph, track] : morphTracks_) {
            if (nodesByMorph[morph].empty()) {
                document_.context.warn("the track of a morph that moves no mesh is left out", "clip", clip_.name);
            }
            for (const MorphedNode* node : nodesByMorph[morph]) {
                if (written.insert(node->node).second) {
                    addWeightChannel(*node);
                }
            }
        }
        // An animation needs a channel. One that changes nothing keeps the clip's name, number and length.
        if (!json_.contains("channels")) {
            addBoneChannel(document_.modelNode(), "translation", Keys<Vector3>{{0.0F}, {Vector3::Zero()}}, 3);
        }
        document_.add("animations", std::move(json_));
    }

private:
    [[nodiscard]] const MorphTrackData* trackOf(std::uint32_t morph) const {
        const auto found = morphTracks_.find(morph);
        return found == morphTracks_.end() ? nullptr : found->second;
    }

    void addChannel(std::size_t node, const char* path, const Sampler& sampler, std::size_t width) {
        static constexpr std::array names{"STEP", "LINEAR", "CUBICSPLINE"};
        const JsonValue range{{"min", JsonValue::array(std::array{sampler.times.front()})},
                              {"max", JsonValue::array(std::array{sampler.times.back()})}};
        const std::size_t index =
            json_["samplers"].append({{"input", document_.addFloats(sampler.times, 1, Use::Keys, range)},
                                      {"output", document_.addFloats(sampler.values, width, Use::Keys)},
                                      {"interpolation", names[static_cast<std::size_t>(sampler.interpolation)]}});
        json_["channels"].append({{"sampler", index}, {"target", {{"node", node}, {"path", path}}}});
    }

    template <typename T>
    void addBoneChannel(std::size_t node, const char* path, const Keys<T>& keys, std::size_t width) {
        if (!keys.times.empty()) {
            const bool close = document_.context.options().closeLoops;
            if (clip_.closeLoop && !close && keys.times.back() < clip_.duration &&
                !evaluate(keys, 0.0F).isApprox(evaluate(keys, clip_.duration), 1e-3F)) {
                document_.context.warn("tracks that end early hold their last key, as in an action; for a cycle, set "
                                       "SaveOptions::closeLoops or --close-loops",
                                       "clip", clip_.name);
            }
            const Sampler sampler =
                boneSampler(close ? withLoopClosed(keys, clip_.duration) : keys, width, clip_.duration);
            document_.context.takeBytes(sampler.values.size(), sizeof(float));
            addChannel(node, path, sampler, width);
        }
    }

    /// All the weights of a mesh share one sampler, so their tracks must come to the same times and interpolation.
    void addWeightChannel(const MorphedNode& node) {
        std::vector<const MorphTrackData*> tracks;
        for (const std::uint32_t morph : node.morphs) {
            if (const MorphTrackData* track = trackOf(morph)) {
                tracks.push_back(track);
            }
        }
        bool splines = true;
        bool steps = true;
        for (const MorphTrackData* track : tracks) {
            splines = splines && !track->zeroOutsideKeys && isLegalSpline(track->weight, clip_.duration) &&
                      track->weight.times == tracks.front()->weight.times &&
                      document_.model.morphs[track->morph].blend == MorphBlend::LikeBones;
            steps = steps && !track->zeroOutsideKeys && track->weight.interpolation == Interpolation::Step;
        }
        addChannel(node.node, "weights",
                   splines ? weightSplines(node, tracks.front()->weight.times) : weightSamples(node, tracks, steps), 1);
    }

    Sampler weightSplines(const MorphedNode& node, const std::vector<float>& times) {
        document_.context.takeBytes(3 * times.size(), node.morphs.size() * sizeof(float));
        Sampler sampler{times, {}, Interpolation::CubicSpline};
        for (std::size_t at = 0; at < 3 * times.size(); ++at) {
            for (const std::uint32_t morph : node.morphs) {
                const float still = at % 3 == 1 ? document_.model.morphs[morph].defaultWeight : 0.0F;
                const MorphTrackData* track = trackOf(morph);
                sampler.values.push_back(track != nullptr ? track->weight.values[at] : still);
            }
        }
        holdSpline(sampler, node.morphs.size(), clip_.duration);
        return sampler;
    }

    Sampler weightSamples(const MorphedNode& node, std::span<const MorphTrackData* const> tracks, bool steps) {
        SampleTimes times{clip_.duration};
        for (const MorphTrackData* track : tracks) {
            if (steps) {
                times.add(track->weight.times);
            } else {
                times.follow(*track);
            }
        }
        Sampler sampler{times.sorted(), {}, steps ? Interpolation::Step : Interpolation::Linear};
        document_.context.takeBytes(sampler.times.size(), node.morphs.size() * sizeof(float));
        for (const float time : sampler.times) {
            for (const std::uint32_t index : node.morphs) {
                const MorphData& morph = document_.model.morphs[index];
                const MorphTrackData* track = trackOf(index);
                sampler.values.push_back(track != nullptr ? weightAt(*track, morph, time) : morph.defaultWeight);
            }
        }
        return sampler;
    }

    Document& document_;
    const AnimationData& clip_;
    std::map<std::uint32_t, const MorphTrackData*> morphTracks_;
    JsonValue json_;
};

} // namespace

void writeAnimations(Document& document, std::span<const MorphedNode> morphedNodes) {
    NodesByMorph nodesByMorph(document.model.morphs.size());
    for (const MorphedNode& node : morphedNodes) {
        for (const std::uint32_t morph : node.morphs) {
            nodesByMorph[morph].push_back(&node);
        }
    }
    for (const AnimationData& clip : document.model.animations) {
        ClipWriter{document, clip}.write(nodesByMorph);
        document.context.reportProgress();
    }
}

} // namespace sinew::io::gltf::writer
