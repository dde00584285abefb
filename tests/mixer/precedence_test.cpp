#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/mixer/morpher.hpp>

#include <map>

namespace sinew::test {
namespace {

// The rule of sampling.hpp in doubles, for one property at a time, with exact slerp.

using Eigen::Quaterniond;
using Eigen::Vector3d;

struct Rotations {
    using Value = Quaterniond;

    static Value towards(const Value& from, const Value& to, double share) { return from.slerp(share, to); }
    static Value plus(const Value& pose, const Value& value, const Value& rest, double weight) {
        return pose * Quaterniond::Identity().slerp(weight, rest.conjugate() * value);
    }
};

struct Offsets {
    using Value = Vector3d;

    static Value towards(const Value& from, const Value& to, double share) { return from + share * (to - from); }
    static Value plus(const Value& pose, const Value& value, const Value& rest, double weight) {
        return pose + weight * (value - rest);
    }
};

struct Scales : Offsets {
    static Value plus(const Value& pose, const Value& value, const Value& rest, double weight) {
        return pose + weight * pose.cwiseProduct(value - rest).cwiseQuotient(rest);
    }
};

template <typename Kind>
struct Input {
    Layer layer;
    double coverage = 0.0;
    typename Kind::Value value;
};

template <typename Kind>
struct GroupMean {
    GroupMean(const std::vector<Input<Kind>>& group, typename Kind::Value start, double mostClaim) : value(start) {
        for (const Input<Kind>& input : group) {
            weight += input.layer.weight;
            const double before = claim;
            claim = std::min(claim + input.layer.weight * input.coverage, mostClaim);
            value = claim > before ? Kind::towards(value, input.value, 1.0 - before / claim) : value;
        }
        presence = weight > 0.0 ? group[0].layer.group.weight() : 0.0;
    }

