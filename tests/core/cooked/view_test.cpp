#include "support/cooked_sample.hpp"

#include "support/allocations.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <core/baked/model.hpp>
#include <core/base/checksum.hpp>

#include <gmock/gmock.h>

#include <memory_resource>
#include <set>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;

bool liesIn(const void* pointer, std::span<const std::byte> bytes) {
    return !std::less<const void*>{}(pointer, bytes.data()) && std::less<const void*>{}(pointer, &bytes.back() + 1);
}

const void* indicesOf(const CoreModel& core) {
    return core.mesh(MeshId{0}).submesh(0).indices().data();
}

class Arena final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        return memory_.allocate(bytes, alignment);
    }
    void deallocate(void* /*memory*/, std::size_t /*bytes*/, std::size_t /*alignment*/) noexcept override {}

private:
    Bytes room_ = Bytes(1 << 16);
    std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
};

TEST(CookedChecksum, MatchesTheReferenceImplementation) {
    const auto ofText = [](std::string_view text) { return detail::xxh64(std::as_bytes(std::span{text})); };
    EXPECT_EQ(ofText(""), 0xEF46DB3751D8E999);
    EXPECT_EQ(ofText("a"), 0xD24EC4F1A98C6E5B);
    EXPECT_EQ(ofText("abc"), 0x44BC2CF5AD770999U);
    EXPECT_EQ(ofText("Nobody inspects the spammish repetition"), 0xFBCEA83C8A378BF1);
    // From libxxhash 0.8.1.
    std::string counted;
    for (int index = 0; index < 1007; ++index) {
        counted += static_cast<char>(7 * index);
    }
    EXPECT_EQ(ofText(counted.substr(0, 31)), 0x0F187C62B1E722B7U);
    EXPECT_EQ(ofText(counted.substr(0, 32)), 0x91B0CB0931A8C629U);
    EXPECT_EQ(ofText(counted), 0x0947F09A8DA957B4U);
}

TEST(Cooked, RandomModelsPlayBitForBitAndCookToTheSameBytes) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        ModelData data = randomModel(seed, {.bones = 1 + 2 * seed,
                                            .vertices = 9 + 5 * seed,
                                            .scaling = static_cast<Scaling>(seed % 3),
                                            .morphs = seed % 4});
        addStripCollapses(data.meshes[0].submeshes[0], 6 + 4 * seed);
        const BakeOptions options{.tolerance = seed % 2 == 0 ? 1e-3F : 1e-5F, .tangentUvSet = 0};
        const auto core = baked(data, options);
        const Result<Bytes> bytes = cook(*core);
        ASSERT_TRUE(succeeds(bytes));
        const auto viewed = viewCooked(*bytes).value();
        onEverySimdTarget(
            [&](std::string_view) { EXPECT_TRUE(sameBits(playEverything(viewed), playEverything(core))); });
        EXPECT_TRUE(sameBytes(cook(*viewed).value(), *bytes));
        EXPECT_TRUE(sameBytes(cook(*baked(data, options)).value(), *bytes));
    }
}

TEST(Cooked, EmptyPartsSurvive) {
    ModelData hollow = looseBones(1, {clipOf(0, {})});
    hollow.meshes = {{}, {.submeshes = {{}}}};
    for (const ModelData& data : {ModelData{}, hollow}) {
        const Result<Bytes> bytes = cook(*baked(data));
        ASSERT_TRUE(succeeds(bytes));
        EXPECT_EQ(viewCooked(*bytes).value()->meshCount(), data.meshes.size());
    }
}

