#include "baked/archive.hpp"
#include "baked/parts.hpp"

#include <core/data/validate_common.hpp>
#include <core/math/stretch.hpp>

#include <algorithm>
#include <cmath>

namespace sinew {

std::span<const LodLevel> CoreModel::lodLevels() const noexcept {
    const detail::LodTable& table = detail::baked(*this).lod;
    return std::span{table.levels}.first(table.count);
}

float CoreModel::lodLevelWithin(float maxError) const noexcept {
    float level = 1.0F;
    for (const LodLevel& own : lodLevels()) {
        level = own.error <= maxError ? own.level : level;
    }
    return level;
}

namespace detail {
namespace {

template <typename Visit>
void forEachSubmeshOf(const BakedModel& model, const Visit& visit) {
    for (const auto& mesh : model.meshes) {
        std::for_each(mesh->submeshes.begin(), mesh->submeshes.end(), visit);
    }
}

LodLevel describeLodLevel(const BakedModel& model, float level) {
    LodLevel found{level};
    forEachSubmeshOf(model, [&](const BakedSubmesh& submesh) {
        const std::size_t collapses = collapsesAt(submesh, level);
        const std::size_t taken = fixedLevelsAt(submesh, level);
        found.triangles += collapses > 0 ? submesh.collapses[submesh.collapses.size() - collapses].trianglesLeft
                                         : fixedLevel(submesh, taken).size() / 3;
        if (taken > 0 && !submesh.levelErrors.empty()) {
            found.error = std::max(found.error, submesh.levelErrors[taken - 1].error);
        }
    });
    return found;
}

/// The highest level, up to `most`, at which a list with an error is taken; 0 if little is left to save there.
float nextLodLevel(const BakedModel& model, float most) {
    float highest = 0.0F;
    float lowest = 1.0F;
    forEachSubmeshOf(model, [&](const BakedSubmesh& submesh) {
        for (const LevelError& own : submesh.levelErrors) {
            highest = own.lodLevel <= most ? std::max(highest, own.lodLevel) : highest;
            lowest = std::min(lowest, own.lodLevel);
        }
    });
    return 0.8F * highest > lowest ? highest : 0.0F;
}

Result<void> findRestStretch(BakedModel& model, Allocator& allocator) {
    Buffer<Matrix3x4> bones;
    SINEW_TRY(allocate(bones, allocator, model.rig->bones.size(), "a model"));
    for (const std::uint32_t index : model.rig->order) {
        const BoneRecord& bone = model.rig->bones[index];
        bones[index] = bone.parent < 0 ? toMatrix(bone.rest) : compose(bones[bone.parent], toMatrix(bone.rest));
    }
    for (std::size_t slot = 0; slot < model.slotBones.size(); ++slot) {
        const std::int32_t bone = model.slotBones[slot];
        const Matrix3x4 matrix = bone < 0 ? model.inverseBinds[slot] : compose(bones[bone], model.inverseBinds[slot]);
        model.lod.restStretch = std::max(model.lod.restStretch, largestStretch(matrix));
    }
    return {};
}

} // namespace

Result<void> viewLod(BakedMesh& mesh, Storage storage) {
    if (storage.bytes.empty()) {
        return {};
    }
    Reader reader{storage.bytes};
    for (BakedSubmesh& submesh : mesh.submeshes) {
        reader(submesh.levelErrors);
        reader.require(submesh.levelErrors.empty() || submesh.levelErrors.size() == submesh.levelEnds.size());
    }
    mesh.lod = std::move(storage);
    return reader.finished() ? Result<void>{} : within(mismatchedSizes(), "LOD errors");
}

Result<void> tabulateLod(BakedModel& model, Allocator& allocator) {
    // Each level in use costs a crowd its own draws, so one is listed only if it saves this much.
    constexpr float spacing = 0.65F;
    LodTable& table = model.lod;
    bool hasErrors = false;
    forEachSubmeshOf(model, [&](const BakedSubmesh& submesh) {
        hasErrors = hasErrors || !submesh.levelErrors.empty();
        table.complete = table.complete && (submesh.blockRanks.empty() || !submesh.levelErrors.empty());
    });
    if (!hasErrors) {
        return {};
    }
    float level = 1.0F;
    while (level > 0.0F && table.count + 1 < table.levels.size()) {
        table.levels[table.count++] = describeLodLevel(model, level);
        level = nextLodLevel(model, std::min(spacing * level, std::nextafter(level, 0.0F)));
    }
    table.levels[table.count++] = describeLodLevel(model, 0.0F);
    return findRestStretch(model, allocator);
}

} // namespace detail
} // namespace sinew
