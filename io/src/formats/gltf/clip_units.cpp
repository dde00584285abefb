#include "formats/gltf/clip_units.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <set>

// Exporters put a change of units or of up axis on the nodes above a skeleton, here called wrappers, or apply it to the
// bones. Two files of one skeleton can differ in that. A wrapper may also be scaled or rotated on purpose, and a clip's
// file may rest in mid-pose, so the wrappers only suggest a conversion: the bones' rest transforms decide on it.
namespace sinew::io::gltf {
namespace {

/// Ratios are compared as logarithms, in which 0.01 is about 1%.
constexpr double sameRatio = 0.01;

/// The model's wrappers: bones that move no vertex themselves, and have only such above them.
std::vector<bool> findWrappers(const ModelData& model) {
    std::vector<bool> wrappers(model.bones.size(), true);
    for (const SkinData& skin : model.skins) {
        for (const JointData& joint : skin.joints) {
            wrappers[joint.bone] = false;
        }
    }
    for (const MeshData& mesh : model.meshes) {
        if (mesh.bone >= 0) {
            wrappers[mesh.bone] = false;
        }
    }
    for (const std::uint32_t bone : parentsFirst(model.bones)) {
        const std::int32_t parent = model.bones[bone].parent;
        wrappers[bone] = wrappers[bone] && (parent < 0 || wrappers[parent]);
    }
    return wrappers;
}

/// How a bone's space lies in its file's, as far as conventions go.
struct Frame {
    double unit = 1.0;
    Quaternion axes = Quaternion::Identity();
    bool isWrapper = true;
};

/// By bone, after one for the file's own space.
std::vector<Frame> framesOf(const std::vector<BoneData>& bones, const std::vector<bool>& wrappers) {
    std::vector<Frame> frames(bones.size() + 1);
    for (const std::uint32_t bone : parentsFirst(bones)) {
        const Frame& parent = frames[bones[bone].parent + 1];
        const Transform& rest = bones[bone].rest;
        const bool isWrapper = parent.isWrapper && wrappers[bone];
        const double scale = std::cbrt(std::abs(rest.scale.cast<double>().prod()));
        // On a skeleton's root, only a scale too large for a pose is one of units.
        const bool isUnit = scale > 1e-6 && (isWrapper || (parent.isWrapper && (scale > 4.0 || scale < 0.25)));
        frames[bone + 1] = {parent.unit * (isUnit ? scale : 1.0), Quaternion{parent.axes * rest.rotation}, isWrapper};
    }
    return frames;
}

/// Takes vectors from a bone's space in the clips' file to its space in the model.
struct Conversion {
    float scale = 1.0F;
    Quaternion rotation = Quaternion::Identity();
};

/// Which bones have other axes in the clips' file than in the model.
enum class AxisChange : std::uint8_t { None, Wrappers, All };

class ClipFitter {
public:
    ClipFitter(const ModelData& clips, const ModelData& model, std::span<const std::int32_t> matches)
        : from_(clips.bones), to_(model.bones), matches_(matches) {
        const std::vector<bool> modelWrappers = findWrappers(model);
        std::vector<bool> wrappers;
        for (const std::int32_t match : matches) {
            wrappers.push_back(match < 0 || modelWrappers[match]);
        }
        fromFrames_ = framesOf(from_, wrappers);
        toFrames_ = framesOf(to_, modelWrappers);
        for (std::uint32_t bone = 0; bone < matches.size(); ++bone) {
            if (matches[bone] >= 0 && !modelWrappers[matches[bone]]) {
                (toFrames_[to_[matches[bone]].parent + 1].isWrapper ? roots_ : limbs_).push_back(bone);
            }
        }
        // Without a mesh nothing tells wrappers from bones, but the lengths still tell the units.
        for (std::uint32_t bone = 0; roots_.empty() && bone < matches.size(); ++bone) {
            if (matches[bone] >= 0) {
                limbs_.push_back(bone);
            }
        }
        size_ = findSize();
        axisChange_ = standUpright() ? AxisChange::Wrappers : findAxisChange();
    }

    void fit(TrackData& track) const {
        const Conversion above = ofParent(track.bone, axisChange_);
        const Conversion own = between(track.bone, matches_[track.bone], axisChange_);
        if (above.scale == 1.0F && own.scale == 1.0F && axisChange_ == AxisChange::None) {
            return;
        }
        // All three are linear, so they suit a spline's tangents too.
        for (Vector3& translation : track.translation.values) {
            translation = above.scale * (above.rotation * translation);
        }
        for (Quaternion& rotation : track.rotation.values) {
            rotation = above.rotation * rotation * own.rotation.conjugate();
        }
        const Eigen::Matrix3f mixing = own.rotation.toRotationMatrix().cwiseAbs2();
        for (Vector3& scale : track.scale.values) {
            scale = above.scale / own.scale * (mixing * scale);
        }
    }

