#include "cal3d_oracle.hpp"
#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"

#include <sinew/io/load.hpp>
#include <sinew/physique/palette.hpp>

namespace sinew::test {
namespace {

constexpr float step = 1.0F / 60.0F;

/// The skeleton, one mesh that has cloth, and one clip.
struct Sample {
    std::string model;
    std::string mesh;
    std::string clip;

    [[nodiscard]] std::vector<std::filesystem::path> files() const {
        const std::string start = (assetPath("cal3d") / model / model).string();
        return {start + ".csf", start + "_" + mesh + ".cmf", start + "_" + clip + ".caf"};
    }

    /// Cloth magnifies any error in its pins many times over, so the clip is baked almost exactly.
    [[nodiscard]] Model play() const {
        Model playing{loadCoreModel(files(), {.bake = {.tolerance = 1e-6F}}).value()};
        playing.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
        playing.update(0.0F);
        return playing;
    }
};

std::ostream& operator<<(std::ostream& stream, const Sample& sample) {
    return stream << sample.model << "_" << sample.mesh << "_" << sample.clip;
}

float heightOf(const Sample& sample) {
    return sample.model == "cally" ? 177.8F : 92.6F;
}

class SampleCloth : public AssetTest, public ::testing::WithParamInterface<Sample> {};

// Cloth is chaotic: if only its gravity changes, by a millionth, Cal3D drifts from itself by 5e-6 of the height in one
// second and by 3e-4 in five. So a Model, whose pose is not quite Cal3D's, is compared for one second, and the springs
// alone, on Cal3D's own bones, for two.
TEST_P(SampleCloth, FollowsCal3dFromTheBindPose) {
    Cal3dOracle oracle{GetParam().files(), Cal3dOracle::Cloth::On};
    oracle.mixer().blendCycle(Cal3dOracle::cycleId({}), 1.0F, 0.0F);
    oracle.mixer().updateAnimation(0.0F);
    Model model = GetParam().play();
    model.enableCloth(ClothOptions::cal3d()).value();
    model.cloth()->reset(ClothStart::BindPose);
    SpringSystem alone = SpringSystem::create(model.physique().sharedCore(), ClothOptions::cal3d()).value();
    alone.reset(ClothStart::BindPose);
    std::vector<Matrix3x4> palette(model.core().paletteSize());
    const float tolerance = 5e-4F * heightOf(GetParam());
    for (int frame = 0; frame < 120; ++frame) {
        oracle.model().update(step);
        const std::vector<Vector3> expected = oracle.skin().positions;
        model.update(step);
        if (frame < 60) {
            ASSERT_TRUE(allNear(skinInSourceOrder(model).positions, expected, tolerance)) << frame;
        }

        buildPalette(model.core(), oracle.bones(), palette).value();
        alone.update(step, model.physique(), {.palette = palette}).value();
        Vertices vertices{expected.size()};
        model.physique().skin({.palette = palette}, vertices.targets()).value();
        alone.apply(model.physique(), vertices.targets().positions).value();
        for (const MeshPart& part : model.physique().parts()) {
            for (std::size_t vertex = 0; vertex < part.vertexCount; ++vertex) {
                const std::size_t source = part.firstVertex + part.submesh->sourceVertices()[vertex];
                ASSERT_TRUE(isNear(vertices.positions[part.firstVertex + vertex], expected[source], tolerance))
                    << frame;
            }
        }
    }
}

TEST_P(SampleCloth, StaysOnTheBodyThroughAHitchAndATeleport) {
    Model model = GetParam().play();
    const Model stiff = GetParam().play();
    model.enableCloth().value();
    Transform world;
    for (int frame = 0; frame < 200; ++frame) {
        const float seconds = frame == 50 ? 10.0F : step;
        world.translation.y() -= 100.0F * seconds;
        world.translation.x() += frame == 100 ? 1e5F : 0.0F;
        model.cloth()->setWorldTransform(world).value();
        model.update(seconds);
        const std::vector<Vector3> positions = skinInSourceOrder(model).positions;
        ASSERT_TRUE(allNear(positions, skinInSourceOrder(stiff).positions, 0.6F * heightOf(GetParam()))) << frame;
        const Bounds bounds = model.bounds();
        for (const Vector3& position : positions) {
            ASSERT_TRUE(isNear(position, position.cwiseMax(bounds.min).cwiseMin(bounds.max), 0.0F)) << frame;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Cal3d, SampleCloth,
                         ::testing::Values(Sample{"paladin", "cape", "walk"}, Sample{"paladin", "cape", "jog"},
                                           Sample{"paladin", "loincloth", "walk"}, Sample{"cally", "ponytail", "walk"},
                                           Sample{"cally", "ponytail", "jog"}),
                         ::testing::PrintToStringParamName());

/// The least distance from points along the cloth's edges to the axes of the legs, over their radii.
float clearance(const Model& model, std::span<const ClothCollider> legs) {
    Vertices vertices{model.physique().vertexCount()};
    model.skin(vertices.targets()).value();
    const std::span<const std::uint32_t> indices = model.physique().parts()->submesh->indices();
    float least = infinity;
    for (const ClothCollider& leg : legs) {
        const Vector3 start = model.skeleton().modelTransform(leg.bone).col(3);
        const Vector3 axis = model.skeleton().modelTransform(leg.endBone.value_or(leg.bone)).col(3) - start;
        for (std::size_t first = 0; first < indices.size(); first += 3) {
            for (int sample = 0; sample < 24; ++sample) {
                const Vector3& from = vertices.positions[indices[first + sample % 3]];
                const Vector3& to = vertices.positions[indices[first + (sample + 1) % 3]];
                const Vector3 point = from + static_cast<float>(sample) / 24.0F * (to - from) - start;
                const float along = std::clamp(point.dot(axis) / axis.squaredNorm(), 0.0F, 1.0F);
                least = std::min(least, (point - along * axis).norm() / leg.radius);
            }
        }
    }
    return least;
}

using PaladinCape = AssetTest;

TEST_F(PaladinCape, StaysOutOfLegCapsulesWhileJogging) {
    for (const auto& [collides, seconds] : {std::pair{false, step}, {true, step}, {true, 1.0F / 144.0F}}) {
        Model model = Sample{"paladin", "cape", "jog"}.play();
        const auto bone = [&](const std::string& name) { return model.core().skeleton().findBone(name).value(); };
        std::vector<ClothCollider> legs;
        for (const std::string side : {"Bip01 L ", "Bip01 R "}) {
            legs.push_back({.bone = bone(side + "Thigh"), .endBone = bone(side + "Calf"), .radius = 5.5F});
            legs.push_back({.bone = bone(side + "Calf"), .endBone = bone(side + "Foot"), .radius = 4.5F});
        }
        model.enableCloth().value();
        model.cloth()->setColliders({legs.data(), collides ? legs.size() : 0}).value();
        float least = infinity;
        for (int frame = 0; frame < 400; ++frame) {
            model.update(seconds);
            least = frame < 10 ? least : std::min(least, clearance(model, legs));
        }
        // Contacts are resolved one after another, so a later one can push an edge a little way back in.
        EXPECT_TRUE(collides ? least > 0.95F : least < 0.2F) << least << " of a radius, in frames of " << seconds;
    }
}

} // namespace
} // namespace sinew::test
