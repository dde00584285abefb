#pragma once

#include <core/base/memory.hpp>
#include <mixer/snapshot.hpp>
#include <sinew/physique/spring_system.hpp>

namespace sinew::detail {

/// Cloth runs forward, whichever way the clips do.
inline float clothSecondsOf(float seconds) {
    return std::isfinite(seconds) ? std::abs(seconds) : 0.0F;
}

/// The cloth of a Model or of a Crowd's member. It lies beside the Animator and not in it, since it needs the meshes.
struct Cloth {
    explicit Cloth(SpringSystem made) noexcept : springs(std::move(made)) {}

    void advance(float seconds) noexcept { secondsDue += clothSecondsOf(seconds); }
    Result<void> simulate(const Physique& physique, const Deformation& deformation, std::span<const Matrix3x4> bones) {
        return springs.update(std::exchange(secondsDue, 0.0F), physique, deformation, bones);
    }

    SpringSystem springs;
    float secondsDue = 0.0F;
};

/// Makes the cloth, or changes the options of that which is there.
Result<void> enableCloth(Boxed<Cloth>& cloth, const std::shared_ptr<const CoreModel>& core, const ClothOptions& options,
                         Allocator& allocator);

/// `cloth` may be null.
void saveCloth(const Cloth* cloth, StateWriter& out) noexcept;
/// `fresh` holds new cloth from the run that checks to the one that commits.
Result<void> restoreCloth(Boxed<Cloth>& cloth, Boxed<Cloth>& fresh, const std::shared_ptr<const CoreModel>& core,
                          Allocator& allocator, StateReader& in);
/// The same from its section. Without one, there is no cloth afterwards.
Result<void> restoreCloth(Boxed<Cloth>& cloth, Boxed<Cloth>& fresh, const std::shared_ptr<const CoreModel>& core,
                          Allocator& allocator, SectionReader& in);

} // namespace sinew::detail
