#include "data/validate_mesh.hpp"
#include <core/data/validate_common.hpp>

#include <algorithm>

namespace sinew::detail {
namespace {

template <typename T>
Result<void> checkAttribute(const std::vector<T>& values, std::size_t count, const char* what, bool required = false) {
    if (values.size() != count && (required || !values.empty())) {
        return invalid("has ", values.size(), " of ", what, " for ", count, " vertices");
    }
    return checkNumbers(values, what);
}

Result<void> checkTriangles(const std::vector<std::uint32_t>& indices, std::size_t vertices) {
    if (indices.size() % 3 != 0) {
        return invalid(indices.size(), " indices do not make whole triangles");
    }
    for (std::size_t at = 0; at < indices.size(); ++at) {
        if (indices[at] >= vertices) {
            return invalid("triangle ", at / 3, " uses vertex ", indices[at], ", but there are ", vertices);
        }
    }
    return {};
}

Result<void> checkInfluences(const SubmeshData& submesh, std::size_t joints) {
    const std::vector<std::uint32_t>& starts = submesh.influenceStarts;
    if (starts.empty() && submesh.influences.empty()) {
        return {};
    }
    if (starts.size() != submesh.positions.size() + 1 || starts.front() != 0 ||
        starts.back() != submesh.influences.size() || !std::is_sorted(starts.begin(), starts.end())) {
        return invalid("influenceStarts must rise from 0 to ", submesh.influences.size(), " in ",
                       submesh.positions.size() + 1, " entries");
    }
    for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
        for (std::size_t at = starts[vertex]; at < starts[vertex + 1]; ++at) {
            const auto [joint, weight] = submesh.influences[at];
            if (joint >= joints) {
                return invalid("vertex ", vertex, " is influenced by joint ", joint, ", but the skin has ", joints);
            }
            if (!isAmount(weight)) {
                return invalid("vertex ", vertex, " has the weight ", weight, ", which is negative or not finite");
            }
        }
    }
    return {};
}

Result<void> checkMorphTarget(const MorphTargetData& target, const SubmeshData& submesh) {
    const std::size_t vertices = submesh.positions.size();
    if (!target.tangents.empty() && submesh.tangents.empty()) {
        return invalid("has tangent offsets, but the submesh has no tangents");
    }
    for (std::size_t at = 0; at < target.vertices.size(); ++at) {
        if (target.vertices[at] >= vertices) {
            return invalid("moves vertex ", target.vertices[at], ", but there are ", vertices);
        }
        if (at > 0 && target.vertices[at] <= target.vertices[at - 1]) {
            return invalid("lists vertex ", target.vertices[at], " after ", target.vertices[at - 1]);
        }
    }
    SINEW_TRY(checkAttribute(target.positions, target.vertices.size(), "position offset", true));
    SINEW_TRY(checkAttribute(target.normals, target.vertices.size(), "normal offset"));
    return checkAttribute(target.tangents, target.vertices.size(), "tangent offset");
}

Result<void> checkCloth(const SubmeshData& submesh) {
    const std::size_t vertices = submesh.positions.size();
    SINEW_TRY(checkAttribute(submesh.clothWeights, vertices, "cloth weight", !submesh.springs.empty()));
    for (std::size_t vertex = 0; vertex < submesh.clothWeights.size(); ++vertex) {
        if (submesh.clothWeights[vertex] < 0.0F) {
            return invalid("vertex ", vertex, " has the negative cloth weight ", submesh.clothWeights[vertex]);
        }
    }
    for (std::size_t index = 0; index < submesh.springs.size(); ++index) {
        SINEW_TRY(checkSpring(submesh.springs[index], index, vertices));
    }
    return {};
}

Result<void> checkCollapses(const SubmeshData& submesh) {
    const std::size_t vertices = submesh.positions.size();
    if (submesh.collapses.size() > vertices) {
        return invalid("has ", submesh.collapses.size(), " LOD steps for ", vertices, " vertices");
    }
    // The first triangle that uses each vertex, itself or through the vertices collapsed onto it.
    std::size_t triangles = submesh.indices.size() / 3;
    std::vector<std::size_t> firstUse(submesh.collapses.empty() ? 0 : vertices, triangles);
    for (std::size_t at = submesh.indices.size(); at-- > 0 && !firstUse.empty();) {
        firstUse[submesh.indices[at]] = at / 3;
    }
    for (std::size_t step = 1; step <= submesh.collapses.size(); ++step) {
        const std::size_t vertex = vertices - step;
        const Collapse& collapse = submesh.collapses[submesh.collapses.size() - step];
        if (collapse.triangles > triangles) {
            return invalid("vertex ", vertex, " collapses ", collapse.triangles, " triangles of ", triangles, " left");
        }
        triangles -= collapse.triangles;
        if (!isOptionalIndex(collapse.target, vertex)) {
            return invalid("vertex ", vertex, " collapses to ", collapse.target, ", which is not an earlier vertex");
        }
        if (collapse.target >= 0) {
            firstUse[collapse.target] = std::min(firstUse[collapse.target], firstUse[vertex]);
        } else if (firstUse[vertex] < triangles) {
            return invalid("vertex ", vertex, " collapses to nothing while triangle ", firstUse[vertex], " uses it");
        }
    }
    return {};
}

Result<void> checkLodLevels(const SubmeshData& submesh) {
    if (!submesh.lodIndices.empty() && !submesh.collapses.empty()) {
        return invalid("has both collapses and LOD levels; keep one kind");
    }
    std::size_t finer = submesh.indices.size();
    for (std::size_t level = 0; level < submesh.lodIndices.size(); ++level) {
        SINEW_TRY(within(checkTriangles(submesh.lodIndices[level], submesh.positions.size()), "LOD level ", level));
        if (submesh.lodIndices[level].size() >= finer) {
            return invalid("LOD level ", level, " has no fewer triangles than the level before it");
        }
        finer = submesh.lodIndices[level].size();
    }
    for (std::size_t level = 0; level < submesh.lodErrors.size(); ++level) {
        if (const float error = submesh.lodErrors[level];
            !isAmount(error) || (level > 0 && error < submesh.lodErrors[level - 1])) {
            return invalid("the error of LOD level ", level, " is ", error,
                           ", but must be from 0 to 1e18, and no less than the one before");
        }
    }
    return {};
}

Result<void> checkSubmesh(const SubmeshData& submesh, std::size_t joints, std::size_t morphs) {
    const std::size_t vertices = submesh.positions.size();
    SINEW_TRY(validateShape(submesh));
    SINEW_TRY(checkAttribute(submesh.normals, vertices, "normal"));
    SINEW_TRY(checkAttribute(submesh.tangents, vertices, "tangent"));
    SINEW_TRY(checkAttribute(submesh.colors, vertices, "colour"));
    for (std::size_t set = 0; set < submesh.uvSets.size(); ++set) {
        SINEW_TRY(within(checkAttribute(submesh.uvSets[set], vertices, "UV", true), "UV set ", set));
    }
    for (const AttributeData& attribute : submesh.attributes) {
        SINEW_TRY(checkCustomAttribute(attribute, vertices));
    }
    SINEW_TRY(checkInfluences(submesh, joints));
    for (std::size_t target = 0; target < submesh.morphTargets.size(); ++target) {
        if (const std::uint32_t morph = submesh.morphTargets[target].morph; morph >= morphs) {
            return invalid("morph target ", target, ": belongs to morph ", morph, ", but there are ", morphs);
        }
    }
    SINEW_TRY(checkCloth(submesh));
    SINEW_TRY(checkCollapses(submesh));
    return checkLodLevels(submesh);
}

} // namespace

