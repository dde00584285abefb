#include "pipeline/lod/far_levels.hpp"

#include "pipeline/lod/far_simplifier.hpp"
#include "pipeline/lod/silhouettes.hpp"
#include "pipeline/lod/surface_meter.hpp"

#include <algorithm>
#include <map>

namespace sinew::detail {
namespace {

/// Below the first number there is nothing worth saving, and below the second only on the way to `farShare`.
constexpr std::size_t fewestTriangles = 64;
constexpr std::size_t fewEnoughTriangles = 256;

/// One far level of a whole figure, by part.
struct Stage {
    std::size_t triangles = 0;
    std::vector<Indices> lists;
    std::vector<float> surfaceErrors;
};

const Indices& coarsestOf(const Figure& figure, const std::vector<PartLevels>& parts, std::size_t part) {
    return parts[part].lists.empty() ? figure.parts[part].submesh->indices : parts[part].lists.back();
}

std::size_t shareOf(std::size_t triangles, float share) {
    return static_cast<std::size_t>(static_cast<double>(triangles) * share);
}

std::vector<Indices> startingLists(const Figure& figure, const std::vector<PartLevels>& parts) {
    std::vector<Indices> lists(parts.size());
    for (std::size_t part = 0; part < parts.size(); ++part) {
        lists[part] = parts[part].wanted ? coarsestOf(figure, parts, part) : Indices{};
    }
    return lists;
}

/// Takes a figure down from its near levels, for as long as its silhouettes allow.
class StageMaker {
public:
    StageMaker(const ModelData& data, const Figure& figure, const LodOptions& options,
               const std::vector<PartLevels>& parts)
        : figure_(figure), options_(options), parts_(parts),
          appearance_(data, figure, {options.fileSystem, options.limits}), silhouettes_(figure, shownTriangles({})),
          simplifier_(figure, appearance_, startingLists(figure, parts), 1.0F - options.minOverlap) {
        for (std::size_t part = 0; part < parts.size(); ++part) {
            goal_ += parts[part].wanted ? figure.parts[part].submesh->indices.size() / 3 : 0;
        }
        goal_ = shareOf(goal_, options.farShare);
    }

    std::vector<Stage> make(std::size_t count) {
        std::vector<Stage> stages;
        std::size_t finer = simplifier_.triangleCount();
        for (bool more = true; more && stages.size() < count;) {
            const std::size_t target = shareOf(finer, options_.ratio);
            Stage stage{finer};
            while (more && stage.triangles > target) {
                more = takeStep(stage, target);
            }
            if (stage.triangles == finer) {
                break;
            }
            // A last level that saves little takes the place of the one before.
            if (!stages.empty() && stage.triangles > (finer + target) / 2) {
                stages.pop_back();
            }
            finer = stage.triangles;
            stages.push_back(std::move(stage));
            simplifier_.keepVertices();
        }
        return stages;
    }

private:
    /// Those that a new character shows, or all if that is none. Without `lists`, at full detail.
    [[nodiscard]] std::vector<Corners> shownTriangles(std::span<const Indices> lists) const {
        const bool anyAttached = std::ranges::any_of(figure_.parts, &Figure::Part::attached);
        std::vector<Corners> triangles;
        for (std::size_t index = 0; index < parts_.size(); ++index) {
            if (const Figure::Part& part = figure_.parts[index]; part.attached || !anyAttached) {
                std::vector<Corners> own;
                figure_.appendPoints(
                    index, parts_[index].wanted && !lists.empty() ? lists[index] : part.submesh->indices, own);
                std::ranges::for_each(own,
                                      [&](const Corners& points) { figure_.appendSides(index, points, triangles); });
            }
        }
        return triangles;
    }

