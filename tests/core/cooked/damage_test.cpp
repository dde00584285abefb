#include "support/cooked_sample.hpp"

#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"
#include "support/takes.hpp"

#include <core/baked/model.hpp>
#include <sinew/physique/hardware_model.hpp>

namespace sinew::test {
namespace {

// After the skeleton, the bindings, two meshes with their annexes, and two clips.
constexpr std::size_t imageEntry = 32 + 48 * 8;

template <typename T>
Bytes changed(Bytes bytes, std::size_t offset, const T& value) {
    writeAt(bytes, offset, value);
    repairChecksum(bytes);
    return bytes;
}

TEST(CookedContainer, EveryTruncationIsRefusedEvenIfTheHeaderAgrees) {
    const Bytes whole = cookedSample();
    for (std::size_t size = 0; size < whole.size(); ++size) {
        const Bytes cut{whole.data(), whole.data() + size};
        ASSERT_TRUE(failsWith(viewCooked(cut, {.name = "a.sinew"}), ErrorCode::InvalidAsset,
                              {"a.sinew: ", size < 4 ? "not a cooked" : "truncated"}));
        if (size >= 32) {
            ASSERT_TRUE(failsWith(viewCooked(changed(cut, 24, std::uint64_t{size})), ErrorCode::InvalidAsset));
        }
    }
}

TEST(CookedContainer, EveryChangedByteIsNoticed) {
    Bytes bytes = cookedSample();
    for (std::byte& byte : bytes) {
        byte ^= std::byte{0x10};
        ASSERT_FALSE(viewCooked(bytes));
        byte ^= std::byte{0x10};
    }
    bytes.erase(bytes.begin() + 4);
    EXPECT_TRUE(failsWith(viewCooked(bytes), ErrorCode::InvalidAsset, {"copied as text"}));
}

TEST(CookedContainer, WhatIsNewerIsUnsupportedByNameUnlessItMayBeSkipped) {
    const Bytes bytes = cookedSample();
    EXPECT_TRUE(failsWith(viewCooked(changed(bytes, 16, 2U)), ErrorCode::Unsupported, {"version 2"}));
    EXPECT_TRUE(failsWith(viewCooked(changed(bytes, imageEntry + 8, "file-9")), ErrorCode::Unsupported,
                          {"section 8", "\"image\"", "\"file-9\""}));
    EXPECT_TRUE(failsWith(viewCooked(changed(bytes, imageEntry + 24, 2U)), ErrorCode::Unsupported, {"flags 2"}));
    const std::size_t clipEntry = imageEntry - 48;
    const Bytes unknown = changed(bytes, clipEntry, "sound");
    EXPECT_TRUE(failsWith(viewCooked(unknown), ErrorCode::Unsupported, {"\"sound\""}));
    EXPECT_EQ(viewCooked(changed(unknown, clipEntry + 24, 1U)).value()->animationCount(), 1U);
    EXPECT_EQ(viewCooked(changed(bytes, clipEntry + 24, 1U)).value()->animationCount(), 2U);
}

TEST(CookedContainer, SectionsMustBeAlignedApartAndInside) {
    const Bytes bytes = cookedSample();
    const auto offset = readAt<std::uint64_t>(bytes, imageEntry + 32);
    for (const std::uint64_t wrong : {offset - 64, offset + 4, std::uint64_t{0}, ~std::uint64_t{63}}) {
        EXPECT_TRUE(
            failsWith(viewCooked(changed(bytes, imageEntry + 32, wrong)), ErrorCode::InvalidAsset, {"section 8"}));
    }
}

TEST(CookedContainer, LimitsAreNamed) {
    const Bytes bytes = cookedSample();
    EXPECT_TRUE(viewCooked(bytes, {.limits = {.maxFileBytes = bytes.size(), .maxBones = 2, .maxVertices = 27}}));
    for (const auto& [limits, name] : {std::pair{Limits{.maxFileBytes = bytes.size() - 1}, "maxFileBytes"},
                                       {{.maxBones = 1}, "maxBones"},
                                       {{.maxVertices = 26}, "maxVertices"},
                                       {{.maxDataBytes = 1000}, "maxDataBytes"}}) {
        EXPECT_TRUE(failsWith(viewCooked(bytes, {.limits = limits}), ErrorCode::LimitExceeded, {name}));
    }
}

/// Its model points into the bytes, so a field's address gives its place in the file.
class CookedField : public ::testing::Test {
protected:
    explicit CookedField(const CoreModel& source = *baked(annotatedModel())) : bytes(cook(source).value()) {}

