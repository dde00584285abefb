#include "animator/caller_source.hpp"

#include "blend/layer.hpp"

#include <mixer/snapshot.hpp>

namespace sinew::detail {

Result<void> checkSource(const CoreModel& core, const PoseSource& source) {
    if (source.pose != nullptr && &source.pose->skeleton() != &core.skeleton()) {
        return badArgument("the pose belongs to another skeleton");
    }
    for (const Layer& layer : source.layers) {
        SINEW_TRY(checkLayer(baked(core), layer));
    }
    return {};
}

Result<void> CallerSource::reserve(std::size_t layers, bool needsPose, const CoreModel& core, Allocator& allocator) {
    SINEW_TRY(layers_.reserve(allocator, layers, "the caller's layers"));
    if (needsPose && (!pose_ || &pose_->skeleton() != &core.skeleton())) {
        Result<Pose> made = Pose::create(core, allocator);
        SINEW_TRY(made);
        pose_ = std::move(*made);
    }
    return {};
}

Result<void> CallerSource::set(const PoseSource& source, const CoreModel& core, Allocator& allocator) {
    SINEW_TRY(reserve(source.layers.size(), source.pose != nullptr, core, allocator));
    SINEW_TRY(source.pose != nullptr ? pose_->assign(*source.pose) : Result<void>{});
    // The layers may be this one's own, handed back from view().
    layers_.resize(source.layers.size());
    std::ranges::transform(source.layers, layers_.begin(), std::identity{});
    hasPose_ = source.pose != nullptr;
    isSet_ = true;
    return {};
}

void CallerSource::save(StateWriter& out) const noexcept {
    out(hasPose_, static_cast<std::uint32_t>(layers_.size()));
    for (const Layer& layer : layers_) {
        visitLayer(out, layer);
    }
    if (hasPose_) {
        savePose(*pose_, out);
    }
}

Result<void> CallerSource::restore(const CoreModel& core, Allocator& allocator, StateReader& in) {
    bool hasPose = false;
    in(hasPose);
    const std::uint32_t count = in.count(leastLayerBytes);
    SINEW_TRY(reserve(count, hasPose, core, allocator));
    for (std::uint32_t index = 0; index < count; ++index) {
        Layer unused;
        Layer& layer = in.commits() ? layers_[index] : unused;
        visitLayer(in, layer);
        SINEW_TRY(checkLayer(baked(core), layer));
    }
    if (in.commits()) {
        layers_.resize(count);
        hasPose_ = hasPose;
        isSet_ = true;
    }
    return hasPose ? restorePose(*pose_, in) : Result<void>{};
}

} // namespace sinew::detail
