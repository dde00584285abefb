#include "clip_recorder.hpp"
#include "dragon.hpp"
#include "models.hpp"

namespace demo {
namespace dragon {
namespace {

/// Material threads. The hide's and the membrane's colours come from the material set.
enum Thread : std::int32_t { Hide, Membrane, Horn };

constexpr Color ivory = 0xEFE2C0;
constexpr Color dusk = 0xB0B0B0; // darkens the hide
constexpr Color soot = 0x2C2226;

// Of the left side.
const Vector3 shoulder{48, 245, 110};
const Vector3 elbow{200, 262, 65};
const Vector3 wrist{375, 272, 165};
const std::array<Vector3, 3> fingertips{{{740, 255, 70}, {625, 248, -140}, {430, 244, -215}}};
const std::array<Vector3, 3> foreleg{{{58, 172, 115}, {72, 95, 78}, {72, 24, 122}}};
const std::array<Vector3, 3> hindleg{{{58, 175, -100}, {80, 104, -38}, {80, 28, -108}}};

/// From the tail's tip to the skull. `swell` fills the throat.
std::vector<Ring> spine(float swell) {
    const auto joint = [](std::uint32_t a, std::uint32_t b) { return SkinWeights{a, b, 0.5F}; };
    return {{{0, 128, -715}, 4, 4, {Tail + 5}},
            {{0, 128, -630}, 9, 10, joint(Tail + 4, Tail + 5)},
            {{0, 132, -550}, 13, 15, joint(Tail + 3, Tail + 4)},
            {{0, 140, -460}, 18, 21, joint(Tail + 2, Tail + 3)},
            {{0, 152, -370}, 25, 28, joint(Tail + 1, Tail + 2)},
            {{0, 166, -280}, 33, 37, joint(Tail, Tail + 1)},
            {{0, 178, -190}, 44, 48, joint(Hips, Tail)},
            {{0, 186, -100}, 60, 62, {Hips}},
            {{0, 188, -20}, 58, 64, {Body}},
            {{0, 188, 55}, 72, 82, joint(Body, Chest)},
            {{0, 198, 122}, 68, 78, {Chest}},
            {{0, 222, 182}, 46 + 10 * swell, 54 + 12 * swell, joint(Chest, Neck)},
            {{0, 265, 245}, 34 + 16 * swell, 39 + 20 * swell, joint(Neck, Neck + 1)},
            {{0, 318, 292}, 28 + 15 * swell, 32 + 19 * swell, joint(Neck + 1, Neck + 2)},
            {{0, 360, 342}, 25 + 8 * swell, 28 + 11 * swell, joint(Neck + 2, Neck + 3)},
            {{0, 380, 402}, 26, 28, joint(Neck + 3, Head)}};
}

void buildSpine(MeshBuilder& mesh, Detail detail, float swell) {
    std::vector<Ring> rings = spine(swell);
    for (std::size_t index = 0; index < rings.size(); index += 2) {
        rings[index].color = 0xE4E4E4;
    }
    mesh.setMaterial(Hide);
    mesh.tube(rings, {.sides = pick(detail, 10, 6, 4)});
    mesh.setMaterial(Horn);
    mesh.plate({{0, 128, -800}, {36, 128, -715}, {0, 128, -690}, {-36, 128, -715}}, {Tail + 5}, soot);
    // Belly plates: a paler tube that shows only beneath.
    std::vector<Ring> belly{rings.begin() + 3, rings.end()};
    for (std::size_t index = 0; index < belly.size(); ++index) {
        const Vector3 along =
            (rings[std::min(index + 4, rings.size() - 1)].center - rings[index + 2].center).normalized();
        const Vector3 up = along.cross(Vector3::UnitX());
        Ring& ring = belly[index];
        if (detail != Detail::Coarse) {
            const Vector3 root = ring.center + 0.9F * ring.depth * up;
            const float size = 16.0F + 0.32F * rings[index + 3].width;
            mesh.tube({{root, 0.16F * size, 0.7F * size, ring.weights, soot},
                       {root + size * (1.35F * up - 0.7F * along), 0, 0, ring.weights}},
                      {.sides = 4, .edged = true, .capped = false});
        }
        ring = {ring.center - 0.42F * ring.depth * up, 0.74F * ring.width, 0.68F * ring.depth, ring.weights,
                index % 2 == 0 ? 0xE6C27AU : 0xD2A75EU};
    }
    mesh.tube(belly, {.sides = pick(detail, 8, 4, 3)});
}

void buildFace(MeshBuilder& mesh, Detail detail) {
    mesh.setMaterial(Horn);
    mesh.tube({{{19, 402, 418}, 10, 10, {Head}, 0xB8A47C},
               {{29, 428, 376}, 8, 8, {Head}, ivory},
               {{35, 438, 328}, 5, 5, {Head}, ivory},
               {{33, 462, 282}, 0, 0, {Head}}},
              {.sides = pick(detail, 6, 4, 3), .capped = false});
    if (detail == Detail::Coarse) {
        return;
    }
    mesh.spike({28, 382, 410}, {58, 390, 358}, 7, {Head}, ivory);
    mesh.spike({22, 358, 420}, {44, 346, 378}, 6, {Jaw}, ivory);
    mesh.pyramid({{33.5F, 393, 436}, {30, 401, 446}, {25, 391, 464}, {31, 386, 450}}, {33, 394, 451}, {Head}, 0xFFE84A);
    mesh.spike({24, 400, 464}, {37, 413, 418}, 7, {Head}, soot);
    for (int tooth = 0; tooth < pick(detail, 5, 0, 0); ++tooth) {
        const auto along = static_cast<float>(tooth);
        const Vector3 gum{20 - 2.2F * along, 366, 462 + 15 * along};
        mesh.spike(gum, gum - Vector3{0, tooth == 3 ? 20.0F : 12.0F, 0}, 3.2F, {Head}, white, 3);
        mesh.spike(gum + Vector3{-3, -9, -7}, gum + Vector3{-3, 3, -7}, 2.8F, {Jaw}, white, 3);
    }
}

void buildHead(MeshBuilder& mesh, Detail detail) {
    constexpr Color maw = 0x602020;
    const int sides = pick(detail, 8, 6, 4);
    mesh.setMaterial(Hide);
    mesh.tube({{{0, 382, 392}, 24, 24, {Head}},
               {{0, 385, 428}, 34, 27, {Head}, white, maw},
               {{0, 381, 464}, 25, 19, {Head}, white, maw},
               {{0, 376, 505}, 18, 13, {Head}, dusk, maw},
               {{0, 375, 528}, 16, 13, {Head}, dusk},
               {{0, 371, 542}, 8, 7, {Head}, dusk}},
              {.sides = sides, .facing = -Vector3::UnitY()});
    mesh.tube({{{0, 362, 408}, 24, 15, {Jaw}, dusk, maw},
               {{0, 354, 456}, 22, 11, {Jaw}, dusk, maw},
               {{0, 354, 528}, 10, 6, {Jaw}, dusk}},
              {.sides = sides, .facing = Vector3::UnitY()});
    mesh.setMaterial(Horn);
    mesh.spike({0, 384, 520}, {0, 408, 514}, 6, {Head}, ivory, 3);
}

void buildLimb(MeshBuilder& mesh, Detail detail, const std::array<Vector3, 3>& joints, std::uint32_t first,
               float girth) {
    const SkinWeights onFoot{first + 2};
    const Vector3 sole{joints[2].x(), 12, joints[2].z()};
    mesh.setMaterial(Hide);
    mesh.tube({{joints[0] + Vector3{-14, 36, 0}, 0.4F * girth, 0.6F * girth, {first}},
               {joints[0].eval() + 0.15F * (joints[1] - joints[0]), 0.75F * girth, 1.1F * girth, {first}},
               {joints[1], 0.45F * girth, 0.55F * girth, {first, first + 1, 0.5F}, dusk},
               {joints[2], 13, 14, {first + 1, first + 2, 0.5F}}},
              {.sides = pick(detail, 7, 5, 3)});
    if (detail == Detail::Coarse) {
        return;
    }
    mesh.tube({{sole + Vector3{0, 4, -16}, 11, 13, onFoot, dusk},
               {sole + Vector3{0, 3, 12}, 20, 15, onFoot, dusk},
               {sole + Vector3{0, -4, 38}, 22, 8, onFoot, dusk}},
              {.sides = pick(detail, 6, 4, 3)});
    mesh.setMaterial(Horn);
    for (const float toe : {-15.0F, 0.0F, 15.0F}) {
        mesh.spike(sole + Vector3{toe, -3, 36}, sole + Vector3{1.4F * toe, -12, 62}, 6, onFoot, ivory, 3);
    }
}

struct Spar {
    Vector3 root;
    Vector3 tip;
    std::uint32_t bone;
};

/// Skin between two spars, which sags, and is scalloped at its trailing edge.
void buildWeb(MeshBuilder& mesh, Detail detail, const Spar& inner, const Spar& outer) {
    const int columns = pick(detail, 4, 2, 1);
    const int rows = pick(detail, 3, 2, 1);
    const auto at = [&](int column, int row) {
        const float across = static_cast<float>(column) / static_cast<float>(columns);
        const float slack = 4.0F * across * (1.0F - across);
        const float back = static_cast<float>(row) / static_cast<float>(rows) * (1.0F - 0.2F * slack);
        const Vector3 position = (1 - across) * (inner.root + back * (inner.tip - inner.root)) +
                                 across * (outer.root + back * (outer.tip - outer.root));
        return Vertex{position + Vector3{0, 20.0F * slack * back, 0}, {inner.bone, outer.bone, across}};
    };
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const float shade = 0.72F + 0.28F * (static_cast<float>(row) + 0.5F) / static_cast<float>(rows) +
                                (column == 0 || column == 3 ? -0.06F : 0.04F);
            mesh.face(std::array{at(column, row), at(column + 1, row), at(column + 1, row + 1), at(column, row + 1)},
                      Vector3::Constant(shade));
        }
    }
}

void buildWing(MeshBuilder& mesh, Detail detail, std::uint32_t arm) {
    const std::array<Spar, 5> spars{{{shoulder, {42, 222, -130}, Body},
                                     {elbow, {225, 240, -165}, arm},
                                     {wrist, fingertips[2], arm + 5},
                                     {wrist, fingertips[1], arm + 4},
                                     {wrist, fingertips[0], arm + 3}}};
    mesh.setMaterial(Membrane);
    for (std::size_t spar = 1; spar < spars.size(); ++spar) {
        buildWeb(mesh, detail, spars[spar - 1], spars[spar]);
    }
    mesh.setMaterial(Hide);
    mesh.tube({{shoulder - Vector3{20, 12, 0}, 26, 34, {Chest, arm, 0.5F}},
               {0.6F * shoulder + 0.4F * elbow, 20, 25, {arm}},
               {elbow, 13, 15, {arm, arm + 1, 0.5F}},
               {wrist, 11, 12, {arm + 1, arm + 2, 0.5F}}},
              {.sides = pick(detail, 6, 4, 3), .across = Vector3::UnitY()});
    for (const Spar& spar : std::span{spars}.subspan(pick(detail, 1, 1, 4))) {
        mesh.spike(spar.root, spar.root + 1.04F * (spar.tip - spar.root), 9, {spar.bone}, dusk, pick(detail, 4, 3, 3));
    }
    mesh.setMaterial(Horn);
    mesh.spike(wrist, wrist + Vector3{6, 10, 52}, 9, {arm + 2}, ivory, 3);
}

sinew::MeshData buildDragon(float swell) {
    return buildLods("dragon", true, [&](MeshBuilder& mesh, Detail detail) {
        buildSpine(mesh, detail, swell);
        buildHead(mesh, detail);
        for (const bool right : {false, true}) {
            mesh.mirror(right);
            buildFace(mesh, detail);
            buildWing(mesh, detail, right ? RightWing : LeftWing);
            buildLimb(mesh, detail, foreleg, right ? RightFore : LeftFore, 32);
            buildLimb(mesh, detail, hindleg, right ? RightHind : LeftHind, 44);
        }
    });
}

std::vector<Joint> joints() {
    const std::vector<Ring> rings = spine(0);
    std::vector<Joint> all{{"body", -1, rings[8].center}, {"chest", Body, {0, 195, 90}}};
    const auto addChain = [&](std::int32_t parent, const std::vector<std::string>& names,
                              std::span<const Vector3> positions, float side) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            all.push_back({names[index], index == 0 ? parent : static_cast<std::int32_t>(all.size()) - 1,
                           positions[index].cwiseProduct(Vector3{side, 1, 1})});
        }
    };
    addChain(Chest, {"neck_1", "neck_2", "neck_3", "neck_4", "head", "jaw"},
             std::array{rings[11].center, rings[12].center, rings[13].center, rings[14].center, rings[15].center,
                        Vector3{0, 364, 415}},
             1);
    addChain(Body, {"hips", "tail_1", "tail_2", "tail_3", "tail_4", "tail_5", "tail_6"},
             std::array{rings[7].center, rings[6].center, rings[5].center, rings[4].center, rings[3].center,
                        rings[2].center, rings[1].center},
             1);
    const std::array<std::pair<std::string, float>, 2> sides{{{"_l", 1.0F}, {"_r", -1.0F}}};
    for (const auto& [suffix, side] : sides) {
        addChain(Chest, {"wing_1" + suffix, "wing_2" + suffix, "wing_3" + suffix}, std::array{shoulder, elbow, wrist},
                 side);
        const auto hand = static_cast<std::int32_t>(all.size()) - 1;
        for (const char* finger : {"spar_1", "spar_2", "spar_3"}) {
            addChain(hand, {finger + suffix}, std::array{wrist}, side);
        }
    }
    for (const auto& [suffix, side] : sides) {
        addChain(Chest, {"fore_1" + suffix, "fore_2" + suffix, "fore_3" + suffix}, foreleg, side);
    }
    for (const auto& [suffix, side] : sides) {
        addChain(Hips, {"hind_1" + suffix, "hind_2" + suffix, "hind_3" + suffix}, hindleg, side);
    }
    return all;
}

} // namespace
} // namespace dragon

sinew::ModelData makeDragon() {
    using namespace dragon;
    sinew::ModelData model = makeSkeleton(joints());
    model.file = "the built-in dragon";
    model.meshes = {buildDragon(0)};
    sinew::addMorphTarget(model, sinew::MeshId{0}, buildDragon(1), "throat").value();
    model.animations = makeClips(model);
    model.materials = {makeMaterial("horn", white, 0.1F)};
    for (const auto& [name, hide, membrane] :
         {std::tuple{"ember", 0xA82420U, 0xF0803CU}, {"moss", 0x3C7A3AU, 0xC8C050U}, {"night", 0x40365CU, 0xB05890U}}) {
        const auto first = static_cast<std::int32_t>(model.materials.size());
        model.materialSets.push_back({name, {first, first + 1, 0}});
        model.materials.push_back(makeMaterial(std::string{name} + " hide", hide, 0.15F));
        // Light comes through a wing.
        model.materials.emplace_back(makeMaterial(std::string{name} + " membrane", membrane, 0.0F, true))
            .surface.emissive = 0.25F * rgb(membrane);
    }
    sinew::scaleModel(model, 0.01F).value();
    return model;
}

} // namespace demo
