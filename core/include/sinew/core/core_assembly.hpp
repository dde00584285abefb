#pragma once

#include <sinew/core/core_model.hpp>
#include <sinew/core/scene_data.hpp>

namespace sinew {

/// An index into CoreAssembly::parts.
enum class PartId : std::uint32_t {};

/// One level of detail of a part. It is drawn while the camera is nearer than `radius` along each axis, unless an
/// earlier level is; 0 is unlimited.
struct PartLevel {
    MeshId mesh{};
    float radius = 0.0F;
};

/// Where a part holds the next one.
struct PartSocket {
    BoneId child{}; ///< The bone of the parts that go there.
    /// Set if the parts of this bone disagree on the place: a bone between the two, which takes `transform`.
    std::optional<BoneId> mount;
    Transform transform; ///< Where the socket is, on the part that has it.
};

/// A piece of a model. Parts of the same bone take each other's place.
struct PartData {
    std::string name;
    std::string file;   ///< Where it came from.
    BoneId bone{};      ///< The bone that carries it.
    bool fitted = true; ///< Whether a new Assembly starts with it.
    /// In the bone's space: the point that its distance from the camera is measured to.
    Vector3 center = Vector3::Zero();
    std::vector<PartLevel> levels; ///< Finest first. Beyond the last, nothing is drawn.
    std::vector<PartSocket> sockets;
    std::vector<UserValue> userData;
};

/// A model that holds more meshes than it shows at once, and the table that an Assembly chooses them by: spare parts,
/// and levels of detail that are meshes of their own. A new Model shows the finest level of the fitted parts.
struct CoreAssembly {
    std::shared_ptr<const CoreModel> model;
    std::vector<PartData> parts;
    /// The lights and dummies that belong to the model, each placed relative to its `bone`, or else to the model.
    std::vector<NodeData> attachments;
};

} // namespace sinew
