#include "formats/cal3d/parts.hpp"
#include "support/text.hpp"
#include "support/xml.hpp"

#include <algorithm>
#include <array>

namespace sinew::io::cal3d {
namespace {

template <typename Vector>
Vector finiteVector(const XmlValue& value) {
    Vector vector;
    value.finiteFloats({vector.data(), Vector::SizeAtCompileTime});
    return vector;
}

/// For normals, colours and UVs, which are repaired later if they are not finite.
template <typename Vector>
Vector looseVector(const XmlValue& value) {
    Vector vector;
    value.floats({vector.data(), Vector::SizeAtCompileTime});
    return vector;
}

/// A weight need not be finite here: it is repaired later.
float looseNumber(const XmlValue& value) {
    float number = 0.0F;
    value.floats({&number, 1});
    return number;
}

Quaternion rotationOf(const XmlValue& value) {
    if (const std::optional<Quaternion> rotation = fromStored(finiteVector<Vector4>(value))) {
        return *rotation;
    }
    value.reject("the rotation has length 0");
}

std::string textOr(const std::optional<XmlValue>& value) {
    return value ? value->text() : std::string{};
}

std::int32_t integerOr(const std::optional<XmlValue>& value, std::int32_t fallback) {
    return value ? value->integer() : fallback;
}

bool flagOrTrue(const std::optional<XmlValue>& value) {
    return !value || value->flag();
}

float durationOf(const XmlElement& animation) {
    const XmlValue value = animation.attribute("DURATION");
    if (value.finite() < 0.0F) {
        value.reject("it is negative");
    }
    return value.finite();
}

/// Offsets to unit normals are seldom of unit length themselves.
bool looksAbsolute(const MeshPart& mesh) {
    std::ptrdiff_t votes = 0;
    for (const Submesh& submesh : mesh.submeshes) {
        for (const Morph& morph : submesh.morphs) {
            for (const MorphEntry& entry : morph.entries) {
                if (entry.normal) {
                    votes += looksLikeNormal(*entry.normal) ? 1 : -1;
                }
            }
        }
    }
    return votes > 0;
}

class XmlPartReader {
public:
    XmlPartReader(std::string_view file, LoadContext& context) : file_(file), context_(context) {}

    Part read(const XmlElement& top) {
        const std::array<std::string_view, 4> kinds{"SKELETON", "MESH", "MATERIAL", "ANIMATION"};
        std::vector<XmlElement> bodies;
        std::string_view kind;
        for (const std::string_view candidate : kinds) {
            for (const XmlElement& body : top.children(candidate)) {
                bodies.push_back(body);
                kind = candidate;
            }
        }
        if (bodies.empty()) {
            fail(ErrorCode::InvalidAsset, "{}: not Cal3D XML: no root element is SKELETON, MESH, ANIMATION or MATERIAL",
                 file_);
        }
        if (bodies.size() > 1) {
            bodies[1].reject("a file holds one skeleton, mesh, animation or material, and this is another");
        }
        const XmlElement& body = bodies.front();
        const XmlElement header = top.findChild("HEADER").value_or(body);
        if (kind == "SKELETON") {
            return skeleton(body);
        }
        if (kind == "MESH") {
            return mesh(body, parseNumber(textOr(header.findAttribute("VERSION"))));
        }
        if (kind == "MATERIAL") {
            return material(body);
        }
        if (sameWord(textOr(header.findAttribute("MAGIC")), "XPF") || hasMorphTracks(body)) {
            return morphAnimation(body);
        }
        return animation(body);
    }

private:
    /// The elements present count, not the number declared. Each is charged `bytesEach` of the budget.
    std::vector<XmlElement> list(const XmlElement& parent, std::string_view name, std::string_view countName,
                                 std::size_t bytesEach) {
        std::vector<XmlElement> elements = parent.children(name);
        context_.budget().takeBytes(file_, elements.size(), bytesEach);
        // Only the first is reported: exporters repeat their mistake, and finding a line is slow.
        const std::optional<XmlValue> declared = miscounted_ ? std::nullopt : parent.findAttribute(countName);
        if (declared && parseNumber(trim(declared->text())) != static_cast<double>(elements.size())) {
            miscounted_ = true;
            context_.warn("{}: {} is {}, but there are {} {} elements; read those", parent.place(), countName,
                          excerpt(declared->text()), elements.size(), name);
        }
        return elements;
    }

