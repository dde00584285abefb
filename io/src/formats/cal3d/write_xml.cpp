#include "formats/cal3d/write.hpp"
#include "pipeline/save/surfaces.hpp"
#include "support/byte_writer.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sinew::io::cal3d {
namespace {

/// The last version whose morph entries are surely absolute.
constexpr int absoluteMorphVersion = 919;

/// For an attribute or an element's text. XML cannot hold control characters, and Cal3D's parser changes line ends.
std::string escaped(std::string_view text) {
    std::string safe;
    for (const char c : toValidUtf8(text)) {
        const std::size_t special = std::string_view{"&<>\""}.find(c);
        if (special != std::string_view::npos) {
            safe += std::array{"&amp;", "&lt;", "&gt;", "&quot;"}[special];
        } else {
            safe += static_cast<unsigned char>(c) < ' ' ? '_' : c;
        }
    }
    return safe;
}

/// Written as text goes, because a tree of a large mesh takes many times its size.
class XmlFile {
public:
    template <typename... Args>
    void open(std::string_view name, fmt::format_string<Args...> attributes, Args&&... args) {
        line("<{} {}>", name, fmt::format(attributes, std::forward<Args>(args)...));
        open_.push_back(name);
    }

    void close() {
        const std::string_view name = open_.back();
        open_.pop_back();
        line("</{}>", name);
    }

    template <typename... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        text_.append(2 * open_.size(), ' ');
        fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
        text_ += '\n';
    }

    template <typename Value>
    void value(std::string_view name, const Value& value) {
        line("<{0}>{1}</{0}>", name, value);
    }

    template <typename Vector>
    void numbers(std::string_view name, const Vector& vector) {
        value(name, fmt::to_string(fmt::join(vector.data(), vector.data() + vector.size(), " ")));
    }

    /// Closes the root.
    std::vector<std::byte> finish() {
        close();
        ByteWriter file;
        file.append(text_);
        return std::move(file.bytes);
    }

private:
    std::string text_;
    std::vector<std::string_view> open_;
};

std::vector<std::byte> skeletonXml(const Rig& rig) {
    const std::vector<std::vector<std::size_t>> children = childrenOf(rig.bones());
    XmlFile file;
    file.open("SKELETON", R"(MAGIC="XSF" VERSION="{}" NUMBONES="{}")", classicVersion, children.size());
    for (std::size_t index = 0; index < children.size(); ++index) {
        const BoneData& bone = rig.bones()[index];
        const Transform inverseBind = rig.inverseBind(index);
        file.open("BONE", R"(ID="{}" NAME="{}" NUMCHILDS="{}")", index, escaped(bone.name), children[index].size());
        file.numbers("TRANSLATION", bone.rest.translation);
        file.numbers("ROTATION", toStored(bone.rest.rotation));
        file.numbers("LOCALTRANSLATION", inverseBind.translation);
        file.numbers("LOCALROTATION", toStored(inverseBind.rotation));
        file.value("PARENTID", bone.parent);
        for (const std::size_t child : children[index]) {
            file.value("CHILDID", child);
        }
        file.close();
    }
    return file.finish();
}

void writeVertex(XmlFile& file, const SubmeshData& submesh, std::size_t vertex) {
    file.open("VERTEX", R"(ID="{}" NUMINFLUENCES="{}")", vertex, influencesOf(submesh, vertex).size());
    file.numbers("POS", submesh.positions[vertex]);
    file.numbers("NORM", submesh.normals[vertex]);
    // Cal3D refuses a vertex that has nothing after its normal.
    if (!submesh.collapses.empty() || (submesh.uvSets.empty() && influencesOf(submesh, vertex).empty())) {
        file.value("COLLAPSEID", collapseOf(submesh, vertex).target);
        file.value("COLLAPSECOUNT", collapseOf(submesh, vertex).triangles);
    }
    for (const std::vector<Vector2>& uvs : submesh.uvSets) {
        file.numbers("TEXCOORD", uvs[vertex]);
    }
    for (const Influence& influence : influencesOf(submesh, vertex)) {
        file.line(R"(<INFLUENCE ID="{}">{}</INFLUENCE>)", influence.joint, influence.weight);
    }
    if (!submesh.springs.empty()) {
        file.value("PHYSIQUE", submesh.clothWeights[vertex]);
    }
    file.close();
}

/// In version 1300, readers take morph entries for absolute ones if most of their normals have unit length.
bool offsetsLookAbsolute(std::span<const SubmeshData> submeshes) {
    std::ptrdiff_t votes = 0;
    for (const SubmeshData& submesh : submeshes) {
        for (const MorphTargetData& target : submesh.morphTargets) {
            for (const Vector3& offset : target.normals) {
                votes += looksLikeNormal(offset) ? 1 : -1;
            }
        }
    }
    return votes > 0;
}

