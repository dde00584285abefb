#include "scene/state.hpp"

#include <core/baked/model.hpp>
#include <core/scene/mesh_gatherer.hpp>

namespace sinew {

using namespace detail;

namespace {

/// None if they are those that it started with.
std::optional<std::vector<std::uint32_t>> attachedPartsOf(const SceneModel& own) {
    const BakedModel& core = baked(*own.asset.model);
    std::vector<std::uint32_t> worn;
    bool changed = false;
    for (std::uint32_t index = 0; index < (own.assembly ? own.assembly->core().parts.size() : core.meshes.size());
         ++index) {
        const bool isOn =
            own.assembly ? own.assembly->isFitted(PartId{index}) : own.model.physique().isAttached(MeshId{index});
        changed =
            changed || isOn != (own.assembly ? own.assembly->core().parts[index].fitted : core.meshes[index]->attached);
        if (isOn) {
            worn.push_back(index);
        }
    }
    return changed ? std::optional{worn} : std::nullopt;
}

class SceneExporter {
public:
    SceneExporter(const SceneState& state, SceneData& data)
        : state_(state), data_(data), gatherer_(data.library), nodes_(state.nodes.extent(), -1),
          geometries_(state.geometries.extent()) {}

    void run() {
        for (std::uint32_t index = 0; index < geometries_.size(); ++index) {
            if (state_.geometries.isLive(index)) {
                geometries_[index] = static_cast<std::uint32_t>(data_.geometries.size());
                data_.geometries.push_back(toGeometry(state_.geometries[index]));
            }
        }
        std::vector<NodeIndex> order;
        for (NodeIndex node = state_.nextInTree(0, 0); node != 0; node = state_.nextInTree(node, 0)) {
            nodes_[node] = static_cast<std::int32_t>(order.size());
            order.push_back(node);
        }
        for (const NodeIndex index : order) {
            const SceneNode& node = state_.nodes[index];
            data_.nodes.push_back({node.name.toString(), nodes_[node.parent], node.local,
                                   std::visit(*this, node.content), node.bone, node.source, node.visible,
                                   toUserData(node.userData)});
        }
    }

    template <typename Plain>
    NodeContent operator()(const Plain& plain) {
        return plain;
    }
    NodeContent operator()(const RoomContent& /*room*/) { return RoomNode{}; }
    NodeContent operator()(const BakedGround& ground) {
        return GroundNode{ground.positions.toVector(), ground.indices.toVector()};
    }
    NodeContent operator()(const ModelContent& model) {
        return ModelNode{assetIndex(model->asset), model->radii.toVector(), attachedPartsOf(*model)};
    }
    NodeContent operator()(const PortalContent& content) {
        const auto room = [&](int side) {
            return static_cast<std::uint32_t>(nodes_[*state_.indexOf(content.portal.rooms[side])]);
        };
        return PortalNode{{room(0), room(1)}, content.portal.corners, content.portal.open};
    }
    NodeContent operator()(const MeshContent& mesh) {
        MeshNode plain{.texture = mesh.texture.toString()};
        for (const DetailLevel& level : mesh.levels) {
            plain.levels.push_back({geometries_[decltype(state_.geometries)::indexOf(level.geometry)], level.radius});
        }
        return plain;
    }

private:
    std::uint32_t assetIndex(const BakedAsset& asset) {
        const auto [known, isNew] = assets_.try_emplace(
            {asset.model.get(), asset.assembly.get(), asset.kind, asset.files.empty()}, data_.assets.size());
        if (isNew) {
            data_.assets.push_back(toAssetData(asset));
        }
        return known->second;
    }

    /// A mesh that came from no file goes into the library.
    GeometryData toGeometry(const GeometrySlot& slot) {
        GeometryData geometry{.name = slot.name.toString(), .box = slot.box};
        if (slot.asset.model == nullptr) {
            return geometry;
        }
        if (!slot.asset.files.empty()) {
            geometry.asset = static_cast<std::int32_t>(assetIndex(slot.asset));
            geometry.mesh = static_cast<std::int32_t>(slot.mesh);
        } else {
            geometry.mesh = static_cast<std::int32_t>(data_.library.meshes.size());
            gatherer_.add(gatherer_.dataOf(*slot.asset.model), toIndex(slot.mesh));
        }
        return geometry;
    }

    const SceneState& state_;
    SceneData& data_;
    MeshGatherer gatherer_;
    std::vector<std::int32_t> nodes_;
    std::vector<std::uint32_t> geometries_;
    std::map<std::tuple<const CoreModel*, const CoreAssembly*, AssetKind, bool>, std::uint32_t> assets_;
};

} // namespace

SceneData Scene::toData() const {
    SceneData data{.library = {.up = state_->up}};
    SceneExporter{*state_, data}.run();
    return data;
}

} // namespace sinew
