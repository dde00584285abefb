#include "scene/rooms.hpp"

#include <core/data/validate_common.hpp>
#include <core/scene/detail_levels.hpp>

namespace sinew {

using namespace detail;

class detail::SceneQuery {
public:
    SceneQuery(SceneState& state, const Camera& camera, DrawList& list, const QueryOptions& options)
        : state_(state), camera_(camera), list_(list), options_(options), view_(camera.view()),
          projection_(camera.projection()), frustum_(camera), portalFrustum_(frustum_) {}

    Result<void> run(NodeIndex givenRoom) {
        SINEW_TRY(reserve(list_.items_, list_.itemCount_, countOf(NodeKind::Mesh) + countOf(NodeKind::Model)));
        SINEW_TRY(reserve(list_.lights_, list_.lightCount_, countOf(NodeKind::Light)));
        SINEW_TRY(reserve(list_.rooms_, list_.roomCount_, countOf(NodeKind::Room)));
        list_.itemCount_ = list_.lightCount_ = list_.roomCount_ = 0;
        state_.checkAllAttachments();
        if (options_.portals) {
            list_.roomCount_ = findVisibleRooms(state_, camera_, givenRoom, list_.rooms_);
        }
        state_.forEach(NodeKind::Mesh, [&](NodeIndex node) { addMesh(node); });
        Result<void> result;
        state_.forEach(NodeKind::Model, [&](NodeIndex node) { result = result ? addModel(node) : result; });
        addLights();
        return result;
    }

private:
    [[nodiscard]] std::size_t countOf(NodeKind kind) const { return state_.countByKind[toIndex(kind)]; }

    template <typename T>
    Result<void> reserve(Buffer<T>& buffer, std::size_t& used, std::size_t count) {
        if (buffer.size() < count) {
            SINEW_TRY(allocate(buffer, *list_.allocator_, std::max(count, buffer.size() * 3 / 2), "a draw list"));
            used = 0;
        }
        return {};
    }

    /// Whether the node is shown, in a room that is in sight.
    bool isPotentiallyVisible(const SceneNode& node) {
        const NodeIndex zone = list_.roomCount_ > 0 ? node.zone : 0;
        if (node.shown && std::exchange(zone_, zone) != zone && zone != 0) {
            const ScreenRect part = visibleRectOf(state_, zone);
            zoneIsVisible_ = !part.isEmpty();
            portalFrustum_ = zoneIsVisible_ ? frustumThrough(view_, projection_, part) : portalFrustum_;
        }
        return node.shown && (zone == 0 || zoneIsVisible_);
    }

    /// The node was the last to pass isPotentiallyVisible().
    void addIfInView(const DrawItem& item) {
        if (frustum_.classify(item.bounds, item.world) != Containment::Outside &&
            (zone_ == 0 || portalFrustum_.classify(item.bounds, item.world) != Containment::Outside) &&
            isUsable(item.world)) {
            list_.items_[list_.itemCount_++] = item;
        }
    }

    template <typename Levels>
    [[nodiscard]] std::optional<std::uint32_t> levelOf(const Levels& levels, const SceneNode& node) const {
        if (!options_.lod || levels.empty() || radiusOf(levels[0]) == 0.0F) {
            return 0;
        }
        const Bounds finest = state_.localBounds(node);
        const Vector3 center = transformPoint(node.world, finest.empty() ? Vector3::Zero() : finest.center());
        return chooseLevel(levels, switchDistance(camera_.position, center));
    }

    void addMesh(NodeIndex index) {
        const SceneNode& node = state_.refreshed(index);
        const MeshContent& mesh = std::get<MeshContent>(node.content);
        const std::optional<std::uint32_t> level =
            isPotentiallyVisible(node) ? levelOf(mesh.levels, node) : std::nullopt;
        if (!level) {
            return;
        }
        const GeometryId id = mesh.levels[*level].geometry;
        const GeometrySlot& geometry = state_.geometries[decltype(state_.geometries)::indexOf(id)];
        addIfInView({.node = state_.nodes.idOf(index),
                     .world = node.world,
                     .bounds = geometry.currentBounds(),
                     .level = *level,
                     .core = geometry.asset.model != nullptr ? &geometry.asset.model : nullptr,
                     .mesh = geometry.mesh,
                     .host = geometry.host.get(),
                     .geometry = id,
                     .texture = mesh.texture.view()});
    }

    Result<void> addModel(NodeIndex index) {
        SceneNode& node = state_.refreshed(index);
        if (!isPotentiallyVisible(node) || !isUsable(node.world)) {
            return {};
        }
        SceneModel& own = *std::get<ModelContent>(node.content);
        Model& model = own.model;
        if (own.assembly) {
            SINEW_TRY(options_.lod ? own.assembly->apply(model, node.world, camera_.position)
                                   : own.assembly->apply(model));
        }
        const std::optional<std::uint32_t> level = levelOf(own.radii, node);
        if (!level) {
            return {};
        }
        if (own.radii.size() > 1) {
            SINEW_TRY(model.setLodLevel(1.0F - static_cast<float>(*level) / static_cast<float>(own.radii.size() - 1)));
        }
        addIfInView({.node = state_.nodes.idOf(index),
                     .world = node.world,
                     .bounds = model.bounds(),
                     .level = *level,
                     .model = &model});
        return {};
    }

    void addLights() {
        state_.forEach(NodeKind::Light, [&](NodeIndex index) {
            const SceneNode& node = state_.refreshed(index);
            Light light = std::get<Light>(node.content);
            light.position = transformPoint(node.world, light.position);
            light.direction = transformVector(node.world, light.direction).stableNormalized();
            light.radius = std::min(light.radius * node.world.leftCols<3>().colwise().norm().maxCoeff(), largestNumber);
            const bool shines = light.kind == LightKind::Point || light.direction != Vector3::Zero();
            if (node.shown && shines && isUsable(light.position) && isUsable(light.direction)) {
                list_.lights_[list_.lightCount_++] = light;
            }
        });
        const auto rank = [&](const Light& light) {
            return light.kind == LightKind::Point ? (light.position - camera_.position).squaredNorm() : -1.0F;
        };
        std::sort(list_.lights_.begin(), list_.lights_.begin() + list_.lightCount_,
                  [&](const Light& first, const Light& second) { return rank(first) < rank(second); });
    }

    SceneState& state_;
    const Camera& camera_;
    DrawList& list_;
    const QueryOptions& options_;
    Matrix3x4 view_;
    Matrix4 projection_;
    Frustum frustum_;
    // Of the last node's room or portal, since neighbours tend to share one.
    NodeIndex zone_ = 0;
    bool zoneIsVisible_ = false;
    Frustum portalFrustum_;
};

bool DrawItem::isMirrored(const MeshPart& part) const noexcept {
    return isMirror(world) != (model != nullptr && model->isMirrored(part));
}

Result<void> Scene::query(const Camera& camera, DrawList& list, const QueryOptions& options) {
    SINEW_TRY(validate(camera));
    if (options.room) {
        SINEW_TRY(state_->contentOf<RoomContent>(*options.room, "a room"));
    }
    return SceneQuery{*state_, camera, list, options}.run(*state_->indexOf(options.room));
}

} // namespace sinew