Result<void> validateShape(const SubmeshData& submesh) {
    SINEW_TRY(checkNumbers(submesh.positions, "position"));
    SINEW_TRY(checkTriangles(submesh.indices, submesh.positions.size()));
    for (std::size_t target = 0; target < submesh.morphTargets.size(); ++target) {
        SINEW_TRY(within(checkMorphTarget(submesh.morphTargets[target], submesh), "morph target ", target));
    }
    return {};
}

Result<void> checkSpring(const SpringData& spring, std::size_t index, std::size_t vertices) {
    if (spring.first >= vertices || spring.second >= vertices) {
        return invalid("spring ", index, " joins vertices ", spring.first, " and ", spring.second, ", but there are ",
                       vertices);
    }
    if (!isUsable(spring.coefficient) || !isAmount(spring.restLength)) {
        return invalid("spring ", index, " has coefficient ", spring.coefficient, " and length ", spring.restLength,
                       "; both must be finite, and the length not negative");
    }
    return {};
}

Result<void> validateMesh(const MeshData& mesh, const ModelData& model) {
    if (!isOptionalIndex(mesh.skin, model.skins.size())) {
        return invalid("uses skin ", mesh.skin, ", but there are ", model.skins.size());
    }
    if (!isOptionalIndex(mesh.bone, model.bones.size())) {
        return invalid("follows bone ", mesh.bone, ", but there are ", model.bones.size());
    }
    const std::size_t joints = mesh.skin < 0 ? 0 : model.skins[mesh.skin].joints.size();
    for (std::size_t index = 0; index < mesh.submeshes.size(); ++index) {
        SINEW_TRY(within(checkSubmesh(mesh.submeshes[index], joints, model.morphs.size()), "submesh ", index));
    }
    return {};
}

} // namespace sinew::detail
