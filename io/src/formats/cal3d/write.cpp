#include "formats/cal3d/write.hpp"

#include "formats/cal3d/config_notes.hpp"
#include "formats/cal3d/format.hpp"
#include "image/image_file.hpp"
#include "pipeline/save/curves.hpp"
#include "pipeline/save/surfaces.hpp"
#include "support/byte_writer.hpp"
#include "support/text.hpp"

#include <core/base/fingerprint.hpp>

#include <algorithm>
#include <numeric>

namespace sinew::io::cal3d {
namespace {

/// Cal3D refuses a clip of no length.
constexpr float poseSeconds = 1.0F / 30.0F;

/// Readers join the morphs that share a name.
std::vector<std::string> uniqueMorphNames(const ModelData& model) {
    UniqueNames taken;
    std::vector<std::string> names;
    for (const MorphData& morph : model.morphs) {
        std::string name = morph.name.empty() ? "morph" : morph.name;
        std::replace_if(
            name.begin(), name.end(), [](unsigned char c) { return c < ' '; }, '_');
        names.push_back(taken.take(name));
    }
    return names;
}

/// Where each morph is found in the written meshes.
std::vector<std::vector<MorphAddress>> morphAddresses(const ModelData& model) {
    std::vector<std::vector<MorphAddress>> addresses(model.morphs.size());
    for (std::uint32_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        MorphAddress address{.mesh = mesh};
        address.submeshes.resize(model.meshes[mesh].submeshes.size());
        std::iota(address.submeshes.begin(), address.submeshes.end(), 0U);
        for (const std::uint32_t morph : morphsOf(model.meshes[mesh])) {
            addresses[morph].push_back(address);
            ++address.target;
        }
    }
    return addresses;
}

template <typename T>
Keys<T> keysOr(const Keys<T>& keys, const T& rest) {
    return keys.times.empty() ? Keys<T>{{0.0F}, {rest}} : keys;
}

bool changesScale(const Keys<Vector3>& scale, const Vector3& rest) {
    const bool spline = scale.interpolation == Interpolation::CubicSpline;
    for (std::size_t at = 0; at < scale.values.size(); ++at) {
        const Vector3 still = spline && at % 3 != 1 ? Vector3::Zero() : rest;
        if ((scale.values[at] - still).norm() > 2e-4F * rest.norm()) {
            return true;
        }
    }
    return false;
}

class ModelWriter {
public:
    explicit ModelWriter(SaveContext& context)
        : context_(context), model_(context.model()), rig_(context), mirrors_(model_),
          encoding_(context.options().cal3d.xml ? xmlEncoding : binaryEncoding), addresses_(morphAddresses(model_)) {}

    std::vector<std::byte> write() {
        const ValuesInExtras extras = valuesIn(model_.extras, context_.options().limits);
        config_.append(toLines({model_.copyright, extras.values}));
        warnOfExtras(extras.isAll);
        list("skeleton", {}, 's', encoding_.skeleton(rig_));
        const std::vector<std::string> morphNames = uniqueMorphNames(model_);
        for (const MeshData& mesh : model_.meshes) {
            list("mesh", nameOr(mesh.name, "mesh"), 'm',
                 encoding_.mesh(toSubmeshes(mesh, rig_, mirrors_, context_), morphNames));
            context_.reportProgress();
        }
        writeClips();
        writeMaterials();
        for (const OutputFile& file : context_.addedFiles()) {
            config_.append(fmt::format("{}{} {}\n", madeComment, detail::Fingerprint{}.add(file.bytes).text(),
                                       pathToUtf8(file.path.filename())));
        }
        return std::move(config_.bytes);
    }

private:
    static std::string_view nameOr(std::string_view name, std::string_view kind) { return name.empty() ? kind : name; }

    void warnOfExtras(bool modelsOwnAreKept) {
        const std::string problem = "Cal3D cannot hold extras; they are left out";
        const auto check = [&](const auto& parts, std::string_view kind) {
            for (const auto& part : parts) {
                if (!part.extras.empty()) {
                    context_.warn(problem, kind, part.name);
                }
            }
        };
        if (!modelsOwnAreKept) {
            context_.warn(problem, "model", model_.file);
        }
        check(model_.bones, "bone");
        check(model_.skins, "skin");
        check(model_.meshes, "mesh");
        check(model_.animations, "clip");
        check(model_.materials, "material");
        check(model_.images, "image");
        for (const MeshData& mesh : model_.meshes) {
            if (std::ranges::any_of(mesh.submeshes, [](const SubmeshData& part) { return !part.extras.empty(); })) {
                context_.warn(problem, "mesh", mesh.name);
            }
        }
    }

