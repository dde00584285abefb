#include "character_node.hpp"

#include <sinew/io/image.hpp>

using namespace irr;

namespace {

const sinew::Matrix3x4 mirrorZ = sinew::toMatrix({.scale = {1.0F, 1.0F, -1.0F}});

core::vector3df irrlichtVector(const sinew::Vector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

/// Irrlicht multiplies row vectors, so its matrix is the transpose.
core::matrix4 irrlichtMatrix(const sinew::Matrix3x4& matrix) {
    core::matrix4 result;
    Eigen::Map<Eigen::Matrix4f>{result.pointer()}.topRows<3>() = matrix;
    return result;
}

} // namespace

CharacterNode::CharacterNode(const std::shared_ptr<const sinew::CoreModel>& core, scene::ISceneNode* parent,
                             scene::ISceneManager* manager)
    : ISceneNode(parent, manager), model_(core) {
    const float tilt = core->upAxis() == sinew::UpAxis::Z ? -irr::core::HALF_PI : 0.0F;
    toIrrlicht_ = sinew::compose(
        mirrorZ, sinew::toMatrix({.rotation = sinew::Quaternion{Eigen::AngleAxisf{tilt, sinew::Vector3::UnitX()}}}));
    meshesChanged();
}

CharacterNode::~CharacterNode() {
    for (const auto& [socket, node] : sockets_) {
        node->drop();
    }
}

void CharacterNode::writeIndices() {
    model_.physique().writePosedIndices(model_.skeleton().palette(), indices_).value();
    for (std::size_t first = 0; first < indices_.size(); first += 3) {
        std::swap(indices_[first + 1], indices_[first + 2]);
    }
    mirrored_ = sinew::mirrorsAnyBone(model_.core(), model_.skeleton().palette()).value();
}

void CharacterNode::meshesChanged() {
    const sinew::Physique& physique = model_.physique();
    const std::size_t count = physique.vertexCount();
    std::vector<sinew::Vector4> colors(count);
    vertices_.resize(count + 1); // so that there is always a first
    indices_.resize(physique.indexCount());
    physique.writeUvs({&vertices_[0].TCoords, sizeof(video::S3DVertex), count}).value();
    physique.writeColors({colors.data(), sizeof(sinew::Vector4), count}).value();
    writeIndices();

    materials_.clear();
    for (const sinew::MeshPart& part : physique.parts()) {
        const sinew::CoreMaterial source =
            model_.material(part) != nullptr ? *model_.material(part) : sinew::CoreMaterial{};
        video::SMaterial& material = materials_.emplace_back();
        material.ColorMaterial = video::ECM_DIFFUSE_AND_AMBIENT;
        material.NormalizeNormals = true;
        material.BackfaceCulling = !source.surface.twoSided;
        material.setTexture(0, textureOf(source));
        if (source.surface.alphaMode != sinew::AlphaMode::Opaque) {
            material.MaterialType = video::EMT_TRANSPARENT_ALPHA_CHANNEL_REF;
        }
        // glTF's colour tints the texture. In older formats it is only left over from before there was one.
        const bool linear = source.surface.colorSpace == sinew::ColorSpace::Linear;
        const bool tints = material.getTexture(0) == nullptr || linear;
        const sinew::Vector4 diffuse = tints ? source.surface.diffuse : sinew::Vector4::Ones();
        for (std::size_t vertex = part.firstVertex; vertex < part.firstVertex + part.vertexCount; ++vertex) {
            sinew::Vector4 color = colors[vertex].cwiseProduct(diffuse).cwiseMax(0.0F).cwiseMin(1.0F);
            if (linear) {
                color = color.array().pow(1.0F / 2.2F); // close to sRGB, which Irrlicht's colours are
            }
            vertices_[vertex].Color = video::SColorf{color.x(), color.y(), color.z()}.toSColor();
        }
    }
}

video::ITexture* CharacterNode::textureOf(const sinew::CoreMaterial& material) {
    const auto map = std::ranges::find_if(material.maps, [](const sinew::CoreMap& one) {
        return one.binding.usage == sinew::TextureUsage::BaseColor && one.binding.image >= 0;
    });
    if (map == material.maps.end()) {
        return nullptr;
    }
    const sinew::CoreImage& source = model_.core().images()[map->binding.image];
    // Named by content, so that characters share their textures, and a later model never gets an earlier one's.
    const std::string_view embedded{reinterpret_cast<const char*>(source.bytes.data()), source.bytes.size()};
    const io::path name =
        (std::string{source.path} + '#' + std::to_string(std::hash<std::string_view>{}(embedded))).c_str();
    video::IVideoDriver& driver = *SceneManager->getVideoDriver();
    if (video::ITexture* known = driver.findTexture(name)) {
        return known;
    }
    sinew::Result<sinew::Image> decoded = sinew::loadImage(source);
    if (!decoded) {
        return nullptr;
    }
    for (std::size_t red = 0; red < decoded->rgba.size(); red += 4) {
        std::swap(decoded->rgba[red], decoded->rgba[red + 2]);
    }
    video::IImage* image =
        driver.createImageFromData(video::ECF_A8R8G8B8, {decoded->width, decoded->height}, decoded->rgba.data());
    video::ITexture* texture = driver.addTexture(name, image);
    image->drop();
    return texture;
}

scene::ISceneNode* CharacterNode::addSocket(const sinew::Socket& socket) {
    scene::ISceneNode* node = sockets_.emplace_back(socket, SceneManager->addDummyTransformationSceneNode(this)).second;
    node->grab(); // it may be removed from the scene
    return node;
}

void CharacterNode::OnAnimate(u32 milliseconds) {
    const auto step = static_cast<s32>(milliseconds - std::exchange(lastTime_, milliseconds).value_or(milliseconds));
    model_.update(0.001F * static_cast<float>(step));
    if (const sinew::Bounds box = sinew::transformBounds(toIrrlicht_, model_.bounds()); !box.empty()) {
        box_ = {irrlichtVector(box.min), irrlichtVector(box.max)};
    }
    // What is held is in Irrlicht's own space, so it is mirrored on the way in too.
    for (const auto& [socket, node] : sockets_) {
        node->getRelativeTransformationMatrix() = irrlichtMatrix(
            sinew::compose(toIrrlicht_, sinew::compose(model_.skeleton().modelTransform(socket), mirrorZ)));
    }
    ISceneNode::OnAnimate(milliseconds);
}

void CharacterNode::OnRegisterSceneNode() {
    if (IsVisible) {
        SceneManager->registerNodeForRendering(this, scene::ESNRP_SOLID);
    }
    ISceneNode::OnRegisterSceneNode();
}

// Irrlicht calls this only for a node in sight, so one that is culled is never skinned.
void CharacterNode::render() {
    const std::size_t count = model_.physique().vertexCount();
    model_
        .skin({.positions = {&vertices_[0].Pos, sizeof(video::S3DVertex), count},
               .normals = {&vertices_[0].Normal, sizeof(video::S3DVertex), count},
               .unitNormals = false})
        .value();
    // A clip's negative scale reverses triangles, so the indices follow the pose while there is one.
    if (mirrored_ || sinew::mirrorsAnyBone(model_.core(), model_.skeleton().palette()).value()) {
        writeIndices();
    }
    video::IVideoDriver& driver = *SceneManager->getVideoDriver();
    driver.setTransform(video::ETS_WORLD, AbsoluteTransformation * irrlichtMatrix(toIrrlicht_));
    auto material = materials_.begin();
    for (const sinew::MeshPart& part : model_.physique().parts()) {
        driver.setMaterial(*material++);
        driver.drawVertexPrimitiveList(vertices_.data(), static_cast<u32>(count), indices_.data() + part.firstIndex,
                                       static_cast<u32>(part.indexCount / 3), video::EVT_STANDARD, scene::EPT_TRIANGLES,
                                       video::EIT_32BIT);
    }
}
