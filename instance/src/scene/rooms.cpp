#include "scene/rooms.hpp"

namespace sinew {

using namespace detail;

namespace {

/// How far a triangle lies beneath the origin; negative if it does not. `up` is the index of that axis.
double depthBelow(const std::array<Eigen::Vector3d, 3>& corners, int up) {
    const int first = (up + 1) % 3;
    const int second = (up + 2) % 3;
    Eigen::Vector3d areas;
    for (int corner = 0; corner < 3; ++corner) {
        const Eigen::Vector3d& from = corners[(corner + 1) % 3];
        const Eigen::Vector3d& to = corners[(corner + 2) % 3];
        areas[corner] = from[first] * to[second] - from[second] * to[first];
    }
    // Neighbours work out a shared edge from the same numbers, so no point falls between them.
    if ((areas.minCoeff() < 0.0 && areas.maxCoeff() > 0.0) || areas.sum() == 0.0) {
        return -1.0;
    }
    return -(areas[0] * corners[0][up] + areas[1] * corners[1][up] + areas[2] * corners[2][up]) / areas.sum();
}

bool mayLieBeneath(Bounds box, const Vector3& point, int up) {
    box.max[up] = std::numeric_limits<float>::infinity();
    return (box.min.array() <= point.array()).all() && (point.array() <= box.max.array()).all();
}

RoomContent& roomOf(SceneState& state, NodeIndex room) {
    return std::get<RoomContent>(state.nodes[room].content);
}

NodeIndex sideOf(const Portal& portal, std::size_t side) {
    return decltype(SceneState::nodes)::indexOf(portal.rooms[side]);
}

class PortalProjector {
public:
    explicit PortalProjector(const Camera& camera) : camera_(camera), view_(camera.view()) {
        const Matrix4 projection = camera.projection();
        focalLengths_ = {projection(0, 0), projection(1, 1)};
        nearCornerDistance_ = camera.nearPlane * focalLengths_.cwiseInverse().homogeneous().norm();
    }

    /// The part of the screen that a portal covers.
    [[nodiscard]] ScreenRect cover(const Portal& portal, const Matrix3x4& world) const {
        Bounds box;
        std::array<Vector3, 4> inView;
        for (std::size_t corner = 0; corner < inView.size(); ++corner) {
            const Vector3 placed = transformPoint(world, portal.corners[corner]);
            box.extend(placed);
            inView[corner] = transformPoint(view_, placed);
        }
        // In a doorway the near plane may cut the portal, and the grounds may not meet exactly in its plane.
        const float margin = std::max(nearCornerDistance_, 0.1F * (box.max - box.min).norm());
        if ((box.min - camera_.position).cwiseMax(camera_.position - box.max).maxCoeff() <= margin) {
            return wholeScreen();
        }
        // What is nearer than the near plane and yet in view lies within that margin, so it can be cut off.
        ScreenRect covered;
        bool inRange = false;
        for (std::size_t corner = 0; corner < inView.size(); ++corner) {
            const Vector3& from = inView[corner];
            const Vector3& to = inView[(corner + 1) % inView.size()];
            const float depth = -from.z() - camera_.nearPlane;
            const float nextDepth = -to.z() - camera_.nearPlane;
            inRange = inRange || -from.z() <= camera_.farPlane;
            if (depth >= 0.0F) {
                covered.extend(focalLengths_.cwiseProduct(from.head<2>()) / -from.z());
            }
            if ((depth < 0.0F) != (nextDepth < 0.0F)) {
                const Vector3 cut = from + (to - from) * (depth / (depth - nextDepth));
                covered.extend(focalLengths_.cwiseProduct(cut.head<2>()) / camera_.nearPlane);
            }
        }
        return inRange ? covered : ScreenRect{};
    }

    /// Twice as far out, since a ground ends in the middle of its wall.
    [[nodiscard]] std::array<Vector3, 4> beyondNearCorners() const {
        const Matrix3x4 toWorld = toMatrix({camera_.position, camera_.orientation});
        const auto at = [&](float x, float y) {
            return transformPoint(toWorld, 2.0F * camera_.nearPlane *
                                               Vector3{x / focalLengths_.x(), y / focalLengths_.y(), -1.0F});
        };
        return {at(-1.0F, -1.0F), at(1.0F, -1.0F), at(-1.0F, 1.0F), at(1.0F, 1.0F)};
    }

