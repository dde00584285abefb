#include "formats/cal3d/write.hpp"
#include "pipeline/save/surfaces.hpp"
#include "support/text.hpp"

#include <sinew/core/model_editing.hpp>

#include <algorithm>

namespace sinew::io::cal3d {
namespace {

/// Gives each corner a vertex of its own, in all that Cal3D holds. The copies come after the other vertices.
void separateTriangles(SubmeshData& submesh, SaveContext& context) {
    submesh.tangents.clear();
    submesh.colors.clear();
    submesh.attributes.clear();
    submesh.lodIndices.clear();
    const std::size_t count = submesh.positions.size();
    std::vector<bool> used(count);
    std::vector<std::vector<std::uint32_t>> copies(count);
    for (std::uint32_t& corner : submesh.indices) {
        const std::uint32_t vertex = corner;
        if (!used[vertex]) {
            used[vertex] = true;
            continue;
        }
        const std::span<const Influence> own = influencesOf(submesh, vertex);
        const std::vector<Influence> influences(own.begin(), own.end());
        context.takeBytes(1, vertexBytes + submesh.uvSets.size() * sizeof(Vector2) + own.size_bytes());
        corner = copies[vertex].emplace_back(submesh.positions.size());
        submesh.positions.push_back(submesh.positions[vertex]);
        for (std::vector<Vector2>& uvs : submesh.uvSets) {
            uvs.push_back(uvs[vertex]);
        }
        if (!submesh.influenceStarts.empty()) {
            submesh.influences.insert(submesh.influences.end(), influences.begin(), influences.end());
            submesh.influenceStarts.push_back(static_cast<std::uint32_t>(submesh.influences.size()));
        }
    }
    for (MorphTargetData& target : submesh.morphTargets) {
        std::map<std::uint32_t, Vector3> offsets;
        for (std::size_t at = 0; at < target.vertices.size(); ++at) {
            context.takeBytes(copies[target.vertices[at]].size(), sizeof(MorphEntry));
            for (const std::uint32_t copy : copies[target.vertices[at]]) {
                offsets.emplace(copy, target.positions[at]);
            }
        }
        for (const auto& [vertex, offset] : offsets) {
            target.vertices.push_back(vertex);
            target.positions.push_back(offset);
        }
        target.normals.clear();
        target.tangents.clear();
    }
}

/// Cal3D needs normals, so they are made as the baker would make them, for the morphs too.
SubmeshData withNormals(SubmeshData submesh, bool mirrored, const std::string& meshName, SaveContext& context) {
    if (submesh.flatShaded && submesh.clothWeights.empty() && submesh.collapses.empty()) {
        separateTriangles(submesh, context);
    } else if (submesh.flatShaded) {
        context.warn("Cal3D cannot hold flat shading with cloth or progressive LOD; it is smooth", "mesh", meshName);
    }
    if (mirrored) {
        reverseTriangles(submesh);
    }
    if (const Result<void> made = generateNormals(submesh, context.options().limits); !made) {
        fail(made.error().code, "{}: mesh \"{}\": {}", context.name(), excerpt(meshName), made.error().message);
    }
    if (mirrored) {
        reverseTriangles(submesh);
    }
    return submesh;
}

/// Fills in the influences, and returns the matrix that takes each vertex to the bind space.
std::vector<Matrix3x4> bindVertices(const SubmeshData& source, const MeshData& mesh, const Rig& rig, SubmeshData& out) {
    const Rig::Binding rigid = rig.rigid(mesh.bone);
    std::vector<Matrix3x4> matrices;
    out.influenceStarts.push_back(0);
    for (std::size_t vertex = 0; vertex < source.positions.size(); ++vertex) {
        const std::span<const Influence> influences = influencesOf(source, vertex);
        Matrix3x4 mean = influences.empty() ? rigid.toBindSpace : rig.joint(mesh.skin, influences[0].joint).toBindSpace;
        float sum = 0.0F;
        for (const Influence& influence : influences) {
            const Rig::Binding& binding = rig.joint(mesh.skin, influence.joint);
            out.influences.push_back({static_cast<std::uint32_t>(binding.bone), influence.weight});
            sum += influence.weight;
            mean += (sum > 0.0F ? influence.weight / sum : 0.0F) * (binding.toBindSpace - mean);
        }
        if (influences.empty() && rigid.bone >= 0) {
            out.influences.push_back({static_cast<std::uint32_t>(rigid.bone), 1.0F});
        }
        out.influenceStarts.push_back(static_cast<std::uint32_t>(out.influences.size()));
        matrices.push_back(mean);
    }
    return matrices;
}

/// The inverse transpose, scaled so that `normal` comes out at unit length.
Eigen::Matrix3f normalMatrix(const Matrix3x4& matrix, const Vector3& normal) {
    const Eigen::Matrix3f inverseTranspose = invert(matrix).leftCols<3>().transpose();
    const float length = (inverseTranspose * normal).norm();
    return length > 0.0F && std::isfinite(length) ? Eigen::Matrix3f{inverseTranspose / length}
                                                  : Eigen::Matrix3f::Identity();
}

/// Cal3D's morphs start at 0, so default weights go into the base shape, and come out of the clips.
void applyDefaultWeights(SubmeshData& submesh, const ModelData& model) {
    for (const MorphTargetData& target : submesh.morphTargets) {
        const float weight = model.morphs[target.morph].defaultWeight;
        for (std::size_t at = 0; at < target.vertices.size(); ++at) {
            submesh.positions[target.vertices[at]] += weight * target.positions[at];
            submesh.normals[target.vertices[at]] += weight * target.normals[at];
        }
    }
}

void moveVertices(SubmeshData& submesh, std::span<const Matrix3x4> matrices) {
    for (MorphTargetData& target : submesh.morphTargets) {
        for (std::size_t at = 0; at < target.vertices.size(); ++at) {
            const std::uint32_t vertex = target.vertices[at];
            target.positions[at] = transformVector(matrices[vertex], target.positions[at]);
            target.normals[at] = normalMatrix(matrices[vertex], submesh.normals[vertex]) * target.normals[at];
        }
    }
    for (SpringData& spring : submesh.springs) {
        const Vector3 span = submesh.positions[spring.first] - submesh.positions[spring.second];
        if (span.norm() > 0.0F) {
            spring.restLength *= transformVector(matrices[spring.first], span).norm() / span.norm();
        }
    }
    for (std::size_t vertex = 0; vertex < matrices.size(); ++vertex) {
        submesh.positions[vertex] = transformPoint(matrices[vertex], submesh.positions[vertex]);
        submesh.normals[vertex] = normalMatrix(matrices[vertex], submesh.normals[vertex]) * submesh.normals[vertex];
    }
}

/// Cal3D's first map uses the first UV set as it is.
void bakeTextureTransform(SubmeshData& submesh, const MaterialData& material) {
    const auto color = std::find_if(material.maps.begin(), material.maps.end(),
                                    [](const MapData& map) { return map.binding.usage == TextureUsage::BaseColor; });
    if (color == material.maps.end() || color->binding.uvSet >= submesh.uvSets.size()) {
        return;
    }
    const TextureBinding& binding = color->binding;
    std::swap(submesh.uvSets[0], submesh.uvSets[binding.uvSet]);
    const Eigen::Matrix2f linear = Eigen::Rotation2Df{-binding.rotation}.matrix() * binding.scale.asDiagonal();
    for (Vector2& uv : submesh.uvSets[0]) {
        uv = linear * uv + binding.offset;
    }
}

/// Loaders reverse a binary submesh whose first triangle faces away from its first normal. So a triangle that does
/// not must come first; if moving one would spoil the LOD order, or there is none, a triangle without area does.
/// Returns whether it added that.
bool protectWinding(SubmeshData& submesh) {
    std::vector<std::uint32_t>& indices = submesh.indices;
    const std::size_t candidates =
        submesh.collapses.empty() ? indices.size() : std::min<std::size_t>(indices.size(), 3);
    for (std::size_t at = 0; at < candidates; ++at) {
        const auto triangle = indices.begin() + static_cast<std::ptrdiff_t>(at - at % 3);
        const Vector3& corner = submesh.positions[triangle[0]];
        const Vector3 facing = (submesh.positions[triangle[1]] - corner).cross(submesh.positions[triangle[2]] - corner);
        if ((at == 0 && facing == Vector3::Zero()) ||
            facing.dot(submesh.normals[indices[at]]) > 1e-3F * facing.norm()) {
            std::rotate(triangle, triangle + at % 3, triangle + 3);
            std::rotate(indices.begin(), triangle, triangle + 3);
            return false;
        }
    }
    if (indices.empty()) {
        return false;
    }
    indices.insert(indices.begin(), 3, 0);
    if (submesh.collapses.size() == submesh.positions.size()) {
        ++submesh.collapses.front().triangles;
    }
    return true;
}

} // namespace

std::vector<SubmeshData> toSubmeshes(const MeshData& mesh, const Rig& rig, const detail::RestMirrors& mirrors,
                                     SaveContext& context) {
    const ModelData& model = context.model();
    const auto warnIf = [&](bool condition, const char* problem) {
        if (condition) {
            context.warn(problem, "mesh", mesh.name);
        }
    };
    warnIf(!mesh.attached, "a .cfg cannot hold a detached mesh; it will be attached");
    const std::vector<std::uint32_t> morphs = morphsOf(mesh);
    warnIf(!morphs.empty(), "morphs need version 1300, which Cal3D 0.11 does not load");
    std::vector<SubmeshData> submeshes;
    for (const SubmeshData& given : mesh.submeshes) {
        warnIf(!given.colors.empty(), "vertex colours are left out, because Cal3D 0.11 cannot hold them");
        warnIf(!given.tangents.empty() || given.tangentUvSet,
               "Cal3D cannot hold tangents, of vertices or of morphs; it makes its own");
        warnIf(!given.lodIndices.empty(), "Cal3D cannot hold fixed levels of detail; only the finest is written");
        for (const AttributeData& attribute : given.attributes) {
            context.warn(fmt::format("Cal3D cannot hold the attribute {}; it is left out", excerpt(attribute.name)),
                         "mesh", mesh.name);
        }
        std::optional<SubmeshData> shaded;
        const SubmeshData& source =
            given.normals.empty() ? shaded.emplace(withNormals(given, mirrors.mirror(mesh, given), mesh.name, context))
                                  : given;
        SubmeshData out{.materialThread = model.materials.empty() ? source.materialThread : materialOf(source, model),
                        .positions = source.positions,
                        .normals = unitNormals(source),
                        .uvSets = source.uvSets,
                        .indices = source.indices,
                        .springs = source.springs,
                        .clothWeights = source.clothWeights,
                        .collapses = source.collapses};
        context.takeBytes(morphs.size(), sizeof(MorphTargetData));
        out.morphTargets = targetsFor(source, morphs);
        applyDefaultWeights(out, model);
        moveVertices(out, bindVertices(source, mesh, rig, out));
        if (const std::int32_t material = materialOf(source, model); material >= 0) {
            bakeTextureTransform(out, model.materials[material]);
        }
        warnIf(!context.options().cal3d.xml && protectWinding(out),
               "a triangle without area is added, so that Cal3D does not reverse the winding");
        submeshes.push_back(std::move(out));
    }
    return submeshes;
}

} // namespace sinew::io::cal3d
