#include "app/offscreen_target.hpp"
#include "app/pictures.hpp"
#include "models/models.hpp"
#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"
#include "view/battle_renderer.hpp"
#include "view/cameras.hpp"

#include <set>

namespace sinew::test {
namespace {

using demo::ClipSlot;

struct BattleFixture {
    BattleFixture(const demo::BattleOptions& options, std::size_t threads,
                  const std::vector<std::filesystem::path>& hero = {},
                  const std::vector<std::filesystem::path>& dragon = {})
        : pool(threads), archetypes(must(demo::loadArchetypes(hero, dragon, memory, warnings))),
          battle(must(demo::Battle::create(archetypes, options, pool, warnings))) {}

    void play(int frames, const CrowdView& view = {}) {
        for (int frame = 0; frame < frames; ++frame) {
            camera = demo::cinematicCamera(*battle, 16.0F / 9.0F);
            battle->step(1.0F / 30.0F, camera, view);
        }
    }

    std::pair<Image, RenderCounters> render(app::AdapterKind adapter) {
        const app::OffscreenTarget target = must(app::OffscreenTarget::create(adapter, 320, 180, &pool));
        Renderer renderer{*target.adapter};
        must(demo::BattleRenderer{}.draw(renderer, *battle, camera));
        return {must(app::capture(*target.adapter)), renderer.counters()};
    }

