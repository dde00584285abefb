#include "formats/cal3d/write.hpp"
#include "pipeline/save/surfaces.hpp"
#include "support/byte_writer.hpp"

namespace sinew::io::cal3d {
namespace {

struct BinaryFile : ByteWriter {
    BinaryFile(std::string_view magic, int version) {
        append(magic);
        integer(0, 1);
        u32(version);
    }

    void string(std::string_view text) {
        text = text.substr(0, text.find('\0'));
        u32(text.size() + 1);
        append(text);
        integer(0, 1);
    }

    void transform(const Vector3& translation, const Quaternion& rotation) {
        floats(translation);
        floats(toStored(rotation));
    }

    template <typename Integers>
    void list(const Integers& values) {
        u32(values.size());
        for (const auto value : values) {
            u32(value);
        }
    }
};

std::vector<std::byte> skeleton(const Rig& rig) {
    BinaryFile file{"CSF", classicVersion};
    const std::vector<std::vector<std::size_t>> children = childrenOf(rig.bones());
    file.u32(children.size());
    for (std::size_t index = 0; index < children.size(); ++index) {
        const BoneData& bone = rig.bones()[index];
        const Transform inverseBind = rig.inverseBind(index);
        file.string(bone.name);
        file.transform(bone.rest.translation, bone.rest.rotation);
        file.transform(inverseBind.translation, inverseBind.rotation);
        file.u32(bone.parent);
        file.list(children[index]);
    }
    return std::move(file.bytes);
}

void writeVertex(BinaryFile& file, const SubmeshData& submesh, std::size_t vertex) {
    file.floats(submesh.positions[vertex]);
    file.floats(submesh.normals[vertex]);
    file.u32(collapseOf(submesh, vertex).target);
    file.u32(collapseOf(submesh, vertex).triangles);
    for (const std::vector<Vector2>& uvs : submesh.uvSets) {
        file.floats(uvs[vertex]);
    }
    file.u32(influencesOf(submesh, vertex).size());
    for (const Influence& influence : influencesOf(submesh, vertex)) {
        file.u32(influence.joint);
        file.f32(influence.weight);
    }
    if (!submesh.springs.empty()) {
        file.f32(submesh.clothWeights[vertex]);
    }
}

void writeMorph(BinaryFile& file, const MorphTargetData& target, std::size_t uvSets) {
    file.u32(target.vertices.size());
    for (std::size_t at = 0; at < target.vertices.size(); ++at) {
        file.u32(target.vertices[at]);
        file.floats(target.positions[at]);
        file.floats(target.normals[at]);
        file.bytes.resize(file.bytes.size() + uvSets * sizeof(Vector2));
    }
}

std::vector<std::byte> mesh(std::span<const SubmeshData> submeshes, std::span<const std::string> morphNames) {
    BinaryFile file{"CMF", hasMorphs(submeshes) ? morphVersion : classicVersion};
    file.u32(submeshes.size());
    for (const SubmeshData& submesh : submeshes) {
        file.u32(submesh.materialThread);
        for (const std::size_t count : {submesh.positions.size(), submesh.indices.size() / 3, submesh.collapses.size(),
                                        submesh.springs.size(), submesh.uvSets.size()}) {
            file.u32(count);
        }
        if (hasMorphs(submeshes)) {
            file.u32(submesh.morphTargets.size());
        }
        for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            writeVertex(file, submesh, vertex);
        }
        for (const SpringData& spring : submesh.springs) {
            file.u32(spring.first);
            file.u32(spring.second);
            file.f32(spring.coefficient);
            file.f32(spring.restLength);
        }
        for (const MorphTargetData& target : submesh.morphTargets) {
            file.string(morphNames[target.morph]);
            writeMorph(file, target, submesh.uvSets.size());
        }
        for (const std::uint32_t index : submesh.indices) {
            file.u32(index);
        }
    }
    return std::move(file.bytes);
}

std::vector<std::byte> animation(const AnimationPart& part) {
    BinaryFile file{"CAF", classicVersion};
    file.f32(part.duration);
    file.u32(part.tracks.size());
    for (const Track& track : part.tracks) {
        file.u32(track.bone);
        file.u32(track.keys.size());
        for (const Key& key : track.keys) {
            file.f32(key.time);
            file.transform(key.translation, key.rotation);
        }
    }
    return std::move(file.bytes);
}

std::vector<std::byte> morphAnimation(const MorphAnimationPart& part) {
    BinaryFile file{"CPF", morphVersion};
    file.f32(part.duration);
    file.u32(part.tracks.size());
    for (const MorphTrack& track : part.tracks) {
        file.u32(track.address->target);
        file.u32(track.keys.size());
        file.u32(track.address->mesh);
        file.list(track.address->submeshes);
        for (const MorphKey& key : track.keys) {
            file.f32(key.time);
            file.f32(key.weight);
        }
    }
    return std::move(file.bytes);
}

std::vector<std::byte> material(const MaterialData& part) {
    BinaryFile file{"CRF", classicVersion};
    for (const Vector4& color : {part.surface.ambient, part.surface.diffuse, part.surface.specular}) {
        for (const float channel : color) {
            file.integer(toByte(channel), 1);
        }
    }
    file.f32(part.surface.shininess);
    file.u32(part.maps.size());
    for (const MapData& map : part.maps) {
        file.string(map.name);
    }
    return std::move(file.bytes);
}

} // namespace

const Encoding binaryEncoding{'c', skeleton, mesh, animation, morphAnimation, material};

} // namespace sinew::io::cal3d
