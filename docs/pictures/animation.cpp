// The pictures of the tutorial, and of the guides on clips, bones, retargeting, morphs and cloth.

#include "figure.hpp"

#include <models/models.hpp>

#include <numbers>

namespace pictures {
namespace {

using namespace sinew;
using SharedCore = std::shared_ptr<const CoreModel>;

constexpr float frameSeconds = 1.0F / 60.0F;

void playFrames(Model& model, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        model.update(frameSeconds);
    }
}

Model holding(const SharedCore& core, std::string_view clip, float time) {
    Model model{core};
    model.mixer().executeAction(core->findAnimation(clip).value(), {.autoLock = true}).value();
    model.update(time);
    return model;
}

/// One panel for each model, all through the same camera.
void drawRow(std::string name, int height, std::span<const Model> models, const std::vector<std::string>& captions,
             const app::Orbit& orbit) {
    Figure figure{std::move(name), static_cast<int>(models.size()), height};
    const Shot shot = frame(figure, models, orbit);
    for (std::size_t index = 0; index < models.size(); ++index) {
        figure.add(captions[index], models[index], shot.camera, shot.extent);
    }
    figure.save();
}

void drawTutorial(const SharedCore& core) {
    const PlayOptions upperBody{.blend = LayerBlend::Override, .mask = MaskId{0}};
    std::vector<Model> knights;
    for (int step = 0; step < 3; ++step) {
        Model& knight = knights.emplace_back(core);
        knight.mixer().crossFade(core->findAnimation("walk").value(), 0.0F).value();
        playFrames(knight, 60);
        if (step >= 1) {
            knight.mixer().crossFade(core->findAnimation("run").value(), 0.3F).value();
            playFrames(knight, 57);
        }
        if (step >= 2) {
            const ActionOptions options{.fadeIn = 0.2F, .fadeOut = 0.3F, .play = upperBody};
            knight.mixer().executeAction(core->findAnimation("cheer").value(), options).value();
            playFrames(knight, 33);
        }
    }
    drawRow("tutorial", 460, knights, {"He walks", "He cross-fades to a run", "He cheers as he runs"}, {.yaw = 0.9F});
}

void drawBlendSpace(const SharedCore& core) {
    const std::array<BlendPoint, 3> gaits{{{core->findAnimation("idle").value(), {0, 0}},
                                           {core->findAnimation("walk").value(), {1.4F, 0}},
                                           {core->findAnimation("run").value(), {4, 0}}}};
    const BlendSpace space = BlendSpace::create(gaits).value();
    std::vector<Model> knights;
    for (const float speed : {0.0F, 0.7F, 1.4F, 2.7F, 4.0F}) {
        Model& knight = knights.emplace_back(core);
        space.apply(knight.mixer(), speed).value();
        knight.mixer().setPhase(0.93).value();
        knight.update(0.0F);
    }
    drawRow("blend-space", 300, knights, {"0: idle", "0.7: half of each", "1.4: walk", "2.7: half of each", "4: run"},
            {.yaw = 1.05F, .pitch = 0.15F});
}

void drawMask(const SharedCore& core) {
    const Layer run{.clip = core->findAnimation("run").value(), .time = 0.29F};
    const Layer cheer{.clip = core->findAnimation("cheer").value(), .time = 0.55F};
    const Layer masked{.clip = cheer.clip, .time = cheer.time, .blend = LayerBlend::Override, .mask = MaskId{0}};
    std::vector<Model> knights;
    for (const std::vector<Layer>& layers : {std::vector{run}, {cheer}, {masked, run}}) {
        knights.emplace_back(core).pose(layers).value();
    }
    drawRow("mask", 440, knights, {"The run", "The cheer", "Both, with a mask on the cheer"}, {.yaw = 0.75F});
}

/// A ball, which stands for an IK target.
void drawTarget(Renderer& renderer, const Vector3& center) {
    constexpr int sectors = 32;
    std::vector<ColoredVertex> vertices;
    const Eigen::Matrix3f toWorld = renderer.view().leftCols<3>().transpose();
    const auto rim = [&](int sector) {
        const float angle = 2.0F * std::numbers::pi_v<float> * static_cast<float>(sector) / sectors;
        return ColoredVertex{center + toWorld * (0.045F * Vector3{std::cos(angle), std::sin(angle), 0}),
                             {0.05F, 0.65F, 0.85F, 1}};
    };
    for (int sector = 0; sector < sectors; ++sector) {
        const ColoredVertex highlight{center + toWorld * Vector3{-0.015F, 0.02F, 0.05F}, {0.8F, 1, 1, 1}};
        vertices.insert(vertices.end(), {highlight, rim(sector), rim(sector + 1)});
    }
    renderer.setModes({.depth = false}).value();
    renderer.draw(Primitive::Triangles, vertices).value();
}

/// A plane that rises towards +x.
struct Hillside final : Ground {
    static constexpr float angle = 0.5F;
    static constexpr float height = 0.3F; // at x = 0

    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        return GroundHit{{ankle.x(), height + std::tan(angle) * ankle.x(), ankle.z()},
                         {-std::sin(angle), std::cos(angle), 0}};
    }
};

