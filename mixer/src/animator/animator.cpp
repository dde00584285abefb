#include <sinew/mixer/animator.hpp>

#include "animator/parts.hpp"
#include "blend/layer.hpp"
#include "modifiers/ik/goal_lists.hpp"

#include <core/baked/model.hpp>
#include <core/base/prefetch.hpp>

namespace sinew {

using namespace detail;

Animator::Animator(std::shared_ptr<const CoreModel> core, Allocator& allocator) noexcept
    : mixer_(std::move(core), allocator) {}

Animator::Animator(Animator&& other) noexcept = default;
Animator::~Animator() = default;

// Its holder may rely on the morpher and the history, so those that `other` lacks stay, as new.
Animator& Animator::operator=(Animator&& other) noexcept {
    if (this == &other) {
        return *this;
    }
    resetParts();
    Boxed<AnimatorParts> own = &core() == &other.core() ? std::move(parts_) : Boxed<AnimatorParts>{};
    mixer_ = std::move(other.mixer_);
    parts_ = std::move(other.parts_);
    if (own && parts_) {
        parts_->morpher = std::move(parts_->morpher ? parts_->morpher : own->morpher);
        parts_->history = std::move(parts_->history ? parts_->history : own->history);
    } else if (own) {
        own->ik.setGround(nullptr);
        parts_ = std::move(own);
    }
    return *this;
}

Result<void> Animator::setCore(const std::shared_ptr<const CoreModel>& core) {
    Result<Animator> prepared = prepareCore(core);
    SINEW_TRY(prepared);
    adoptCore(*prepared);
    return {};
}

Result<Animator> Animator::prepareCore(const std::shared_ptr<const CoreModel>& core) const {
    SINEW_TRY(checkExtends(core.get(), this->core()));
    Animator prepared{core, mixer_.allocator()};
    if (findMorpher() != nullptr) {
        SINEW_TRY(prepared.morpher());
    }
    SINEW_TRY(prepared.setKeepPreviousPalette(keepsPreviousPalette()));
    return prepared;
}

void Animator::adoptCore(Animator& prepared) noexcept {
    mixer_.setCore(prepared.mixer_.sharedCore()).value();
    if (!prepared.parts_) {
        return;
    }
    AnimatorParts& larger = *prepared.parts_;
    if (larger.morpher) {
        larger.morpher->copyStateFrom(*parts_->morpher);
        *parts_->morpher = std::move(*larger.morpher);
    }
    if (larger.history) {
        larger.history->copyStateFrom(*parts_->history);
        parts_->history = std::move(larger.history);
    }
}

Result<void> Animator::makeParts() {
    return parts_ ? Result<void>{} : allocate(parts_, mixer_.allocator(), "an animator", core(), mixer_.allocator());
}

Result<BoneOverrides*> Animator::overrides() {
    SINEW_TRY(makeParts());
    return &parts_->overrides;
}

Result<IkGoals*> Animator::ik() {
    SINEW_TRY(makeParts());
    return &parts_->ik;
}

Result<Morpher*> Animator::morpher() {
    SINEW_TRY(makeParts());
    if (!parts_->morpher) {
        Result<Morpher> made = Morpher::create(core(), mixer_.allocator());
        SINEW_TRY(made);
        SINEW_TRY(allocate(parts_->morpher, mixer_.allocator(), "morph weights", std::move(*made)));
    }
    return parts_->morpher.get();
}

const Morpher* Animator::findMorpher() const noexcept {
    return parts_ ? parts_->morpher.get() : nullptr;
}

Result<void> Animator::makeSource() {
    SINEW_TRY(makeParts());
    return parts_->source ? Result<void>{} : allocate(parts_->source, mixer_.allocator(), "the caller's layers");
}

Result<void> Animator::setSource(const PoseSource& source) {
    SINEW_TRY(checkSource(core(), source));
    SINEW_TRY(makeSource());
    return parts_->source->set(source, core(), mixer_.allocator());
}

void Animator::clearSource() noexcept {
    if (parts_ && parts_->source) {
        parts_->source->clear();
    }
}

PoseSource Animator::chosenSource() const noexcept {
    return parts_->source && parts_->source->isSet() ? parts_->source->view() : PoseSource{mixer_.layers()};
}

void Animator::advanceParts(float seconds) noexcept {
    AnimatorParts& parts = *parts_;
    if (parts.history) {
        parts.history->beginFrame();
    }
    if (parts.morpher && !baked(core()).morphs.empty()) {
        parts.morpher->advance(seconds);
    }
    if (!parts.overrides.empty()) {
        parts.overrides.advance(seconds);
    }
}

Result<void> Animator::evaluate(const PoseSource& source, Pose& pose, std::span<float> morphWeights,
                                const Transform* world) const {
    const IkGoals* goals = findGoals();
    if (goals == nullptr) {
        return evaluateWithoutIk(source, pose, morphWeights);
    }
    if (world != nullptr) {
        SINEW_TRY(ik::checkWorld(*world));
    }
    SINEW_TRY(evaluateWithoutIk(source, pose, morphWeights));
    IkGoals::applyToAll(std::array{IkGoals::Subject{goals, &pose, world}});
    return {};
}

const IkGoals* Animator::findGoals() const noexcept {
    return parts_ && !parts_->ik.empty() ? &parts_->ik : nullptr;
}

Result<void> Animator::evaluateWithoutIk(const PoseSource& source, Pose& pose, std::span<float> morphWeights) const {
    if (!morphWeights.empty()) {
        SINEW_TRY(checkRoom("the span of morph weights", morphWeights.size(), core().morphCount()));
    }
    if (source.pose == nullptr) [[likely]] {
        const std::span<const Layer> own = mixer_.layers();
        const bool isOwn = source.layers.data() == own.data() && source.layers.size() <= own.size();
        SINEW_TRY(isOwn ? blendCheckedLayers(baked(core()), source.layers, pose)
                        : blendLayers(core(), source.layers, pose));
    } else {
        SINEW_TRY(checkSource(core(), source));
        SINEW_TRY(pose.assign(*source.pose));
    }
    // They fail only if they were replaced by another model's, and are then left out.
    if (parts_ && !parts_->overrides.empty()) {
        static_cast<void>(parts_->overrides.apply(pose));
    }
    if (morphWeights.empty()) {
        return {};
    }
    std::ranges::copy(core().defaultMorphWeights(), morphWeights.begin());
    if (const Morpher* own = findMorpher()) {
        own->writeBaseWeights(morphWeights);
    }
    return blendMorphLayers(core(), source.layers, morphWeights);
}

Result<void> Animator::simulateParts(std::span<const Matrix3x4> palette, std::span<const float> morphWeights) {
    const std::span<const float> defaults = baked(core()).morphWeights;
    const std::span<const float> weights = morphWeights.empty() ? defaults : morphWeights;
    SINEW_TRY(checkRoom("the span of morph weights", weights.size(), defaults.size()));
    if (parts_->history) {
        SINEW_TRY(parts_->history->record(palette, weights));
    }
    if (!weights.empty() && parts_->morpher) {
        parts_->morpher->remember(weights);
    }
    return {};
}

Result<void> Animator::setKeepPreviousPalette(bool keep) {
    if (keep && !keepsPreviousPalette()) {
        PoseHistory history;
        SINEW_TRY(history.create(core(), mixer_.allocator()));
        SINEW_TRY(makeParts());
        SINEW_TRY(allocate(parts_->history, mixer_.allocator(), "the previous palette", std::move(history)));
    } else if (!keep && parts_) {
        parts_->history = {};
    }
    cut();
    return {};
}

bool Animator::keepsPreviousPalette() const noexcept {
    return parts_ && parts_->history;
}

void Animator::cut() noexcept {
    if (keepsPreviousPalette()) {
        parts_->history->cut();
    }
}

std::span<const Matrix3x4> Animator::previousPalette() const noexcept {
    const PoseHistory::Frame* frame = keepsPreviousPalette() ? parts_->history->previous() : nullptr;
    return frame != nullptr ? frame->palette : std::span<const Matrix3x4>{};
}

std::span<const float> Animator::previousMorphWeights() const noexcept {
    const PoseHistory::Frame* frame = keepsPreviousPalette() ? parts_->history->previous() : nullptr;
    return frame != nullptr ? frame->morphWeights : std::span<const float>{};
}

void Animator::prefetchForAdvance(int depth) const noexcept {
    if (depth == 0 && parts_) {
        prefetchBytes(parts_.get(), sizeof(AnimatorParts) - sizeof(IkGoals)); // those come last, and have no clock
    }
    mixer_.prefetch(depth);
}

void Animator::prefetchForEvaluate(int depth) const noexcept {
    if (parts_) {
        depth == 0 ? prefetchBytes(parts_.get(), sizeof(AnimatorParts)) : parts_->ik.prefetch(depth - 1);
    }
}

} // namespace sinew