    template <typename T>
    [[nodiscard]] ::testing::AssertionResult refuses(const T& field, std::type_identity_t<T> value,
                                                     std::string_view cause) const {
        const auto offset = static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&field) - bytes.data());
        return failsWith(viewCooked(changed(bytes, offset, value)), ErrorCode::InvalidAsset, {cause});
    }

    Bytes bytes;
    std::shared_ptr<const CoreModel> core = viewCooked(bytes).value();
    const detail::BakedModel& model = detail::baked(*core);
};

/// A stored file, since the baker would give these clips frames.
class CookedKeys : public CookedField {
protected:
    CookedKeys() : CookedField(*viewStored("clips2.sinew")) {}
};

TEST_F(CookedKeys, ClipsThatWouldMisleadTheSamplerAreRefused) {
    const detail::BakedClip& wave = *model.clips[0];
    const detail::Timeline& timeline = wave.timelines[0];
    EXPECT_TRUE(refuses(wave.times[0], 1e-3F, "animation 0: \"wave\": timeline 0: it starts at"));
    EXPECT_TRUE(refuses(wave.times[1], 1.9F, "out of order"));
    EXPECT_TRUE(refuses(wave.times[timeline.lastKey], wave.times[timeline.lastKey - 1], "without length"));
    EXPECT_TRUE(refuses(wave.buckets[1], static_cast<std::uint16_t>(timeline.lastHeld - 1), "too late"));
    EXPECT_TRUE(refuses(timeline.lastBucket, timeline.lastBucket + 1, "buckets"));
    EXPECT_TRUE(refuses(timeline.bucketsPerSecond, -1, "buckets"));
    EXPECT_TRUE(refuses(timeline.seamStart, 0, "seam"));
    EXPECT_TRUE(refuses(wave.trackEnds[0], notANumber, "track ends"));
    const auto& header = reinterpret_cast<const detail::PackedHeader&>(wave.payload[0]);
    EXPECT_TRUE(refuses(header.shuffle[2], 0, "shuffle"));
    EXPECT_TRUE(refuses(header.step[0], 1, "step"));
    EXPECT_TRUE(refuses(wave.payload[2][0], 3, "rotation: values"));
    EXPECT_TRUE(refuses(wave.groups[0].streams[1].offset, 0, "overlaps"));
    EXPECT_TRUE(refuses(wave.groups[0].streams[0].rowBytes, 255, "do not fit"));

    const detail::BakedClip& travel = *model.clips[1];
    EXPECT_TRUE(refuses(travel.morphTracks[1].keys, 3, "more than the clip holds"));
    EXPECT_TRUE(refuses(travel.morphTracks[1].morph, 2, "unknown"));
    EXPECT_TRUE(refuses(travel.morphNumbers[0], 5, "out of order"));
}

TEST_F(CookedKeys, TracksThatContradictThemselvesAreRefused) {
    const detail::ClipGroup& group = model.clips[1]->groups[0]; // one of two bones is translated and scaled
    EXPECT_TRUE(refuses(group.tracks, group.tracks | 4U, "group 0: it has a track in a lane without a bone"));
    EXPECT_TRUE(refuses(group.streams[0].keyless, 3, "keyless in a lane without a track"));
    const detail::ClipGroup& wave = model.clips[0]->groups[0]; // one of two bones is only rotated
    EXPECT_TRUE(refuses(wave.streams[0].keyless, 3, "keys for no property"));
}

TEST(CookedContainer, TheFirstEncodingsCannotHoldWhatTheSecondAdded) {
    const Bytes bytes = cook(*viewStored("clips2.sinew")).value();
    const auto placeOf = [&](std::string_view name) {
        return std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()}.find(name);
    };
    EXPECT_TRUE(failsWith(viewCooked(changed(bytes, placeOf("streams8-3"), "streams8-1")), ErrorCode::InvalidAsset,
                          {"wave", "keyless"}));
    EXPECT_TRUE(
        failsWith(viewCooked(changed(bytes, placeOf("keys-2"), "keys-1")), ErrorCode::InvalidAsset, {"its cues"}));
    for (const auto& unknown : {"keys-3", "keys-0"}) {
        Bytes renamed = bytes;
        std::memcpy(&renamed[placeOf("keys-2")], unknown, 6);
        repairChecksum(renamed);
        EXPECT_TRUE(failsWith(viewCooked(renamed), ErrorCode::Unsupported, {unknown}));
    }
    // The marker's duration of 1 s follows the payload of the one before.
    for (const float duration : {notANumber, -1.0F, 2.5F}) {
        EXPECT_TRUE(failsWith(viewCooked(changed(bytes, placeOf("{\"sound") + 20, duration)), ErrorCode::InvalidAsset,
                              {"marker 1 \"trail\" lasts"}));
    }
}

