#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <map>

namespace sinew::test {
namespace {

constexpr std::uint32_t rings = 9;
constexpr std::uint32_t around = 12;

/// A tube of radius 0.5 from y = 0 to 2, whose weight passes evenly from bone 0 to bone 1.
ModelData limb() {
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> influences;
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        const float share = static_cast<float>(ring) / (rings - 1);
        for (std::uint32_t step = 0; step < around; ++step) {
            positions.push_back(turn(30 * static_cast<float>(step), Vector3::UnitY()) * Vector3{0.5F, 2 * share, 0});
            influences.push_back({{0, 1 - share}, {1, share}});
        }
    }
    ModelData data = boneChain(2);
    data.meshes = {{.skin = 0, .submeshes = {submeshOf(positions, influences)}}};
    return data;
}

float radiusOf(const Vector3& point) {
    return std::hypot(point.x(), point.z());
}

Vertices skinWith(const Physique& physique, std::span<const Matrix3x4> palette, SkinningMethod method,
                  bool stretched = false) {
    std::vector<DualQuaternion> motions(method == SkinningMethod::Linear ? 0 : palette.size());
    static_cast<void>(toDualQuaternions(palette.first(motions.size()), motions).value());
    Vertices vertices{physique.vertexCount()};
    vertices.tangents.resize(physique.vertexCount());
    physique.skin({palette, {}, motions, stretched}, vertices.targets()).value();
    return inSourceOrder(physique, vertices);
}

TEST(DualQuaternions, ALimbTwistedBy170DegreesKeepsItsThicknessAndItsScale) {
    for (const float scale : {1.0F, 3.0F, 0.001F}) {
        Model model{baked(limb())};
        ASSERT_TRUE(succeeds(model.overrides().set(
            BoneId{0}, {.rotation = turn(100, Vector3::UnitY()), .scale = Vector3::Constant(scale)})));
        ASSERT_TRUE(succeeds(model.overrides().set(BoneId{1}, {.rotation = turn(170, Vector3::UnitY())})));
        model.pose();
        constexpr std::size_t waist = rings / 2 * around;
        onEverySimdTarget([&](std::string_view) {
            ASSERT_TRUE(succeeds(model.setSkinningMethod(SkinningMethod::Linear)));
            EXPECT_NEAR(radiusOf(skinInSourceOrder(model).positions[waist] / scale), 0.043578F, 1e-5F); // cos 85 / 2
            ASSERT_TRUE(succeeds(model.setSkinningMethod(SkinningMethod::DualQuaternion)));
            const Vertices vertices = skinInSourceOrder(model);
            for (const Vector3& position : vertices.positions) {
                ASSERT_NEAR(radiusOf(position / scale), 0.5F, 1e-5F);
            }
            const Quaternion halfway = turn(185, Vector3::UnitY());
            EXPECT_TRUE(isNear(Vector3{vertices.positions[waist] / scale}, halfway * Vector3{0.5F, 1, 0}));
            EXPECT_TRUE(isNear(vertices.normals[waist], halfway * Vector3::UnitZ()));
        });
    }
}

TEST(DualQuaternions, HoldAMatrixsPartsAndSayWhenTheyCannot) {
    const DualQuaternion motion = toDualQuaternion(toMatrix({{2, 4, 6}, turn(180), {3, 3, 3}}));
    EXPECT_FLOAT_EQ(motion.scale, 3);
    EXPECT_TRUE(isNear(motion.real, turn(180)));
    const Matrix3x4 stretch =
        compose(toMatrix({.rotation = turn(-40), .scale = {0.01F, 1, 9}}), toMatrix({.rotation = turn(40)}));
    EXPECT_TRUE(isNear(toDualQuaternion(compose(toMatrix({.rotation = turn(70, {1, 2, 3})}), stretch)).real,
                       turn(70, {1, 2, 3})));
    EXPECT_TRUE(isNear(Vector3{(motion.dual * motion.real.conjugate()).vec()}, {1, 2, 3}));

    Matrix3x4 sheared = Matrix3x4::Identity();
    sheared.col(1) << 0.6F, 0.8F, 0;
    std::vector<Matrix3x4> palette{sheared};
    for (const Vector3& scale : std::vector<Vector3>{
             {1, 1, 1.01F}, {2, 1, 1}, {-1, 1, 1}, {-1, -1, -1}, {0, 0, 0}, {1, 0.9999F, 1}, {-2, -2, 2}}) {
        palette.push_back(toMatrix({{1, 2, 3}, turn(30, {1, 2, 3}), scale}));
    }
    std::vector<DualQuaternion> motions(palette.size());
    EXPECT_TRUE(failsWith(toDualQuaternions(palette, std::span{motions}.subspan(1)), ErrorCode::InvalidArgument));
    EXPECT_EQ(toDualQuaternions(palette, motions).value(), 6U);
    for (std::size_t slot = 0; slot < palette.size(); ++slot) {
        EXPECT_EQ(motions[slot].fallsBack(), slot < 6) << slot;
        EXPECT_NEAR(motions[slot].real.norm(), 1, 1e-4F) << slot;
    }
}

/// One submesh on a skin of `bones`, with every vertex weighted.
ModelData weightedCloud(std::uint32_t seed, std::size_t bones, std::size_t influences) {
    ModelData data = boneChain(bones);
    Random random{seed};
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> lists(150);
    for (std::vector<Influence>& list : lists) {
        positions.push_back(random.point(1));
        list.resize(1 + random.below(influences));
        for (Influence& influence : list) {
            influence = {random.below(bones), random.between(0.5F, 1.5F) / static_cast<float>(list.size())};
        }
    }
    data.meshes = {{.skin = 0, .submeshes = {submeshOf(positions, lists)}}};
    data.meshes[0].submeshes[0].tangents.assign(positions.size(), {1, 0, 0, -1});
    return data;
}

/// Kavan's blend of rigid motions in doubles, with the sum of the weights scaling the result.
Eigen::Matrix<double, 3, 4> blendedMotion(std::span<const Influence> influences, std::span<const Transform> motions) {
    Eigen::Quaterniond real{0, 0, 0, 0};
    Eigen::Quaterniond dual = real;
    double sum = 0;
    for (const auto& [joint, weight] : influences) {
        const Transform& motion = motions[joint];
        const Eigen::Quaterniond rotation = motion.rotation.cast<double>();
        const Eigen::Vector3d half = motion.translation.cast<double>() / 2;
        const double sided = motion.rotation.dot(motions[influences[0].joint].rotation) < 0 ? -weight : weight;
        real.coeffs() += sided * rotation.coeffs();
        dual.coeffs() += sided * (Eigen::Quaterniond{0, half.x(), half.y(), half.z()} * rotation).coeffs();
        sum += weight;
    }
    Eigen::Matrix<double, 3, 4> matrix;
    matrix << sum * real.normalized().toRotationMatrix(), 2 * sum * (dual * real.inverse()).vec();
    return matrix;
}

TEST(DualQuaternions, OfAPaletteAreThoseOfItsMatricesWhateverLiesBesideThem) {
    Random random{3};
    onEverySimdTarget([&](std::string_view) {
        for (std::size_t count = 1; count < 40; ++count) {
            std::vector<Matrix3x4> palette;
            std::size_t stretched = 0;
            while (palette.size() < count) {
                const Vector3 uneven{random.between(-2, 2), 3, random.chance(0.1F) ? 0.0F : 1.0F};
                const bool isUneven = random.chance(count % 2 == 0 ? 0.3F : 0.9F);
                stretched += isUneven ? 1 : 0;
                palette.push_back(toMatrix({random.point(5), random.rotation(), isUneven ? uneven : Vector3::Ones()}));
            }
            std::vector<DualQuaternion> motions(count + 1, {.size = 7});
            EXPECT_EQ(toDualQuaternions(palette, motions).value(), stretched);
            EXPECT_EQ(motions.back().size, 7);
            for (std::size_t slot = 0; slot < count; ++slot) {
                const DualQuaternion alone = toDualQuaternion(palette[slot]);
                EXPECT_TRUE(isNear(motions[slot].real, alone.real));
                EXPECT_TRUE(!alone.fallsBack() || sameBits(std::array{motions[slot]}, std::array{alone}));
            }
        }
    });
}

TEST(DualQuaternions, MatchAnIndependentBlendOnEverySimdTarget) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        ModelData data = weightedCloud(seed, 2 + 9 * seed, 1 + seed);
        Random random{seed};
        // All within 180 degrees of each other, where it does not matter which one the others take their side from.
        const Quaternion common = random.rotation();
        // A mesh may be bound under any scale, and the whole body may then be scaled, stretched or mirrored.
        const Matrix3x4 before =
            toMatrix({.scale = seed % 3 == 0 ? Vector3::Ones() : Vector3{0.5F, seed % 3 == 1 ? 2.0F : -2.0F, 1}});
        for (JointData& joint : data.skins[0].joints) {
            joint.inverseBind = before;
        }
        const Physique physique{baked(data)};
        const Matrix3x4 size = toMatrix(
            {.scale = std::array{1.0F, 0.01F, 2.0F, 1.0F}[seed % 4] * Vector3{seed % 4 < 2 ? 1.0F : -1.0F, 1, 1}});
        const bool widened = seed >= 6;
        const Matrix3x4 after =
            widened ? compose(size, toMatrix({.rotation = random.rotation(), .scale = {1.5F, 0.5F, 1}})) : size;
        std::vector<Transform> motions;
        std::vector<Matrix3x4> palette;
        while (motions.size() < data.bones.size()) {
            motions.push_back({random.point(2), common * random.rotation(88)});
            palette.push_back(compose(after, compose(toMatrix(motions.back()), before)));
        }
        const SubmeshData& submesh = data.meshes[0].submeshes[0];
        std::map<std::string_view, Vertices> results;
        onEverySimdTarget([&](std::string_view target) {
            const Vertices& actual = results[target] =
                skinWith(physique, palette, SkinningMethod::DualQuaternion, widened || seed % 3 != 0);
            for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
                const std::span influences{submesh.influences.data() + submesh.influenceStarts[vertex],
                                           submesh.influences.data() + submesh.influenceStarts[vertex + 1]};
                const Matrix3x4 matrix =
                    compose(after, compose(blendedMotion(influences, motions).cast<float>(), before));
                ASSERT_TRUE(isNear(actual.positions[vertex], transformPoint(matrix, submesh.positions[vertex]), 2e-5F));
                ASSERT_TRUE(isNear(actual.normals[vertex], invert(matrix).row(2).head<3>().transpose().normalized()));
                ASSERT_TRUE(isNear(Vector3{actual.tangents[vertex].head<3>()}, matrix.col(0).normalized()));
                ASSERT_EQ(actual.tangents[vertex].w(), isMirror(matrix) ? 1 : -1);
            }
            if (target == "AVX-512") {
                EXPECT_TRUE(sameBits(actual.positions, results.at("AVX2").positions));
                EXPECT_TRUE(sameBits(actual.normals, results.at("AVX2").normals));
                EXPECT_TRUE(sameBits(actual.tangents, results.at("AVX2").tangents));
            }
        });
    }
}

