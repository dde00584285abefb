#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <core/base/checksum.hpp>
#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/model.hpp>

#include <algorithm>
#include <deque>

// Crowds solve the goals of neighbours side by side. Law 9 says that no member can tell.

namespace sinew::test {
namespace {

constexpr std::uint32_t limbBones = 20;
constexpr std::uint32_t secondLimb = 2 + limbBones;

/// Not of unit length, so that it depends on no trigonometry, and on no order of a sum.
Quaternion plainRotation(Random& random, float most) {
    return {1.0F, random.between(-most, most), random.between(-most, most), random.between(-most, most)};
}

/// Two long limbs on bone 1. By the seed they rest straight or crooked, and some bones have next to no length.
ModelData twoLongLimbs(Random& random, std::uint32_t seed) {
    ModelData data = boneChain(2 + 2 * limbBones);
    data.bones[secondLimb].parent = 1;
    for (BoneData& bone : data.bones) {
        bone.rest.translation *= std::array{0.0F, 0.015F, random.between(0.6F, 1.4F)}[std::min(random.below(20), 2U)];
        bone.rest.rotation = seed % 3 == 0 ? Quaternion{1.0F, 0.0F, 0.0F, 0.0F} : Quaternion{0.8F, 0.6F, 0.0F, 0.0F};
    }
    return data;
}

/// Rolling, with a hole, and it counts how often it is asked.
class CountingGround final : public Ground {
public:
    explicit CountingGround(Random& random)
        : hit_{random.point(1.0F), Vector3::UnitY() + random.point(random.chance(0.8F) ? 0.4F : 2.0F)},
          holeFrom_(random.between(0.0F, 8.0F)) {}

    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        ++questions;
        const float height = ankle.z() > 0.0F ? hit_.point.y() : hit_.point.z();
        return ankle.x() < holeFrom_ ? std::optional{GroundHit{{ankle.x(), height, ankle.z()}, hit_.normal}}
                                     : std::nullopt;
    }

    mutable int questions = 0;

private:
    GroundHit hit_;
    float holeFrom_;
};

/// Draws the bones and options of goals from one seed, and their numbers from another.
class GoalDrawer {
public:
    GoalDrawer(std::uint32_t shapeSeed, std::uint32_t numberSeed) : shape_(shapeSeed), numbers_(numberSeed) {}

    void draw(IkGoals& goals, const Ground& ground) {
        goals.setGround(&ground);
        const std::array legs{Leg{limb(2), weight()}, Leg{limb(secondLimb), weight()}};
        FootPlacement feet{static_cast<BoneId>(shape_.below(2)), legs, numbers_.between(-0.2F, 0.2F)};
        feet.maxStep = maybe(numbers_.between(0.0F, 1.0F));
        feet.maxTilt = numbers_.between(0.0F, 1.5F);
        feet.weight = weight();
        setMostly([&] { return goals.setFeet(feet); });
        for (int round = 0; round < 2; ++round) {
            const TwoBoneIk reach{limb(2),
                                  target(),
                                  maybe(target()),
                                  maybe(plainRotation(numbers_, 3.0F)),
                                  numbers_.chance(0.3F) ? 0.2F : 0.0F,
                                  weight(),
                                  reference()};
            setMostly([&] { return goals.setTwoBone(reach); });
        }
        const std::vector<AimJoint> spine = joints();
        const AimIk aim{spine,
                        target(),
                        numbers_.point(2.0F),
                        numbers_.point(0.4F),
                        maybe(numbers_.point(1.0F)),
                        numbers_.point(1.0F),
                        weight(),
                        reference()};
        setMostly([&] { return goals.setAim(aim); });
        const std::vector<ChainJoint> tail = joints();
        const ChainIk chain{tail, target(), numbers_.point(1.0F), weight(), reference()};
        setMostly([&] { return goals.setChain(chain); });
        if (numbers_.chance(0.1F)) {
            must(goals.setRagdoll(std::array{RagdollBone{BoneId{9}, target(), plainRotation(numbers_, 1.0F)}}));
        }
    }

private:
    /// So that neighbours of one shape have different lists.
    template <typename Set>
    void setMostly(const Set& set) {
        if (numbers_.chance(0.85F)) {
            must(set());
        }
    }

    template <typename Value>
    std::optional<Value> maybe(const Value& value) {
        return shape_.chance(0.5F) ? std::optional{value} : std::nullopt;
    }
    float weight() { return numbers_.chance(0.6F) ? 1.0F : std::max(numbers_.between(-0.3F, 1.0F), 0.0F); }
    Vector3 target() { return Vector3{0, 2, 0} + numbers_.point(numbers_.chance(0.2F) ? 0.5F : 4.0F); }
    std::optional<BoneId> reference() {
        return shape_.chance(0.2F) ? std::optional{BoneId{secondLimb + 2}} : std::nullopt;
    }

    Limb limb(std::uint32_t start) {
        const std::uint32_t middle = start + (shape_.chance(0.7F) ? 1 : 2);
        return {BoneId{start}, BoneId{middle}, BoneId{middle + 1 + shape_.below(2)}, maybe(numbers_.point(1.0F))};
    }

