#include "formats/mdm/assembler.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

// Each key of each clip is a morph, whose weight rises from 0 at the key before to 1, and falls to 0 at the key after.
// Every clip keys all the other clips' morphs at 0, so that the weights blend as bones do.
namespace sinew::io::mdm {
namespace {

/// Vertices tween in model space, and so must the frames that go with them: each is a root bone.
struct TweenedNode {
    std::int32_t bone = 0;
    std::vector<Assembler::Level> levels;
};

Keys<float> peakAt(const std::vector<float>& times, std::size_t key) {
    Keys<float> weight;
    for (std::size_t other = key > 0 ? key - 1 : 0; other < std::min(key + 2, times.size()); ++other) {
        weight.times.push_back(times[other]);
        weight.values.push_back(other == key ? 1.0F : 0.0F);
    }
    return weight;
}

MorphTargetData differenceOf(const SubmeshData& base, const Vertices& key) {
    const std::vector<Vector3> positions = key.vectors(Vertices::Position);
    const std::vector<Vector3> normals = key.vectors(Vertices::Normal);
    const bool withNormals = !normals.empty() && !base.normals.empty();
    MorphTargetData target;
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        if (positions[vertex] == base.positions[vertex] && (!withNormals || normals[vertex] == base.normals[vertex])) {
            continue;
        }
        target.vertices.push_back(vertex);
        target.positions.emplace_back(positions[vertex] - base.positions[vertex]);
        if (withNormals) {
            target.normals.emplace_back(normals[vertex] - base.normals[vertex]);
        }
    }
    return target;
}

class TweenReader {
public:
    TweenReader(const Levels& first, Assembler& assembler)
        : first_(first), assembler_(assembler), model_(assembler.model()), context_(assembler.context()) {
        const File& file = first.finest();
        const Links links{file, context_};
        std::vector<std::int32_t> bones(file.chunks.size(), -1);
        for (std::size_t index = 0; index < bones.size(); ++index) {
            if (const Chunk& node = file.chunks[index]; node.tag == Tag::Node) {
                const std::int32_t bone = assembler.addBone(file, {.name = node.name,
                                                                   .rest = assembler.split(node.frames[0], file, node),
                                                                   .source = static_cast<std::int32_t>(node.id)});
                nodes_.push_back({bone, assembler.addPart(first, node, {.bone = static_cast<BoneId>(bone)})});
                bones[index] = bone;
            }
        }
        assembler.attachAll(file, links, bones);
    }

    void addClip(const Levels& clip) {
        AnimationData& animation = assembler_.addClip(clip.finest());
        morphs_.clear();
        for (const TweenedNode& node : nodes_) {
            for (const auto& [link, mesh] : node.levels) {
                const Chunk* keys = &clip == &first_ ? link.node : clip.find(link.level, link.node->name);
                if (keys == nullptr) {
                    context_.warn("{}: has no single node \"{}\" at level of detail {}, so that mesh stays still",
                                  clip.finest().name(), excerpt(link.node->name), link.level);
                    continue;
                }
                const File& file = clip.files()[link.level];
                addTargets(file, *keys, model_.meshes[mesh], animation);
                if (link.level == 0) {
                    animation.tracks.push_back(assembler_.makeTrack(node.bone, Matrix3x4::Identity(), file, *keys));
                }
            }
        }
        if (animation.tracks.empty()) {
            fail(ErrorCode::InvalidAsset, "{}: none of its nodes has the name of one in {}, so it cannot be its clip",
                 clip.finest().name(), first_.finest().name());
        }
        for (const Chunk& chunk : clip.finest().chunks) {
            if (&clip != &first_ && chunk.tag == Tag::Node && first_.find(0, chunk.name) == nullptr) {
                context_.warn("{}: left out, since {} has no single node of that name", clip.finest().place(chunk),
                              first_.finest().name());
            }
        }
    }

    void keyOtherMorphs() {
        for (AnimationData& animation : model_.animations) {
            context_.budget().takeBytes(animation.file, model_.morphs.size(), sizeof(MorphTrackData) + 64);
            std::vector<MorphTrackData> tracks;
            for (std::uint32_t morph = 0; morph < model_.morphs.size(); ++morph) {
                tracks.push_back({.morph = morph, .weight = {.times = {0.0F}, .values = {0.0F}}});
            }
            for (MorphTrackData& own : animation.morphTracks) {
                tracks[own.morph] = std::move(own);
            }
            animation.morphTracks = std::move(tracks);
        }
    }

private:
    void addTargets(const File& file, const Chunk& node, MeshData& mesh, AnimationData& animation) {
        SubmeshData& submesh = mesh.submeshes.front();
        if (node.mesh.keys.front().count != submesh.positions.size()) {
            fail(ErrorCode::InvalidAsset,
                 "{}: has {} vertices, but {} in {}; a further clip needs the same, and a level of detail its settings",
                 file.place(node), node.mesh.keys.front().count, submesh.positions.size(), mesh.file);
        }
        // Levels with the same key times share their morphs.
        std::vector<std::int32_t>& morphs = morphs_.try_emplace(file.times, file.times.size(), -1).first->second;
        for (std::size_t key = 0; key < morphs.size(); ++key) {
            MorphTargetData target = differenceOf(submesh, node.mesh.keys[key]);
            if (target.vertices.empty()) {
                continue;
            }
            context_.budget().takeBytes(file.name(), 1, sizeof(target) + 28 * target.vertices.size());
            if (morphs[key] < 0) {
                morphs[key] = static_cast<std::int32_t>(model_.morphs.size());
                model_.morphs.push_back({.name = fmt::format("{} {}", stemOf(file.name()), key)});
                animation.morphTracks.push_back({static_cast<std::uint32_t>(morphs[key]), peakAt(file.times, key)});
            }
            target.morph = static_cast<std::uint32_t>(morphs[key]);
            submesh.morphTargets.push_back(std::move(target));
        }
    }

    const Levels& first_;
    Assembler& assembler_;
    ModelData& model_;
    LoadContext& context_;
    std::vector<TweenedNode> nodes_;
    std::map<std::vector<float>, std::vector<std::int32_t>> morphs_; // of the clip being added, by key; -1 for none
};

} // namespace

void readTweens(std::span<const Levels> clips, Assembler& assembler) {
    TweenReader reader{clips.front(), assembler};
    for (const Levels& clip : clips) {
        reader.addClip(clip);
    }
    reader.keyOtherMorphs();
}

} // namespace sinew::io::mdm
