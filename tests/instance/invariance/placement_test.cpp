#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <core/base/checksum.hpp>
#include <sinew/instance/crowd_world.hpp>

namespace sinew::test {
namespace {

constexpr float strollStep = 1.0F / 256;

/// In a second it goes 0.5 along x, and then turns by `yaw`.
std::shared_ptr<const CoreModel> stroller(float yaw = 0.0F) {
    ModelData data = boneChain(1);
    data.animations = {holdClip(0)};
    data.animations[0].rootMotion = {{{0, 1}, {{0, 0, 0}, {0.5F, 0, 0}}}, {{0, 1}, {0, yaw}}};
    return baked(data);
}

class Placements : public ::testing::Test {
protected:
    CrowdMember& join(const std::shared_ptr<const CoreModel>& core, const Vector3& place) {
        CrowdMember& member = *must(world.add(must(world.addKind(core, {.keepPreviousPalette = true})), {place}));
        must(member.mixer().crossFade(AnimationId{0}, 0.0F));
        world.advance(0.0F);
        return member;
    }

    static std::vector<std::byte> bytesOf(const CrowdMember& member) {
        std::vector<std::byte> bytes(member.snapshotSize());
        must(member.saveSnapshot(bytes));
        return bytes;
    }

    CrowdWorld world;
};

TEST_F(Placements, AWalkIsAsLongFarFromTheOriginAsNearIt) {
    for (const float start : {0.0F, 8200.0F, 1e5F, -1e7F}) {
        const CrowdMember& member = join(stroller(), {start, 0, 0});
        for (int frame = 0; frame < 60 * 256; ++frame) {
            world.advance(strollStep);
        }
        EXPECT_NEAR(member.precisePlacement().translation().x(), start + 30.0, 1e-5);
        EXPECT_NEAR(member.placement().translation.x(), start + 30.0F, 1e-5F);
    }
}

TEST_F(Placements, SettingTheHeightInEveryFrameLosesNothingOfTheWalk) {
    CrowdMember& member = join(stroller(), {1e5F, 0, 0});
    for (int frame = 0; frame < 4 * 256; ++frame) {
        world.advance(strollStep);
        Transform place = member.placement();
        place.translation.y() = static_cast<float>(frame);
        must(member.setPlacement(place));
    }
    EXPECT_EQ(member.placement().translation, (Vector3{100'002, 1023, 0}));
    world.advance(strollStep);
    must(member.teleport(member.placement()));
    EXPECT_EQ(member.precisePlacement().translation().x(), 100'002.0);
}

TEST(PreciseTransforms, AddUpTurnsThatAreTooSmallForAFloat) {
    for (const UpAxis up : {UpAxis::Y, UpAxis::Z}) {
        const Vector3 axis = up == UpAxis::Y ? Vector3::UnitY() : Vector3::UnitZ();
        const Quaternion start = turn(40, Vector3::UnitX()) * turn(90, axis);
        PreciseTransform place;
        must(place.set({.rotation = start}));
        for (int step = 0; step < 1 << 16; ++step) {
            place.move({.yaw = 0x1p-26F}, up);
        }
        EXPECT_TRUE(isNear(place.transform().rotation, start * Quaternion{Eigen::AngleAxisf{0x1p-10F, axis}}, 3e-7F));
    }
}

TEST(PreciseTransforms, ComeRoundAPolygonToWhereTheyBegan) {
    for (const float mirror : {1.0F, -1.0F}) {
        PreciseTransform place;
        must(place.set({.translation = {1e5F, 0, -1e5F}, .scale = {2 * mirror, 2, 2}}));
        const auto walk = [&](int sides) {
            for (int side = 0; side < sides; ++side) {
                place.move({{0, 0, 0x1p-10F}, 2 * std::numbers::pi_v<float> / 4096}, UpAxis::Y);
            }
            return Vector3{(place.translation() - Eigen::Vector3d{1e5, 0, -1e5}).cast<float>()};
        };
        // The circumference is 8, and half way round the sum of the sides leans by one of them.
        EXPECT_TRUE(isNear(walk(2048), {mirror * 8 / std::numbers::pi_v<float>, 0, 0x1p-9F}));
        EXPECT_TRUE(isNear(walk(2048), Vector3::Zero()));
    }
}

TEST(PreciseTransforms, RefuseWhatIsNotFinite) {
    PreciseTransform place;
    must(place.set({{1, 2, 3}}));
    EXPECT_TRUE(failsWith(place.set({{notANumber, 0, 0}}), ErrorCode::InvalidArgument, {"placement"}));
    EXPECT_TRUE(failsWith(place.set({.scale = {1, 0, 1}}), ErrorCode::InvalidArgument, {"placement"}));
    place.move({{infinity, 0, 0}, notANumber}, UpAxis::Y);
    EXPECT_EQ(toMatrix(place.transform()), moved(1, 2, 3));
}

TEST_F(Placements, ARollbackPutsAMemberBackWithNoMotion) {
    CrowdMember& member = join(stroller(0.7F), {1e5F, 0, 0});
    world.advance(0.3F);
    const Matrix3x4 place = toMatrix(member.placement());
    const std::vector<std::byte> bytes = bytesOf(member);
    world.advance(1.0F);
    const std::vector<std::byte> later = bytesOf(member);
    must(world.pose({}, {.cull = false}));
    must(member.restoreSnapshot(bytes));
    EXPECT_EQ(toMatrix(member.placement()), place);
    world.advance(1.0F);
    EXPECT_TRUE(sameBits(bytesOf(member), later));
    must(member.restoreSnapshot(bytes));
    must(world.pose({}, {.cull = false}));
    EXPECT_EQ(toMatrix(member.previousPlacement()), place);
}

TEST_F(Placements, ASnapshotWithoutOneLeavesTheMemberWhereItIs) {
    const auto core = stroller();
    CrowdMember& member = join(core, {3, 4, 5});
    Crowd crowd{core, 1};
    must(crowd.restoreSnapshot(0, bytesOf(member)));
    std::vector<std::byte> bytes(crowd.snapshotSize(0));
    must(crowd.saveSnapshot(0, bytes));
    must(member.setPlacement({{6, 7, 8}}));
    must(member.restoreSnapshot(bytes));
    EXPECT_EQ(member.placement().translation, (Vector3{6, 7, 8}));
    EXPECT_TRUE(member.mixer().isPlaying(AnimationId{0}));
}

TEST_F(Placements, ADamagedOneIsRefusedAndChangesNothing) {
    CrowdMember& member = join(stroller(), {3, 4, 5});
    const std::vector<std::byte> sound = bytesOf(member);
    world.advance(0.5F);
    const std::vector<std::byte> now = bytesOf(member);
    // The last section has 17 floats: translation, rotation, scale, and the remainders of the first two.
    for (const auto& [index, value] : {std::pair{0, notANumber}, {6, 2.0F}, {7, 0.0F}, {10, 0.5F}, {16, infinity}}) {
        std::vector<std::byte> bytes = sound;
        std::memcpy(&bytes[bytes.size() - sizeof(float) * (17 - index)], &value, sizeof value);
        const std::uint64_t checksum = detail::xxh64(std::span{bytes}.subspan(16));
        std::memcpy(&bytes[8], &checksum, sizeof checksum);
        EXPECT_TRUE(failsWith(member.restoreSnapshot(bytes), ErrorCode::InvalidAsset, {"placement"})) << index;
        EXPECT_TRUE(sameBits(bytesOf(member), now));
    }
}

} // namespace
} // namespace sinew::test