TEST(Cooked, IsUsedInPlaceAtAnyAlignedAddressAndCopiedOtherwise) {
    const Bytes bytes = cookedSample();
    const std::vector<float> expected = playEverything(baked(sampleModel()));
    for (const std::size_t shift : {0, 1, 2, 4, 12, 36}) {
        Bytes moved(shift);
        moved.insert(moved.end(), bytes.begin(), bytes.end());
        const auto core = viewCooked(std::span{moved}.subspan(shift)).value();
        for (const void* part : std::initializer_list<const void*>{
                 indicesOf(*core), detail::baked(core->animation({})).payload.data(), core->images()[0].bytes.data()}) {
            EXPECT_EQ(liesIn(part, moved), shift % 4 == 0) << shift;
        }
        EXPECT_TRUE(sameBits(playEverything(core), expected)) << shift;
    }
    EXPECT_FALSE(liesIn(indicesOf(*viewCooked(bytes, {.copy = true}).value()), bytes));
}

TEST(Cooked, OwnerLivesAsLongAsAnyModelThatSharesTheData) {
    auto bytes = std::make_shared<Bytes>(cookedSample());
    const std::weak_ptr<Bytes> watched = bytes;
    auto extended = extend(*viewCooked(*bytes, {.owner = bytes}).value(), {.animations = {holdClip(7)}}).value();
    bytes.reset();
    EXPECT_FALSE(watched.expired());
    extended = viewCooked(cook(*extended).value(), {.copy = true}).value();
    EXPECT_TRUE(watched.expired());
    EXPECT_NEAR(sampled(*extended, 0, LayerMode::Action, 0, AnimationId{2}).translation.x(), 7, 1e-3);
}

TEST(Cooked, TakesAllItsMemoryFromTheAllocatorAndSurvivesEachRefusal) {
    const Bytes bytes = cookedSample();
    Arena arena;
    const std::size_t before = heapAllocations();
    ASSERT_TRUE(viewCooked(bytes, {.copy = true, .allocator = &arena}));
    EXPECT_EQ(heapAllocations(), before);
    TestAllocator counting;
    ASSERT_TRUE(viewCooked(bytes, {.copy = true, .allocator = &counting}));
    for (std::size_t granted = 0; granted < counting.requests(); ++granted) {
        TestAllocator allocator;
        allocator.failAfter(granted);
        EXPECT_TRUE(failsWith(viewCooked(bytes, {.copy = true, .allocator = &allocator}), ErrorCode::OutOfMemory));
    }
}

TEST(Cooked, DropsImagePathsAndTakesItsOptions) {
    ModelData data = sampleModel();
    data.images[0] = {.name = "/home/artist/dot.png", .path = "/home/artist/dot.png"};
    data.materials[1].maps[0].name = R"(C:\artist\dot.png)";
    const auto core = baked(data);
    const Bytes bytes = cook(*core).value();
    EXPECT_EQ(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).find("artist"),
              std::string::npos);

    const Bytes other = cook(*core, {.up = UpAxis::Y, .images = sampleModel().images}).value();
    const auto viewed = viewCooked(other).value();
    EXPECT_EQ(viewed->upAxis(), UpAxis::Y);
    EXPECT_EQ(viewed->images()[0].bytes.size(), 3U);
    EXPECT_EQ(viewed->materials()[1].maps[0].name, "dot.png");
    EXPECT_TRUE(failsWith(cook(*core, {.images = std::vector<ImageData>(2)}), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(cook(*core, {.limits = {.maxBones = 1}}), ErrorCode::LimitExceeded, {"cannot be cooked"}));
}

class Version1 : public ::testing::Test {
protected:
    [[nodiscard]] std::vector<Vector3> skinned(const Layer& layer) const {
        Model model{core};
        model.pose({&layer, 1}).value();
        return skinInSourceOrder(model).positions;
    }

    std::shared_ptr<const CoreModel> core = viewStored("version1.sinew");
};

TEST_F(Version1, HasEveryKindOfStream) {
    std::set<detail::StreamKind> kinds;
    for (const auto& clip : detail::baked(*core).clips) {
        for (const detail::Stream& stream : clip->groups[0].streams) {
            kinds.insert(stream.kind);
        }
    }
    EXPECT_EQ(kinds.size(), 4U);
}