void drawInverseKinematics(const SharedCore& core) {
    const auto bone = [&](std::string_view name) { return core->skeleton().findBone(name).value(); };
    std::vector<Model> knights;
    for (int index = 0; index < 4; ++index) {
        Model& knight = knights.emplace_back(holding(core, "idle", 0.0F));
        for (const char* mesh : {"sword", "shield_heater"}) {
            knight.detachMesh(core->findMesh(mesh).value()).value();
        }
    }
    const Vector3 handle{-0.52F, 1.72F, 0.22F};
    const Limb arm{bone("upperarm_r"), bone("lowerarm_r"), bone("hand_r")};
    knights[1].ik().setTwoBone({.limb = arm, .target = handle, .pole = Vector3{-1.0F, 0.8F, -0.3F}}).value();

    const Vector3 bird{0.58F, 2.15F, 0.25F};
    const Vector3 eyes{0, 0.14F, 0};
    const std::array<AimJoint, 3> neck{{{bone("spine_02"), 0.5F}, {bone("neck_01"), 0.5F}, {bone("head"), 0.7F}}};
    knights[2].ik().setAim({.chain = neck, .target = bird, .offset = eyes}).value();

    const Hillside hillside;
    const std::array<Leg, 2> legs{
        {{{bone("thigh_l"), bone("calf_l"), bone("foot_l")}}, {{bone("thigh_r"), bone("calf_r"), bone("foot_r")}}}};
    knights[3].ik().setGround(&hillside);
    knights[3].ik().setFeet({.pelvis = bone("pelvis"), .legs = legs, .maxStep = 1.0F}).value();
    for (Model& knight : knights) {
        knight.pose();
    }

    Figure figure{"ik", 4, 400};
    const Shot shot = frame(figure, knights, {.yaw = -0.2F, .pitch = 0.15F});
    figure.add("As animated", knights[0], shot.camera, shot.extent);
    drawTarget(figure.add("A two-bone goal", knights[1], shot.camera, shot.extent), handle);
    Renderer& renderer = figure.add("An aim goal", knights[2], shot.camera, shot.extent);
    drawTarget(renderer, bird);
    const Vector4 cyan{0.3F, 0.9F, 1, 1};
    const Vector3 start = transformPoint(knights[2].skeleton().modelTransform(bone("head")), eyes);
    const Vector3 half{0, 0.006F, 0};
    const std::array<ColoredVertex, 3> ray{{{start + half, cyan}, {start - half, cyan}, {bird, cyan}}};
    renderer.draw(Primitive::Triangles, ray, {.twoSided = true}).value();

    figure.add("Foot placement", knights[3], shot.camera, shot.extent);
    Box wedge{{1.04F, 1.0F, 0.9F}};
    for (Vector3& corner : wedge.corners) {
        corner.y() = corner.y() > 0.0F ? hillside.find(corner)->point.y() : 0.0F;
    }
    const Material grass{.ambient = {0.42F, 0.55F, 0.3F}, .diffuse = {0.42F, 0.55F, 0.3F}};
    const auto hill = bake({.meshes = {makeBox(wedge)}}).value();
    renderer.drawMesh(hill, MeshId{0}, Matrix3x4::Identity(), {.material = &grass}).value();
    figure.save();
}