// Where the bones meet at one joint and stretch about it, the method comes down to a short statement: each bone's
// stretched point is turned by its rotation q, and the result is the vector part of sum(w q p) / sum(w q).
TEST(DualQuaternions, BlendEachBonesOwnStretchApartFromTheRotations) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        const ModelData data = weightedCloud(seed, 2 + seed, 1 + seed / 2);
        const SubmeshData& submesh = data.meshes[0].submeshes[0];
        Random random{seed};
        const Vector3 joint = random.point(2);
        std::vector<Quaternion> rotations;
        std::vector<Matrix3x4> stretches;
        std::vector<Matrix3x4> palette;
        while (palette.size() < data.bones.size()) {
            const Quaternion axes = random.rotation();
            rotations.push_back(random.rotation(88));
            stretches.push_back(compose(toMatrix({.rotation = axes, .scale = Vector3::Ones() + random.point(0.4F)}),
                                        toMatrix({.rotation = axes.conjugate()})));
            palette.push_back(
                compose(toMatrix({joint, rotations.back()}), compose(stretches.back(), toMatrix({-joint}))));
        }
        std::vector<Vector3> expected;
        for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            Quaternion points{0, 0, 0, 0};
            Quaternion rotation = points;
            float sum = 0;
            for (std::uint32_t at = submesh.influenceStarts[vertex]; at < submesh.influenceStarts[vertex + 1]; ++at) {
                const auto [bone, weight] = submesh.influences[at];
                const Vector3 point = transformVector(stretches[bone], submesh.positions[vertex] - joint);
                const Quaternion sided = rotations[bone].w() < 0 ? negated(rotations[bone]) : rotations[bone];
                points.coeffs() += weight * (sided * Quaternion{0, point.x(), point.y(), point.z()}).coeffs();
                rotation.coeffs() += weight * sided.coeffs();
                sum += weight;
            }
            expected.emplace_back(sum * (joint + (points * rotation.inverse()).vec()));
        }
        const Physique physique{baked(data)};
        onEverySimdTarget([&](std::string_view) {
            EXPECT_TRUE(
                allNear(skinWith(physique, palette, SkinningMethod::DualQuaternion).positions, expected, 2e-5F));
        });
    }
}

