#include "pipeline/save/surfaces.hpp"

#include <core/math/srgb.hpp>

#include <cmath>
#include <map>
#include <set>

namespace sinew::io {

std::vector<Vector3> unitNormals(const SubmeshData& submesh) {
    std::vector<Eigen::Vector3d> smooth(submesh.positions.size(), Eigen::Vector3d::Zero());
    for (std::size_t at = 0; at < submesh.indices.size(); at += 3) {
        const auto corner = [&](std::size_t which) -> Eigen::Vector3d {
            return submesh.positions[submesh.indices[at + which]].cast<double>();
        };
        const Eigen::Vector3d facing = (corner(1) - corner(0)).cross(corner(2) - corner(0));
        for (std::size_t which = 0; which < 3; ++which) {
            smooth[submesh.indices[at + which]] += facing;
        }
    }
    std::vector<Vector3> normals;
    for (std::size_t vertex = 0; vertex < smooth.size(); ++vertex) {
        const bool given = !submesh.normals.empty() && submesh.normals[vertex] != Vector3::Zero();
        const Eigen::Vector3d normal = given ? submesh.normals[vertex].cast<double>() : smooth[vertex];
        normals.push_back(normal.norm() > 0.0 ? Vector3{normal.normalized().cast<float>()} : Vector3::UnitZ());
    }
    return normals;
}

std::vector<std::uint32_t> morphsOf(const MeshData& mesh) {
    std::set<std::uint32_t> morphs;
    for (const SubmeshData& submesh : mesh.submeshes) {
        for (const MorphTargetData& target : submesh.morphTargets) {
            morphs.insert(target.morph);
        }
    }
    return {morphs.begin(), morphs.end()};
}

std::vector<MorphTargetData> targetsFor(const SubmeshData& submesh, std::span<const std::uint32_t> morphs) {
    struct Offsets {
        Vector3 position = Vector3::Zero();
        Vector3 normal = Vector3::Zero();
        Vector3 tangent = Vector3::Zero();
    };
    std::multimap<std::uint32_t, const MorphTargetData*> byMorph;
    for (const MorphTargetData& target : submesh.morphTargets) {
        byMorph.emplace(target.morph, &target);
    }
    std::vector<MorphTargetData> targets;
    for (const std::uint32_t morph : morphs) {
        std::map<std::uint32_t, Offsets> sums;
        bool hasTangents = false;
        for (auto [entry, end] = byMorph.equal_range(morph); entry != end; ++entry) {
            const MorphTargetData& target = *entry->second;
            hasTangents = hasTangents || !target.tangents.empty();
            for (std::size_t at = 0; at < target.vertices.size(); ++at) {
                Offsets& sum = sums.try_emplace(sums.end(), target.vertices[at])->second;
                sum.position += target.positions[at];
                sum.normal += target.normals.empty() ? Vector3::Zero() : target.normals[at];
                sum.tangent += target.tangents.empty() ? Vector3::Zero() : target.tangents[at];
            }
        }
        MorphTargetData& merged = targets.emplace_back(MorphTargetData{.morph = morph});
        for (const auto& [vertex, sum] : sums) {
            merged.vertices.push_back(vertex);
            merged.positions.push_back(sum.position);
            merged.normals.push_back(sum.normal);
            if (hasTangents) {
                merged.tangents.push_back(sum.tangent);
            }
        }
    }
    return targets;
}

std::int32_t materialOf(const SubmeshData& submesh, const ModelData& model, std::size_t set) {
    const auto thread = static_cast<std::size_t>(submesh.materialThread);
    if (model.materialSets.empty()) {
        return thread < model.materials.size() ? submesh.materialThread : -1;
    }
    const std::vector<std::int32_t>& materials = model.materialSets[set].materials;
    return thread < materials.size() ? materials[thread] : -1;
}

Vector4 convertColor(const Vector4& color, ColorSpace from, ColorSpace to) {
    Vector4 converted = color.cwiseMax(0.0F).cwiseMin(1.0F);
    for (int channel = 0; channel < 3 && from != to; ++channel) {
        const double given = converted[channel];
        converted[channel] =
            static_cast<float>(to == ColorSpace::Linear ? detail::srgbToLinear(given) : detail::linearToSrgb(given));
    }
    return converted;
}

} // namespace sinew::io
