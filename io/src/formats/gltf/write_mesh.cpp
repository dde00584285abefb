#include "formats/gltf/write.hpp"
#include "formats/gltf/write_skin.hpp"
#include "pipeline/save/surfaces.hpp"
#include "support/json/syntax.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace sinew::io::gltf::writer {
namespace {

/// A vertex's influences as glTF wants them: each joint once, the strongest first, summing to 1. Returns the old sum.
double tidyInfluences(std::span<const Influence> source, const SkinWriter& skin, std::vector<Influence>& tidy) {
    std::map<std::uint32_t, double> weights;
    double sum = 0.0;
    for (const Influence& influence : source) {
        weights[skin.slotOf(influence.joint)] += influence.weight;
        sum += influence.weight;
    }
    for (const auto& [slot, weight] : weights) {
        if (weight > 1e-30 * sum) {
            tidy.push_back({slot, static_cast<float>(weight / sum)});
        }
    }
    std::stable_sort(tidy.begin(), tidy.end(),
                     [](const Influence& a, const Influence& b) { return a.weight > b.weight; });
    return sum;
}

JsonValue boundsOf(const std::vector<Vector3>& points, Bounds bounds = {}) {
    for (const Vector3& point : points) {
        bounds.extend(point);
    }
    return {{"min", JsonValue::array(bounds.min)}, {"max", JsonValue::array(bounds.max)}};
}

std::vector<Vector4> unitTangents(const std::vector<Vector4>& tangents, const std::vector<Vector3>& normals) {
    std::vector<Vector4> units;
    for (std::size_t vertex = 0; vertex < tangents.size(); ++vertex) {
        const Eigen::Vector3d along = tangents[vertex].head<3>().cast<double>();
        const Vector3 unit =
            along.norm() > 0.0 ? Vector3{along.normalized().cast<float>()} : normals[vertex].unitOrthogonal();
        units.emplace_back(unit.x(), unit.y(), unit.z(), tangents[vertex].w() < 0.0F ? -1.0F : 1.0F);
    }
    return units;
}

/// A mesh's extras with its morphs' names as the last member, which is the one that counts.
std::optional<std::string> withTargetNames(std::string_view extras, const JsonValue& names) {
    const std::string_view object = extras.empty() ? "{}" : trim(extras);
    if (!object.starts_with('{') || !isJson(object)) {
        return std::nullopt;
    }
    const std::string_view members = trim(object.substr(1, object.size() - 2));
    return fmt::format("{{{}{}\"targetNames\":{}}}", members, members.empty() ? "" : ",", names.toText());
}

class MeshWriter {
public:
    MeshWriter(Document& document, const MeshData& mesh, SkinWriter* skin, std::span<const std::size_t> uvSetsNeeded)
        : document_(document), model_(document.model), mesh_(mesh), skin_(skin), uvSetsNeeded_(uvSetsNeeded),
          morphs_(morphsOf(mesh)) {}

    /// Nothing if the mesh has no triangle, which glTF does not allow.
    std::optional<MorphedNode> write(MeshPlacer& placer) {
        JsonValue mesh;
        for (const SubmeshData& submesh : mesh_.submeshes) {
            if (!submesh.indices.empty()) {
                mesh["primitives"].append(primitive(submesh));
            }
            warnIf(submesh.indices.empty(), "a submesh without triangles is left out");
        }
        if (!mesh.contains("primitives")) {
            warnIf(true, "a mesh without triangles is left out");
            return std::nullopt;
        }
        JsonValue names;
        for (const std::uint32_t morph : morphs_) {
            mesh["weights"].append(model_.morphs[morph].defaultWeight);
            names.append(model_.morphs[morph].name);
        }
        const std::optional<std::string> joined = morphs_.empty() ? mesh_.extras : withTargetNames(mesh_.extras, names);
        warnIf(!joined, "its extras are no JSON object, so they cannot hold the morphs' names, which are left out");
        document_.addExtras(mesh, joined.value_or(mesh_.extras), "mesh", mesh_.name);
        const std::optional<std::size_t> skin = skin_ != nullptr ? std::optional{skin_->index} : std::nullopt;
        return MorphedNode{placer.place(mesh_, std::move(mesh), skin), morphs_};
    }

private:
    void warnIf(bool condition, const char* problem) {
        if (condition) {
            document_.context.warn(problem, "mesh", mesh_.name);
        }
    }

