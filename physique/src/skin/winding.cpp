#include <physique/winding.hpp>

#include "skin/skin_kernels.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew {

using namespace detail;

namespace {

/// The determinant.
float volumeOf(const Matrix3x4& matrix) {
    const auto cofactor = [&](int left, int right) {
        return matrix(1, left) * matrix(2, right) - matrix(1, right) * matrix(2, left);
    };
    return matrix(0, 0) * cofactor(1, 2) + matrix(0, 1) * cofactor(2, 0) + matrix(0, 2) * cofactor(0, 1);
}

/// -1 for a mirror and otherwise 1, or 0 if the matrix is so flat that rounding would decide.
int handednessOf(const Matrix3x4& matrix) {
    const Vector3 x = matrix.row(0).head<3>();
    const Vector3 y = matrix.row(1).head<3>();
    const Vector3 z = matrix.row(2).head<3>();
    const double volume = volumeOf(matrix);
    const double upright = double{orderedDot(x, x)} * orderedDot(y, y) * orderedDot(z, z);
    return volume * volume > 1e-12 * upright ? (volume < 0.0 ? -1 : 1) : 0;
}

/// The sign alone nearly always settles it.
bool isClearMirror(const Matrix3x4& matrix) {
    return volumeOf(matrix) < 0.0F && handednessOf(matrix) < 0;
}

bool mirrorsAtRest(const BoneRecord& bone) {
    const Vector3& scale = bone.rest.scale;
    return ((scale.x() < 0.0F) != (scale.y() < 0.0F)) != (scale.z() < 0.0F);
}

bool anyBoneMirrorsAtRest(const BakedModel& model) {
    if (!model.rig->scaled) {
        return false;
    }
    // Few rigs have any negative scale, which the rest pose shows for eight bones at a time.
    using Row = Eigen::Map<const Eigen::Array<float, laneCount, 1>>;
    Row::PlainObject least = Row::PlainObject::Zero();
    for (const PoseGroup& group : model.rig->rest) {
        const Lanes* scale = group.channel(ScaleChannel);
        least = least.min(Row{&scale[0][0]}.min(Row{&scale[1][0]}).min(Row{&scale[2][0]}));
    }
    return least.minCoeff() < 0.0F && std::ranges::any_of(model.rig->bones, mirrorsAtRest);
}

/// Which palette slots are mirrored, at rest and in one pose.
class SlotMirrors {
public:
    SlotMirrors(const BakedModel& model, std::span<const Matrix3x4> palette, bool bonesMirror)
        : model_(model), palette_(palette), bonesMirror_(bonesMirror) {}

    [[nodiscard]] bool atRest(std::size_t slot) const {
        bool mirrored = isClearMirror(model_.inverseBinds[slot]);
        for (std::int32_t bone = model_.slotBones[slot]; bonesMirror_ && bone >= 0;
             bone = model_.rig->bones[bone].parent) {
            mirrored = mirrored != mirrorsAtRest(model_.rig->bones[bone]);
        }
        return mirrored;
    }

    /// Whether the pose has it the other way.
    [[nodiscard]] bool isReversed(std::size_t slot) const {
        return atRest(slot) ? handednessOf(palette_[slot]) > 0 : isClearMirror(palette_[slot]);
    }

private:
    const BakedModel& model_;
    std::span<const Matrix3x4> palette_;
    bool bonesMirror_;
};

} // namespace

// NOLINTNEXTLINE(*-member-init): clearing the tables would cost more than the rest
Winding::Winding(const BakedModel& model, MeshId mesh, std::size_t submesh, std::span<const Matrix3x4> palette)
    : model_(model), submesh_(model.meshes[toIndex(mesh)]->submeshes[submesh]), palette_(palette),
      bonesMirror_(anyBoneMirrorsAtRest(model)) {
    const std::span<const SlotBox> boxes = model.meshes[toIndex(mesh)]->boxes;
    const SlotMirrors mirrors{model, palette, bonesMirror_};
    const auto reversed = static_cast<std::size_t>(
        std::ranges::count_if(boxes, [&](const SlotBox& box) { return mirrors.isReversed(box.slot); }));
    most_ = reversed > 0;
    if (reversed == 0 || reversed == boxes.size()) {
        return;
    }
    signs_.fill({~0U, 0, 0});
    Sides all;
    bool anyKept = false;
    bool anyReversed = false;
    forEachInfluence(submesh_, [&](std::size_t /*vertex*/, std::uint32_t slot, float weight) {
        add(all, slot, weight);
        const Signs& signs = signs_[slot % signs_.size()];
        anyKept = anyKept || signs.rest * signs.posed > 0;
        anyReversed = anyReversed || signs.rest * signs.posed < 0;
    });
    most_ = all.differ();
    mixed_ = anyKept && anyReversed;
    blocksPerPlace_ = submesh_.blocks.size() / places_.size() + 1;
    Place place{0, 0};
    for (std::size_t block = 0; mixed_ && block < submesh_.blocks.size(); ++block) {
        if (block % blocksPerPlace_ == 0) {
            places_[block / blocksPerPlace_] = place;
        }
        place = after(place, block);
    }
}

