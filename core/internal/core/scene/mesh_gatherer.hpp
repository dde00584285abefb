#pragma once

#include <sinew/core/core_model.hpp>

#include <map>

namespace sinew::detail {

/// Copies meshes of any models into one without bones, as static geometry, with each material, image and credit
/// once.
/// The sources must be valid, and outlive it.
class MeshGatherer {
public:
    explicit MeshGatherer(ModelData& into) : into_(into) {}

    /// A baked model as plain data, which is made once.
    const ModelData& dataOf(const CoreModel& core);

    /// In the rest pose with material set 0, and then placed by `world`.
    MeshData& add(const ModelData& from, std::size_t mesh, const Matrix3x4& world = Matrix3x4::Identity());
    /// What a material thread of `from` is in the gathered model.
    std::int32_t addMaterial(const ModelData& from, std::int32_t thread);

private:
    using Part = std::pair<const ModelData*, std::int32_t>;

    MeshData atRest(const ModelData& from, const MeshData& source);

    ModelData& into_;
    std::map<const MeshData*, MeshData> restMeshes_;
    std::map<const CoreModel*, ModelData> unbaked_;
    std::map<const ModelData*, std::vector<Matrix3x4>> restBones_;
    std::map<Part, std::int32_t> materials_;
    std::map<Part, std::int32_t> images_;
};

} // namespace sinew::detail
