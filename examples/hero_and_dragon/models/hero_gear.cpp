#include "hero.hpp"

namespace demo::hero {
namespace {

constexpr SkinWeights onHead{Head};
constexpr SkinWeights inRightHand{RightArm + 2};
constexpr SkinWeights inLeftHand{LeftArm + 2};
constexpr Color wood = 0x8A6238;
constexpr Color blade = 0xCCD4E0;

Ring headRing(float height, float radius, Color color, std::optional<Color> front = {}) {
    return {{0, height, 1}, radius, 1.1F * radius, onHead, color, front};
}

/// False if there is more to build.
bool buildDistantHelmet(MeshBuilder& mesh, Detail detail) {
    if (detail == Detail::Coarse) {
        mesh.tube({headRing(154, 11, steel), headRing(178, 12, steel), headRing(188, 0, steel)},
                  {.sides = 4, .capped = false});
    }
    return detail == Detail::Coarse;
}

void buildGreatHelm(MeshBuilder& mesh, Detail detail) {
    if (!buildDistantHelmet(mesh, detail)) {
        mesh.tube({headRing(156, 10.5F, steel), headRing(169, 12, steel, shadow), headRing(172, 12, gold),
                   headRing(174.5F, 12.2F, steel), headRing(182, 10.5F, steel), headRing(186, 4, steel)},
                  {.sides = pick(detail, 10, 6, 4)});
        mesh.pyramid({{-1.6F, 156, 12}, {1.6F, 156, 12}, {1.6F, 175, 13.4F}, {-1.6F, 175, 13.4F}}, {0, 169, 15.5F},
                     onHead, gold);
    }
    mesh.setMaterial(Livery);
    std::vector<Ring> plume{{{0, 184, 3}, 1.5F, 2, onHead},
                            {{0, 196, -2}, 3.5F, 6, onHead},
                            {{0, 198, -13}, 4, 6, onHead},
                            {{0, 189, -23}, 3, 4.5F, onHead},
                            {{0, 172, -27}, 0, 0, onHead}};
    mesh.tube(detail == Detail::Coarse ? std::vector{plume[1], plume[4]} : plume,
              {.sides = pick(detail, 6, 4, 3), .capped = false});
}

void buildBascinet(MeshBuilder& mesh, Detail detail) {
    if (!buildDistantHelmet(mesh, detail)) {
        mesh.tube({headRing(153, 13, mail),
                   headRing(160, 10.5F, steel),
                   headRing(170, 11.5F, steel, shadow),
                   headRing(173, 11.6F, steel),
                   headRing(181, 9.5F, steel),
                   {{0, 194, -3}, 0, 0, onHead}},
                  {.sides = pick(detail, 10, 6, 4)});
        mesh.pyramid({{0, 156, 10}, {9.5F, 161, 7}, {10, 170, 8}, {0, 170, 14}, {-10, 170, 8}, {-9.5F, 161, 7}},
                     {0, 164, 23}, onHead, darkSteel);
    }
}

void buildKettleHat(MeshBuilder& mesh, Detail detail) {
    constexpr Color skin = 0xE2A882;
    if (buildDistantHelmet(mesh, detail)) {
        return;
    }
    const TubeStyle style{.sides = pick(detail, 10, 6, 4)};
    mesh.tube({headRing(154, 10, mail), headRing(159, 9, mail, 0x7A4A28), headRing(164, 9.8F, mail, skin),
               headRing(175, 10, mail)},
              style);
    mesh.tube({headRing(173, 18, darkSteel), headRing(177, 11.2F, gold), headRing(179, 11, steel),
               headRing(185, 8, steel), headRing(188.5F, 0, steel)},
              style);
    for (const bool right : {false, true}) {
        mesh.mirror(right);
        mesh.plate({{2, 168.5F, 12}, {5, 168.5F, 11.4F}, {5, 170.5F, 11.4F}, {2, 170.5F, 12}}, onHead, shadow);
    }
    mesh.spike({0, 167, 11}, {0, 165.5F, 14.5F}, 1.8F, onHead, skin, 3);
}

/// Weapons point along +z from the fist, with their edge along y.
Vector3 grip(float along, float edgeward = 0.0F) {
    return {-31.0F, 88.0F + edgeward, 3.0F + along};
}

void buildShaft(MeshBuilder& mesh, Detail detail, float from, float to) {
    const float radius = pick(detail, 1.8F, 2.0F, 2.6F);
    mesh.tube({{grip(from), radius, radius, inRightHand, wood}, {grip(to), radius, radius, inRightHand, wood}},
              {.sides = pick(detail, 6, 4, 3), .capped = detail == Detail::Fine});
}

void buildSword(MeshBuilder& mesh, Detail detail) {
    if (detail == Detail::Coarse) {
        mesh.spike(grip(0), grip(100), 5, inRightHand, blade, 3);
        return;
    }
    mesh.tube({{grip(9), 1.5F, 4.6F, inRightHand, blade},
               {grip(82), 1.2F, 3.8F, inRightHand, blade},
               {grip(98), 0, 0, inRightHand}},
              {.sides = 4, .edged = true, .capped = false});
    mesh.tube({{grip(11, -14), 1, 1, inRightHand, gold},
               {grip(8), 2.4F, 2.2F, inRightHand, gold},
               {grip(11, 14), 1, 1, inRightHand, gold}},
              {.sides = pick(detail, 4, 3, 3)});
    if (detail == Detail::Fine) {
        mesh.tube({{grip(-16), 0, 0, inRightHand, gold},
                   {grip(-12.5F), 3, 3, inRightHand, gold},
                   {grip(-10), 1.6F, 1.6F, inRightHand, leather},
                   {grip(8), 1.8F, 1.8F, inRightHand}});
    }
}

void buildAxe(MeshBuilder& mesh, Detail detail) {
    buildShaft(mesh, detail, -16, 78);
    if (detail == Detail::Coarse) {
        mesh.plate({grip(68, 8), grip(50, -22), grip(84, -22)}, inRightHand, blade);
        return;
    }
    mesh.tube({{grip(67, 14), 0, 0, inRightHand, darkSteel},
               {grip(67, 2), 2.8F, 5.5F, inRightHand, darkSteel},
               {grip(67, -8), 2, 5, inRightHand, steel},
               {grip(66, -19), 1, 16, inRightHand, blade},
               {grip(66, -25), 0.2F, 11, inRightHand, blade}},
              {.sides = 4});
}

void buildSpear(MeshBuilder& mesh, Detail detail) {
    buildShaft(mesh, detail, -55, 140);
    mesh.tube({{grip(138), 1.5F, 2, inRightHand, blade},
               {grip(148), 1.8F, 5.5F, inRightHand, blade},
               {grip(176), 0, 0, inRightHand}},
              {.sides = pick(detail, 4, 4, 3), .edged = true, .capped = false});
}

void buildStandard(MeshBuilder& mesh, Detail detail) {
    buildShaft(mesh, detail, -50, 270);
    mesh.spike(grip(268), grip(292), 4, inRightHand, gold, 3);
    mesh.setMaterial(Livery);
    const int folds = pick(detail, 6, 4, 2);
    const auto edge = [&](int fold, float side) {
        const float out = static_cast<float>(fold) / static_cast<float>(folds);
        return Vertex{grip(228.0F - 14.0F * out + side * (36.0F - 28.0F * out * out), 150.0F * out) +
                          Vector3{14.0F * out * wave(1.4F * out), 0, 0},
                      inRightHand};
    };
    for (int fold = 0; fold < folds; ++fold) {
        mesh.face(std::array{edge(fold, -1), edge(fold + 1, -1), edge(fold + 1, 1), edge(fold, 1)}, rgb(white));
    }
}

/// Shields face +z, before the fist.
void buildShield(MeshBuilder& mesh, Detail detail, const std::vector<sinew::Vector2>& shape,
                 const std::vector<sinew::Vector2>& device) {
    const Vector3 middle{31, 90, 11};
    const auto outline = [&](const std::vector<sinew::Vector2>& points, float size, float forward, std::size_t step) {
        std::vector<Vector3> placed;
        for (std::size_t index = 0; index < points.size(); index += step) {
            placed.emplace_back(middle + Vector3{size * points[index].x(), size * points[index].y(), forward});
        }
        return placed;
    };
    mesh.setMaterial(Livery);
    if (detail == Detail::Coarse) {
        mesh.plate(outline(shape, 1.1F, 0, 2), inLeftHand, white);
        return;
    }
    // The back is flat, which the medium level leaves to the rim.
    mesh.pyramid(outline(shape, 0.87F, 1.2F, 1), middle + Vector3{0, 0, 6}, inLeftHand, white);
    if (detail == Detail::Fine) {
        mesh.plate(outline(shape, 0.87F, -0.6F, 1), inLeftHand, 0x606060);
    }
    mesh.setMaterial(Armour);
    mesh.plate(outline(shape, 1, 0, 1), inLeftHand, steel);
    mesh.pyramid(outline(device, 1, 4.4F, pick(detail, 1, 2, 2)), middle + Vector3{0, 0, 10}, inLeftHand, gold);
}

/// Its corners are at `radius` and at `inner` in turn.
std::vector<sinew::Vector2> star(int corners, float radius, float inner) {
    std::vector<sinew::Vector2> points;
    for (int corner = 0; corner < corners; ++corner) {
        const float fraction = static_cast<float>(corner) / static_cast<float>(corners);
        points.emplace_back((corner % 2 == 0 ? radius : inner) *
                            sinew::Vector2{wave(fraction + 0.25F), wave(fraction)});
    }
    return points;
}

void buildHeater(MeshBuilder& mesh, Detail detail) {
    buildShield(mesh, detail, {{0, -42}, {16, -26}, {25, -2}, {25, 27}, {0, 31}, {-25, 27}, {-25, -2}, {-16, -26}},
                star(8, 16, 5));
}

void buildRoundShield(MeshBuilder& mesh, Detail detail) {
    buildShield(mesh, detail, star(12, 31, 31), star(8, 9, 9));
}

} // namespace

std::vector<sinew::MeshData> makeGear() {
    return {buildLods("helmet_great", true, buildGreatHelm),
            buildLods("helmet_bascinet", false, buildBascinet),
            buildLods("helmet_kettle", false, buildKettleHat),
            buildLods("sword", true, buildSword),
            buildLods("axe", false, buildAxe),
            buildLods("spear", false, buildSpear),
            buildLods("standard", false, buildStandard),
            buildLods("shield_heater", true, buildHeater),
            buildLods("shield_round", false, buildRoundShield)};
}

} // namespace demo::hero
