#include "formats/gltf/read.hpp"

#include <algorithm>

// In glTF each mesh has weights of its own, so one expression is spread over the face, the lashes and the teeth.
namespace sinew::io::gltf::reading {
namespace {

/// Keys may have been quantised for each mesh apart.
constexpr float weightSlack = 1e-3F;

/// A morph's tracks that leave its default weight, by clip.
using Motion = std::vector<std::pair<std::size_t, const Keys<float>*>>;

/// Whether `other` gives the values of `one` at its keys and between them. A jump may have become a short ramp.
bool follows(const Keys<float>& one, const Keys<float>& other) {
    const auto agreeAt = [&](float time) {
        return std::abs(evaluate(one, time) - evaluate(other, time)) <= weightSlack;
    };
    for (std::size_t key = 0; key < one.times.size(); ++key) {
        const float time = one.times[key];
        const float gap = key == 0 ? 0.0F : time - one.times[key - 1];
        if (!agreeAt(time) || (gap > 1e-3F && !agreeAt(time - 0.3F * gap))) {
            return false;
        }
    }
    return true;
}

bool moveAlike(const Motion& one, const Motion& other) {
    return std::ranges::equal(one, other, [](const auto& a, const auto& b) {
        return a.first == b.first && follows(*a.second, *b.second) && follows(*b.second, *a.second);
    });
}

std::vector<Motion> motionsOf(const ModelData& model) {
    std::vector<Motion> motions(model.morphs.size());
    for (std::size_t clip = 0; clip < model.animations.size(); ++clip) {
        for (const MorphTrackData& track : model.animations[clip].morphTracks) {
            if (!follows(track.weight, {{0.0F}, {model.morphs[track.morph].defaultWeight}})) {
                motions[track.morph].emplace_back(clip, &track.weight);
            }
        }
    }
    return motions;
}

/// For each morph, the first that it is the same as.
std::vector<std::uint32_t> findTwins(const Import& import) {
    // Hundreds of nodes can share a mesh and each move by itself, so the search for a twin is cut short.
    constexpr std::size_t mostCandidates = 16;
    struct Candidate {
        std::uint32_t morph;
        const Node* lastNode; // two targets of one mesh stay two
    };
    const std::vector<MorphData>& morphs = import.model.morphs;
    const std::vector<Motion> motions = motionsOf(import.model);
    std::map<std::string_view, std::vector<Candidate>> byName;
    std::vector<std::uint32_t> twins(morphs.size());
    for (const Node& node : import.nodes) {
        for (std::uint32_t morph = node.firstMorph; morph < node.firstMorph + node.morphs; ++morph) {
            twins[morph] = morph;
            if (!import.morphIsNamed[morph]) {
                continue;
            }
            std::vector<Candidate>& candidates = byName[morphs[morph].name];
            const auto twin = std::ranges::find_if(candidates, [&](const Candidate& other) {
                return other.lastNode != &node && morphs[other.morph].defaultWeight == morphs[morph].defaultWeight &&
                       moveAlike(motions[other.morph], motions[morph]);
            });
            if (twin != candidates.end()) {
                twins[morph] = twin->morph;
                twin->lastNode = &node;
            } else if (candidates.size() < mostCandidates) {
                candidates.push_back({morph, &node});
            }
        }
    }
    return twins;
}

} // namespace

void mergeMorphs(Import& import) {
    ModelData& model = import.model;
    std::set<std::string_view> names;
    if (std::ranges::all_of(model.morphs, [&](const MorphData& morph) { return names.insert(morph.name).second; })) {
        return;
    }
    std::vector<std::uint32_t> renumbered = findTwins(import);
    std::vector<MorphData> merged;
    for (std::uint32_t morph = 0; morph < renumbered.size(); ++morph) {
        if (renumbered[morph] == morph) {
            renumbered[morph] = static_cast<std::uint32_t>(merged.size());
            merged.push_back(std::move(model.morphs[morph]));
        } else {
            renumbered[morph] = renumbered[renumbered[morph]];
        }
    }
    model.morphs = std::move(merged);
    for (MeshData& mesh : model.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            for (MorphTargetData& target : submesh.morphTargets) {
                target.morph = renumbered[target.morph];
            }
        }
    }
    for (AnimationData& clip : model.animations) {
        std::set<std::uint32_t> tracked;
        for (MorphTrackData& track : std::exchange(clip.morphTracks, {})) {
            track.morph = renumbered[track.morph];
            if (tracked.insert(track.morph).second) {
                clip.morphTracks.push_back(std::move(track));
            }
        }
    }
}

} // namespace sinew::io::gltf::reading
