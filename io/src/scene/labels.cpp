#include "scene/labels.hpp"

#include "text.hpp"

#include <sinew/core/core_assembly.hpp>

namespace sinew::io::scene_xml {

Labels::Labels(const AssetData& asset, ItemKind kind) {
    const CoreModel& model = *asset.model;
    for (std::size_t index = 0; kind == ItemKind::Mesh && index < model.meshCount(); ++index) {
        const CoreMesh& mesh = model.mesh(static_cast<MeshId>(index));
        std::size_t corners = 0;
        for (std::size_t submesh = 0; submesh < mesh.submeshCount(); ++submesh) {
            corners += mesh.submesh(submesh).indices().size();
        }
        add(mesh.name(), corners / 3);
    }
    for (std::size_t index = 0; kind == ItemKind::Bone && index < model.skeleton().boneCount(); ++index) {
        add(model.skeleton().name(static_cast<BoneId>(index)));
    }
    if (kind == ItemKind::Part && asset.assembly != nullptr) {
        for (const PartData& part : asset.assembly->parts) {
            add(part.name);
        }
    }
    finish();
}

Labels::Labels(std::span<const MeshData> meshes) {
    for (const MeshData& mesh : meshes) {
        std::size_t corners = 0;
        for (const SubmeshData& submesh : mesh.submeshes) {
            corners += submesh.indices.size();
        }
        add(mesh.name, corners / 3);
    }
    finish();
}

void Labels::add(std::string_view name, std::optional<std::size_t> triangles) {
    const auto index = static_cast<std::uint32_t>(labels_.size());
    std::vector<std::uint32_t>& namesakes = byName_[std::string{name}];
    labels_.push_back({.name = std::string{name}, .rank = namesakes.size(), .triangles = triangles});
    namesakes.push_back(index);
    if (triangles) {
        bySize_.emplace(std::pair{std::string{name}, *triangles}, index);
    }
}

void Labels::finish() {
    for (auto entry = bySize_.begin(); entry != bySize_.end(); ++entry) {
        if (const auto next = std::next(entry); next != bySize_.end() && next->first == entry->first) {
            labels_[entry->second].triangles = labels_[next->second].triangles = std::nullopt;
        }
    }
    for (Label& label : labels_) {
        label.namesakes = byName_[label.name].size();
    }
}

Result<std::uint32_t> Labels::find(const Label& saved) const {
    const auto namesakes = byName_.find(saved.name);
    if (namesakes == byName_.end()) {
        return Error{ErrorCode::NotFound, fmt::format("none is named \"{}\" any more", excerpt(saved.name))};
    }
    const auto sameSize = saved.triangles ? bySize_.find({saved.name, *saved.triangles}) : bySize_.end();
    if (sameSize != bySize_.end() && labels_[sameSize->second].triangles) {
        return sameSize->second;
    }
    if (namesakes->second.size() == saved.namesakes && saved.rank < saved.namesakes) {
        return namesakes->second[saved.rank];
    }
    return Error{ErrorCode::NotFound,
                 fmt::format("{} were named \"{}\" and now {} are, so it cannot be told which is meant",
                             saved.namesakes, excerpt(saved.name), namesakes->second.size())};
}

} // namespace sinew::io::scene_xml
