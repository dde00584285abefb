#include <core/scene/validate_scene.hpp>

#include "data/hierarchy.hpp"

#include <core/data/validate_common.hpp>
#include <sinew/core/core_assembly.hpp>

namespace sinew {

using namespace detail;

namespace {

Result<void> checkCorners(std::span<const Vector3> corners, const char* owner) {
    if (!std::all_of(corners.begin(), corners.end(), [](const Vector3& corner) { return isUsable(corner); })) {
        return invalid("a corner of the ", owner, " is not finite, or is beyond 1e18");
    }
    return {};
}

struct ContentCheck {
    Result<void> operator()(const GroupNode& /*group*/) const { return {}; }
    Result<void> operator()(const RoomNode& /*room*/) const { return {}; }
    Result<void> operator()(const Camera& camera) const { return validate(camera); }
    Result<void> operator()(const Light& light) const { return checkLight(light); }
    Result<void> operator()(const Dummy& dummy) const { return checkDummy(dummy); }
    Result<void> operator()(const PortalNode& portal) const { return checkPortalCorners(portal.corners); }
    Result<void> operator()(const GroundNode& ground) const { return checkGround(ground); }

    Result<void> operator()(const MeshNode& mesh) const {
        for (const LevelData& level : mesh.levels) {
            SINEW_TRY(checkSwitchRadius(level.radius));
        }
        return mesh.levels.empty() ? invalid("it has no level of detail") : Result<void>{};
    }

    Result<void> operator()(const ModelNode& model) const {
        for (const float radius : model.radii) {
            SINEW_TRY(checkSwitchRadius(radius));
        }
        return {};
    }
};

Result<void> checkGeometry(const GeometryData& geometry, const SceneData& data) {
    if (!isOptionalIndex(geometry.asset, data.assets.size())) {
        return invalid("its asset is ", geometry.asset, ", but there are ", data.assets.size());
    }
    const std::size_t meshes =
        geometry.asset < 0 ? data.library.meshes.size() : data.assets[geometry.asset].model->meshCount();
    if (!isOptionalIndex(geometry.mesh, meshes)) {
        return invalid("there is no mesh ", geometry.mesh, geometry.asset < 0 ? " in the library" : " in its asset");
    }
    if (geometry.box && geometry.mesh < 0) {
        return invalid("it is a box, but has no mesh");
    }
    return geometry.box ? checkBox(*geometry.box) : Result<void>{};
}

Result<void> checkContentLinks(const NodeContent& content, const SceneData& data) {
    if (const auto* mesh = std::get_if<MeshNode>(&content)) {
        for (const LevelData& level : mesh->levels) {
            if (level.geometry >= data.geometries.size()) {
                return invalid("it uses geometry ", level.geometry, ", but there are ", data.geometries.size());
            }
        }
    } else if (const auto* model = std::get_if<ModelNode>(&content)) {
        if (model->asset >= data.assets.size() || data.assets[model->asset].kind != AssetKind::Model) {
            return invalid("there is no asset ", model->asset, " that is a model");
        }
        const AssetData& asset = data.assets[model->asset];
        for (const std::uint32_t worn : model->worn.value_or(std::vector<std::uint32_t>{})) {
            SINEW_TRY(asset.assembly != nullptr ? checkId("part", worn, asset.assembly->parts.size())
                                                : checkId("mesh", worn, asset.model->meshCount()));
        }
    } else if (const auto* portal = std::get_if<PortalNode>(&content)) {
        for (const std::uint32_t room : portal->rooms) {
            if (room >= data.nodes.size() || !std::holds_alternative<RoomNode>(data.nodes[room].content)) {
                return invalid("its portal leads to node ", room, ", which is not a room");
            }
        }
        if (portal->rooms[0] == portal->rooms[1]) {
            return invalid("its portal joins a room to itself");
        }
    }
    return {};
}

Result<void> checkSceneNode(const NodeData& node, const SceneData& data) {
    if (!isOptionalIndex(node.parent, data.nodes.size())) {
        return invalid("its parent is ", node.parent, ", but there are ", data.nodes.size(), " nodes");
    }
    SINEW_TRY(checkNode(node));
    return checkContentLinks(node.content, data);
}

/// Every node has passed checkSceneNode().
Result<void> checkBoneAttachment(const NodeData& node, const SceneData& data) {
    if (node.bone == -1) {
        return {};
    }
    const auto* holder = node.parent < 0 ? nullptr : std::get_if<ModelNode>(&data.nodes[node.parent].content);
    if (holder == nullptr) {
        return invalid("it hangs from bone ", node.bone, ", but its parent holds no model");
    }
    if (!isOptionalIndex(node.bone, data.assets[holder->asset].model->skeleton().boneCount())) {
        return invalid("it hangs from bone ", node.bone, ", which its parent's model does not have");
    }
    return {};
}

template <typename Part, typename Check>
Result<void> checkSceneParts(const std::vector<Part>& parts, const char* kind, const SceneData& data, Check check) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (const Result<void> result = check(parts[index], data); !result) {
            const bool isAtFault = result.error().code != ErrorCode::OutOfMemory;
            return makeError(isAtFault ? ErrorCode::InvalidAsset : ErrorCode::OutOfMemory,
                             filePrefix(data.library.file), kind, " ", index, " \"", parts[index].name,
                             "\": ", result.error().message);
        }
    }
    return {};
}

} // namespace

