#include <sinew/core/model_data.hpp>

namespace sinew {

std::vector<std::uint32_t> parentsFirst(const std::vector<BoneData>& bones) {
    std::vector<std::vector<std::uint32_t>> children(bones.size());
    std::vector<std::uint32_t> order;
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
        const std::int32_t parent = bones[bone].parent;
        if (parent < 0) {
            order.push_back(bone);
        } else if (static_cast<std::size_t>(parent) < bones.size()) {
            children[parent].push_back(bone);
        }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
        const std::vector<std::uint32_t>& found = children[order[next]];
        order.insert(order.end(), found.begin(), found.end());
    }
    return order;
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