    void checkIds(const std::vector<XmlElement>& elements) {
        for (std::size_t index = 0; index < elements.size() && !misnumbered_; ++index) {
            const std::optional<XmlValue> id = elements[index].findAttribute("ID");
            if (id && parseNumber(trim(id->text())) != static_cast<double>(index)) {
                misnumbered_ = true;
                context_.warn("{}: ID is {}, but the element's position makes it {}", elements[index].place(),
                              excerpt(id->text()), index);
            }
        }
    }

    std::string name(const std::optional<XmlValue>& value) {
        context_.budget().takeBytes(file_, value ? value->text().size() : 0, 1);
        return textOr(value);
    }

    SkeletonPart skeleton(const XmlElement& body) {
        const std::vector<XmlElement> bones = list(body, "BONE", "NUMBONES", sizeof(BoneData));
        context_.budget().checkBones(file_, bones.size());
        checkIds(bones);
        SkeletonPart part;
        for (const XmlElement& bone : bones) {
            const XmlValue parent = bone.value("PARENTID");
            if (parent.integer() < -1 || parent.integer() >= static_cast<std::ptrdiff_t>(bones.size())) {
                parent.reject(fmt::format("there are {} bones", bones.size()));
            }
            const Transform rest{finiteVector<Vector3>(bone.value("TRANSLATION")), rotationOf(bone.value("ROTATION"))};
            const Transform inverseBind{finiteVector<Vector3>(bone.value("LOCALTRANSLATION")),
                                        rotationOf(bone.value("LOCALROTATION"))};
            part.add(name(bone.findAttribute("NAME")), parent.integer(), rest, inverseBind);
        }
        return part;
    }

    MaterialData material(const XmlElement& body) {
        const auto color = [&](std::string_view element) -> Vector4 {
            Vector4 stored = finiteVector<Vector4>(body.value(element)).cwiseMax(0.0F).cwiseMin(255.0F);
            // As whole numbers up to 255, these would be a transparent black.
            if (stored.w() == 1.0F && stored.maxCoeff() <= 1.0F && stored.head<3>().maxCoeff() > 0.0F) {
                context_.warn("{}: {} is read as from 0 to 1, though Cal3D counts to 255", body.place(), element);
                return stored;
            }
            return stored.array().floor() / 255.0F;
        };
        MaterialData part;
        part.surface.ambient = color("AMBIENT");
        part.surface.diffuse = color("DIFFUSE");
        part.surface.specular = color("SPECULAR");
        part.surface.shininess = body.value("SHININESS").finite();
        for (const XmlElement& map : list(body, "MAP", "NUMMAPS", sizeof(MapData))) {
            part.maps.push_back({.name = name(map.value()), .type = name(map.findAttribute("TYPE"))});
        }
        return part;
    }

    AnimationPart animation(const XmlElement& body) {
        AnimationPart part{.duration = durationOf(body)};
        for (const XmlElement& element : list(body, "TRACK", "NUMTRACKS", sizeof(TrackData))) {
            Track& track = part.tracks.emplace_back();
            track.bone = element.attribute("BONEID").natural();
            const bool repeats = flagOrTrue(element.findAttribute("TRANSLATIONREQUIRED")) &&
                                 !flagOrTrue(element.findAttribute("TRANSLATIONISDYNAMIC"));
            for (const XmlElement& frame : list(element, "KEYFRAME", "NUMKEYFRAMES", sizeof(Key))) {
                Key key{.time = frame.attribute("TIME").finite(), .rotation = rotationOf(frame.value("ROTATION"))};
                if (const std::optional<XmlValue> translation = frame.findValue("TRANSLATION")) {
                    key.translation = finiteVector<Vector3>(*translation);
                } else if (repeats && !track.keys.empty()) {
                    key.translation = track.keys.back().translation;
                }
                track.keys.push_back(key);
            }
        }
        return part;
    }

