#include <sinew/io/lod.hpp>

#include "pipeline/lod/far_levels.hpp"
#include "pipeline/lod/figure_finder.hpp"
#include "pipeline/lod/near_levels.hpp"
#include "pipeline/lod/poses.hpp"
#include "pipeline/lod/surface_meter.hpp"

#include <core/base/out_of_memory.hpp>
#include <core/data/validate_common.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sinew {
namespace {

using namespace detail;

std::vector<float> measureLists(const Figure& figure, std::size_t part, const std::vector<Indices>& lists) {
    const auto pointsOf = [&](const Indices& indices) {
        std::vector<Corners> triangles;
        figure.appendPoints(part, indices, triangles);
        return triangles;
    };
    std::vector<float> errors;
    if (!lists.empty()) {
        SurfaceMeter meter{figure, pointsOf(figure.parts[part].submesh->indices)};
        for (const Indices& list : lists) {
            errors.push_back(meter.errorOf(pointsOf(list), errors.empty() ? leastError : errors.back()));
        }
    }
    return errors;
}

bool wantsLod(const SubmeshData& submesh, const LodOptions& options) {
    return !submesh.indices.empty() && submesh.springs.empty() &&
           (options.replace || (submesh.collapses.empty() && submesh.lodIndices.empty()));
}

std::vector<PartLevels> makeLevels(const ModelData& data, const Figure& figure, const LodOptions& options) {
    // The errors of near levels add up, and far levels do better from there on.
    constexpr std::size_t mostNearLevels = 4;
    const bool goesFar = options.minOverlap < 1.0F;
    LodOptions nearOptions = options;
    nearOptions.levels = goesFar ? std::min(options.levels, mostNearLevels) : options.levels;
    const std::vector<float> greatestWeights = greatestWeightsOf(data);
    std::vector<Matrix3x4> palette;
    std::int32_t paletteSkin = -1;
    std::vector<PartLevels> parts(figure.parts.size());
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const SubmeshData& submesh = *figure.parts[index].submesh;
        PartLevels& part = parts[index];
        part.wanted = wantsLod(submesh, options);
        if (!part.wanted) {
            continue;
        }
        if (const std::int32_t skin = data.meshes[figure.parts[index].mesh].skin;
            skin >= 0 && std::exchange(paletteSkin, skin) != skin) {
            palette = bentPalette(data, data.skins[skin]);
        }
        part.lists = makeNearLevels(submesh, palette, greatestWeights, nearOptions);
        part.errors = measureLists(figure, index, part.lists);
        while (goesFar && options.levels > mostNearLevels && !part.lists.empty() &&
               part.errors.back() > options.maxError) {
            part.lists.pop_back();
            part.errors.pop_back();
        }
    }
    if (goesFar) {
        addFarLevels(data, figure, options, parts);
    }
    return parts;
}

/// Has `make` give the levels of each figure that has a submesh that `wants` them, and then stores them all. Storing
/// cannot fail, so a call that fails changes nothing.
template <typename Wants, typename Make, typename Store>
void levelFigures(ModelData& data, const Wants& wants, const Make& make, const Store& store) {
    const auto submeshAt = [&](const SubmeshPlace& place) -> SubmeshData& {
        return data.meshes[place.mesh].submeshes[place.submesh];
    };
    if (std::ranges::none_of(data.meshes,
                             [&](const MeshData& mesh) { return std::ranges::any_of(mesh.submeshes, wants); })) {
        return;
    }
    std::vector<std::pair<SubmeshData*, PartLevels>> made;
    for (const std::vector<SubmeshPlace>& members : findFigures(data)) {
        if (std::ranges::none_of(members, wants, submeshAt)) {
            continue;
        }
        const Figure figure{data, members};
        std::vector<PartLevels> parts = make(figure);
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (parts[part].wanted) {
                std::ranges::for_each(parts[part].errors,
                                      [&](float& error) { error = std::min(figure.size * error, largestNumber); });
                made.emplace_back(&submeshAt(members[part]), std::move(parts[part]));
            }
        }
    }
    for (auto& [submesh, levels] : made) {
        submesh->lodErrors = std::move(levels.errors);
        store(*submesh, levels);
    }
}

bool lacksErrors(const SubmeshData& submesh) {
    return submesh.lodErrors.size() != submesh.lodIndices.size();
}

std::vector<PartLevels> measureLevels(const Figure& figure) {
    std::vector<PartLevels> parts(figure.parts.size());
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (const SubmeshData& submesh = *figure.parts[part].submesh; lacksErrors(submesh)) {
            parts[part] = {.wanted = true, .errors = measureLists(figure, part, submesh.lodIndices)};
        }
    }
    return parts;
}

Result<void> checkLodOptions(const LodOptions& options) {
    if (!(options.ratio > 0.0F && options.ratio < 1.0F)) {
        return Error{ErrorCode::InvalidArgument,
                     fmt::format("the LOD ratio is {}, but must be above 0 and below 1", options.ratio)};
    }
    if (!(options.maxError >= 0.0F)) {
        return Error{ErrorCode::InvalidArgument,
                     fmt::format("the LOD maxError is {}, but must be 0 or more", options.maxError)};
    }
    for (const auto& [name, share] : {std::pair{"farShare", options.farShare}, {"minOverlap", options.minOverlap}}) {
        if (!(share >= 0.0F && share <= 1.0F)) {
            return Error{ErrorCode::InvalidArgument,
                         fmt::format("the LOD {} is {}, but must be from 0 to 1", name, share)};
        }
    }
    return {};
}

} // namespace

Result<void> generateLod(ModelData& data, const LodOptions& options) {
    return catchOutOfMemory(data.file, [&]() -> Result<void> {
        SINEW_TRY(checkLodOptions(options));
        SINEW_TRY(validate(data, options.limits));
        levelFigures(
            data, [&](const SubmeshData& submesh) { return wantsLod(submesh, options); },
            [&](const Figure& figure) { return makeLevels(data, figure, options); },
            [](SubmeshData& submesh, PartLevels& part) {
                submesh.collapses.clear();
                submesh.lodIndices = std::move(part.lists);
            });
        return {};
    });
}

Result<void> measureLod(ModelData& data, const Limits& limits) {
    return catchOutOfMemory(data.file, [&]() -> Result<void> {
        SINEW_TRY(validate(data, limits));
        levelFigures(data, lacksErrors, measureLevels, [](SubmeshData& /*submesh*/, PartLevels& /*part*/) {});
        return {};
    });
}

} // namespace sinew
