#include "formats/cal3d/write.hpp"

#include <algorithm>
#include <numbers>

namespace sinew::io::cal3d {
namespace {

/// Exporters round their matrices, so less than this is not taken for scale.
constexpr float tolerance = 1e-4F;

bool isRotation(const Eigen::Matrix3f& matrix) {
    return (matrix.transpose() * matrix).isIdentity(2.0F * tolerance) && matrix.determinant() > 0.0F;
}

bool isRigid(const Matrix3x4& matrix) {
    return isRotation(matrix.leftCols<3>());
}

Matrix3x4 rotationMatrix(const Quaternion& rotation) {
    return toMatrix({.rotation = rotation});
}

std::vector<std::vector<bool>> usedJoints(const ModelData& model) {
    std::vector<std::vector<bool>> used;
    for (const SkinData& skin : model.skins) {
        used.emplace_back(skin.joints.size());
    }
    for (const MeshData& mesh : model.meshes) {
        for (const SubmeshData& submesh : mesh.submeshes) {
            for (const Influence& influence : submesh.influences) {
                used[mesh.skin][influence.joint] = true;
            }
        }
    }
    return used;
}

} // namespace

Rig::Rig(SaveContext& context) : bones_(context.model().bones) {
    if (context.up() == UpAxis::Y) {
        constexpr float half = std::numbers::sqrt2_v<float> / 2.0F;
        upRotation_ = {half, half, 0.0F, 0.0F};
    }
    if (bones_.empty()) {
        bones_.push_back({.name = "root"}); // Cal3D refuses a skeleton without bones
    }
    remainders_.resize(bones_.size());
    signs_.resize(bones_.size());
    inverseBinds_.resize(bones_.size());
    for (const std::uint32_t index : parentsFirst(bones_)) {
        BoneData& bone = bones_[index];
        const Transform old = bone.rest;
        bone.rest = {localTranslation(index, old.translation), localRotation(index, old.rotation.normalized())};
        const Matrix3x4 above = bone.parent < 0 ? rotationMatrix(upRotation_) : remainders_[bone.parent];
        signs_[index] = bone.parent < 0 ? Vector3::Ones() : signs_[bone.parent];
        signs_[index] = (old.scale.array() < 0.0F).select(-signs_[index], signs_[index]);
        if (bone.parent < 0 || !isSheared(index)) {
            // The same as below, but without rounding, so that a model without scale keeps its numbers.
            const Vector3 inherited = bone.parent < 0 ? Vector3::Ones() : Vector3{above.diagonal()};
            remainders_[index] = toMatrix({.scale = inherited.cwiseProduct(old.scale)});
        } else {
            remainders_[index] = compose(compose(rotationMatrix(bone.rest.rotation.conjugate()), above),
                                         toMatrix({.rotation = old.rotation, .scale = old.scale}));
        }
    }
    rest_ = restMatrices(bones_);
    const std::vector<std::vector<bool>> used = usedJoints(context.model());
    for (std::size_t skin = 0; skin < used.size(); ++skin) {
        bindSkin(context.model().skins[skin], used[skin], context);
    }
}

Vector3 Rig::localTranslation(std::size_t bone, const Vector3& old) const {
    const std::int32_t parent = bones_[bone].parent;
    return parent < 0 ? upRotation_ * old : transformVector(remainders_[parent], old);
}

Quaternion Rig::localRotation(std::size_t bone, const Quaternion& old) const {
    const std::int32_t parent = bones_[bone].parent;
    if (parent < 0) {
        return upRotation_ * old;
    }
    // Seen in a mirror, a rotation's axis is mirrored and reversed.
    Quaternion mirrored = old;
    mirrored.vec() = signs_[parent].prod() * signs_[parent].cwiseProduct(old.vec());
    return mirrored;
}

bool Rig::isSheared(std::size_t bone) const {
    const std::int32_t parent = bones_[bone].parent;
    if (parent < 0) {
        return false;
    }
    const Eigen::Matrix3f unmirrored = remainders_[parent].leftCols<3>() * signs_[parent].asDiagonal();
    return !unmirrored.isApprox(unmirrored(0, 0) * Eigen::Matrix3f::Identity(), tolerance);
}

Matrix3x4 Rig::inverseBindMatrix(std::size_t bone) const {
    return inverseBinds_[bone] ? *inverseBinds_[bone] : invert(rest_[bone]);
}

Transform Rig::inverseBind(std::size_t bone) const {
    const Transform split = toTransform(inverseBindMatrix(bone));
    return {split.translation, split.rotation.normalized()};
}

Rig::Binding Rig::rigid(std::int32_t bone) const {
    return {bone, bone < 0 ? rotationMatrix(upRotation_) : compose(invert(inverseBindMatrix(bone)), remainders_[bone])};
}

/// A bone whose inverse bind is taken gets a child in the same place, which holds the other.
std::int32_t Rig::boneWith(std::uint32_t bone, const Matrix3x4& inverseBind) {
    if (!inverseBinds_[bone]) {
        inverseBinds_[bone] = inverseBind;
    }
    const auto fits = [&](std::size_t candidate) {
        const Matrix3x4& taken = *inverseBinds_[candidate];
        const float reach = std::max(inverseBind.col(3).norm(), rest_[bone].col(3).norm());
        return (taken - inverseBind).leftCols<3>().norm() <= tolerance &&
               (taken - inverseBind).col(3).norm() <= tolerance * reach;
    };
    if (fits(bone)) {
        return static_cast<std::int32_t>(bone);
    }
    for (auto [standIn, end] = standIns_.equal_range(bone); standIn != end; ++standIn) {
        if (fits(standIn->second)) {
            return standIn->second;
        }
    }
    const auto added = static_cast<std::int32_t>(bones_.size());
    bones_.push_back({.name = fmt::format("{}_bind{}", bones_[bone].name, added), .parent = static_cast<int>(bone)});
    inverseBinds_.emplace_back(inverseBind);
    return standIns_.emplace(bone, added)->second;
}

// A skin is exact if one change of the mesh's space leaves all its inverse binds rigid. If none does, the rest pose
// becomes the bind pose.
void Rig::bindSkin(const SkinData& skin, const std::vector<bool>& used, SaveContext& context) {
    std::vector<Matrix3x4> binds;
    for (const JointData& joint : skin.joints) {
        binds.push_back(compose(remainders_[joint.bone], joint.inverseBind));
    }
    Matrix3x4 space = rotationMatrix(upRotation_);
    const auto first = static_cast<std::size_t>(std::find(used.begin(), used.end(), true) - used.begin());
    if (first < used.size() && (context.up() != UpAxis::Z || !isRigid(binds[first]))) {
        space = compose(rest_[skin.joints[first].bone], binds[first]);
    }
    const Matrix3x4 fromSpace = invert(space);
    bool exact = true;
    for (std::size_t joint = 0; joint < binds.size(); ++joint) {
        exact = exact && (!used[joint] || isRigid(compose(binds[joint], fromSpace)));
    }
    if (!exact) {
        context.warn("Cal3D cannot hold joints that are scaled differently; vertices between them are exact only in "
                     "the rest pose",
                     "skin", skin.name);
    }
    std::vector<Binding>& bindings = skins_.emplace_back(binds.size());
    for (std::size_t joint = 0; joint < binds.size(); ++joint) {
        const std::uint32_t bone = skin.joints[joint].bone;
        const Matrix3x4 inverseBind = exact ? compose(binds[joint], fromSpace) : invert(rest_[bone]);
        if (used[joint]) {
            bindings[joint] = {boneWith(bone, inverseBind), exact ? space : compose(rest_[bone], binds[joint])};
            // At once, because each further bone makes the search in boneWith() longer.
            if (const Limits& limits = context.options().limits; bones_.size() > limits.maxBones) {
                // At worst, every joint that is still to come needs a bone of its own.
                std::size_t needed = bones_.size() + binds.size() - joint - 1;
                for (const SkinData& later : std::span{context.model().skins}.subspan(skins_.size())) {
                    needed += later.joints.size();
                }
                failLimit(detail::bonesLimit, limits, needed, "{}: the bones that the skins need in Cal3D exceed",
                          context.name());
            }
        } else if (context.model().skins.size() == 1 && !inverseBinds_[bone] && isRigid(inverseBind)) {
            inverseBinds_[bone] = inverseBind; // for meshes that are added later
        }
    }
}

std::vector<std::vector<std::size_t>> childrenOf(const std::vector<BoneData>& bones) {
    std::vector<std::vector<std::size_t>> children(bones.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (bones[bone].parent >= 0) {
            children[bones[bone].parent].push_back(bone);
        }
    }
    return children;
}

} // namespace sinew::io::cal3d
