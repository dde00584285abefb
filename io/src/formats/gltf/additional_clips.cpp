#include "formats/gltf/read.hpp"

#include "formats/gltf/clip_units.hpp"
#include "support/text.hpp"

#include <core/data/copyright.hpp>

#include <algorithm>

namespace sinew::io::gltf::reading {
namespace {

using Names = std::vector<std::string>;

/// Pairs each name in `from` that has no match yet with a free, equal one in `to`. Repeated names pair up in order,
/// and empty ones never do.
void matchNames(const Names& from, const Names& to, std::vector<std::int32_t>& matches) {
    const std::set<std::int32_t> taken(matches.begin(), matches.end());
    std::map<std::string_view, std::vector<std::int32_t>> free;
    for (auto index = static_cast<std::int32_t>(to.size()); index-- > 0;) {
        if (!to[index].empty() && !taken.contains(index)) {
            free[to[index]].push_back(index);
        }
    }
    for (std::size_t index = 0; index < from.size(); ++index) {
        const auto found = free.find(from[index]);
        if (matches[index] < 0 && found != free.end() && !found->second.empty()) {
            matches[index] = found->second.back();
            found->second.pop_back();
        }
    }
}

/// The names of a file's bones or morphs in two forms. The loose one serves where the exact one finds nothing.
struct Labels {
    Names exact;
    Names loose;
};

/// For each of `from`, its index in `to`, or -1.
std::vector<std::int32_t> matchLabels(const Labels& from, const Labels& to) {
    std::vector<std::int32_t> matches(from.exact.size(), -1);
    matchNames(from.exact, to.exact, matches);
    matchNames(from.loose, to.loose, matches);
    return matches;
}

/// Loosely, without the namespace: Mixamo numbers it by character, as in "mixamorig7:Hips".
Labels boneLabels(const ModelData& model) {
    Labels labels;
    for (const BoneData& bone : model.bones) {
        labels.exact.push_back(bone.name);
        labels.loose.push_back(bone.name.substr(bone.name.rfind(':') + 1));
    }
    return labels;
}

/// Exactly, with the node: a head and its teeth both have a "jawOpen".
Labels morphLabels(const Import& import) {
    Labels labels;
    for (const Node& node : import.nodes) {
        for (const MorphData& morph : std::span{import.model.morphs}.subspan(node.firstMorph, node.morphs)) {
            labels.exact.push_back(import.document.copy(import.model.bones[node.bone].name + '\n' + morph.name));
            labels.loose.push_back(morph.name);
        }
    }
    return labels;
}

/// For each bone or morph of an additional file, those of the model that it moves.
using Bindings = std::vector<std::vector<std::uint32_t>>;

Bindings toBindings(std::span<const std::int32_t> matches) {
    Bindings bindings(matches.size());
    for (std::size_t part = 0; part < matches.size(); ++part) {
        if (matches[part] >= 0) {
            bindings[part].push_back(matches[part]);
        }
    }
    return bindings;
}

/// A clip made on the face alone also moves the lashes that have the same target.
Bindings bindMorphs(const Import& first, const Import& additional) {
    const Labels from = morphLabels(additional);
    const Labels to = morphLabels(first);
    const std::vector<std::int32_t> matches = matchLabels(from, to);
    Bindings bindings = toBindings(matches);
    std::map<std::string_view, std::size_t> byName;
    for (std::size_t morph = 0; morph < from.loose.size(); ++morph) {
        byName.emplace(from.loose[morph], morph);
    }
    const std::set<std::int64_t> taken(matches.begin(), matches.end());
    for (std::uint32_t morph = 0; morph < to.loose.size(); ++morph) {
        if (const auto namesake = byName.find(to.loose[morph]);
            namesake != byName.end() && first.morphIsNamed[morph] && !taken.contains(morph)) {
            bindings[namesake->second].push_back(morph);
        }
    }
    return bindings;
}

std::string quotedList(const std::vector<std::string_view>& names) {
    std::string list;
    for (const std::string_view name : std::set<std::string_view>{names.begin(), names.end()}) {
        list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", excerpt(name));
    }
    return excerpt(list);
}

/// Points the tracks of an additional file's clips at the model's bones or morphs, and drops those that find none.
/// Returns the names of what is lacking.
template <typename Track, typename Part>
std::vector<std::string_view> rebind(Import& additional, std::vector<Track> AnimationData::*tracks,
                                     std::uint32_t Track::*target, const std::vector<Part>& parts,
                                     const Bindings& bindings) {
    std::set<std::uint32_t> unbound;
    for (AnimationData& clip : additional.model.animations) {
        for (Track& track : std::exchange(clip.*tracks, {})) {
            const std::span<const std::uint32_t> moved = bindings[track.*target];
            if (moved.empty()) {
                unbound.insert(track.*target);
                continue;
            }
            if constexpr (std::is_same_v<Track, MorphTrackData>) {
                additional.document.take(moved.size() - 1,
                                         sizeof(Track) + 2 * sizeof(float) * track.weight.values.size());
            }
            for (const std::uint32_t part : moved.subspan(1)) {
                (clip.*tracks).emplace_back(track).*target = part;
            }
            (clip.*tracks).emplace_back(std::move(track)).*target = moved.front();
        }
    }
    std::vector<std::string_view> names;
    names.reserve(unbound.size());
    for (const std::uint32_t part : unbound) {
        names.push_back(parts[part].name);
    }
    return names;
}

/// What the model has already is no loss.
void warnOfOwnContent(const Import& first, const Import& additional, std::span<const std::int32_t> bones) {
    const auto warnOf = [&](std::string_view what) {
        additional.document.context().warn("{}: a further file gives only its clips, so this is left out: {}",
                                           additional.model.file, what);
    };
    std::set<std::string_view> known;
    for (const MeshData& mesh : first.model.meshes) {
        known.insert(mesh.name);
    }
    std::vector<std::string_view> meshes;
    for (const Json node : additional.document["nodes"]) {
        if (node["mesh"] && !known.contains(meshNameOf(node, additional.document))) {
            meshes.push_back(meshNameOf(node, additional.document));
        }
    }
    if (!meshes.empty()) {
        warnOf("the meshes " + quotedList(meshes));
    }
    std::vector<std::string_view> annotated;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const BoneData& own = additional.model.bones[bone];
        if (!own.extras.empty() && (bones[bone] < 0 || own.extras != first.model.bones[bones[bone]].extras)) {
            annotated.push_back(own.name);
        }
    }
    if (!annotated.empty()) {
        warnOf("the extras of the nodes " + quotedList(annotated));
    }
    if (!additional.model.extras.empty() && additional.model.extras != first.model.extras) {
        warnOf("asset.extras, " + excerpt(additional.model.extras));
    }
    if (additional.document["cameras"].size() > 0) {
        warnOf("its cameras");
    }
}

} // namespace

