#include <sinew/core/model_editing.hpp>

#include "bake/surface/morph_offsets.hpp"
#include "bake/surface/normals.hpp"
#include "bake/surface/shading.hpp"
#include "data/validate_mesh.hpp"

#include <core/data/validate_common.hpp>

#include <core/data/rest_mirrors.hpp>

#include <algorithm>

namespace sinew {

using namespace detail;

namespace {

MorphTargetData differences(const SubmeshData& base, const SubmeshData& shape, std::uint32_t morph) {
    const std::size_t count = base.positions.size();
    const bool hasNormals = base.normals.size() == count && shape.normals.size() == count;
    const bool hasTangents = base.tangents.size() == count && shape.tangents.size() == count;
    MorphTargetData target{.morph = morph};
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        if (shape.positions[vertex] != base.positions[vertex] ||
            (hasNormals && shape.normals[vertex] != base.normals[vertex]) ||
            (hasTangents && shape.tangents[vertex].head<3>() != base.tangents[vertex].head<3>())) {
            target.vertices.push_back(vertex);
            target.positions.emplace_back(shape.positions[vertex] - base.positions[vertex]);
            if (hasNormals) {
                target.normals.emplace_back(shape.normals[vertex] - base.normals[vertex]);
            }
            if (hasTangents) {
                target.tangents.emplace_back((shape.tangents[vertex] - base.tangents[vertex]).head<3>());
            }
        }
    }
    return target;
}

void scaleAll(std::vector<Vector3>& points, float factor) {
    for (Vector3& point : points) {
        point *= factor;
    }
}

void scaleSubmesh(SubmeshData& submesh, float factor) {
    scaleAll(submesh.positions, factor);
    for (MorphTargetData& target : submesh.morphTargets) {
        scaleAll(target.positions, factor);
    }
    for (SpringData& spring : submesh.springs) {
        spring.restLength *= factor;
    }
    for (float& error : submesh.lodErrors) {
        error *= factor;
    }
}

/// What grows when shading is made.
std::uint64_t shadedBytes(const SubmeshData& submesh) {
    std::uint64_t entries = submesh.positions.size();
    for (const MorphTargetData& target : submesh.morphTargets) {
        entries += target.vertices.size();
    }
    return entries * bytesPerOffset;
}

/// Replaces each wanted submesh by what shade(submesh, mirrored, budget) gives, or none if any of that fails.
template <typename Wanted, typename Shade>
Result<void> replaceSubmeshes(ModelData& data, const Limits& limits, const Wanted& wanted, const Shade& shade) {
    return catchOutOfMemory(data.file, [&]() -> Result<void> {
        SINEW_TRY(validate(data, limits));
        const RestMirrors mirrors{data};
        ByteBudget budget{limits};
        std::vector<std::pair<SubmeshData*, SubmeshData>> made;
        for (MeshData& mesh : data.meshes) {
            for (SubmeshData& submesh : mesh.submeshes) {
                if (!wanted(submesh)) {
                    continue;
                }
                Result<SubmeshData> shaded = shade(submesh, mirrors.mirror(mesh, submesh), budget);
                const Result<void> spent = shaded ? budget.spend(shadedBytes(*shaded)) : Result<void>{shaded.error()};
                SINEW_TRY(
                    within(spent, filePrefix(mesh.file.empty() ? data.file : mesh.file), "mesh \"", mesh.name, "\""));
                made.emplace_back(&submesh, std::move(*shaded));
            }
        }
        for (auto& [submesh, shaded] : made) {
            *submesh = std::move(shaded);
        }
        return {};
    });
}

Result<SubmeshData> withTangents(const SubmeshData& submesh, bool mirrored, ByteBudget budget) {
    Result<ShadedSubmesh> shaded = completeShading(submesh, {.mirrored = mirrored}, budget);
    SINEW_TRY(shaded);
    if (shaded->firstCopies.empty()) {
        return std::move(*shaded->changed);
    }
    if (!submesh.springs.empty() || !submesh.collapses.empty()) {
        return submesh;
    }
    return withCopiesLast(*shaded->changed, shaded->firstCopies);
}

} // namespace

