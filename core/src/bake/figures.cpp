#include "bake/figures.hpp"

#include "base/disjoint_sets.hpp"
#include "clip/codec.hpp"
#include "data/key_ranges.hpp"

#include <core/baked/rest_bounds.hpp>
#include <core/data/validate_common.hpp>

#include <functional>

namespace sinew::detail {
namespace {

/// The rest pose hides a bone that some clip makes this many times as large.
constexpr float hiddenRatio = 4.0F;
/// A part is no longer of a figure if it reaches this many times as far as all the nearer parts do.
constexpr float gapRatio = 3.0F;
/// A stray part's size counts as at least this share of its distance, since it can be swung no more exactly.
constexpr float leastSizeByDistance = 0.03F;

/// What a model's clips do to one bone.
struct BoneUse {
    Vector3 largestScale = Vector3::Zero();
    Vector3 addedGrowth = Vector3::Ones(); // the most that an additive clip multiplies its scale by
    bool moves = false;

    void add(const TrackData& track, const Transform& rest, bool additive) {
        constexpr float noise = 1e-4F; // exporters give still bones keys too
        moves = moves || furthestFrom(rest.rotation, track.rotation) > noise ||
                furthestFrom(rest.translation, track.translation) > noise * rest.translation.norm() ||
                furthestFrom(rest.scale, track.scale) > noise * rest.scale.norm();
        const Vector3 largest = detail::largestScale(rest.scale, track.scale);
        if (additive) {
            addedGrowth =
                largerScale(addedGrowth, (rest.scale.array() == 0.0F).select(1.0F, largest.cwiseQuotient(rest.scale)));
        } else {
            largestScale = largerScale(largestScale, largest);
        }
    }

    [[nodiscard]] Vector3 shownScale(const Vector3& rest) const {
        const Vector3 largest =
            largerScale(rest, largestScale).cwiseProduct(addedGrowth).cwiseMin(largestNumber).cwiseMax(-largestNumber);
        if (largest.cwiseAbs().maxCoeff() <= 1e-8F) {
            return Vector3::Ones(); // the game or a later clip will show it, most likely at this scale
        }
        return (largest.array().abs() > hiddenRatio * rest.array().abs()).select(largest, rest);
    }
};

/// A bone's origin, or the vertices of one mesh that one bone moves, with every bone shown.
struct FigurePart {
    std::int32_t bone = -1;
    bool isSkin = false;
    Bounds bounds;
    float reach = 0.0F; // from the centre of its figure
    float size = 0.0F;  // the result
};

/// 0 if the box is empty, or too large to be of use.
float diagonalOf(const Bounds& bounds) {
    const float diagonal = bounds.empty() ? 0.0F : (bounds.max - bounds.min).stableNorm();
    return isUsable(diagonal) ? diagonal : 0.0F;
}

/// The origin of the bone that is nearest to the median of them all. Without a bone, the first part stands in.
Vector3 findCentre(std::span<FigurePart* const> parts) {
    std::vector<Vector3> origins;
    for (const FigurePart* part : parts) {
        if (!part->isSkin) {
            origins.push_back(part->bounds.min);
        }
    }
    if (origins.empty()) {
        return parts[0]->bounds.center();
    }
    Vector3 median = Vector3::Zero();
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::stable_sort(origins, {}, [axis](const Vector3& origin) { return origin[axis]; });
        median[axis] = origins[origins.size() / 2][axis];
    }
    return *std::ranges::min_element(origins, {}, [&](const Vector3& at) { return distanceBetween(at, median); });
}

/// Sorts the parts by their reach, and says how many come before the first wide gap. Those are at least half of them,
/// and hold some of the skin, if there is any.
std::size_t sortOutStrays(std::span<FigurePart*> parts) {
    const Vector3 centre = findCentre(parts);
    for (FigurePart* part : parts) {
        const Vector3 corner = (part->bounds.min - centre).cwiseAbs().cwiseMax((part->bounds.max - centre).cwiseAbs());
        part->reach = distanceBetween(corner, Vector3{Vector3::Zero()});
    }
    std::ranges::stable_sort(parts, {}, &FigurePart::reach);
    const auto firstSkin = static_cast<std::size_t>(std::ranges::find_if(parts, &FigurePart::isSkin) - parts.begin());
    std::size_t kept = 1 + std::max((parts.size() - 1) / 2, firstSkin < parts.size() ? firstSkin : 0);
    while (kept < parts.size() &&
           (parts[kept - 1]->reach == 0.0F || parts[kept]->reach <= gapRatio * parts[kept - 1]->reach)) {
        ++kept;
    }
    return kept;
}

class FigureMeasurer {
public:
    explicit FigureMeasurer(const BakedModel& model)
        : model_(model), rig_(*model.rig), uses_(rig_.bones.size()), hidden_(rig_.bones.size()) {}