    JsonValue primitive(const SubmeshData& submesh) {
        JsonValue primitive{{"indices", indices(submesh)}};
        const std::size_t uvSets = writeMaterials(submesh, primitive);
        document_.addExtras(primitive, submesh.extras, "mesh", mesh_.name);
        JsonValue& attributes = primitive["attributes"];
        attributes["POSITION"] =
            document_.addFloats(floatsOf(submesh.positions), 3, Use::Vertices, boundsOf(submesh.positions));
        if (!submesh.normals.empty()) {
            const std::vector<Vector3> normals = unitNormals(submesh);
            attributes["NORMAL"] = document_.addFloats(floatsOf(normals), 3, Use::Vertices);
            if (!submesh.tangents.empty()) {
                attributes["TANGENT"] =
                    document_.addFloats(floatsOf(unitTangents(submesh.tangents, normals)), 4, Use::Vertices);
            }
        }
        if (!submesh.colors.empty()) {
            attributes["COLOR_0"] = colors(submesh);
        }
        warnIf(submesh.normals.empty() && !submesh.tangents.empty(), "tangents without normals are left out");
        writeOtherAttributes(submesh, attributes);
        // A primitive must have every UV set that its material names.
        const std::vector<Vector2> zeros(submesh.positions.size(), Vector2::Zero());
        for (std::size_t set = 0; set < std::max(uvSets, submesh.uvSets.size()); ++set) {
            const std::vector<Vector2>& uvs = set < submesh.uvSets.size() ? submesh.uvSets[set] : zeros;
            attributes[fmt::format("TEXCOORD_{}", set)] = document_.addFloats(floatsOf(uvs), 2, Use::Vertices);
        }
        if (skin_ != nullptr) {
            writeInfluences(submesh, attributes);
        }
        document_.context.takeBytes(morphs_.size(), 1024); // every primitive lists every morph of its mesh
        for (MorphTargetData& moved : targetsFor(submesh, morphs_)) {
            primitive["targets"].append(target(submesh, std::move(moved)));
        }
        return primitive;
    }

    /// A name that glTF does not define must start with an underscore.
    void writeOtherAttributes(const SubmeshData& submesh, JsonValue& attributes) {
        std::size_t colorSets = submesh.colors.empty() ? 0 : 1;
        for (const AttributeData& other : submesh.attributes) {
            const bool isColor = other.width >= 3 && other.name == fmt::format("COLOR_{}", colorSets) &&
                                 std::ranges::all_of(other.values, [](float part) { return part >= 0 && part <= 1; });
            colorSets += isColor ? 1 : 0;
            const std::string name =
                toValidUtf8(isColor || other.name.starts_with('_') ? other.name : '_' + other.name);
            if (attributes.contains(name)) {
                document_.context.warn("a second attribute of one name is left out", "attribute", other.name);
            } else {
                attributes[name] = document_.addFloats(other.values, other.width, Use::Vertices);
            }
        }
    }

    std::size_t indices(const SubmeshData& submesh) {
        const bool narrow = submesh.positions.size() <= UINT16_MAX; // the index 65,535 would restart a strip
        ByteWriter data;
        for (const std::uint32_t index : submesh.indices) {
            data.integer(index, narrow ? 2 : 4);
        }
        return document_.addAccessor(data, {Use::Indices, narrow ? Component::U16 : Component::U32, 1});
    }

