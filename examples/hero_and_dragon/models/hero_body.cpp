#include "clip_recorder.hpp"
#include "hero.hpp"
#include "models.hpp"

namespace demo {
namespace hero {
namespace {

constexpr Color hemShade = 0xC8C8C8; // darkens the livery

void buildTrunk(MeshBuilder& mesh, Detail detail) {
    mesh.setMaterial(Livery);
    if (detail == Detail::Coarse) {
        mesh.tube({{{0, 70, 0}, 22, 14, {Pelvis}}, {{0, 105, 0}, 16, 12, {Spine}}, {{0, 150, 0}, 25, 15, {Chest}}},
                  {.sides = 4, .capped = false});
        mesh.setMaterial(Armour);
        mesh.pyramid({{22, 150, -13}, {-22, 150, -13}, {-22, 150, 13}, {22, 150, 13}}, {0, 158, 0}, {Chest}, steel);
        return;
    }
    const TubeStyle style{.sides = pick(detail, 10, 6, 4), .capped = false};
    mesh.tube({{{0, 88, 0}, 19, 14, {Pelvis}},
               {{0, 104, 0}, 15.5F, 11.5F, {Pelvis, Spine, 0.5F}},
               {{0, 121, 1}, 19, 14, {Spine, Chest, 0.4F}},
               {{0, 136, 1.5F}, 22, 16, {Chest}},
               {{0, 147, 0}, 20, 12.5F, {Chest}}},
              style);
    mesh.setMaterial(Armour);
    mesh.tube({{{0, 142, 0.8F}, 22.6F, 16, {Chest}, steel},
               {{0, 148, 0}, 20.5F, 13.6F, {Chest}, steel},
               {{0, 153, 0}, 12, 10, {Chest}, darkSteel},
               {{0, 156, 0}, 8, 8, {Chest, Neck, 0.6F}, mail},
               {{0, 162, 0}, 7, 7, {Head}}},
              style);
    mesh.tube({{{0, 99, 0}, 17.8F, 13.4F, {Pelvis}, leather}, {{0, 105, 0}, 16.8F, 12.6F, {Pelvis, Spine, 0.5F}}},
              style);
    if (detail == Detail::Fine) {
        mesh.pyramid({{-4, 98, 13.4F}, {4, 98, 13.4F}, {4, 106, 12.6F}, {-4, 106, 12.6F}}, {0, 102, 15.5F}, {Pelvis},
                     gold);
        mesh.pyramid({{0, 120, 15}, {7, 132, 16.8F}, {0, 141, 16}, {-7, 132, 16.8F}}, {0, 132, 19.5F}, {Chest}, gold);
    }
}

void buildArm(MeshBuilder& mesh, Detail detail, std::uint32_t upper) {
    const std::uint32_t lower = upper + 1;
    const std::uint32_t hand = upper + 2;
    const Ring elbow{{29, 117, -2}, 6.4F, 6.8F, {upper, lower, 0.5F}, steel};
    mesh.setMaterial(Armour);
    if (detail == Detail::Coarse) {
        mesh.tube({{{24, 150, 0}, 9, 9, {upper}, steel}, elbow, {{31, 86, 3}, 4, 4, {hand}}},
                  {.sides = 3, .capped = false});
        return;
    }
    const TubeStyle style{.sides = pick(detail, 8, 4, 3)};
    mesh.tube({{{23, 144, 0}, 7, 7, {upper}, mail},
               {{28, 123, -1.5F}, 5.6F, 5.8F, {upper, lower, 0.15F}, darkSteel},
               elbow,
               {{30.5F, 101, 1}, 4.6F, 4.8F, {lower}, leather},
               {{31, 93, 3}, 4.2F, 4.4F, {lower, hand, 0.6F}, darkSteel}},
              style);
    mesh.tube({{{31, 95, 3}, 4.4F, 4.6F, {hand}, darkSteel},
               {{31, 89, 3}, 5.4F, 6, {hand}, steel},
               {{31, 83, 3}, 3.6F, 4.6F, {hand}, darkSteel}},
              {.sides = pick(detail, 6, 4, 3)});
    mesh.tube({{{28, 133, 0}, 9.4F, 10, {upper}, gold},
               {{27.5F, 135.5F, 0}, 10.2F, 11, {upper}, steel},
               {{25.5F, 146, 0}, 10.5F, 11.5F, {upper, Chest, 0.3F}, steel},
               {{23, 153, 0}, 5, 7, {upper, Chest, 0.5F}, steel}},
              {.sides = pick(detail, 8, 5, 3)});
}

void buildLeg(MeshBuilder& mesh, Detail detail, std::uint32_t thigh) {
    const std::uint32_t calf = thigh + 1;
    const std::uint32_t foot = thigh + 2;
    const Ring knee{{11.5F, 52, 3.5F}, 7.4F, 8.2F, {thigh, calf, 0.5F}, steel};
    mesh.setMaterial(Armour);
    if (detail == Detail::Coarse) {
        mesh.tube({{{10, 85, 0}, 9, 9, {thigh}, mail}, knee, {{12, 0, 3}, 5, 8, {foot}}},
                  {.sides = 3, .capped = false});
        return;
    }
    const TubeStyle style{.sides = pick(detail, 8, 4, 3), .capped = false};
    mesh.tube({{{10.5F, 90, 0}, 8.5F, 9, {thigh}, mail},
               {{11.4F, 59, 2.5F}, 6.8F, 7.2F, {thigh, calf, 0.1F}, steel},
               knee,
               {{11.6F, 45, 2}, 6, 6.2F, {thigh, calf, 0.9F}, darkSteel},
               {{11.8F, 34, 0.5F}, 6.8F, 7.4F, {calf}, steel},
               {{12, 10, 0}, 4.6F, 5, {calf, foot, 0.5F}}},
              style);
    mesh.tube({{{12, 5.5F, -7}, 4.6F, 5.5F, {foot}, darkSteel},
               {{12, 6.5F, 3}, 6, 6.5F, {foot}, steel},
               {{12, 3.6F, 13}, 5.6F, 3.6F, {foot}, steel},
               {{12, 1.6F, 22}, 1.6F, 1.4F, {foot}, steel}},
              {.sides = pick(detail, 6, 4, 3)});
    // The surcoat is split, so each half follows its thigh.
    mesh.setMaterial(Livery);
    mesh.tube({{{6.5F, 99, 0}, 10.5F, 12.4F, {Pelvis}},
               {{9.5F, 84, 0.5F}, 12, 13.6F, {Pelvis, thigh, 0.65F}},
               {{11.5F, 70, 1.5F}, 12.4F, 13.4F, {thigh}, hemShade},
               {{12, 65, 2}, 12.6F, 13.4F, {thigh}}},
              {.sides = pick(detail, 8, 5, 3), .capped = false});
}

void buildBody(MeshBuilder& mesh, Detail detail) {
    buildTrunk(mesh, detail);
    for (const bool right : {false, true}) {
        mesh.mirror(right);
        buildArm(mesh, detail, right ? RightArm : LeftArm);
        buildLeg(mesh, detail, right ? RightLeg : LeftLeg);
    }
}

constexpr std::uint32_t capeColumns = 7;
constexpr std::uint32_t capeRows = 7;

std::vector<std::uint32_t> capeTriangles(std::uint32_t step) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t row = 0; row + step < capeRows; row += step) {
        for (std::uint32_t column = 0; column + step < capeColumns; column += step) {
            const std::uint32_t at = row * capeColumns + column;
            const std::uint32_t below = at + step * capeColumns;
            indices.insert(indices.end(), {at, at + step, below, at + step, below + step, below});
        }
    }
    return indices;
}

/// Pleated cloth that is pinned at the shoulders. Where it is not simulated, two bones swing it.
sinew::MeshData makeCape() {
    sinew::SubmeshData cape{.materialThread = Livery,
                            .indices = capeTriangles(1),
                            .influenceStarts = {0},
                            .lodIndices = {capeTriangles(2), capeTriangles(6)}};
    for (std::uint32_t vertex = 0; vertex < capeRows * capeColumns; ++vertex) {
        const std::uint32_t row = vertex / capeColumns;
        const std::uint32_t column = vertex % capeColumns;
        const float down = static_cast<float>(row) / (capeRows - 1.0F);
        const float across = 2.0F * static_cast<float>(column) / (capeColumns - 1.0F) - 1.0F;
        const float pleat = column % 2 == 0 ? 0.0F : down;
        const float back = curve({{0, 12}, {0.17F, 20}, {1, 30}}, down);
        cape.positions.emplace_back(across * curve({{0, 15}, {0.2F, 22}, {1, 32}}, down), 151.0F - 102.0F * down,
                                    6.0F * across * across + 4.0F * pleat - back);
        cape.normals.push_back(Vector3{0.6F * across, 0.9F * (1.0F - down) * (1.0F - down), -1.0F}.normalized());
        cape.colors.emplace_back(rgba(Vector3::Constant(0.92F - 0.3F * pleat)));
        cape.clothWeights.push_back(row == 0 ? 0.0F : 1.0F);
        const float hem = std::clamp(3.0F * down - 1.0F, 0.0F, 1.0F);
        cape.influences.insert(cape.influences.end(), {{row == 0 ? Chest : CapeTop, 1.0F - hem}, {CapeHem, hem}});
        cape.influenceStarts.push_back(2 * vertex + 2);
        const auto tie = [&](bool wanted, std::uint32_t other) {
            if (wanted) {
                cape.springs.push_back({other, vertex, 1.0F, (cape.positions[vertex] - cape.positions[other]).norm()});
            }
        };
        tie(row > 0, vertex - capeColumns);
        tie(row > 0 && column > 0, vertex - 1);
        tie(row > 0 && column > 0, vertex - capeColumns - 1);
        tie(row > 0 && column + 1 < capeColumns, vertex - capeColumns + 1);
    }
    return {.name = "cape", .skin = 0, .submeshes = {std::move(cape)}};
}

} // namespace
} // namespace hero