TEST(DualQuaternions, SeamsStayClosedHoweverFarApartTheBonesTurn) {
    // The second mesh has the first's vertices among others, so the baker groups them differently.
    ModelData data = weightedCloud(1, 9, 5);
    SubmeshData mixed = data.meshes[0].submeshes[0];
    const SubmeshData others = weightedCloud(2, 9, 5).meshes[0].submeshes[0];
    const std::size_t count = mixed.positions.size();
    const std::uint32_t firstOther = mixed.influenceStarts.back();
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        std::reverse(mixed.influences.begin() + mixed.influenceStarts[vertex],
                     mixed.influences.begin() + mixed.influenceStarts[vertex + 1]);
        mixed.positions.push_back(others.positions[vertex]);
        mixed.normals.push_back(others.normals[vertex]);
        mixed.tangents.push_back(others.tangents[vertex]);
        mixed.influenceStarts.push_back(firstOther + others.influenceStarts[vertex + 1]);
    }
    mixed.influences.insert(mixed.influences.end(), others.influences.begin(), others.influences.end());
    data.meshes.push_back({.skin = 0, .submeshes = {mixed}});
    const Physique physique{baked(data)};
    Random random{3};
    std::vector<Matrix3x4> palette;
    while (palette.size() < 9) {
        palette.push_back(toMatrix({random.point(1), random.rotation()}));
    }
    std::vector<Vector3> plain;
    onEverySimdTarget([&](std::string_view /*target*/) {
        const std::vector<Vector3> points = skinWith(physique, palette, SkinningMethod::DualQuaternion).positions;
        EXPECT_TRUE(allNear(std::span{points}.subspan(count, count), std::span{points}.first(count), 1e-5F));
        plain = plain.empty() ? points : plain;
        EXPECT_TRUE(allNear(points, plain, 1e-5F));
    });
}

