#include "oracle/cal3d_oracle.hpp"
#include "support/allocations.hpp"
#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/io/load.hpp>

#include <algorithm>

namespace sinew::test {
namespace {

/// The skeleton, meshes and clips in a sample's folder. Its .cfg may list only some of the clips.
std::vector<std::filesystem::path> partsOf(const std::string& name) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator{assetPath("cal3d/" + name)}) {
        if (entry.path().extension() == ".cmf" || entry.path().extension() == ".caf") {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    files.insert(files.begin(), assetPath("cal3d/" + name) / (name + ".csf"));
    return files;
}

void makeRandomCall(Random& random, Mixer& ours, CalMixer& theirs) {
    const AnimationId clip{random.below(ours.core().animationCount())};
    const float weight = random.between(0.1F, 1.5F);
    const float fade = random.chance(0.2F) ? 0.0F : random.between(0.0F, 0.8F);
    const std::uint32_t kind = random.below(12);
    if (kind < 4) {
        const float target = kind == 0 ? 0.0F : weight;
        ours.blendCycle(clip, target, fade).value();
        theirs.blendCycle(Cal3dOracle::cycleId(clip), target, fade);
    } else if (kind < 6) {
        ours.clearCycle(clip, fade).value();
        theirs.clearCycle(Cal3dOracle::cycleId(clip), fade);
    } else if (kind < 8) {
        const ActionOptions options{fade, random.between(0.0F, 0.8F), weight, random.chance(0.1F)};
        ours.executeAction(clip, options).value();
        theirs.executeAction(Cal3dOracle::actionId(clip), fade, options.fadeOut, weight, options.autoLock);
    } else if (kind < 10) {
        EXPECT_EQ(ours.removeAction(clip), theirs.removeAction(Cal3dOracle::actionId(clip)));
    } else if (kind == 10) {
        const float factor = random.between(-1.0F, 2.0F);
        ours.setTimeFactor(factor).value();
        theirs.setTimeFactor(factor);
    } else {
        const float time = random.between(0.0F, 0.9F) * theirs.getAnimationDuration();
        ours.setAnimationTime(time).value();
        theirs.setAnimationTime(time);
    }
}

class SampleModel : public AssetTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(SampleModel, FollowsCal3dThroughRandomMixerCalls) {
    constexpr int sequences = 10;
    constexpr int frames = 200;
    const std::vector<std::filesystem::path> files = partsOf(GetParam());
    const auto core = baked(loadModelData(files).value());
    const float height = core->restBounds().max.z() - core->restBounds().min.z();
    int compared = 0;
    float worstBone = 0;
    float worstVertex = 0;
    for (std::uint32_t seed = 0; seed < sequences; ++seed) {
        Random random{seed};
        Cal3dOracle oracle{files};
        Model model{core};
        for (int frame = 0; frame < frames; ++frame) {
            while (random.chance(0.15F)) {
                makeRandomCall(random, model.mixer(), oracle.mixer());
            }
            const float seconds = random.between(0.0F, 0.06F);
            model.update(seconds);
            oracle.model().update(seconds);
            if (oracle.extrapolated()) {
                continue;
            }
            ++compared;
            const float bone = reference::boneDistance(model.skeleton().modelTransforms(), oracle.bones(), height / 10);
            const float vertex = reference::pointDistance(skinInSourceOrder(model).positions, oracle.skin().positions);
            worstBone = std::max(worstBone, bone / height);
            worstVertex = std::max(worstVertex, vertex / height);
            ASSERT_LE(worstBone, 5e-4F) << "seed " << seed << ", frame " << frame;
            ASSERT_LE(worstVertex, 5e-4F) << "seed " << seed << ", frame " << frame;
        }
    }
    EXPECT_GT(compared, sequences * frames * 3 / 4);
    RecordProperty("compared", compared);
    RecordProperty("worstBone", ::testing::PrintToString(worstBone));
    RecordProperty("worstVertex", ::testing::PrintToString(worstVertex));
}

TEST_P(SampleModel, EveryClipStaysWithinTheBakeTolerance) {
    const ModelData data = loadModelData(partsOf(GetParam())).value();
    ASSERT_EQ(data.animations.size(), 7U);
    const auto core = baked(data);
    for (std::uint32_t clip = 0; clip < data.animations.size(); ++clip) {
        EXPECT_LE(worstClipError(data, core, AnimationId{clip}, 150), BakeOptions{}.tolerance)
            << data.animations[clip].name;
    }
}

INSTANTIATE_TEST_SUITE_P(Cal3d, SampleModel, ::testing::Values("cally", "paladin", "skeleton"),
                         [](const auto& instance) { return std::string{instance.param}; });

using Cally = AssetTest;

TEST_F(Cally, ModelAndCrowdMemberMeetTheirMemoryTargets) {
    const auto core = baked(loadModelData(partsOf("cally")).value());
    TestAllocator allocator;
    Model model = Model::create(core, allocator).value();
    for (std::uint32_t clip = 0; clip < 3; ++clip) {
        ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{clip}, 1, 0)));
    }
    model.update(0.1F);
    EXPECT_LE(sizeof(Model) + allocator.liveBytes(), 6000U);

    Crowd crowd{core, 100, {.allocator = &allocator}};
    const std::size_t before = allocator.liveBytes();
    ASSERT_TRUE(succeeds(crowd.resize(1100)));
    for (std::size_t member = 0; member < crowd.size(); ++member) {
        ASSERT_TRUE(succeeds(crowd.mixer(member).assign(model.mixer())));
    }
    EXPECT_LE(allocator.liveBytes() - before, 1000U * 256);
}

} // namespace
} // namespace sinew::test
