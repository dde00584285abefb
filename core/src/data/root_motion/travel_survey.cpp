#include "data/root_motion/travel_survey.hpp"

#include <functional>

namespace sinew::detail {
namespace {

/// Changes below this are an exporter's rounding: radians, or a share of the value.
constexpr float keyNoise = 1e-4F;
/// Travel of less than this share of the character's size is a sway.
constexpr float swayShare = 0.1F;
constexpr float limbShare = 0.25F;
constexpr float swayRadians = 0.25F;

} // namespace

TravelSurvey::TravelSurvey(const ExactClip& clip, const Vector3& axes)
    : clip_(clip), order_(parentsFirst(clip.model().bones)), motions_(order_.size()) {
    for (const std::int32_t bone : order_) {
        const Motion above = clip.parent(bone) >= 0 ? motions_[clip.parent(bone)] : Motion{};
        const TrackData& track = clip.track(bone);
        Transform start = clip.local(bone, {});
        start.scale = largestScale(start.scale, track.scale);
        const auto offsetTo = [&](const Vector3& place) -> Vector3 {
            return axes.cwiseProduct(transformVector(above.start, place - start.translation));
        };
        float furthest = 0.0F;
        forEachValue(track.translation,
                     [&](const Vector3& place) { furthest = std::max(furthest, offsetTo(place).norm()); });
        motions_[bone] = {.start = compose(above.start, toMatrix(start)),
                          .net = above.net + offsetTo(clip.local(bone, {clip.duration()}).translation),
                          .excursion = above.excursion + furthest,
                          .translates = rangeOf(track.translation) > keyNoise * start.translation.norm(),
                          .rotates = rangeOf(track.rotation) > keyNoise};
    }
    for (std::size_t index = order_.size(); index-- > 0;) {
        if (const std::int32_t parent = clip.model().bones[order_[index]].parent; parent >= 0) {
            motions_[parent].bones += motions_[order_[index]].bones;
        }
    }
    findVertices();
}

/// The meshes have not been validated.
void TravelSurvey::findVertices() {
    const ModelData& data = clip_.model();
    for (const MeshData& mesh : data.meshes) {
        const auto skin = static_cast<std::size_t>(mesh.skin);
        const auto joints =
            skin < data.skins.size() ? std::span{data.skins[skin].joints} : std::span<const JointData>{};
        for (const SubmeshData& submesh : mesh.submeshes) {
            if (submesh.influences.empty() && static_cast<std::size_t>(mesh.bone) < motions_.size()) {
                motions_[mesh.bone].holdsMesh = true;
            }
            for (const auto& [joint, weight] : submesh.influences) {
                if (weight > 0.0F && joint < joints.size() && joints[joint].bone < motions_.size()) {
                    motions_[joints[joint].bone].holdsSkin = true;
                }
            }
        }
    }
}

std::vector<std::int32_t> TravelSurvey::branchOf(std::int32_t top) const {
    std::vector<bool> inside(order_.size());
    std::vector<std::int32_t> branch;
    for (const std::int32_t bone : order_) {
        if (bone == top || (clip_.parent(bone) >= 0 && inside[clip_.parent(bone)])) {
            inside[bone] = true;
            branch.push_back(bone);
        }
    }
    return branch;
}

/// By what hangs from it, so that the hips win over an IK handle or a thrown ball beside them.
std::optional<std::int32_t> TravelSurvey::largestMover() const {
    const auto rank = [&](std::int32_t bone) { return std::pair{motions_[bone].bones, motions_[bone].travel()}; };
    std::optional<std::int32_t> best;
    for (const std::int32_t bone : order_) {
        if ((motions_[bone].translates || motions_[bone].rotates) && (!best || rank(bone) > rank(*best))) {
            best = bone;
        }
    }
    return best;
}

/// Whether the bone goes nowhere, while the rest of the body stands still: most of the skeleton, or a part of the skin
/// that is more than a stray weight. A limb that hangs from skin which stands still may shift further.
bool TravelSurvey::isGesture(std::int32_t bone) const {
    std::vector<bool> above(order_.size());
    std::int32_t root = bone;
    bool hangsFromSkin = false;
    while (clip_.parent(root) >= 0) {
        root = clip_.parent(root);
        above[root] = true;
        hangsFromSkin = hangsFromSkin || motions_[root].holdsSkin;
    }
    const auto holdsSkin = [&](auto each) { return motions_[each].holdsSkin; };
    const float reach = limbShare * sizeBelow(root);
    const bool isOnStillSkin =
        hangsFromSkin && std::ranges::all_of(motions_, [&](const Motion& each) { return each.net.norm() <= reach; });
    if (isOnStillSkin &&
        3 * std::ranges::count_if(branchOf(bone), holdsSkin) < std::ranges::count_if(order_, holdsSkin)) {
        return true;
    }
    struct Count {
        std::size_t bones = 0;
        std::size_t skinned = 0;
    };
    Count moving;
    Count still;
    std::vector<bool> moved(order_.size());
    // Above a skinned root, the legs may be roots of their own.
    for (const std::int32_t each :
         isOnStillSkin ? std::vector<std::int32_t>(order_.begin(), order_.end()) : branchOf(root)) {
        const Motion& motion = motions_[each];
        moved[each] = motion.translates || motion.rotates || (clip_.parent(each) >= 0 && moved[clip_.parent(each)]);
        if (!above[each]) {
            Count& count = moved[each] ? moving : still;
            ++count.bones;
            count.skinned += motion.holdsSkin ? 1 : 0;
        }
    }
    const bool bodyStands =
        moving.skinned > 0 ? still.skinned >= 2 && 12 * still.skinned >= moving.skinned : still.bones > moving.bones;
    return bodyStands && motions_[bone].excursion <= swayShare * sizeBelow(bone);
}

std::optional<std::int32_t> TravelSurvey::findCarrier() const {
    const std::optional<std::int32_t> top = largestMover();
    if (!top) {
        return std::nullopt;
    }
    const std::vector<std::int32_t> branch = branchOf(*top);
    std::vector<float> travels;
    for (const std::int32_t bone : std::span{branch}.subspan(1)) {
        travels.push_back(motions_[bone].travel());
    }
    std::sort(travels.begin(), travels.end(), std::greater{});
    // A lower bone takes over if it outruns the top one with most of the branch. Where the top one gets nowhere, a
    // third of the branch will do, since helpers and mesh nodes may hang there too.
    const float least = swayShare * sizeBelow(*top);
    for (const auto& [parts, shareLeftBehind] : {std::pair{2U, 2.0F / 3.0F}, {3U, 0.05F}}) {
        const float reached = travels.empty() ? 0.0F : travels[travels.size() / parts];
        if (reached > least && motions_[*top].travel() < shareLeftBehind * reached) {
            const auto carried = [&](std::int32_t bone) {
                return motions_[bone].travel() >= 2.0F / 3.0F * reached ? motions_[bone].bones : 0;
            };
            return *std::max_element(branch.begin(), branch.end(),
                                     [&](std::int32_t a, std::int32_t b) { return carried(a) < carried(b); });
        }
    }
    return isGesture(*top) ? std::nullopt : top;
}

float TravelSurvey::sizeBelow(std::int32_t bone) const {
    std::vector<float> distances;
    for (const std::int32_t below : branchOf(bone)) {
        const float distance = (motions_[below].start.col(3) - motions_[bone].start.col(3)).norm();
        if (isLength(distance)) {
            distances.push_back(distance);
        }
    }
    // The median, which a far-away prop does not change.
    std::sort(distances.begin(), distances.end());
    return distances.empty() ? 1.0F : 2.0F * distances[(distances.size() - 1) / 2];
}

bool TravelSurvey::comesBack(std::int32_t bone, float size) const {
    return motions_[bone].net.norm() <= swayShare * size;
}

bool TravelSurvey::staysInPlace(std::int32_t bone, float size) const {
    return motions_[bone].excursion <= swayShare * size && rangeOf(clip_.track(bone).rotation) <= swayRadians;
}

} // namespace sinew::detail
