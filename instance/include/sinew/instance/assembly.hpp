#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/core_assembly.hpp>

namespace sinew {

class Model;

/// Which parts of a CoreAssembly one character wears, and at which level of detail. It changes only a Model's
/// attached meshes and the overrides of its mounts, so whatever is playing plays on. One Assembly may dress many
/// Models in turn.
class SINEW_API Assembly {
public:
    /// With the parts that are marked `fitted`. Fails if the table names a bone or mesh that its model lacks.
    static Result<Assembly> create(std::shared_ptr<const CoreAssembly> core, Allocator& allocator = defaultAllocator());

    [[nodiscard]] const CoreAssembly& core() const noexcept { return *core_; }
    /// The first part of that name whose file's path ends in `file`.
    [[nodiscard]] Result<PartId> findPart(std::string_view name, std::string_view file = {}) const;

    /// Takes the place of the part that its bone has. Like remove(), it fails only for an unknown part, and shows
    /// from the next apply().
    Result<void> fit(PartId part);
    Result<void> remove(PartId part);
    /// False for an unknown part.
    [[nodiscard]] bool isFitted(PartId part) const noexcept;
    /// Fitted, and held: a part that goes in a socket is hidden unless a part that is shown has that socket.
    [[nodiscard]] bool isShown(PartId part) const noexcept;

    /// Attaches the finest level of each part that is shown, and detaches the other parts' meshes. Mounts move at the
    /// model's next pose. Fails if the model is not of core().model, or of one that extends it.
    Result<void> apply(Model& model) const;
    /// Attaches each part that is shown at the level for its distance from `eye`, in the model's last pose, and
    /// detaches all other meshes of parts. `world` takes the model's space to the eye's. Allocates only the first time
    /// that it moves a mount.
    Result<void> apply(Model& model, const Matrix3x4& world, const Vector3& eye) const;

private:
    /// What is fitted to one bone.
    struct Slot {
        std::optional<PartId> part;
        bool needsSocket = false;
        bool held = false;
    };

    Assembly() = default;
    void findHeldParts() noexcept;
    Result<void> applyParts(Model& model, const Matrix3x4& world, const Vector3* eye) const;

    std::shared_ptr<const CoreAssembly> core_;
    detail::Buffer<Slot> slots_;
    detail::Buffer<std::size_t> pending_; // scratch of findHeldParts()
};

} // namespace sinew
