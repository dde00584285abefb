#include "data/hierarchy.hpp"
#include "scene/flatten_losses.hpp"

#include <core/baked/rest_bounds.hpp>
#include <core/data/validate_common.hpp>
#include <core/scene/mesh_gatherer.hpp>

#include <core/base/limit_errors.hpp>
#include <sinew/core/core_assembly.hpp>

#include <algorithm>

namespace sinew {

using namespace detail;

namespace {

struct Placement {
    Matrix3x4 world = Matrix3x4::Identity();
    bool shown = true;
};

std::vector<Placement> placeNodes(const SceneData& data) {
    std::vector<Placement> places(data.nodes.size());
    std::map<const CoreModel*, std::vector<Matrix3x4>> restBones;
    for (const std::uint32_t index : orderParentsFirst(data.nodes)) {
        const NodeData& node = data.nodes[index];
        Placement above = node.parent < 0 ? Placement{} : places[node.parent];
        if (node.bone >= 0) {
            const CoreModel& model = *data.assets[std::get<ModelNode>(data.nodes[node.parent].content).asset].model;
            std::vector<Matrix3x4>& bones = restBones[&model];
            if (bones.empty()) {
                bones = restBonesOf(model);
            }
            above.world = compose(above.world, bones[node.bone]);
        }
        places[index] = {compose(above.world, node.local), above.shown && node.visible};
    }
    return places;
}

/// A few nodes can ask for many copies, so each is counted before any is made.
class CopyList {
public:
    CopyList(const std::string& file, const Limits& limits) : file_(file), limits_(limits) {}

    void add(const MeshCopy& copy) {
        const MeshData& mesh = copy.from->meshes[copy.mesh];
        const auto [size, isNew] = sizes_.try_emplace(&mesh);
        if (isNew) {
            size->second = sizeOf(mesh);
            size->second.bytes += mesh.bone < 0 ? 0 : copy.from->bones[mesh.bone].extras.size();
        }
        total_.vertices += size->second.vertices;
        total_.bytes += size->second.bytes;
        if (total_.bytes <= limits_.maxDataBytes) {
            copies_.push_back(copy);
        }
    }

    /// A scene far beyond the limits is not counted to its end.
    [[nodiscard]] bool isFarOverLimit() const { return total_.bytes / 64 > limits_.maxDataBytes; }

    [[nodiscard]] Result<void> check() const {
        const std::string what = filePrefix(file_) + "the meshes of all nodes together exceed";
        if (total_.vertices > limits_.maxVertices) {
            return limitExceeded(what, verticesLimit, limits_, total_.vertices);
        }
        if (total_.bytes > limits_.maxDataBytes) {
            return limitExceeded(what, dataBytesLimit, limits_, total_.bytes);
        }
        return {};
    }

    [[nodiscard]] const std::vector<MeshCopy>& copies() const { return copies_; }

private:
    struct Size {
        std::uint64_t vertices = 0;
        std::uint64_t bytes = 0;
    };

    static Size sizeOf(const MeshData& mesh) {
        Size size{.bytes = sizeof mesh + mesh.extras.size() + mesh.geometryName.size()};
        for (const SubmeshData& submesh : mesh.submeshes) {
            size.vertices += submesh.positions.size();
            size.bytes +=
                sizeof submesh + 32 * submesh.positions.size() + 4 * submesh.indices.size() + submesh.extras.size();
            for (const AttributeData& attribute : submesh.attributes) {
                size.bytes += sizeof attribute + attribute.name.size() + 4 * attribute.values.size();
            }
        }
        return size;
    }

