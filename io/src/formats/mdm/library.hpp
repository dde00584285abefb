#pragma once

#include "formats/mdm/file.hpp"

#include <map>

namespace sinew::io::mdm {

/// A mesh as one node of one file uses it. Lightmaps are named after the file and an id.
struct MeshUse {
    const File* file = nullptr;
    const Chunk* node = nullptr;
    const Chunk* holder = nullptr; ///< The node itself, or its shared mesh.
};

/// Adds meshes to a ModelData, with each of their materials and images once.
class Library {
public:
    Library(ModelData& data, LoadContext& context) : data_(data), context_(context) {}

    /// For the geometry of `use`, which is `finest` or one of its coarser levels.
    std::int32_t addMaterial(const MeshUse& finest, const MeshUse& use);
    /// The first key, as one submesh.
    MeshData& addMesh(const MeshUse& use, std::int32_t material);

private:
    struct Texture {
        std::int32_t image = -1;
        bool needsAlphaTest = true;
    };

    Texture findTexture(const MeshUse& use);
    std::optional<MapData> findLightmap(const MeshUse& use);
    Texture addImage(SourceFile file);

    ModelData& data_;
    LoadContext& context_;
    std::map<std::pair<const File*, std::string>, Texture> textures_;
    std::map<std::string, Texture> images_; // by path
    std::map<std::string, std::int32_t> materials_;
};

} // namespace sinew::io::mdm