/// Each axis from -2 to 2, and now and then 0 or all alike.
Vector3 anyScale(Random& random) {
    Vector3 scale = random.chance(0.3F) ? Vector3::Constant(random.between(-2, 2)) : random.point(2);
    for (float& axis : scale) {
        axis = random.chance(0.1F) ? 0 : axis;
    }
    return scale;
}

TEST(DualQuaternions, LeaveAPointWhereAllItsBonesPutIt) {
    ModelData data = boneChain(3);
    const Vector3 joint{0.3F, 1.6F, -0.2F};
    const std::vector<Vector3> points{joint, joint, {1, 2, 3}, {-1, 0, 2}};
    data.meshes = {{.skin = 0,
                    .submeshes = {submeshOf(
                        points, {{{0, 0.5F}, {1, 0.5F}}, {{0, 0.2F}, {1, 0.3F}, {2, 0.5F}}, {{1, 1}}, {{2, 1}}})}}};
    const Physique physique{baked(data, {.tangentUvSet = 0})};
    onEverySimdTarget([&](std::string_view) {
        Random random{4};
        for (int pose = 0; pose < 200; ++pose) {
            const Vector3 place = random.point(2);
            std::vector<Matrix3x4> palette;
            while (palette.size() < 3) {
                palette.push_back(compose(toMatrix({place, random.rotation(), anyScale(random)}), toMatrix({-joint})));
            }
            const std::vector<Vector3> expected{place, place, transformPoint(palette[1], points[2]),
                                                transformPoint(palette[2], points[3])};
            ASSERT_TRUE(allNear(skinWith(physique, palette, SkinningMethod::DualQuaternion).positions, expected, 1e-5F))
                << pose;
        }
    });
}

