#pragma once

#include "formats/cal3d/parts.hpp"
#include "pipeline/save/context.hpp"

#include <core/data/rest_mirrors.hpp>

// From ModelData to what the files hold, and from that to bytes. Rotations stay in the usual convention until then.
namespace sinew::io::cal3d {

/// Cal3D's bones: no scale, one inverse bind each, and Z up. The model's bones keep their indices.
///
/// Each bone's old model-space transform is its new, rigid one times a remainder that holds the scale. A remainder
/// that never changes can be folded into the translations of the bone's children and into its vertices.
class Rig {
public:
    explicit Rig(SaveContext& context);

    [[nodiscard]] const std::vector<BoneData>& bones() const { return bones_; }
    [[nodiscard]] Transform inverseBind(std::size_t bone) const;

    /// A bone's old local translation or rotation as its new one.
    [[nodiscard]] Vector3 localTranslation(std::size_t bone, const Vector3& old) const;
    [[nodiscard]] Quaternion localRotation(std::size_t bone, const Quaternion& old) const;
    /// Whether non-uniform scale above the bone would shear it as it rotates.
    [[nodiscard]] bool isSheared(std::size_t bone) const;

    struct Binding {
        std::int32_t bone = -1; ///< -1 for vertices that stay still.
        Matrix3x4 toBindSpace = Matrix3x4::Identity();
    };
    /// What becomes of an influence.
    [[nodiscard]] const Binding& joint(std::size_t skin, std::size_t joint) const { return skins_[skin][joint]; }
    /// What becomes of a vertex without influences, given MeshData::bone.
    [[nodiscard]] Binding rigid(std::int32_t bone) const;

private:
    void bindSkin(const SkinData& skin, const std::vector<bool>& used, SaveContext& context);
    std::int32_t boneWith(std::uint32_t bone, const Matrix3x4& inverseBind);
    [[nodiscard]] Matrix3x4 inverseBindMatrix(std::size_t bone) const;

    Quaternion upRotation_ = Quaternion::Identity();
    std::vector<BoneData> bones_;
    std::vector<Matrix3x4> rest_;
    std::vector<Matrix3x4> remainders_;
    std::vector<Vector3> signs_; ///< Which of a bone's axes its remainder mirrors.
    std::vector<std::optional<Matrix3x4>> inverseBinds_;
    std::multimap<std::uint32_t, std::int32_t> standIns_;
    std::vector<std::vector<Binding>> skins_;
};

/// Submeshes in the rig's bind space, with bone ids for joints, a material for a thread, and all of the mesh's morphs.
std::vector<SubmeshData> toSubmeshes(const MeshData& mesh, const Rig& rig, const detail::RestMirrors& mirrors,
                                     SaveContext& context);

/// One way to store the parts. Each is in the oldest version that holds it.
struct Encoding {
    char letter; ///< The first of each extension.
    std::vector<std::byte> (*skeleton)(const Rig& rig);
    std::vector<std::byte> (*mesh)(std::span<const SubmeshData> submeshes, std::span<const std::string> morphNames);
    std::vector<std::byte> (*animation)(const AnimationPart& animation);
    std::vector<std::byte> (*morphAnimation)(const MorphAnimationPart& animation);
    std::vector<std::byte> (*material)(const MaterialData& material);
};

extern const Encoding binaryEncoding;
extern const Encoding xmlEncoding;

/// Cal3D 0.11 loads the first; the second is the main line's first with morphs.
inline constexpr int classicVersion = 1000;
inline constexpr int morphVersion = 1300;

inline Vector4 toStored(const Quaternion& rotation) {
    return rotation.conjugate().coeffs();
}

inline std::uint32_t toByte(float channel) {
    return static_cast<std::uint32_t>(std::lround(255.0F * channel));
}

inline Collapse collapseOf(const SubmeshData& submesh, std::size_t vertex) {
    const std::size_t fixed = submesh.positions.size() - submesh.collapses.size();
    return vertex < fixed ? Collapse{} : submesh.collapses[vertex - fixed];
}

inline bool hasMorphs(std::span<const SubmeshData> submeshes) {
    return !submeshes.empty() && !submeshes.front().morphTargets.empty();
}

std::vector<std::vector<std::size_t>> childrenOf(const std::vector<BoneData>& bones);

} // namespace sinew::io::cal3d
