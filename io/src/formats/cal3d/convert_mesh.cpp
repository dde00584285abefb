#include "formats/cal3d/convert.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <sinew/core/model_editing.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace sinew::io::cal3d {
namespace {

MorphBlend blendOf(std::string_view name) {
    static constexpr std::array<std::pair<std::string_view, MorphBlend>, 3> suffixes{
        {{".Clamped", MorphBlend::Clamped}, {".Average", MorphBlend::Average}, {".Exclusive", MorphBlend::Exclusive}}};
    for (const auto& [suffix, blend] : suffixes) {
        if (name.size() >= suffix.size() && sameWord(name.substr(name.size() - suffix.size()), suffix)) {
            return blend;
        }
    }
    return MorphBlend::Additive;
}

template <typename Vector>
std::size_t zeroUnlessFinite(std::vector<Vector>& values) {
    std::size_t repaired = 0;
    for (Vector& value : values) {
        if (!value.allFinite()) {
            value.setZero();
            ++repaired;
        }
    }
    return repaired;
}

void repairAttributes(SubmeshData& data, const std::string& place, LoadContext& context) {
    std::size_t repaired = zeroUnlessFinite(data.normals) + zeroUnlessFinite(data.colors);
    for (std::vector<Vector2>& uvs : data.uvSets) {
        repaired += zeroUnlessFinite(uvs);
    }
    if (repaired > 0) {
        context.warn("{}: set {} normals, colours or UVs that are not finite to 0", place, repaired);
    }
    // Exporters write black or white where there is no colour.
    const auto allAre = [&](float level) {
        return std::all_of(data.colors.begin(), data.colors.end(),
                           [&](const Vector4& color) { return color.head<3>().isConstant(level); });
    };
    if (allAre(0.0F) || allAre(1.0F)) {
        data.colors = {};
    }
}

/// Weights that are not finite share what their vertex's others lack of 1, so that the vertex stays with its bones.
std::size_t fillInWeights(std::span<Influence> influences) {
    std::size_t unknown = 0;
    float missing = 1.0F;
    for (const Influence& influence : influences) {
        unknown += std::isfinite(influence.weight) ? 0 : 1;
        missing -= std::isfinite(influence.weight) ? std::max(influence.weight, 0.0F) : 0.0F;
    }
    for (Influence& influence : influences) {
        if (!std::isfinite(influence.weight)) {
            influence.weight = std::max(missing, 0.0F) / static_cast<float>(unknown);
        }
    }
    return unknown;
}

void repairWeights(SubmeshData& data, const std::string& place, LoadContext& context) {
    std::size_t filled = 0;
    for (std::size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
        const std::uint32_t first = data.influenceStarts[vertex];
        filled += fillInWeights(std::span{data.influences}.subspan(first, data.influenceStarts[vertex + 1] - first));
    }
    for (float& mass : data.clothWeights) {
        filled += std::isfinite(mass) ? 0 : 1;
        mass = std::isfinite(mass) ? mass : 0.0F;
    }
    if (filled > 0) {
        context.warn("{}: replaced {} weights that are not finite", place, filled);
    }
    std::size_t repaired = 0;
    const auto repair = [&](float& weight) {
        if (weight < 0.0F) {
            weight = 0.0F;
            ++repaired;
        }
    };
    for (Influence& influence : data.influences) {
        repair(influence.weight);
    }
    std::for_each(data.clothWeights.begin(), data.clothWeights.end(), repair);
    if (repaired > 0) {
        context.warn("{}: set {} negative weights to 0", place, repaired);
    }
    if (data.influences.empty()) {
        data.influenceStarts = {};
    }
}

/// The validator judges the collapses, on a model that has nothing else to fault.
bool hasUsableCollapses(const SubmeshData& data, const Limits& limits) {
    ModelData probe;
    SubmeshData& submesh = probe.meshes.emplace_back().submeshes.emplace_back();
    submesh.positions.assign(data.positions.size(), Vector3::Zero());
    submesh.indices = data.indices;
    submesh.collapses = data.collapses;
    return validate(probe, limits).has_value();
}

void keepLodSteps(SubmeshData& data, std::int32_t steps, const std::string& place, LoadContext& context) {
    const bool inRange = steps >= 0 && static_cast<std::size_t>(steps) <= data.collapses.size();
    data.collapses = std::vector<Collapse>(data.collapses.end() - (inRange ? steps : 0), data.collapses.end());
    if (steps != 0 && !(inRange && hasUsableCollapses(data, context.budget().limits()))) {
        context.warn("{}: dropped its {} LOD steps, whose collapse data does not fit the mesh", place, steps);
        data.collapses = {};
    }
}

/// Cal3D lets the first face speak for the submesh, and mirrored limbs rely on it.
void fixWinding(SubmeshData& data, bool flip) {
    if (data.indices.empty()) {
        return;
    }
    const Vector3& corner = data.positions[data.indices[0]];
    const Vector3 facing = (data.positions[data.indices[1]] - corner).cross(data.positions[data.indices[2]] - corner);
    if ((facing.dot(data.normals[data.indices[0]]) < 0.0F) != flip) {
        for (std::size_t at = 0; at < data.indices.size(); at += 3) {
            std::swap(data.indices[at + 1], data.indices[at + 2]);
        }
    }
}

void appendEntry(MorphTargetData& target, const MorphEntry& entry, bool absolute, const SubmeshData& base) {
    const Vector3 position = absolute ? entry.position - base.positions[entry.vertex] : entry.position;
    Vector3 normal = Vector3::Zero();
    if (entry.normal && entry.normal->allFinite()) {
        normal = absolute ? *entry.normal - base.normals[entry.vertex] : *entry.normal;
    }
    target.vertices.push_back(entry.vertex);
    target.positions.push_back(position);
    target.normals.push_back(normal);
}

void convertMorphs(Submesh& submesh, bool absolute, const std::string& place, MorphTable& table, LoadContext& context) {
    std::map<std::string_view, std::size_t> repeats;
    for (Morph& morph : submesh.morphs) {
        MorphTargetData target{.morph = table.add(morph.name, repeats[morph.name]++)};
        std::stable_sort(morph.entries.begin(), morph.entries.end(),
                         [](const MorphEntry& a, const MorphEntry& b) { return a.vertex < b.vertex; });
        for (const MorphEntry& entry : morph.entries) {
            if (target.vertices.empty() || target.vertices.back() != entry.vertex) {
                appendEntry(target, entry, absolute, submesh.data);
            }
        }
        if (target.vertices.size() < morph.entries.size()) {
            context.warn("{}: morph \"{}\" lists a vertex twice; kept the first", place, excerpt(morph.name));
        }
        if (morph.movesUvs) {
            context.warn("{}: morph \"{}\" also moves UVs, which is not supported", place, excerpt(morph.name));
        }
        submesh.data.morphTargets.push_back(std::move(target));
    }
}

} // namespace

