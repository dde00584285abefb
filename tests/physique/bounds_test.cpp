#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/core/cooked.hpp>

namespace sinew::test {
namespace {

/// A strip along a chain of bones, in which each vertex is shared by two neighbours.
ModelData ropeOf(std::uint32_t bones) {
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> influences;
    for (std::uint32_t bone = 1; bone < bones; ++bone) {
        for (const float x : {-0.5F, 0.5F}) {
            positions.emplace_back(x, static_cast<float>(bone), 0.0F);
            influences.push_back({{bone - 1, 0.5F}, {bone, 0.5F}});
        }
    }
    ModelData data = boneChain(bones);
    data.meshes = {{.skin = 0, .submeshes = {submeshOf(positions, influences)}}};
    return data;
}

TEST(Bounds, AreAlikeOnEverySimdTargetAndOnceCooked) {
    for (std::uint32_t seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const auto core = baked(randomModel(seed, {.bones = 3 + 4 * seed,
                                                   .maxInfluences = 1 + seed % 4,
                                                   .clips = 1,
                                                   .scaling = static_cast<Scaling>(seed % 3),
                                                   .morphs = 2 * (seed % 2)}),
                                {.tolerance = 1e-2F});
        const Physique cooked{must(viewCooked(must(cook(*core)), {.copy = true}))};
        Model model{core};
        poseWith(model, std::array{Layer{.time = 0.3F}});
        for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
            must(model.setSkinningMethod(method));
            std::vector<Bounds> found;
            onEverySimdTarget([&](std::string_view) {
                const Bounds own = found.emplace_back(model.bounds());
                const float tolerance = 1e-3F * (own.max - own.min).norm();
                EXPECT_TRUE(isNear(own.min, found[0].min, tolerance));
                EXPECT_TRUE(isNear(own.max, found[0].max, tolerance));
                EXPECT_LT(boundsSlack(model), infinity);
                EXPECT_TRUE(sameBits(std::array{must(cooked.bounds(model.deformation()))}, std::array{own}));
            });
        }
    }
}

TEST(Bounds, BonesThatShareNoVertexAddNoMargin) {
    // All the boxes overlap, but bone 2 has its vertices to itself, and the other two stay at rest.
    ModelData data = boneChain(3);
    data.meshes = {{.skin = 0,
                    .submeshes = {submeshOf({{-1, -1, -1}, {1, 1, 1}, {-1, -1, -1}, {1, 1, 1}},
                                            {{{0, 0.5F}, {1, 0.5F}}, {{0, 0.5F}, {1, 0.5F}}, {{2, 1}}, {{2, 1}}})}}};
    Model model{baked(data)};
    must(model.setSkinningMethod(SkinningMethod::DualQuaternion));
    must(model.overrides().set(BoneId{2}, {Vector3{0, 1, 0}, turn(180, Vector3::UnitY())}));
    model.pose();
    onEverySimdTarget([&](std::string_view) {
        EXPECT_TRUE(isNear(model.bounds().min, -Vector3::Ones(), 1e-3F));
        EXPECT_TRUE(isNear(model.bounds().max, Vector3::Ones(), 1e-3F));
    });
}

TEST(Bounds, OfDualQuaternionsFitUpTo1024BonesAndHoldAnyNumber) {
    for (const std::uint32_t bones : {300U, 1024U, 1025U}) {
        Model model{baked(ropeOf(bones))};
        must(model.setSkinningMethod(SkinningMethod::DualQuaternion));
        must(model.overrides().set(BoneId{bones - 5}, {Vector3{0, 1, 0}, turn(100)}));
        model.pose();
        onEverySimdTarget(
            [&](std::string_view) { EXPECT_LT(boundsSlack(model), bones <= 1024 ? 1.05F : infinity) << bones; });
    }
}

} // namespace
} // namespace sinew::test