sinew::ModelData makeHero() {
    using namespace hero;
    // Unreal's names, so that his clips can be retargeted to any humanoid.
    sinew::ModelData model = makeSkeleton({{"pelvis", -1, {0, 96, 0}},
                                           {"spine_01", Pelvis, {0, 108, 0}},
                                           {"spine_02", Spine, {0, 128, 0}},
                                           {"neck_01", Chest, {0, 152, 0}},
                                           {"head", Neck, {0, 160, 0}},
                                           {"cape_01", Chest, {0, 150, -13}},
                                           {"cape_02", CapeTop, {0, 100, -24}},
                                           {"upperarm_l", Chest, {23, 144, 0}},
                                           {"lowerarm_l", LeftArm, {29, 117, -2}},
                                           {"hand_l", LeftArm + 1, {31, 92, 3}},
                                           {"upperarm_r", Chest, {-23, 144, 0}},
                                           {"lowerarm_r", RightArm, {-29, 117, -2}},
                                           {"hand_r", RightArm + 1, {-31, 92, 3}},
                                           {"thigh_l", Pelvis, {10.5F, 93, 0}},
                                           {"calf_l", LeftLeg, {11.5F, 52, 3}},
                                           {"foot_l", LeftLeg + 1, {12, 10, 0}},
                                           {"thigh_r", Pelvis, {-10.5F, 93, 0}},
                                           {"calf_r", RightLeg, {-11.5F, 52, 3}},
                                           {"foot_r", RightLeg + 1, {-12, 10, 0}}});
    model.file = "the built-in hero";
    model.meshes = makeGear();
    model.meshes.insert(model.meshes.begin(), {buildLods("body", true, buildBody), makeCape()});
    model.animations = makeClips(model);
    model.materials = {makeMaterial("armour", white, 0.28F)};
    // Even sets are one army's, and odd ones the other's.
    for (const auto& [name, color] :
         {std::pair{"crimson", 0xC4202CU}, {"azure", 0x2458D0U}, {"amber", 0xE8781CU}, {"teal", 0x18A0B8U}}) {
        model.materialSets.push_back({name, {0, static_cast<std::int32_t>(model.materials.size())}});
        model.materials.push_back(makeMaterial(name, color, 0.0F, true));
    }
    sinew::scaleModel(model, 0.01F).value();
    return model;
}

} // namespace demo