Result<void> detail::checkAsset(const AssetData& asset) {
    if (asset.kind > AssetKind::Scene || asset.model == nullptr) {
        return invalid("the asset has no model, or is of an unknown kind");
    }
    if (asset.assembly != nullptr && (asset.kind != AssetKind::Model || asset.assembly->model != asset.model)) {
        return invalid("the asset's assembly is not that of its model");
    }
    return {};
}

Result<void> detail::checkBox(const Box& box) {
    return checkCorners(box.corners, "box");
}

Result<void> detail::checkPortalCorners(const std::array<Vector3, 4>& corners) {
    return checkCorners(corners, "portal");
}

Result<void> detail::checkLocal(const Matrix3x4& local) {
    return isUsable(local) ? Result<void>{} : invalid("the transform is not finite, or is beyond 1e18");
}

Result<void> detail::checkSwitchRadius(float radius) {
    return isAmount(radius) ? Result<void>{} : invalid("the radius ", radius, " is negative or not finite");
}

Result<void> detail::checkLight(const Light& light) {
    if (light.kind > LightKind::Point || !isUsable(light.color) || !isUsable(light.direction) ||
        !isUsable(light.position) || !isAmount(light.radius) || light.color.minCoeff() < 0.0F ||
        light.color.maxCoeff() > 16.0F) {
        return badArgument("a light needs finite numbers, a colour from 0 to 16 and a radius that is not negative");
    }
    if (light.kind == LightKind::Directional && light.direction == Vector3::Zero()) {
        return badArgument("a directional light's direction is zero");
    }
    return {};
}

Result<void> detail::checkDummy(const Dummy& dummy) {
    if (dummy.shape > DummyShape::Sphere) {
        return invalid("the dummy's shape is unknown");
    }
    SINEW_TRY(checkCorners(std::array{dummy.box.min, dummy.box.max}, "dummy's box"));
    return checkSwitchRadius(dummy.radius);
}

Result<void> detail::checkGround(const GroundNode& ground) {
    if (ground.indices.size() % 3 != 0) {
        return invalid("the ground has ", ground.indices.size(), " indices, which is not a multiple of 3");
    }
    for (const std::uint32_t index : ground.indices) {
        if (index >= ground.positions.size()) {
            return invalid("the ground uses vertex ", index, ", but there are ", ground.positions.size());
        }
    }
    return checkNumbers(ground.positions, "ground vertex");
}

Result<void> detail::checkUserData(std::span<const UserValue> values) {
    for (const UserValue& user : values) {
        if (const auto* number = std::get_if<double>(&user.value); number != nullptr && !std::isfinite(*number)) {
            return invalid("the user value \"", user.key, "\" is not finite");
        }
    }
    return {};
}

Result<void> detail::checkNode(const NodeData& node) {
    SINEW_TRY(checkLocal(node.local));
    SINEW_TRY(std::visit(ContentCheck{}, node.content));
    return checkUserData(node.userData);
}

Result<void> validate(const SceneData& data, const Limits& limits) {
    return catchOutOfMemory(data.library.file, [&]() -> Result<void> {
        SINEW_TRY(validate(data.library, limits));
        if (!data.library.bones.empty() || !data.library.morphs.empty() || !data.library.animations.empty()) {
            return invalid(filePrefix(data.library.file),
                           "a scene's library has no bones, morphs or clips; a model that has them is an asset");
        }
        for (std::size_t asset = 0; asset < data.assets.size(); ++asset) {
            SINEW_TRY(within(checkAsset(data.assets[asset]), filePrefix(data.library.file), "asset ", asset));
        }
        SINEW_TRY(checkSceneParts(data.geometries, "geometry", data, checkGeometry));
        SINEW_TRY(checkSceneParts(data.nodes, "node", data, checkSceneNode));
        SINEW_TRY(checkSceneParts(data.nodes, "node", data, checkBoneAttachment));
        std::vector<bool> reachesRoot(data.nodes.size());
        for (const std::uint32_t node : orderParentsFirst(data.nodes)) {
            reachesRoot[node] = true;
        }
        return checkSceneParts(data.nodes, "node", data, [&](const NodeData& node, const SceneData& /*data*/) {
            return reachesRoot[&node - data.nodes.data()] ? Result<void>{}
                                                          : invalid("its chain of parents never reaches a root");
        });
    });
}

} // namespace sinew
