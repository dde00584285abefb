#pragma once

#include <core/baked/bone_pairs.hpp>
#include <core/baked/mask.hpp>
#include <core/baked/mesh.hpp>
#include <core/baked/metadata.hpp>
#include <core/baked/palette_step.hpp>
#include <core/baked/skeleton.hpp>
#include <core/base/life_token.hpp>
#include <core/clip/clip.hpp>
#include <sinew/core/core_model.hpp>

namespace sinew::detail {

struct Skin {
    std::string_view name;
    std::span<const std::uint32_t> slots; // by joint
};

struct Morph {
    std::string_view name;
    float defaultWeight = 0.0F;
    MorphBlend blend = MorphBlend::LikeBones;
};

struct MaterialSet {
    std::string_view name;
    std::span<const std::int32_t> materials;
};

/// Followed in the bytes by the lists of skins, morphs, maps, materials and material sets.
struct BindingsLayout {
    std::span<const std::int32_t> slotBones; // -1 for the identity
    std::span<const Matrix3x4> inverseBinds;
    Bounds bounds;
    UpAxis up = UpAxis::Y;
    bool nonUniformScale = false; // some palette may have non-uniform scale or shear

    template <typename Archive>
    void visit(Archive& archive) {
        archive(up, nonUniformScale, bounds, slotBones, inverseBinds);
    }
};

/// Found, not stored.
struct LodTable {
    std::array<LodLevel, 16> levels;
    std::size_t count = 0;
    bool complete = true;     // every submesh that has levels has their errors
    float restStretch = 0.0F; // the largest scale in the rest pose's palette, at which the errors hold
};

/// The large parts are shared with the models that extend this one; the bindings between them are its own.
struct BakedModel : CoreModel, BindingsLayout {
    std::shared_ptr<const BakedSkeleton> rig;
    Buffer<std::shared_ptr<const BakedClip>> clips;
    Buffer<std::shared_ptr<const BakedMesh>> meshes;
    Buffer<Mask> masks;
    Buffer<CoreImage> imageList;
    Buffer<Storage> imageStorage;

    Buffer<Skin> skins;
    Buffer<Morph> morphs;
    Buffer<float> morphWeights; // their defaults
    Buffer<CoreMap> maps;
    Buffer<CoreMaterial> materialList;
    Buffer<MaterialSet> materialSets; // empty for the implicit set
    Buffer<PaletteStep> steps;        // parents first; empty for a large skeleton
    Buffer<std::uint32_t> otherSlots; // those that no step writes
    BonePairs bonePairs;
    Storage storage;
    LifeToken life;
    std::uint64_t fingerprint = 0;
    Metadata metadata;
    LodTable lod;
};

inline const BakedModel& baked(const CoreModel& core) {
    return static_cast<const BakedModel&>(core);
}

/// Whether every clip, mesh and mask of `older` has the same id in `newer`.
bool extends(const BakedModel& newer, const BakedModel& older);
Result<void> checkExtends(const CoreModel* newer, const CoreModel& older);

/// Stored snapshots may list a morph for each mesh that has it, as glTF files do and as sinew once loaded them.
enum class MorphListing : std::uint8_t { Once, ByMesh };

template <typename Visit>
void forEachListedMorph(const BakedModel& model, MorphListing listing, const Visit& visit) {
    if (listing == MorphListing::Once) {
        for (std::uint32_t morph = 0; morph < model.morphs.size(); ++morph) {
            visit(morph);
        }
        return;
    }
    for (const auto& mesh : model.meshes) {
        std::span<const MorphTarget> longest;
        for (const BakedSubmesh& submesh : mesh->submeshes) {
            longest = submesh.morphTargets.size() > longest.size() ? submesh.morphTargets : longest;
        }
        for (const MorphTarget& target : longest) {
            visit(target.morph);
        }
    }
}

/// Of the names and counts that a snapshot depends on. It leaves out what the baker chooses, which may change.
std::uint64_t fingerprintOf(const BakedModel& model, MorphListing morphs = MorphListing::Once) noexcept;

} // namespace sinew::detail
