#include <sinew/physique/spring_system.hpp>

#include "cloth/checks.hpp"
#include "cloth/motion.hpp"
#include "cloth/solver.hpp"
#include "skin/skin_kernels.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew {

using namespace detail;

namespace {

constexpr float gravityPerSize = 9.81F / 1.8F;
/// Of collision, where the result can be seen.
constexpr int finalRounds = 4;
/// In steps. Rounding must not make 1/20 s fall just short of three steps of 1/60 s.
constexpr double stepTolerance = 1e-4;

Result<void> preparePiece(ClothPiece& piece, const BakedModel& model, const BakedSubmesh& submesh,
                          Allocator& allocator) {
    const std::array arrays{&piece.posed, &piece.lastPosed, &piece.points, &piece.lastPoints, &piece.shown};
    const std::size_t vertices = submesh.source.size();
    SINEW_TRY(allocate(piece.memory, allocator, arrays.size() * vertices, "cloth", Vector4{Vector4::Zero()}));
    for (std::size_t array = 0; array < arrays.size(); ++array) {
        *arrays[array] = {&piece.memory[array * vertices], vertices};
    }
    SINEW_TRY(allocate(piece.weights, allocator, vertices, "cloth"));
    std::ranges::copy(submesh.clothWeights, piece.weights.begin());
    for (const ClothCopy& copy : submesh.clothCopies) {
        piece.weights[copy.copy] = 0.0F;
    }
    Result<ClothScale> scale = ClothScale::create(model, submesh, allocator);
    SINEW_TRY(scale);
    piece.scale = std::move(*scale);
    piece.submesh = &submesh;
    return {};
}

Result<void> allocatePieces(Buffer<ClothPiece>& pieces, const BakedModel& model, Allocator& allocator) {
    const auto isCloth = [](const BakedSubmesh& submesh) { return !submesh.springs.empty(); };
    std::size_t count = 0;
    for (const auto& mesh : model.meshes) {
        count += static_cast<std::size_t>(std::count_if(mesh->submeshes.begin(), mesh->submeshes.end(), isCloth));
    }
    SINEW_TRY(allocate(pieces, allocator, count, "cloth"));
    ClothPiece* piece = pieces.begin();
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        for (const BakedSubmesh& submesh : model.meshes[mesh]->submeshes) {
            if (isCloth(submesh)) {
                piece->mesh = static_cast<MeshId>(mesh);
                SINEW_TRY(preparePiece(*piece++, model, submesh, allocator));
            }
        }
    }
    return {};
}

float sizeOf(const CoreModel& core) {
    const Bounds bounds = core.restBounds();
    const float size = (bounds.max - bounds.min).maxCoeff();
    return size > 0.0F ? size : 1.0F;
}

/// Finds the bounds of what is shown, and stops a piece that is not finite.
void measure(ClothPiece& piece) {
    Vector4 low = Vector4::Constant(std::numeric_limits<float>::infinity());
    Vector4 high = -low;
    Vector4 magnitude = Vector4::Zero(); // a sum, which unlike a maximum keeps a NaN
    for (std::size_t vertex = 0; vertex < piece.shown.size(); ++vertex) {
        magnitude += piece.shown[vertex].cwiseAbs();
        if (piece.weights[vertex] > 0.0F) {
            low = low.cwiseMin(piece.shown[vertex]);
            high = high.cwiseMax(piece.shown[vertex]);
        }
    }
    piece.bounds = {low.head<3>(), high.head<3>()};
    piece.running = (magnitude.array() < maxClothCoordinate).all();
}

/// Puts the piece at rest where `posed` is.
void restart(ClothPiece& piece) {
    for (const std::span<Vector4> array : {piece.lastPosed, piece.points, piece.lastPoints, piece.shown}) {
        std::copy(piece.posed.begin(), piece.posed.end(), array.begin());
    }
    measure(piece);
}

bool pinsJumped(const ClothPiece& piece, float distance) {
    for (std::size_t vertex = 0; vertex < piece.posed.size(); ++vertex) {
        const Vector3 move = (piece.posed[vertex] - piece.lastPosed[vertex]).head<3>();
        if (piece.submesh->clothWeights[vertex] == 0.0F && orderedDot(move, move) > distance * distance) {
            return true;
        }
    }
    return false;
}