    /// Whether the bone is, even in the model's units, of another length there.
    [[nodiscard]] bool differsInLength(std::uint32_t bone) const {
        const std::optional<double> ratio = sizeBy(bone);
        return ratio && !roots_.empty() && std::ranges::binary_search(limbs_, bone) &&
               std::abs(*ratio - std::log(size_)) > 0.1;
    }

    /// Whether, for all that has been converted, most limbs point another way from their parents.
    [[nodiscard]] bool differsInAxes() const {
        const auto astray =
            std::ranges::count_if(limbs_, [&](std::uint32_t bone) { return offsetError(bone, axisChange_) > 0.5F; });
        return astray >= 3 && 2 * astray > std::ssize(limbs_);
    }

private:
    [[nodiscard]] Conversion between(std::ptrdiff_t from, std::ptrdiff_t to, AxisChange change) const {
        const Frame& source = fromFrames_[from + 1];
        const Frame& target = toFrames_[to + 1];
        const double scale = size_ * source.unit / target.unit;
        return {std::abs(scale - 1.0) < 1e-4 ? 1.0F : static_cast<float>(scale),
                change == AxisChange::All || (change == AxisChange::Wrappers && source.isWrapper && target.isWrapper)
                    ? Quaternion{target.axes.conjugate() * source.axes}
                    : Quaternion{Quaternion::Identity()}};
    }

    [[nodiscard]] Conversion ofParent(std::uint32_t bone, AxisChange change) const {
        return between(from_[bone].parent, to_[matches_[bone]].parent, change);
    }

    /// The logarithm of how much larger the model is than the clips' skeleton, by one bone's distance from its parent.
    [[nodiscard]] std::optional<double> sizeBy(std::uint32_t bone) const {
        const BoneData& source = from_[bone];
        const BoneData& target = to_[matches_[bone]];
        const double one = source.rest.translation.cast<double>().norm() * fromFrames_[source.parent + 1].unit;
        const double other = target.rest.translation.cast<double>().norm() * toFrames_[target.parent + 1].unit;
        // Rounding leaves bones that sit on their parents a little off, by any ratio.
        return std::min(one, other) > 1e-5 ? std::optional{std::log(other / one)} : std::nullopt;
    }

    [[nodiscard]] double findSize() const {
        std::vector<double> ratios;
        for (const std::vector<std::uint32_t>* bones : {&limbs_, &roots_}) {
            for (const std::uint32_t bone : ratios.empty() ? std::span{*bones} : std::span<const std::uint32_t>{}) {
                if (const std::optional<double> ratio = sizeBy(bone)) {
                    ratios.push_back(*ratio);
                }
            }
        }
        if (ratios.empty()) {
            return 1.0;
        }
        std::ranges::sort(ratios);
        const double median = ratios[ratios.size() / 2];
        const std::uint32_t bone = roots_.empty() ? limbs_.back() : roots_.front();
        const double unchanged = toFrames_[matches_[bone] + 1].unit / fromFrames_[bone + 1].unit;
        const auto mostAreNear = [&](double ratio, double slack) {
            const auto count = std::ranges::count_if(ratios, [&](double own) { return std::abs(own - ratio) < slack; });
            return 4 * count >= 3 * std::ssize(ratios);
        };
        const auto nearest = [&](std::initializer_list<double> sizes) {
            return *std::ranges::min_element(sizes, {}, [&](double size) { return std::abs(std::log(size) - median); });
        };
        const double metric = nearest({unchanged, 1.0, 100.0, 0.01, 1000.0, 0.001});
        if (const double usual = nearest({metric, 0.0254, 1.0 / 0.0254}); mostAreNear(std::log(usual), sameRatio)) {
            return usual;
        }
        // One skeleton at another size has one ratio throughout, and another character roughly one. A lone offset that
        // fits no unit tells only that the file rests in mid-pose.
        if (ratios.size() >= 2 && mostAreNear(median, sameRatio)) {
            return std::exp(median);
        }
        return ratios.size() >= 3 && mostAreNear(std::log(metric), std::numbers::ln2) ? metric : 1.0;
    }