    void list(std::string_view key, std::string_view part, char kind, std::vector<std::byte> bytes) {
        const std::string extension{'.', encoding_.letter, kind, 'f'};
        const std::string file = context_.addFile(part, extension, std::move(bytes));
        if (!part.empty()) {
            config_.append(fmt::format("{}{} is \"{}\"\n", nameComment, file, encodePercents(part)));
        }
        config_.append(fmt::format("{}={}\n", key, file));
    }

    /// The morph halves of split clips come last, so that the model's clips keep their numbers.
    void writeClips() {
        std::vector<std::pair<std::string_view, MorphAnimationPart>> halves;
        for (const AnimationData& clip : model_.animations) {
            if (clip.duration == 0.0F) {
                context_.warn("Cal3D cannot hold a clip of no length; the pose lasts 1/30 s", "clip", clip.name);
            }
            const std::string_view name = nameOr(clip.name, "clip");
            MorphAnimationPart morphs = toMorphAnimation(clip);
            if (clip.tracks.empty() && !morphs.tracks.empty()) {
                list("morphanim", name, 'p', encoding_.morphAnimation(morphs));
            } else {
                list("animation", name, 'a', encoding_.animation(toAnimation(clip)));
                if (!morphs.tracks.empty()) {
                    context_.warn("Cal3D keeps bone and morph tracks apart; it becomes two clips", "clip", clip.name);
                    halves.emplace_back(name, std::move(morphs));
                }
            }
            context_.reportProgress();
        }
        for (const auto& [name, morphs] : halves) {
            list("morphanim", fmt::format("{}_morphs", name), 'p', encoding_.morphAnimation(morphs));
        }
    }

    static float durationOf(const AnimationData& clip) { return clip.duration > 0.0F ? clip.duration : poseSeconds; }

    AnimationPart toAnimation(const AnimationData& clip) {
        AnimationPart part{.duration = durationOf(clip)};
        for (const TrackData& track : clip.tracks) {
            if (changesScale(track.scale, model_.bones[track.bone].rest.scale)) {
                context_.warn("Cal3D cannot hold animated scale; bones keep their rest scale", "clip", clip.name);
            }
            // A track that only scales would come back as one that holds the bone at rest.
            if (!track.translation.times.empty() || !track.rotation.times.empty()) {
                part.tracks.push_back(toTrack(track, clip));
            }
        }
        if (part.tracks.empty()) {
            context_.warn("Cal3D cannot hold a clip without tracks; it holds bone 0 at rest", "clip", clip.name);
            const Transform& rest = rig_.bones().front().rest;
            part.tracks.push_back(
                {0, {{0.0F, rest.translation, rest.rotation}, {part.duration, rest.translation, rest.rotation}}});
        }
        return part;
    }

    Track toTrack(const TrackData& source, const AnimationData& clip) {
        const Transform& rest = model_.bones[source.bone].rest;
        if (!source.rotation.times.empty() && rig_.isSheared(source.bone)) {
            context_.warn("Cal3D cannot hold non-uniform scale above a bone that turns; it is exact only at rest",
                          "bone", model_.bones[source.bone].name);
        }
        Keys<Vector3> translation = keysOr(source.translation, rest.translation);
        Keys<Quaternion> rotation = keysOr(source.rotation, rest.rotation);
        if (context_.options().closeLoops) {
            translation = withLoopClosed(std::move(translation), clip.duration);
            rotation = withLoopClosed(std::move(rotation), clip.duration);
        }
        // A clip that leaves its loop for the player to close stays so. Any other is held to its end.
        const float lastKey = std::max({translation.times.back(), rotation.times.back(), 0.0F});
        SampleTimes sampling{clip.closeLoop ? std::min(lastKey, clip.duration) : clip.duration};
        sampling.follow(translation);
        sampling.follow(rotation);
        const std::vector<float> times = sampling.sorted();
        context_.takeBytes(times.size(), sizeof(Key));
        const std::vector<Quaternion> rotations = sampleRotations(rotation, times);
        Track track{.bone = source.bone};
        for (std::size_t key = 0; key < times.size(); ++key) {
            track.keys.push_back({times[key], rig_.localTranslation(source.bone, evaluate(translation, times[key])),
                                  rig_.localRotation(source.bone, rotations[key])});
        }
        if (clip.duration == 0.0F) {
            track.keys.push_back({poseSeconds, track.keys[0].translation, track.keys[0].rotation});
        }
        return track;
    }

