#pragma once

#include <sinew/sinew.hpp>

namespace demo {

using sinew::Result;
using sinew::Vector2;
using sinew::Vector3;

enum class Part : std::uint8_t { Hero, Dragon };
enum class Role : std::uint8_t { Idle, Walk, Run, Attack, Block, Hit, Death, Cheer, Fly, Glide, Breathe, Count };

/// Any model, made ready to play the hero or the dragon.
struct Actor {
    [[nodiscard]] sinew::AnimationId clip(Role role) const { return clips[sinew::toIndex(role)]; }
    /// With its feet at `ground`. It faces +z before `attitude` turns it.
    [[nodiscard]] sinew::Transform placed(const Vector3& ground, const sinew::Quaternion& attitude) const {
        return {ground + upright.translation, attitude * upright.rotation, upright.scale};
    }

    std::shared_ptr<const sinew::CoreModel> core;
    sinew::Transform upright; ///< From the model's axes and units to y up and metres. It translates only along y.
    std::array<sinew::AnimationId, sinew::toIndex(Role::Count)> clips{};
    float walkSpeed = 0.0F; ///< Metres a second, by root motion.
    float runSpeed = 0.0F;
    sinew::PlayOptions upperBody; ///< Overrides the hero from the waist up, or the dragon's neck.

    std::vector<sinew::AimJoint> neck; ///< It ends in the head. Empty if none was found.
    Vector3 gaze = Vector3::UnitZ();   ///< Straight ahead, in the head's space.
    std::vector<sinew::ClothCollider> colliders;

    std::vector<sinew::MeshId> outfit;               ///< What all wear.
    std::vector<std::vector<sinew::MeshId>> choices; ///< And one of each of these.
    std::optional<sinew::MeshId> standard;           ///< In place of the first choice.
};

/// Finds the clips, bones and equipment by their names, and makes up for what the model lacks. `allocator` holds the
/// result.
Result<Actor> castAs(Part part, sinew::ModelData model, sinew::Allocator& allocator, sinew::Warnings& notes);

/// Whether `name` has `word` in it, in any letter case. `word` is in lower case.
[[nodiscard]] bool mentions(std::string_view name, std::string_view word);

/// Leaves the model with one clip for each role of that part, and fills in the actor's clips and speeds. The actor's
/// `upright` is set.
void chooseClips(Part part, sinew::ModelData& model, Actor& actor, sinew::Warnings& notes);

} // namespace demo