    static bool hasMorphTracks(const XmlElement& body) {
        const std::optional<XmlElement> track = body.findChild("TRACK");
        if (!track) {
            return false;
        }
        const std::optional<XmlElement> frame = track->findChild("KEYFRAME");
        return track->findAttribute("MORPHNAME") || track->findAttribute("MORPHID") ||
               (frame && frame->findChild("WEIGHT"));
    }

    std::optional<MorphAddress> morphAddress(const XmlElement& track) {
        const std::optional<XmlValue> morphName = track.findAttribute("MORPHNAME");
        if (morphName && !(track.findAttribute("MESHID") && parseNumber(morphName->text()))) {
            return std::nullopt;
        }
        MorphAddress address{.mesh = track.attribute("MESHID").natural(),
                             .target = (morphName ? *morphName : track.attribute("MORPHID")).natural()};
        for (const XmlElement& submesh : list(track, "SUBMESH", "NUMSUBTARGET", sizeof(std::uint32_t))) {
            address.submeshes.push_back(submesh.attribute("ID").natural());
        }
        return address;
    }

    MorphAnimationPart morphAnimation(const XmlElement& body) {
        MorphAnimationPart part{.duration = durationOf(body)};
        for (const XmlElement& element : list(body, "TRACK", "NUMTRACKS", sizeof(MorphTrack))) {
            MorphTrack track{.name = name(element.findAttribute("MORPHNAME")), .address = morphAddress(element)};
            for (const XmlElement& frame : list(element, "KEYFRAME", "NUMKEYFRAMES", sizeof(MorphKey))) {
                track.keys.push_back({frame.attribute("TIME").finite(), looseNumber(frame.value("WEIGHT"))});
            }
            part.tracks.push_back(std::move(track));
        }
        return part;
    }

    void vertexUvs(const XmlElement& element, std::size_t vertex, std::size_t vertices, SubmeshData& data) {
        const std::vector<XmlElement> uvs = element.children("TEXCOORD");
        if (vertex > 0 && uvs.size() != data.uvSets.size() && !unevenUvs_) {
            unevenUvs_ = true;
            context_.warn("{}: the vertex has {} TEXCOORD elements, and those before it {}; missing ones are 0",
                          element.place(), uvs.size(), data.uvSets.size());
        }
        for (std::size_t set = 0; set < uvs.size(); ++set) {
            if (set == data.uvSets.size()) {
                context_.budget().takeBytes(file_, vertices, sizeof(Vector2));
                data.uvSets.emplace_back(vertices, Vector2::Zero());
            }
            data.uvSets[set][vertex] = looseVector<Vector2>(uvs[set].value());
        }
    }

    void appendVertex(const XmlElement& element, bool cloth, SubmeshData& data) {
        data.positions.push_back(finiteVector<Vector3>(element.value("POS")));
        data.normals.push_back(looseVector<Vector3>(element.value("NORM")));
        const std::optional<XmlValue> color = element.findValue("COLOR");
        const Vector3 rgb = color ? looseVector<Vector3>(*color) : Vector3::Zero();
        data.colors.emplace_back(rgb.x(), rgb.y(), rgb.z(), 1.0F);
        data.collapses.push_back({integerOr(element.findValue("COLLAPSEID"), -1),
                                  static_cast<std::uint32_t>(integerOr(element.findValue("COLLAPSECOUNT"), 0))});
        for (const XmlElement& influence : list(element, "INFLUENCE", "NUMINFLUENCES", sizeof(Influence))) {
            data.influences.push_back({influence.attribute("ID").natural(), looseNumber(influence.value())});
        }
        data.influenceStarts.push_back(static_cast<std::uint32_t>(data.influences.size()));
        if (cloth) {
            data.clothWeights.push_back(looseNumber(element.value("PHYSIQUE")));
        }
    }

