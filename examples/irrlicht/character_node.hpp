#pragma once

#include <sinew/sinew.hpp>

// Irrlicht 1.8's XML header is not valid C++20. The rest of it needs only this name from there.
#define __IRR_XML_H_INCLUDED__ // NOLINT(readability-identifier-naming)
namespace irr::io {
template <class Character, class Base>
class IIrrXMLReader;
} // namespace irr::io

#include <irrlicht.h>

/// A sinew character in an Irrlicht scene. It stands with y up, and faces -z.
///
/// sinew is right-handed and Irrlicht left-handed, so z is negated. Irrlicht's fronts are clockwise, so each
/// triangle's corners are reversed too.
class CharacterNode final : public irr::scene::ISceneNode {
public:
    /// As with any node, call drop() when you no longer need the pointer.
    CharacterNode(const std::shared_ptr<const sinew::CoreModel>& core, irr::scene::ISceneNode* parent,
                  irr::scene::ISceneManager* manager);

    ~CharacterNode() override;

    /// Call meshesChanged() after changing its meshes, material set or LOD level.
    [[nodiscard]] sinew::Model& model() { return model_; }
    void meshesChanged();
    /// A child that follows the socket. Nodes that are put below it are held by the character.
    irr::scene::ISceneNode* addSocket(const sinew::Socket& socket);

    void OnAnimate(irr::u32 milliseconds) override;
    void OnRegisterSceneNode() override;
    void render() override;
    [[nodiscard]] const irr::core::aabbox3df& getBoundingBox() const override { return box_; }
    [[nodiscard]] irr::u32 getMaterialCount() const override { return static_cast<irr::u32>(materials_.size()); }
    irr::video::SMaterial& getMaterial(irr::u32 index) override { return materials_[index]; }

private:
    irr::video::ITexture* textureOf(const sinew::CoreMaterial& material);
    void writeIndices();

    sinew::Model model_;
    sinew::Matrix3x4 toIrrlicht_;
    std::vector<irr::video::S3DVertex> vertices_;
    std::vector<std::uint32_t> indices_;
    bool mirrored_ = false;                        // the pose that those were written for
    std::vector<irr::video::SMaterial> materials_; // one for each part
    std::vector<std::pair<sinew::Socket, irr::scene::IDummyTransformationSceneNode*>> sockets_;
    irr::core::aabbox3df box_;
    std::optional<irr::u32> lastTime_;
};