/// The knight with other proportions, and no clips: his legs and all that is above them are stretched apart.
ModelData reproportioned(float width, float legs, float trunk) {
    constexpr float hips = 0.93F;
    const auto move = [&](const Vector3& point) -> Vector3 {
        return {width * point.x(), legs * std::min(point.y(), hips) + trunk * std::max(point.y() - hips, 0.0F),
                width * point.z()};
    };
    ModelData figure = demo::makeHero();
    figure.animations.clear();
    const std::vector<Matrix3x4> rest = restMatrices(figure.bones);
    for (std::size_t index = 0; index < rest.size(); ++index) {
        BoneData& bone = figure.bones[index];
        bone.rest.translation =
            move(rest[index].col(3)) - (bone.parent < 0 ? Vector3::Zero() : move(rest[bone.parent].col(3)));
    }
    figure.skins = {restPoseSkin(figure.bones)};
    for (MeshData& mesh : figure.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            if (mesh.skin >= 0) {
                std::ranges::transform(submesh.positions, submesh.positions.begin(), move);
            }
        }
    }
    return figure;
}

void drawRetargeting(const SharedCore& core) {
    constexpr float time = 0.52F;
    const ModelData source = demo::makeHero();
    const AnimationData& attack = source.animations[toIndex(core->findAnimation("attack").value())];
    std::vector<Model> figures;
    figures.push_back(holding(core, "attack", time));
    for (ModelData target : {reproportioned(1.35F, 0.5F, 0.85F), reproportioned(0.85F, 1.45F, 1.1F)}) {
        target.animations = {retarget(source, attack, target, guessBoneMap(source, target).value().pairs).value()};
        const auto look = static_cast<MaterialSetId>(figures.size());
        figures.emplace_back(holding(bake(target).value(), "attack", time)).setMaterialSet(look).value();
    }
    drawRow("retargeting", 380, figures, {"The source", "A short, broad target", "A long-legged target"},
            {.yaw = -0.8F});
}

void drawMorph() {
    const auto core = bake(demo::makeDragon()).value();
    Figure figure{"morph", 3, 340};
    for (const int weight : {0, 1, 2}) {
        Model dragon = holding(core, "walk", 0.2F);
        dragon.morpher().setWeight(core->findMorph("throat").value(), static_cast<float>(weight)).value();
        dragon.update(0.0F);
        const app::Orbit orbit{.target = {0.0F, 2.35F, 3.2F}, .yaw = 1.15F, .pitch = 0.04F, .distance = 11.0F};
        const Bounds extent = frame(figure, {&dragon, 1}).extent;
        figure.add("Weight " + std::to_string(weight), dragon, orbit.camera(figure.aspect(), extent), extent);
    }
    figure.save();
}

void drawCloth(const SharedCore& core) {
    const auto bone = [&](std::string_view name) { return core->skeleton().findBone(name).value(); };
    const std::array<ClothCollider, 3> body{{{.bone = bone("pelvis"), .endBone = bone("neck_01"), .radius = 0.17F},
                                             {.bone = bone("thigh_l"), .endBone = bone("calf_l"), .radius = 0.14F},
                                             {.bone = bone("thigh_r"), .endBone = bone("calf_r"), .radius = 0.14F}}};
    std::vector<Model> knights;
    for (const auto& [clip, speed, wind] :
         {std::tuple{"idle", 0.0F, 0.0F}, {"run", 4.4F, 0.0F}, {"idle", 0.0F, 1.0F}}) {
        Model& knight = knights.emplace_back(core);
        knight.mixer().crossFade(core->findAnimation(clip).value(), 0.0F).value();
        knight.enableCloth().value();
        knight.cloth()->setColliders(body).value();
        for (int frame = 0; frame < 140; ++frame) {
            const float time = frameSeconds * static_cast<float>(frame);
            const Vector3 gust{20.0F * std::sin(9.0F * time), 8.0F + 16.0F * std::sin(13.0F * time), -22.0F};
            knight.cloth()->setOptions({.wind = wind * gust, .damping = 0.03F, .passes = 6}).value();
            knight.cloth()->setWorldTransform({.translation = {0, 0, speed * time}}).value();
            knight.update(frameSeconds);
        }
    }
    drawRow("cloth", 400, knights, {"Standing", "Running", "In a gusty wind"}, {.yaw = -1.95F, .pitch = 0.2F});
}

} // namespace

void drawAnimationFigures() {
    ModelData data = demo::makeHero();
    data.masks = {makeMask(data, "upper body", {{"spine_01"}}).value()};
    const SharedCore knight = bake(data).value();
    drawTutorial(knight);
    drawBlendSpace(knight);
    drawMask(knight);
    drawInverseKinematics(knight);
    drawRetargeting(knight);
    drawMorph();
    drawCloth(knight);
}

} // namespace pictures
