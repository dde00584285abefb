#include "read.hpp"

#include "draco.hpp"
#include "winding.hpp"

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

/// Gives each vertex the mean normal of its triangles, by area. False if that is not flat shading.
bool makeNormals(SubmeshData& submesh) {
    submesh.normals.assign(submesh.positions.size(), Vector3::Zero());
    bool flat = true;
    for (std::size_t at = 0; at < submesh.indices.size(); at += 3) {
        const std::span corners{&submesh.indices[at], 3};
        const Vector3& origin = submesh.positions[corners[0]];
        const Vector3 face = (submesh.positions[corners[1]] - origin).cross(submesh.positions[corners[2]] - origin);
        for (const std::uint32_t vertex : corners) {
            Vector3& sum = submesh.normals[vertex];
            flat = flat && sum.dot(face) >= 0.9999F * sum.norm() * face.norm();
            sum += face;
        }
    }
    for (Vector3& normal : submesh.normals) {
        const Eigen::Vector3d sum = normal.cast<double>();
        const double length = sum.norm();
        normal = length > 0.0 && std::isfinite(length) ? Vector3{(sum / length).cast<float>()} : Vector3::UnitY();
    }
    return flat;
}

/// The offsets of a morph target that are not zero, by ascending vertex.
using Offsets = std::vector<std::pair<std::uint32_t, Vector3>>;

Offsets offsetsOf(const Accessor& accessor, BadNumbers bad) {
    Offsets offsets;
    const auto add = [&](std::size_t vertex, const Vector3& offset) {
        if (offset != Vector3::Zero()) {
            offsets.emplace_back(static_cast<std::uint32_t>(vertex), offset);
        }
    };
    // A face can have hundreds of small targets, which would cost far more if each were spread over the whole mesh.
    if (accessor.startsFromZero()) {
        const std::vector<std::uint32_t> vertices = accessor.sparseIndices();
        if (std::adjacent_find(vertices.begin(), vertices.end(), std::greater_equal{}) == vertices.end()) {
            const std::vector<Vector3> values = accessor.sparseValues<Vector3>(bad);
            for (std::size_t at = 0; at < vertices.size(); ++at) {
                add(vertices[at], values[at]);
            }
            return offsets;
        }
    }
    const std::vector<Vector3> values = accessor.read<Vector3>(bad);
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        add(vertex, values[vertex]);
    }
    return offsets;
}

MorphTargetData mergeOffsets(std::uint32_t morph, std::span<const Offsets::value_type> positions,
                             std::span<const Offsets::value_type> normals) {
    MorphTargetData target{.morph = morph};
    const bool hasNormals = !normals.empty();
    const auto nextOf = [](auto rest) { return rest.empty() ? UINT32_MAX : rest.front().first; };
    while (!positions.empty() || !normals.empty()) {
        const std::uint32_t vertex = std::min(nextOf(positions), nextOf(normals));
        const auto takeFrom = [&](auto& rest) -> Vector3 {
            return nextOf(rest) == vertex ? std::exchange(rest, rest.subspan(1)).front().second : Vector3::Zero();
        };
        target.vertices.push_back(vertex);
        target.positions.push_back(takeFrom(positions));
        if (hasNormals) {
            target.normals.push_back(takeFrom(normals));
        }
    }
    return target;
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
        for (std::string name = "TEXCOORD_0"; attributes_[name];
             name = fmt::format("TEXCOORD_{}", submesh_.uvSets.size())) {
            document_.take(1, sizeof(std::vector<Vector2>));
            submesh_.uvSets.push_back(attribute(name, 2).read<Vector2>(BadNumbers::Zero));
        }
        if (skin != nullptr) {
            readInfluences(skin->joints.size());
        }
        readTargets(node.firstMorph);
        return std::move(submesh_);
    }

private:
    Accessor accessorOf(std::string_view name) {
        const Accessor& declared = import_.accessors[attributes_[name]];
        const Json id = packed_["attributes"][name];
        return draco_ && id ? draco_->attribute(id, declared) : declared;
    }

    [[nodiscard]] Accessor checked(const Accessor& accessor, std::size_t width, const Json& user) const {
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
            document_.take(vertices_, sizeof(Vector3));
            if (!makeNormals(submesh_)) {
                attributes_.warn("there is no NORMAL; triangles that share vertices are shaded smooth, not flat");
            }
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
                            attribute(weights, 4).read<float>()});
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
        const auto offsets = [&](const Json& reference, BadNumbers bad) {
            return reference ? offsetsOf(checked(import_.accessors[reference], 3, reference), bad) : Offsets{};
        };
        for (const Json target : primitive_["targets"]) {
            const Offsets positions = offsets(target["POSITION"], BadNumbers::Refuse);
            const Offsets normals = attributes_["NORMAL"] ? offsets(target["NORMAL"], BadNumbers::Zero) : Offsets{};
            document_.take(positions.size() + normals.size(), sizeof(Offsets::value_type));
            submesh_.morphTargets.push_back(mergeOffsets(morph++, positions, normals));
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
        return false;
    }
    if (const Json positions = primitive["attributes"]["POSITION"]; !positions || accessors[positions].count() == 0) {
        primitive.warn("has no positions, and is skipped");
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
    SkinData skin{.name = import.document.copy(item["name"].text(""))};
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
        }
        document.take(1, sizeof(MeshData) + model.file.size());
        MeshData mesh{.name = document.copy(meshNameOf(item, document)), .file = model.file};
        if (const Json skin = item["skin"]) {
            std::int32_t& id = skinIds[skin.indexIn(document["skins"])];
            if (id < 0) {
                id = static_cast<std::int32_t>(model.skins.size());
                model.skins.push_back(readSkin(skin.itemOf(document["skins"]), import));
            }
            mesh.skin = id;
        }
        for (const Json primitive : item["mesh"].itemOf(document["meshes"])["primitives"]) {
            if (hasTriangles(primitive, import.accessors)) {
                const SkinData* skin = mesh.skin < 0 ? nullptr : &model.skins[mesh.skin];
                mesh.submeshes.push_back(PrimitiveReader{primitive, import}.read(node, skin));
                mesh.bone = mesh.submeshes.back().influences.empty() ? node.bone : mesh.bone;
            }
        }
        if (!mesh.submeshes.empty()) {
            model.meshes.push_back(std::move(mesh));
        }
    }
    reverseMirroredTriangles(model);
}

} // namespace sinew::io::gltf::reading
