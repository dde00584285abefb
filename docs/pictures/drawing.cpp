// The pictures of the guides on skinning, level of detail, scenes and rendering.

#include "figure.hpp"

#include <models/models.hpp>

#include <numbers>
#include <random>

namespace pictures {
namespace {

using namespace sinew;

Model posedKnight(const std::shared_ptr<const CoreModel>& core, std::string_view clip, float time) {
    Model model{core};
    model.pose(std::array{Layer{core->findAnimation(clip).value(), time}}).value();
    return model;
}

void drawOutfits(const std::shared_ptr<const CoreModel>& core) {
    const std::vector<std::vector<std::string>> outfits{{"crimson", "helmet_great", "sword", "shield_heater"},
                                                        {"azure", "helmet_bascinet", "axe", "shield_round"},
                                                        {"amber", "helmet_kettle", "sword", "shield_round"},
                                                        {"teal", "helmet_bascinet", "axe", "shield_heater"}};
    std::vector<Model> knights;
    for (const std::vector<std::string>& outfit : outfits) {
        Model& knight = knights.emplace_back(posedKnight(core, "idle", 0.0F));
        knight.setMaterialSet(core->findMaterialSet(outfit[0]).value()).value();
        for (std::size_t item = 1; item < outfit.size(); ++item) {
            knight.detachMesh(core->findMesh(outfits[0][item]).value()).value();
            knight.attachMesh(core->findMesh(outfit[item]).value()).value();
        }
    }
    Figure figure{"outfits", 4, 380};
    const Shot shot = frame(figure, knights, {.yaw = -0.3F});
    for (std::size_t index = 0; index < knights.size(); ++index) {
        figure.add("Material set \"" + outfits[index][0] + '"', knights[index], shot.camera, shot.extent);
    }
    figure.save();
}

/// An upright striped cylinder, whose skin passes from one bone to the next around its middle.
ModelData makeLimb() {
    constexpr std::uint32_t stripes = 12;
    constexpr std::uint32_t columns = 5; // of vertices, in each stripe
    constexpr std::uint32_t rings = 61;
    SubmeshData skin{.materialThread = 0, .influenceStarts = {0}};
    for (std::uint32_t column = 0; column < stripes * columns; ++column) {
        const std::uint32_t stripe = column / columns;
        const float angle =
            2.0F * std::numbers::pi_v<float> * static_cast<float>(column - stripe) / (stripes * (columns - 1.0F));
        for (std::uint32_t ring = 0; ring < rings; ++ring) {
            // The first and the last ring close the ends.
            const float height = 2.0F * static_cast<float>(std::clamp(ring, 1U, rings - 2) - 1) / (rings - 3.0F);
            const bool isEnd = ring == 0 || ring == rings - 1;
            const Vector3 outwards{std::sin(angle), 0.0F, std::cos(angle)};
            const float along = std::clamp((height - 0.45F) / 1.1F, 0.0F, 1.0F);
            const float upper = along * along * (3.0F - 2.0F * along);
            skin.positions.emplace_back((isEnd ? 0.0F : 0.27F) * outwards + height * Vector3::UnitY());
            skin.normals.push_back(isEnd ? Vector3{0.0F, height - 1.0F, 0.0F} : outwards);
            skin.colors.push_back(stripe % 2 == 0 ? Vector4{0.85F, 0.16F, 0.18F, 1} : Vector4{0.95F, 0.92F, 0.85F, 1});
            skin.influences.insert(skin.influences.end(), {{0, 1.0F - upper}, {1, upper}});
            skin.influenceStarts.push_back(static_cast<std::uint32_t>(skin.influences.size()));
            if (const std::uint32_t at = column * rings + ring; ring > 0 && column % columns > 0) {
                skin.indices.insert(skin.indices.end(), {at, at - rings, at - 1, at - 1, at - rings, at - rings - 1});
            }
        }
    }
    ModelData limb{.bones = {{.name = "lower"}, {.name = "upper", .parent = 0, .rest = {.translation = {0, 1, 0}}}}};
    limb.skins = {restPoseSkin(limb.bones)};
    limb.meshes = {{.skin = 0, .submeshes = {skin}}};
    limb.materials.emplace_back();
    return limb;
}

void drawDualQuaternions() {
    const auto core = bake(makeLimb()).value();
    std::vector<Model> limbs;
    for (const Eigen::AngleAxisf& rotation : {Eigen::AngleAxisf{2.95F, Vector3::UnitY()}, {-1.9F, Vector3::UnitZ()}}) {
        for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
            Model& limb = limbs.emplace_back(core);
            limb.setSkinningMethod(method).value();
            limb.overrides().set(BoneId{1}, {.rotation = Quaternion{rotation}}).value();
            limb.update(0.0F);
        }
    }
    Figure figure{"dual-quaternions", 4, 360};
    const std::array captions{"Twist, linear", "Twist, dual quaternions", "Bend, linear", "Bend, dual quaternions"};
    for (std::size_t index = 0; index < limbs.size(); ++index) {
        const Shot shot = frame(figure, std::span{limbs}.subspan(index / 2 * 2, 2), {.yaw = 0.1F});
        figure.add(captions[index], limbs[index], shot.camera, shot.extent);
    }
    figure.save();
}

void drawLevelsOfDetail(const std::shared_ptr<const CoreModel>& core) {
    Model knight = posedKnight(core, "walk", 0.1F);
    Figure figure{"levels-of-detail", 3, 440};
    const Shot shot = frame(figure, {&knight, 1}, {.yaw = -0.45F});
    // Shrinking the edges towards the eye keeps their place on the screen, and puts them in front of their faces.
    const Matrix3x4 nearer =
        toMatrix({.translation = 0.002F * shot.camera.position, .scale = Vector3::Constant(0.998F)});
    const Material edges{.diffuse = {0.02F, 0.03F, 0.06F}, .wireframe = true, .unlit = true};
    for (const auto& [name, level] : {std::pair{"1", 1.0F}, {"0.2", 0.2F}, {"0", 0.0F}}) {
        knight.setLodLevel(level).value();
        const std::string triangles = std::to_string(knight.physique().indexCount() / 3);
        Renderer& renderer = figure.add(std::string{"Level "} + name + ": " + triangles + " triangles", knight,
                                        shot.camera, shot.extent);
        renderer.draw(knight, nearer, {.material = &edges}).value();
    }
    figure.save();
}

void drawLighting(const std::shared_ptr<const CoreModel>& core) {
    const Model knight = posedKnight(core, "block", 0.3F);
    Figure figure{"rendering", 4, 360};
    const Shot shot = frame(figure, {&knight, 1}, {.yaw = -0.5F});
    figure.add("Directional lights", knight, shot.camera, shot.extent);

    Renderer& renderer = figure.add("Two point lights");
    app::drawBackground(renderer, Vector3{0.05F, 0.06F, 0.1F}).value();
    renderer.setCamera(shot.camera).value();
    renderer.setModes({}).value();
    renderer.setAmbient({0.1F, 0.11F, 0.17F}).value();
    const std::array lights{
        Light{.kind = LightKind::Point, .color = {2.4F, 1.3F, 0.45F}, .position = {-1.1F, 1.2F, 0.5F}, .radius = 2.6F},
        Light{.kind = LightKind::Point, .color = {0.4F, 0.9F, 2.0F}, .position = {1.1F, 1.9F, 0.7F}, .radius = 2.8F}};
    renderer.setLights(lights).value();
    renderer.draw(knight).value();

    figure.add("Lighting off", knight, shot.camera, shot.extent, {.unlit = true});

    app::drawBackground(figure.add("A wireframe material"), Vector3{0.05F, 0.06F, 0.1F}).value();
    renderer.setCamera(shot.camera).value();
    const Material wires{.diffuse = {1.6F, 2.4F, 3.0F}, .wireframe = true, .unlit = true};
    renderer.draw(knight, Matrix3x4::Identity(), {.material = &wires}).value();
    figure.save();
}

// A keep of three rooms, one behind the other along -z, with a door in the middle of each wall between them.
constexpr float keepWidth = 9.0F;
constexpr float roomDepth = 4.0F;
constexpr float doorWidth = 2.0F;
constexpr float courseHeight = 0.5F;
constexpr int doorCourses = 6;

Scene makeKeep(const std::shared_ptr<const CoreModel>& core) {
    Scene scene;
    NodeId before{};
    for (int index = 0; index < 3; ++index) {
        const float front = -roomDepth * static_cast<float>(index);
        const float back = front - roomDepth;
        const float side = keepWidth / 2.0F;
        const NodeId room = scene.addRoom().value();
        const GroundNode ground{{{-side, 0, front}, {side, 0, front}, {side, 0, back}, {-side, 0, back}},
                                {0, 1, 2, 0, 2, 3}};
        scene.addGround(ground, {.parent = room}).value();
        if (index > 0) {
            const float x = doorWidth / 2.0F;
            scene.addPortal({{before, room}, {{{-x, 0, front}, {x, 0, front}, {x, 3, front}, {-x, 3, front}}}}).value();
        }
        const std::array<std::vector<float>, 3> places{
            {{}, {-3.7F, -2.65F, -1.25F, 1.25F, 2.65F, 3.7F}, {-3.7F, -2.5F, -0.55F, 0.55F, 2.5F, 3.7F}}};
        for (const float x : places[index]) {
            const Matrix3x4 local = toMatrix({.translation = {x, 0.0F, back + 1.6F}});
            const NodeId node = scene.addModel({.model = core}, {.parent = room, .local = local}).value();
            Model& knight = *scene.model(node).value();
            knight.setMaterialSet(static_cast<MaterialSetId>(index - 1)).value();
            knight.mixer().blendCycle(core->findAnimation("idle").value(), 1.0F, 0.0F).value();
        }
        before = room;
    }
    scene.update(0.0F).value();
    return scene;
}

/// Flagstones, and walls of so many courses of stone.
void drawKeepStones(Renderer& renderer, int courses) {
    static const auto cube = bake({.meshes = {makeBox(Box{})}}).value();
    std::minstd_rand random;
    const auto drawStone = [&](const Vector3& low, const Vector3& size, const Vector3& color) {
        const Vector3 shade = (0.88F + 0.02F * static_cast<float>(random() % 8)) * color;
        const Material stone{.ambient = shade, .diffuse = shade};
        const Matrix3x4 place = toMatrix({.translation = low + size / 2, .scale = size - Vector3::Constant(0.025F)});
        renderer.drawMesh(cube, MeshId{0}, place, {.material = &stone}).value();
    };
    const float side = keepWidth / 2.0F;
    const Vector3 wall{0.8F, 0.73F, 0.62F};
    for (float z = -3 * roomDepth; z < 0.0F; ++z) {
        for (float x = -side; x < side; ++x) {
            drawStone({x, -0.2F, z}, {1.0F, 0.2F, 1.0F}, {0.42F, 0.44F, 0.5F});
        }
    }
    for (int course = 0; course < courses; ++course) {
        const float y = courseHeight * static_cast<float>(course);
        for (float z = -3 * roomDepth; z < 0.0F; ++z) {
            drawStone({-side - 0.25F, y, z}, {0.25F, courseHeight, 1.0F}, wall);
            drawStone({side, y, z}, {0.25F, courseHeight, 1.0F}, wall);
        }
        for (const float depth : {1.0F, 2.0F, 3.0F}) {
            const float start = depth < 3.0F && course < doorCourses ? doorWidth / 2.0F : 0.0F;
            for (float x = start, length = course % 2 == 0 ? 1.0F : 0.5F; x < side; x += length, length = 1.0F) {
                const Vector3 size{std::min(length, side - x), courseHeight, 0.25F};
                for (const float left : {x, -x - size.x()}) {
                    drawStone({left, y, -depth * roomDepth - 0.125F}, size, (1.22F - 0.22F * depth) * wall);
                }
            }
        }
    }
}

/// A wedge on the floor from the eye's place, `slope` times as wide as long on each side, and cut off by the walls.
void drawKeepView(Renderer& renderer, const Vector3& eye, float slope, float far) {
    const Vector4 color{1.0F, 0.85F, 0.3F, 0.35F};
    const float reach = std::min(eye.z() - far, keepWidth / 2.0F / slope);
    const ColoredVertex apex{{0, 0.02F, eye.z()}, color};
    const auto at = [&](float sign, float z) { return ColoredVertex{{sign * slope * reach, 0.02F, z}, color}; };
    const std::array vertices{apex,        at(1, eye.z() - reach), at(1, far), apex, at(1, far), at(-1, far), apex,
                              at(-1, far), at(-1, eye.z() - reach)};
    renderer.draw(Primitive::Triangles, vertices, {.blend = Blend::Alpha}).value();
}

void drawPortals(const std::shared_ptr<const CoreModel>& core) {
    Scene scene = makeKeep(core);
    Figure figure{"portals", 3, 400};
    const Camera eye{.position = {0.0F, 1.5F, -0.2F}, .verticalFov = 1.05F, .aspect = figure.aspect()};
    Camera above{.position = {0.0F, 19.0F, 13.0F}, .verticalFov = 0.5F, .aspect = figure.aspect(), .nearPlane = 5.0F};
    above.lookAt({0.0F, 0.0F, -5.8F});

    DrawList list;
    const auto drawPanel = [&](const std::string& caption, const Camera& camera, int courses) -> Renderer& {
        Renderer& renderer = figure.add(caption);
        app::drawBackground(renderer, std::nullopt).value();
        renderer.setCamera(camera).value();
        renderer.setModes({}).value();
        app::setStudioLights(renderer, camera, UpAxis::Y).value();
        drawKeepStones(renderer, courses);
        renderer.draw(list).value();
        return renderer;
    };
    scene.query(eye, list).value();
    drawPanel("What the camera sees", eye, 9);

    const float slope = eye.aspect * std::tan(eye.verticalFov / 2.0F);
    scene.query(eye, list, {.portals = false}).value();
    Renderer& renderer = drawPanel("In its frustum: " + std::to_string(list.items().size()) + " knights", above, 1);
    drawKeepView(renderer, eye.position, slope, -3 * roomDepth);

    scene.query(eye, list).value();
    drawPanel("Through the portals: " + std::to_string(list.items().size()) + " knights", above, 1);
    for (const float depth : {1.0F, 2.0F, 3.0F}) {
        const float door = doorWidth / 2.0F / (eye.position.z() + (depth - 1.0F) * roomDepth);
        drawKeepView(renderer, eye.position, depth == 1.0F ? slope : door, -depth * roomDepth);
    }
    figure.save();
}

} // namespace

void drawRenderingFigures() {
    const auto knight = bake(demo::makeHero()).value();
    drawOutfits(knight);
    drawDualQuaternions();
    drawLevelsOfDetail(knight);
    drawLighting(knight);
    drawPortals(knight);
}

} // namespace pictures
