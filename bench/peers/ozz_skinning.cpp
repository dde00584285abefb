#include "peers/ozz_skinning.hpp"

#include <ozz/geometry/runtime/skinning_job.h>

#include <numeric>

namespace sinew::bench {
namespace {

// What need not change from frame to frame is left out of ozz's time: the tangents' handedness, which it does not
// write, and the inverse transposes.
class OzzSkinner final : public Runner {
public:
    OzzSkinner(const Rig& rig, const Skinning& skinning)
        : vertices_(skinning.verticesOf(rig)), form_(skinning.form), mesh_(vertices_) {
        for (const Affine& matrix : skinning.paletteOf(rig)) {
            palette_.push_back(toOzz(matrix));
            if (skinning.nonUniformScale) {
                inverseTransposes_.push_back(ozz::math::Transpose(ozz::math::Invert(palette_.back())));
            }
        }
        if (form_.directionBits < 32) {
            form_.stride = 3 * sizeof(Float3);
        }
        floats_.resize((form_.separate ? 2 : 1) * vertices_.size() * form_.stride / sizeof(float));
    }

    void run(std::size_t steps) override {
        const OzzTargets targets = targetsIn(floats_);
        for (std::size_t step = 0; step < steps; ++step) {
            mesh_.skin(palette_, inverseTransposes_, targets);
        }
    }

    [[nodiscard]] Output output(std::size_t /*member*/) const override {
        OutputBuffer<float> written = floats_;
        const OzzTargets targets = targetsIn(written);
        Output output{.vertices = std::vector<Vertex>(vertices_.size()),
                      .tangents = std::vector<Float4>(form_.tangents ? vertices_.size() : 0)};
        std::size_t at = 0;
        for (const std::size_t source : mesh_.sourceVertices()) {
            std::copy_n(targets.positions + at, 3, output.vertices[source].position.begin());
            if (form_.normals) {
                std::copy_n(targets.normals + at, 3, output.vertices[source].normal.begin());
            }
            if (form_.tangents) {
                output.tangents[source] = vertices_[source].tangent;
                std::copy_n(targets.tangents + at, 3, output.tangents[source].begin());
            }
            at += form_.stride / sizeof(float);
        }
        if (!inverseTransposes_.empty()) {
            correctDirections(output);
        }
        return output;
    }

private:
    /// Under non-uniform scale, a job is exact only for positions, and for the normals of vertices on one bone: it
    /// blends the inverse transposes, and gives them to tangents too. For the check, the other directions come from a
    /// second job, which is not timed. It skins two directions along the surface, and the normal is their cross
    /// product.
    void correctDirections(Output& output) const {
        using ozz::math::Cross;
        std::vector<RigVertex> along = vertices_;
        for (RigVertex& vertex : along) {
            const auto bitangent =
                Cross(toOzz(vertex.normal), {vertex.tangent[0], vertex.tangent[1], vertex.tangent[2]});
            vertex.normal = {bitangent.x, bitangent.y, bitangent.z};
        }
        OutputBuffer<float> floats(floats_.size());
        OzzMesh{along}.skin(palette_, {}, targetsIn(floats));
        const float* next = floats.data();
        for (const std::size_t source : mesh_.sourceVertices()) {
            std::copy_n(next + 6, 3, output.tangents[source].begin());
            if (vertices_[source].influences.size() > 1) {
                const auto normal = Cross(ozz::math::Float3{next[6], next[7], next[8]}, {next[3], next[4], next[5]});
                output.vertices[source].normal = {normal.x, normal.y, normal.z};
            }
            next += form_.stride / sizeof(float);
        }
    }

    [[nodiscard]] OzzTargets targetsIn(OutputBuffer<float>& floats) const {
        return {form_.stride, floats.data(), form_.normals ? &floats[form_.separate ? floats.size() / 2 : 3] : nullptr,
                form_.tangents ? &floats[6] : nullptr};
    }

    const std::vector<RigVertex>& vertices_;
    VertexForm form_;
    OzzMesh mesh_;
    OutputBuffer<Float4x4> palette_;
    OutputBuffer<Float4x4> inverseTransposes_;
    OutputBuffer<float> floats_;
};

} // namespace

OzzMesh::OzzMesh(std::span<const RigVertex> vertices) : sourceVertices_(vertices.size()) {
    std::iota(sourceVertices_.begin(), sourceVertices_.end(), std::size_t{0});
    std::ranges::stable_sort(sourceVertices_, {}, [&](std::size_t index) { return vertices[index].influences.size(); });
    for (const RigVertex& vertex : vertices) {
        Part& part = parts_[vertex.influences.size()];
        part.positions.insert(part.positions.end(), vertex.position.begin(), vertex.position.end());
        part.normals.insert(part.normals.end(), vertex.normal.begin(), vertex.normal.end());
        part.tangents.insert(part.tangents.end(), vertex.tangent.begin(), vertex.tangent.begin() + 3);
        for (const RigInfluence& influence : vertex.influences) {
            part.slots.push_back(influence.slot);
            part.weights.push_back(influence.weight);
        }
        part.weights.pop_back();
    }
}

void OzzMesh::skin(std::span<const Float4x4> palette, std::span<const Float4x4> inverseTransposes,
                   const OzzTargets& targets) const {
    std::size_t first = 0;
    for (const auto& [influences, part] : parts_) {
        const std::size_t count = part.positions.size() / 3;
        const std::size_t floatsEach = targets.stride / sizeof(float);
        const auto shareOf = [&](float* floats) {
            return ozz::span<float>{floats + first * floatsEach, (count - 1) * floatsEach + 3};
        };
        ozz::geometry::SkinningJob job;
        job.vertex_count = static_cast<int>(count);
        job.influences_count = static_cast<int>(influences);
        job.joint_matrices = view(palette);
        job.joint_inverse_transpose_matrices = view(inverseTransposes);
        job.joint_indices = view(part.slots);
        job.joint_indices_stride = influences * sizeof(std::uint16_t);
        job.joint_weights = view(part.weights);
        job.joint_weights_stride = (influences - 1) * sizeof(float);
        job.in_positions = view(part.positions);
        job.in_positions_stride = sizeof(Float3);
        job.out_positions = shareOf(targets.positions);
        job.out_positions_stride = targets.stride;
        if (targets.normals != nullptr) {
            job.in_normals = view(part.normals);
            job.in_normals_stride = sizeof(Float3);
            job.out_normals = shareOf(targets.normals);
            job.out_normals_stride = targets.stride;
        }
        if (targets.tangents != nullptr) {
            job.in_tangents = view(part.tangents);
            job.in_tangents_stride = sizeof(Float3);
            job.out_tangents = shareOf(targets.tangents);
            job.out_tangents_stride = targets.stride;
        }
        require(job.Run(), "skin");
        first += count;
    }
}

std::unique_ptr<Runner> makeOzzSkinner(const Rig& rig, const Skinning& skinning) {
    return std::make_unique<OzzSkinner>(rig, skinning);
}

} // namespace sinew::bench
