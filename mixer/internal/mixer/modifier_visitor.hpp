#pragma once

#include <sinew/mixer/bone_overrides.hpp>
#include <sinew/mixer/ik.hpp>

namespace sinew::detail {

/// Is told what a character's overrides and IK goals may do to its pose, so that it can be culled without being posed.
class ModifierVisitor {
public:
    /// That bone, and any below it, may get any rotation.
    virtual void turn(BoneId bone) noexcept = 0;
    virtual void change(BoneId bone, const BoneOverride& change) noexcept = 0;
    /// The body may rise or sink by `maxStep` model units, or if there is none by half the length of that leg.
    virtual void lift(const Limb& leg, std::optional<float> maxStep) noexcept = 0;
    /// Some bones may be anywhere.
    virtual void placeFreely() noexcept = 0;

protected:
    ~ModifierVisitor() = default;
};

} // namespace sinew::detail