    /// Returns how many UV sets they need.
    std::size_t writeMaterials(const SubmeshData& submesh, JsonValue& primitive) const {
        std::map<std::int32_t, std::vector<std::size_t>> setsByMaterial;
        for (std::size_t set = 0; set < std::max<std::size_t>(model_.materialSets.size(), 1); ++set) {
            setsByMaterial[materialOf(submesh, model_, set)].push_back(set);
        }
        setsByMaterial.erase(-1);
        std::size_t uvSets = 0;
        for (const auto& [material, sets] : setsByMaterial) {
            uvSets = std::max(uvSets, uvSetsNeeded_[material]);
            if (sets.front() == 0) {
                primitive["material"] = material;
            }
            std::vector<std::size_t> variants;
            for (const std::size_t set : sets) {
                if (set >= firstVariant(model_)) {
                    variants.push_back(set - firstVariant(model_));
                }
            }
            if (!variants.empty()) {
                primitive["extensions"]["KHR_materials_variants"]["mappings"].append(
                    {{"material", material}, {"variants", JsonValue::array(variants)}});
            }
        }
        return uvSets;
    }

    /// Vertex colours are in their material's colour space, and without one in sRGB.
    std::size_t colors(const SubmeshData& submesh) {
        const std::int32_t material = materialOf(submesh, model_);
        const ColorSpace space = material < 0 ? ColorSpace::Srgb : model_.materials[material].surface.colorSpace;
        std::vector<Vector4> linear;
        for (const Vector4& color : submesh.colors) {
            linear.push_back(convertColor(color, space, ColorSpace::Linear));
        }
        return document_.addFloats(floatsOf(linear), 4, Use::Vertices);
    }

    void writeInfluences(const SubmeshData& submesh, JsonValue& attributes) {
        std::vector<std::vector<Influence>> vertices(submesh.positions.size());
        std::size_t most = 0;
        std::uint32_t highestSlot = 0;
        bool rescaled = false;
        for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            std::vector<Influence>& tidy = vertices[vertex];
            const std::span<const Influence> source = influencesOf(submesh, vertex);
            const double sum = tidyInfluences(source, *skin_, tidy);
            rescaled |= !source.empty() && std::abs(sum - 1.0) > 1e-3;
            if (tidy.empty()) {
                tidy.push_back({skin_->slotFor(mesh_.bone, Matrix3x4::Identity()), 1.0F});
            }
            most = std::max(most, tidy.size());
            for (const Influence& influence : tidy) {
                highestSlot = std::max(highestSlot, influence.joint);
            }
        }
        warnIf(rescaled, "glTF needs a vertex's weights to sum to 1; they were scaled to do so, which moves it");
        const bool narrow = highestSlot <= UINT8_MAX;
        for (std::size_t set = 0; 4 * set < most; ++set) {
            document_.context.takeBytes(vertices.size(), narrow ? 20 : 24);
            ByteWriter joints;
            std::vector<float> weights;
            for (const std::vector<Influence>& tidy : vertices) {
                for (std::size_t at = 4 * set; at < 4 * set + 4; ++at) {
                    const Influence influence = at < tidy.size() ? tidy[at] : Influence{};
                    joints.integer(influence.joint, narrow ? 1 : 2);
                    weights.push_back(influence.weight);
                }
            }
            attributes[fmt::format("JOINTS_{}", set)] =
                document_.addAccessor(joints, {Use::Vertices, narrow ? Component::U8 : Component::U16, 4});
            attributes[fmt::format("WEIGHTS_{}", set)] = document_.addFloats(weights, 4, Use::Vertices);
        }
    }

    JsonValue target(const SubmeshData& submesh, MorphTargetData moved) {
        if (moved.vertices.empty()) {
            moved = {moved.morph, {0}, {Vector3::Zero()}, {Vector3::Zero()}};
        }
        const std::size_t count = submesh.positions.size();
        JsonValue target{{"POSITION", offsets(moved.vertices, moved.positions, count)}};
        const auto isZero = [](const Vector3& offset) { return offset == Vector3::Zero(); };
        if (!submesh.normals.empty() && !std::all_of(moved.normals.begin(), moved.normals.end(), isZero)) {
            target["NORMAL"] = offsets(moved.vertices, moved.normals, count);
        }
        if (!submesh.normals.empty() && !moved.tangents.empty()) {
            target["TANGENT"] = offsets(moved.vertices, moved.tangents, count);
        }
        return target;
    }

