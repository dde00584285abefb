// A sinew character among Irrlicht's own nodes, with an Irrlicht mesh in his right hand.
// sinew_irrlicht [SCREENSHOT.png [MODEL CLIP BONE]]: with a file's name, it saves one frame and stops.

#include "character_node.hpp"
#include "models/models.hpp"

#include <cstdio>

using namespace irr;

namespace {

void paint(scene::ISceneNode* node, video::SColor color) {
    video::SMaterial& material = node->getMaterial(0);
    material.ColorMaterial = video::ECM_NONE;
    material.DiffuseColor = material.AmbientColor = color;
    material.NormalizeNormals = true;
}

void buildCourtyard(scene::ISceneManager& scene) {
    scene::IMesh* slab = scene.getGeometryCreator()->createPlaneMesh({1.0F, 1.0F});
    for (int tile = 0; tile < 14 * 14; ++tile) {
        const int row = tile / 14;
        const core::vector3df place{static_cast<float>(tile % 14) - 6.5F, 0.0F, static_cast<float>(row) - 3.5F};
        paint(scene.addMeshSceneNode(slab, nullptr, -1, place), (tile + row) % 2 == 0 ? 0xFFB8AC98 : 0xFF8C8478);
    }
    slab->drop();
    scene::IMesh* column = scene.getGeometryCreator()->createCylinderMesh(0.28F, 2.2F, 20);
    for (const float z : {1.5F, 4.5F, 7.5F}) {
        for (const float x : {-2.6F, 2.6F}) {
            paint(scene.addMeshSceneNode(column, nullptr, -1, {x, 0.0F, z}), 0xFFD8D0C0);
            paint(scene.addCubeSceneNode(0.75F, nullptr, -1, {x, 0.0F, z}), 0xFFA8A090);
            paint(scene.addCubeSceneNode(0.7F, nullptr, -1, {x, 2.25F, z}, {}, {1.0F, 0.25F, 1.0F}), 0xFFA8A090);
            paint(scene.addSphereSceneNode(0.26F, 20, nullptr, -1, {x, 2.58F, z}), 0xFFD0A850);
        }
    }
    column->drop();
    scene.setAmbientLight({0.42F, 0.42F, 0.5F});
    scene::ILightSceneNode* sun = scene.addLightSceneNode(nullptr, {}, {0.85F, 0.78F, 0.66F});
    sun->setLightType(video::ELT_DIRECTIONAL);
    sun->setRotation({42.0F, 30.0F, 0.0F});
    scene.addCameraSceneNode(nullptr, {0.0F, 1.6F, -4.2F}, {0.0F, 1.3F, 0.0F})->setFOV(0.75F);
}

/// Along -z from its grip, which is how a hand of sinew's that points along +z holds it. `unit` is a metre.
void addSceptre(scene::ISceneManager& scene, scene::ISceneNode* hand, float unit) {
    scene::IMesh* rod = scene.getGeometryCreator()->createCylinderMesh(0.022F * unit, 0.8F * unit, 12);
    paint(scene.addMeshSceneNode(rod, hand, -1, {0.0F, 0.0F, 0.25F * unit}, {-90.0F, 0.0F, 0.0F}), 0xFFE0B050);
    rod->drop();
    paint(scene.addSphereSceneNode(0.1F * unit, 20, hand, -1, {0.0F, 0.0F, -0.6F * unit}), 0xFF20F070);
}

sinew::Result<CharacterNode*> addCharacter(scene::ISceneManager& scene, const char* file, const char* clipName,
                                           const char* boneName) {
    const auto core = file != nullptr ? sinew::loadCoreModel(file) : sinew::bake(demo::makeHero());
    SINEW_TRY(core);
    const auto clip = (*core)->findAnimation(clipName);
    SINEW_TRY(clip);
    const auto hand = (*core)->skeleton().findBone(boneName);
    SINEW_TRY(hand);

    auto* node = new CharacterNode{*core, scene.getRootSceneNode(), &scene};
    node->drop();
    if (const auto sword = (*core)->findMesh("sword")) {
        node->model().detachMesh(*sword).value();
        node->meshesChanged();
    }
    node->model().mixer().crossFade(*clip, 0.0F).value();
    const sinew::Bounds rest = (*core)->restBounds();
    const float metre = 0.5F * (rest.max - rest.min)[(*core)->upAxis() == sinew::UpAxis::Z ? 2 : 1];
    node->setScale(irr::core::vector3df{1.0F / metre});
    addSceptre(scene, node->addSocket({*hand, {.translation = {0.0F, -0.04F * metre, 0.0F}}}), metre);
    return node;
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 2 && argc != 5) {
        std::fputs("usage: sinew_irrlicht [SCREENSHOT.png [MODEL CLIP BONE]]\n", stderr);
        return 2;
    }
    const bool takesPicture = argc > 1;
    SIrrlichtCreationParameters wanted;
    wanted.Doublebuffer = !takesPicture; // a screenshot reads the front buffer, which Mesa does not keep after a swap
    wanted.DriverType = video::EDT_OPENGL;
    wanted.WindowSize = {800, 600};
    wanted.Bits = 32;
    wanted.AntiAlias = 4;
    wanted.LoggingLevel = ELL_ERROR;
    const std::unique_ptr<IrrlichtDevice, void (*)(IrrlichtDevice*)> device{createDeviceEx(wanted),
                                                                            [](IrrlichtDevice* own) { own->drop(); }};
    if (!device) {
        std::fputs("Irrlicht could not open a window with OpenGL\n", stderr);
        return 1;
    }
    scene::ISceneManager& scene = *device->getSceneManager();
    video::IVideoDriver& driver = *device->getVideoDriver();
    buildCourtyard(scene);
    const auto knight =
        argc == 5 ? addCharacter(scene, argv[2], argv[3], argv[4]) : addCharacter(scene, nullptr, "cheer", "hand_r");
    if (!knight) {
        std::fprintf(stderr, "%s\n", knight.error().message.c_str());
        return 1;
    }

    for (u32 frame = 0; device->run(); ++frame) {
        if (takesPicture) {
            device->getTimer()->stop();
            device->getTimer()->setTime(280 * frame);
        }
        driver.beginScene(true, true, 0xFF86A8D0);
        scene.drawAll();
        driver.endScene();
        if (takesPicture && frame == 2) {
            video::IImage* picture = driver.createScreenShot();
            const bool saved = driver.writeImageToFile(picture, argv[1]);
            picture->drop();
            return saved ? 0 : 1;
        }
    }
}
