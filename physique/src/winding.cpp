#include "ordered_math.hpp"
#include "skin_kernels.hpp"

namespace sinew {

using namespace detail;

namespace {

/// -1 for a mirror and otherwise 1, or 0 if the matrix is so flat that rounding would decide.
int handednessOf(const Matrix3x4& matrix) {
    const Vector3 x = matrix.row(0).head<3>();
    const Vector3 y = matrix.row(1).head<3>();
    const Vector3 z = matrix.row(2).head<3>();
    const double volume = orderedDot(x, y.cross(z));
    const double upright = double{orderedDot(x, x)} * orderedDot(y, y) * orderedDot(z, z);
    return volume * volume > 1e-12 * upright ? (volume < 0.0 ? -1 : 1) : 0;
}

bool mirrorsAtRest(const BoneRecord& bone) {
    const Vector3& scale = bone.rest.scale;
    return ((scale.x() < 0.0F) != (scale.y() < 0.0F)) != (scale.z() < 0.0F);
}

/// Which palette slots are mirrored, at rest and in one pose.
class SlotMirrors {
public:
    SlotMirrors(const BakedModel& model, std::span<const Matrix3x4> palette)
        : model_(model), palette_(palette),
          bonesMirror_(model.rig->scaled && std::ranges::any_of(model.rig->bones, mirrorsAtRest)) {}

    [[nodiscard]] bool atRest(std::size_t slot) const {
        bool mirrored = handednessOf(model_.inverseBinds[slot]) < 0;
        for (std::int32_t bone = model_.slotBones[slot]; bonesMirror_ && bone >= 0;
             bone = model_.rig->bones[bone].parent) {
            mirrored = mirrored != mirrorsAtRest(model_.rig->bones[bone]);
        }
        return mirrored;
    }

    /// Whether the pose has it the other way.
    [[nodiscard]] bool isReversed(std::size_t slot) const {
        const int handedness = handednessOf(palette_[slot]);
        return handedness != 0 && (handedness < 0) != atRest(slot);
    }

    /// Whether most of the submesh's weight is mirrored in just one of the two poses.
    [[nodiscard]] bool reversesMostOf(const SubmeshLayout& submesh) const {
        double restSide = 0.0;
        double posedSide = 0.0;
        std::uint32_t known = ~0U;
        double restSign = 0.0;
        double posedSign = 0.0;
        forEachInfluence(submesh, [&](std::size_t /*vertex*/, std::uint32_t slot, float weight) {
            if (std::exchange(known, slot) != slot) {
                // Cloth that follows no bone goes where its pins take it.
                const bool abstains = model_.slotBones[slot] < 0 && !submesh.springs.empty();
                restSign = abstains ? 0.0 : (atRest(slot) ? -1.0 : 1.0);
                posedSign = isReversed(slot) ? -restSign : restSign;
            }
            restSide += restSign * weight;
            posedSide += posedSign * weight;
        });
        return (restSide < 0.0) != (posedSide < 0.0);
    }

private:
    const BakedModel& model_;
    std::span<const Matrix3x4> palette_;
    bool bonesMirror_;
};

} // namespace

Result<bool> isMirrored(const CoreModel& core, MeshId mesh, std::size_t submeshIndex,
                        std::span<const Matrix3x4> palette) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkId("mesh", mesh, model.meshes.size()));
    const BakedMesh& own = *model.meshes[toIndex(mesh)];
    SINEW_TRY(checkId("submesh", submeshIndex, own.submeshes.size()));
    SINEW_TRY(checkRoom("the palette", palette.size(), model.slotBones.size()));
    const SlotMirrors mirrors{model, palette};
    const auto reversed = static_cast<std::size_t>(
        std::ranges::count_if(own.boxes, [&](const SlotBox& box) { return mirrors.isReversed(box.slot); }));
    return reversed > 0 && (reversed == own.boxes.size() || mirrors.reversesMostOf(own.submeshes[submeshIndex]));
}

Result<bool> mirrorsAnyBone(const CoreModel& core, std::span<const Matrix3x4> palette) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkRoom("the palette", palette.size(), model.slotBones.size()));
    const SlotMirrors mirrors{model, palette};
    for (std::size_t slot = 0; slot < model.slotBones.size(); ++slot) {
        if (mirrors.isReversed(slot)) {
            return true;
        }
    }
    return false;
}

} // namespace sinew
