#pragma once

#include "draw_context.hpp"

#include <physique/winding.hpp>
#include <sinew/physique/physique.hpp>

namespace sinew::detail {

/// Queues characters: culls them, and gathers those that look alike into instanced draws.
class CharacterDrawing {
public:
    explicit CharacterDrawing(DrawContext& context) : context_(context) {}

    Result<void> draw(const Model& model, const Matrix3x4& world, ModelDrawOptions options);
    Result<void> draw(const Crowd& crowd, const CrowdPoses& poses, std::span<const Matrix3x4> worlds,
                      ModelDrawOptions options);
    Result<void> draw(const CrowdWorld& world, ModelDrawOptions options);
    Result<void> draw(const std::shared_ptr<const CoreModel>& core, std::span<const CharacterInstance> characters,
                      const ModelDrawOptions& options);

    /// Gives back the working memory that has the size of a mesh.
    void freeVertices() {
        skinned_ = {};
        gathered_ = {};
    }

private:
    /// A character in sight, with its defaults filled in.
    struct VisibleCharacter {
        const CharacterInstance* given;
        std::span<const Matrix3x4> palette;
        std::span<const float> morphWeights;
        std::span<const MeshId> meshes;
        std::uint32_t lodStep;
        float distance;
        bool mirrored;                          // by its world matrix or the view
        bool mirrorsBones = false;              // so that its pose may turn a submesh inside out
        std::optional<std::uint32_t> firstBone; // once its whole palette is in the queue
    };

    /// What one call draws.
    struct Call {
        const CoreModel& core;
        PreparedModel& prepared;
        const ModelDrawOptions& options;
    };

    /// One submesh, as a group of characters shows it.
    struct SubmeshDraw {
        const CoreSubmesh& submesh;
        const PreparedModel::Part& part;
        VariantKey key;
        ShadeState shade;
        bool mirrored = false;
    };

    std::span<const MeshId> attachedMeshes(const Physique& physique);
    Deformation deformationOf(const Call& call, const VisibleCharacter& character);
    Bounds boundsOf(const Call& call, const VisibleCharacter& character);
    Result<void> findVisible(const Call& call, std::span<const CharacterInstance> characters);
    Result<void> drawVisible(const Call& call);
    Result<void> drawSubmesh(const Call& call, std::span<VisibleCharacter> group, MeshId mesh, std::size_t index);
    Result<void> drawRun(const Call& call, std::span<VisibleCharacter> group, SubmeshDraw& item);
    Result<void> drawOnAdapter(const Call& call, std::span<VisibleCharacter> group, SubmeshDraw& item);
    /// `mixed` is null unless the pose reverses only some of the triangles.
    Result<void> drawOnCpu(const Call& call, const VisibleCharacter& character, SubmeshDraw& item, Winding* mixed);
    DrawInstance instanceOf(const Call& call, VisibleCharacter& character, const HardwareBatch& batch,
                            const BatchVariant& variant);
    [[nodiscard]] float distanceOf(const Call& call, std::span<const VisibleCharacter> group, MeshId mesh,
                                   DrawOrder order);

    DrawContext& context_;
    std::vector<MeshId> meshes_;
    std::vector<CharacterInstance> members_;
    std::vector<VisibleCharacter> visible_;
    std::vector<DrawInstance> instances_;
    std::vector<DualQuaternion> dualQuaternions_;
    const Matrix3x4* converted_ = nullptr; // the palette that those are of, during one draw()
    GeometryArrays skinned_;
    GeometryArrays gathered_;
};

} // namespace sinew::detail
