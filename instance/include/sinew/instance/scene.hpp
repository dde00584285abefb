#pragma once

#include <sinew/core/core_scene.hpp>
#include <sinew/instance/assembly.hpp>
#include <sinew/instance/draw_list.hpp>
#include <sinew/instance/model.hpp>

namespace sinew {

namespace detail {
struct SceneState;
} // namespace detail

/// A mesh of a loaded model, in its rest pose.
struct AssetMesh {
    AssetData asset;
    MeshId mesh{};
};

/// A mesh without bones or morphs, such as makePlane() gives. All of it gets the one surface.
struct BuiltMesh {
    MeshData mesh;
    Surface surface;
};

/// A box that Scene::resizeBox() and Scene::moveBoxCorner() can edit later.
struct BuiltBox {
    Box box;
    Surface surface;
};

/// What a Scene's geometry is made from. Of host geometry, only the name is saved: set it again after loading.
using SceneGeometry = std::variant<AssetMesh, BuiltMesh, BuiltBox, std::shared_ptr<const HostGeometry>>;

/// One level of detail of a mesh node. Of a node's levels, the first whose radius exceeds the distance is drawn, and
/// beyond the last nothing is. The distance is the largest of |x|, |y| and |z| from the camera to the centre of the
/// finest level's bounds.
struct DetailLevel {
    GeometryId geometry{};
    float radius = 0.0F; ///< In world units; 0 means at any distance.
};

/// An opening, such as a door or a window, through which each of two rooms can be seen from the other.
struct Portal {
    std::array<NodeId, 2> rooms{}; ///< Two different room nodes of the same Scene.
    /// In the portal node's space, in order round the opening.
    std::array<Vector3, 4> corners{Vector3::Zero(), Vector3::Zero(), Vector3::Zero(), Vector3::Zero()};
    bool open = true; ///< Nothing is seen through a closed one.
};

/// What a node holds. The values are the indices of NodeContent's alternatives.
enum class NodeKind : std::uint8_t { Group, Mesh, Model, Light, Camera, Dummy, Room, Portal, Ground };

/// The name and the place of a new node.
struct NodeOptions {
    std::string_view name;        ///< Is copied. It may be empty, and need not be unique.
    std::optional<NodeId> parent; ///< None for a root.
    /// The bone of the parent's model to hang from. Each mesh of a tweened MDM model has a bone that is its frame.
    std::optional<BoneId> bone;
    Matrix3x4 local = Matrix3x4::Identity(); ///< Relative to the parent, or to that bone.
};

/// What every node has. Its text is valid until the node is edited or removed.
struct NodeInfo {
    std::string_view name;
    NodeKind kind = NodeKind::Group;
    std::optional<NodeId> parent;            ///< None for a root.
    std::optional<BoneId> bone;              ///< The bone of the parent's model that it hangs from, if any.
    Matrix3x4 local = Matrix3x4::Identity(); ///< Relative to the parent, or to that bone.
    std::int64_t source = -1;                ///< Its id in the file that it came from, or -1.
    bool visible = true;                     ///< Its own setting; an ancestor may hide it all the same.
    std::string_view texture;                ///< What Scene::setTexture() gave a mesh node; otherwise empty.
};

struct ReparentOptions {
    bool keepWorld = false;     ///< Changes its local transform so that it stays where it is.
    std::optional<BoneId> bone; ///< The bone of the new parent's model to hang from.
};

/// The parts of a node's Model to which Scene::update() passes the node's world transform. A part that is switched off
/// works in model space, until you call its own setWorldTransform().
struct WorldSync {
    bool ik = true;    ///< IK goals, the ground and the ragdoll are in the Scene's world space.
    bool cloth = true; ///< Cloth trails behind the node, and its wind and any given gravity are in world space.
};

struct QueryOptions {
    bool portals = true; ///< False ignores rooms, and culls by the frustum alone.
    bool lod = true;     ///< False gives the finest level at any distance.
    /// The camera's room, if you know it. Otherwise findRoom() decides; from no room, portals play no part.
    std::optional<NodeId> room;
};

/// A tree of named nodes. A world transform is worked out when it is needed, and again only after something above it
/// has moved. Use a Scene from one thread at a time, even to read it; separate ones may share a CoreScene.
///
/// A stale id, an id from another Scene, a node of the wrong kind, a number that is not finite or a lack of memory
/// fails the call, which then changes nothing. nodes() and toData() give no Result, and throw std::bad_alloc as a
/// std::vector does.
/// Moving, reparenting, hiding, updating and querying do not allocate in a steady frame.
class SINEW_API Scene {
public:
    /// Empty. The constructors abort if `core` is null or memory runs out; create() reports those.
    explicit Scene(UpAxis up = UpAxis::Y);
    /// With the nodes of `core`, whose geometry it shares.
    explicit Scene(const std::shared_ptr<const CoreScene>& core);
    static Result<Scene> create(UpAxis up, Allocator& allocator = defaultAllocator());
    static Result<Scene> create(const std::shared_ptr<const CoreScene>& core,
                                Allocator& allocator = defaultAllocator());

