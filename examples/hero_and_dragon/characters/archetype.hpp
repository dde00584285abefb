#pragma once

#include "math.hpp"
#include "profiling.hpp"

#include <sinew/sinew.hpp>

namespace demo {

using sinew::Result;

enum class CharacterType : std::uint8_t { Hero, Dragon };
enum class ClipSlot : std::uint8_t { Idle, Walk, Run, Attack, Block, Hit, Death, Cheer, Fly, Glide, Breathe, Count };

/// What all heroes share, or all dragons: a core model, and the clips, bones and meshes that the battle uses.
struct Archetype {
    [[nodiscard]] sinew::AnimationId clip(ClipSlot slot) const { return clips[sinew::toIndex(slot)]; }
    /// With its feet at `ground`. It faces +z before `orientation` rotates it.
    [[nodiscard]] sinew::Transform placed(const Vector3& ground, const sinew::Quaternion& orientation) const {
        return {ground + importTransform.translation, orientation * importTransform.rotation, importTransform.scale};
    }

    std::shared_ptr<const sinew::CoreModel> core;
    /// From the model's axes and units to y up and metres. It translates only along y.
    sinew::Transform importTransform;
    std::array<sinew::AnimationId, sinew::toIndex(ClipSlot::Count)> clips{};
    float walkSpeed = 0.0F; ///< Metres a second, by root motion.
    float runSpeed = 0.0F;
    sinew::PlayOptions upperBody; ///< Overrides the hero from the waist up, or the dragon's neck.

    std::vector<sinew::AimJoint> neck;  ///< It ends in the head. Empty if none was found.
    Vector3 aimAxis = Vector3::UnitZ(); ///< Straight ahead, in the head's space.
    std::vector<sinew::ClothCollider> colliders;

    std::vector<sinew::MeshId> baseMeshes;                  ///< What all wear.
    std::vector<std::vector<sinew::MeshId>> equipmentSlots; ///< And one of each of these.
    std::optional<sinew::MeshId> standard;                  ///< In place of the first slot's mesh.
};

/// Finds the clips, bones and equipment by their names, and makes up for what the model lacks. `allocator` holds the
/// result.
Result<Archetype> makeArchetype(CharacterType type, sinew::ModelData model, sinew::Allocator& allocator,
                                sinew::Warnings& warnings);

struct Archetypes {
    Archetype hero;
    Archetype dragon;
    std::size_t bytes = 0; ///< Of both core models.
};

/// With no files for a type, it gets the built-in model. `memory` must outlive the result.
Result<Archetypes> loadArchetypes(std::span<const std::filesystem::path> hero,
                                  std::span<const std::filesystem::path> dragon, CountingAllocator& memory,
                                  sinew::Warnings& warnings);

/// Whether `name` has `word` in it, in any letter case. `word` is in lower case.
[[nodiscard]] bool nameContains(std::string_view name, std::string_view word);

/// Leaves the model with one clip for each slot of that type, and fills in the archetype's clips and speeds. Its
/// `importTransform` must be set.
void chooseClips(CharacterType type, sinew::ModelData& model, Archetype& archetype, sinew::Warnings& warnings);

} // namespace demo