    /// A few, or more than a batch has room for.
    std::vector<AimJoint> joints() {
        std::vector<AimJoint> chain;
        const std::uint32_t count = shape_.chance(0.9F) ? 1 + shape_.below(5) : limbBones;
        for (std::uint32_t index = 0; index < count; ++index) {
            const float limit = numbers_.chance(0.15F) ? 0.0F : numbers_.between(0.05F, 1.5F);
            if (index + 1 == count || shape_.chance(0.9F)) {
                chain.push_back({BoneId{2 + index}, shape_.chance(0.2F) ? AimJoint{}.limit : limit});
            }
        }
        return chain;
    }

    Random shape_;
    Random numbers_;
};

Vector3 drawScale(Random& random) {
    const std::array<Vector3, 4> rare{Vector3::Constant(1.25F), Vector3{-1, 1, 1}, Vector3::Ones() + random.point(0.2F),
                                      Vector3::Ones() + random.point(1e-4F)};
    return random.chance(0.6F) ? Vector3::Ones() : rare[random.below(rare.size())];
}

Pose drawPose(const CoreModel& core, Random& random, bool scaled) {
    Pose pose{core};
    const float sway = std::array{0.0F, 0.05F, 0.6F}[random.below(3)];
    for (std::uint32_t bone = 0; bone < core.skeleton().boneCount(); ++bone) {
        Transform local{core.skeleton().restTransform(BoneId{bone}).translation, plainRotation(random, sway)};
        local.scale = !scaled ? Vector3::Ones() : random.chance(0.01F) ? Vector3::Zero() : drawScale(random);
        must(pose.setTransform(BoneId{bone}, local));
    }
    return pose;
}

/// Compares a Crowd and a CrowdWorld with Models, and gives their local transforms.
std::vector<Transform> poseNeighbours(std::uint32_t seed) {
    constexpr std::uint32_t members = 21;
    Random random{seed};
    const auto core = baked(twoLongLimbs(random, seed));
    Crowd crowd{core, members};
    CrowdWorld world;
    const KindId kind = must(world.addKind(core));
    std::vector<CrowdMember*> inWorld;
    std::deque<Model> alone;
    std::deque<CountingGround> grounds;
    for (std::uint32_t member = 0; member < members; ++member) {
        const Transform place{random.point(1.0F), plainRotation(random, 0.3F), drawScale(random)};
        inWorld.push_back(must(world.add(kind, place)));
        const Pose pose = drawPose(*core, random, random.chance(std::array{0.0F, 1.0F, 0.0F, 0.5F}[seed % 4]));
        const std::uint32_t shape = 8 * seed + random.below(1 + seed % 5 / 2);
        const CountingGround ground{random};
        const bool hasGoals = random.chance(0.9F);
        for (Animator* animator :
             {&alone.emplace_back(core).animator(), &crowd.animator(member), &inWorld.back()->animator()}) {
            must(animator->setSource({.pose = &pose}));
            grounds.push_back(ground);
            if (hasGoals) {
                GoalDrawer{shape, members * seed + member}.draw(*must(animator->ik()), grounds.back());
                must(must(animator->ik())->setWorldTransform(inWorld.back()->placement()));
            }
        }
    }
    std::vector<Matrix3x4> palettes(members * core->paletteSize());
    must(crowd.pose({palettes}));
    must(world.pose({}, {.cull = false}));
    std::vector<Transform> locals;
    for (std::uint32_t member = 0; member < members; ++member) {
        grounds[3 * member].questions = 0;
        alone[member].pose();
        const std::span<const Matrix3x4> expected = alone[member].skeleton().palette();
        EXPECT_TRUE(std::ranges::all_of(expected, [](const Matrix3x4& matrix) { return matrix.allFinite(); }));
        EXPECT_TRUE(sameBits(std::span{palettes}.subspan(member * expected.size(), expected.size()), expected))
            << "seed " << seed << ", member " << member;
        EXPECT_TRUE(sameBits(inWorld[member]->deformation().palette, expected))
            << "seed " << seed << ", member " << member;
        EXPECT_LE(grounds[3 * member].questions, 2);
        EXPECT_EQ(grounds[3 * member + 1].questions, grounds[3 * member].questions);
        for (std::uint32_t bone = 0; bone < core->skeleton().boneCount(); ++bone) {
            locals.push_back(alone[member].skeleton().localTransform(BoneId{bone}));
        }
    }
    return locals;
}

TEST(LawNineIk, NeighboursGoalsChangeNoBit) {
    onEverySimdTarget([](std::string_view /*target*/) {
        for (std::uint32_t seed = 0; seed < lawSeeds(40, 2000) && !::testing::Test::HasFailure(); ++seed) {
            poseNeighbours(seed);
        }
    });
}

// The number may change only with a corrected or a faster solver.
TEST(Determinism, EveryKindOfGoalHasOneHashWhereMultiplyAddsAreFused) {
    onEverySimdTarget([](std::string_view target) {
        if (target == "plain" || target == "SSE4") {
            return;
        }
        std::vector<Transform> all;
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            const std::vector<Transform> locals = poseNeighbours(seed);
            all.insert(all.end(), locals.begin(), locals.end());
        }
        EXPECT_EQ(detail::xxh64(std::as_bytes(std::span{all})), 0x43702D5D8D15F96BU);
    });
}

} // namespace
} // namespace sinew::test