    /// Ids and Models go along with a move. A Scene that was moved from may only be assigned to or destroyed.
    Scene(Scene&& other) noexcept;
    Scene& operator=(Scene&& other) noexcept;
    ~Scene();

    [[nodiscard]] UpAxis upAxis() const noexcept;

    // A new node becomes the last child of its parent.

    Result<NodeId> addGroup(const NodeOptions& options = {});
    Result<NodeId> addMesh(GeometryId geometry, const NodeOptions& options = {});
    /// At least one level, finest first.
    Result<NodeId> addMesh(std::span<const DetailLevel> levels, const NodeOptions& options = {});
    /// Holds a new Model of the asset. If that has an assembly, its attachments become the node's children.
    Result<NodeId> addModel(const AssetData& asset, const NodeOptions& options = {});
    Result<NodeId> addLight(const Light& light, const NodeOptions& options = {});
    Result<NodeId> addCamera(const Camera& camera, const NodeOptions& options = {});
    Result<NodeId> addDummy(const Dummy& dummy, const NodeOptions& options = {});
    Result<NodeId> addRoom(const NodeOptions& options = {});
    Result<NodeId> addPortal(const Portal& portal, const NodeOptions& options = {});
    Result<NodeId> addGround(const GroundNode& ground, const NodeOptions& options = {});
    /// A group that holds all the nodes of `core`, in their own frame. They get GeometryIds of their own.
    Result<NodeId> addScene(const std::shared_ptr<const CoreScene>& core, const NodeOptions& options = {});

    /// Removes the node and all below it. A portal that led to a removed room becomes a group.
    Result<void> remove(NodeId node);
    /// Makes it the last child of `parent`, or the last root. Fails for a parent that is the node or lies below it, and
    /// with `keepWorld` for one that flattens space. If this moves the node, that counts as a teleport().
    Result<void> reparent(NodeId node, std::optional<NodeId> parent, const ReparentOptions& options = {});

    [[nodiscard]] std::size_t nodeCount() const noexcept;
    [[nodiscard]] bool contains(NodeId node) const noexcept;
    /// In tree order: each node, and then all that is below it.
    [[nodiscard]] std::vector<NodeId> nodes() const;
    /// With no parent, the roots.
    [[nodiscard]] Result<std::vector<NodeId>> children(std::optional<NodeId> parent) const;
    /// The first of that name in tree order, of all nodes or of those below one. It searches, so keep the id.
    [[nodiscard]] Result<NodeId> find(std::string_view name, std::optional<NodeId> below = {}) const;
    [[nodiscard]] Result<NodeInfo> info(NodeId node) const;

    /// Relative to the parent, or to the bone that the node hangs from. It may scale, mirror, shear or flatten.
    Result<void> setLocalTransform(NodeId node, const Matrix3x4& local);
    /// Sets the local transform that puts it there. Fails below a parent that flattens space.
    Result<void> setWorldTransform(NodeId node, const Matrix3x4& world);
    /// Puts the node there as setWorldTransform() does, but the cloth of every model at or below it comes along, and
    /// feels nothing of the move between the last update() and the next.
    Result<void> teleport(NodeId node, const Matrix3x4& world);
    /// What hangs from a bone follows the model's last pose.
    [[nodiscard]] Result<Matrix3x4> worldTransform(NodeId node) const;
    /// In world space, around the finest level of the meshes, and the models as they were last posed and queried.
    /// Hidden ones count too: all of them, or those at and below one node.
    [[nodiscard]] Bounds bounds() const noexcept;
    [[nodiscard]] Result<Bounds> bounds(NodeId node) const;

    Result<void> setName(NodeId node, std::string_view name);
    /// A hidden node and all below it are left out of queries, lights included. Hidden models are still updated.
    Result<void> setVisible(NodeId node, bool visible);
    /// Named values of your own, which are saved with the scene. Setting them replaces all that the node had.
    [[nodiscard]] Result<std::vector<UserValue>> userData(NodeId node) const;
    Result<void> setUserData(NodeId node, std::span<const UserValue> values);

