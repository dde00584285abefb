#include "formats/gltf/read.hpp"

#include "pipeline/save/surfaces.hpp"

#include <numeric>

// Integer UVs cannot leave their range, so the tools that make them put the true one in KHR_texture_transform.
namespace sinew::io::gltf::reading {
namespace {

/// uv * scale + offset.
struct UvRange {
    Vector2 scale;
    Vector2 offset;
};

/// KHR_texture_transform rotates anticlockwise in an image whose v runs down.
Vector2 rotateUv(const Vector2& uv, float radians) {
    return Eigen::Rotation2Df{-radians} * uv;
}

/// For each material, the first of those that variants put on the same UVs as it, directly or through others.
std::vector<std::int32_t> groupMaterials(const ModelData& model) {
    std::vector<std::int32_t> first(model.materials.size());
    std::iota(first.begin(), first.end(), 0);
    const auto find = [&](std::int32_t material) {
        for (; first[material] != material; material = first[material]) {
            first[material] = first[first[material]];
        }
        return material;
    };
    const std::vector<MaterialSetData>& sets = model.materialSets;
    for (std::size_t thread = 0; !sets.empty() && thread < sets.front().materials.size(); ++thread) {
        std::int32_t known = -1;
        for (const MaterialSetData& set : sets) {
            if (const std::int32_t material = set.materials[thread]; material >= 0) {
                const std::int32_t one = find(material);
                const std::int32_t other = known < 0 ? one : known;
                known = first[std::max(one, other)] = std::min(one, other);
            }
        }
    }
    for (std::int32_t& material : first) {
        material = find(material);
    }
    return first;
}

} // namespace

void restoreQuantizedUvs(Import& import) {
    if (import.quantizedUvs.empty()) {
        return;
    }
    ModelData& model = import.model;
    const std::vector<std::int32_t> groups = groupMaterials(model);
    const auto groupOf = [&](std::int32_t thread) {
        for (std::size_t set = 0; set < std::max<std::size_t>(model.materialSets.size(), 1); ++set) {
            if (const std::int32_t material = materialOf({.materialThread = thread}, model, set); material >= 0) {
                return groups[material];
            }
        }
        return -1;
    };
    std::map<std::pair<std::int32_t, std::uint32_t>, std::optional<UvRange>> ranges; // by group and UV set
    for (const auto& [thread, set] : import.quantizedUvs) {
        ranges[{groupOf(thread), set}];
    }
    // The first map on each set gives the range. The others keep what they differ by.
    for (std::size_t material = 0; material < groups.size(); ++material) {
        for (MapData& map : model.materials[material].maps) {
            TextureBinding& binding = map.binding;
            const auto entry = ranges.find({groups[material], binding.uvSet});
            if (entry == ranges.end()) {
                continue;
            }
            std::optional<UvRange>& range = entry->second;
            if (!range) {
                range = binding.scale.cwiseAbs().minCoeff() > 1e-12F
                            ? UvRange{binding.scale, rotateUv(binding.offset, -binding.rotation)}
                            : UvRange{Vector2::Ones(), Vector2::Zero()};
            }
            binding.scale = binding.scale.cwiseQuotient(range->scale);
            binding.offset -= rotateUv(binding.scale.cwiseProduct(range->offset), binding.rotation);
        }
    }
    for (MeshData& mesh : model.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            const std::int32_t group = groupOf(submesh.materialThread);
            for (std::uint32_t set = 0; set < submesh.uvSets.size(); ++set) {
                if (const auto entry = ranges.find({group, set}); entry != ranges.end() && entry->second) {
                    for (Vector2& uv : submesh.uvSets[set]) {
                        uv = uv.cwiseProduct(entry->second->scale) + entry->second->offset;
                    }
                }
            }
        }
    }
}

} // namespace sinew::io::gltf::reading