    demo::CountingAllocator memory;
    Warnings warnings;
    ThreadPool pool;
    demo::Archetypes archetypes;
    std::unique_ptr<demo::Battle> battle;
    Camera camera;
};

TEST(Battle, TheSameSeedGivesTheSameFrameOnOneAndTwoThreads) {
    const auto frameOf = [](std::uint64_t seed, std::size_t threads) {
        BattleFixture fixture{{.heroes = 700, .dragons = 5, .seed = seed}, threads};
        fixture.play(240);
        return fixture.render(app::AdapterKind::Software).first.rgba;
    };
    const std::vector<std::uint8_t> alone = frameOf(3, 1);
    EXPECT_TRUE(sameBits(frameOf(3, 2), alone));
    EXPECT_FALSE(sameBits(frameOf(4, 2), alone));
}

TEST(Battle, IsFoughtAlikeWhateverIsPosedAndKeepsItsNumbers) {
    BattleFixture culled{{.heroes = 301, .dragons = 6}, 1};
    BattleFixture whole{{.heroes = 301, .dragons = 6}, 2};
    culled.play(1800);
    whole.play(1800, {.cull = false, .steps = std::array{DetailStep{}}});
    EXPECT_EQ(whole.battle->world().counters().posed, 307U);
    EXPECT_GT(culled.battle->armies().strikes(), 100U);
    EXPECT_GT(culled.battle->armies().fallen(), 100U);
    EXPECT_EQ(culled.battle->armies().strikes(), whole.battle->armies().strikes());
    EXPECT_EQ(culled.battle->dragons().threats()[1].position, whole.battle->dragons().threats()[1].position);
    std::set<std::pair<std::vector<MeshId>, MaterialSetId>> looks;
    for (const CrowdMember* hero : whole.battle->world().visible(whole.battle->armies().kind())) {
        looks.insert({{hero->meshes().begin(), hero->meshes().end()}, hero->materialSet()});
    }
    EXPECT_GT(looks.size(), 40U);
}

#ifdef SINEW_HAS_EGL
TEST(Battle, TenThousandTakeFewerThan200DrawsOnGles3) {
    BattleFixture fixture{{.heroes = 10'000, .dragons = 100}, 2};
    fixture.play(200);
    for (const demo::Shot shot : {demo::Shot::Front, demo::Shot::Ranks, demo::Shot::Dragon, demo::Shot::Crane}) {
        fixture.camera = demo::shotCamera(*fixture.battle, shot, 5.0F, 16.0F / 9.0F);
        fixture.battle->step(0.0F, fixture.camera);
        const std::size_t draws = fixture.render(app::AdapterKind::Gles).second.draws;
        std::printf("%zu in sight, %zu draws\n", fixture.battle->world().counters().visible, draws);
        EXPECT_GT(fixture.battle->world().counters().visible, 1000U);
        EXPECT_LT(draws, 200U);
    }
}
#endif

TEST(BuiltInModels, HaveThreeLevelsAndCyclesThatCloseWithAFootPlanted) {
    for (const auto& [data, foot] : {std::pair{demo::makeHero(), "foot_l"}, {demo::makeDragon(), "hind_3_l"}}) {
        Model model{baked(data)};
        std::size_t finer = SIZE_MAX;
        for (const float level : {1.0F, 0.5F, 0.0F}) {
            must(model.setLodLevel(level));
            EXPECT_LT(model.physique().indexCount(), finer);
            finer = model.physique().indexCount();
        }
        const auto placeAt = [&, bone = must(model.core().skeleton().findBone(foot))](AnimationId clip,
                                                                                      float time) -> Vector3 {
            poseWith(model, std::array{Layer{clip, time, 1.0F, LayerMode::Action}});
            return model.skeleton().modelTransform(bone).col(3) +
                   model.core().animation(clip).rootMotion(0, time).translation;
        };
        const AnimationId walk = must(model.core().findAnimation("walk"));
        const CoreAnimation& clip = model.core().animation(walk);
        EXPECT_TRUE(isNear(placeAt(walk, 0.15F * clip.duration()), placeAt(walk, 0.33F * clip.duration()), 0.03F));
        EXPECT_TRUE(isNear(placeAt(walk, clip.duration()),
                           placeAt(walk, 0) + clip.rootMotion(0, clip.duration()).translation, 0.01F));
    }
}

TEST(Archetypes, AModelWithoutClipsOrFamiliarNamesStillPlays) {
    ModelData data = boneChain(2);
    demo::CountingAllocator memory;
    Warnings warnings;
    EXPECT_TRUE(failsWith(demo::makeArchetype(demo::CharacterType::Hero, data, memory, warnings),
                          ErrorCode::InvalidAsset, {"mesh"}));
    data.meshes = {{.skin = 0, .submeshes = {submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {3, {{1, 1.0F}}})}}};
    const demo::Archetypes archetypes{must(demo::makeArchetype(demo::CharacterType::Hero, data, memory, warnings)),
                                      must(demo::makeArchetype(demo::CharacterType::Dragon, data, memory, warnings))};
    EXPECT_EQ(warnings.size(), 13U) << "one for each slot";
    const auto battle =
        must(demo::Battle::create(archetypes, {.heroes = 20, .dragons = 2}, serialExecutor(), warnings));
    for (int frame = 0; frame < 600; ++frame) {
        battle->step(0.05F, demo::cinematicCamera(*battle, 1.0F));
    }
    EXPECT_GT(battle->armies().strikes(), 0U);
}

using RealArchetypes = AssetTest;

TEST_F(RealArchetypes, ClipsAreGuessedByNameAndCallyBorrowsWhatSheLacks) {
    BattleFixture knights{
        {.heroes = 60, .dragons = 2}, 1, {assetPath("gltf/Knight.glb")}, {assetPath("gltf/Dragon.glb")}};
    const auto nameOf = [](const demo::Archetype& archetype, ClipSlot slot) {
        return archetype.core->animation(archetype.clip(slot)).name();
    };
    EXPECT_EQ(nameOf(knights.archetypes.hero, ClipSlot::Idle), "Idle");
    EXPECT_EQ(nameOf(knights.archetypes.hero, ClipSlot::Run), "Running_A");
    EXPECT_EQ(nameOf(knights.archetypes.hero, ClipSlot::Attack), "1H_Melee_Attack_Chop");
    EXPECT_EQ(nameOf(knights.archetypes.dragon, ClipSlot::Fly), "Fly Flap");
    EXPECT_EQ(nameOf(knights.archetypes.dragon, ClipSlot::Glide), "Fly Glide");
    BattleFixture callies{{.heroes = 60, .dragons = 0, .arena = {assetPath("mdm/Arena-01/arena-01_h.MDM")}},
                          1,
                          {assetPath("cal3d/cally/cally.cfg")}};
    EXPECT_EQ(nameOf(callies.archetypes.hero, ClipSlot::Walk), "cally_walk");
    EXPECT_EQ(nameOf(callies.archetypes.hero, ClipSlot::Death), "death");
    for (BattleFixture* fixture : {&knights, &callies}) {
        fixture->play(450);
        EXPECT_GT(fixture->battle->armies().strikes(), 0U);
        EXPECT_GT(fixture->render(app::AdapterKind::Software).second.triangles, 1000U);
    }
}

} // namespace
} // namespace sinew::test
