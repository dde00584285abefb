#include "formats/gltf/read.hpp"

#include "formats/gltf/draco.hpp"
#include "formats/gltf/winding.hpp"

#include <algorithm>
#include <numeric>

namespace sinew::io::gltf::reading {
namespace {

static_assert(sizeof(Vector2) == 8 && sizeof(Vector3) == 12 && sizeof(Vector4) == 16, "accessors fill them as floats");

constexpr std::uint64_t triangleList = 4;
constexpr std::uint64_t triangleStrip = 5;
constexpr std::uint64_t triangleFan = 6;

std::vector<std::uint32_t> unfold(const std::vector<std::uint32_t>& run, std::uint64_t mode) {
    std::vector<std::uint32_t> list;
    for (std::size_t at = 0; at + 2 < run.size(); ++at) {
        if (mode == triangleFan) {
            list.insert(list.end(), {run[at + 1], run[at + 2], run[0]});
        } else {
            list.insert(list.end(), {run[at], run[at + 1 + at % 2], run[at + 2 - at % 2]});
        }
    }
    return list;
}

class PrimitiveReader {
public:
    PrimitiveReader(const Json& primitive, Import& import)
        : primitive_(primitive), attributes_(primitive["attributes"]), packed_(primitive.extension(dracoExtension)),
          import_(import), document_(import.document) {}

    /// `skin` is null for a rigid mesh.
    SubmeshData read(const Node& node, const SkinData* skin) {
        if (packed_) {
            draco_ = decodeDraco(packed_, document_);
            if (!draco_ && import_.accessors[attributes_["POSITION"]].startsFromZero()) {
                packed_.refuse(ErrorCode::Unsupported, "this build lacks Draco, and there is no uncompressed copy");
            }
        }
        const Accessor positions = accessorOf("POSITION");
        positions.expectWidth(3, attributes_["POSITION"]);
        vertices_ = positions.count();
        document_.context().budget().takeVertices(document_.file().name, vertices_);
        submesh_.materialThread = materialThreadOf(primitive_, import_);
        submesh_.positions = positions.read<Vector3>();
        readTriangles();
        readNormals();
        readColors();
        readUvs();
        readOtherAttributes();
        if (skin != nullptr) {
            readInfluences(skin->joints.size());
        }
        readTargets(node.firstMorph);
        submesh_.extras = meshExtrasOf(primitive_, document_);
        packed_.markHandled();
        return std::move(submesh_);
    }

private:
    Accessor accessorOf(std::string_view name) {
        const Accessor& declared = import_.accessors[attributes_[name]];
        const Json id = packed_["attributes"][name];
        return draco_ && id ? draco_->attribute(id, declared) : declared;
    }

    [[nodiscard]] const Accessor& checked(const Accessor& accessor, std::size_t width, const Json& user) const {
        accessor.expectWidth(width, user);
        if (accessor.count() != vertices_) {
            user.reject("{} has {} elements, but POSITION has {}", accessor.json().path(), accessor.count(), vertices_);
        }
        return accessor;
    }

    Accessor attribute(std::string_view name, std::size_t width) {
        return checked(accessorOf(name), width, attributes_[name]);
    }

