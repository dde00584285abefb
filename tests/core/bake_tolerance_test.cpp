#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <sinew/core/clip_editing.hpp>

namespace sinew::test {
namespace {

/// Four seconds of a bob and a sway with fine detail, which a loose tolerance would drop.
TrackData swayTrack(std::uint32_t bone, const Vector3& at, float size = 1) {
    TrackData track{bone};
    for (int frame = 0; frame <= 120; ++frame) {
        const float t = static_cast<float>(frame) / 30;
        track.translation.times.push_back(t);
        track.translation.values.emplace_back(at + Vector3{0, 0.03F * size * std::sin(9 * t), 0});
        track.rotation.values.push_back(turn(8 * std::sin(5 * t) + 0.5F * std::sin(23 * t)));
    }
    track.rotation.times = track.translation.times;
    return track;
}

/// The diagonal of its bounds is `size`.
MeshData plateOn(std::int32_t bone, float size, const Vector3& corner = Vector3::Zero()) {
    return {
        .bone = bone,
        .submeshes = {submeshOf({corner, corner + Vector3{0.6F * size, 0, 0}, corner + Vector3{0, 0.8F * size, 0}})}};
}

/// Swaying hips (1) and a hand (2) below a still root (0). The diagonal of its bounds is 2.
ModelData swayingFigure() {
    return {.bones = {{"root"}, {"hips", 0, {{0, 1, 0}}}, {"hand", 1, {{0, 0.8F, 0}}}},
            .meshes = {plateOn(1, 2, {0, -0.6F, 0}), plateOn(2, 0.2F)},
            .animations = {clipOf(4, {swayTrack(1, {0, 1, 0})})}};
}

std::int32_t addBoneTo(ModelData& data, std::int32_t parent, const Transform& rest = {}) {
    data.bones.push_back({.parent = parent, .rest = rest});
    return static_cast<std::int32_t>(data.bones.size()) - 1;
}

/// The bone's worst distance from where the exact keys of `exact`'s first clip put it, when `core` plays `clips`.
float originError(const ModelData& exact, const std::shared_ptr<const CoreModel>& core, std::uint32_t bone,
                  const std::vector<std::uint32_t>& clips = {0}) {
    Model model{core};
    float worst = 0;
    for (int frame = 0; frame < 170; ++frame) {
        const float time = static_cast<float>(frame) / 43;
        std::vector<Layer> layers;
        layers.reserve(clips.size());
        for (const std::uint32_t clip : clips) {
            layers.push_back({AnimationId{clip}, time});
        }
        poseWith(model, layers);
        const Matrix3x4 expected = reference::bones(exact, std::array{Layer{.time = time}})[bone];
        worst = std::max(worst, (model.skeleton().modelTransform(BoneId{bone}) - expected).col(3).norm());
    }
    return worst;
}

/// The default tolerance for the swaying figure.
constexpr float figureTolerance = 2e-4F;

void expectExactHand(const ModelData& data, const char* beside) {
    Warnings warnings;
    EXPECT_LE(originError(data, baked(data, {.warnings = &warnings}), 2), figureTolerance) << beside;
    EXPECT_EQ(warnings, Warnings{}) << beside;
}

TEST(BakeTolerance, SceneryChangesNeitherErrorNorSize) {
    const std::size_t alone = baked(swayingFigure())->animation({}).byteSize();
    for (const int kind : {0, 1, 2, 3, 4}) {
        ModelData data = swayingFigure();
        const std::int32_t holder = kind < 2 ? kind - 1 : addBoneTo(data, 0, {{kind == 4 ? 900.0F : 0.0F, 0, 0}});
        data.meshes.push_back(plateOn(holder, kind == 4 ? 1 : 500));
        if (kind == 3) { // as exporters that give every node keys write it
            data.animations[0].tracks.push_back(slideTrack({0, 4}, {0, 0}, holder));
        }
        SCOPED_TRACE(kind);
        expectExactHand(data, "scenery");
        EXPECT_EQ(baked(data)->animation({}).byteSize(), alone);
    }
}

TEST(BakeTolerance, AHugeOrFarAwayPropThatMovesLeavesTheFigureExact) {
    ModelData windmill = swayingFigure();
    windmill.meshes.push_back(plateOn(addBoneTo(windmill, 0), 500));
    windmill.animations[0].tracks.push_back(swayTrack(3, Vector3::Zero(), 250));
    expectExactHand(windmill, "a windmill");
    EXPECT_LE(originError(windmill, baked(windmill), 3), 500e-4F);

    ModelData beam = swayingFigure();
    beam.meshes.push_back(plateOn(2, 500));
    expectExactHand(beam, "a beam in the hand");
    EXPECT_LE(baked(beam)->animation({}).byteSize(), 2 * baked(swayingFigure())->animation({}).byteSize());

    ModelData kite = swayingFigure();
    kite.meshes.push_back(plateOn(addBoneTo(kite, 2, {{0, 300, 0}}), 1));
    expectExactHand(kite, "a kite");

    ModelData raft = swayingFigure();
    raft.meshes.push_back(plateOn(0, 500));
    raft.animations[0].tracks.push_back(swayTrack(0, Vector3::Zero()));
    expectExactHand(raft, "a raft");
}

TEST(BakeTolerance, AGiantWithMoreBonesLeavesTheFigureExact) {
    ModelData data = swayingFigure();
    for (std::int32_t link = 0, parent = -1; link < 20; ++link) {
        parent = addBoneTo(data, parent, {{0, 10, 0}});
        data.meshes.push_back(plateOn(parent, 10));
    }
    data.animations[0].tracks.push_back(swayTrack(3, {0, 10, 0}, 100));
    expectExactHand(data, "a giant");
}

TEST(BakeTolerance, ItFollowsTheScaleOfTheRestPose) {
    const auto bytes = static_cast<double>(baked(swayingFigure())->animation({}).byteSize());
    for (const float scale : {0.01F, 100.0F}) {
        ModelData data = swayingFigure();
        data.bones[0].rest.scale *= scale;
        data.meshes.push_back(plateOn(-1, 500));
        const auto core = baked(data);
        EXPECT_LE(originError(data, core, 2), scale * figureTolerance);
        EXPECT_NEAR(static_cast<double>(core->animation({}).byteSize()), bytes, 0.1 * bytes);
    }
}

TEST(BakeTolerance, AFigureThatAnotherClipShowsIsExactAndNoLarger) {
    const auto bytes = static_cast<double>(baked(swayingFigure())->animation({}).byteSize());
    for (const float hidden : {0.0F, 1e-3F}) {
        for (const float shown : {1.0F, 100.0F}) {
            for (const bool additive : {false, true}) {
                SCOPED_TRACE(::testing::Message() << hidden << " to " << shown << (additive ? ", additive" : ""));
                ModelData exact = swayingFigure();
                exact.bones[0].rest.scale *= shown;
                ModelData data = swayingFigure();
                data.bones[0].rest.scale *= hidden;
                data.meshes.push_back(plateOn(-1, 2));
                data.animations.push_back(clipOf(4, {{.scale = {{0}, {Vector3::Constant(shown)}}}}));
                if (additive) {
                    must(makeAdditive(data, {}, {}));
                }
                const auto core = baked(data);
                EXPECT_LE(originError(exact, core, 2, {0, 1}), shown * figureTolerance);
                EXPECT_LE(static_cast<double>(core->animation({}).byteSize()), 1.1 * bytes);
            }
        }
    }
}

/// The swaying figure holds a prop (3) with a swaying part (4). The figure itself is still.
ModelData figureWithProp() {
    ModelData data = swayingFigure();
    addBoneTo(data, addBoneTo(data, 2));
    data.meshes.push_back(plateOn(4, 0.2F));
    data.animations = {clipOf(4, {swayTrack(4, Vector3::Zero())}), clipOf(4, {swayTrack(1, {0, 1, 0})})};
    return data;
}

TEST(BakeTolerance, APropIsExactWhenAnExtensionMovesWhatTheBaseShows) {
    const ModelData exact = figureWithProp();
    ModelData data = exact;
    data.bones[3].rest.scale *= 1e-3F;
    data.animations[0] = clipOf(4, {{.bone = 3, .scale = {{0}, {Vector3::Ones()}}}});
    const auto core = must(extend(*baked(data), {.animations = {exact.animations[0]}}));
    EXPECT_LE(originError(exact, core, 4, {0, 2}), figureTolerance);
}

TEST(BakeTolerance, APropThatItsOwnClipHidesIsExactUnderALayerThatShowsIt) {
    const ModelData exact = figureWithProp();
    ModelData data = exact;
    data.animations[0].tracks.push_back({.bone = 3, .scale = {{0}, {Vector3::Zero()}}});
    const auto core = baked(data);
    for (float time = 0; time < 4; time += 0.07F) {
        EXPECT_TRUE(isNear(sampled(*core, time, LayerMode::Action, 4).translation,
                           evaluate(exact.animations[0].tracks[0].translation, time), figureTolerance));
    }
}

TEST(BakeTolerance, AnAdditiveScaleOnAHiddenPropIsExactOnceThatIsShown) {
    ModelData exact = figureWithProp();
    exact.bones[4].rest.translation = {0.2F, 0, 0};
    TrackData pulse{.bone = 3, .scale = swayTrack(3, Vector3::Ones()).translation};
    std::ranges::for_each(pulse.scale.values, [](Vector3& scale) { scale.x() = scale.y(); });
    exact.animations[0].tracks = {pulse};
    ModelData data = exact;
    data.bones[3].rest.scale *= 1e-3F;
    data.animations.push_back(clipOf(4, {{.bone = 3, .scale = {{0}, {Vector3::Ones()}}}}));
    must(makeAdditive(data, {}, data.animations[2]));
    EXPECT_LE(originError(exact, baked(data), 4, {0, 2}), figureTolerance);
}

} // namespace
} // namespace sinew::test
