#include "formats/mdm/library.hpp"

#include "image/image_file.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace sinew::io::mdm {
namespace {

/// False only for a paletted PCX without the colour key. An alpha test slows drawing, so most textures go without.
bool mayHaveColorKey(std::span<const std::byte> image) {
    constexpr std::size_t paletteBytes = 768;
    constexpr std::size_t planesField = 65;
    if (imageFormatOf(image) != ImageFormat::Pcx || image.size() < paletteBytes || image[planesField] != std::byte{1}) {
        return true;
    }
    for (auto color = image.last(paletteBytes); !color.empty(); color = color.subspan(3)) {
        if (color[0] == std::byte{255} && color[1] == std::byte{0} && color[2] == std::byte{255}) {
            return true;
        }
    }
    return false;
}

/// Equal for materials that are equal in all that an MDM file can say.
std::string fingerprintOf(const MaterialData& material) {
    const Surface& surface = material.surface;
    std::string text = fmt::format("{} {} {}", surface.shininess, surface.twoSided, surface.wireframe);
    for (const Vector4& color :
         {surface.ambient, surface.diffuse, surface.specular, Vector4{surface.emissive.homogeneous()}}) {
        text += fmt::format(" {} {} {} {}", color[0], color[1], color[2], color[3]);
    }
    for (const MapData& map : material.maps) {
        text += fmt::format(" {} {} {}{}", map.binding.image, map.binding.uvSet, map.name, '\0');
    }
    return text;
}

} // namespace

Library::Texture Library::addImage(SourceFile file) {
    const auto [entry, fresh] = images_.try_emplace(file.path, Texture{static_cast<std::int32_t>(data_.images.size())});
    if (fresh) {
        data_.images.push_back({.name = baseName(file.path), .path = file.path});
        // One that cannot be read is reported when it is decoded.
        entry->second.needsAlphaTest = guarded(file.name, [&]() -> Result<bool> {
                                           context_.read(file);
                                           return mayHaveColorKey(file.bytes);
                                       }).value_or(true);
    }
    return entry->second;
}

Library::Texture Library::findTexture(const MeshUse& use) {
    const std::string& name = use.holder->mesh.texture;
    const auto [entry, fresh] = textures_.try_emplace({use.file, name});
    if (!fresh) {
        return entry->second;
    }
    // Names start at the data root: the folder above the scene's, or for a scene that lies deeper, the load's root.
    const SourceFile& scene = *use.file->source;
    const std::string reference = name + ".pcx";
    Result<SourceFile> found = context_.find(scene, "../" + reference);
    if (!found) {
        found = context_.find({.path = joinPath(scene.root, "scene"), .root = scene.root, .ownFolder = scene.ownFolder},
                              reference);
    }
    if (!found) {
        found = context_.findImage(scene, reference);
    }
    if (found) {
        entry->second = addImage(std::move(*found));
    } else {
        context_.warn("{}: its texture is missing: {}", use.file->place(*use.node), found.error().message);
    }
    return entry->second;
}

std::optional<MapData> Library::findLightmap(const MeshUse& use) {
    for (const Chunk* chunk : {use.node, use.holder}) {
        const std::string name = fmt::format("{}{}.pcx", stemOf(use.file->source->path), chunk->id);
        if (Result<SourceFile> found = context_.find(*use.file->source, name)) {
            return MapData{
                .name = name,
                .type = "Lightmap",
                .binding = {.image = addImage(std::move(*found)).image, .uvSet = 1, .usage = TextureUsage::Lightmap}};
        }
    }
    return std::nullopt;
}

std::int32_t Library::addMaterial(const MeshUse& finest, const MeshUse& use) {
    const Mesh& mesh = finest.holder->mesh;
    // An instance is a few bytes, but it may repeat a long name.
    context_.budget().takeBytes(use.file->name(), 1, mesh.texture.size());
    MaterialData material{.name = baseName(mesh.texture), .surface = mesh.surface};
    if (mesh.texture.empty()) {
        material.name = finest.node->name;
    } else {
        const Texture texture = findTexture(finest);
        material.maps.push_back({.name = mesh.texture, .binding = {.image = texture.image}});
        if (texture.needsAlphaTest && material.surface.alphaMode == AlphaMode::Opaque) {
            material.surface.alphaMode = AlphaMode::Mask;
        }
    }
    const bool takesLightmaps = use.file->type == FileType::Static || use.file->type == FileType::Simple;
    if (takesLightmaps && use.holder->mesh.keys.front().has(Vertices::LightmapUv)) {
        std::optional<MapData> lightmap = findLightmap(use);
        if (lightmap || (lightmap = findLightmap(finest))) {
            material.maps.push_back(std::move(*lightmap));
        } else {
            context_.warn("{}: its lightmap is missing: no file \"{}{}.pcx\"", use.file->place(*use.node),
                          stemOf(use.file->source->path), use.node->id);
        }
    }
    const auto [entry, fresh] =
        materials_.try_emplace(fingerprintOf(material), static_cast<std::int32_t>(data_.materials.size()));
    if (fresh) {
        data_.materials.push_back(std::move(material));
    }
    return entry->second;
}

MeshData& Library::addMesh(const MeshUse& use, std::int32_t material) {
    const Mesh& source = use.holder->mesh;
    const Vertices& vertices = source.keys.front();
    Budget& budget = context_.budget();
    budget.takeVertices(use.file->name(), vertices.count);
    budget.takeBytes(use.file->name(), 1, sizeof(MeshData) + sizeof(SubmeshData) + use.node->name.size());
    budget.takeBytes(use.file->name(), vertices.bytes.size() + source.indices.size(), 2);
    MeshData& mesh = data_.meshes.emplace_back(MeshData{.name = use.node->name, .file = use.file->name()});
    SubmeshData& submesh = mesh.submeshes.emplace_back(SubmeshData{.materialThread = material,
                                                                   .positions = vertices.vectors(Vertices::Position),
                                                                   .normals = vertices.vectors(Vertices::Normal),
                                                                   .indices = decodeIndices(source.indices)});
    if (vertices.has(Vertices::Uv) || vertices.has(Vertices::LightmapUv)) {
        submesh.uvSets.push_back(vertices.uvs(Vertices::Uv));
    }
    if (vertices.has(Vertices::LightmapUv)) {
        submesh.uvSets.push_back(vertices.uvs(Vertices::LightmapUv));
    }
    return mesh;
}

} // namespace sinew::io::mdm