Result<MorphId> addMorphTarget(ModelData& data, MeshId mesh, const MeshData& shape, const std::string& name) {
    return catchOutOfMemory(shape.file, [&]() -> Result<MorphId> {
        SINEW_TRY(checkId("mesh", mesh, data.meshes.size()));
        MeshData& base = data.meshes[toIndex(mesh)];
        const std::string place = concat(filePrefix(shape.file), "as a morph target of \"", base.name, "\", ");
        if (shape.submeshes.size() != base.submeshes.size()) {
            return invalid(place, "it has ", shape.submeshes.size(), " submeshes, not ", base.submeshes.size());
        }
        for (std::size_t index = 0; index < base.submeshes.size(); ++index) {
            if (const std::size_t count = shape.submeshes[index].positions.size();
                count != base.submeshes[index].positions.size()) {
                return invalid(place, "submesh ", index, " has ", count, " vertices, not ",
                               base.submeshes[index].positions.size());
            }
        }
        const auto morph =
            static_cast<std::uint32_t>(std::find_if(data.morphs.begin(), data.morphs.end(),
                                                    [&](const MorphData& known) { return known.name == name; }) -
                                       data.morphs.begin());
        // All that can fail comes before the first change.
        std::vector<MorphTargetData> targets;
        for (std::size_t index = 0; index < base.submeshes.size(); ++index) {
            targets.push_back(differences(base.submeshes[index], shape.submeshes[index], morph));
            base.submeshes[index].morphTargets.reserve(base.submeshes[index].morphTargets.size() + 1);
        }
        if (morph == data.morphs.size()) {
            data.morphs.push_back({.name = name, .blend = MorphBlend::Additive});
        }
        for (std::size_t index = 0; index < base.submeshes.size(); ++index) {
            base.submeshes[index].morphTargets.push_back(std::move(targets[index]));
        }
        return static_cast<MorphId>(morph);
    });
}

Result<void> generateNormals(SubmeshData& submesh, const Limits& limits) {
    return catchOutOfMemory({}, [&]() -> Result<void> {
        SINEW_TRY(validateShape(submesh));
        return addNormals(submesh, false, ByteBudget{limits});
    });
}

Result<void> generateNormals(ModelData& data, const Limits& limits) {
    const auto wanted = [](const SubmeshData& submesh) { return submesh.normals.empty(); };
    return replaceSubmeshes(data, limits, wanted,
                            [](SubmeshData submesh, bool mirrored, ByteBudget budget) -> Result<SubmeshData> {
                                SINEW_TRY(addNormals(submesh, mirrored, budget));
                                return submesh;
                            });
}

Result<void> generateTangents(ModelData& data, const Limits& limits) {
    const auto wanted = [](const SubmeshData& submesh) { return submesh.tangentUvSet && submesh.tangents.empty(); };
    return replaceSubmeshes(data, limits, wanted, withTangents);
}

Result<void> scaleModel(ModelData& data, float factor) {
    if (!isAmount(factor) || factor == 0.0F) {
        return badArgument("the scale factor ", factor, " is not a finite number above 0");
    }
    for (BoneData& bone : data.bones) {
        bone.rest.translation *= factor;
    }
    for (SkinData& skin : data.skins) {
        for (JointData& joint : skin.joints) {
            joint.inverseBind.col(3) *= factor;
        }
    }
    for (AnimationData& animation : data.animations) {
        for (TrackData& track : animation.tracks) {
            scaleAll(track.translation.values, factor);
        }
        scaleAll(animation.rootMotion.translation.values, factor);
    }
    for (MeshData& mesh : data.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            scaleSubmesh(submesh, factor);
        }
    }
    return {};
}

} // namespace sinew