Model twistedLimb() {
    Model model{baked(limb())};
    model.setSkinningMethod(SkinningMethod::DualQuaternion).value();
    model.overrides().set(BoneId{1}, {.rotation = turn(120, Vector3::UnitY())}).value();
    return model;
}

std::vector<Vector3> skinScaled(Model& limb, std::uint32_t bone, const Vector3& scale) {
    limb.overrides().set(BoneId{bone}, {.rotation = turn(120, Vector3::UnitY()), .scale = scale}).value();
    limb.pose();
    return skinInSourceOrder(limb).positions;
}

TEST(DualQuaternions, ATwistedLimbKeepsItsThicknessWhileItStretchesOrSwells) {
    onEverySimdTarget([&](std::string_view) {
        Model model = twistedLimb();
        for (const float stretch : {1.0002F, 1.005F, 0.5F, 3.0F, 12.0F, 0.1F, 0.05F}) {
            for (const Vector3& position : skinScaled(model, 1, {1, stretch, 1})) {
                ASSERT_NEAR(radiusOf(position), 0.5F, 2e-5F) << stretch;
            }
        }
        // Halfway between radii of 0.5 and 1. Linear skinning leaves 0.43.
        EXPECT_NEAR(radiusOf(skinScaled(model, 1, {2, 2, 2})[rings / 2 * around]), 0.75F, 0.015F);
    });
}

TEST(DualQuaternions, AWidenedCharacterIsTheWidenedPose) {
    onEverySimdTarget([&](std::string_view) {
        for (const Vector3& width : std::vector<Vector3>{{2, 1, 1}, {1.01F, 1, 1}, {0.2F, 3, -1}}) {
            for (const Vector3& own : std::vector<Vector3>{{1, 1, 1}, {1, 8, 1}, {2, 2, 2}}) {
                Model model = twistedLimb();
                model.overrides().set(BoneId{1}, {.rotation = turn(120, {1, 3, 0}), .scale = own}).value();
                model.pose();
                std::vector<Vector3> expected = skinInSourceOrder(model).positions;
                for (Vector3& point : expected) {
                    point = point.cwiseProduct(width);
                }
                model.overrides().set(BoneId{0}, {.scale = width}).value();
                model.pose();
                EXPECT_TRUE(allNear(skinInSourceOrder(model).positions, expected, 1e-4F))
                    << width.transpose() << ", " << own.transpose();
                EXPECT_LT(boundsSlack(model), infinity);
            }
        }
    });
}