TEST_F(CookedField, MeshesThatWouldMisleadTheSkinnerAreRefused) {
    const detail::BakedSubmesh& progressive = model.meshes[0]->submeshes[0];
    EXPECT_TRUE(refuses(progressive.blocks[1][0][0], infinity, "mesh 0: \"body\": submesh 0: positions"));
    EXPECT_TRUE(refuses(progressive.source[0], progressive.source[1], "twice"));
    EXPECT_TRUE(refuses(progressive.slots[1], 9, "palette slots"));
    EXPECT_TRUE(refuses(progressive.morphBlocks[1], 0, "out of order"));
    EXPECT_TRUE(refuses(progressive.blockRanks[1], 11, "dropped before"));
    EXPECT_TRUE(refuses(progressive.collapses[4].target, 7, "wrong target"));
    EXPECT_TRUE(refuses(progressive.collapses[4].jump, 1, "jumps"));
    EXPECT_TRUE(refuses(progressive.collapses[8], {-1, -1, 10}, "collapses to nothing"));
    EXPECT_TRUE(refuses(progressive.weights[0], {}, "without weight"));

    const detail::BakedSubmesh& levelled = model.meshes[0]->submeshes[1];
    EXPECT_TRUE(refuses(levelled.levelEnds[0], 3, "LOD level 1"));
    EXPECT_TRUE(refuses(levelled.blockRanks[1], 2, "LOD level 0: triangles"));
    const detail::BakedSubmesh& flag = model.meshes[1]->submeshes[0];
    EXPECT_TRUE(refuses(flag.clothLinks[0].other, 3, "cloth link 0"));
    EXPECT_TRUE(refuses(flag.clothEdges[0][1], 3, "cloth edges"));
    EXPECT_TRUE(refuses(model.meshes[1]->boxes[0].slot, 9, "box 0"));
    EXPECT_TRUE(refuses(model.slotBones[0], -1, "no bone"));
    EXPECT_TRUE(refuses(model.materialSets[1].materials[0], 2, "material set 1"));
}

TEST_F(CookedField, AnnexesAndMetadataThatDoNotFitTheirModelAreRefused) {
    const detail::BakedSubmesh& progressive = model.meshes[2]->submeshes[0];
    EXPECT_TRUE(refuses(progressive.firstCopies[9], 13, "first copies"));
    EXPECT_TRUE(refuses(progressive.firstCopies[1], 0, "first copies"));
    EXPECT_TRUE(refuses(progressive.origins[0], 9, "origins"));
    EXPECT_TRUE(refuses(progressive.origins[0], (progressive.origins[0] + 1) % 9, "copies of its origin"));
    EXPECT_TRUE(refuses(progressive.collapses[2], {0, 0, progressive.collapses[2].trianglesLeft}, "parts the copies"));
    EXPECT_TRUE(refuses(progressive.morphTangents[0][0][0], notANumber, "tangent offsets"));
    const detail::BakedSubmesh& cloth = model.meshes[2]->submeshes[1];
    EXPECT_TRUE(refuses(cloth.clothCopies[0].copy, 12, "cloth copy 0"));
    EXPECT_TRUE(refuses(cloth.clothCopies[0].original, cloth.clothCopies[1].original, "cloth copy 0"));
    EXPECT_TRUE(refuses(model.meshes[0]->submeshes[0].derivedTangentTargets[0], 1, "targets with derived tangents"));
    EXPECT_TRUE(refuses(model.meshes[0]->attributes[0].values[0], infinity, "\"_WIND\""));
    EXPECT_TRUE(refuses(model.metadata.bones.ends[0], 99, "metadata"));
    EXPECT_TRUE(refuses(model.metadata.minFilters[0], 7, "unknown filter"));
}