    void readTriangles() {
        std::vector<std::uint32_t>& indices = submesh_.indices;
        const Json given = primitive_["indices"];
        if (draco_) {
            indices = draco_->indices();
        } else if (given) {
            indices = import_.accessors.ofWidth(1, given).readIntegers();
        } else {
            document_.take(vertices_, sizeof(std::uint32_t));
            indices.resize(vertices_);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        for (std::size_t at = 0; at < indices.size(); ++at) {
            if (indices[at] >= vertices_) {
                given.reject("index {} is {}, but there are {} vertices", at, indices[at], vertices_);
            }
        }
        if (const std::uint64_t mode = primitive_["mode"].natural(triangleList); mode >= triangleStrip && !draco_) {
            document_.take(indices.size(), 2 * sizeof(std::uint32_t));
            indices = unfold(indices, mode);
        } else if (indices.size() % 3 != 0) {
            primitive_.warn("{} corners do not make whole triangles; the last ones are dropped", indices.size());
            indices.resize(indices.size() / 3 * 3);
        }
    }

    void readNormals() {
        if (!attributes_["NORMAL"]) {
            submesh_.flatShaded = true;
            return; // the specification voids tangents that come without normals
        }
        submesh_.normals = attribute("NORMAL", 3).read<Vector3>(BadNumbers::Zero);
        if (attributes_["TANGENT"]) {
            submesh_.tangents = attribute("TANGENT", 4).read<Vector4>(BadNumbers::Zero);
            for (Vector4& tangent : submesh_.tangents) {
                tangent.w() = tangent.w() < 0.0F ? -1.0F : 1.0F;
            }
        }
    }

    void readColors() {
        const Json colors = attributes_["COLOR_0"];
        if (colors && import_.accessors[colors].width() == 3) {
            document_.take(vertices_, sizeof(float));
            for (const Vector3& color : attribute("COLOR_0", 3).read<Vector3>(BadNumbers::Zero)) {
                submesh_.colors.emplace_back(color.x(), color.y(), color.z(), 1.0F);
            }
        } else if (colors) {
            submesh_.colors = attribute("COLOR_0", 4).read<Vector4>(BadNumbers::Zero);
        }
    }

    /// A set that the file skips is all zeros, so that the later ones keep their numbers.
    void readUvs() {
        constexpr std::uint32_t widestGap = 8;
        const auto isUvSet = [](const Json& member) { return member.key().starts_with("TEXCOORD_"); };
        auto left = std::ranges::count_if(attributes_.members(), isUvSet);
        std::vector<std::vector<Vector2>>& sets = submesh_.uvSets;
        for (std::uint32_t set = 0; left > 0 && set <= sets.size() + widestGap; ++set) {
            if (const std::string name = fmt::format("TEXCOORD_{}", set); attributes_[name]) {
                --left;
                document_.take(set - sets.size(), vertices_ * sizeof(Vector2));
                document_.take(set + 1 - sets.size(), sizeof(std::vector<Vector2>));
                while (sets.size() < set) {
                    sets.emplace_back(vertices_, Vector2::Zero());
                }
                const Accessor uvs = attribute(name, 2);
                sets.push_back(uvs.read<Vector2>(BadNumbers::Zero));
                if (uvs.component() != Component::F32) {
                    import_.quantizedUvs.emplace(submesh_.materialThread, set);
                }
            }
        }
    }

    void readOtherAttributes() {
        for (const Json& member : attributes_.members()) {
            const std::string_view name = member.key();
            const bool isOther = name.starts_with('_') || (name.starts_with("COLOR_") && name != "COLOR_0");
            // Of a name that is given twice, the last counts.
            if (isOther && member && import_.accessors[member].width() <= 4 && member == attributes_[name]) {
                const std::size_t width = import_.accessors[member].width();
                document_.take(1, sizeof(AttributeData));
                submesh_.attributes.push_back({document_.copy(name), static_cast<std::uint32_t>(width),
                                               attribute(name, width).read<float>(BadNumbers::Zero)});
            }
        }
    }

    struct InfluenceSet {
        Json jointsPlace;
        Json weightsPlace;
        std::vector<std::uint32_t> joints;
        std::vector<float> weights;
    };

    std::vector<InfluenceSet> readInfluenceSets() {
        std::vector<InfluenceSet> sets;
        while (true) {
            const std::string joints = fmt::format("JOINTS_{}", sets.size());
            const std::string weights = fmt::format("WEIGHTS_{}", sets.size());
            if (!attributes_[joints] && !attributes_[weights]) {
                return sets;
            }
            document_.take(1, sizeof(InfluenceSet));
            sets.push_back({attributes_[joints], attributes_[weights], attribute(joints, 4).readIntegers(),
                            attribute(weights, 4).read<float>(BadNumbers::Keep)});
            for (float& weight : sets.back().weights) {
                if (!(std::abs(weight) <= 1e18F)) {
                    attributes_[weights].warn("vertex {} has the weight {}; such weights count as 0",
                                              (&weight - sets.back().weights.data()) / 4, weight);
                    weight = 0.0F;
                }
            }
        }
    }

    void readInfluences(std::size_t joints) {
        const std::vector<InfluenceSet> sets = readInfluenceSets();
        if (sets.empty()) {
            primitive_.warn("has no JOINTS_0 although its node has a skin; it follows the node rigidly");
            return;
        }
        std::vector<Influence>& influences = submesh_.influences;
        document_.take(vertices_ + 1, sizeof(std::uint32_t));
        submesh_.influenceStarts.reserve(vertices_ + 1);
        submesh_.influenceStarts.push_back(0);
        for (std::size_t vertex = 0; vertex < vertices_; ++vertex) {
            float sum = 0.0F;
            const auto add = [&](const InfluenceSet& set, std::size_t at, float weight) {
                if (set.joints[at] >= joints) {
                    set.jointsPlace.reject("vertex {} uses joint {}, but the skin has {}", vertex, set.joints[at],
                                           joints);
                }
                if (weight < 0.0F) {
                    set.weightsPlace.reject("vertex {} has the negative weight {}", vertex, weight);
                }
                influences.push_back({set.joints[at], weight});
                sum += weight;
            };
            for (const InfluenceSet& set : sets) {
                for (std::size_t at = 4 * vertex; at < 4 * vertex + 4; ++at) {
                    // Exporters leave a tiny negative weight when they make the sum 1 by subtraction.
                    if (set.weights[at] > 0.0F || set.weights[at] < -1e-4F) {
                        add(set, at, set.weights[at]);
                    }
                }
            }
            if (sum == 0.0F) {
                sets[0].jointsPlace.warn("vertex {} has no weight; such vertices follow their first joint", vertex);
                add(sets[0], 4 * vertex, 1.0F);
            } else if (std::abs(sum - 1.0F) > 0.02F) {
                sets[0].weightsPlace.warn("the weights of vertex {} sum to {}; all are scaled to sum to 1", vertex,
                                          sum);
            }
            for (Influence& influence : std::span{influences}.subspan(submesh_.influenceStarts.back())) {
                influence.weight /= sum;
            }
            submesh_.influenceStarts.push_back(static_cast<std::uint32_t>(influences.size()));
        }
    }

    void readTargets(std::uint32_t morph) {
        for (const Json target : primitive_["targets"]) {
            const auto offsets = [&](std::string_view name, bool wanted) -> const Accessor* {
                return wanted && target[name] ? &checked(import_.accessors[target[name]], 3, target[name]) : nullptr;
            };
            submesh_.morphTargets.push_back(
                readMorphTarget(morph++,
                                {offsets("POSITION", true), offsets("NORMAL", !submesh_.normals.empty()),
                                 offsets("TANGENT", !submesh_.tangents.empty())},
                                import_));
        }
    }

    Json primitive_;
    Json attributes_;
    Json packed_;
    Import& import_;
    Document& document_;
    std::unique_ptr<DracoMesh> draco_;
    std::size_t vertices_ = 0;
    SubmeshData submesh_;
};

bool hasTriangles(const Json& primitive, const Accessors& accessors) {
    const Json mode = primitive["mode"];
    if (mode.natural(triangleList) > triangleFan) {
        mode.reject("is {}, but the modes end at {}", mode.natural(), triangleFan);
    }
    if (mode.natural(triangleList) < triangleList) {
        mode.warn("{} are skipped; only triangles are loaded", mode.natural() == 0 ? "points" : "lines");
        primitive.markHandled();
        return false;
    }
    if (const Json positions = primitive["attributes"]["POSITION"]; !positions || accessors[positions].count() == 0) {
        primitive.warn("has no positions, and is skipped");
        primitive.markHandled();
        return false;
    }
    return true;
}

/// Also of the meshes and attributes that go unused, since a wrong index means that the file is damaged.
void checkAttributeReferences(const Document& document) {
    const Json accessors = document["accessors"];
    for (const Json mesh : document["meshes"]) {
        for (const Json primitive : mesh["primitives"]) {
            for (const Json reference : primitive["attributes"].members()) {
                if (reference) {
                    static_cast<void>(reference.indexIn(accessors));
                }
            }
        }
    }
}

SkinData readSkin(const Json& item, const Import& import) {
    const Json joints = item["joints"];
    SkinData skin{.name = import.document.copy(item["name"].text("")), .extras = import.document.extrasOf(item)};
    import.document.take(joints.size(), sizeof(JointData));
    const Json nodes = import.document["nodes"];
    for (const Json joint : joints) {
        skin.joints.push_back({.bone = static_cast<std::uint32_t>(import.nodes[joint.indexIn(nodes)].bone)});
    }
    if (const Json reference = item["inverseBindMatrices"]) {
        const Accessor& accessor = import.accessors.ofWidth(16, reference);
        if (accessor.count() < joints.size()) {
            reference.reject("{} has {} matrices for {} joints", accessor.json().path(), accessor.count(),
                             joints.size());
        }
        const std::vector<float> numbers = accessor.read<float>();
        for (std::size_t joint = 0; joint < joints.size(); ++joint) {
            skin.joints[joint].inverseBind = Eigen::Map<const Eigen::Matrix4f>{&numbers[16 * joint]}.topRows<3>();
        }
    }
    return skin;
}

} // namespace

void readMeshes(Import& import) {
    const Document& document = import.document;
    ModelData& model = import.model;
    checkAttributeReferences(document);
    std::vector<std::int32_t> skinIds(document["skins"].size(), -1);
    for (std::size_t index = 0; index < import.nodes.size(); ++index) {
        const Node& node = import.nodes[index];
        const Json item = document["nodes"].at(index);
        if (!node.inScene || !item["mesh"]) {
            continue;
        }
        if (const Json instancing = item.extension("EXT_mesh_gpu_instancing")) {
            instancing.warn("is not supported; the mesh is loaded once, at its node");
            instancing.markHandled();
        }
        document.take(1, sizeof(MeshData) + model.file.size());
        const Json geometry = item["mesh"].itemOf(document["meshes"]);
        MeshData mesh{.name = document.copy(meshNameOf(item, document)),
                      .file = model.file,
                      .attached = node.attached,
                      .extras = meshExtrasOf(geometry, document),
                      .geometryName = document.copy(geometry["name"].text(""))};
        if (const Json skin = item["skin"]) {
            std::int32_t& id = skinIds[skin.indexIn(document["skins"])];
            if (id < 0) {
                id = static_cast<std::int32_t>(model.skins.size());
                model.skins.push_back(readSkin(skin.itemOf(document["skins"]), import));
            }
            mesh.skin = id;
        }
        for (const Json primitive : geometry["primitives"]) {
            if (hasTriangles(primitive, import.accessors)) {
                const SkinData* skin = mesh.skin < 0 ? nullptr : &model.skins[mesh.skin];
                mesh.submeshes.push_back(PrimitiveReader{primitive, import}.read(node, skin));
                mesh.bone = mesh.submeshes.back().influences.empty() ? node.meshBone : mesh.bone;
            }
        }
        if (!mesh.submeshes.empty()) {
            model.meshes.push_back(std::move(mesh));
        }
    }
    reverseMirroredTriangles(model);
}

} // namespace sinew::io::gltf::reading
