// While fades have a length, every bone and morph moves continuously, and a missing track stands for what lies beneath.

#include "poses.hpp"
#include "properties.hpp"
#include "support/results.hpp"

#include <sinew/instance/model.hpp>

#include <algorithm>

namespace sinew::test::laws {
namespace {

/// A change of this much within that time is a jump: 2,000 times a bone's whole range in a second.
constexpr float visibleChange = 0.02F;
constexpr float instant = 1e-5F;

/// Whether a clip that is playing has a jump of its own just here: a STEP key, or a seam that does not close.
bool clipJumps(const CoreModel& core, std::span<const Layer> layers, std::size_t property) {
    return std::ranges::any_of(layers, [&](const Layer& layer) {
        const auto at = [&](float offset) {
            return Shown{core, std::array{Layer{layer.clip, layer.time + offset, 1.0F, layer.mode}}};
        };
        return difference(at(-20 * instant), at(20 * instant), property) > visibleChange / 2;
    });
}

/// Whether two of the rotations that are blended may be half a turn apart, where the shorter arc changes sides.
bool arcMayFlip(const CoreModel& core, std::span<const Layer> layers, std::size_t property) {
    const Shown rest{core, {}};
    return std::ranges::any_of(layers, [&](const Layer& layer) {
        const Shown alone{core, std::array{Layer{layer.clip, layer.time, 1.0F, layer.mode}}};
        return difference(rest, alone, property) > 1.5F;
    });
}

/// The bone and all above it. A layer in model space makes each rotation depend on those.
std::vector<std::size_t> rotationsThatFeed(const CoreModel& core, std::span<const Layer> layers, std::size_t bone) {
    std::vector<std::size_t> rotations{3 * bone + 1};
    if (std::ranges::count(layers, LayerBlend::ModelSpace, &Layer::blend) > 0) {
        const CoreSkeleton& skeleton = core.skeleton();
        for (auto above = skeleton.parent(static_cast<BoneId>(bone)); above; above = skeleton.parent(*above)) {
            rotations.push_back(3 * std::size_t{toIndex(*above)} + 1);
        }
    }
    return rotations;
}

/// The same as arcMayFlip() for the rotations in model space, which a layer of that kind blends.
bool arcMayFlipInModelSpace(const CoreModel& core, std::span<const Layer> layers,
                            std::span<const std::size_t> rotations) {
    const auto inModelSpace = [&](const Shown& shown, std::size_t first) {
        Quaternion rotation = Quaternion::Identity();
        for (const std::size_t property : rotations.subspan(first)) {
            rotation = shown.bones[property / 3].rotation * rotation;
        }
        return rotation;
    };
    const Shown rest{core, {}};
    return std::ranges::any_of(layers, [&](const Layer& layer) {
        const Shown alone{core, std::array{Layer{layer.clip, layer.time, 1.0F, layer.mode}}};
        bool isFar = false;
        for (std::size_t first = 0; first < std::min<std::size_t>(rotations.size(), 2); ++first) {
            isFar = isFar || inModelSpace(rest, first).angularDistance(inModelSpace(alone, first)) > 1.5F;
        }
        return isFar;
    });
}

/// Whether the clips themselves account for a jump, so that no mixer could avoid it.
bool isInTheClips(const Mixer& mixer, const Shown& shown, std::size_t property) {
    const std::optional<std::size_t> bone = shown.rotatedBone(property);
    if (!bone) {
        return clipJumps(mixer.core(), mixer.layers(), property);
    }
    const std::vector<std::size_t> rotations = rotationsThatFeed(mixer.core(), mixer.layers(), *bone);
    return arcMayFlipInModelSpace(mixer.core(), mixer.layers(), rotations) ||
           std::ranges::any_of(rotations, [&](std::size_t rotation) {
               return clipJumps(mixer.core(), mixer.layers(), rotation) ||
                      arcMayFlip(mixer.core(), mixer.layers(), rotation);
           });
}

/// The first cycle shows in full however light it is. Its weight is relative, as in Cal3D, so a second one that starts
/// right after it takes over steeply, though continuously.
bool hasOnlyTracesOfWeight(const Mixer& mixer) {
    float weights = 0.0F;
    int shown = 0;
    for (const Layer& layer : mixer.layers()) {
        if (layer.mode == LayerMode::Cycle && layer.blend == LayerBlend::Mix) {
            weights += layer.weight;
            shown += layer.group.weight() == 1.0F ? 1 : 0;
        }
    }
    return shown > 1 && weights < 0.005F;
}

/// Advances in steps that are halved until nothing changes visibly within one. What still does at an instant has
/// jumped.
Fault findJump(Mixer& mixer, Shown& shown, float seconds) {
    Mixer next = mixer;
    next.advance(seconds);
    Shown nextShown{mixer.core(), next.layers()};
    if (greatestDifference(shown, nextShown).second > visibleChange) {
        if (seconds > instant) {
            Fault fault = findJump(mixer, shown, seconds / 2);
            return fault ? fault : findJump(mixer, shown, seconds / 2);
        }
        for (std::size_t property = 0; property < shown.propertyCount(); ++property) {
            const float jump = difference(shown, nextShown, property);
            if (jump > visibleChange && !hasOnlyTracesOfWeight(next) && !isInTheClips(mixer, shown, property) &&
                !isInTheClips(next, shown, property)) {
                return words(shown.propertyName(property), " jumps by ", jump, " from", describe(mixer), "\n  to",
                             describe(next));
            }
        }
    }
    mixer = std::move(next);
    shown = std::move(nextShown);
    return {};
}

Fault findJump(const Rig& rig, const Script& script) {
    Mixer mixer{rig.core};
    Shown shown{*rig.core, {}};
    bool wasEmpty = true;
    bool showsAtOnce = false;
    for (const Call& call : script) {
        call.perform(rig, mixer);
        showsAtOnce |= wasEmpty && call.startsCycle();
        for (int frame = 0; frame < call.frames; ++frame) {
            if (mixer.speed() != 0.0F && std::exchange(showsAtOnce, false)) {
                mixer.advance(frameSeconds);
                shown = Shown{*rig.core, mixer.layers()};
            } else if (showsAtOnce) {
                mixer.advance(frameSeconds); // paused, so the first cycle may show now or when time moves
            } else if (Fault fault = findJump(mixer, shown, frameSeconds)) {
                return fault;
            }
            wasEmpty = mixer.layers().empty() || showsAtOnce;
        }
    }
    return {};
}

/// The skin, or the bones of a model that has none.
void writePoints(const Model& model, std::vector<Vector3>& points) {
    points.resize(model.physique().vertexCount());
    if (!points.empty()) {
        must(model.skin({.positions = {points.data(), sizeof(Vector3), points.size()}}));
        return;
    }
    for (const Matrix3x4& bone : model.skeleton().modelTransforms()) {
        points.emplace_back(bone.col(3));
    }
}

float furthestMove(std::span<const Vector3> from, std::span<const Vector3> to) {
    float squared = 0.0F;
    for (std::size_t point = 0; point < from.size(); ++point) {
        const float moved = (to[point] - from[point]).squaredNorm();
        squared = moved <= squared || std::isnan(squared) ? squared : moved;
    }
    return std::sqrt(squared);
}

/// What cycles of these weights should add to a bone's rest translation, with that much of the bone left to them.
Vector3 expectedOfCycles(const CoreModel& core, std::span<const Layer> cycles, BoneId bone, float room) {
    float all = 0.0F;
    float tracked = 0.0F;
    Vector3 sum = Vector3::Zero();
    for (const Layer& cycle : cycles) {
        all += cycle.weight;
        if (core.animation(cycle.clip).hasTrack(bone, BoneProperty::Translation)) {
            Pose alone{core};
            must(sample(core.animation(cycle.clip), 0.0F, LayerMode::Cycle, alone));
            tracked += cycle.weight;
            sum += cycle.weight * alone.transform(bone).translation;
        }
    }
    const float rest = std::max(std::min(all, 1.0F) - tracked, 0.0F);
    const Vector3 atRest = core.skeleton().restTransform(bone).translation;
    return tracked > 0.0F ? Vector3{std::min(tracked / (tracked + rest), room) * (sum / tracked - atRest)}
                          : Vector3::Zero();
}

} // namespace

::testing::AssertionResult movesContinuously(const Rig& rig, Random& random) {
    Script script = randomScript(random, rig, Cuts::Never, 10);
    script.back().frames += 70; // so that the last fades end
    return holdsFor(rig, script, [&](const Script& calls) { return findJump(rig, calls); });
}

::testing::AssertionResult fadesInSmallSteps(const Rig& rig, AnimationId from, AnimationId to, float phase) {
    constexpr PlayOptions frozen{.speed = 0.0F};
    std::vector<Vector3> before;
    std::vector<Vector3> after;
    for (const bool crossFades : {true, false}) {
        const auto failure = [&] {
            return ::testing::AssertionFailure()
                   << (crossFades ? "crossFade" : "blendCycle") << " from \"" << rig.core->animation(from).name()
                   << "\" to \"" << rig.core->animation(to).name() << "\" at phase " << phase << ": ";
        };
        Model model{rig.core};
        Mixer& mixer = model.mixer();
        must(mixer.blendCycle(from, 1.0F, 0.0F, {.play = frozen}));
        must(mixer.setPhase(phase));
        model.update(frameSeconds);
        writePoints(model, before);
        if (crossFades) {
            must(mixer.crossFade(to, 1.0F, {.play = frozen}));
        } else {
            must(mixer.clearCycle(from, 1.0F));
            must(mixer.blendCycle(to, 1.0F, 1.0F, {.play = frozen}));
        }
        for (int frame = 0; frame < 63; ++frame) {
            model.update(frameSeconds);
            writePoints(model, after);
            if (const float step = furthestMove(before, after) / rig.size; !(step <= 0.08F)) {
                return failure() << "a step of " << step << " of the size in frame " << frame << describe(mixer);
            }
            std::swap(before, after);
        }
        if (mixer.layers().size() != 1 || mixer.layers()[0].clip != to) {
            return failure() << "it ends with" << describe(mixer);
        }
        must(model.pose(std::array{Layer{to, mixer.layers()[0].time}}));
        writePoints(model, after);
        if (const float off = furthestMove(before, after) / rig.size; !(off <= 1e-4F)) {
            return failure() << "it ends " << off << " of the size from the clip's pose";
        }
    }
    return ::testing::AssertionSuccess();
}

::testing::AssertionResult fadesBetweenFrozenPosesInSmallSteps(const Rig& rig, Random& random) {
    // The rig's blink is the other clip of a model that has only one, and stands for the rest pose.
    const auto clip = [&](std::uint32_t index) { return index < rig.ownClips ? AnimationId{index} : rig.blink; };
    const std::uint32_t count = rig.ownClips + 1;
    const std::uint32_t from = random.below(count);
    const std::uint32_t to = (from + 1 + random.below(count - 1)) % count;
    return fadesInSmallSteps(rig, clip(from), clip(to), random.chance(0.3F) ? 0.0F : random.between(0, 1));
}

::testing::AssertionResult givesTheRestPoseWhatCyclesLeave(const Rig& rig, Random& random) {
    const CoreModel& core = *rig.core;
    constexpr PlayOptions frozen{.speed = 0.0F};
    Mixer mixer{rig.core};
    std::vector<Layer> cycles;
    float cycleWeight = 0.0F;
    for (std::uint32_t left = random.below(5); left > 0; --left) {
        const AnimationId clip = random.chance(0.3F) ? rig.wave : AnimationId{random.below(rig.ownClips)};
        if (!mixer.isPlaying(clip)) {
            cycles.push_back({.clip = clip, .weight = random.between(0.05F, random.chance(0.5F) ? 0.4F : 1.5F)});
            cycleWeight += cycles.back().weight;
            must(mixer.blendCycle(clip, cycles.back().weight, 0.0F, {.play = frozen}));
        }
    }
    // Over light cycles an action's weight is relative, as in Cal3D. Otherwise it is its share.
    const Layer action{.clip = AnimationId{random.below(rig.ownClips)}, .mode = LayerMode::Action};
    const float share = cycles.empty() || cycleWeight >= 1.0F ? random.between(0.1F, 1.0F) : 0.0F;
    if (share > 0.0F) {
        must(mixer.executeAction(action.clip, {.weight = share, .autoLock = true, .play = frozen}));
    }
    mixer.advance(frameSeconds);

    const Shown actual{core, mixer.layers()};
    const Shown actionAlone{core, {&action, 1}};
    Shown expected = actual;
    for (std::uint32_t bone = 0; bone < expected.bones.size(); ++bone) {
        const Vector3 atRest = core.skeleton().restTransform(BoneId{bone}).translation;
        const float taken =
            core.animation(action.clip).hasTrack(BoneId{bone}, BoneProperty::Translation) ? share : 0.0F;
        expected.bones[bone].translation = atRest + taken * (actionAlone.bones[bone].translation - atRest) +
                                           expectedOfCycles(core, cycles, BoneId{bone}, 1.0F - taken);
    }
    if (const auto [property, off] = greatestDifference(actual, expected); off > 1e-4F) {
        return ::testing::AssertionFailure()
               << actual.propertyName(property) << " is off by " << off << describe(mixer);
    }
    return ::testing::AssertionSuccess();
}

} // namespace sinew::test::laws