    typename Kind::Value value;
    double weight = 0.0;
    double claim = 0.0;
    double presence = 0.0;
};

template <typename Kind>
typename Kind::Value expectedBlend(const std::vector<Input<Kind>>& inputs, const typename Kind::Value& rest) {
    struct Groups {
        std::vector<Input<Kind>> actions, cycles, overrides, inModelSpace, additives;
    };
    std::map<int, Groups> byNumber;
    for (const Input<Kind>& input : inputs) {
        Groups& groups = byNumber[input.layer.group.number()];
        const LayerBlend blend = input.layer.blend;
        (blend == LayerBlend::Additive           ? groups.additives
         : blend == LayerBlend::ModelSpace       ? groups.inModelSpace
         : blend == LayerBlend::Override         ? groups.overrides
         : input.layer.mode == LayerMode::Action ? groups.actions
                                                 : groups.cycles)
            .push_back(input);
    }
    typename Kind::Value pose = rest;
    for (const auto& [number, groups] : byNumber) {
        const GroupMean<Kind> actions{groups.actions, rest, infinity};
        const GroupMean<Kind> cycles{groups.cycles, rest, infinity};
        const double alone = std::min(actions.claim, 1.0) * actions.presence;
        const double relative = alone > 0.0 ? alone / std::min(alone + cycles.weight, 1.0) : 0.0;
        const double ofActions = std::lerp(alone, relative, cycles.presence);
        const double covered = cycles.claim > 0.0 ? std::min(cycles.claim / std::min(cycles.weight, 1.0), 1.0) : 0.0;
        if (const double both = std::min(ofActions + cycles.presence * covered, 1.0); both > 0.0) {
            pose = Kind::towards(pose, Kind::towards(cycles.value, actions.value, ofActions / both), both);
        }
        for (const auto* group : {&groups.overrides, &groups.inModelSpace}) {
            const GroupMean<Kind> mean{*group, rest, 1.0};
            pose = Kind::towards(pose, mean.value, mean.claim * mean.presence);
        }
        for (auto input = groups.additives.rbegin(); input != groups.additives.rend(); ++input) {
            const double weight = double{input->layer.weight} * groups.additives[0].layer.group.weight();
            for (int step = 0; step < weight; ++step) {
                pose = Kind::plus(pose, input->value, rest, std::min(weight - step, 1.0) * input->coverage);
            }
        }
    }
    return pose;
}

constexpr std::uint32_t stillClips = 6;

/// Clips that each hold one pose, within `degrees` of the rest pose. The first three have keys for the same properties.
/// There is a morph for each MorphBlend, and two masks.
ModelData stillPoses(Random& random, std::size_t bones, float degrees, bool scales, bool chained) {
    ModelData data = chained ? boneChain(bones) : looseBones(bones);
    data.masks = {{"some", {}}, {"few", {}}};
    data.animations.assign(stillClips, clipOf(1, {}));
    const auto keyedClips = [&] {
        const std::uint32_t bits = random.chance(0.3F) ? ~0U : random.below(1U << stillClips);
        return (bits & ~7U) | (bits & 1U) * 7U;
    };
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        Transform& rest = data.bones[bone].rest;
        rest = {random.point(1), random.rotation()};
        data.masks[0].weights.push_back(random.chance(0.5F) ? 1.0F : random.between(0, 1));
        data.masks[1].weights.push_back(bone % 24 < 3 ? random.between(0, 1) : 0.0F);
        const std::array keyed{keyedClips(), keyedClips(), scales ? keyedClips() : 0U};
        for (std::uint32_t clip = 0; clip < stillClips; ++clip) {
            TrackData track{.bone = bone};
            if (((keyed[0] >> clip) & 1U) != 0) {
                track.rotation = {{0}, {rest.rotation * random.rotation(degrees)}};
            }
            if (((keyed[1] >> clip) & 1U) != 0) {
                track.translation = {{0}, {random.point(1)}};
            }
            if (((keyed[2] >> clip) & 1U) != 0) {
                track.scale = {{0}, {Vector3::Constant(random.between(0.8F, 1.2F))}};
            }
            data.animations[clip].tracks.push_back(track);
        }
    }
    for (std::uint32_t morph = 0; morph < 5; ++morph) {
        data.morphs.push_back({.defaultWeight = 0.25F, .blend = static_cast<MorphBlend>(morph)});
        const std::uint32_t keyed = keyedClips();
        for (std::uint32_t clip = 0; clip < stillClips; ++clip) {
            if (((keyed >> clip) & 1U) != 0) {
                data.animations[clip].morphTracks.push_back({morph, {{0}, {random.between(0, 1)}}});
            }
        }
    }
    return data;
}

/// Each feature is left out of half the lists, so that the kernels' short cuts are taken too.
std::vector<Layer> randomStack(Random& random) {
    const float heaviest = random.chance(0.5F) ? 0.4F : 1.5F; // so that totals fall on either side of 1
    const std::uint32_t clips = random.chance(0.5F) ? 3 : stillClips;
    const auto rate = [&] { return random.chance(0.5F) ? 0.0F : 0.5F; };
    const std::array rates{rate(), rate(), rate(), rate(), rate()};
    std::vector<Layer> layers(1 + random.below(7));
    for (Layer& layer : layers) {
        const auto number = static_cast<std::uint8_t>(random.chance(rates[0]) ? 85 * random.below(4) : 0);
        layer = {.clip = AnimationId{random.below(clips)},
                 .weight = random.chance(0.1F) ? 0.0F : random.between(0.05F, heaviest),
                 .mode = random.chance(rates[1]) ? LayerMode::Action : LayerMode::Cycle,
                 .blend = random.chance(rates[2]) ? static_cast<LayerBlend>(1 + random.below(3)) : LayerBlend::Mix,
                 .mask = random.chance(rates[3]) ? static_cast<MaskId>(random.below(2)) : noMask,
                 .group = LayerGroup{number, random.chance(rates[4]) ? random.between(-0.2F, 1) : 1.0F}};
    }
    return layers;
}

template <typename Kind, typename Value>
typename Kind::Value expectedProperty(const ModelData& data, std::span<const Layer> layers, std::uint32_t bone,
                                      Keys<Value> TrackData::*property, const Value& rest) {
    std::vector<Input<Kind>> inputs;
    for (const Layer& layer : layers) {
        const Keys<Value>& keys = data.animations[toIndex(layer.clip)].tracks[bone].*property;
        const double mask = layer.mask == noMask ? 1.0 : data.masks[toIndex(layer.mask)].weights[bone];
        const bool keyed = !keys.values.empty();
        inputs.push_back({layer, keyed ? mask : 0.0, (keyed ? keys.values[0] : rest).template cast<double>()});
    }
    return expectedBlend(inputs, rest.template cast<double>());
}

double expectedMorph(const ModelData& data, std::span<const Layer> layers) {
    std::vector<Input<Offsets>> inputs;
    for (const Layer& layer : layers) {
        const auto& tracks = data.animations[toIndex(layer.clip)].morphTracks;
        const bool keyed = !tracks.empty() && tracks[0].morph == 0;
        inputs.push_back({layer, keyed ? 1.0 : 0.0, Vector3d::Constant(keyed ? tracks[0].weight.values[0] : 0.0F)});
    }
    return expectedBlend(inputs, Vector3d::Constant(data.morphs[0].defaultWeight)).x();
}

TEST(LawPrecedence, EveryPropertyOfRandomLayersIsAsTheRuleSays) {
    for (std::uint32_t seed = 0; seed < lawSeeds(12, 200); ++seed) {
        Random random{seed};
        // Every bone is a root, so model space is its own. The largest skeleton takes two chunks.
        const ModelData data = stillPoses(random, seed % 6 == 5 ? 140 : 3 + 9 * (seed % 6), 30, seed % 4 < 2, false);
        const auto core = baked(data);
        Pose pose{*core};
        for (int stack = 0; stack < 60; ++stack) {
            SCOPED_TRACE(testing::Message{} << "seed " << seed << ", stack " << stack);
            const std::vector<Layer> layers = randomStack(random);
            std::vector<Transform> expected;
            for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
                const Transform& rest = data.bones[bone].rest;
                expected.push_back(
                    {expectedProperty<Offsets>(data, layers, bone, &TrackData::translation, rest.translation)
                         .cast<float>(),
                     expectedProperty<Rotations>(data, layers, bone, &TrackData::rotation, rest.rotation).cast<float>(),
                     expectedProperty<Scales>(data, layers, bone, &TrackData::scale, rest.scale).cast<float>()});
            }
            onEverySimdTarget([&](std::string_view /*target*/) {
                must(blendLayers(*core, layers, pose));
                for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
                    const Transform actual = pose.transform(BoneId{bone});
                    ASSERT_TRUE(isNear(actual.translation, expected[bone].translation, 2e-5F)) << bone;
                    ASSERT_TRUE(isNear(actual.rotation, expected[bone].rotation, 4e-4F)) << bone; // 0.05 degrees
                    ASSERT_TRUE(isNear(actual.scale, expected[bone].scale, 2e-5F)) << bone;
                }
            });
            std::vector<float> morphs(5, data.morphs[0].defaultWeight);
            must(blendMorphLayers(*core, layers, morphs));
            ASSERT_NEAR(morphs[0], expectedMorph(data, layers), 1e-5);
            ASSERT_FALSE(HasFailure());
        }
    }
}