    /// A mesh node's levels of detail: at least one, finest first.
    [[nodiscard]] Result<std::vector<DetailLevel>> levels(NodeId mesh) const;
    Result<void> setLevels(NodeId mesh, std::span<const DetailLevel> levels);
    /// Names a texture or a texture animation in the renderer's TextureCache, to show in place of the mesh's own. The
    /// name is looked up at each draw and never loaded; an empty or unknown one leaves the mesh's own.
    Result<void> setTexture(NodeId mesh, std::string_view texture);

    /// The Scene owns the Model, which stays at that address until its node is removed.
    [[nodiscard]] Result<Model*> model(NodeId node);
    [[nodiscard]] Result<const Model*> model(NodeId node) const;
    /// The parts that a model node wears, which update() and query() apply to its Model. It stays at that address until
    /// the node is removed. Fails if the node's asset has no assembly.
    [[nodiscard]] Result<Assembly*> assembly(NodeId node);
    /// The distances, nearest first and measured as for a DetailLevel, at which a model's LOD level steps evenly from 1
    /// down to 0. Beyond the last it is not drawn, unless that is 0. With none it is drawn at any distance.
    Result<void> setRadii(NodeId model, std::span<const float> radii);
    /// Chooses which of a model's parts get the node's world transform; at first both IK and cloth do. It is not saved.
    Result<void> setWorldSync(NodeId model, const WorldSync& sync);
    [[nodiscard]] Result<WorldSync> worldSync(NodeId model) const;

    /// Calls Model::update() of every model, so move nodes and set IK goals first. A model that you pose yourself must
    /// be posed after this.
    ///
    /// A model that has cloth, or has had an IK goal at any update, is first given its node's world transform, in place
    /// of any that you gave its ik() or cloth(). One that hangs from a bone is posed after the model that carries it.
    /// The transform loses any shear, and a flattened axis counts as being as long as the longest. Besides what
    /// ClothOptions::teleportDistance detects, a change of scale by over a tenth in one update is a teleport.
    Result<void> update(float seconds);

    // Lights, cameras, dummies and portals are in their node's space. Each call fails for a node of another kind.

    [[nodiscard]] Result<Light> light(NodeId node) const;
    Result<void> setLight(NodeId node, const Light& light);
    [[nodiscard]] Result<Camera> camera(NodeId node) const;
    Result<void> setCamera(NodeId node, const Camera& camera);
    [[nodiscard]] Result<Dummy> dummy(NodeId node) const;
    Result<void> setDummy(NodeId node, const Dummy& dummy);
    [[nodiscard]] Result<Portal> portal(NodeId node) const;
    Result<void> setPortal(NodeId node, const Portal& portal);
    /// The node's camera in world space, for query(). Scale moves it, but leaves its planes and angle as they are.
    [[nodiscard]] Result<Camera> worldCamera(NodeId node) const;

    /// Geometry for any number of mesh nodes to share. A built mesh or box is baked now, which allocates.
    Result<GeometryId> addGeometry(const SceneGeometry& source, std::string_view name = {});
    /// Every node that uses it follows. Other Scenes of the same CoreScene do not.
    Result<void> setGeometry(GeometryId geometry, const SceneGeometry& source);
    /// The first geometry of that name; fails with ErrorCode::NotFound if there is none.
    [[nodiscard]] Result<GeometryId> findGeometry(std::string_view name) const;
    /// Lets go of the geometry that no node uses, whose ids go stale, and gives its number.
    std::size_t removeUnusedGeometry() noexcept;

    /// These fail for geometry that is not a box. An edit bakes its mesh anew, with the same material.
    [[nodiscard]] Result<Box> box(GeometryId geometry) const;
    /// Stretches it about its centre until its bounds have that size, which must not be negative.
    Result<void> resizeBox(GeometryId geometry, const Vector3& size);
    /// The three faces that meet at that corner follow it.
    Result<void> moveBoxCorner(GeometryId geometry, std::size_t corner, const Vector3& position);

    /// The room of the nearest ground straight beneath a point in world space, at any depth; none without one.
    [[nodiscard]] std::optional<NodeId> findRoom(const Vector3& point) const noexcept;
    /// Fills the list with what the camera may see, each object at its level of detail. Models are set to theirs.
    Result<void> query(const Camera& camera, DrawList& list, const QueryOptions& options = {});

    /// Plain data again, with the nodes in tree order, for saveScene() or bake(). Of a model it keeps the asset, the
    /// radii and what it wears, but not what is playing.
    [[nodiscard]] SceneData toData() const;

private:
    explicit Scene(detail::Boxed<detail::SceneState> state) noexcept;

    mutable detail::Boxed<detail::SceneState> state_; // reading refreshes the cached world transforms
};

} // namespace sinew
