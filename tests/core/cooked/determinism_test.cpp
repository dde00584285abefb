#include "support/assets.hpp"
#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <core/base/checksum.hpp>
#include <sinew/instance/crowd.hpp>

#include <fstream>

namespace sinew::test {
namespace {

std::shared_ptr<const CoreModel> storedModel(const char* name) {
    std::ifstream file{storedPath(name), std::ios::binary};
    const std::string bytes{std::istreambuf_iterator<char>{file}, {}};
    return must(viewCooked(std::as_bytes(std::span{bytes}), {.copy = true}));
}

/// Every input is a small binary fraction, so none depends on how this file was compiled.
void playCrowd(const std::shared_ptr<const CoreModel>& core, Executor& executor, std::vector<float>& numbers) {
    Crowd crowd{core, 150, {.executor = &executor}};
    const auto clips = static_cast<std::uint32_t>(core->animationCount());
    for (std::uint32_t member = 0; member < crowd.size(); ++member) {
        Mixer& mixer = crowd.mixer(member);
        const auto number = static_cast<float>(member);
        must(mixer.blendCycle(AnimationId{member % clips}, 1.0F, 0.125F));
        must(mixer.blendCycle(AnimationId{(member + 1) % clips}, number / 64.0F, 0.5F,
                              {.play = {.easing = Easing::Smooth}}));
        must(mixer.setPhase(number / 128.0F));
        must(mixer.executeAction({}, {.fadeIn = 0.25F,
                                      .weight = 0.5F,
                                      .play = {.blend = static_cast<LayerBlend>(member % 3),
                                               .mask = member % 4 < core->maskCount() ? MaskId{0} : noMask}}));
        if (core->skeleton().boneCount() > 4 && member % 2 == 0) {
            IkGoals& ik = *must(crowd.ik(member));
            must(ik.setTwoBone({{BoneId{1}, BoneId{2}, BoneId{3}}, {number / 64.0F, 2, 1}}));
            must(ik.setAim(
                {.chain = std::array<AimJoint, 2>{{{BoneId{0}, 0.5F}, {BoneId{4}}}}, .target = {3, number, 2}}));
        }
    }
    const std::size_t count = crowd.size() * crowd.physique().vertexCount();
    std::vector<Matrix3x4> palettes(crowd.size() * core->paletteSize());
    std::vector<float> weights(crowd.size() * core->morphCount());
    std::vector<float> vertices(6 * count);
    for (int frame = 0; frame < 12; ++frame) {
        crowd.setSkinningMethod(frame % 2 == 0 ? SkinningMethod::Linear : SkinningMethod::DualQuaternion).value();
        must(crowd.update(0.046875F, {palettes, weights},
                          {.positions = {vertices.data(), 24, count}, .normals = {&vertices[3], 24, count}}));
        numbers.insert(numbers.end(), palettes[0].data(), palettes[0].data() + 12 * palettes.size());
        numbers.insert(numbers.end(), vertices.begin(), vertices.end());
        numbers.push_back(crowd.mixer(100).rootMotion().translation.x());
    }
}

// Every compiler, system and CPU must give these numbers. SSE4 has one of its own, for want of a fused multiply-add.
// They may change only with a corrected result.
TEST(Determinism, OneHashForEveryCompilerCpuAndThreadCount) {
    std::size_t targets = 0;
    onEverySimdTarget([&](std::string_view target) {
        if (target == "plain") {
            return;
        }
        ++targets;
        for (const std::size_t threads : {1, 2}) {
            ThreadPool pool{threads};
            std::vector<float> numbers;
            for (const char* name : {"version1.sinew", "cues1.sinew", "clips3.sinew"}) {
                const std::vector<float> alone = playEverything(storedModel(name));
                numbers.insert(numbers.end(), alone.begin(), alone.end());
                playCrowd(storedModel(name), pool, numbers);
            }
            const std::uint64_t hash = detail::xxh64(std::as_bytes(std::span{numbers}));
            std::printf("%s on %zu threads: %016llx\n", std::string{target}.c_str(), threads,
                        static_cast<unsigned long long>(hash));
            EXPECT_EQ(hash, target == "SSE4" ? 0xE75C95171780A8B5U : 0x630E929D8B2B380AU);
        }
    });
    if (targets == 0) {
        GTEST_SKIP() << "this CPU has no SIMD kernels";
    }
}

} // namespace
} // namespace sinew::test
