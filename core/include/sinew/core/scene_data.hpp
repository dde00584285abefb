#pragma once

#include <sinew/core/camera.hpp>
#include <sinew/core/light.hpp>
#include <sinew/core/model_data.hpp>
#include <sinew/core/shapes.hpp>

#include <array>
#include <memory>
#include <optional>
#include <variant>

namespace sinew {

class CoreModel;
struct CoreAssembly;

/// One property that an artist or a program gave a node.
struct UserValue {
    std::string key; ///< In MDM files, a number in decimal.
    std::variant<bool, std::int32_t, double, std::string> value;

    bool operator==(const UserValue&) const = default;
};

enum class AssetKind : std::uint8_t { Model, Scene };

/// A model or another scene, which a scene uses but does not contain.
struct AssetData {
    AssetKind kind = AssetKind::Model;
    /// One file, or its parts, as a load takes them. Empty if it came from no file.
    std::vector<std::string> files;
    std::vector<std::string> options; ///< How it was loaded, in the loader's words.
    /// The loaded model, or the loaded scene's library.
    std::shared_ptr<const CoreModel> model;
    /// The parts, levels of detail and attachments of an MDM model; null for other formats.
    std::shared_ptr<const CoreAssembly> assembly;
};

/// Something to draw, which any number of nodes may share.
struct GeometryData {
    std::string name;
    std::int32_t asset = -1; ///< Whose mesh it is; -1 for the scene's own library.
    std::int32_t mesh = -1;  ///< -1 for geometry that the program supplies at run time.
    /// What makeBox() built the mesh from, if it is to stay editable.
    std::optional<Box> box;
};

/// One level of detail. It is drawn while the distance is below `radius`, unless an earlier level is; 0 is unlimited.
/// The distance is the largest of |x|, |y| and |z| from the camera to the centre of the finest level's bounds.
struct LevelData {
    std::uint32_t geometry = 0; ///< Index into SceneData::geometries.
    float radius = 0.0F;
};

/// Holds nothing but its children.
struct GroupNode {};

/// Draws static geometry.
struct MeshNode {
    std::vector<LevelData> levels; ///< At least one, finest first. Beyond the last, nothing is drawn.
    /// A texture or texture animation in the Renderer's cache, to show in place of the materials' own; or empty.
    std::string texture;
};

/// Holds an animated model.
struct ModelNode {
    std::uint32_t asset = 0; ///< Index into SceneData::assets.
    /// The distance from the camera up to which each level of detail is drawn, finest first; empty if it has none. Two
    /// or more share out Model::setLodLevel() evenly from 1 down to 0. The parts of an assembly switch by their own
    /// radii as well.
    std::vector<float> radii;
    /// The fitted parts of its assembly, or without one its attached meshes. If none, those that it starts with.
    std::optional<std::vector<std::uint32_t>> worn;
};

enum class DummyShape : std::uint8_t { Box, Sphere };

/// A marker that is never drawn, in its node's space.
struct Dummy {
    DummyShape shape = DummyShape::Box;
    Bounds box{Vector3::Zero(), Vector3::Zero()};
    float radius = 0.0F; ///< Of a sphere around the origin.
};

/// The nodes below a room belong to it. Nodes below no room or portal are outside the system, and always count.
struct RoomNode {};

/// An opening between two rooms, which works both ways. The nodes below it belong to both.
struct PortalNode {
    std::array<std::uint32_t, 2> rooms{}; ///< Indices of nodes that are rooms.
    /// In the node's space, in order round the edge.
    std::array<Vector3, 4> corners{Vector3::Zero(), Vector3::Zero(), Vector3::Zero(), Vector3::Zero()};
    bool open = true; ///< Nothing is seen through a portal that is shut.
};

/// Unseen triangles in the node's space. A point is in the room that the nearest ground beneath it belongs to, so a
/// ground goes below its room.
struct GroundNode {
    std::vector<Vector3> positions;
    std::vector<std::uint32_t> indices; ///< Three for each triangle, wound either way.
};

/// A Light, a Camera and a Dummy are in their node's space.
using NodeContent =
    std::variant<GroupNode, MeshNode, ModelNode, Light, Camera, Dummy, RoomNode, PortalNode, GroundNode>;

/// One node of a scene's tree.
struct NodeData {
    std::string name;         ///< May be empty or repeat.
    std::int32_t parent = -1; ///< Any other node, earlier or later; -1 for a root.
    /// Relative to the parent, or to its bone.
    Matrix3x4 local = Matrix3x4::Identity();
    NodeContent content;
    std::int32_t bone = -1;   ///< The bone of the parent's model that it hangs from; -1 for none.
    std::int64_t source = -1; ///< The node's id in its file; -1 for none.
    bool visible = true;      ///< Otherwise it and all below it are left out of draw lists; a light is off.
    std::vector<UserValue> userData;
};

/// A scene as plain, editable data, in its file's frame and units. Readers fill it, or you do; bake() turns it into
/// a CoreScene.
struct SceneData {
    /// The scene's own meshes, materials and images, as a model without bones. Its `file` and `up` are the scene's.
    ModelData library;
    /// The files that, loaded as a scene, give just this library: a saved scene then refers to them, and does not
    /// copy it. Clear this if you change the library.
    std::vector<std::string> libraryFiles;
    std::vector<AssetData> assets;
    std::vector<GeometryData> geometries;
    std::vector<NodeData> nodes;
};

/// Checks every count, index, link and number. The error names the file, the place and the cause.
SINEW_API Result<void> validate(const SceneData& data, const Limits& limits = {});

/// All that is drawn, as one model without bones, in the scene's space: a mesh for each visible mesh node, at its
/// finest level and with the node's name, and the meshes that each model wears, in its rest pose.
/// A mesh without extras takes those of its bone, and the result takes those that all the models share. If `warnings`
/// is set, it is told of all else that the scene or its models have.
[[nodiscard]] SINEW_API Result<ModelData> flatten(const SceneData& data, const Limits& limits = {},
                                                  Warnings* warnings = nullptr);

} // namespace sinew
