#include "bake/mesh_baker.hpp"

#include "bake/submesh_baker.hpp"

#include <map>

namespace sinew::detail {
namespace {

/// Finds each slot's box, and the range of the vertices' weight sums.
std::vector<SlotBox> measure(const MeshData& mesh, const std::vector<SlotWeights>& weights, const MeshBinding& binding,
                             MeshLayout& layout) {
    struct Extent {
        Matrix3x4 rotation; // only the bone's rotation, which can always be undone
        Bounds bounds;
    };
    std::map<std::uint32_t, Extent> extents;
    for (std::size_t submesh = 0; submesh < weights.size(); ++submesh) {
        const std::vector<Vector3>& positions = mesh.submeshes[submesh].positions;
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            float sum = 0.0F;
            const std::span<const std::uint32_t> slots = weights[submesh].slots(vertex);
            for (std::size_t index = 0; index < slots.size(); ++index) {
                const auto [found, isNew] = extents.try_emplace(slots[index]);
                Extent& extent = found->second;
                if (isNew) {
                    extent.rotation = toMatrix({.rotation = toTransform(binding.inverseBinds[slots[index]]).rotation});
                }
                extent.bounds.extend(transformVector(extent.rotation, positions[vertex]));
                sum += weights[submesh].weight(vertex, index);
            }
            layout.maxInfluences = std::max(layout.maxInfluences, static_cast<std::uint32_t>(slots.size()));
            layout.minWeightSum = std::min(layout.minWeightSum, sum);
            layout.maxWeightSum = std::max(layout.maxWeightSum, sum);
        }
    }
    std::vector<SlotBox> boxes;
    for (const auto& [slot, extent] : extents) {
        const Bounds& bounds = extent.bounds;
        const Matrix3x4 box =
            toMatrix({.translation = (bounds.min + bounds.max) / 2.0F, .scale = (bounds.max - bounds.min) / 2.0F});
        boxes.push_back({slot, compose(invert(extent.rotation), box)});
    }
    return boxes;
}

std::vector<std::byte> writeAnnex(const MeshData& mesh, const std::vector<SubmeshAnnex>& parts) {
    if (mesh.geometryName.empty() && mesh.extras.empty() && std::ranges::all_of(parts, &SubmeshAnnex::empty)) {
        return {};
    }
    std::size_t attributes = 0;
    for (const SubmeshAnnex& part : parts) {
        attributes += part.attributes.size();
    }
    Writer writer;
    writer(std::string_view{mesh.geometryName}, std::string_view{mesh.extras}, static_cast<std::uint32_t>(attributes));
    for (const SubmeshAnnex& part : parts) {
        for (const AttributeData& attribute : part.attributes) {
            writer(std::string_view{attribute.name}, attribute.width, std::span{attribute.values});
        }
    }
    for (const SubmeshAnnex& part : parts) {
        part.write(writer);
    }
    return writer.take();
}

} // namespace

bool hasRigidVertices(const MeshData& mesh) {
    for (const SubmeshData& submesh : mesh.submeshes) {
        for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            const std::span<const Influence> influences = influencesOf(submesh, vertex);
            if (std::none_of(influences.begin(), influences.end(),
                             [](const Influence& one) { return one.weight > 0.0F; })) {
                return true;
            }
        }
    }
    return false;
}

Result<MeshBytes> bakeMesh(const MeshData& mesh, const MeshBinding& binding, std::optional<std::uint32_t> tangentUvSet,
                           ByteBudget budget) {
    std::vector<SlotWeights> weights;
    weights.reserve(mesh.submeshes.size());
    for (const SubmeshData& submesh : mesh.submeshes) {
        weights.emplace_back(submesh, binding);
    }
    MeshLayout layout{.nameText = mesh.name, .skin = mesh.skin, .bone = mesh.bone, .attached = mesh.attached};
    const std::vector<SlotBox> boxes = measure(mesh, weights, binding, layout);
    layout.boxes = boxes;

    Writer writer;
    layout.visit(writer);
    writer(static_cast<std::uint32_t>(mesh.submeshes.size()));
    std::vector<SubmeshAnnex> annexes;
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const SubmeshData& source = mesh.submeshes[index];
        const bool mirrored =
            (source.normals.empty() || !source.lodIndices.empty()) && binding.mirrors->mirror(mesh, source);
        const Result<ShadedSubmesh> shaded = completeShading(source, {tangentUvSet, mirrored}, budget);
        SINEW_TRY(shaded);
        if (!shaded->firstCopies.empty()) {
            weights[index] = SlotWeights{*shaded->changed, binding};
        }
        const std::size_t before = writer.size();
        annexes.push_back(bakeSubmesh(source, *shaded, weights[index], writer));
        // The last is left to the caller, which can then tell the whole mesh's size.
        if (index + 1 < weights.size()) {
            SINEW_TRY(budget.spend(writer.size() - before + annexes.back().byteSize()));
        }
    }
    return MeshBytes{writer.take(), writeAnnex(mesh, annexes)};
}

} // namespace sinew::detail
