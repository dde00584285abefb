#include "formats/cal3d/config.hpp"
#include "formats/cal3d/convert.hpp"
#include "formats/cal3d/format.hpp"
#include "formats/cal3d/recognise.hpp"
#include "pipeline/save/context.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <set>

namespace sinew::io::cal3d {
namespace {

Part readPart(const SourceFile& file, LoadContext& context) {
    const Form form = formOf(file.bytes);
    if (form == Form::Binary) {
        return readBinary(file, context);
    }
    if (form == Form::Xml) {
        return readXml(file, context);
    }
    fail(ErrorCode::InvalidAsset, "{}: {}", file.name,
         file.bytes.empty() ? "the file is empty" : "not a Cal3D skeleton, mesh, animation or material");
}

std::string_view kindOf(const Part& part) {
    static constexpr std::array<std::string_view, std::variant_size_v<Part>> kinds{
        "a skeleton", "a mesh", "an animation", "an animation", "a material"};
    return kinds[part.index()];
}

std::string_view kindOf(ConfigKey key) {
    static constexpr std::array<std::string_view, 5> kinds{"a skeleton", "a mesh", "a mesh", "an animation",
                                                           "a material"};
    return kinds[static_cast<std::size_t>(key)];
}

void rotateToYUp(ModelData& model) {
    constexpr float half = std::numbers::sqrt2_v<float> / 2.0F;
    const Quaternion zUpToYUp{half, -half, 0.0F, 0.0F};
    const auto rotatePoint = [](Vector3& point) { point = Vector3{point.x(), point.z(), -point.y()}; };
    const auto rotateOrientation = [&](Quaternion& rotation) { rotation = zUpToYUp * rotation; };
    for (BoneData& bone : model.bones) {
        if (bone.parent < 0) {
            rotatePoint(bone.rest.translation);
            rotateOrientation(bone.rest.rotation);
        }
    }
    for (AnimationData& animation : model.animations) {
        for (TrackData& track : animation.tracks) {
            if (model.bones[track.bone].parent < 0) {
                std::for_each(track.translation.values.begin(), track.translation.values.end(), rotatePoint);
                std::for_each(track.rotation.values.begin(), track.rotation.values.end(), rotateOrientation);
            }
        }
    }
    model.up = UpAxis::Y;
}

struct PendingClip {
    std::string file;
    Part part;
    std::string name;
};

/// Takes the parts in any order. Clips wait until the end, because they need the bones and the morphs.
class Assembler {
public:
    Assembler(const Cal3dOptions& options, LoadContext& context) : options_(options), context_(context) {}

    void addGiven(const SourceFile& file) {
        if (model_.file.empty()) {
            model_.file = file.name;
        }
        if (formOf(file.bytes) != Form::Config) {
            givenNames_.insert(file.name);
            add(readPart(file, context_), file, stemOf(file.name));
            return;
        }
        std::vector<ConfigEntry> entries = readConfig(file, notes_, context_);
        std::map<std::string, std::vector<std::string>> places; // that list each file
        for (const ConfigEntry& entry : entries) {
            places[entry.file.path].push_back(entry.place);
        }
        for (ConfigEntry& entry : entries) {
            context_.read(entry.file);
            // A file's repeats are paid for at once. Otherwise a short list could have a large one parsed for hours.
            for (const std::string& place : std::exchange(places[entry.file.path], {})) {
                context_.budget().takeBytes(
                    place, listedPaths_.insert(entry.file.path).second ? 0 : entry.file.bytes.size(), 1);
            }
            addListed(std::move(entry));
        }
    }

    ModelData finish() {
        if (!hasSkeleton_) {
            addPlaceholderBones();
        }
        for (auto& [file, part, name] : clips_) {
            if (auto* bones = std::get_if<AnimationPart>(&part)) {
                model_.animations.push_back(convertAnimation(std::move(*bones), file, model_, context_));
                warnIfForAnotherSkeleton(model_.animations.back(), model_, context_);
            } else {
                addMorphAnimation(std::get<MorphAnimationPart>(std::move(part)), file);
            }
            model_.animations.back().name = std::move(name);
        }
        if (options_.rotateXAxis && hasSkeleton_) {
            rotateToYUp(model_);
        } else if (options_.rotateXAxis) {
            context_.warn("{}: rotateXAxis has no effect without a skeleton", model_.file);
        }
        warnOfThreadsWithoutMaterial();
        model_.copyright = std::move(notes_.copyright);
        model_.extras = toExtras(notes_.values);
        return std::move(model_);
    }

private:
    void addListed(ConfigEntry entry) {
        Part part = readPart(entry.file, context_);
        if (kindOf(part) != kindOf(entry.key)) {
            fail(ErrorCode::InvalidAsset, "{}: {} is {}, not {}", entry.place, entry.file.name, kindOf(part),
                 kindOf(entry.key));
        }
        if (entry.key != ConfigKey::BlendMesh) {
            add(std::move(part), entry.file, entry.name.value_or(stemOf(entry.file.name)));
        } else if (model_.meshes.empty()) {
            fail(ErrorCode::InvalidAsset, "{}: blendmesh needs a mesh before it", entry.place);
        } else {
            const std::string name = stemOf(entry.file.name);
            const std::uint32_t morph = morphs_.add(name, blendMeshRepeats_[{model_.meshes.size(), name}]++);
            addBlendMesh(model_.meshes.back(), std::get<MeshPart>(std::move(part)), entry.file.name, morph, context_);
        }
    }