    /// Takes away a few more triangles, and tells whether the result is good enough to become `stage`.
    bool takeStep(Stage& stage, std::size_t target) {
        const float allowed = 1.0F - options_.minOverlap;
        const float step = loss_ < 0.15F * allowed ? 0.7F : 0.9F; // short near the limit, so as to end close to it
        constexpr std::size_t mostToRefine = 2000;                // above this, refining takes long and shows little
        const bool isNeeded = stage.triangles > goal_;
        if (stage.triangles <= (isNeeded ? fewestTriangles : fewEnoughTriangles)) {
            return false;
        }
        simplifier_.reduceTo(std::max({target, shareOf(stage.triangles, step), isNeeded ? goal_ : 0}));
        if (simplifier_.triangleCount() < mostToRefine) {
            simplifier_.refine();
        }
        Stage next{simplifier_.triangleCount(), simplifier_.lists(), simplifier_.surfaceErrors()};
        loss_ = 1.0F - silhouettes_.overlapOf(shownTriangles(next.lists));
        const bool isGood = isNeeded ? loss_ <= allowed && simplifier_.wrongColorShare() <= 1.25F * allowed
                                     : loss_ <= 0.4F * allowed && simplifier_.wrongColorShare() <= 0.5F * allowed &&
                                           simplifier_.worstDistance() <= 0.4F * allowed;
        if (!isGood || next.triangles == 0 || next.triangles >= stage.triangles) {
            return false;
        }
        stage = std::move(next);
        return true;
    }

    const Figure& figure_;
    const LodOptions& options_;
    const std::vector<PartLevels>& parts_;
    Appearance appearance_;
    Silhouettes silhouettes_;
    FarSimplifier simplifier_;
    std::size_t goal_ = 0; // in triangles
    float loss_ = 0.0F;    // of overlap, at the last step
};

/// Wanted parts by their meshes, and those in groups that share no point with each other.
std::map<std::uint32_t, std::map<std::uint32_t, Indices>> groupParts(const Figure& figure, std::size_t meshes,
                                                                     const std::vector<PartLevels>& parts) {
    DisjointSets sets{meshes + figure.pointCount()};
    for (const Figure::Part& part : figure.parts) {
        for (const std::uint32_t point : part.points) {
            sets.join(static_cast<std::uint32_t>(meshes + point), part.mesh);
        }
    }
    std::map<std::uint32_t, std::map<std::uint32_t, Indices>> groups;
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
        if (const std::uint32_t mesh = figure.parts[part].mesh; parts[part].wanted) {
            groups[sets.find(mesh)][mesh].push_back(part);
        }
    }
    return groups;
}

/// Raises each stage's error to that of the parts of one mesh.
void measureMesh(const Figure& figure, const Indices& parts, const std::vector<Stage>& stages,
                 std::vector<float>& errors) {
    std::vector<Corners> full;
    for (const std::uint32_t part : parts) {
        figure.appendPoints(part, figure.parts[part].submesh->indices, full);
    }
    SurfaceMeter meter{figure, std::move(full)};
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        std::vector<Corners> coarse;
        float least = std::max(errors[stage], stage > 0 ? 1.001F * errors[stage - 1] : 0.0F);
        for (const std::uint32_t part : parts) {
            figure.appendPoints(part, stages[stage].lists[part], coarse);
            least = std::max(least, stages[stage].surfaceErrors[part]);
        }
        errors[stage] = meter.errorOf(std::move(coarse), least);
    }
}

} // namespace

void addFarLevels(const ModelData& data, const Figure& figure, const LodOptions& options,
                  std::vector<PartLevels>& parts) {
    std::size_t nearLevels = 0;
    std::size_t triangles = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        nearLevels = std::max(nearLevels, parts[part].lists.size());
        triangles += parts[part].wanted ? coarsestOf(figure, parts, part).size() / 3 : 0;
    }
    if (nearLevels >= options.levels || triangles <= fewestTriangles) {
        return;
    }
    const std::vector<Stage> stages = StageMaker{data, figure, options, parts}.make(options.levels - nearLevels);
    if (stages.empty()) {
        return;
    }
    for (const auto& [root, meshes] : groupParts(figure, data.meshes.size(), parts)) {
        Indices members;
        std::vector<float> errors(stages.size(), leastError);
        for (const auto& [mesh, own] : meshes) {
            members.insert(members.end(), own.begin(), own.end());
        }
        for (const std::uint32_t part : members) {
            errors[0] = std::max(errors[0], parts[part].errors.empty() ? 0.0F : 1.001F * parts[part].errors.back());
        }
        for (const auto& [mesh, own] : meshes) {
            measureMesh(figure, own, stages, errors);
        }
        for (std::size_t stage = 0; stage < stages.size(); ++stage) {
            for (const std::uint32_t part : members) {
                if (stages[stage].lists[part].size() < coarsestOf(figure, parts, part).size()) {
                    parts[part].lists.push_back(stages[stage].lists[part]);
                    parts[part].errors.push_back(errors[stage]);
                }
            }
        }
    }
}

} // namespace sinew::detail
