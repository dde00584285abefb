#include "formats/cal3d/convert.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace sinew::io::cal3d {
namespace {

/// Returns whether they were out of order.
template <typename AnyKey>
bool sortByTime(std::vector<AnyKey>& keys) {
    const auto earlier = [](const AnyKey& a, const AnyKey& b) { return a.time < b.time; };
    if (std::is_sorted(keys.begin(), keys.end(), earlier)) {
        return false;
    }
    std::stable_sort(keys.begin(), keys.end(), earlier);
    return true;
}

/// Nothing before 0 would ever play.
template <typename AnyPart>
void moveToStartAtZero(AnyPart& part, const std::string& file, LoadContext& context) {
    float first = 0.0F;
    for (const auto& track : part.tracks) {
        for (const auto& key : track.keys) {
            first = std::min(first, key.time);
        }
    }
    if (first == 0.0F) {
        return;
    }
    const float end = part.duration;
    for (auto& track : part.tracks) {
        for (auto& key : track.keys) {
            part.duration = std::max(part.duration, std::min(key.time, end) - first);
            key.time -= first;
        }
    }
    context.warn("{}: its first key is at {} s, so the clip is moved to start there", file, first);
}

bool usesRestTranslation(const Key& key) {
    return key.translation == Vector3::Constant(restMark);
}

TrackData convertTrack(const Track& track, const BoneData& bone) {
    const Vector3& restTranslation = bone.rest.translation;
    TrackData data{.bone = track.bone};
    const bool translates = !std::all_of(track.keys.begin(), track.keys.end(), usesRestTranslation);
    for (const Key& key : track.keys) {
        data.rotation.times.push_back(key.time);
        data.rotation.values.push_back(key.rotation);
        if (translates) {
            data.translation.times.push_back(key.time);
            data.translation.values.push_back(usesRestTranslation(key) ? restTranslation : key.translation);
        }
    }
    // In Cal3D such a track still overrides the translation of the clips beneath. A placeholder's rest is not known.
    if (!translates && !isPlaceholder(bone)) {
        data.translation = {{0.0F}, {restTranslation}};
    }
    return data;
}

bool sameKey(const MorphKey& a, const MorphKey& b) {
    return a.time == b.time && a.weight == b.weight;
}

std::string describe(const MorphTrack& track) {
    if (!track.address) {
        return fmt::format("morph \"{}\"", excerpt(track.name));
    }
    std::string text = fmt::format("morph {} of mesh {}", track.address->target, track.address->mesh);
    for (const std::uint32_t submesh : track.address->submeshes) {
        text += fmt::format(", submesh {}", submesh);
    }
    return excerpt(text);
}

std::set<std::uint32_t> morphsAt(const MorphAddress& address, const std::string& file, const ModelData& model,
                                 Budget& budget) {
    std::set<std::uint32_t> found;
    if (address.mesh >= model.meshes.size()) {
        return found;
    }
    const std::vector<SubmeshData>& submeshes = model.meshes[address.mesh].submeshes;
    const bool all = address.submeshes.empty();
    // "All" costs what listing them would, or a few bytes could ask for any amount of searching.
    budget.takeBytes(file, all ? submeshes.size() : 0, sizeof(std::uint32_t));
    for (std::size_t at = 0; at < (all ? submeshes.size() : address.submeshes.size()); ++at) {
        const std::size_t submesh = all ? at : address.submeshes[at];
        if (submesh < submeshes.size() && address.target < submeshes[submesh].morphTargets.size()) {
            found.insert(submeshes[submesh].morphTargets[address.target].morph);
        }
    }
    return found;
}

std::set<std::uint32_t> morphsDrivenBy(const MorphTrack& track, const std::string& file, const ModelData& model,
                                       MorphTable& table, Budget& budget) {
    if (model.meshes.empty()) {
        return {table.add(track.address ? describe(track) : track.name)};
    }
    if (track.address) {
        return morphsAt(*track.address, file, model, budget);
    }
    const std::vector<std::uint32_t> named = table.find(track.name);
    return {named.begin(), named.end()};
}

} // namespace

AnimationData convertAnimation(AnimationPart part, const std::string& file, const ModelData& model,
                               LoadContext& context) {
    moveToStartAtZero(part, file, context);
    AnimationData animation{.name = stemOf(file), .file = file, .duration = part.duration, .closeLoop = true};
    std::vector<bool> tracked(model.bones.size());
    for (std::size_t index = 0; index < part.tracks.size(); ++index) {
        Track& track = part.tracks[index];
        if (track.bone >= model.bones.size()) {
            fail(ErrorCode::InvalidAsset, "{}: track {} moves bone {}, but the skeleton {} has {} bones", file, index,
                 track.bone, model.file, model.bones.size());
        }
        if (track.keys.empty() || tracked[track.bone]) {
            context.warn("{}: skipped track {} for bone {}, which {}", file, index, track.bone,
                         track.keys.empty() ? "has no keys" : "repeats an earlier track's bone");
            continue;
        }
        if (sortByTime(track.keys)) {
            context.warn("{}: track {}: sorted its keys by time", file, index);
        }
        tracked[track.bone] = true;
        animation.tracks.push_back(convertTrack(track, model.bones[track.bone]));
    }
    return animation;
}

AnimationData convertMorphAnimation(MorphAnimationPart part, const std::string& file, const ModelData& model,
                                    MorphTable& morphs, LoadContext& context) {
    moveToStartAtZero(part, file, context);
    AnimationData animation{.name = stemOf(file), .file = file, .duration = part.duration, .closeLoop = true};
    std::map<std::uint32_t, const MorphTrack*> tracked;
    for (std::size_t index = 0; index < part.tracks.size(); ++index) {
        MorphTrack& track = part.tracks[index];
        if (std::erase_if(track.keys, [](const MorphKey& key) { return !std::isfinite(key.weight); }) > 0) {
            context.warn("{}: track {}: skipped the keys whose weight is not finite", file, index);
        }
        if (track.keys.empty()) {
            continue;
        }
        if (sortByTime(track.keys)) {
            context.warn("{}: track {}: sorted its keys by time", file, index);
        }
        const std::set<std::uint32_t> targets = morphsDrivenBy(track, file, model, morphs, context.budget());
        // The reader paid for one track, and each further target is a copy of it.
        context.budget().takeBytes(file, targets.empty() ? 0 : targets.size() - 1,
                                   sizeof(MorphTrackData) + track.keys.size() * sizeof(MorphKey));
        bool played = false;
        for (const std::uint32_t morph : targets) {
            // Meshes that share a morph each have a copy of its track, and nothing is lost with those.
            const auto [first, isNew] = tracked.try_emplace(morph, &track);
            played = played || isNew || std::ranges::equal(track.keys, first->second->keys, sameKey);
            if (!isNew) {
                continue;
            }
            MorphTrackData data{.morph = morph, .zeroOutsideKeys = true};
            for (const MorphKey& key : track.keys) {
                data.weight.times.push_back(key.time);
                data.weight.values.push_back(key.weight);
            }
            animation.morphTracks.push_back(std::move(data));
        }
        if (!played) {
            context.warn("{}: skipped track {} for {}, which {}", file, index, describe(track),
                         targets.empty() ? "matches no morph of the model" : "repeats an earlier track's morph");
        }
    }
    return animation;
}

} // namespace sinew::io::cal3d
