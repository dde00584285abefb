#include "formats/gltf/draco.hpp"

#ifdef SINEW_HAS_DRACO

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <array>
#include <cstring>

namespace sinew::io::gltf::reading {
namespace {

/// The decoder allocates by the counts at the head of its stream, so they are held against the limits first.
void takeClaimedSize(draco::DecoderBuffer stream, const Json& extension, const Document& document) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok()) {
        extension.reject("the data is not Draco's");
    }
    if (header.version_major != 2 || header.version_minor != 2) {
        extension.refuse(ErrorCode::Unsupported, fmt::format("the Draco stream has version {}.{}, but glTF uses 2.2",
                                                             header.version_major, header.version_minor));
    }
    stream.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    draco::GeometryMetadata metadata;
    bool whole =
        (header.flags & METADATA_FLAG_MASK) == 0 || draco::MetadataDecoder{}.DecodeGeometryMetadata(&stream, &metadata);
    std::uint32_t vertices = 0;
    std::uint32_t faces = 0;
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
        std::uint8_t traversal = 0;
        whole = whole && stream.Decode(&traversal) && draco::DecodeVarint(&vertices, &stream) &&
                draco::DecodeVarint(&faces, &stream);
    } else {
        whole = whole && draco::DecodeVarint(&faces, &stream) && draco::DecodeVarint(&vertices, &stream);
    }
    if (!whole) {
        extension.reject("the Draco data is truncated");
    }
    Budget& budget = document.context().budget();
    budget.takeVertices(extension.place(), vertices);
    budget.returnVertices(vertices); // the primitive takes the true number
    constexpr std::size_t workingBytesEach = 48;
    document.take(vertices, workingBytesEach);
    document.take(faces, workingBytesEach);
}

template <typename T>
bool copyValues(const draco::PointAttribute& attribute, std::uint32_t points, std::byte* out) {
    std::array<T, 16> value{};
    const std::size_t size = attribute.num_components() * sizeof(T);
    for (std::uint32_t point = 0; point < points; ++point) {
        const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex{point});
        if (index.value() >= attribute.size() || !attribute.ConvertValue(index, value.data())) {
            return false;
        }
        std::memcpy(out + point * size, value.data(), size);
    }
    return true;
}

bool copyValues(Component type, const draco::PointAttribute& attribute, std::uint32_t points, std::byte* out) {
    switch (type) {
    case Component::I8:
        return copyValues<std::int8_t>(attribute, points, out);
    case Component::U8:
        return copyValues<std::uint8_t>(attribute, points, out);
    case Component::I16:
        return copyValues<std::int16_t>(attribute, points, out);
    case Component::U16:
        return copyValues<std::uint16_t>(attribute, points, out);
    case Component::U32:
        return copyValues<std::uint32_t>(attribute, points, out);
    case Component::F32:
        return copyValues<float>(attribute, points, out);
    }
    return false;
}

class DecodedMesh final : public DracoMesh {
public:
    DecodedMesh(std::unique_ptr<draco::Mesh> mesh, const Document& document)
        : mesh_(std::move(mesh)), document_(document) {}

    [[nodiscard]] std::vector<std::uint32_t> indices() const override {
        std::vector<std::uint32_t> corners;
        for (draco::FaceIndex face{0}; face < mesh_->num_faces(); ++face) {
            for (const draco::PointIndex& point : mesh_->face(face)) {
                corners.push_back(point.value());
            }
        }
        return corners;
    }

    [[nodiscard]] Accessor attribute(const Json& id, const Accessor& declared) override {
        const draco::PointAttribute* found = mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.natural()));
        if (found == nullptr || found->num_components() != declared.width()) {
            id.reject("the Draco data has no attribute {} of {} components", id.natural(), declared.width());
        }
        document_.take(mesh_->num_points(), declared.elementSize());
        std::vector<std::byte>& bytes = attributes_.emplace_back(mesh_->num_points() * declared.elementSize());
        if (!copyValues(declared.component(), *found, mesh_->num_points(), bytes.data())) {
            id.reject("the Draco attribute does not fit {}", declared.json().path());
        }
        return declared.over(bytes);
    }

private:
    std::unique_ptr<draco::Mesh> mesh_;
    const Document& document_;
    std::vector<std::vector<std::byte>> attributes_;
};

} // namespace

bool hasDraco() {
    return true;
}

std::unique_ptr<DracoMesh> decodeDraco(const Json& extension, Document& document) {
    const Bytes bytes = document.view(extension["bufferView"].indexIn(document["bufferViews"]));
    draco::DecoderBuffer stream;
    stream.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    takeClaimedSize(stream, extension, document);
    auto mesh = draco::Decoder{}.DecodeMeshFromBuffer(&stream);
    if (!mesh.ok()) {
        extension.reject("the Draco data is damaged: {}", mesh.status().error_msg_string());
    }
    return std::make_unique<DecodedMesh>(std::move(mesh).value(), document);
}

} // namespace sinew::io::gltf::reading

#else

namespace sinew::io::gltf::reading {

bool hasDraco() {
    return false;
}

std::unique_ptr<DracoMesh> decodeDraco(const Json& /*extension*/, Document& /*document*/) {
    return nullptr;
}

} // namespace sinew::io::gltf::reading

#endif