    Morph morph(const XmlElement& element, const SubmeshData& data) {
        Morph result{.name = name(element.findAttribute("NAME"))};
        for (const XmlElement& blend : list(element, "BLENDVERTEX", "NUMBLENDVERTS", sizeof(MorphEntry))) {
            MorphEntry entry{.position = finiteVector<Vector3>(blend.value("POSITION"))};
            blend.attribute("VERTEXID").indices({&entry.vertex, 1}, data.positions.size());
            if (const std::optional<XmlValue> normal = blend.findValue("NORMAL")) {
                entry.normal = looseVector<Vector3>(*normal);
            }
            const std::vector<XmlElement> uvs = blend.children("TEXCOORD");
            for (std::size_t set = 0; set < std::min(uvs.size(), data.uvSets.size()); ++set) {
                result.movesUvs |= movesUv(looseVector<Vector2>(uvs[set].value()), data.uvSets[set][entry.vertex]);
            }
            result.entries.push_back(entry);
        }
        return result;
    }

    Submesh submesh(const XmlElement& element) {
        Submesh result{.lodSteps = integerOr(element.findAttribute("NUMLODSTEPS"), 0)};
        SubmeshData& data = result.data;
        data.materialThread = integerOr(element.findAttribute("MATERIAL"), -1);
        const std::vector<XmlElement> vertices = list(element, "VERTEX", "NUMVERTICES", vertexBytes);
        context_.budget().takeVertices(file_, vertices.size());
        checkIds(vertices);
        for (const XmlElement& spring : list(element, "SPRING", "NUMSPRINGS", sizeof(SpringData))) {
            std::array<std::uint32_t, 2> ends{};
            spring.attribute("VERTEXID").indices(ends, vertices.size());
            data.springs.push_back(
                {ends[0], ends[1], spring.attribute("COEF").finite(), spring.attribute("LENGTH").finite()});
        }
        data.influenceStarts.push_back(0);
        for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            appendVertex(vertices[vertex], !data.springs.empty(), data);
            vertexUvs(vertices[vertex], vertex, vertices.size(), data);
        }
        for (const XmlElement& target : list(element, "MORPH", "NUMMORPHS", sizeof(Morph) + sizeof(MorphTargetData))) {
            result.morphs.push_back(morph(target, data));
        }
        for (const XmlElement& face : list(element, "FACE", "NUMFACES", 3 * sizeof(std::uint32_t))) {
            std::array<std::uint32_t, 3> corners{};
            face.attribute("VERTEXID").indices(corners, vertices.size());
            data.indices.insert(data.indices.end(), corners.begin(), corners.end());
        }
        return result;
    }

    MeshPart mesh(const XmlElement& body, std::optional<double> version) {
        MeshPart part;
        for (const XmlElement& element : list(body, "SUBMESH", "NUMSUBMESH", sizeof(Submesh))) {
            part.submeshes.push_back(submesh(element));
        }
        part.absoluteMorphs = (version && *version < 1300) || looksAbsolute(part);
        return part;
    }

    std::string_view file_;
    LoadContext& context_;
    bool miscounted_ = false;
    bool misnumbered_ = false;
    bool unevenUvs_ = false;
};

} // namespace

Part readXml(const SourceFile& file, LoadContext& context) {
    const XmlDocument document{file, context.budget().limits()};
    return XmlPartReader{file.name, context}.read(document.top());
}

} // namespace sinew::io::cal3d