    void add(Part part, const SourceFile& file, std::string name) {
        if (auto* skeleton = std::get_if<SkeletonPart>(&part)) {
            if (hasSkeleton_) {
                fail(ErrorCode::InvalidAsset, "{}: a model has one skeleton, and {} came first", file.name,
                     model_.file);
            }
            hasSkeleton_ = true;
            model_.file = file.name;
            setSkeleton(std::move(*skeleton));
        } else if (auto* mesh = std::get_if<MeshPart>(&part)) {
            model_.meshes.push_back(convertMesh(std::move(*mesh), file.name, options_, morphs_, context_));
            model_.meshes.back().name = std::move(name);
        } else if (auto* material = std::get_if<MaterialData>(&part)) {
            material->name = std::move(name);
            bindMaps(*material, file, model_.images, context_);
            model_.materials.push_back(std::move(*material));
        } else {
            clips_.push_back({file.name, std::move(part), std::move(name)});
        }
    }

    /// One that a .cfg lists only gets its warnings, since the model may be the same without its face.
    void addMorphAnimation(MorphAnimationPart part, const std::string& file) {
        const auto keyed =
            std::ranges::find_if(part.tracks, [](const MorphTrack& track) { return !track.keys.empty(); });
        std::string wanted;
        if (keyed != part.tracks.end()) {
            wanted =
                keyed->address
                    ? fmt::format("morph {} of mesh {}, and the {} meshes given are numbered from 0 in their order",
                                  keyed->address->target, keyed->address->mesh, model_.meshes.size())
                    : fmt::format("\"{}\"", excerpt(keyed->name));
        }
        model_.animations.push_back(convertMorphAnimation(std::move(part), file, model_, morphs_, context_));
        if (!wanted.empty() && model_.animations.back().morphTracks.empty() && givenNames_.contains(file)) {
            fail(ErrorCode::InvalidAsset,
                 "{}: it moves nothing, because the meshes have none of its morphs; the first is {}", file, wanted);
        }
    }

    void warnOfThreadsWithoutMaterial() {
        for (const MeshData& mesh : model_.meshes) {
            const auto unserved = std::ranges::find_if(mesh.submeshes, [&](const SubmeshData& submesh) {
                return submesh.materialThread >= std::ssize(model_.materials);
            });
            if (!model_.materials.empty() && unserved != mesh.submeshes.end()) {
                context_.warn("{}: it uses material {}, but {} were given; they are numbered from 0 in their order",
                              mesh.file, unserved->materialThread, model_.materials.size());
            }
        }
    }

    void setSkeleton(SkeletonPart skeleton) {
        skeleton.skin.name = stemOf(model_.file);
        model_.bones = std::move(skeleton.bones);
        model_.skins.push_back(std::move(skeleton.skin));
    }

    [[nodiscard]] std::size_t bonesUsed() const {
        std::size_t bones = 0;
        for (const MeshData& mesh : model_.meshes) {
            for (const SubmeshData& submesh : mesh.submeshes) {
                for (const Influence& influence : submesh.influences) {
                    bones = std::max(bones, std::size_t{influence.joint} + 1);
                }
            }
        }
        for (const auto& clip : clips_) {
            if (const auto* animation = std::get_if<AnimationPart>(&clip.part)) {
                for (const Track& track : animation->tracks) {
                    bones = std::max(bones, std::size_t{track.bone} + 1);
                }
            }
        }
        return bones;
    }

    void addPlaceholderBones() {
        const std::size_t bones = bonesUsed();
        if (bones == 0) {
            return;
        }
        context_.budget().checkBones(model_.file, bones);
        context_.warn("{}: no skeleton was given, so placeholders stand in for bones 0 to {}", model_.file, bones - 1);
        SkeletonPart skeleton;
        for (std::size_t bone = 0; bone < bones; ++bone) {
            skeleton.add(std::string{placeholderBoneName}, -1, {}, {});
        }
        setSkeleton(std::move(skeleton));
    }

    const Cal3dOptions& options_;
    LoadContext& context_;
    ModelData model_{.up = UpAxis::Z};
    MorphTable morphs_{model_.morphs};
    std::vector<PendingClip> clips_;
    ConfigNotes notes_;
    std::set<std::string> givenNames_;
    std::set<std::string> listedPaths_;
    std::map<std::pair<std::size_t, std::string>, std::size_t> blendMeshRepeats_; // by mesh and name
    bool hasSkeleton_ = false;
};

ModelData read(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    Assembler assembler{options.cal3d, context};
    for (const SourceFile& file : files) {
        assembler.addGiven(file);
    }
    return assembler.finish();
}

void warnOfDisplayScale(SaveContext& context) {
    const ConfigValues values = valuesIn(context.model().extras, context.options().limits).values;
    if (const auto scale = values.find("scale"); scale != values.end() && parseNumber(scale->second) != 1.0) {
        context.warn("only a Cal3D viewer applies it; it is kept in the extras, and the model keeps its size",
                     "the .cfg's scale", scale->second);
    }
}

} // namespace

const FormatCodec codec{.read = read, .write = write, .sideFilesOf = madeFilesOf, .warnOfExport = warnOfDisplayScale};

} // namespace sinew::io::cal3d
