#include "support/cooked_sample.hpp"
#include "support/heap_failure.hpp"
#include "support/surfaces.hpp"

#include <sinew/core/clip_editing.hpp>
#include <sinew/core/core_scene.hpp>
#include <sinew/core/model_editing.hpp>
#include <sinew/core/pose.hpp>

namespace sinew::test {
namespace {

TEST(HeapExhaustion, Baking) {
    const ModelData data = annotatedModel();
    expectCleanWhenHeapRunsOut([&] { return validate(data); });
    expectCleanWhenHeapRunsOut([&] { return bake(data, {.tolerance = 0.01F}); });
}

TEST(HeapExhaustion, ExtendingCookingAndUnbaking) {
    const auto core = baked(annotatedModel());
    const ModelData more{.meshes = {{.submeshes = {flatShadedCube()}}}, .animations = {holdClip(1)}, .copyright = "B"};
    expectCleanWhenHeapRunsOut([&] { return extend(*core, more); });
    expectCleanWhenHeapRunsOut([&] { return cook(*core); });
    expectCleanWhenHeapRunsOut([&] { return core->tryToData(); });
    const Bytes bytes = cook(*core).value();
    expectCleanWhenHeapRunsOut([&] { return viewCooked(bytes, {.copy = true, .name = "a name that needs the heap"}); });
    expectCleanWhenHeapRunsOut([&] { return Pose::create(*core); });
}

TEST(HeapExhaustion, MakingNormalsAndTangents) {
    SubmeshData sheet = mirroredSheet(2);
    sheet.normals.clear();
    sheet.tangentUvSet = 0;
    const ModelData original = carriedByABone(sheet);
    for (const bool tangents : {false, true}) {
        for (std::size_t successes = 0;; ++successes) {
            ModelData data = original;
            failHeapAfter(successes, true);
            const Result<void> result = tangents ? generateTangents(data) : generateNormals(data);
            const bool refused = restoreHeap();
            ASSERT_EQ(data.meshes[0].submeshes[0].normals.empty(), refused);
            if (!refused) {
                break;
            }
            ASSERT_TRUE(!result && result.error().code == ErrorCode::OutOfMemory) << successes;
        }
    }
}

TEST(HeapExhaustion, PassingAnErrorOn) {
    const Error cause{ErrorCode::NotFound, "a message that is too long to be stored without the heap"};
    Result<int> named = cause;
    const auto copy = [&]() -> Result<void> {
        SINEW_TRY(named);
        return {};
    };
    const auto take = [&]() -> Result<void> {
        SINEW_TRY(std::move(named));
        return {};
    };
    failHeapAfter(0, true);
    const Result<void> copied = copy();
    const Result<void> taken = take();
    restoreHeap();
    EXPECT_EQ(copied.error().code, ErrorCode::OutOfMemory);
    EXPECT_EQ(taken.error().message, cause.message);
}

TEST(HeapExhaustion, Scenes) {
    const SceneData scene{.library = {.meshes = {{.submeshes = {flatShadedCube()}}}},
                          .assets = {{.files = {"a file name that needs the heap"}, .model = baked(annotatedModel())}},
                          .geometries = {{.mesh = 0}},
                          .nodes = {{.content = ModelNode{}}, {.content = MeshNode{{{}}}}}};
    expectCleanWhenHeapRunsOut([&] { return validate(scene); });
    expectCleanWhenHeapRunsOut([&] { return bake(scene); });
    expectCleanWhenHeapRunsOut([&] { return flatten(scene); });
}

/// Runs `edit` on a fresh sample model, with the heap failing for good at each of its requests in turn.
template <typename Edit>
void expectUnchangedWhenHeapRunsOut(const Edit& edit) {
    const ModelData original = sampleModel();
    const Bytes expected = cookedSample();
    for (std::size_t successes = 0;; ++successes) {
        ModelData data = original;
        failHeapAfter(successes, true);
        const auto result = edit(data);
        if (!restoreHeap()) {
            EXPECT_TRUE(result.has_value() && successes > 0);
            return;
        }
        ASSERT_TRUE(!result && result.error().code == ErrorCode::OutOfMemory) << successes;
        ASSERT_TRUE(sameBytes(cook(*baked(data)).value(), expected)) << successes;
    }
}

TEST(HeapExhaustion, AnEditThatFailsChangesNothing) {
    MeshData shape = sampleModel().meshes[0];
    shape.submeshes[1].positions[3].z() = 1;
    const AnimationData reference = holdClip(1);
    const std::vector<MaskPart> parts{{"tip"}};
    expectUnchangedWhenHeapRunsOut([&](ModelData& data) { return addMorphTarget(data, {}, shape, "new"); });
    expectUnchangedWhenHeapRunsOut([&](ModelData& data) { return generateNormals(data.meshes[0].submeshes[0]); });
    expectUnchangedWhenHeapRunsOut([&](ModelData& data) { return makeAdditive(data, {}, reference); });
    expectUnchangedWhenHeapRunsOut([&](ModelData& data) { return extractRootMotion(data, AnimationId{1}); });
    expectUnchangedWhenHeapRunsOut([&](ModelData& data) { return makeMask(data, "arm", parts); });
}

} // namespace
} // namespace sinew::test