    /// Radians between the bone's offsets from its parent in the two files; 0 if it sits on its parent.
    [[nodiscard]] float offsetError(std::uint32_t bone, AxisChange change) const {
        if (!sizeBy(bone)) {
            return 0.0F;
        }
        const Vector3 offset = ofParent(bone, change).rotation * from_[bone].rest.translation.normalized();
        const Vector3 wanted = to_[matches_[bone]].rest.translation.normalized();
        return std::atan2(offset.cross(wanted).norm(), offset.dot(wanted));
    }

    [[nodiscard]] float restError(std::uint32_t bone, AxisChange change) const {
        const Quaternion rest{ofParent(bone, change).rotation * from_[bone].rest.rotation};
        return to_[matches_[bone]].rest.rotation.angularDistance(rest) + offsetError(bone, change);
    }

    /// An exporter may leave a figure Z-up, with no wrapper to rotate it. No pose lays a figure down by just a right
    /// angle and leaves every limb at rest. True if it has rotated the frames of the clips' file to make up for that.
    bool standUpright() {
        const auto allAgree = [&](const std::vector<std::uint32_t>& bones, AxisChange change) {
            return std::ranges::all_of(bones, [&](std::uint32_t bone) { return restError(bone, change) < 0.01F; });
        };
        if (limbs_.size() < 3 || !allAgree(limbs_, AxisChange::None) || allAgree(roots_, AxisChange::None)) {
            return false;
        }
        const std::vector<Frame> given = fromFrames_;
        for (const float half : {std::numbers::sqrt2_v<float> / 2.0F, -std::numbers::sqrt2_v<float> / 2.0F}) {
            for (Frame& frame : fromFrames_) {
                frame.axes = Quaternion{std::abs(half), half, 0.0F, 0.0F} * frame.axes;
            }
            if (allAgree(roots_, AxisChange::Wrappers)) {
                return true;
            }
            fromFrames_ = given;
        }
        return false;
    }

    [[nodiscard]] AxisChange findAxisChange() const {
        const auto mean = [](const std::vector<std::uint32_t>& bones, const auto& errorOf) {
            return std::transform_reduce(bones.begin(), bones.end(), 0.0F, std::plus{}, errorOf) /
                   static_cast<float>(std::max<std::size_t>(bones.size(), 1));
        };
        const auto limbError = [&](AxisChange change) {
            return mean(limbs_, [&](std::uint32_t bone) { return offsetError(bone, change); });
        };
        const auto rootError = [&](AxisChange change) {
            return mean(roots_, [&](std::uint32_t bone) { return restError(bone, change); });
        };
        // The same figure stands in both files, but its bones give their children's places in other axes.
        if (limbError(AxisChange::All) < 0.02F && limbError(AxisChange::None) > 0.1F) {
            return AxisChange::All;
        }
        return rootError(AxisChange::Wrappers) < rootError(AxisChange::None) / 2.0F - 0.1F ? AxisChange::Wrappers
                                                                                           : AxisChange::None;
    }

    const std::vector<BoneData>& from_;
    const std::vector<BoneData>& to_;
    std::span<const std::int32_t> matches_;
    std::vector<Frame> fromFrames_;
    std::vector<Frame> toFrames_;
    std::vector<std::uint32_t> roots_; ///< The matched bones right below the wrappers.
    std::vector<std::uint32_t> limbs_; ///< Those further down, ascending.
    double size_ = 1.0;                ///< Of the model, over that of the skeleton in the clips' file.
    AxisChange axisChange_ = AxisChange::None;
};

} // namespace

void fitClipsToModel(ModelData& clips, const ModelData& model, std::span<const std::int32_t> matches,
                     LoadContext& context) {
    const ClipFitter fitter{clips, model, matches};
    std::set<std::uint32_t> resized;
    for (AnimationData& clip : clips.animations) {
        for (TrackData& track : clip.tracks) {
            if (matches[track.bone] >= 0) {
                fitter.fit(track);
                if (!track.translation.times.empty() && fitter.differsInLength(track.bone)) {
                    resized.insert(track.bone);
                }
            }
        }
    }
    if (fitter.differsInAxes()) {
        context.warn("{}: its bones have other axes than in {}, and it rests in another pose, so its clips will twist "
                     "the model; retarget them",
                     clips.file, model.file);
    }
    // A few may only have been saved in mid-pose.
    if (resized.size() > 2) {
        context.warn("{}: \"{}\" and {} more bones have other lengths than in {}, and its clips give the model those "
                     "lengths; clips for another character must be retargeted",
                     clips.file, excerpt(clips.bones[*resized.begin()].name), resized.size() - 1, model.file);
    }
}

} // namespace sinew::io::gltf