std::uint32_t MorphTable::add(const std::string& name, std::size_t repeat) {
    std::vector<std::uint32_t>& indices = byName_[name];
    while (indices.size() <= repeat) {
        indices.push_back(static_cast<std::uint32_t>(morphs_.size()));
        morphs_.push_back({.name = name, .blend = blendOf(name)});
    }
    return indices[repeat];
}

std::vector<std::uint32_t> MorphTable::find(const std::string& name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? std::vector<std::uint32_t>{} : found->second;
}

MeshData convertMesh(MeshPart part, const std::string& file, const Cal3dOptions& options, MorphTable& morphs,
                     LoadContext& context) {
    MeshData mesh{.name = stemOf(file), .file = file};
    for (Submesh& submesh : part.submeshes) {
        const std::string place = fmt::format("{}: submesh {}", file, mesh.submeshes.size());
        SubmeshData& data = submesh.data;
        data.materialThread = std::max(data.materialThread, -1);
        repairAttributes(data, place, context);
        repairWeights(data, place, context);
        keepLodSteps(data, submesh.lodSteps, place, context);
        convertMorphs(submesh, part.absoluteMorphs, place, morphs, context);
        if (part.binary) {
            fixWinding(data, options.flipWinding);
        }
        if (options.invertV) {
            for (std::vector<Vector2>& uvs : data.uvSets) {
                std::for_each(uvs.begin(), uvs.end(), [](Vector2& uv) { uv.y() = 1.0F - uv.y(); });
            }
        }
        if (!data.influences.empty()) {
            mesh.skin = 0;
        }
        mesh.submeshes.push_back(std::move(data));
    }
    return mesh;
}

void addBlendMesh(MeshData& mesh, MeshPart part, const std::string& file, std::uint32_t morph, LoadContext& context) {
    MeshData shape{.file = file};
    for (auto& submesh : part.submeshes) {
        context.budget().returnVertices(submesh.data.positions.size());
        repairAttributes(submesh.data, fmt::format("{}: submesh {}", file, shape.submeshes.size()), context);
        shape.submeshes.push_back(std::move(submesh.data));
    }
    // In a model of its own, because addMorphTarget goes by name, and names may repeat here.
    ModelData lone;
    lone.meshes.push_back(std::move(mesh));
    orFail(addMorphTarget(lone, MeshId{0}, shape, stemOf(file)));
    mesh = std::move(lone.meshes.front());
    for (SubmeshData& submesh : mesh.submeshes) {
        submesh.morphTargets.back().morph = morph;
    }
}

} // namespace sinew::io::cal3d
