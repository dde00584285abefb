#include "scene/state.hpp"

#include <core/data/validate_common.hpp>

// Scene::update(), which tells each model's IK and cloth where its node is.
namespace sinew {

using namespace detail;

namespace {

/// Below this scale a model has collapsed to a point, and a float can barely hold the determinant of its transform.
constexpr float smallestScale = 1e-9F;
/// An axis that is this much shorter than the longest is flattened.
constexpr float flattenedRatio = 1e-4F;
/// Cloth would feel a change of scale as a pull towards or away from the model's origin, so a sudden one is a teleport.
constexpr float largestScaleChange = 0.1F;

SceneModel& modelAt(SceneState& state, NodeIndex node) {
    return *std::get<ModelContent>(state.nodes[node].content);
}

/// The invertible Transform that IK and cloth need; none if the matrix collapses the model or has overflowed.
std::optional<Transform> invertiblePart(const Matrix3x4& matrix) {
    if (!isUsable(matrix)) {
        return std::nullopt;
    }
    Transform world = toTransform(matrix);
    const float longest = world.scale.cwiseAbs().maxCoeff();
    if (longest < smallestScale || !isUsable(world)) {
        return std::nullopt;
    }
    // A flattened model moves as a solid one would, and is flattened only when it is drawn.
    world.scale = (world.scale.array().abs() < flattenedRatio * longest).select(longest, world.scale);
    return world;
}

bool scaleJumped(const Vector3& before, const Vector3& after) {
    return ((after - before).array().abs() > largestScaleChange * before.array().abs()).any();
}

bool needsWorld(SceneModel& own) {
    const Model& model = own.model;
    own.usesIk = own.usesIk || !model.ik().empty();
    return (own.sync.ik && own.usesIk) || (own.sync.cloth && model.cloth() != nullptr);
}

// What decides a pose is kept in the cloth, so that snapshots have it; the IK's copy of the transform is not saved.
Result<void> passWorld(SceneModel& own, const Matrix3x4& matrix, bool teleported) {
    const std::optional<Transform> world = invertiblePart(matrix);
    SpringSystem* cloth = own.sync.cloth ? own.model.cloth() : nullptr;
    if (cloth != nullptr && !world) {
        cloth->forgetWorld();
    } else if (cloth != nullptr) {
        const Transform* last = cloth->givenWorld();
        const bool jumped = teleported || (last != nullptr && scaleJumped(last->scale, world->scale));
        SINEW_TRY(jumped ? cloth->teleport(*world) : cloth->setWorldTransform(*world));
    }
    if (world && own.sync.ik && own.usesIk) {
        own.model.ik().setHoldersWorld(world);
    }
    return {};
}

/// Lists `node` and the models whose bones carry it, outermost first, through SceneModel::nextInChain. It stops at one
/// that this update has listed before, so a whole update stays linear however deep the models are stacked.
NodeIndex listChainTo(SceneState& state, NodeIndex node) {
    NodeIndex first = 0;
    for (; node != 0; node = state.nodes[state.refreshed(node).attachment].parent) {
        SceneModel& own = modelAt(state, node);
        if (std::exchange(own.listedInFrame, state.frame) == state.frame) {
            break;
        }
        own.nextInChain = std::exchange(first, node);
    }
    return first;
}

} // namespace

Result<void> Scene::update(float seconds) {
    if (!std::isfinite(seconds)) {
        return badArgument("the time ", seconds, " is not finite");
    }
    SceneState& state = *state_;
    Result<void> result;
    const auto keepFirstError = [&](Result<void> step) {
        if (result && !step) {
            result = std::move(step);
        }
    };

    // A model with neither IK nor cloth has the same pose wherever it is, so those go first, in any order.
    bool anyDeferred = false;
    state.forEach(NodeKind::Model, [&](NodeIndex node) {
        SceneModel& own = modelAt(state, node);
        if (own.assembly) {
            keepFirstError(own.assembly->apply(own.model)); // so that a swapped part's mounts are in this pose
        }
        own.deferred = needsWorld(own);
        anyDeferred = anyDeferred || own.deferred;
        if (!own.deferred) {
            own.model.update(seconds);
        }
    });

    if (anyDeferred) {
        state.checkAllAttachments();
        state.forEach(NodeKind::Model, [&](NodeIndex last) {
            for (NodeIndex next = modelAt(state, last).deferred ? listChainTo(state, last) : 0; next != 0;) {
                SceneModel& own = modelAt(state, next);
                if (std::exchange(own.deferred, false)) {
                    const SceneNode& node = state.refreshed(next);
                    keepFirstError(passWorld(own, node.world, node.teleportFrame == state.frame));
                    own.model.update(seconds);
                    state.checkAttachmentsOf(next);
                }
                next = own.nextInChain;
            }
        });
    }
    ++state.frame;
    return result;
}

Result<void> Scene::teleport(NodeId node, const Matrix3x4& world) {
    SINEW_TRY(setWorldTransform(node, world));
    state_->markTeleported(*state_->indexOf(node));
    return {};
}

Result<WorldSync> Scene::worldSync(NodeId model) const {
    const Result<ModelContent*> held = state_->contentOf<ModelContent>(model, "a model");
    SINEW_TRY(held);
    return (**held)->sync;
}

Result<void> Scene::setWorldSync(NodeId model, const WorldSync& sync) {
    const Result<ModelContent*> held = state_->contentOf<ModelContent>(model, "a model");
    SINEW_TRY(held);
    SceneModel& own = ***held;
    if (!sync.ik) {
        own.model.ik().setHoldersWorld(std::nullopt);
    }
    if (SpringSystem* cloth = own.model.cloth(); cloth != nullptr && own.sync.cloth != sync.cloth) {
        SINEW_TRY(sync.cloth ? Result<void>{} : cloth->teleport({}));
        cloth->forgetWorld();
    }
    own.sync = sync;
    return {};
}

} // namespace sinew