void addClips(Import& first, Import& additional) {
    ModelData& model = first.model;
    ModelData& part = additional.model;
    LoadContext& context = additional.document.context();
    if (part.animations.empty()) {
        context.warn("{}: has no clips, and nothing else is taken from a further file", part.file);
        return;
    }
    const std::vector<std::int32_t> bones = matchLabels(boneLabels(part), boneLabels(model));
    fitClipsToModel(part, model, bones, context);
    const std::vector<std::string_view> lackingBones =
        rebind(additional, &AnimationData::tracks, &TrackData::bone, part.bones, toBindings(bones));
    const std::vector<std::string_view> lackingMorphs = rebind(
        additional, &AnimationData::morphTracks, &MorphTrackData::morph, part.morphs, bindMorphs(first, additional));
    const auto isStill = [](const AnimationData& clip) { return clip.tracks.empty() && clip.morphTracks.empty(); };
    if (std::ranges::all_of(part.animations, isStill)) {
        const std::vector<std::string_view>& lacking = lackingBones.empty() ? lackingMorphs : lackingBones;
        fail(ErrorCode::InvalidAsset, "{}: no track of its clips finds a bone or a morph of {}{}", part.file,
             model.file,
             lacking.empty()
                 ? ""
                 : fmt::format(", which lacks {}; clips for another skeleton must be retargeted", quotedList(lacking)));
    }
    for (const auto& [lacking, kind] : {std::pair{&lackingBones, "bone"}, {&lackingMorphs, "morph"}}) {
        if (!lacking->empty()) {
            context.warn("{}: tracks are dropped for {} {}{} that the model lacks: {}", part.file, lacking->size(),
                         kind, lacking->size() == 1 ? "" : "s", quotedList(*lacking));
        }
    }
    warnOfOwnContent(first, additional, bones);
    detail::addCopyright(model.copyright, part.copyright);
    std::ranges::move(part.animations, std::back_inserter(model.animations));
}

} // namespace sinew::io::gltf::reading
