#pragma once

#include "formats/gltf/accessor.hpp"

#include <memory>

namespace sinew::io::gltf::reading {

inline constexpr std::string_view dracoExtension = "KHR_draco_mesh_compression";

/// Whether this build has the decoder.
bool hasDraco();

/// A decompressed primitive.
class DracoMesh {
public:
    virtual ~DracoMesh() = default;

    [[nodiscard]] virtual std::vector<std::uint32_t> indices() const = 0;

    /// The attribute that `id` names, in the type that `declared` has. Valid as long as the mesh.
    [[nodiscard]] virtual Accessor attribute(const Json& id, const Accessor& declared) = 0;
};

/// Decodes the data that a primitive's extension object names. Null if this build has no decoder.
std::unique_ptr<DracoMesh> decodeDraco(const Json& extension, Document& document);

} // namespace sinew::io::gltf::reading
