#include "read.hpp"

#include "formats.hpp"
#include "paths.hpp"
#include "text.hpp"

#include <algorithm>
#include <set>

namespace sinew::io::gltf {
namespace reading {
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

/// Points the tracks of a further file's clips at the model's bones or morphs, and drops those that find none.
template <typename Track, typename Part>
void rebind(Import& further, std::vector<Track> AnimationData::*tracks, std::uint32_t Track::*target,
            const std::vector<Part>& parts, const Labels& from, const Labels& to, const char* kind) {
    std::vector<std::int32_t> matches(parts.size(), -1);
    matchNames(from.exact, to.exact, matches);
    matchNames(from.loose, to.loose, matches);
    std::set<std::uint32_t> unbound;
    for (AnimationData& clip : further.model.animations) {
        for (Track& track : std::exchange(clip.*tracks, {})) {
            if (matches[track.*target] < 0) {
                unbound.insert(track.*target);
            } else {
                track.*target = static_cast<std::uint32_t>(matches[track.*target]);
                (clip.*tracks).push_back(std::move(track));
            }
        }
    }
    std::string names;
    for (const std::uint32_t part : unbound) {
        names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", parts[part].name);
    }
    if (!unbound.empty()) {
        further.document.context().warn("{}: tracks are dropped for {} {}{} that the model lacks: {}",
                                        further.model.file, unbound.size(), kind, unbound.size() == 1 ? "" : "s",
                                        excerpt(names));
    }
}

/// Mixamo calls every clip "mixamo.com", which Blender turns into "Armature|mixamo.com|Layer0".
void nameClipsAfterFile(ModelData& model, bool unnamedToo) {
    const std::string stem = stemOf(model.file);
    std::size_t renamed = 0;
    for (AnimationData& clip : model.animations) {
        if (clip.name.find("mixamo.com") != std::string::npos || (unnamedToo && clip.name.empty())) {
            clip.name = ++renamed == 1 ? stem : fmt::format("{}.{}", stem, renamed);
        }
    }
}

ModelData readFiles(std::span<const SourceFile> files, LoadContext& context) {
    Import first{files.front(), context};
    first.model.file = files.front().name;
    readNodes(first);
    readMaterials(first);
    readMeshes(first);
    readAnimations(first);
    nameClipsAfterFile(first.model, false);
    if (files.size() == 1) {
        return std::move(first.model);
    }
    const Labels bones = boneLabels(first.model);
    const Labels morphs = morphLabels(first);
    for (const SourceFile& file : files.subspan(1)) {
        if (!recognises(file.bytes)) {
            fail(ErrorCode::InvalidAsset, "{}: not glTF, so it cannot add clips to {}", file.name, first.model.file);
        }
        Import further{file, context};
        ModelData& part = further.model;
        part.file = file.name;
        readNodes(further);
        readAnimations(further);
        if (part.animations.empty()) {
            context.warn("{}: has no clips, and nothing else is taken from a further file", file.name);
        }
        nameClipsAfterFile(part, true);
        rebind(further, &AnimationData::tracks, &TrackData::bone, part.bones, boneLabels(part), bones, "bone");
        rebind(further, &AnimationData::morphTracks, &MorphTrackData::morph, part.morphs, morphLabels(further), morphs,
               "morph");
        std::move(part.animations.begin(), part.animations.end(), std::back_inserter(first.model.animations));
    }
    return std::move(first.model);
}

} // namespace
} // namespace reading

bool recognises(std::span<const std::byte> bytes) {
    const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    // White space, the bytes of byte-order marks, and the zero halves of UTF-16.
    constexpr std::string_view leading{" \t\r\n\xEF\xBB\xBF\xFE\xFF\0", 10};
    const std::size_t start = text.find_first_not_of(leading);
    return text.starts_with("glTF") || (start != std::string_view::npos && text[start] == '{');
}

ModelData read(std::span<const SourceFile> files, const LoadOptions& /*options*/, LoadContext& context) {
    return reading::readFiles(files, context);
}

} // namespace sinew::io::gltf
