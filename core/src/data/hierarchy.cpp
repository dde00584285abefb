#include "data/hierarchy.hpp"

#include <sinew/core/model_data.hpp>

namespace sinew {

std::vector<std::uint32_t> parentsFirst(const std::vector<BoneData>& bones) {
    return detail::orderParentsFirst(bones);
}

std::vector<Matrix3x4> restMatrices(const std::vector<BoneData>& bones) {
    std::vector<Matrix3x4> matrices(bones.size(), Matrix3x4::Identity());
    for (const std::uint32_t bone : parentsFirst(bones)) {
        const Matrix3x4 local = toMatrix(bones[bone].rest);
        matrices[bone] = bones[bone].parent < 0 ? local : compose(matrices[bones[bone].parent], local);
    }
    return matrices;
}

SkinData restPoseSkin(const std::vector<BoneData>& bones) {
    SkinData skin;
    for (const Matrix3x4& rest : restMatrices(bones)) {
        skin.joints.push_back({static_cast<std::uint32_t>(skin.joints.size()), invert(rest)});
    }
    return skin;
}

} // namespace sinew