    /// Sparse if few vertices move.
    std::size_t offsets(const std::vector<std::uint32_t>& vertices, const std::vector<Vector3>& values,
                        std::size_t count) {
        JsonValue accessor =
            boundsOf(values, vertices.size() < count ? Bounds{Vector3::Zero(), Vector3::Zero()} : Bounds{});
        if (2 * vertices.size() > count) {
            std::vector<Vector3> dense(count, Vector3::Zero());
            for (std::size_t at = 0; at < vertices.size(); ++at) {
                dense[vertices[at]] = values[at];
            }
            return document_.addFloats(floatsOf(dense), 3, Use::Vertices, std::move(accessor));
        }
        ByteWriter indices;
        for (const std::uint32_t vertex : vertices) {
            indices.u32(vertex);
        }
        ByteWriter data;
        data.floats(floatsOf(values));
        accessor["componentType"] = static_cast<int>(Component::Float);
        accessor["type"] = "VEC3";
        accessor["count"] = count;
        accessor["sparse"] = {{"count", vertices.size()},
                              {"indices",
                               {{"bufferView", document_.addView(indices.bytes, Use::Other)},
                                {"componentType", static_cast<int>(Component::U32)}}},
                              {"values", {{"bufferView", document_.addView(data.bytes, Use::Other)}}}};
        return document_.add("accessors", std::move(accessor));
    }

    Document& document_;
    const ModelData& model_;
    const MeshData& mesh_;
    SkinWriter* skin_; ///< Null for a rigid mesh.
    std::span<const std::size_t> uvSetsNeeded_;
    std::vector<std::uint32_t> morphs_;
};

void warnOfMorphs(Document& document, std::span<const MorphedNode> nodes) {
    std::set<std::size_t> written;
    for (const MorphedNode& node : nodes) {
        written.insert(node.morphs.begin(), node.morphs.end());
    }
    for (std::size_t index = 0; index < document.model.morphs.size(); ++index) {
        const MorphData& morph = document.model.morphs[index];
        if (!written.contains(index)) {
            document.context.warn("a morph that moves no mesh is left out", "morph", morph.name);
        } else if (morph.blend != MorphBlend::LikeBones) {
            document.context.warn("glTF cannot say how clips combine on a morph; they will blend as on bones", "morph",
                                  morph.name);
        }
    }
}

} // namespace

std::vector<MorphedNode> writeMeshes(Document& document, std::span<const std::size_t> uvSetsNeeded) {
    const ModelData& model = document.model;
    std::map<std::size_t, SkinWriter> skins;
    for (std::size_t skin = 0; skin < model.skins.size(); ++skin) {
        if (!model.skins[skin].joints.empty()) {
            const std::size_t index = skins.size();
            skins.try_emplace(skin, document, model.skins[skin]).first->second.index = index;
        }
    }
    MeshPlacer placer{document};
    std::vector<MorphedNode> morphed;
    for (const MeshData& mesh : model.meshes) {
        const bool skinned = std::any_of(mesh.submeshes.begin(), mesh.submeshes.end(),
                                         [](const SubmeshData& submesh) { return !submesh.influences.empty(); });
        std::optional<MorphedNode> node =
            MeshWriter{document, mesh, skinned ? &skins.at(mesh.skin) : nullptr, uvSetsNeeded}.write(placer);
        if (node && !node->morphs.empty()) {
            morphed.push_back(std::move(*node));
        }
        document.context.reportProgress();
    }
    for (auto& [index, skin] : skins) {
        skin.write();
    }
    warnOfMorphs(document, morphed);
    return morphed;
}

} // namespace sinew::io::gltf::writer