Segment transformed(const Matrix3x4& motion, const Segment& segment) {
    return {padded(transformPoint(motion, segment.start.head<3>())),
            padded(transformPoint(motion, segment.end.head<3>()))};
}

} // namespace

ClothOptions ClothOptions::cal3d() noexcept {
    return {.gravity = Vector3{0.0F, 0.0F, -98.1F},
            .wind = {0.0F, 0.5F, 0.0F},
            .teleportDistance = std::numeric_limits<float>::infinity()};
}

SpringSystem::SpringSystem() noexcept = default;
SpringSystem::SpringSystem(SpringSystem&& other) noexcept = default;
SpringSystem& SpringSystem::operator=(SpringSystem&& other) noexcept = default;
SpringSystem::~SpringSystem() = default;

Result<SpringSystem> SpringSystem::create(std::shared_ptr<const CoreModel> core, const ClothOptions& options,
                                          Allocator& allocator) {
    if (core == nullptr) {
        return badArgument("the core model is null");
    }
    SpringSystem system;
    SINEW_TRY(system.setOptions(options));
    SINEW_TRY(allocatePieces(system.pieces_, baked(*core), allocator));
    system.allocator_ = &allocator;
    system.size_ = sizeOf(*core);
    system.core_ = std::move(core);
    return system;
}

Result<void> SpringSystem::setCore(std::shared_ptr<const CoreModel> core) {
    SINEW_TRY(checkExtends(core.get(), *core_));
    Result<SpringSystem> prepared = create(std::move(core), {}, *allocator_);
    SINEW_TRY(prepared);
    adoptCore(*prepared);
    return {};
}

void SpringSystem::adoptCore(SpringSystem& prepared) noexcept {
    std::move(pieces_.begin(), pieces_.end(), prepared.pieces_.begin()); // the models share those meshes
    pieces_ = std::move(prepared.pieces_);
    size_ = prepared.size_;
    core_ = prepared.core_;
}

Result<void> SpringSystem::setOptions(const ClothOptions& options) {
    SINEW_TRY(checkClothOptions(options));
    if (options.stepSeconds != options_.stepSeconds) {
        // Speed is stored as the distance that one step covers.
        const float ratio = options.stepSeconds / options_.stepSeconds;
        for (ClothPiece& piece : pieces_) {
            for (std::size_t vertex = 0; vertex < piece.points.size(); ++vertex) {
                piece.lastPoints[vertex] = stepBack(piece.points[vertex], piece.lastPoints[vertex], ratio);
            }
        }
        secondsSinceStep_ = std::fmod(secondsSinceStep_, double{options.stepSeconds});
    }
    options_ = options;
    return {};
}

Result<void> SpringSystem::setColliders(std::span<const ClothCollider> colliders) {
    for (std::size_t index = 0; index < colliders.size(); ++index) {
        SINEW_TRY(checkCollider(colliders[index], index, core_->skeleton().boneCount()));
    }
    if (colliders.size() != colliders_.size()) {
        Buffer<MovingCapsule> capsules;
        SINEW_TRY(allocate(capsules, *allocator_, colliders.size(), "colliders"));
        SINEW_TRY(allocate(colliders_, *allocator_, colliders.size(), "colliders"));
        capsules_ = std::move(capsules);
        capsulesPlaced_ = false;
    }
    for (std::size_t index = 0; index < colliders.size(); ++index) {
        // One that moves to other bones does not sweep through the cloth on its way.
        capsulesPlaced_ = capsulesPlaced_ && colliders_[index].bone == colliders[index].bone &&
                          colliders_[index].endBone == colliders[index].endBone;
        colliders_[index] = colliders[index];
    }
    return {};
}

Result<void> SpringSystem::setWorldTransform(const Transform& world) {
    if (!world.translation.allFinite() || !world.rotation.coeffs().allFinite() || !world.scale.allFinite() ||
        (world.scale.array() == 0.0F).any()) {
        return badArgument("the world transform must be finite, with no scale of 0");
    }
    world_ = {world.translation, normalised(world.rotation), world.scale};
    if (!std::exchange(worldGiven_, true)) {
        lastWorld_ = world_;
    }
    return {};
}

