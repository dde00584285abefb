#include "baker/rest_bounds.hpp"
#include "hierarchy.hpp"
#include "scene/mesh_gatherer.hpp"
#include "validate_common.hpp"

#include <sinew/core/scene_data.hpp>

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

/// One mesh where one node has it.
struct MeshCopy {
    const ModelData* from;
    std::size_t mesh;
    std::size_t node;
};

/// A few nodes can ask for many copies, so each is counted before any is made.
class CopyList {
public:
    CopyList(const std::string& file, const Limits& limits) : file_(file), limits_(limits) {}

    Result<void> add(const MeshCopy& copy) {
        for (const SubmeshData& submesh : copy.from->meshes[copy.mesh].submeshes) {
            vertices_ += submesh.positions.size();
            bytes_ += sizeof submesh + 32 * submesh.positions.size() + 4 * submesh.indices.size();
        }
        bytes_ += sizeof(MeshData);
        if (vertices_ > limits_.maxVertices) {
            return exceeded("maxVertices", limits_.maxVertices);
        }
        if (bytes_ > limits_.maxDataBytes) {
            return exceeded("maxDataBytes", limits_.maxDataBytes);
        }
        copies_.push_back(copy);
        return {};
    }

    [[nodiscard]] const std::vector<MeshCopy>& copies() const { return copies_; }

private:
    Error exceeded(const char* name, std::size_t limit) const {
        return makeError(ErrorCode::LimitExceeded, filePrefix(file_),
                         "the meshes of all nodes together exceed the limit ", name, " (", limit, ")");
    }

    const std::string& file_;
    const Limits& limits_;
    std::size_t vertices_ = 0;
    std::size_t bytes_ = 0;
    std::vector<MeshCopy> copies_;
};

Result<void> listMeshesOf(const SceneData& data, std::size_t node, MeshGatherer& gatherer, CopyList& list) {
    if (const auto* mesh = std::get_if<MeshNode>(&data.nodes[node].content)) {
        const GeometryData& geometry = data.geometries[mesh->levels[0].geometry];
        if (geometry.mesh >= 0) {
            const ModelData& from =
                geometry.asset < 0 ? data.library : gatherer.dataOf(*data.assets[geometry.asset].model);
            return list.add({&from, static_cast<std::size_t>(geometry.mesh), node});
        }
    } else if (const auto* model = std::get_if<ModelNode>(&data.nodes[node].content)) {
        const ModelData& from = gatherer.dataOf(*data.assets[model->asset].model);
        for (std::size_t index = 0; index < from.meshes.size(); ++index) {
            SINEW_TRY(from.meshes[index].attached ? list.add({&from, index, node}) : Result<void>{});
        }
    }
    return {};
}

} // namespace

Result<ModelData> flatten(const SceneData& data, const Limits& limits) {
    SINEW_TRY(validate(data, limits));
    const std::vector<Placement> places = placeNodes(data);
    ModelData flat{.file = data.library.file, .up = data.library.up};
    MeshGatherer gatherer{flat};
    CopyList list{data.library.file, limits};
    for (std::size_t node = 0; node < places.size(); ++node) {
        SINEW_TRY(places[node].shown ? listMeshesOf(data, node, gatherer, list) : Result<void>{});
    }
    for (const MeshCopy& copy : list.copies()) {
        const NodeData& node = data.nodes[copy.node];
        MeshData& mesh = gatherer.add(*copy.from, copy.mesh, places[copy.node].world);
        if (std::holds_alternative<MeshNode>(node.content) && !node.name.empty()) {
            mesh.name = node.name;
        }
    }
    SINEW_TRY(validate(flat, limits));
    return flat;
}

} // namespace sinew
