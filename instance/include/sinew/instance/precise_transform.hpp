#pragma once

#include <sinew/core/pose.hpp>
#include <sinew/core/root_motion.hpp>

namespace sinew {

/// A character's place in the world, which adds up root motion without drift. Far from the origin a frame's step is
/// smaller than a float can tell, so this keeps what rounding leaves out of the position and the heading. It is a plain
/// value: to roll it back, keep a copy. The same calls give the same bits on every CPU.
class SINEW_API PreciseTransform {
public:
    /// To the nearest floats, with a rotation of unit length. At first it is the identity.
    [[nodiscard]] const Transform& transform() const noexcept { return rounded_; }
    /// In world units, to about 14 digits.
    [[nodiscard]] Eigen::Vector3d translation() const noexcept {
        return rounded_.translation.cast<double>() + translationRemainder_.cast<double>();
    }

    /// A coordinate or a rotation that equals transform()'s stays as precise as it was, so you may read transform(),
    /// change the height or the heading, and set it again in every frame. Fails, changing nothing, for a scale of 0 or
    /// a number that is not finite.
    Result<void> set(const Transform& transform);
    /// Takes a step, which is in model units and in the character's own frame. A translation that would lead beyond
    /// 1e18, or a part that is not finite, is left out.
    void move(const RootMotion& motion, UpAxis up) noexcept;

    /// @cond INTERNAL
    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::StateReader& in);
    /// @endcond

private:
    void translate(const Vector3& step) noexcept;
    void turn(double yaw, UpAxis up) noexcept;

    Transform rounded_;
    Vector3 translationRemainder_ = Vector3::Zero();
    Vector4 rotationRemainder_ = Vector4::Zero();
};

} // namespace sinew