/// The numbers of every bone's matrix, and the morph weights.
Eigen::VectorXf numbersOf(const CoreModel& core, std::span<const Layer> layers, std::size_t bones) {
    Pose pose{core};
    must(blendLayers(core, layers, pose));
    Eigen::VectorXf numbers = Eigen::VectorXf::Constant(static_cast<Eigen::Index>(12 * bones + 5), 1.25F);
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        numbers.segment<12>(12 * bone) = toMatrix(pose.transform(BoneId{bone})).reshaped();
    }
    must(blendMorphLayers(core, layers, {&numbers[12 * static_cast<Eigen::Index>(bones)], 5}));
    return numbers;
}

/// What is left of the largest change from 0 to 1 in an interval of a millionth. Only a jump survives the halving.
template <typename NumbersAt>
float largestJump(const NumbersAt& numbersAt) {
    const auto change = [](const Eigen::VectorXf& a, const Eigen::VectorXf& b) {
        return (a - b).cwiseAbs().maxCoeff();
    };
    float largest = 0.0F;
    for (int part = 0; part < 8; ++part) {
        std::array ends{static_cast<float>(part) / 8, static_cast<float>(part + 1) / 8};
        std::array numbers{numbersAt(ends[0]), numbersAt(ends[1])};
        while (ends[1] - ends[0] > 1e-6F) {
            const float middle = 0.5F * (ends[0] + ends[1]);
            const Eigen::VectorXf between = numbersAt(middle);
            const std::size_t calmer = change(numbers[0], between) < change(between, numbers[1]) ? 0 : 1;
            ends[calmer] = middle;
            numbers[calmer] = between;
        }
        largest = std::max(largest, change(numbers[0], numbers[1]));
    }
    return largest;
}