Winding::Place Winding::after(Place place, std::size_t block) const {
    const std::uint32_t bones = submesh_.boneCounts[block];
    return {place.slot + std::max(bones, 1U), place.weight + bones};
}

void Winding::add(Sides& sides, std::uint32_t slot, float weight) {
    Signs& signs = signs_[slot % signs_.size()];
    if (signs.slot != slot) {
        const SlotMirrors mirrors{model_, palette_, bonesMirror_};
        // Cloth that follows no bone goes where its pins take it.
        const bool isIgnored = model_.slotBones[slot] < 0 && !submesh_.springs.empty();
        const int rest = isIgnored ? 0 : (mirrors.atRest(slot) ? -1 : 1);
        signs = {slot, static_cast<std::int8_t>(rest),
                 static_cast<std::int8_t>(mirrors.isReversed(slot) ? -rest : rest)};
    }
    sides.rest += double{weight} * signs.rest;
    sides.posed += double{weight} * signs.posed;
}

bool Winding::reverses(const std::array<std::uint32_t, 3>& corners) {
    if (!mixed_) {
        return most_;
    }
    Sides sides;
    for (const std::uint32_t vertex : corners) {
        const std::size_t lane = laneOfVertex(vertex, submesh_.source.size());
        const std::size_t block = lane / laneCount;
        Place place = places_[block / blocksPerPlace_];
        for (std::size_t before = block - block % blocksPerPlace_; before < block; ++before) {
            place = after(place, before);
        }
        if (submesh_.boneCounts[block] == rigidBlock) {
            add(sides, submesh_.slots[place.slot], 1.0F);
        }
        for (std::size_t bone = 0; bone < submesh_.boneCounts[block]; ++bone) {
            add(sides, submesh_.slots[place.slot + bone], submesh_.weights[place.weight + bone][lane % laneCount]);
        }
    }
    return sides.rest == 0.0 && sides.posed == 0.0 ? most_ : sides.differ();
}

MirrorCheck::MirrorCheck(const BakedModel& model)
    : model_(&model), bonesMirror_(anyBoneMirrorsAtRest(model)),
      mirrorsAtRest_(bonesMirror_ || std::ranges::any_of(model.inverseBinds,
                                                         [](const Matrix3x4& each) { return isClearMirror(each); })) {}

inline bool MirrorCheck::reverses(std::size_t slot, std::span<const Matrix3x4> palette) const {
    return mirrorsAtRest_ ? SlotMirrors{*model_, palette, bonesMirror_}.isReversed(slot) : isClearMirror(palette[slot]);
}

bool MirrorCheck::reversesAny(std::span<const Matrix3x4> palette) const {
    for (std::size_t slot = 0; slot < model_->slotBones.size(); ++slot) {
        if (reverses(slot, palette)) {
            return true;
        }
    }
    return false;
}

bool MirrorCheck::reversesAny(MeshId mesh, std::span<const Matrix3x4> palette) const {
    return std::ranges::any_of(model_->meshes[toIndex(mesh)]->boxes,
                               [&](const SlotBox& box) { return reverses(box.slot, palette); });
}

Result<bool> isMirrored(const CoreModel& core, MeshId mesh, std::size_t submeshIndex,
                        std::span<const Matrix3x4> palette) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkId("mesh", mesh, model.meshes.size()));
    const BakedMesh& own = *model.meshes[toIndex(mesh)];
    SINEW_TRY(checkId("submesh", submeshIndex, own.submeshes.size()));
    SINEW_TRY(checkRoom("the palette", palette.size(), model.slotBones.size()));
    return Winding{model, mesh, submeshIndex, palette}.reversesMost();
}

Result<bool> mirrorsAnyBone(const CoreModel& core, std::span<const Matrix3x4> palette) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkRoom("the palette", palette.size(), model.slotBones.size()));
    return MirrorCheck{model}.reversesAny(palette);
}

} // namespace sinew