    static ScreenRect wholeScreen() { return {Vector2::Constant(-1.0F), Vector2::Constant(1.0F)}; }

private:
    const Camera& camera_;
    Matrix3x4 view_;
    Vector2 focalLengths_;
    float nearCornerDistance_ = 0.0F; // from the eye to a corner of the near plane
};

void linkPortalsToRooms(SceneState& state) {
    state.forEach(NodeKind::Room, [&](NodeIndex room) { roomOf(state, room) = {}; });
    state.forEach(NodeKind::Portal, [&](NodeIndex node) {
        PortalContent& own = std::get<PortalContent>(state.nodes[node].content);
        for (std::size_t side = 0; side < 2 && own.portal.open; ++side) {
            own.nextOfRoom[side] = std::exchange(roomOf(state, sideOf(own.portal, side)).firstPortal, node);
        }
    });
}

/// 0 if no ground of a room lies beneath the point.
NodeIndex roomAt(SceneState& state, const Vector3& point) noexcept {
    const int up = state.up == UpAxis::Z ? 2 : 1;
    NodeIndex found = 0;
    double nearest = std::numeric_limits<double>::infinity();
    state.forEach(NodeKind::Ground, [&](NodeIndex index) {
        const SceneNode& node = state.refreshed(index);
        const BakedGround& ground = std::get<BakedGround>(node.content);
        if (state.nodes[node.zone].kind() != NodeKind::Room ||
            !mayLieBeneath(transformBounds(node.world, ground.bounds), point, up)) {
            return;
        }
        const auto corner = [&](std::size_t at) -> Eigen::Vector3d {
            return (transformPoint(node.world, ground.positions[ground.indices[at]]) - point).cast<double>();
        };
        for (std::size_t at = 0; at < ground.indices.size(); at += 3) {
            if (const double drop = depthBelow({corner(at), corner(at + 1), corner(at + 2)}, up);
                drop >= 0.0 && drop < nearest) {
                nearest = drop;
                found = node.zone;
            }
        }
    });
    return found;
}

} // namespace

// Each room keeps one rectangle round all the ways that it is seen by. It is visited again only if that grows, and the
// edges come from the portals' own, so cycles end and no path is followed one by one.
std::size_t detail::findVisibleRooms(SceneState& state, const Camera& camera, NodeIndex givenRoom,
                                     std::span<NodeId> rooms) noexcept {
    const NodeIndex start = givenRoom != 0 ? givenRoom : roomAt(state, camera.position);
    if (start == 0) {
        return 0;
    }
    linkPortalsToRooms(state);
    const PortalProjector projector{camera};
    std::size_t count = 0;
    NodeList pending;
    const auto visit = [&](NodeIndex index, const ScreenRect& part) {
        RoomContent& room = roomOf(state, index);
        if (!(part.sizes().minCoeff() > 0.0F) || room.visibleRect.contains(part)) {
            return;
        }
        if (room.visibleRect.isEmpty()) {
            rooms[count++] = state.nodes.idOf(index);
        }
        room.visibleRect.extend(part);
        if (!std::exchange(room.pending, true)) {
            (pending.first != 0 ? roomOf(state, pending.last).nextPending : pending.first) = index;
            pending.last = index;
        }
    };
    visit(start, PortalProjector::wholeScreen());
    // A near plane that pokes through a wall shows the room behind it.
    for (const Vector3& point : projector.beyondNearCorners()) {
        if (const NodeIndex room = givenRoom == 0 ? roomAt(state, point) : 0; room != 0) {
            visit(room, PortalProjector::wholeScreen());
        }
    }
    while (pending.first != 0) {
        const NodeIndex index = pending.first;
        RoomContent& room = roomOf(state, index);
        pending.first = std::exchange(room.nextPending, 0);
        room.pending = false;
        for (NodeIndex next = room.firstPortal; next != 0;) {
            const SceneNode& node = state.refreshed(next);
            const PortalContent& own = std::get<PortalContent>(node.content);
            const std::size_t side = sideOf(own.portal, 0) == index ? 0 : 1;
            visit(sideOf(own.portal, 1 - side), room.visibleRect.intersection(projector.cover(own.portal, node.world)));
            next = own.nextOfRoom[side];
        }
    }
    return count;
}

ScreenRect detail::visibleRectOf(const SceneState& state, NodeIndex zone) noexcept {
    const auto partOf = [&](NodeIndex room) { return std::get<RoomContent>(state.nodes[room].content).visibleRect; };
    const auto* door = std::get_if<PortalContent>(&state.nodes[zone].content);
    return door != nullptr ? partOf(sideOf(door->portal, 0)).merged(partOf(sideOf(door->portal, 1))) : partOf(zone);
}

Frustum detail::frustumThrough(const Matrix3x4& view, const Matrix4& projection, const ScreenRect& part) noexcept {
    Matrix4 toClip;
    toClip.row(3) = -view.row(2);
    for (int axis = 0; axis < 2; ++axis) {
        // A little wider, for rounding and for the pixels that an edge only touches.
        const float half = 0.5F * part.sizes()[axis] + 1e-3F;
        toClip.row(axis) = (projection(axis, axis) * view.row(axis) - part.center()[axis] * toClip.row(3)) / half;
    }
    toClip.row(2).setZero();
    return Frustum{toClip};
}

std::optional<NodeId> Scene::findRoom(const Vector3& point) const noexcept {
    state_->checkAllAttachments();
    const NodeIndex room = roomAt(*state_, point);
    return room != 0 ? std::optional{state_->nodes.idOf(room)} : std::nullopt;
}

} // namespace sinew