Result<void> SpringSystem::teleport(const Transform& world) {
    SINEW_TRY(setWorldTransform(world));
    lastWorld_ = world_;
    return {};
}

void SpringSystem::reset(ClothStart start) noexcept {
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
        if (index == 0 || pieces_[index].mesh != pieces_[index - 1].mesh) {
            reset(pieces_[index].mesh, start);
        }
    }
    capsulesPlaced_ = false;
    secondsSinceStep_ = 0.0;
    lastWorld_ = world_;
    lag_.reset();
}

void SpringSystem::reset(MeshId mesh, ClothStart start) noexcept {
    for (ClothPiece& piece : pieces_) {
        if (piece.mesh != mesh) {
            continue;
        }
        piece.running = false;
        if (start == ClothStart::BindPose) {
            for (std::size_t vertex = 0; vertex < piece.posed.size(); ++vertex) {
                piece.posed[vertex] =
                    padded(readVector(piece.submesh->blocks, laneOfVertex(vertex, piece.posed.size())));
            }
            restart(piece);
        }
    }
}

float SpringSystem::teleportDistance() const noexcept {
    return options_.teleportDistance.value_or(size_);
}

bool SpringSystem::worldJumped() const noexcept {
    if (isSameTransform(world_, lastWorld_)) {
        return false;
    }
    constexpr float cosineOfEighthTurn = 0.70710678F; // a quaternion holds half the angle
    const float limit = teleportDistance();
    const Vector3 move = transformVector(directionsToModel(world_), world_.translation - lastWorld_.translation);
    const bool mirrored = (world_.scale.cwiseProduct(lastWorld_.scale).array() < 0.0F).any();
    const bool spun = std::abs(orderedDot(world_.rotation, lastWorld_.rotation)) < cosineOfEighthTurn;
    return mirrored || (std::isfinite(limit) && (spun || !(orderedDot(move, move) <= limit * limit)));
}

Result<void> SpringSystem::update(float seconds, const Physique& physique, const Deformation& deformation,
                                  std::span<const Matrix3x4> bones) {
    SINEW_TRY(checkSameCore(physique, *core_));
    SINEW_TRY(checkRoom("the list of bones", bones.size(), colliders_.empty() ? 0 : core_->skeleton().boneCount()));
    // Nothing reads `posed` between updates, so a failure here leaves no trace.
    for (ClothPiece& piece : pieces_) {
        if (physique.isAttached(piece.mesh)) {
            SINEW_TRY(skin(*core_, *piece.submesh, deformation,
                           {.positions = {piece.posed.data(), sizeof(Vector4), piece.posed.size()}}));
        }
    }
    for (ClothPiece& piece : pieces_) {
        if (!physique.isAttached(piece.mesh)) {
            piece.running = false;
        } else if (!piece.running || pinsJumped(piece, teleportDistance())) {
            restart(piece);
        }
        if (piece.running) {
            piece.links = piece.scale.scaledLinks(*piece.submesh, deformation.palette);
        }
    }
    placeColliders(bones);
    if (std::isfinite(seconds) && seconds != 0.0F) {
        takeSteps(std::abs(seconds));
    }
    lastWorld_ = world_;
    show();
    return {};
}

void SpringSystem::placeColliders(std::span<const Matrix3x4> bones) noexcept {
    for (std::size_t index = 0; index < colliders_.size(); ++index) {
        const ClothCollider& collider = colliders_[index];
        const Vector4 start = padded(transformPoint(bones[toIndex(collider.bone)], collider.offset));
        const Segment axis{start, collider.endBone
                                      ? padded(transformPoint(bones[toIndex(*collider.endBone)], collider.endOffset))
                                      : start};
        MovingCapsule& capsule = capsules_[index];
        const Vector3 move = (axis.start - capsule.posed.start).head<3>();
        const bool continues = capsulesPlaced_ && orderedDot(move, move) <= teleportDistance() * teleportDistance();
        const float radius =
            collider.radius * radiusScale(*baked(*core_).rig, collider.bone, bones[toIndex(collider.bone)]);
        capsule = {axis, continues ? capsule.posed : axis, continues ? capsule.stepped : axis, {}, radius};
    }
    capsulesPlaced_ = true;
}

