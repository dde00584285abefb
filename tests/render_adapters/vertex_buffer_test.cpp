#include "support/random_model.hpp"
#include "support/render/easel.hpp"

namespace sinew::test {
namespace {

TEST(VertexBuffer, CountsMoveWithinTheCapacities) {
    using enum VertexFormat;
    VertexBuffer buffer = must(VertexBuffer::create({Position | FaceNormal | Intensity | Indices, 8, 12}));
    EXPECT_EQ(buffer.vertexCount(), 8U);
    must(buffer.write().setCounts(3, 6));
    EXPECT_TRUE(failsWith(buffer.write().setCounts(9, 6), ErrorCode::InvalidArgument, {"room for 8"}));
    EXPECT_EQ(std::tuple(buffer.vertexCount(), buffer.indexCount(), buffer.vertexCapacity(), buffer.indexCapacity()),
              std::tuple(3U, 6U, 8U, 12U));
    const VertexBuffer::ReadLock lock = buffer.read();
    EXPECT_EQ(lock.faceNormals().size(), 2U);
    EXPECT_EQ(lock.intensities()[2], 1.0F);
    EXPECT_TRUE(lock.normals().empty() && lock.uvs().empty());

    EXPECT_TRUE(failsWith(VertexBuffer::create({Normal, 3}), ErrorCode::InvalidArgument, {"Position"}));
    EXPECT_TRUE(failsWith(VertexBuffer::create({Position, 3, 3}), ErrorCode::InvalidArgument, {"Indices"}));
    EXPECT_TRUE(failsWith(VertexBuffer::create({Position, SIZE_MAX}), ErrorCode::LimitExceeded));
}

TEST(VertexBuffer, NestedLocksShareACopyThatTakesEffectAtTheLastUnlock) {
    VertexBuffer buffer = quadBuffer({-3.0F, -4.0F, 3.0F, 4.0F});
    {
        const VertexBuffer::ReadLock outer = buffer.read();
        buffer.write().positions()[0].z() = 24.0F;
        EXPECT_EQ(outer.positions()[0].z(), 24.0F);
        EXPECT_EQ(buffer.bounds().max, Vector3(3.0F, 4.0F, 0.0F));
        EXPECT_EQ(buffer.boundingSphere().radius, 5.0F);
    }
    EXPECT_EQ(buffer.bounds().max, Vector3(3.0F, 4.0F, 24.0F));
    EXPECT_EQ(buffer.boundingSphere().center, Vector3(0.0F, 0.0F, 12.0F));
    EXPECT_EQ(buffer.boundingSphere().radius, 13.0F);
}

TEST(VertexBuffer, PackingKeepsSixteenBitsOfEachRange) {
    Random random{1};
    std::vector<Vector3> points(200);
    std::ranges::generate(points, [&]() -> Vector3 { return random.point(1.0F) + Vector3{10.0F, 0.0F, -5.0F}; });
    VertexBuffer buffer = must(VertexBuffer::create({VertexFormat::Position | VertexFormat::Packed, 200}));
    std::ranges::copy(points, buffer.write().positions().begin());
    for (int edit = 0; edit < 20; ++edit) {
        static_cast<void>(buffer.write());
    }
    EXPECT_TRUE(allNear(buffer.read().positions(), points, 1.1F / 65535.0F));
    EXPECT_FALSE(allNear(buffer.read().positions(), points, 0.5F / 65535.0F));
}

TEST(VertexBuffer, CopyTakesOnlyTheChosenAttributes) {
    VertexBuffer source = quadBuffer({.z = 7.0F});
    std::ranges::fill(source.write().normals(), Vector3::UnitX());
    VertexBuffer buffer = quadBuffer();
    must(buffer.copy(source, VertexFormat::Normal));
    EXPECT_EQ(buffer.read().normals()[3], Vector3::UnitX());
    EXPECT_EQ(buffer.bounds().max.z(), 0.0F);
    EXPECT_TRUE(failsWith(buffer.copy(source, VertexFormat::Color), ErrorCode::InvalidArgument, {"both"}));
    must(source.write().setCounts(3, 3));
    EXPECT_TRUE(failsWith(buffer.copy(source, VertexFormat::Normal), ErrorCode::InvalidArgument, {"3", "4"}));
    must(buffer.copy(source, VertexFormat::Position | VertexFormat::Indices));
    EXPECT_EQ(std::tuple(buffer.vertexCount(), buffer.indexCount(), buffer.bounds().max.z()), std::tuple(3U, 3U, 7.0F));
}

TEST(VertexBuffer, TransformKeepsNormalsPerpendicularAndFrontsInFront) {
    VertexBuffer buffer = quadBuffer({}, VertexFormat::Normal | VertexFormat::FaceNormal);
    std::ranges::fill(buffer.write().normals(), Vector3{4.0F, 0.0F, 1.0F});
    must(buffer.transform(toMatrix({.translation = {0.0F, 0.0F, 2.0F}, .scale = {-3.0F, 1.0F, 1.0F}})));
    EXPECT_EQ(buffer.read().positions()[0], Vector3(3.0F, -1.0F, 2.0F));
    EXPECT_TRUE(isNear(buffer.read().normals()[0], Vector3{-0.8F, 0.0F, 0.6F}));
    must(buffer.recomputeNormals());
    EXPECT_TRUE(isNear(buffer.read().faceNormals()[1], Vector3::UnitZ()));
}

TEST(VertexBuffer, RecomputedNormalsAreWeightedByArea) {
    using enum VertexFormat;
    VertexBuffer buffer = must(VertexBuffer::create({Position | Normal | FaceNormal | Indices, 4, 6}));
    {
        const VertexBuffer::WriteLock lock = buffer.write();
        std::ranges::copy(std::array<Vector3, 4>{{{0, 0, 0}, {3, 0, 0}, {0, 1, 0}, {0, 0, 4}}},
                          lock.positions().begin());
        std::ranges::copy(std::array{0U, 1U, 2U, 0U, 2U, 3U}, lock.indices().begin());
    }
    must(buffer.recomputeNormals());
    EXPECT_TRUE(isNear(buffer.read().faceNormals()[1], Vector3::UnitX()));
    EXPECT_TRUE(isNear(buffer.read().normals()[0], Vector3{0.8F, 0.0F, 0.6F}));
    EXPECT_TRUE(isNear(buffer.read().normals()[1], Vector3::UnitZ()));
}

TEST(VertexBuffer, LodRadiiMustGrow) {
    VertexBuffer buffer = quadBuffer();
    EXPECT_TRUE(failsWith(buffer.addLod(quadBuffer(), 5.0F), ErrorCode::InvalidArgument, {"no radius"}));
    must(buffer.setLodRadius(2.0F));
    EXPECT_TRUE(failsWith(buffer.addLod(quadBuffer(), 2.0F), ErrorCode::InvalidArgument, {"above the last"}));
    must(buffer.addLod(quadBuffer(), 5.0F));
    EXPECT_EQ(buffer.lodAt(1.9F), &buffer);
    EXPECT_EQ(buffer.lodAt(2.0F), &buffer.lod(1));
    EXPECT_EQ(buffer.lodAt(5.0F), nullptr);
    buffer.write(1).positions()[0].z() = 3.0F;
    EXPECT_EQ(buffer.lod(1).bounds().max.z() - buffer.bounds().max.z(), 3.0F);
    must(buffer.addLod(quadBuffer(), 0.0F));
    EXPECT_EQ(buffer.lodAt(1e9F), &buffer.lod(2));
}

} // namespace
} // namespace sinew::test