/// Cycles are relative, so the last of them cannot leave by its weight alone.
bool isOnlyCycle(std::span<const Layer> layers, const Layer& layer) {
    const auto isCycle = [](const Layer& one) { return one.blend == LayerBlend::Mix && one.mode == LayerMode::Cycle; };
    return isCycle(layer) && std::ranges::none_of(layers, [&](const Layer& other) {
               return &other != &layer && isCycle(other) && other.weight > 0.0F &&
                      other.group.number() == layer.group.number();
           });
}

TEST(LawPrecedence, BonesAndMorphsAreContinuousInEveryWeight) {
    constexpr std::size_t bones = 4;
    for (std::uint32_t seed = 0; seed < lawSeeds(150, 3000); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        const auto core = baked(stillPoses(random, bones, 25, seed % 2 == 0, true));
        std::vector<Layer> layers = randomStack(random);
        for (Layer& layer : layers) {
            const Layer original = layer;
            const auto byGroupWeight = [&](float part) {
                layer.group = LayerGroup{original.group.number(), part};
                return numbersOf(*core, layers, bones);
            };
            ASSERT_LT(largestJump(byGroupWeight), 1e-3F);
            layer = original;
            const bool alone = isOnlyCycle(layers, layer);
            const auto byWeight = [&](float part) {
                layer.weight = 1.5F * part + (alone ? 0.05F : 0.0F);
                return numbersOf(*core, layers, bones);
            };
            ASSERT_LT(largestJump(byWeight), 1e-3F);
            layer = original;
        }
    }
}

TEST(LawPrecedence, ThreeRotationsThatMakeAFullTurnBlendWithoutAJump) {
    for (std::uint32_t seed = 0; seed < lawSeeds(30, 600); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        constexpr std::uint32_t bone = 13;
        ModelData data = looseBones(bone + 1);
        const Vector3 axis = random.direction();
        for (const float degrees : {0.0F, 120.0F, 240.0F}) {
            const Quaternion rotation = turn(degrees, axis) * random.rotation(15);
            data.animations.push_back(clipOf(1, {{.bone = bone, .rotation = {{0}, {rotation}}}}));
        }
        data.bones[bone].rest.rotation = data.animations[2].tracks[0].rotation.values[0];
        const auto core = baked(data);
        // The first two cross-fade, while the third holds a share: as a cycle, an action, an override or the rest pose.
        const float held = seed % 3 == 0   ? 0.5F
                           : seed % 3 == 1 ? random.between(0.1F, 0.25F)
                                           : random.between(0.75F, 0.9F);
        const std::uint32_t role = seed % 4;
        const auto rotationAt = [&](float part) {
            std::array<Layer, 3> layers{{{AnimationId{0}, 0, part * (1 - held)},
                                         {AnimationId{1}, 0, (1 - part) * (1 - held)},
                                         {AnimationId{2}, 0, role == 3 ? 0.0F : held}}};
            layers[0].group = layers[1].group = LayerGroup{0, role == 3 ? 1 - held : 1.0F};
            layers[2].mode = role == 1 ? LayerMode::Action : LayerMode::Cycle;
            layers[2].blend = role == 2 ? LayerBlend::Override : LayerBlend::Mix;
            return blended(*core, layers, bone).rotation;
        };
        std::vector<Quaternion> plain;
        onEverySimdTarget([&](std::string_view /*target*/) {
            constexpr std::size_t steps = 240;
            std::vector<Quaternion> path;
            for (std::size_t step = 0; step <= steps; ++step) {
                path.push_back(rotationAt(static_cast<float>(step) / steps));
                // A flip would be 36 degrees or more.
                ASSERT_LT(path[step].angularDistance(path[step - (step > 0 ? 1 : 0)]), 0.1F) << step;
                ASSERT_TRUE(plain.empty() || isNear(path[step], plain[step], 1e-4F)) << step;
            }
            plain = plain.empty() ? path : plain;
            // At either end two are left, on their shorter arc.
            for (const std::uint32_t clip : {0U, 1U}) {
                const Quaternion& own = data.animations[clip].tracks[0].rotation.values[0];
                EXPECT_TRUE(
                    isNear(path[clip == 0 ? steps : 0], own.slerp(held, data.bones[bone].rest.rotation), 4e-4F));
            }
        });
    }
}

} // namespace
} // namespace sinew::test
