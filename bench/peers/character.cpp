#include "peers/character.hpp"

#include "peers/or_throw.hpp"
#include "peers/sinew_skinning.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/core/clip_editing.hpp>
#include <sinew/io/load.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;

constexpr float splineKeysPerSecond = 30.0F;

Float3 plain(const Vector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

Float4 plain(const Quaternion& rotation) {
    return {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
}

/// Makes keys linear as ozz's glTF importer does: a step becomes two keys a hair apart, a spline is sampled at its
/// default rate, and linear keys stay as they are, however far apart.
template <typename T>
auto plainKeys(const AnimationData& clip, const Keys<T>& keys, const T& rest) {
    std::vector<RigKey<decltype(plain(rest))>> result;
    const auto add = [&result](float time, const T& value) {
        if (result.empty() || time > result.back().time) {
            result.push_back({time, plain(value)});
        }
    };
    if (keys.interpolation == Interpolation::CubicSpline && !keys.times.empty()) {
        for (int frame = 0; result.empty() || result.back().time < keys.times.back(); ++frame) {
            const float time =
                std::min(keys.times[0] + static_cast<float>(frame) / splineKeysPerSecond, keys.times.back());
            add(time, evaluate(keys, time));
        }
    } else {
        for (std::size_t key = 0; key < keys.times.size(); ++key) {
            if (keys.interpolation == Interpolation::Step && key > 0) {
                add(std::nextafter(keys.times[key], 0.0F), keys.values[key - 1]);
            }
            add(keys.times[key], keys.values[key]);
        }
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
        vertex.isCloth = !submesh.springs.empty();
        rig.vertices.push_back(std::move(vertex));
    }
}

struct CatalogEntry {
    const char* name;
    std::array<const char*, clipWeights.size()> clips;
    const char* spine; ///< The end of the name of the upper body's first bone.
    float blendSpread = 2e-2F;
};

constexpr std::array catalog{CatalogEntry{"cally", {"walk", "jog", "strut"}, "Spine1"},
                             CatalogEntry{"paladin", {"walk", "jog", "strut"}, "Spine1"},
                             // A crawl is far from the upright clips.
                             CatalogEntry{"Humanoid.glb", {"Run Anime", "Crawl", "Jumping Jacks"}, "spine_02", 5e-2F},
                             CatalogEntry{"Knight.glb", {"Walking_A", "Walking_B", "Running_A"}, "chest"},
                             // Its wings reach far beyond its height.
                             CatalogEntry{"Dragon.glb", {"Walk", "Idle", "Fly Glide"}, "spine_2", 5e-2F},
                             // Its long arms are far apart in these clips.
                             CatalogEntry{"RobotExpressive.glb", {"Walking", "Running", "WalkJump"}, "Abdomen", 5e-2F}};

/// `data` has one clip for each of clipWeights.
Character makeCharacter(const CatalogEntry& entry, const ModelData& data) {
    Character character{.name = entry.name, .core = orThrow(bake(data))};
    character.rig = makeRig(data, *character.core);
    character.rig.blendSpread = entry.blendSpread;
    prepareSkinning(character, data);
    const auto spine =
        std::ranges::find_if(data.bones, [&entry](const BoneData& bone) { return bone.name.ends_with(entry.spine); });
    ModelData added{.bones = data.bones, .morphs = data.morphs, .animations = {data.animations.back()}};
    added.masks = {orThrow(makeMask(data, "upper body", {{spine != data.bones.end() ? spine->name : entry.spine}}))};
    orThrow(makeAdditive(added, AnimationId{0}, data.animations.back()));
    character.rig.upperBody = added.masks[0].weights;
    character.layered = orThrow(extend(*character.core, {.animations = added.animations, .masks = added.masks}));
    return character;
}

/// With all its meshes, at the size that its files have.
Character loadCal3dSample(const CatalogEntry& entry, const fs::path& assets) {
    Cal3dFiles files = findCal3dSample(entry.name, assets);
    files.materials.clear();
    files.clips.clear();
    for (const char* clip : entry.clips) {
        files.clips.push_back(files.skeleton.parent_path() / (std::string{entry.name} + "_" + clip + ".caf"));
    }
    Character character = makeCharacter(entry, orThrow(loadModelData(files.all())));
    character.cal3d = std::move(files);
    return character;
}

Character loadGltfCharacter(const CatalogEntry& entry, const fs::path& assets) {
    ModelData data = loadWholeModel(entry.name, assets);
    const std::vector<AnimationData> clips = std::exchange(data.animations, {});
    for (const char* clip : entry.clips) {
        const auto found = std::ranges::find(clips, clip, &AnimationData::name);
        if (found == clips.end()) {
            throw std::runtime_error{data.file + " has no clip called " + clip};
        }
        data.animations.push_back(*found);
    }
    return makeCharacter(entry, data);
}

fs::path existing(fs::path path) {
    if (!fs::exists(path)) {
        throw std::runtime_error{path.string() + " is missing; docs/performance.md describes the assets"};
    }
    return path;
}

} // namespace

std::vector<fs::path> Cal3dFiles::all() const {
    std::vector<fs::path> parts{skeleton};
    for (const std::vector<fs::path>* kind : {&meshes, &clips, &materials}) {
        parts.insert(parts.end(), kind->begin(), kind->end());
    }
    return parts;
}

Cal3dFiles findCal3dSample(const std::string& name, const fs::path& assets) {
    const fs::path folder = existing(assets / "cal3d" / name);
    const auto list = [&folder](const char* extension) {
        std::vector<fs::path> files;
        for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
            if (entry.path().extension() == extension) {
                files.push_back(entry.path());
            }
        }
        std::sort(files.begin(), files.end());
        return files;
    };
    return {folder / (name + ".csf"), list(".cmf"), list(".caf"), list(".xrf")};
}

