#include "formats/mdm/assembler.hpp"

#include "support/paths.hpp"

#include <algorithm>

namespace sinew::io::mdm {
namespace {

/// Rounding to 16.16 leaves a rotation's axes this far from unit length. Kept, such scale would cost every pose time.
constexpr float fixedPointNoise = 1e-4F;

Vector3 centerOf(const std::vector<Vector3>& points) {
    Bounds bounds;
    for (const Vector3& point : points) {
        bounds.extend(point);
    }
    return bounds.empty() ? Vector3::Zero() : bounds.center();
}

/// A matrix sets every property, so one that stays at rest still has a key.
void setKeys(Keys<Vector3>& keys, const std::vector<float>& times, const Vector3& rest) {
    if (std::all_of(keys.values.begin(), keys.values.end(), [&](const Vector3& value) { return value == rest; })) {
        keys = {{0.0F}, {rest}};
    } else {
        keys.times = times;
    }
}

} // namespace

std::int32_t Assembler::addBone(const File& file, BoneData bone) {
    context_.budget().checkBones(file.name(), model().bones.size() + 1);
    model().bones.push_back(std::move(bone));
    return static_cast<std::int32_t>(model().bones.size() - 1);
}

std::vector<Assembler::Level> Assembler::addPart(const Levels& levels, const Chunk& node, PartData part, bool held) {
    std::vector<Level> kept;
    const bool tweened = isTween(levels.finest().type);
    for (const Link& link : levels.chainOf(node)) {
        const bool shown = part.fitted && held && link.level == 0;
        if (!shown && keep_ == Keep::FittedFinest) {
            break;
        }
        kept.push_back({link, model().meshes.size()});
        part.levels.push_back({static_cast<MeshId>(kept.back().mesh), link.radius});
        const MeshUse use{&levels.files()[link.level], link.node, link.node};
        MeshData& mesh = library_.addMesh(use, library_.addMaterial({&levels.finest(), &node, &node}, use));
        mesh.bone = tweened ? -1 : static_cast<std::int32_t>(part.bone);
        mesh.attached = shown;
    }
    if (keep_ == Keep::Everything) {
        part.name = node.name;
        part.file = levels.finest().name();
        part.userData = node.userData;
        part.center = centerOf(model().meshes[kept.front().mesh].submeshes.front().positions);
        if (tweened) {
            part.center = transformPoint(invert(toMatrix(model().bones[toIndex(part.bone)].rest)), part.center);
        }
        data_.parts.push_back(std::move(part));
    }
    return kept;
}

void Assembler::attach(const Chunk& chunk, std::int32_t bone, const Matrix3x4& local) {
    NodeData& node = data_.attachments.emplace_back(toNode(chunk));
    node.bone = bone;
    node.local = local;
}

std::vector<Assembler::Anchor> Assembler::attachAll(const File& file, const Links& links,
                                                    std::span<const std::int32_t> bones) {
    std::vector<Anchor> anchors(bones.size());
    for (const std::uint32_t index : links.parentsFirst()) {
        const Anchor above = links.parentOf(index) < 0 ? Anchor{} : anchors[links.parentOf(index)];
        anchors[index] = bones[index] >= 0 ? Anchor{bones[index]}
                                           : Anchor{above.bone, compose(above.offset, file.chunks[index].matrix)};
    }
    for (std::size_t index = 0; index < bones.size(); ++index) {
        if (bones[index] < 0) {
            attach(file.chunks[index], anchors[index].bone, anchors[index].offset);
        }
    }
    return anchors;
}

Transform Assembler::split(const Matrix3x4& matrix, const File& file, const Chunk& chunk) {
    Transform transform = toTransform(matrix);
    if ((transform.scale - Vector3::Ones()).cwiseAbs().maxCoeff() <= fixedPointNoise) {
        transform.scale = Vector3::Ones();
    }
    const float lost = (toMatrix(transform) - matrix).cwiseAbs().maxCoeff();
    if (lost > 0.01F * transform.scale.cwiseAbs().maxCoeff() && std::exchange(lastSheared_, &chunk) != &chunk) {
        context_.warn("{}: a matrix has shear, which is dropped", file.place(chunk));
    }
    return transform;
}

TrackData Assembler::makeTrack(std::int32_t bone, const Matrix3x4& base, const File& file, const Chunk& chunk) {
    context_.budget().takeBytes(file.name(), chunk.frames.size(), sizeof(Transform) + 3 * sizeof(float));
    TrackData track{.bone = static_cast<std::uint32_t>(bone), .rotation = {.times = file.times}};
    for (const Matrix3x4& frame : chunk.frames) {
        const Transform key = split(compose(base, frame), file, chunk);
        track.translation.values.push_back(key.translation);
        track.rotation.values.push_back(key.rotation);
        track.scale.values.push_back(key.scale);
    }
    setKeys(track.translation, file.times, model().bones[bone].rest.translation);
    setKeys(track.scale, file.times, model().bones[bone].rest.scale);
    return track;
}

AnimationData& Assembler::addClip(const File& file) {
    return model().animations.emplace_back(
        AnimationData{.name = stemOf(file.name()), .file = file.name(), .duration = file.duration});
}

} // namespace sinew::io::mdm