void writeBlendVertices(XmlFile& file, const MorphTargetData& target, const SubmeshData& submesh, bool absolute) {
    const float base = absolute ? 1.0F : 0.0F;
    for (std::size_t at = 0; at < target.vertices.size(); ++at) {
        const std::uint32_t vertex = target.vertices[at];
        file.open("BLENDVERTEX", R"(VERTEXID="{}")", vertex);
        file.numbers("POSITION", Vector3{base * submesh.positions[vertex] + target.positions[at]});
        file.numbers("NORMAL", Vector3{base * submesh.normals[vertex] + target.normals[at]});
        for (const std::vector<Vector2>& uvs : submesh.uvSets) {
            file.numbers("TEXCOORD", Vector2{base * uvs[vertex]});
        }
        file.close();
    }
}

std::vector<std::byte> meshXml(std::span<const SubmeshData> submeshes, std::span<const std::string> morphNames) {
    const bool absolute = offsetsLookAbsolute(submeshes);
    const int version = absolute ? absoluteMorphVersion : (hasMorphs(submeshes) ? morphVersion : classicVersion);
    XmlFile file;
    file.open("MESH", R"(MAGIC="XMF" VERSION="{}" NUMSUBMESH="{}")", version, submeshes.size());
    for (const SubmeshData& submesh : submeshes) {
        file.open(
            "SUBMESH",
            R"(MATERIAL="{}" NUMVERTICES="{}" NUMFACES="{}" NUMLODSTEPS="{}" NUMSPRINGS="{}" NUMTEXCOORDS="{}"{})",
            submesh.materialThread, submesh.positions.size(), submesh.indices.size() / 3, submesh.collapses.size(),
            submesh.springs.size(), submesh.uvSets.size(),
            hasMorphs(submeshes) ? fmt::format(R"( NUMMORPHS="{}")", submesh.morphTargets.size()) : "");
        for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            writeVertex(file, submesh, vertex);
        }
        for (const SpringData& spring : submesh.springs) {
            file.line(R"(<SPRING VERTEXID="{} {}" COEF="{}" LENGTH="{}"/>)", spring.first, spring.second,
                      spring.coefficient, spring.restLength);
        }
        for (std::size_t id = 0; id < submesh.morphTargets.size(); ++id) {
            const MorphTargetData& target = submesh.morphTargets[id];
            file.open("MORPH", R"(NAME="{}" NUMBLENDVERTS="{}" MORPHID="{}")", escaped(morphNames[target.morph]),
                      target.vertices.size(), id);
            writeBlendVertices(file, target, submesh, absolute);
            file.close();
        }
        for (std::size_t at = 0; at < submesh.indices.size(); at += 3) {
            file.line(R"(<FACE VERTEXID="{}"/>)", fmt::join(std::span{submesh.indices}.subspan(at, 3), " "));
        }
        file.close();
    }
    return file.finish();
}

std::vector<std::byte> animationXml(const AnimationPart& part) {
    XmlFile file;
    file.open("ANIMATION", R"(MAGIC="XAF" VERSION="{}" DURATION="{}" NUMTRACKS="{}")", classicVersion, part.duration,
              part.tracks.size());
    for (const Track& track : part.tracks) {
        file.open("TRACK", R"(BONEID="{}" NUMKEYFRAMES="{}")", track.bone, track.keys.size());
        for (const Key& key : track.keys) {
            file.open("KEYFRAME", R"(TIME="{}")", key.time);
            file.numbers("TRANSLATION", key.translation);
            file.numbers("ROTATION", toStored(key.rotation));
            file.close();
        }
        file.close();
    }
    return file.finish();
}

std::vector<std::byte> morphAnimationXml(const MorphAnimationPart& part) {
    XmlFile file;
    file.open("ANIMATION", R"(MAGIC="XPF" VERSION="{}" DURATION="{}" NUMTRACKS="{}")", morphVersion, part.duration,
              part.tracks.size());
    for (const MorphTrack& track : part.tracks) {
        const MorphAddress& address = *track.address;
        file.open("TRACK", R"(MORPHID="{}" MESHID="{}" NUMSUBTARGET="{}" NUMKEYFRAMES="{}")", address.target,
                  address.mesh, address.submeshes.size(), track.keys.size());
        for (const std::uint32_t submesh : address.submeshes) {
            file.line(R"(<SUBMESH ID="{}"/>)", submesh);
        }
        for (const MorphKey& key : track.keys) {
            file.line(R"(<KEYFRAME TIME="{}"><WEIGHT>{}</WEIGHT></KEYFRAME>)", key.time, key.weight);
        }
        file.close();
    }
    return file.finish();
}

std::vector<std::byte> materialXml(const MaterialData& part) {
    XmlFile file;
    file.open("MATERIAL", R"(MAGIC="XRF" VERSION="{}" NUMMAPS="{}")", classicVersion, part.maps.size());
    const auto color = [&](std::string_view name, const Vector4& rgba) {
        file.numbers(name, std::array{toByte(rgba.x()), toByte(rgba.y()), toByte(rgba.z()), toByte(rgba.w())});
    };
    color("AMBIENT", part.surface.ambient);
    color("DIFFUSE", part.surface.diffuse);
    color("SPECULAR", part.surface.specular);
    file.value("SHININESS", part.surface.shininess);
    for (const MapData& map : part.maps) {
        file.value("MAP", escaped(map.name));
    }
    return file.finish();
}

} // namespace

const Encoding xmlEncoding{'x', skeletonXml, meshXml, animationXml, morphAnimationXml, materialXml};

} // namespace sinew::io::cal3d
