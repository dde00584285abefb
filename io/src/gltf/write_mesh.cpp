#include "gltf/write.hpp"
#include "save/surfaces.hpp"
#include "text.hpp"

#include <algorithm>

namespace sinew::io::gltf::writer {
namespace {

/// One glTF skin. A node may be only one of its joints, so a bone with a second inverse bind gets a stand-in child.
class SkinWriter {
public:
    SkinWriter(Document& document, const SkinData& skin) : document_(document), name_(skin.name) {
        for (const JointData& joint : skin.joints) {
            slots_.push_back(slotFor(static_cast<std::int32_t>(joint.bone), joint.inverseBind));
        }
    }

    [[nodiscard]] std::uint32_t slotOf(std::uint32_t joint) const { return slots_[joint]; }

    /// Bone -1 is model space.
    std::uint32_t slotFor(std::int32_t bone, const Matrix3x4& inverseBind) {
        std::vector<std::uint32_t>& known = slotsByBone_[bone];
        for (const std::uint32_t slot : known) {
            if (inverseBinds_[slot] == inverseBind) {
                return slot;
            }
        }
        if (nodes_.size() > UINT16_MAX) {
            fail(ErrorCode::Unsupported, "{}: skin \"{}\" has more than glTF's 65,536 joints", document_.context.name(),
                 name_);
        }
        if (bone < 0) {
            nodes_.push_back(document_.modelNode());
        } else {
            nodes_.push_back(known.empty() ? bone : document_.addNodeOn(bone, Json::object()));
        }
        inverseBinds_.push_back(inverseBind);
        return known.emplace_back(static_cast<std::uint32_t>(nodes_.size() - 1));
    }

    void write() {
        std::vector<float> columns;
        for (const Matrix3x4& matrix : inverseBinds_) {
            for (int column = 0; column < 4; ++column) {
                columns.insert(columns.end(),
                               {matrix(0, column), matrix(1, column), matrix(2, column), column == 3 ? 1.0F : 0.0F});
            }
        }
        Json skin = named(name_);
        skin["joints"] = nodes_;
        skin["inverseBindMatrices"] = document_.addFloats(columns, 16, Use::Other);
        document_.add("skins", std::move(skin));
    }

    std::size_t index = 0; ///< Among the skins that are written.

private:
    Document& document_;
    std::string name_;
    std::vector<std::uint32_t> slots_;
    std::map<std::int32_t, std::vector<std::uint32_t>> slotsByBone_;
    std::vector<std::size_t> nodes_;
    std::vector<Matrix3x4> inverseBinds_;
};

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

Json boundsOf(const std::vector<Vector3>& points, Bounds bounds = {}) {
    for (const Vector3& point : points) {
        bounds.extend(point);
    }
    return {{"min", toArray(bounds.min)}, {"max", toArray(bounds.max)}};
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

class MeshWriter {
public:
    MeshWriter(Document& document, const MeshData& mesh, SkinWriter* skin, std::span<const std::size_t> uvSetsNeeded)
        : document_(document), model_(document.model), mesh_(mesh), skin_(skin), uvSetsNeeded_(uvSetsNeeded),
          morphs_(morphsOf(mesh)) {}

    /// Nothing if the mesh has no triangle, which glTF does not allow.
    std::optional<MorphedNode> write() {
        Json mesh = named(mesh_.name);
        for (const SubmeshData& submesh : mesh_.submeshes) {
            if (!submesh.indices.empty()) {
                mesh["primitives"].push_back(primitive(submesh));
            }
            warnIf(submesh.indices.empty(), "a submesh without triangles is left out");
            warnIf(!submesh.springs.empty(), "glTF cannot hold springs; cloth is written as plain geometry");
            warnIf(!submesh.collapses.empty() || !submesh.lodIndices.empty(),
                   "glTF cannot hold levels of detail; only the finest is written");
        }
        if (!mesh.contains("primitives")) {
            warnIf(true, "a mesh without triangles is left out");
            return std::nullopt;
        }
        warnIf(!mesh_.attached, "glTF cannot hold a detached mesh; it will be visible");
        for (const std::uint32_t morph : morphs_) {
            mesh["weights"].push_back(model_.morphs[morph].defaultWeight);
            mesh["extras"]["targetNames"].push_back(toValidUtf8(model_.morphs[morph].name));
        }
        return MorphedNode{place(document_.add("meshes", std::move(mesh))), morphs_};
    }

private:
    void warnIf(bool condition, const char* problem) {
        if (condition) {
            document_.context.warn(problem, "mesh", mesh_.name);
        }
    }

    std::size_t place(std::size_t mesh) {
        Json node = named(mesh_.name);
        node["mesh"] = mesh;
        if (skin_ != nullptr) {
            node["skin"] = skin_->index;
            return document_.addTopNode(std::move(node));
        }
        if (mesh_.bone < 0 || document_.json["nodes"][mesh_.bone].contains("mesh")) {
            return document_.addNodeOn(mesh_.bone, std::move(node));
        }
        document_.json["nodes"][mesh_.bone]["mesh"] = mesh;
        return mesh_.bone;
    }

    Json primitive(const SubmeshData& submesh) {
        Json primitive{{"indices", indices(submesh)}};
        const std::size_t uvSets = writeMaterials(submesh, primitive);
        Json& attributes = primitive["attributes"];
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
            primitive["targets"].push_back(target(submesh, std::move(moved)));
        }
        return primitive;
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
    std::size_t writeMaterials(const SubmeshData& submesh, Json& primitive) const {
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
                primitive["extensions"]["KHR_materials_variants"]["mappings"].push_back(
                    {{"material", material}, {"variants", variants}});
            }
        }
        return uvSets;
    }