void SpringSystem::takeSteps(double seconds) noexcept {
    const double step = options_.stepSeconds;
    const double kept = std::min(seconds, step * options_.maxSteps);
    // The character comes along unfelt for the time that is dropped, so that it does not seem to move faster.
    Transform from = worldJumped() ? world_ : lastWorld_;
    if (kept < seconds) {
        from = transformBetween(from, world_, static_cast<float>(1.0 - kept / seconds));
    }
    const double total = secondsSinceStep_ + kept;
    const auto steps = std::min(options_.maxSteps, static_cast<std::uint32_t>(total / step + stepTolerance));
    Transform reached = from;
    for (std::uint32_t taken = 1; taken <= steps; ++taken) {
        const auto shareLeft = static_cast<float>(std::clamp((total - taken * step) / kept, 0.0, 1.0));
        const Transform world = transformBetween(from, world_, 1.0F - shareLeft);
        addMotion(lag_, std::exchange(reached, world), world);
        takeStep(shareLeft, world);
        lag_.reset();
    }
    addMotion(lag_, reached, world_);
    secondsSinceStep_ = std::clamp(total - steps * step, 0.0, step);
}

void SpringSystem::takeStep(float shareLeft, const Transform& world) noexcept {
    const Matrix3x4 toModel = worldGiven_ ? directionsToModel(world) : Matrix3x4::Identity();
    const Vector3 down = core_->upAxis() == UpAxis::Z ? -Vector3::UnitZ() : -Vector3::UnitY();
    const StepForces forces{
        padded(options_.gravity ? transformVector(toModel, *options_.gravity) : gravityPerSize * size_ * down),
        padded(transformVector(toModel, options_.wind)), 1.0F - options_.damping,
        options_.stepSeconds * options_.stepSeconds};
    const Matrix3x4 motion = lag_ ? scaledByInertia(*lag_, options_.inertia) : Matrix3x4::Identity();
    for (MovingCapsule& capsule : capsules_) {
        capsule.lastStepped = lag_ ? transformed(motion, capsule.stepped) : capsule.stepped;
        capsule.stepped = {stepBack(capsule.posed.start, capsule.lastPosed.start, shareLeft),
                           stepBack(capsule.posed.end, capsule.lastPosed.end, shareLeft)};
    }
    for (ClothPiece& piece : pieces_) {
        if (!piece.running) {
            continue;
        }
        if (lag_) {
            transformFreePoints(piece, motion, piece.points);
            transformFreePoints(piece, motion, piece.lastPoints);
        }
        integrate(piece, forces, shareLeft);
    }
    for (std::uint32_t pass = 0; pass < options_.passes; ++pass) {
        relax(pieces_);
        for (ClothPiece& piece : pieces_) {
            collide(piece, capsules_, Moment::Stepped, pass + 1 == options_.passes ? finalRounds : 1);
        }
    }
}

// Between steps the cloth coasts on at its last speed. Blending the last two steps instead would show it a step
// behind the body that it hangs from.
void SpringSystem::show() noexcept {
    const auto ahead = static_cast<float>(secondsSinceStep_ / options_.stepSeconds);
    for (ClothPiece& piece : pieces_) {
        if (!piece.running) {
            continue;
        }
        for (std::size_t vertex = 0; vertex < piece.shown.size(); ++vertex) {
            piece.shown[vertex] = piece.weights[vertex] > 0.0F
                                      ? stepBack(piece.points[vertex], piece.lastPoints[vertex], -ahead)
                                      : piece.posed[vertex];
        }
        if (lag_) {
            transformFreePoints(piece, scaledByInertia(*lag_, options_.inertia), piece.shown);
        }
        if (ahead > stepTolerance) {
            collide(piece, capsules_, Moment::Shown, finalRounds);
        }
        for (const auto& [copy, original] : piece.submesh->clothCopies) {
            piece.shown[copy] = piece.shown[original];
        }
        measure(piece);
        if (!piece.running) {
            restart(piece);
        }
        std::swap(piece.posed, piece.lastPosed);
    }
}

Bounds SpringSystem::bounds() const noexcept {
    Bounds all;
    for (const ClothPiece& piece : pieces_) {
        if (piece.running) {
            all.merge(piece.bounds);
        }
    }
    return all;
}

} // namespace sinew