    MorphAnimationPart toMorphAnimation(const AnimationData& clip) {
        MorphAnimationPart part{.duration = durationOf(clip)};
        for (const auto& [index, track] : tracksByMorph(clip)) {
            if (addresses_[index].empty()) {
                context_.warn("the track of a morph that moves no mesh is left out", "clip", clip.name);
            }
            const MorphData& morph = model_.morphs[index];
            SampleTimes sampling{clip.duration};
            sampling.follow(*track);
            std::vector<MorphKey> keys;
            for (const float time : sampling.sorted()) {
                keys.push_back({time, weightAt(*track, morph, time) - morph.defaultWeight});
            }
            if (clip.duration == 0.0F) {
                keys.push_back({poseSeconds, keys[0].weight});
            }
            for (const MorphAddress& address : addresses_[index]) {
                context_.takeBytes(keys.size() + address.submeshes.size(), sizeof(MorphKey));
                part.tracks.push_back({.address = address, .keys = keys});
            }
        }
        return part;
    }

    /// Copies the image once, as it is. Empty if it cannot be read.
    const std::string& imageFile(std::int32_t index) {
        const auto [entry, fresh] = imageFiles_.try_emplace(index);
        const ImageData& image = model_.images[index];
        if (std::optional<std::vector<std::byte>> bytes = fresh ? context_.readImage(image) : std::nullopt) {
            const std::string_view extension = findImageIn(*bytes).value_or(ImageContent{".img"}).extension;
            entry->second = context_.addImageFile(image, extension, std::move(*bytes));
        }
        return entry->second;
    }

    /// Cal3D's maps have no purpose but by their order, and readers take the first for the colour.
    std::vector<MapData> toMaps(const MaterialData& material) {
        std::vector<MapData> sorted = material.maps;
        std::stable_partition(sorted.begin(), sorted.end(),
                              [](const MapData& map) { return map.binding.usage == TextureUsage::BaseColor; });
        std::vector<MapData> maps;
        for (const MapData& map : sorted) {
            const TextureBinding& binding = map.binding;
            const bool isColor = binding.usage == TextureUsage::BaseColor && maps.empty();
            const bool fits = isColor || (binding.usage == TextureUsage::Other && (!maps.empty() || binding.image < 0));
            if (!fits) {
                context_.warn("Cal3D has no place for maps other than the colour; they are left out", "material",
                              material.name);
                continue;
            }
            if (binding.wrapU != TextureWrap::Repeat || binding.wrapV != TextureWrap::Repeat || binding.nearest ||
                binding.minFilter != MinFilter::Default) {
                context_.warn("Cal3D cannot hold a map's wrap mode or filter", "material", material.name);
            }
            if (isColor && material.surface.colorSpace == ColorSpace::Linear &&
                material.surface.diffuse.head<3>() != Vector3::Ones()) {
                context_.warn("in Cal3D the colour map replaces the diffuse colour, so its tint does not show",
                              "material", material.name);
            }
            if (const std::string& name = binding.image < 0 ? map.name : imageFile(binding.image);
                !trim(name).empty()) {
                maps.push_back({.name = name});
            }
        }
        return maps;
    }

    void writeMaterials() {
        context_.warnOfLooseImages();
        for (const MaterialData& material : model_.materials) {
            MaterialData part{.surface = material.surface, .maps = toMaps(material)};
            Surface& surface = part.surface;
            for (Vector4* color : {&surface.ambient, &surface.diffuse, &surface.specular}) {
                *color = convertColor(*color, surface.colorSpace, ColorSpace::Srgb);
            }
            if (surface.alphaMode != AlphaMode::Opaque || surface.twoSided || surface.unlit ||
                surface.emissive != Vector3::Zero() || surface.metallic != 0.0F || surface.roughness != 1.0F) {
                context_.warn("Cal3D cannot hold alpha mode, sides, lighting model, emission, metalness or roughness",
                              "material", material.name);
            }
            if (surface.wireframe) {
                context_.warn("Cal3D has no wireframe, so the surface is filled", "material", material.name);
            }
            list("material", nameOr(material.name, "material"), 'r', encoding_.material(part));
        }
        for (std::size_t set = 1; set < model_.materialSets.size(); ++set) {
            context_.warn("a .cfg holds only the first material set", "set", model_.materialSets[set].name);
        }
        std::for_each(model_.images.begin(), model_.images.end(), [&](const ImageData&) { context_.reportProgress(); });
    }

    SaveContext& context_;
    const ModelData& model_;
    Rig rig_;
    detail::RestMirrors mirrors_;
    const Encoding& encoding_;
    std::vector<std::vector<MorphAddress>> addresses_;
    std::map<std::int32_t, std::string> imageFiles_;
    ByteWriter config_;
};

} // namespace

std::vector<std::byte> write(SaveContext& context) {
    return ModelWriter{context}.write();
}

} // namespace sinew::io::cal3d