    /// Vertex colours are taken to be in their material's colour space.
    std::size_t colors(const SubmeshData& submesh) {
        const std::int32_t material = materialOf(submesh, model_);
        const ColorSpace space = material < 0 ? ColorSpace::Linear : model_.materials[material].surface.colorSpace;
        std::vector<Vector4> linear;
        for (const Vector4& color : submesh.colors) {
            linear.push_back(convertColor(color, space, ColorSpace::Linear));
        }
        return document_.addFloats(floatsOf(linear), 4, Use::Vertices);
    }

    void writeInfluences(const SubmeshData& submesh, Json& attributes) {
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

    Json target(const SubmeshData& submesh, MorphTargetData moved) {
        if (moved.vertices.empty()) {
            moved = {moved.morph, {0}, {Vector3::Zero()}, {Vector3::Zero()}};
        }
        const std::size_t count = submesh.positions.size();
        Json target{{"POSITION", offsets(moved.vertices, moved.positions, count)}};
        const auto isZero = [](const Vector3& offset) { return offset == Vector3::Zero(); };
        if (!submesh.normals.empty() && !std::all_of(moved.normals.begin(), moved.normals.end(), isZero)) {
            target["NORMAL"] = offsets(moved.vertices, moved.normals, count);
        }
        return target;
    }

    /// Sparse if few vertices move.
    std::size_t offsets(const std::vector<std::uint32_t>& vertices, const std::vector<Vector3>& values,
                        std::size_t count) {
        Json accessor = boundsOf(values, vertices.size() < count ? Bounds{Vector3::Zero(), Vector3::Zero()} : Bounds{});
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
        accessor.update({{"componentType", static_cast<int>(Component::Float)}, {"type", "VEC3"}, {"count", count}});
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
    std::vector<MorphedNode> morphed;
    for (const MeshData& mesh : model.meshes) {
        const bool skinned = std::any_of(mesh.submeshes.begin(), mesh.submeshes.end(),
                                         [](const SubmeshData& submesh) { return !submesh.influences.empty(); });
        std::optional<MorphedNode> node =
            MeshWriter{document, mesh, skinned ? &skins.at(mesh.skin) : nullptr, uvSetsNeeded}.write();
        if (node && !node->morphs.empty()) {
            morphed.push_back(std::move(*node));
        }
        document.context.reportProgress();
    }
    for (auto& [index, skin] : skins) {
        skin.write();
    }
    return morphed;
}

} // namespace sinew::io::gltf::writer