TEST(DualQuaternions, AStretchThatOnlyTheTopBoneHasLeavesOtherJointsRound) {
    ModelData data = limb();
    data.bones.insert(data.bones.begin(), BoneData{});
    data.bones[1].parent = 0;
    data.bones[2].parent = 1;
    data.skins = {restPoseSkin(data.bones)};
    for (Influence& influence : data.meshes[0].submeshes[0].influences) {
        ++influence.joint;
    }
    data.meshes.push_back({.skin = 0, .submeshes = {submeshOf({Vector3::Zero()}, {{{0, 0.5F}, {1, 0.5F}}})}});
    Model model{baked(data)};
    model.setSkinningMethod(SkinningMethod::DualQuaternion).value();
    model.overrides().set(BoneId{0}, {.scale = Vector3{2, 1, 1}}).value();
    model.overrides().set(BoneId{1}, {.scale = Vector3{0.5F, 1, 1}}).value();
    model.overrides().set(BoneId{2}, {.rotation = turn(120, Vector3::UnitY())}).value();
    model.pose();
    const std::vector<Vector3> points = skinInSourceOrder(model).positions;
    for (const Vector3& point : std::span{points}.first(rings * around)) {
        ASSERT_NEAR(radiusOf(point), 0.5F, 2e-5F);
    }
}

TEST(DualQuaternions, NothingJumpsAsAScalePassesThroughZeroIntoAMirror) {
    onEverySimdTarget([&](std::string_view) {
        for (const std::uint32_t bone : {0, 1}) {
            for (const Vector3& axes : std::vector<Vector3>{{1, 0, 0}, {0, 1, 0}, {1, 0, 1}, {1, 1, 1}}) {
                Model model = twistedLimb();
                std::vector<Vector3> before;
                for (int step = 512; step >= -512; --step) {
                    const float change = static_cast<float>(step) / 4096 - 1;
                    const std::vector<Vector3> now = skinScaled(model, bone, Vector3::Ones() + change * axes);
                    ASSERT_TRUE(allNear(now, before.empty() ? now : before, 0.012F))
                        << bone << ", " << axes.transpose() << ", " << step;
                    ASSERT_LT(boundsSlack(model), infinity);
                    before = now;
                }
            }
        }
    });
}

TEST(Bounds, HoldEverySkinnedVertexOfRandomModels) {
    for (std::uint32_t seed = 0; seed < 240 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        // One small mesh at a time, so that no other's box hides a miss.
        ModelData data = randomModel(seed, {.bones = 1 + seed % 7,
                                            .vertices = 1 + random.below(12),
                                            .maxInfluences = 1 + seed % 5,
                                            .clips = 0,
                                            .scaling = static_cast<Scaling>(seed % 3),
                                            .morphs = seed % 4});
        data.meshes = {MeshData{data.meshes[random.below(3)]}};
        const bool oddSums = random.chance(0.4F);
        const Vector3 offset = random.point(random.chance(0.5F) ? 30 : 0);
        for (SubmeshData& submesh : data.meshes[0].submeshes) {
            for (Influence& influence : submesh.influences) {
                influence.weight *= oddSums ? random.between(0, 2) : 1;
            }
            for (Vector3& position : submesh.positions) {
                position += offset;
            }
        }
        Model model{baked(data)};
        for (int pose = 0; pose < 10; ++pose) {
            const BoneId bone{random.below(data.bones.size())};
            const Vector3 scale =
                seed % 3 == 2 ? random.point(2) : Vector3::Constant(seed % 3 == 1 ? random.between(0, 3) : 1);
            model.overrides().set(bone, {random.point(pose % 2 == 0 ? 50 : 0), random.rotation(), scale}).value();
            for (std::uint32_t morph = 0; morph < data.morphs.size(); ++morph) {
                model.morpher().setWeight(MorphId{morph}, random.chance(0.5F) ? random.between(-9, 9) : 0).value();
            }
            model.pose();
            for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
                model.setSkinningMethod(method).value();
                EXPECT_LT(boundsSlack(model), infinity) << "pose " << pose << ", method " << static_cast<int>(method);
            }
        }
    }
}

