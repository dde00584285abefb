#include <sinew/instance/assembly.hpp>

#include <core/baked/model.hpp>
#include <core/data/validate_common.hpp>
#include <core/scene/detail_levels.hpp>
#include <core/scene/validate_scene.hpp>
#include <sinew/instance/model.hpp>

namespace sinew {

using namespace detail;

namespace {

Result<void> checkPart(const PartData& part, const CoreModel& model) {
    const std::size_t bones = model.skeleton().boneCount();
    SINEW_TRY(checkId("bone", part.bone, bones));
    for (const PartLevel& level : part.levels) {
        SINEW_TRY(checkId("mesh", level.mesh, model.meshCount()));
        SINEW_TRY(checkSwitchRadius(level.radius));
    }
    for (const PartSocket& socket : part.sockets) {
        SINEW_TRY(checkId("bone", socket.child, bones));
        SINEW_TRY(checkId("bone", socket.mount.value_or(socket.child), bones));
        SINEW_TRY(isUsable(socket.transform) ? Result<void>{} : badArgument("a socket's transform is not finite"));
    }
    return {};
}

Result<void> placeMounts(const PartData& part, Model& model) {
    for (const PartSocket& socket : part.sockets) {
        if (const Transform& place = socket.transform; socket.mount) {
            SINEW_TRY(model.overrides().set(*socket.mount, {place.translation, place.rotation, place.scale}));
        }
    }
    return {};
}

} // namespace

Result<Assembly> Assembly::create(std::shared_ptr<const CoreAssembly> core, Allocator& allocator) {
    if (core == nullptr || core->model == nullptr) {
        return badArgument("the assembly or its model is null");
    }
    Assembly assembly;
    SINEW_TRY(allocate(assembly.slots_, allocator, core->model->skeleton().boneCount(), "an assembly"));
    SINEW_TRY(allocate(assembly.pending_, allocator, assembly.slots_.size(), "an assembly"));
    for (std::size_t index = 0; index < core->parts.size(); ++index) {
        const PartData& part = core->parts[index];
        SINEW_TRY(within(checkPart(part, *core->model), "part ", index));
        if (part.fitted) {
            assembly.slots_[toIndex(part.bone)].part = static_cast<PartId>(index);
        }
        for (const PartSocket& socket : part.sockets) {
            assembly.slots_[toIndex(socket.child)].needsSocket = true;
        }
    }
    assembly.core_ = std::move(core);
    assembly.findHeldParts();
    return assembly;
}

Result<PartId> Assembly::findPart(std::string_view name, std::string_view file) const {
    for (std::size_t index = 0; index < core_->parts.size(); ++index) {
        if (core_->parts[index].name == name && core_->parts[index].file.ends_with(file)) {
            return static_cast<PartId>(index);
        }
    }
    return makeError(ErrorCode::NotFound, "no part", file.empty() ? "" : " of ", file, " is named \"", name, "\"");
}

Result<void> Assembly::fit(PartId part) {
    SINEW_TRY(checkId("part", part, core_->parts.size()));
    slots_[toIndex(core_->parts[toIndex(part)].bone)].part = part;
    findHeldParts();
    return {};
}

Result<void> Assembly::remove(PartId part) {
    SINEW_TRY(checkId("part", part, core_->parts.size()));
    if (isFitted(part)) {
        slots_[toIndex(core_->parts[toIndex(part)].bone)].part.reset();
        findHeldParts();
    }
    return {};
}

bool Assembly::isFitted(PartId part) const noexcept {
    return toIndex(part) < core_->parts.size() && slots_[toIndex(core_->parts[toIndex(part)].bone)].part == part;
}

bool Assembly::isShown(PartId part) const noexcept {
    return isFitted(part) && slots_[toIndex(core_->parts[toIndex(part)].bone)].held;
}

void Assembly::findHeldParts() noexcept {
    std::size_t count = 0;
    for (std::size_t bone = 0; bone < slots_.size(); ++bone) {
        slots_[bone].held = !slots_[bone].needsSocket;
        if (slots_[bone].held) {
            pending_[count++] = bone;
        }
    }
    while (count > 0) {
        const std::optional<PartId> part = slots_[pending_[--count]].part;
        if (!part) {
            continue;
        }
        for (const PartSocket& socket : core_->parts[toIndex(*part)].sockets) {
            if (!std::exchange(slots_[toIndex(socket.child)].held, true)) {
                pending_[count++] = toIndex(socket.child);
            }
        }
    }
}

Result<void> Assembly::apply(Model& model) const {
    return applyParts(model, Matrix3x4::Identity(), nullptr);
}

Result<void> Assembly::apply(Model& model, const Matrix3x4& world, const Vector3& eye) const {
    if (!isUsable(world) || !isUsable(eye)) {
        return badArgument("the world matrix or the eye is not finite");
    }
    return applyParts(model, world, &eye);
}

Result<void> Assembly::applyParts(Model& model, const Matrix3x4& world, const Vector3* eye) const {
    if (&model.core() != core_->model.get() && !extends(baked(model.core()), baked(*core_->model))) {
        return badArgument("the model is not that of the assembly");
    }
    for (std::size_t index = 0; index < core_->parts.size(); ++index) {
        const PartData& part = core_->parts[index];
        std::optional<std::uint32_t> chosen;
        if (isShown(static_cast<PartId>(index))) {
            SINEW_TRY(placeMounts(part, model));
            const Vector3 center = transformPoint(model.skeleton().modelTransform(part.bone), part.center);
            chosen = eye != nullptr ? chooseLevel(part.levels, switchDistance(*eye, transformPoint(world, center))) : 0;
        }
        for (std::uint32_t level = 0; level < part.levels.size(); ++level) {
            const MeshId mesh = part.levels[level].mesh;
            SINEW_TRY(level == chosen ? model.attachMesh(mesh) : model.detachMesh(mesh));
        }
    }
    return {};
}

} // namespace sinew
