#include "law_nine.hpp"

#include "support/busy_character.hpp"
#include "support/fixtures.hpp"
#include "support/laws.hpp"

namespace sinew::test {
namespace {

/// Few bones have keys, so the bounds are tight and any part that they leave out shows.
ModelData sparseRig(std::uint32_t seed) {
    ModelData data =
        randomModel(seed, {.bones = 6, .meshes = 2, .vertices = 9, .clips = 4, .scaling = Scaling::Uniform});
    for (AnimationData& clip : data.animations) {
        clip.tracks.resize(std::min<std::size_t>(clip.tracks.size(), 1));
    }
    return data;
}

/// With root motion that turns, markers and a mask.
std::shared_ptr<const CoreModel> rigFor(std::uint32_t seed) {
    ModelData data =
        seed % 5 == 0 ? busyModel()
        : seed % 5 <= 2
            ? sparseRig(seed)
            : randomModel(seed,
                          {.bones = 11, .vertices = 9, .scaling = static_cast<Scaling>(seed / 5 % 3), .morphs = 2});
    Random random{seed};
    data.masks = {{"some", std::vector<float>(data.bones.size())}};
    std::ranges::generate(data.masks[0].weights, [&] { return 0.5F * static_cast<float>(random.below(3)); });
    for (AnimationData& clip : data.animations) {
        clip.markers.push_back({"cue", clip.duration * random.between(0.1F, 0.9F), false,
                                random.chance(0.5F) ? 0.0F : 0.3F * clip.duration});
        if (clip.duration > 0.0F && random.chance(0.6F)) {
            clip.rootMotion = {{{0, clip.duration}, {Vector3::Zero(), random.point(2.0F)}},
                               {{0, clip.duration}, {0, random.between(-1, 1)}}};
        }
    }
    return baked(data);
}

TEST(LawNineOnBuiltRigs, HoldersCullingAndRollbackGiveTheSameBits) {
    for (std::uint32_t seed = 0; seed < lawSeeds(20, 400) && !HasFailure(); ++seed) {
        checkHoldersAgree(rigFor(seed), seed);
    }
}

TEST(LawNineOnBuiltRigs, SlicingChangesNothing) {
    for (std::uint32_t seed = 0; seed < lawSeeds(30, 600) && !HasFailure(); ++seed) {
        const auto core = rigFor(seed);
        checkSlicesAgree(core, seed);
        checkFadesAgree(core, seed);
    }
}

TEST(LawNineOnBuiltRigs, TheSkinIsNeverCulled) {
    for (std::uint32_t seed = 0; seed < lawSeeds(60, 1200) && !HasFailure(); ++seed) {
        checkSkinIsNeverCulled(rigFor(seed), seed);
    }
}

} // namespace
} // namespace sinew::test