TEST_F(Version1, PosesAsWorkedOutByHand) {
    // The root has turned by 90 degrees, and the tip, now 2 from it, by 30 more. Vertex 10 is 1.5 beyond the tip.
    const Vector3 byTip{-2 - 1.5F * std::sqrt(0.75F), -0.75F, 0};
    std::vector<Vector3> vertices = skinned({AnimationId{0}, 1.5F, 1, LayerMode::Action});
    EXPECT_TRUE(isNear(vertices[1], {0, 1, 0}, 1e-3F));
    EXPECT_TRUE(isNear(vertices[10], byTip, 1e-3F));
    EXPECT_TRUE(isNear(vertices[4], {0.75F * -1 + 0.25F * -2, 0, 0}, 1e-3F));
    EXPECT_TRUE(isNear(vertices[26], {-2, 0, -1}, 1e-3F));
    // As a cycle, it is by then half way back.
    EXPECT_NEAR(degreesAboutZ(sampled(*core, 1.5F, LayerMode::Cycle).rotation), 45, 0.05);

    EXPECT_TRUE(isNear(skinned({AnimationId{1}, 0.5F, 1, LayerMode::Action})[11], {501, 2.5F, 2}, 1e-3F));
    EXPECT_TRUE(isNear(skinned({AnimationId{1}, 0.75F, 1, LayerMode::Action})[11], {752, 5, 6}, 1e-3F));
}

TEST_F(Version1, KeepsItsLevelsOfDetailAndCloth) {
    Model model{core};
    model.setLodLevel(0).value();
    EXPECT_THAT(sourceFaces(model.physique()), ElementsAre(0, 1, 2, 0, 1, 10, 0, 1, 2));
    model.setLodLevel(1).value();

    // Gravity along y swings the free corner about the pinned edge, from (0, 1, -1) to (0, 2, 0).
    model.enableCloth({.gravity = Vector3{0, 10, 0}, .damping = 0.1F}).value();
    for (int frame = 0; frame < 600; ++frame) {
        model.update(1.0F / 60);
    }
    EXPECT_TRUE(isNear(skinInSourceOrder(model).positions[26], {0, 2, 0}, 0.02F));
}

TEST_F(Version1, KeepsItsNamesAttributesAndMaterials) {
    const ModelData data = core->toData();
    EXPECT_EQ(data.up, UpAxis::Z);
    EXPECT_EQ(data.bones[1].name, "tip");
    EXPECT_EQ(data.animations[1].name, "travel");
    EXPECT_EQ(data.morphs[1].defaultWeight, 0.5F);
    EXPECT_EQ(data.morphs[1].blend, MorphBlend::Additive);
    const SubmeshData& body = data.meshes[0].submeshes[0];
    EXPECT_EQ(body.uvSets[0][11], Vector2(1, 0.625F));
    EXPECT_EQ(body.colors[11], Vector4(1, 0.5F, 0.25F, 1));
    EXPECT_EQ(body.tangents[11], Vector4(1, 0, 0, -1));
    EXPECT_EQ(data.meshes[1].submeshes[0].springs[1].coefficient, 500);

    EXPECT_EQ(core->material(0, core->findMaterialSet("winter").value()), MaterialId{1});
    const MaterialData& cloth = data.materials[1];
    EXPECT_EQ(cloth.surface.diffuse, Vector4(0.5F, 0.25F, 1, 1));
    EXPECT_EQ(cloth.surface.roughness, 0.75F);
    EXPECT_EQ(cloth.surface.alphaMode, AlphaMode::Mask);
    EXPECT_TRUE(cloth.surface.twoSided);
    EXPECT_EQ(cloth.maps[0].type, "Diffuse");
    EXPECT_EQ(cloth.maps[0].binding.scale, Vector2(2, 3));
    EXPECT_EQ(cloth.maps[0].binding.wrapV, TextureWrap::Mirror);
    EXPECT_EQ(data.images[0].mimeType, "image/x-test");
    EXPECT_THAT(data.images[0].bytes, ElementsAre(std::byte{1}, std::byte{2}, std::byte{3}));
}

} // namespace
} // namespace sinew::test