fs::path findGltf(const std::string& name, const fs::path& assets) {
    return existing(assets / "gltf" / name);
}

ModelData loadWholeModel(const std::string& name, const fs::path& assets) {
    return orThrow(name.ends_with(".glb") ? loadModelData(findGltf(name, assets))
                                          : loadModelData(findCal3dSample(name, assets).all()));
}

Rig makeRig(const ModelData& data, const CoreModel& core) {
    Rig rig;
    const Bounds bounds = core.restBounds();
    const int up = data.up == UpAxis::Z ? 2 : 1;
    rig.height = bounds.max[up] - bounds.min[up];
    for (const BoneData& bone : data.bones) {
        rig.bones.push_back(
            {bone.parent, plain(bone.rest.translation), plain(bone.rest.rotation), plain(bone.rest.scale)});
    }
    for (std::size_t slot = 0; slot < core.paletteSize(); ++slot) {
        rig.slots.push_back(plainSlot(core.paletteSlot(slot)));
    }
    for (const MeshData& mesh : data.meshes) {
        for (std::size_t submesh = 0; mesh.attached && submesh < mesh.submeshes.size(); ++submesh) {
            addVertices(rig, data, mesh, mesh.submeshes[submesh]);
        }
    }
    for (const AnimationData& clip : data.animations) {
        rig.clips.push_back(plainClip(clip, data.bones));
    }
    return rig;
}

std::vector<std::string> characterNames() {
    std::vector<std::string> names(catalog.size());
    std::ranges::transform(catalog, names.begin(), &CatalogEntry::name);
    return names;
}

Character loadCharacter(const std::string& name, const fs::path& assets) {
    for (const CatalogEntry& entry : catalog) {
        if (name == entry.name) {
            return name.ends_with(".glb") ? loadGltfCharacter(entry, assets) : loadCal3dSample(entry, assets);
        }
    }
    throw std::runtime_error{"no model is called " + name};
}

} // namespace sinew::bench
