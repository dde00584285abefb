#pragma once

#include <sinew/core/model_data.hpp>

namespace sinew::detail {

/// Tells which submeshes the rest pose mirrors. Their triangles are counter-clockwise only once they are posed.
class RestMirrors {
public:
    /// The model must be valid, and must outlive this.
    explicit RestMirrors(const ModelData& model) : skins_(model.skins), bones_(restMatrices(model.bones)) {}

    /// Where its bones disagree, the greater weight decides.
    [[nodiscard]] bool mirror(const MeshData& mesh, const SubmeshData& submesh) const {
        const double rigid = mesh.bone >= 0 && isMirror(bones_[mesh.bone]) ? -1.0 : 1.0;
        const std::vector<std::uint32_t>& starts = submesh.influenceStarts;
        double side = starts.empty() ? rigid : 0.0;
        for (std::size_t vertex = 0; vertex + 1 < starts.size(); ++vertex) {
            bool weighted = false;
            for (std::size_t at = starts[vertex]; at < starts[vertex + 1]; ++at) {
                const auto [index, weight] = submesh.influences[at];
                const JointData& joint = skins_[mesh.skin].joints[index];
                side += isMirror(bones_[joint.bone]) == isMirror(joint.inverseBind) ? weight : -weight;
                weighted = weighted || weight > 0.0F;
            }
            side += weighted ? 0.0 : rigid;
        }
        return side < 0.0;
    }

private:
    const std::vector<SkinData>& skins_;
    std::vector<Matrix3x4> bones_;
};

} // namespace sinew::detail
