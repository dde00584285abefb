#include <mixer/mixer_state.hpp>

#include "blend/blend_kernels.hpp"
#include "modifiers/ik/goal_lists.hpp"
#include "modifiers/override_checks.hpp"
#include "playback/fade.hpp"
#include "playback/journal.hpp"

namespace sinew::detail {
namespace {

// Each of these serves both ways.

template <typename Stream, typename Item>
void visitLayer(Stream& stream, Item& layer) {
    stream(layer.clip, layer.time, layer.weight, layer.mode, layer.blend, layer.mask);
}

template <typename Stream, typename Item>
void visitOverride(Stream& stream, Item& entry) {
    auto& change = entry.change;
    stream(entry.bone, entry.share, entry.secondsLeft, change.translation, change.rotation, change.scale, change.mode,
           change.space, change.weight);
}

const auto visitLimb = [](auto& stream, auto& limb) { stream(limb.start, limb.middle, limb.end, limb.hinge); };
const auto visitTwoBone = [](auto& stream, auto& goal) {
    visitLimb(stream, goal.limb);
    stream(goal.target, goal.pole, goal.endRotation, goal.softness, goal.weight);
};
const auto visitLeg = [](auto& stream, auto& leg) {
    visitLimb(stream, leg.limb);
    stream(leg.weight);
};
const auto visitAim = [](auto& stream, auto& goal) {
    stream(goal.target, goal.forward, goal.offset, goal.up, goal.upright, goal.weight);
};
const auto visitJoint = [](auto& stream, auto& joint) { stream(joint.bone, joint.limit); };
const auto visitBody = [](auto& stream, auto& body) {
    stream(body.bone, body.translation, body.rotation, body.weight);
};
const auto visitFeet = [](auto& stream, auto& feet) {
    stream(feet.pelvis, feet.floor, feet.maxStep, feet.maxTilt, feet.weight);
};

template <typename Item, typename Visit>
void saveList(StateWriter& out, const List<Item>& items, const Visit& visit) {
    out(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) {
        visit(out, item);
    }
}

/// `check` gets each item and the one before it, or null.
template <typename Item, typename Visit, typename Check>
Result<void> restoreList(StateReader& in, List<Item>& items, Allocator& allocator, const Visit& visit,
                         const Check& check) {
    const std::uint32_t count = in.count(8);
    SINEW_TRY(items.reserve(allocator, count, "IK goals"));
    Item last;
    for (std::uint32_t index = 0; index < count; ++index) {
        Item item;
        visit(in, item);
        SINEW_TRY(check(item, index > 0 ? &last : nullptr));
        last = item;
        if (in.commits()) {
            items[index] = item;
        }
    }
    items.resize(in.commits() ? count : items.size());
    return {};
}

Result<void> require(bool sound, const char* part) {
    return sound ? Result<void>{} : invalid(part, " cannot be as it says");
}

Clock readClock(StateReader& in) {
    Clock clock;
    std::array<bool, 8> flags{};
    double time = 0.0;
    in(time, clock.target, clock.fadeIn, clock.fadeOut, clock.speed, clock.state, clock.easing);
    for (bool& flag : flags) {
        in(flag);
    }
    clock.setTime(time);
    return {clock.timeBits, clock.target, clock.fadeIn, clock.fadeOut, clock.speed, clock.state, clock.easing, flags[0],
            flags[1],       flags[2],     flags[3],     flags[4],      flags[5],    flags[6],    flags[7]};
}

bool isSound(const Clock& clock, const Layer& layer, float duration) {
    const bool isCycle = layer.mode == LayerMode::Cycle;
    const bool timeFits = clock.synchronized ? std::abs(clock.time()) < 1e150
                                             : clock.time() >= 0.0 && clock.time() <= (isCycle ? duration : 1e150);
    return timeFits && isAmount(clock.target) && isAmount(clock.fadeIn) && isAmount(clock.fadeOut) &&
           isUsable(clock.speed) && clock.state <= PlayState::Locked && clock.easing <= Easing::Out &&
           (!clock.ramped || clock.fadeIn <= clock.fadeOut) &&
           (isCycle ? clock.ramped && !clock.backward && !clock.ended : !clock.synchronized);
}

} // namespace

void MixerState::prefetch(const Mixer& mixer, int depth) noexcept {
    if (mixer.reporting_) {
        depth == 0 ? prefetchBytes(mixer.journal_, sizeof(Journal))
                   : prefetchBytes(mixer.journal_->passages.begin(), mixer.journal_->passages.size() * sizeof(Passage));
    }
}

void MixerState::prefetch(const IkGoals& goals, int depth) noexcept {
    for (const IkGoals::Lists& lists : goals.lists_) {
        if (depth == 0) {
            prefetchBytes(&lists, sizeof lists);
        } else if (depth == 1) {
            prefetchBytes(lists.aims.begin(), lists.aims.size() * sizeof(ik::StoredAim));
            prefetchBytes(lists.limbs.begin(), lists.limbs.size() * sizeof(TwoBoneIk));
        } else {
            std::for_each(lists.aims.begin(), lists.aims.end(),
                          [](const ik::StoredAim& aim) { prefetchBytes(aim.chain.begin(), sizeof(AimJoint)); });
        }
    }
}

// Equal states give equal bytes, whatever memory they happen to hold.
void MixerState::save(const Mixer& mixer, StateWriter& out) noexcept {
    bool needsJournal = false;
    for (std::size_t index = 0; index < mixer.count_; ++index) {
        needsJournal = needsJournal ||
                       reports(baked(mixer.core().animation(mixer.layerData()[index].clip)), mixer.clockData()[index]);
    }
    out(mixer.time_, mixer.duration_, mixer.timeFactor_, mixer.speed_, mixer.keepsPhase_, mixer.phaseWaits_,
        needsJournal, mixer.count_);
    for (std::size_t index = 0; index < mixer.count_; ++index) {
        const Clock& clock = mixer.clockData()[index];
        visitLayer(out, mixer.layerData()[index]);
        out(clock.time(), clock.target, clock.fadeIn, clock.fadeOut, clock.speed, clock.state, clock.easing);
        out(bool{clock.ramped}, bool{clock.autoLock}, bool{clock.synchronized}, bool{clock.backward},
            bool{clock.notices}, bool{clock.started}, bool{clock.ended}, bool{clock.apart});
    }
}

Result<void> MixerState::restore(Mixer& mixer, StateReader& in) {
    Mixer own{mixer.core_};
    bool hasJournal = false;
    in(own.time_, own.duration_, own.timeFactor_, own.speed_, own.keepsPhase_, own.phaseWaits_, hasJournal);
    SINEW_TRY(require(own.time_ >= 0.0 && own.time_ <= (own.phaseWaits_ ? 1.0 : largestNumber) &&
                          own.duration_ >= 0.0 && own.duration_ <= largestNumber &&
                          (own.duration_ == 0.0 || own.duration_ > 1e-150) && isUsable(own.timeFactor_) &&
                          isUsable(own.speed_),
                      "the mixer's clock"));
    const std::uint32_t count = in.count(sizeof(Layer));
    SINEW_TRY(mixer.reserve(count, hasJournal));
    for (std::uint32_t index = 0; index < count; ++index) {
        Layer layer;
        visitLayer(in, layer);
        const Clock clock = readClock(in);
        SINEW_TRY(checkLayer(baked(mixer.core()), layer));
        const BakedClip& clip = baked(mixer.core().animation(layer.clip));
        SINEW_TRY(require(isSound(clock, layer, clip.seconds) && (hasJournal || !reports(clip, clock)), "a layer"));
        if (in.commits()) {
            mixer.layerData()[index] = layer;
            mixer.clockData()[index] = clock;
        }
    }
    if (in.commits()) {
        own.reporting_ = hasJournal;
        mixer.copyClock(own);
        mixer.count_ = count;
        if (mixer.journal_ != nullptr) {
            mixer.journal_->passages.resize(0);
            mixer.journal_->quietTravel.setZero();
        }
    }
    return {};
}

void MixerState::save(const Morpher& morpher, StateWriter& out) noexcept {
    for (std::size_t morph = 0; morph < morpher.fades_.size(); ++morph) {
        const Morpher::Fade& fade = morpher.fades_[morph];
        out(fade.weight, fade.target, fade.secondsLeft, morpher.weights_[morph]);
    }
}

Result<void> MixerState::restore(Morpher& morpher, const CoreModel& core, MorphListing listing, StateReader& in) {
    bool usable = true;
    std::uint32_t next = 0;
    forEachListedMorph(baked(core), listing, [&](std::uint32_t morph) {
        Morpher::Fade fade;
        float weight = 0.0F;
        in(fade.weight, fade.target, fade.secondsLeft, weight);
        usable = usable && isUsable(Vector3{fade.weight, fade.target, weight}) && isAmount(fade.secondsLeft);
        // Of several entries for one morph the first counts, as that is the one that findMorph() gave.
        if (in.commits() && morph >= next) {
            morpher.fades_[morph] = fade;
            morpher.weights_[morph] = weight;
            next = morph + 1;
        }
    });
    return require(usable, "a morph");
}

void MixerState::save(const BoneOverrides& overrides, StateWriter& out) noexcept {
    out(static_cast<std::uint32_t>(overrides.count_));
    for (const BoneOverrides::Entry& entry : overrides.entries()) {
        visitOverride(out, entry);
    }
}

Result<void> MixerState::restore(BoneOverrides& overrides, StateReader& in) {
    const std::uint32_t count = in.count(16);
    SINEW_TRY(overrides.reserve(count));
    std::pair<std::uint32_t, BoneId> last{};
    for (std::uint32_t index = 0; index < count; ++index) {
        BoneOverrides::Entry unused;
        BoneOverrides::Entry& entry = in.commits() ? overrides.entries_[index] : unused;
        visitOverride(in, entry);
        SINEW_TRY(checkOverride(*overrides.skeleton_, entry.bone, entry.change));
        entry.depth = ik::depthOf(*overrides.skeleton_, entry.bone);
        const std::pair rank{entry.depth, entry.bone};
        SINEW_TRY(require(std::exchange(last, rank) <= rank && entry.share >= 0.0F && entry.share <= 1.0F &&
                              isAmount(entry.secondsLeft) && entry.change.mode <= OverrideMode::Add &&
                              entry.change.space <= BoneSpace::Model,
                          "an override"));
    }
    overrides.count_ = in.commits() ? count : overrides.count_;
    return {};
}

void MixerState::save(const IkGoals& goals, StateWriter& out) noexcept {
    const bool present =
        !goals.lists_.empty() && (goals.hasGoals() || toMatrix(goals.lists_[0].world) != Matrix3x4::Identity());
    out(present);
    for (const IkGoals::Lists& lists : std::span{goals.lists_}.first(present ? 1 : 0)) {
        out(lists.world, lists.ragdoll.empty() ? 0.0F : lists.ragdollWeight);
        const FootPlacement feet = lists.legs.empty() ? FootPlacement{} : lists.feet;
        visitFeet(out, feet);
        saveList(out, lists.legs, visitLeg);
        saveList(out, lists.limbs, visitTwoBone);
        saveList(out, lists.ragdoll, visitBody);
        saveList(out, lists.aims, [](StateWriter& stream, const ik::StoredAim& aim) {
            visitAim(stream, aim.goal);
            saveList(stream, aim.chain, visitJoint);
        });
    }
}

Result<void> MixerState::restoreAims(IkGoals& goals, StateReader& in) {
    List<ik::StoredAim>& aims = goals.lists_[0].aims;
    const std::uint32_t count = in.count(48);
    SINEW_TRY(aims.reserve(*goals.allocator_, count, "IK goals"));
    for (std::uint32_t index = 0; index < count; ++index) {
        AimIk goal;
        visitAim(in, goal);
        bool hasJoints = false;
        // Pair by pair, since the whole chain has no place to lie until it is stored.
        SINEW_TRY(restoreList(in, aims[index].chain, *goals.allocator_, visitJoint,
                              [&](const AimJoint& joint, const AimJoint* last) {
                                  const std::array pair{last != nullptr ? *last : joint, joint};
                                  AimIk part = goal;
                                  part.chain = std::span{pair}.last(last != nullptr ? 2 : 1);
                                  hasJoints = true;
                                  return ik::check(*goals.skeleton_, part);
                              }));
        SINEW_TRY(require(hasJoints, "an aim"));
        if (in.commits()) {
            aims[index].goal = goal;
        }
    }
    aims.resize(in.commits() ? count : aims.size());
    return {};
}

Result<void> MixerState::restore(IkGoals& goals, StateReader& in) {
    bool present = false;
    in(present);
    if (!present) {
        if (in.commits() && !goals.lists_.empty()) {
            goals.clearAll();
            goals.lists_[0].world = {};
        }
        return {};
    }
    SINEW_TRY(goals.makeLists());
    IkGoals::Lists& lists = goals.lists_[0];
    const CoreSkeleton& skeleton = *goals.skeleton_;
    Allocator& allocator = *goals.allocator_;
    Transform world;
    float ragdollWeight = 0.0F;
    FootPlacement feet;
    in(world, ragdollWeight);
    visitFeet(in, feet);
    SINEW_TRY(ik::checkWorld(world));
    SINEW_TRY(ik::check(skeleton, {}, ragdollWeight));
    std::size_t legs = 0;
    SINEW_TRY(restoreList(in, lists.legs, allocator, visitLeg, [&](const Leg& leg, const Leg* /*last*/) {
        FootPlacement part = feet;
        part.legs = {&leg, 1};
        return ++legs <= FootPlacement::maxLegs ? ik::check(skeleton, part) : require(false, "the count of legs");
    }));
    SINEW_TRY(restoreList(in, lists.limbs, allocator, visitTwoBone,
                          [&](const TwoBoneIk& goal, const TwoBoneIk* /*last*/) { return ik::check(skeleton, goal); }));
    SINEW_TRY(
        restoreList(in, lists.ragdoll, allocator, visitBody, [&](const RagdollBone& body, const RagdollBone* last) {
            return last == nullptr || ik::hasLowerId(*last, body) ? ik::check(skeleton, {&body, 1}, 1.0F)
                                                                  : require(false, "the ragdoll");
        }));
    if (in.commits()) {
        lists.world = world;
        lists.ragdollWeight = ragdollWeight;
        lists.feet = feet;
    }
    return restoreAims(goals, in);
}

} // namespace sinew::detail
