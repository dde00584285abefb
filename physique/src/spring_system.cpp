#include <sinew/physique/spring_system.hpp>

#include "cloth_checks.hpp"
#include "cloth_motion.hpp"
#include "cloth_solver.hpp"
#include "lod.hpp"
#include "ordered_math.hpp"
#include "skin_kernels.hpp"

namespace sinew {

using namespace detail;

namespace {

constexpr float gravityPerSize = 9.81F / 1.8F;
/// Of collision, where the result can be seen.
constexpr int finalRounds = 4;
/// In steps. Rounding must not make 1/20 s fall just short of three steps of 1/60 s.
constexpr double stepSlack = 1e-4;

Result<void> checkCore(const Physique& physique, const CoreModel& core) {
    if (&physique.core() != &core) {
        return badArgument("the physique and the spring system have different core models");
    }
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
            if (!isCloth(submesh)) {
                continue;
            }
            const std::array arrays{&piece->posed, &piece->lastPosed, &piece->points, &piece->lastPoints,
                                    &piece->shown};
            const std::size_t vertices = submesh.source.size();
            SINEW_TRY(allocate(piece->memory, allocator, arrays.size() * vertices, "cloth", Vector4{Vector4::Zero()}));
            for (std::size_t array = 0; array < arrays.size(); ++array) {
                *arrays[array] = {&piece->memory[array * vertices], vertices};
            }
            piece->mesh = static_cast<MeshId>(mesh);
            piece->submesh = &submesh;
            ++piece;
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
        if (piece.submesh->clothWeights[vertex] > 0.0F) {
            low = low.cwiseMin(piece.shown[vertex]);
            high = high.cwiseMax(piece.shown[vertex]);
        }
    }
    piece.bounds = {low.head<3>(), high.head<3>()};
    piece.running = (magnitude.array() < farthestCloth).all();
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

/// The stream comes by value, so that the compiler need not fear that the stores change it.
void write(const ClothPiece& piece, const VertexStream positions, std::size_t firstVertex, std::size_t count) {
    if (!piece.running || positions.data == nullptr) {
        return;
    }
    const std::span<const float> weights = piece.submesh->clothWeights;
    const std::span<const Vector4> shown = piece.shown;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        if (weights[vertex] > 0.0F) {
            std::memcpy(elementOf(positions, firstVertex + vertex), shown[vertex].data(), sizeof(Vector3));
        }
    }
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
    Buffer<ClothPiece> pieces;
    SINEW_TRY(allocatePieces(pieces, baked(*core), *allocator_));
    std::move(pieces_.begin(), pieces_.end(), pieces.begin()); // the models share those meshes
    pieces_ = std::move(pieces);
    size_ = sizeOf(*core);
    core_ = std::move(core);
    return {};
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
    if (isSamePlace(world_, lastWorld_)) {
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
    SINEW_TRY(checkCore(physique, *core_));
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
        capsule = {axis, continues ? capsule.posed : axis, continues ? capsule.stepped : axis, {}, collider.radius};
    }
    capsulesPlaced_ = true;
}

void SpringSystem::takeSteps(double seconds) noexcept {
    const double step = options_.stepSeconds;
    const double kept = std::min(seconds, step * options_.maxSteps);
    // The character comes along unfelt for the time that is dropped, so that it does not seem to move faster.
    Transform from = worldJumped() ? world_ : lastWorld_;
    if (kept < seconds) {
        from = placeBetween(from, world_, static_cast<float>(1.0 - kept / seconds));
    }
    const double total = secondsSinceStep_ + kept;
    const auto steps = std::min(options_.maxSteps, static_cast<std::uint32_t>(total / step + stepSlack));
    Transform reached = from;
    for (std::uint32_t taken = 1; taken <= steps; ++taken) {
        const auto shareLeft = static_cast<float>(std::clamp((total - taken * step) / kept, 0.0, 1.0));
        const Transform world = placeBetween(from, world_, 1.0F - shareLeft);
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
    const Matrix3x4 motion = lag_ ? feltShare(*lag_, options_.inertia) : Matrix3x4::Identity();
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
            carry(*piece.submesh, motion, piece.points);
            carry(*piece.submesh, motion, piece.lastPoints);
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
        const SubmeshLayout& submesh = *piece.submesh;
        for (std::size_t vertex = 0; vertex < piece.shown.size(); ++vertex) {
            piece.shown[vertex] = submesh.clothWeights[vertex] > 0.0F
                                      ? stepBack(piece.points[vertex], piece.lastPoints[vertex], -ahead)
                                      : piece.posed[vertex];
        }
        if (lag_) {
            carry(submesh, feltShare(*lag_, options_.inertia), piece.shown);
        }
        if (ahead > stepSlack) {
            collide(piece, capsules_, Moment::Shown, finalRounds);
        }
        measure(piece);
        if (!piece.running) {
            restart(piece);
        }
        std::swap(piece.posed, piece.lastPosed);
    }
}

Result<void> SpringSystem::apply(const Physique& physique, const VertexStream& positions) const {
    SINEW_TRY(checkCore(physique, *core_));
    SINEW_TRY(checkStream("the stream of positions", positions, sizeof(Vector3), physique.vertexCount()));
    // Pieces are in the order of the meshes. This runs every frame, and parts() would cost several times as much.
    const ClothPiece* piece = pieces_.begin();
    std::size_t firstVertex = 0;
    for (std::size_t mesh = 0; piece != pieces_.end(); ++mesh) {
        const bool attached = physique.isAttached(static_cast<MeshId>(mesh));
        for (const BakedSubmesh& submesh : baked(*core_).meshes[mesh]->submeshes) {
            const std::size_t count = attached ? cutAt(submesh, physique.lodLevel()).vertexCount : 0;
            if (!submesh.springs.empty()) {
                write(*piece++, positions, firstVertex, count);
            }
            firstVertex += count;
        }
    }
    return {};
}

Result<void> SpringSystem::apply(const CoreSubmesh& submesh, const VertexStream& positions) const {
    SINEW_TRY(checkStream("the stream of positions", positions, sizeof(Vector3), submesh.vertexCount()));
    const ClothPiece* piece =
        std::find_if(pieces_.begin(), pieces_.end(), [&](const ClothPiece& one) { return one.submesh == &submesh; });
    if (piece != pieces_.end()) {
        write(*piece, positions, 0, submesh.vertexCount());
    } else if (submesh.springCount() > 0) {
        return badArgument("the submesh belongs to another model");
    }
    return {};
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
