#include "support/cloth.hpp"
#include "support/heap_failure.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/scene.hpp>
#include <sinew/mixer/blend_space.hpp>
#include <sinew/mixer/retarget.hpp>
#include <sinew/physique/hardware_model.hpp>

namespace sinew::test {
namespace {

ModelData dressedModel() {
    ModelData data = randomModel(3, {.bones = 6, .meshes = 2, .vertices = 9, .clips = 1, .morphs = 2});
    data.meshes.push_back({.skin = 0, .submeshes = {clothSheet(2)}});
    addStripCollapses(data.meshes.emplace_back().submeshes.emplace_back(submeshOf({8, Vector3::Ones()})), 3);
    return data;
}

TEST(HeapExhaustion, MakingAHardwareModel) {
    const auto core = baked(dressedModel(), {.tangentUvSet = 0});
    expectCleanWhenHeapRunsOut([&] { return HardwareModel::create(core, {.maxBones = 12, .maxVertices = 6}); });
    expectCleanWhenHeapRunsOut([&] { return HardwareModel::create(core, {.maxInfluences = 2, .modelPalette = true}); });
}

TEST(HeapExhaustion, Retargeting) {
    ModelData data = boneChain(0);
    data.file = "a file whose name is too long to lie within a string";
    for (const auto& [name, parent] : std::vector<std::pair<const char*, std::int32_t>>{{"Hips", -1},
                                                                                        {"Spine", 0},
                                                                                        {"Head", 1},
                                                                                        {"LeftUpLeg", 0},
                                                                                        {"LeftLeg", 3},
                                                                                        {"LeftFoot", 4},
                                                                                        {"RightUpLeg", 0},
                                                                                        {"RightLeg", 6},
                                                                                        {"RightFoot", 7},
                                                                                        {"LeftArm", 1},
                                                                                        {"LeftForeArm", 9},
                                                                                        {"LeftHand", 10},
                                                                                        {"RightArm", 1},
                                                                                        {"RightForeArm", 12},
                                                                                        {"RightHand", 13}}) {
        const float side = name[0] == 'L' ? 0.1F : -0.1F;
        data.bones.push_back({std::string{"mixamorig:"} + name, parent, {{side, parent < 0 ? 1.0F : -0.3F, 0}}});
    }
    const AnimationData clip = clipOf(0.05F, {turnTrack({0, 0.05F}, {0, 30}, 3)});
    const BoneMap map = must(guessBoneMap(data, data));
    expectCleanWhenHeapRunsOut([&] { return guessBoneMap(data, data, std::array{BonePair{}}); });
    expectCleanWhenHeapRunsOut([&] { return retarget(data, clip, data, map.pairs); });
}

TEST(HeapExhaustion, PlayingModelsAndCrowds) {
    const auto core = baked(dressedModel());
    const auto extended = must(extend(*core, {.meshes = clothModel({pendulum()}).meshes}));
    std::vector<std::byte> bytes(1 << 14);
    expectCleanWhenHeapRunsOut([&]() -> Result<void> {
        Result<Model> model = Model::create(core);
        SINEW_TRY(model);
        const Result<BlendSpace> space = BlendSpace::create(std::array{BlendPoint{}});
        SINEW_TRY(space);
        SINEW_TRY(space->apply(model->mixer(), 0.0F));
        for (int action = 0; action < 6; ++action) {
            SINEW_TRY(model->mixer().executeAction({}, {.play = {.notices = true}}));
        }
        SINEW_TRY(model->overrides().set({}, {.translation = Vector3::Ones()}, 1.0F));
        SINEW_TRY(model->ik().setAim({.chain = std::array{AimJoint{}}}));
        SINEW_TRY(model->enableCloth());
        SINEW_TRY(model->cloth()->setColliders(std::array{ClothCollider{.radius = 1.0F}}));
        SINEW_TRY(model->setSkinningMethod(SkinningMethod::DualQuaternion));
        model->update(0.1F);
        Result<Model> twin = Model::create(core);
        SINEW_TRY(twin);
        SINEW_TRY(twin->restoreSnapshot(std::span{bytes}.first(must(model->saveSnapshot(bytes)))));
        SINEW_TRY(model->setCore(extended));

        Result<Crowd> crowd = Crowd::create(core, 2);
        SINEW_TRY(crowd);
        SINEW_TRY(crowd->ik(1));
        SINEW_TRY(crowd->resize(9));
        SINEW_TRY(crowd->setSkinningMethod(SkinningMethod::DualQuaternion));
        SINEW_TRY(crowd->setCore(extended));
        Result<CrowdWorld> world = CrowdWorld::create({});
        SINEW_TRY(world);
        SINEW_TRY(world->addKind(core, {.clothCount = 1}));
        const Result<CrowdMember*> member = world->add({}, {{0, 0, -2}});
        SINEW_TRY(member);
        SINEW_TRY((*member)->overrides());
        world->advance(0.1F);
        return world->pose({});
    });
}

struct SceneParts {
    AssetData asset{.files = {"a file whose name is too long to lie within a string"}, .model = baked(dressedModel())};
    std::array<SceneGeometry, 3> geometries{
        AssetMesh{asset}, BuiltMesh{{.submeshes = {submeshOf({3, Vector3::Ones()})}}}, BuiltBox{Box{}}};
    std::vector<UserValue> values{{"a key that is too long to lie within a string", std::string(40, 'x')}};
    GroundNode ground{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {0, 1, 2}};
};

Result<void> buildAndEdit(Scene& scene, const SceneParts& parts) {
    GeometryId box{};
    for (const SceneGeometry& source : parts.geometries) {
        const Result<GeometryId> geometry = scene.addGeometry(source, "a piece");
        SINEW_TRY(geometry);
        box = *geometry;
        const Result<NodeId> node = scene.addMesh(box, {.name = "a mesh"});
        SINEW_TRY(node);
        SINEW_TRY(scene.setTexture(*node, "a texture"));
        SINEW_TRY(scene.setUserData(*node, parts.values));
        SINEW_TRY(scene.userData(*node));
        SINEW_TRY(scene.levels(*node));
    }
    SINEW_TRY(scene.resizeBox(box, {1, 2, 3}));
    SINEW_TRY(scene.moveBoxCorner(box, 0, {-2, -2, -2}));
    SINEW_TRY(scene.setGeometry(box, parts.geometries[1]));
    const Result<NodeId> model = scene.addModel(parts.asset);
    SINEW_TRY(model);
    SINEW_TRY(scene.setRadii(*model, std::array{1.0F, 9.0F}));
    SINEW_TRY(scene.addGround(parts.ground));
    SINEW_TRY(scene.children({}));
    SINEW_TRY(scene.update(0.1F));
    DrawList list;
    return scene.query({}, list);
}

TEST(HeapExhaustion, BuildingEditingAndInstancingAScene) {
    const SceneParts parts;
    expectCleanWhenHeapRunsOut([&]() -> Result<void> {
        Result<Scene> scene = Scene::create(UpAxis::Y);
        SINEW_TRY(scene);
        return buildAndEdit(*scene, parts);
    });
    Scene built;
    must(buildAndEdit(built, parts));
    const auto core = must(bake(built.toData()));
    expectCleanWhenHeapRunsOut([&]() -> Result<void> {
        Result<Scene> scene = Scene::create(core);
        SINEW_TRY(scene);
        SINEW_TRY(scene->addScene(core));
        return {};
    });
}

TEST(HeapExhaustion, LeavesAnEditedBoxAsItWas) {
    Scene scene;
    const GeometryId box = must(scene.addGeometry(BuiltBox{Box{}}));
    must(scene.addMesh(box));
    const Bounds before = scene.bounds();
    for (std::size_t successes = 0, failed = 1; failed != 0; ++successes) {
        failHeapAfter(successes, true);
        failed = scene.resizeBox(box, {4, 4, 4}) ? 0 : 1;
        restoreHeap();
        ASSERT_TRUE(isNear(scene.bounds().max, failed != 0 ? before.max : Vector3{2, 2, 2}));
    }
}

} // namespace
} // namespace sinew::test