TEST(Bounds, HoldTheBulgeOfDualQuaternions) {
    // A lone vertex makes each bone's box a point, so only the margin can hold it.
    for (std::uint32_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        const std::uint32_t bones = seed < 2 ? 256 + seed : 2 + seed % 5;
        std::vector<Influence> influences;
        for (std::uint32_t bone = 0; bone < bones; ++bone) {
            influences.push_back({bone, (seed % 2 == 0 ? 1 : random.between(0, 2)) / static_cast<float>(bones)});
        }
        ModelData data = boneChain(bones);
        data.meshes = {{.skin = 0, .submeshes = {submeshOf({random.point(1)}, {influences})}}};
        const Physique physique{baked(data, {.tangentUvSet = 0})};
        for (int pose = 0; pose < 60; ++pose) {
            std::vector<Matrix3x4> palette;
            while (palette.size() < bones) {
                palette.push_back(
                    toMatrix({random.point(pose % 2 == 0 ? 2 : 0), random.rotation(3 * static_cast<float>(pose)),
                              pose % 3 == 0 ? anyScale(random)
                                            : Vector3::Constant(pose % 5 == 0 ? random.between(0.5F, 2) : 1)}));
            }
            std::vector<DualQuaternion> motions(bones);
            ASSERT_TRUE(succeeds(toDualQuaternions(palette, motions)));
            const Bounds bounds = physique.bounds({palette, {}, motions}).value();
            const Vector3 point = skinWith(physique, palette, SkinningMethod::DualQuaternion).positions[0];
            ASSERT_TRUE(isNear(point, point.cwiseMax(bounds.min).cwiseMin(bounds.max), 0)) << pose;
        }
    }
}

TEST(Bounds, AllowForTheStretchThatDualQuaternionsOverlook) {
    ModelData data = boneChain(2);
    data.meshes = {{.skin = 0, .submeshes = {submeshOf({{100, 0, 0}, {100, 0, 0}}, {{{0, 1}}, {{1, 1}}})}}};
    Model model{baked(data)};
    model.setSkinningMethod(SkinningMethod::DualQuaternion).value();
    model.overrides().set(BoneId{0}, {.scale = Vector3{1.00001F, 1, 1}}).value();
    model.pose();
    EXPECT_LT(boundsSlack(model), infinity);
}

TEST(Bounds, FitALimbCloselyAndCountOnlyAttachedMeshes) {
    ModelData data = limb();
    data.meshes.push_back({.attached = false, .submeshes = {submeshOf({{1000, 0, 0}})}});
    Model model{baked(data)};
    EXPECT_LT(boundsSlack(model), 1.01F);
    ASSERT_TRUE(succeeds(model.overrides().set(BoneId{0}, {Vector3{500, 0, 0}, turn(30)})));
    ASSERT_TRUE(succeeds(model.overrides().set(BoneId{1}, {.rotation = turn(60)})));
    model.pose();
    EXPECT_LT(boundsSlack(model), 1.5F);
    ASSERT_TRUE(succeeds(model.setSkinningMethod(SkinningMethod::DualQuaternion)));
    EXPECT_LT(boundsSlack(model), 2);
    ASSERT_TRUE(succeeds(model.detachMesh(MeshId{0})));
    EXPECT_TRUE(model.bounds().empty());
    EXPECT_TRUE(failsWith(model.physique().bounds({}), ErrorCode::InvalidArgument, {"palette"}));
}

} // namespace
} // namespace sinew::test
