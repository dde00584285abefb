#include "peers/character.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/io/load.hpp>

#include <algorithm>
#include <stdexcept>

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;

template <typename T>
T orThrow(Result<T> result) {
    if (!result) {
        throw std::runtime_error{result.error().message};
    }
    return std::move(result).value();
}

Float3 plain(const Vector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

Float4 plain(const Quaternion& rotation) {
    return {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
}

template <typename T>
auto plainKeys(const AnimationData& clip, const Keys<T>& keys, const T& rest) {
    if (keys.interpolation != Interpolation::Linear) {
        throw std::runtime_error{"clip " + clip.name + " has keys that are not linear, which no peer plays"};
    }
    std::vector<RigKey<decltype(plain(rest))>> result;
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        result.push_back({keys.times[key], plain(keys.values[key])});
    }
    if (result.empty()) {
        result.push_back({0.0F, plain(rest)});
    } else if (clip.closeLoop && result.back().time < clip.duration) {
        result.push_back({clip.duration, result.front().value});
    }
    return result;
}

RigClip plainClip(const AnimationData& clip, const std::vector<BoneData>& bones) {
    RigClip result{.duration = clip.duration};
    const TrackData absent;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const auto found = std::ranges::find(clip.tracks, bone, &TrackData::bone);
        const TrackData& track = found != clip.tracks.end() ? *found : absent;
        const Transform& rest = bones[bone].rest;
        result.tracks.push_back({&track != &absent, plainKeys(clip, track.translation, rest.translation),
                                 plainKeys(clip, track.rotation, rest.rotation),
                                 plainKeys(clip, track.scale, rest.scale)});
    }
    return result;
}

RigSlot plainSlot(const PaletteSlot& slot) {
    RigSlot result{.bone = slot.bone ? static_cast<std::int32_t>(*slot.bone) : -1,
                   .origin = plain(transformPoint(invert(slot.inverseBind), Vector3::Zero()))};
    for (int row = 0; row < 3; ++row) {
        std::copy_n(&slot.inverseBind(row, 0), 4, result.inverseBind[row].begin());
    }
    return result;
}

std::uint16_t findSlot(const Rig& rig, const PaletteSlot& slot) {
    const RigSlot wanted = plainSlot(slot);
    const auto found = std::ranges::find_if(rig.slots, [&](const RigSlot& candidate) {
        return candidate.bone == wanted.bone && candidate.inverseBind == wanted.inverseBind;
    });
    if (found == rig.slots.end()) {
        throw std::runtime_error{"the palette has no slot for bone " + std::to_string(wanted.bone)};
    }
    return static_cast<std::uint16_t>(found - rig.slots.begin());
}

void addVertices(Rig& rig, const ModelData& data, const MeshData& mesh, const SubmeshData& submesh) {
    if (submesh.normals.size() != submesh.positions.size()) {
        throw std::runtime_error{"mesh " + mesh.name + " has no normals to hand to the peers"};
    }
    for (std::size_t index = 0; index < submesh.positions.size(); ++index) {
        RigVertex vertex{plain(submesh.positions[index]), plain(submesh.normals[index])};
        if (!submesh.influenceStarts.empty()) {
            for (auto at = submesh.influenceStarts[index]; at < submesh.influenceStarts[index + 1]; ++at) {
                const JointData& joint = data.skins[mesh.skin].joints[submesh.influences[at].joint];
                vertex.influences.push_back(
                    {findSlot(rig, {BoneId{joint.bone}, joint.inverseBind}), submesh.influences[at].weight});
            }
        }
        if (vertex.influences.empty()) {
            const PaletteSlot rigid = mesh.bone < 0 ? PaletteSlot{} : PaletteSlot{static_cast<BoneId>(mesh.bone)};
            vertex.influences.push_back({findSlot(rig, rigid), 1.0F});
        }
        rig.vertices.push_back(std::move(vertex));
    }
}

/// `data` has one clip for each of clipWeights.
Character makeCharacter(const std::string& name, const ModelData& data) {
    Character character{.name = name, .core = orThrow(bake(data))};
    Rig& rig = character.rig;
    const Bounds bounds = character.core->restBounds();
    const int up = data.up == UpAxis::Z ? 2 : 1;
    rig.height = bounds.max[up] - bounds.min[up];
    for (const BoneData& bone : data.bones) {
        rig.bones.push_back(
            {bone.parent, plain(bone.rest.translation), plain(bone.rest.rotation), plain(bone.rest.scale)});
    }
    for (std::size_t slot = 0; slot < character.core->paletteSize(); ++slot) {
        rig.slots.push_back(plainSlot(character.core->paletteSlot(slot)));
    }
    for (const MeshData& mesh : data.meshes) {
        for (std::size_t submesh = 0; mesh.attached && submesh < mesh.submeshes.size(); ++submesh) {
            addVertices(rig, data, mesh, mesh.submeshes[submesh]);
        }
    }
    for (const AnimationData& clip : data.animations) {
        rig.clips.push_back(plainClip(clip, data.bones));
    }
    return character;
}

/// One of Cal3D's sample models, with all its meshes, at the size that its files have.
Character loadCal3dSample(const std::string& name, const fs::path& assets) {
    const fs::path folder = assets / "cal3d" / name;
    if (!fs::is_directory(folder)) {
        throw std::runtime_error{"no folder " + folder.string() + "; docs/testing.md describes the assets"};
    }
    Cal3dFiles files{.skeleton = folder / (name + ".csf")};
    for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
        if (entry.path().extension() == ".cmf") {
            files.meshes.push_back(entry.path());
        }
    }
    std::sort(files.meshes.begin(), files.meshes.end());
    for (const char* clip : {"_walk.caf", "_jog.caf", "_strut.caf"}) {
        files.clips.push_back(folder / (name + clip));
    }

    std::vector<fs::path> parts{files.skeleton};
    parts.insert(parts.end(), files.meshes.begin(), files.meshes.end());
    parts.insert(parts.end(), files.clips.begin(), files.clips.end());
    Character character = makeCharacter(name, orThrow(loadModelData(parts)));
    character.cal3d = std::move(files);
    return character;
}

struct CatalogEntry {
    const char* name;
    Character (*load)(const std::string& name, const fs::path& assets);
};

constexpr std::array catalog{CatalogEntry{"cally", loadCal3dSample}, CatalogEntry{"paladin", loadCal3dSample}};

} // namespace

std::vector<std::string> characterNames() {
    std::vector<std::string> names(catalog.size());
    std::ranges::transform(catalog, names.begin(), &CatalogEntry::name);
    return names;
}

Character loadCharacter(const std::string& name, const fs::path& assets) {
    for (const CatalogEntry& entry : catalog) {
        if (name == entry.name) {
            return entry.load(name, assets);
        }
    }
    throw std::runtime_error{"no model is called " + name};
}

} // namespace sinew::bench