void buildForHardware(const std::shared_ptr<const CoreModel>& core) {
    const auto hardware = HardwareModel::create(core, {.maxBones = 6, .maxVertices = 9, .maxInfluences = 2}).value();
    Bytes vertices(hardware->vertexCount() * 64);
    const VertexLayout layout{.stride = 64,
                              .position = 0,
                              .weights = 12,
                              .slots = 28,
                              .tangent = 32,
                              .color = 48,
                              .uvs = {52},
                              .slotFormat = ComponentFormat::Uint8,
                              .colorFormat = ComponentFormat::Uint8};
    hardware->writeVertices(vertices, layout).value();
    for (const float level : {1.0F, 0.5F, 0.0F}) {
        std::vector<std::uint32_t> indices(hardware->indexCount(level));
        hardware->writeIndices(std::span{indices}, {.lodLevel = level, .absoluteFrom = 0}).value();
        ASSERT_TRUE(std::ranges::all_of(indices, [&](std::uint32_t index) { return index < hardware->vertexCount(); }));
    }
    for (const HardwareBatch& batch : hardware->batches()) {
        std::vector<Vector3> offsets(batch.vertexCount);
        for (const MorphId morph : batch.morphs) {
            hardware->writeMorph(batch, morph, {offsets.data(), sizeof(Vector3), offsets.size()}).value();
        }
    }
}

void useInEveryWay(const std::shared_ptr<const CoreModel>& core) {
    playEverything(core);
    buildForHardware(core);
    EXPECT_TRUE(succeeds(validate(core->toData())));
    EXPECT_TRUE(succeeds(extend(*core, {.animations = {holdClip(1)}})));
    for (std::size_t set = 0; set < core->materialSetCount(); ++set) {
        EXPECT_LT(toIndex(core->material(0, static_cast<MaterialSetId>(set)).value_or(MaterialId{})),
                  std::max<std::size_t>(core->materials().size(), 1));
    }
}

void damage(Bytes& bytes, Random& random) {
    const std::size_t at = 16 + 4 * std::size_t{random.below(bytes.size() / 4 - 4)};
    const auto word = readAt<std::uint32_t>(bytes, at);
    constexpr std::array numbers{-1.0F, 1e-42F, 1e-20F, 0.5F, 1.0F, 2.0F, 1e9F, -1e17F, 3e38F, infinity, notANumber};
    const std::array words{word + 1,
                           word - 1,
                           word ^ (1U << random.below(32)),
                           random.below(16),
                           0U,
                           ~0U,
                           std::bit_cast<std::uint32_t>(numbers[random.below(numbers.size())]),
                           readAt<std::uint32_t>(bytes, at - 4)};
    if (random.chance(0.2F)) {
        writeAt(bytes, at + random.below(4), static_cast<std::uint8_t>(random.below(256)));
    } else {
        writeAt(bytes, at, words[random.below(words.size())]);
    }
}

// Each accepted file is damaged further, so that faults which need several changes are reached too.
TEST(CookedDamage, WhateverLoadsWithARepairedChecksumIsSafeToUse) {
    ModelData varied = randomModel(5, {.bones = 9,
                                       .meshes = 2,
                                       .vertices = 19,
                                       .maxInfluences = 3,
                                       .clips = 2,
                                       .scaling = Scaling::NonUniform,
                                       .morphs = 2});
    addStripCollapses(varied.meshes[1].submeshes[0], 16);
    const std::array originals{cook(*baked(varied, {.tolerance = 0.02F, .tangentUvSet = 0})).value(),
                               cookedSample(),
                               cook(*baked(annotatedModel())).value(),
                               cook(*viewStored("clips2.sinew")).value(),
                               cook(*baked(measuredModel())).value(),
                               cook(*baked(framedModel())).value()};
    Random random{1};
    onEverySimdTarget([&](std::string_view) {
        int accepted = 0;
        constexpr int tries = 4000;
        Bytes sound;
        for (int round = 0; round < tries && !::testing::Test::HasFailure(); ++round) {
            sound = round % 20 == 0 ? originals[round / 20 % originals.size()] : sound;
            Bytes bytes = sound;
            damage(bytes, random);
            repairChecksum(bytes);
            if (const auto core = viewCooked(bytes)) {
                SCOPED_TRACE(round);
                useInEveryWay(*core);
                sound = bytes;
                ++accepted;
            }
        }
        EXPECT_GT(accepted, tries / 4);
        EXPECT_LT(accepted, tries * 9 / 10);
    });
}

} // namespace
} // namespace sinew::test