    void addClip(const AnimationData& clip) {
        for (const TrackData& track : clip.tracks) {
            uses_[track.bone].add(track, rig_.bones[track.bone].rest, clip.additive);
        }
    }

    Proportions measure() {
        Proportions proportions;
        const std::vector<Matrix3x4> shown = showAllBones(proportions.shownScales);
        findParts(shown);
        proportions.mainSize = sizeFigures(findFigures());
        for (const FigurePart& part : parts_) {
            (part.isSkin ? proportions.boxSizes : proportions.boneSizes).push_back(part.size);
        }
        return proportions;
    }

private:
    struct Figure {
        std::vector<FigurePart*> parts;
        std::size_t bones = 0;
        bool moves = false;
        bool deforms = false; // some mesh of it has several bones
    };

    /// The rest pose in model space, but with hidden bones shown. What hangs from a bone inherits its moving.
    std::vector<Matrix3x4> showAllBones(std::vector<Vector3>& scales) {
        std::vector<BoneData> bones;
        for (const BoneRecord& record : rig_.bones) {
            scales.push_back(uses_[bones.size()].shownScale(record.rest.scale));
            hidden_[bones.size()] = scales.back() != record.rest.scale;
            bones.push_back({.parent = record.parent, .rest = record.rest});
            bones.back().rest.scale = scales.back();
        }
        for (const BoneLink& link : rig_.links) {
            hidden_[link.bone] = hidden_[link.bone] || hidden_[link.parent];
            uses_[link.bone].moves = uses_[link.bone].moves || uses_[link.parent].moves;
        }
        return restMatrices(bones);
    }

    /// The bones' origins in order, and then the meshes' boxes in order.
    void findParts(std::span<const Matrix3x4> shown) {
        for (const Matrix3x4& bone : shown) {
            parts_.push_back({static_cast<std::int32_t>(parts_.size()), false, {bone.col(3), bone.col(3)}});
        }
        const RestBounds skinner{model_, shown};
        std::vector<std::size_t> partOfSlot(model_.slotBones.size());
        for (const auto& mesh : model_.meshes) {
            for (const SlotBox& box : mesh->boxes) {
                partOfSlot[box.slot] = parts_.size();
                parts_.push_back({model_.slotBones[box.slot], true});
            }
            for (const BakedSubmesh& submesh : mesh->submeshes) {
                const std::vector<Vector3> skinned = skinner.skin(submesh);
                forEachInfluence(submesh, [&](std::size_t vertex, std::uint32_t slot, float /*weight*/) {
                    parts_[partOfSlot[slot]].bounds.extend(skinned[vertex]);
                });
            }
        }
        for (FigurePart& part : parts_) {
            if (!isUsable(part.bounds.min) || !isUsable(part.bounds.max)) {
                part.bounds = {Vector3::Zero(), Vector3::Zero()};
            }
        }
    }

    /// A figure is a moving bone with all that hangs from it, and whatever shares a mesh with that.
    std::vector<Figure> findFigures() {
        std::vector<std::uint32_t> storage(rig_.bones.size());
        DisjointSets sets{storage};
        for (const BoneLink& link : rig_.links) {
            if (uses_[link.parent].moves) {
                sets.join(link.bone, link.parent);
            }
        }
        std::vector<bool> sharesMesh(rig_.bones.size());
        for (const auto& mesh : model_.meshes) {
            std::int32_t first = -1;
            for (const SlotBox& box : mesh->boxes) {
                if (const std::int32_t bone = model_.slotBones[box.slot]; bone >= 0) {
                    first = first < 0 ? bone : first;
                    sets.join(first, bone);
                    sharesMesh[bone] = sharesMesh[bone] || bone != first;
                }
            }
        }
        std::vector<Figure> figures(rig_.bones.size());
        for (FigurePart& part : parts_) {
            if (part.bone >= 0) {
                Figure& figure = figures[sets.find(part.bone)];
                figure.parts.push_back(&part);
                figure.bones += part.isSkin ? 0 : 1;
                figure.moves = figure.moves || uses_[part.bone].moves;
                figure.deforms = figure.deforms || sharesMesh[part.bone];
            }
        }
        std::erase_if(figures, [](const Figure& figure) { return figure.parts.empty(); });
        return figures;
    }

