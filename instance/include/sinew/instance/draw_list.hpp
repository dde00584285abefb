#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/camera.hpp>
#include <sinew/core/ids.hpp>
#include <sinew/core/light.hpp>

#include <string_view>

namespace sinew {

class CoreModel;
class Model;
struct MeshPart;

namespace detail {
class SceneQuery;
} // namespace detail

/// A node of one Scene. It goes stale when the node is removed, and any other Scene refuses it; NodeId{} names none.
/// Its value differs from run to run, so save or send the node's name instead.
enum class NodeId : std::uint64_t {};
/// Geometry of one Scene, which any number of its nodes may share. It goes stale when the geometry is
/// removed, and any other Scene refuses it; GeometryId{} names none.
enum class GeometryId : std::uint64_t {};

/// Geometry that the program keeps and draws, such as a BufferGeometry. A Scene only culls it and passes it on.
class SINEW_API HostGeometry {
public:
    virtual ~HostGeometry() = default;

    /// As they are now, in its node's space. If they are empty it is not drawn.
    [[nodiscard]] virtual Bounds bounds() const noexcept = 0;
    /// An address that stands for the class, by which whoever draws a list knows its own geometry without RTTI.
    [[nodiscard]] virtual const void* kind() const noexcept = 0;
};

/// One object that may be in sight. Just one of `core`, `model` and `host` is set.
struct SINEW_API DrawItem {
    NodeId node{};
    Matrix3x4 world = Matrix3x4::Identity(); ///< From the node's space to the world.
    Bounds bounds;                           ///< In the node's space.
    std::uint32_t level = 0; ///< Of detail, from 0 for the finest. What follows is already that level's.

    const std::shared_ptr<const CoreModel>* core = nullptr; ///< The model that `mesh` belongs to. Draw it at rest.
    MeshId mesh{};
    const Model* model = nullptr;
    const HostGeometry* host = nullptr;

    GeometryId geometry{};    ///< That of the chosen level; GeometryId{} for a model.
    std::string_view texture; ///< The name of a texture to show in place of the mesh's own; empty for none.

    /// Whether the fronts of its triangles are their clockwise sides in the world: `world` mirrors them, or the pose
    /// does, but not both. `part` is one of the model's; without a model it is ignored.
    [[nodiscard]] bool isMirrored(const MeshPart& part) const noexcept;
};

/// What Scene::query() found. It points into the Scene, so draw it before the Scene is edited or queried again. Keep
/// it from frame to frame: it allocates only when the Scene has grown.
class DrawList {
public:
    explicit DrawList(Allocator& allocator = defaultAllocator()) noexcept : allocator_(&allocator) {}

    /// Mesh nodes and then models, each in the order that they were added.
    [[nodiscard]] std::span<const DrawItem> items() const noexcept { return used(items_, itemCount_); }
    /// All that are on, in world space. Directional ones come first and then the nearest, so a renderer that takes
    /// only a few can take the first.
    [[nodiscard]] std::span<const Light> lights() const noexcept { return used(lights_, lightCount_); }
    /// The rooms in sight, the camera's first. Empty if portals played no part.
    [[nodiscard]] std::span<const NodeId> rooms() const noexcept { return used(rooms_, roomCount_); }

private:
    friend class detail::SceneQuery;

    template <typename T>
    static std::span<const T> used(const detail::Buffer<T>& buffer, std::size_t count) noexcept {
        return {buffer.data(), (std::min)(count, buffer.size())}; // a list that was moved from keeps its counts
    }

    Allocator* allocator_;
    detail::Buffer<DrawItem> items_;
    detail::Buffer<Light> lights_;
    detail::Buffer<NodeId> rooms_;
    std::size_t itemCount_ = 0;
    std::size_t lightCount_ = 0;
    std::size_t roomCount_ = 0;
};

} // namespace sinew