    const std::string& file_;
    const Limits& limits_;
    std::map<const MeshData*, Size> sizes_;
    Size total_;
    std::vector<MeshCopy> copies_;
};

std::vector<std::size_t> wornMeshes(const ModelNode& node, const CoreAssembly* assembly, const ModelData& model) {
    std::vector<std::size_t> meshes;
    for (std::size_t index = 0; !node.worn && index < model.meshes.size(); ++index) {
        if (model.meshes[index].attached) {
            meshes.push_back(index);
        }
    }
    for (const std::uint32_t item : node.worn.value_or(std::vector<std::uint32_t>{})) {
        if (assembly == nullptr) {
            meshes.push_back(item);
        } else if (const std::vector<PartLevel>& levels = assembly->parts[item].levels;
                   !levels.empty() && toIndex(levels.front().mesh) < model.meshes.size()) {
            meshes.push_back(toIndex(levels.front().mesh));
        }
    }
    std::ranges::sort(meshes);
    meshes.erase(std::unique(meshes.begin(), meshes.end()), meshes.end());
    return meshes;
}

void listMeshesOf(const SceneData& data, std::size_t node, MeshGatherer& gatherer, CopyList& list) {
    if (const auto* mesh = std::get_if<MeshNode>(&data.nodes[node].content)) {
        const GeometryData& geometry = data.geometries[mesh->levels[0].geometry];
        if (geometry.mesh >= 0) {
            const ModelData& from =
                geometry.asset < 0 ? data.library : gatherer.dataOf(*data.assets[geometry.asset].model);
            list.add({&from, static_cast<std::size_t>(geometry.mesh), node});
        }
    } else if (const auto* model = std::get_if<ModelNode>(&data.nodes[node].content)) {
        const ModelData& from = gatherer.dataOf(*data.assets[model->asset].model);
        for (const std::size_t worn : wornMeshes(*model, data.assets[model->asset].assembly.get(), from)) {
            list.add({&from, worn, node});
        }
    }
}

} // namespace

Result<ModelData> flatten(const SceneData& data, const Limits& limits, Warnings* warnings) {
    return catchOutOfMemory(data.library.file, [&]() -> Result<ModelData> {
        SINEW_TRY(validate(data, limits));
        const std::vector<Placement> places = placeNodes(data);
        ModelData flat{.file = data.library.file,
                       .up = data.library.up,
                       .copyright = data.library.copyright,
                       .extras = data.library.extras,
                       .name = data.library.name};
        MeshGatherer gatherer{flat};
        CopyList list{data.library.file, limits};
        for (std::size_t node = 0; node < places.size() && !list.isFarOverLimit(); ++node) {
            if (places[node].shown) {
                listMeshesOf(data, node, gatherer, list);
            }
        }
        SINEW_TRY(list.check());
        for (const MeshCopy& copy : list.copies()) {
            const NodeData& node = data.nodes[copy.node];
            MeshData& mesh = gatherer.add(*copy.from, copy.mesh, places[copy.node].world);
            if (const std::int32_t bone = copy.from->meshes[copy.mesh].bone; bone >= 0 && mesh.extras.empty()) {
                mesh.extras = copy.from->bones[bone].extras;
            }
            if (std::holds_alternative<MeshNode>(node.content) && !node.name.empty()) {
                mesh.name = node.name;
            }
        }
        // What one model says of itself, such as a .cfg's scale, may be wrong for another.
        const auto isOfFirst = [&](const MeshCopy& copy) {
            const ModelData* first = list.copies().front().from;
            return copy.from == first || copy.from->extras == first->extras;
        };
        if (flat.extras.empty() && !list.copies().empty() && std::ranges::all_of(list.copies(), isOfFirst)) {
            flat.extras = list.copies().front().from->extras;
        }
        SINEW_TRY(validate(flat, limits));
        if (warnings != nullptr) {
            std::vector<bool> shown(places.size());
            std::transform(places.begin(), places.end(), shown.begin(), [](const Placement& at) { return at.shown; });
            Warnings losses;
            warnOfFlatteningLosses(data, shown, list.copies(), flat, losses);
            warnings->reserve(warnings->size() + losses.size());
            std::ranges::move(losses, std::back_inserter(*warnings));
        }
        return flat;
    });
}

} // namespace sinew