    /// The diagonal of the skin's bounds, or without skin of the bones'. Hidden parts count only where they are the
    /// most of it, so that a figure is no less exact for a prop that it seldom shows.
    [[nodiscard]] float sizeOf(std::span<FigurePart* const> parts) const {
        for (const bool skin : {true, false}) {
            Bounds all;
            Bounds visible;
            for (const FigurePart* part : parts) {
                if (part->isSkin == skin) {
                    all.merge(part->bounds);
                    visible.merge(part->bone >= 0 && hidden_[part->bone] ? Bounds{} : part->bounds);
                }
            }
            if (diagonalOf(all) > 0.0F) {
                return diagonalOf(hiddenRatio * diagonalOf(visible) > diagonalOf(all) ? visible : all);
            }
        }
        return 0.0F;
    }

    /// Gives each part its size, and returns the main figure's.
    float sizeFigures(std::vector<Figure> figures) {
        std::vector<FigurePart*> everything;
        for (FigurePart& part : parts_) {
            everything.push_back(&part);
        }
        const float measured = sizeOf(everything);
        const float whole = measured > 0.0F ? measured : 1.0F; // a single point has no size to judge by
        std::ranges::for_each(parts_, [&](FigurePart& part) { part.size = whole; });
        std::ranges::stable_sort(figures, std::greater{}, [](const Figure& figure) {
            return std::pair{figure.moves, figure.bones};
        });
        float mainSize = whole;
        for (Figure& figure : figures) {
            std::span<FigurePart*> left = figure.parts;
            const std::span<FigurePart*> body = left.first(sortOutStrays(left));
            float size = std::min(sizeOf(body), whole);
            if (&figure == figures.data()) {
                size = mainSize = size > 0.0F ? size : std::min(whole, sizeOfBones(everything));
            }
            if (!figure.moves || size == 0.0F || isAccessory(figure, size / mainSize, figures[0])) {
                size = std::max(size, mainSize);
            }
            std::ranges::for_each(body, [&](FigurePart* part) { part->size = size; });
            sizeStrays(left.subspan(body.size()), size, whole);
        }
        return mainSize;
    }

    /// A shoe, a ball or an IK handle beside the main figure needs no more precision than that has.
    static bool isAccessory(const Figure& figure, float relativeSize, const Figure& largest) {
        return 4 * figure.bones <= largest.bones && !figure.deforms &&
               (relativeSize >= 0.05F || figure.parts.size() == figure.bones);
    }

    /// For a main figure that is a single point.
    [[nodiscard]] float sizeOfBones(std::vector<FigurePart*> parts) const {
        std::erase_if(parts, std::mem_fn(&FigurePart::isSkin));
        const float size = sizeOf(std::span{parts}.first(sortOutStrays(parts)));
        return size > 0.0F ? size : 1.0F;
    }

    /// The huge or far-away parts of a figure are judged by their own size, which is no less than the figure's.
    void sizeStrays(std::span<FigurePart*> strays, float least, float most) const {
        for (FigurePart* part : strays) {
            part->size = std::max(least, leastSizeByDistance * part->reach);
        }
        while (!strays.empty()) {
            const std::span<FigurePart*> group = strays.first(sortOutStrays(strays));
            const float size = sizeOf(group);
            std::ranges::for_each(
                group, [&](FigurePart* part) { part->size = std::clamp(size, std::min(part->size, most), most); });
            strays = strays.subspan(group.size());
        }
    }

    const BakedModel& model_;
    const BakedSkeleton& rig_;
    std::vector<BoneUse> uses_;
    std::vector<bool> hidden_; // by bone: whether the rest pose hides it, or one above it
    std::vector<FigurePart> parts_;
};

} // namespace

Proportions measureFigures(const BakedModel& model, std::span<const AnimationData> clips,
                           std::span<const std::shared_ptr<const BakedClip>> bakedClips) {
    FigureMeasurer measurer{model};
    for (const AnimationData& clip : clips) {
        measurer.addClip(clip);
    }
    for (const auto& clip : bakedClips) {
        if (clip->scaled) { // only these can show a hidden bone, and decoding them all would be slow
            measurer.addClip(toAnimationData(*clip));
        }
    }
    return measurer.measure();
}

} // namespace sinew::detail
