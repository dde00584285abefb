#include "support/io/mdm_writer.hpp"

#include <sinew/instance/crowd.hpp>

namespace sinew::test {
namespace {

::testing::AssertionResult firstVertexAt(const Model& model, std::size_t mesh, const Vector3& place) {
    return isNear(posedVertices(model).at(3 * mesh), place, 5e-3F);
}

TEST_F(MdmTest, ASimpleAnimationIsTurnedByTheProgram) {
    Scene scene = loadScene({Mdm{Mdm::Simple}
                                 .mesh({7, "arm", 5}, {.x = 1}, moved(2, 0))
                                 .mesh({5, "body"}, {}, moved(0, 10))
                                 .light({6, "lamp", 7}, 0, moved(1, 0))
                                 .dummy({8, "grip", 7}, 1.0F, moved(3, 0))
                                 .bytes});
    Model& model = *must(scene.model(scene.nodes()[0]));
    EXPECT_TRUE(firstVertexAt(model, 0, {3, 10, 0}));
    must(model.overrides().set(must(model.core().skeleton().findBone("arm")),
                               {.rotation = turn(90.0F), .mode = OverrideMode::Add}));
    must(scene.update(0.0F));
    EXPECT_TRUE(firstVertexAt(model, 0, {2, 11, 0}));
    EXPECT_TRUE(isNear(Vector3{must(scene.worldTransform(must(scene.find("grip")))).col(3)}, {2, 13, 0}));
    DrawList list;
    must(scene.query({}, list));
    ASSERT_EQ(list.lights().size(), 1U);
    EXPECT_TRUE(isNear(list.lights()[0].position, {0, 12, 3}));
}

TEST_F(MdmTest, BothKindsOfTweeningBlendUnevenKeysAndCarryTheirFrames) {
    for (const Mdm::Type type : {Mdm::Full, Mdm::Compact}) {
        const std::string file = Mdm{type, {0, 1200, 4800}}.tween({1, "man"}, {{.x = 1}, {.x = 3}, {.x = 9}}).bytes;
        Scene scene;
        const NodeId man = must(scene.addModel(must(loadAsset(store({file}), options))));
        const NodeId hat = must(scene.addGroup({.parent = man, .bone = BoneId{0}}));
        Model& model = *must(scene.model(man));
        EXPECT_EQ(model.core().animation(AnimationId{0}).duration(), 1.0F);
        for (const auto& [time, x] : {std::pair{0.0F, 1.0F}, {0.125F, 2.0F}, {0.5F, 5.0F}, {7.0F, 9.0F}}) {
            must(model.pose(std::array{Layer{.time = time, .mode = LayerMode::Action}}));
            EXPECT_TRUE(firstVertexAt(model, 0, {x, 0, 0}));
            EXPECT_TRUE(isNear(must(scene.worldTransform(hat)), moved(0, x), 5e-3F));
        }
    }
}

TEST_F(MdmTest, TweenedClipsBindByNameBlendAndJoinCrowds) {
    const std::string walk = Mdm{Mdm::Compact, {0, 4800}}.tween({1, "man"}, {{.x = 0}, {.x = 8}}).bytes;
    const std::string jump = Mdm{Mdm::Full, {0, 4800}}.tween({9, "man"}, {{.x = 20}, {.x = 20}}).bytes;
    const auto core = must(loadCoreModel(store({walk, jump}), options));
    Crowd crowd{core, 2};
    must(crowd.mixer(1).blendCycle(AnimationId{0}, 0.75F, 0.0F));
    must(crowd.mixer(1).blendCycle(AnimationId{1}, 0.25F, 0.0F));
    std::vector<Matrix3x4> palettes(2 * core->paletteSize());
    std::vector<float> weights(2 * core->morphCount());
    std::vector<Vector3> skinned(6);
    crowd.advance(0.0F);
    must(crowd.update(0.5F, {palettes, weights}, {.positions = {skinned.data(), sizeof(Vector3), 6}}));
    EXPECT_TRUE(isNear(Vector3{skinned[3] - skinned[0]}, {0.75F * 4 + 0.25F * 20, 0, 0}, 1e-3F));

    const std::string other = Mdm{Mdm::Compact, {0}}.tween({1, "dog"}, {{}}).bytes;
    EXPECT_TRUE(refuses({walk, other}, {"1.mdm", "none of its nodes"}));
}

std::string tankParts() {
    return Mdm{Mdm::Parts}
        .mesh({2, "turret", 1}, {.x = 1}, moved(0, 0), {{3, moved(4, 0)}})
        .mesh({1, "hull", 3}, {}, moved(0, 0), {{2, toMatrix({{0, 2, 0}, turn(90.0F)})}, {40, moved(9, 9)}})
        .mesh({3, "gun"})
        .bytes;
}

/// The hull drives 6 along x, and the turret turns by a right angle about y.
std::string tankAnimation() {
    return Mdm{Mdm::Keys, {0, 4800}}
        .track({1, "hull"}, {moved(0, 0), moved(6, 0)})
        .track({2, "turret"}, {moved(0, 0), toMatrix({.rotation = turn(90.0F, Vector3::UnitY())})})
        .track({50, "absent"}, {moved(0, 0), moved(0, 0)})
        .bytes;
}

TEST_F(MdmTest, AJointModelIsSocketTimesKey) {
    Model model{must(loadCoreModel(store({tankAnimation(), tankParts()}), options))};
    EXPECT_TRUE(firstVertexAt(model, 2, {0, 6, 0}));
    must(model.pose(std::array{Layer{.time = 1.0F, .mode = LayerMode::Action}}));
    EXPECT_TRUE(firstVertexAt(model, 0, {6, 2, -1}));
    EXPECT_TRUE(firstVertexAt(model, 2, {6, 2, -4}));
}

TEST_F(MdmTest, PartsOfSeveralCollectionsSwapWhileOneAnimationPlays) {
    const std::string spares = Mdm{Mdm::Parts}.mesh({2, "turret"}, {.x = 2}, moved(0, 0), {{3, moved(7, 0)}}).bytes;
    Scene scene = loadScene({tankParts(), spares, tankAnimation()});
    Model& model = *must(scene.model(scene.nodes()[0]));
    Assembly& parts = *must(scene.assembly(scene.nodes()[0]));
    must(model.mixer().executeAction(AnimationId{0}, {.autoLock = true}));
    must(scene.update(2.0F));
    EXPECT_TRUE(firstVertexAt(model, 1, {6, 2, -7})) << "the later turret holds the gun";
    EXPECT_TRUE(firstVertexAt(model, 2, {6, 2, -2}));

    const PartId first = must(parts.findPart("turret", "0.mdm"));
    must(parts.fit(first));
    must(scene.update(0.0F));
    EXPECT_TRUE(firstVertexAt(model, 0, {6, 2, -1}));
    EXPECT_TRUE(firstVertexAt(model, 2, {6, 2, -4}));

    must(parts.remove(first));
    must(scene.update(0.0F));
    EXPECT_EQ(posedVertices(model).size(), 3U);
    EXPECT_TRUE(parts.isFitted(must(parts.findPart("gun"))) && !parts.isShown(must(parts.findPart("gun"))));
    EXPECT_TRUE(failsWith(parts.fit(PartId{4}), ErrorCode::InvalidArgument));
    Model stranger{baked(boneChain(2))};
    EXPECT_TRUE(failsWith(parts.apply(stranger), ErrorCode::InvalidArgument));
}

TEST_F(MdmTest, APartIsHiddenWhileOnlyASpareHasItsSocket) {
    const std::string bare = Mdm{Mdm::Parts}.mesh({2, "bare turret"}).bytes;
    Scene scene = loadScene({tankParts(), bare, tankAnimation()});
    EXPECT_EQ(posedVertices(*must(scene.model(scene.nodes()[0]))).size(), 6U);
    EXPECT_EQ(must(loadModelData(store({tankParts(), bare}), options)).meshes.size(), 2U);
}

TEST_F(MdmTest, PartsMustJoinUp) {
    const std::string loose = Mdm{Mdm::Parts}.mesh({8, "kite"}).bytes;
    EXPECT_TRUE(refuses({tankParts(), loose, tankAnimation()}, {"1.mdm: byte 4", "second root"}));
    options.mdm.parts = {1, 2};
    EXPECT_EQ(must(loadModelData(store({tankParts(), loose, tankAnimation()}), options)).meshes.size(), 2U);
    options.mdm.parts = {1, 77};
    EXPECT_TRUE(refuses({tankParts()}, {"77"}, ErrorCode::NotFound));
    options.mdm.parts = {};
    const std::string ring = Mdm{Mdm::Parts}
                                 .mesh({1, "a"}, {}, moved(0, 0), {{2, moved(0, 0)}})
                                 .mesh({2, "b"}, {}, moved(0, 0), {{1, moved(0, 0)}})
                                 .bytes;
    EXPECT_TRUE(refuses({ring}, {"byte ", "cycle"}));
}

TEST_F(MdmTest, EveryKindOfModelSwitchesItsPartsByDistance) {
    const auto level = [](Mdm::Type type, float size) {
        if (type == Mdm::Compact) {
            return Mdm{type, {0, 4800}}.tween({1, "a"}, {{.size = size}, {.x = 2, .size = size}}).bytes;
        }
        return Mdm{type}.mesh({1, "a"}, {.x = 2, .size = size}).bytes;
    };
    for (const Mdm::Type type : {Mdm::Simple, Mdm::Compact, Mdm::Parts}) {
        Scene scene = loadScene({level(type, 1), level(type, 3), "[a]\nf_near=20\nf_far=50"});
        Model& model = *must(scene.model(scene.nodes()[0]));
        if (type == Mdm::Compact) {
            must(model.pose(std::array{Layer{.time = 1.0F, .mode = LayerMode::Action}}));
        }
        DrawList list;
        for (const auto& [distance, size] : {std::pair{19.0F, 1.0F}, {21.0F, 3.0F}}) {
            must(scene.query({.position = {0, 0, distance}}, list));
            ASSERT_EQ(list.items().size(), 1U);
            EXPECT_TRUE(allNear(posedVertices(model),
                                std::array<Vector3, 3>{{{2, 0, 0}, {2 + size, 0, 0}, {2, size, 0}}}, 1e-3F));
        }
        must(scene.query({.position = {0, 0, 51}}, list));
        EXPECT_TRUE(list.items().empty());
    }
}

} // namespace
} // namespace sinew::test
