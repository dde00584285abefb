#include "cloth/checks.hpp"
#include "cloth/solver.hpp"

#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>

namespace sinew {

using namespace detail;

namespace {

const auto visitOptions = [](auto& stream, auto& options) {
    stream(options.gravity, options.wind, options.inertia, options.damping, options.passes, options.stepSeconds,
           options.maxSteps, options.teleportDistance);
};
const auto visitCollider = [](auto& stream, auto& collider) {
    stream(collider.bone, collider.offset, collider.endBone, collider.endOffset, collider.radius);
};

/// What the next update reads. It fills `posed` anew.
template <typename Piece>
auto persistentArrays(Piece& piece) {
    return std::array{piece.lastPosed, piece.points, piece.lastPoints, piece.shown};
}

void savePiece(const ClothPiece& piece, StateWriter& out) {
    out(piece.running);
    if (!piece.running) {
        return;
    }
    out(piece.bounds.min, piece.bounds.max);
    // In the file's order and without copies, which does not depend on the baker.
    const std::span<const std::uint32_t> sources = piece.submesh->sourceVertices();
    for (const std::span<Vector4> array : persistentArrays(piece)) {
        const std::size_t start = out.size();
        const auto put = [&](std::size_t vertex) {
            out.overwrite(start + sizeof(Vector3) * sources[vertex], array[vertex].data(), sizeof(Vector3));
        };
        for (std::size_t vertex = 0; vertex < array.size(); ++vertex) {
            put(vertex);
        }
        for (const ClothCopy& copy : piece.submesh->clothCopies) {
            put(copy.original);
        }
        out.skip(sizeof(Vector3) * piece.submesh->sourceVertexCount());
    }
}

/// Cloth that is not finite starts again at its next update, so its points need no check.
Result<void> restorePiece(ClothPiece& piece, StateReader& in) {
    bool running = false;
    Bounds bounds;
    in(running);
    if (running) {
        in(bounds.min, bounds.max);
    }
    const std::span<const std::uint32_t> sources = piece.submesh->sourceVertices();
    for (const std::span<Vector4> array : persistentArrays(piece)) {
        const std::span<const std::byte> bytes =
            in.take(running ? sizeof(Vector3) * piece.submesh->sourceVertexCount() : 0);
        for (std::size_t vertex = 0; vertex < array.size() && running && in.commits(); ++vertex) {
            array[vertex].setZero();
            std::memcpy(array[vertex].data(), &bytes[sizeof(Vector3) * sources[vertex]], sizeof(Vector3));
        }
    }
    if (in.commits()) {
        piece.running = running;
        piece.bounds = bounds;
    }
    return bounds.min.hasNaN() || bounds.max.hasNaN() ? invalid("the cloth's bounds are not numbers") : Result<void>{};
}

} // namespace

void SpringSystem::prefetch() const noexcept {
    for (const ClothPiece& piece : pieces_) {
        prefetchBytes(piece.memory.data(), piece.memory.size() * sizeof(Vector4));
        prefetchBytes(piece.weights.data(), piece.weights.size() * sizeof(float));
    }
}

void SpringSystem::save(StateWriter& out) const noexcept {
    out(static_cast<std::uint32_t>(colliders_.size()));
    visitOptions(out, options_);
    out(capsulesPlaced_, secondsSinceStep_, worldGiven_, world_, lastWorld_, lag_);
    for (std::size_t index = 0; index < colliders_.size(); ++index) {
        const MovingCapsule& capsule = capsules_[index];
        visitCollider(out, colliders_[index]);
        out(capsule.posed.start, capsule.posed.end, capsule.stepped.start, capsule.stepped.end);
    }
    for (const ClothPiece& piece : pieces_) {
        savePiece(piece, out);
    }
}

Result<void> SpringSystem::restore(StateReader& in) {
    const std::uint32_t count = in.count(sizeof(Segment));
    if (in.commits() && count != colliders_.size()) {
        Buffer<MovingCapsule> capsules;
        SINEW_TRY(allocate(capsules, *allocator_, count, "colliders"));
        SINEW_TRY(allocate(colliders_, *allocator_, count, "colliders"));
        capsules_ = std::move(capsules);
    }
    SpringSystem unused;
    SpringSystem& own = in.commits() ? *this : unused;
    visitOptions(in, own.options_);
    in(own.capsulesPlaced_, own.secondsSinceStep_, own.worldGiven_, own.world_, own.lastWorld_, own.lag_);
    SINEW_TRY(checkClothOptions(own.options_));
    if (!(own.secondsSinceStep_ >= 0.0 && own.secondsSinceStep_ <= own.options_.stepSeconds) || !isUsable(own.world_) ||
        !isUsable(own.lastWorld_)) {
        return invalid("the cloth's clock or its place in the world cannot be as it says");
    }
    for (std::size_t index = 0; index < count; ++index) {
        ClothCollider collider;
        MovingCapsule capsule;
        visitCollider(in, collider);
        in(capsule.posed.start, capsule.posed.end, capsule.stepped.start, capsule.stepped.end);
        SINEW_TRY(checkCollider(collider, index, core_->skeleton().boneCount()));
        if (in.commits()) {
            colliders_[index] = collider;
            capsules_[index] = capsule;
        }
    }
    for (ClothPiece& piece : pieces_) {
        SINEW_TRY(restorePiece(piece, in));
    }
    return {};
}

} // namespace sinew
