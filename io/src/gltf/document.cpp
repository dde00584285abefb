#include "document.hpp"

#include "byte_reader.hpp"
#include "draco.hpp"
#include "text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace sinew::io::gltf::reading {
namespace {

constexpr std::string_view meshoptExtension = "EXT_meshopt_compression";

void checkVersion(const Json& asset) {
    if (!asset) {
        asset.reject("is missing, so this JSON is not glTF");
    }
    const Json version = asset["version"];
    if (!version.text().starts_with("2.") && version.text() != "2") {
        version.refuse(ErrorCode::Unsupported,
                       fmt::format("is \"{}\", but only glTF 2 can be read", excerpt(version.text())));
    }
    if (const Json least = asset["minVersion"]; least.text("2.0") != "2.0") {
        least.refuse(ErrorCode::Unsupported,
                     fmt::format("is \"{}\", but this reader knows glTF 2.0", excerpt(least.text())));
    }
}

bool isSupported(std::string_view extension) {
    // Images are passed on without being decoded, so any kind will do.
    constexpr std::array<std::string_view, 11> supported{meshoptExtension,
                                                         "KHR_mesh_quantization",
                                                         "KHR_materials_unlit",
                                                         "KHR_materials_variants",
                                                         "KHR_materials_emissive_strength",
                                                         "KHR_materials_pbrSpecularGlossiness",
                                                         "KHR_texture_transform",
                                                         "KHR_texture_basisu",
                                                         "EXT_texture_webp",
                                                         "EXT_texture_avif",
                                                         "MSFT_texture_dds"};
    return std::find(supported.begin(), supported.end(), extension) != supported.end() ||
           (extension == dracoExtension && hasDraco());
}

void checkExtensions(const Json& required, const Json& used) {
    std::set<std::string> reported;
    for (const Json entry : required) {
        const std::string name = excerpt(entry.text());
        if (isSupported(name)) {
            continue;
        }
        if (name.starts_with("KHR_materials_") || name == "KHR_lights_punctual") {
            entry.warn("{} is ignored; it changes only the shading", name);
            reported.insert(name);
        } else {
            entry.refuse(ErrorCode::Unsupported,
                         fmt::format("the file needs {}, which {}", name,
                                     name == dracoExtension ? "this build lacks; build sinew with Draco installed"
                                                            : "is not supported"));
        }
    }
    for (const Json entry : used) {
        if (const std::string name = excerpt(entry.text("")); !isSupported(name) && reported.insert(name).second) {
            entry.warn("{} is ignored", name);
        }
    }
}

void checkRange(const Json& object, const Json& buffers) {
    const Json buffer = object["buffer"].itemOf(buffers);
    const std::uint64_t end = object["byteOffset"].natural(0) + object["byteLength"].natural();
    if (end > buffer["byteLength"].natural()) {
        object.reject("ends at byte {}, but {} has {} bytes", end, buffer.path(), buffer["byteLength"].natural());
    }
}

} // namespace

Document::Document(const SourceFile& file, LoadContext& context)
    : file_(file), context_(context), chunks_(chunksOf(file)), tree_(file.name, chunks_.json, context) {
    checkVersion((*this)["asset"]);
    checkExtensions((*this)["extensionsRequired"], (*this)["extensionsUsed"]);
    const Json buffers = (*this)["buffers"];
    const Json views = (*this)["bufferViews"];
    for (const Json item : views) {
        checkRange(item, buffers);
        if (const Json stride = item["byteStride"]; stride.natural(0) % 4 != 0) {
            stride.warn("is {}, but should be a multiple of 4", stride.natural());
        }
    }
    buffers_.resize(buffers.size());
    views_.resize(views.size());
}

Document::Chunks Document::chunksOf(const SourceFile& file) {
    constexpr std::uint32_t glbMagic = 0x46546C67;
    constexpr std::uint32_t jsonChunk = 0x4E4F534A;
    constexpr std::uint32_t binaryChunk = 0x004E4942;
    ByteReader reader{file.name, file.bytes};
    if (reader.left() < 4 || reader.u32("the magic number") != glbMagic) {
        return {.json = file.bytes};
    }
    if (const std::uint32_t version = reader.u32("the version"); version != 2) {
        fail(ErrorCode::Unsupported, "{}: byte 4: the GLB version is {}, but only 2 can be read", file.name, version);
    }
    const std::size_t length = reader.u32("the length");
    if (length > file.bytes.size()) {
        reader.reject("the header promises {} bytes, but there are {}; the file may be truncated", length,
                      file.bytes.size());
    }
    const std::uint32_t jsonSize = reader.u32("the JSON chunk's length");
    if (reader.u32("the JSON chunk's type") != jsonChunk) {
        reader.reject("the first chunk is not JSON");
    }
    Chunks chunks{.json = reader.bytes(jsonSize, "the JSON chunk")};
    while (!chunks.binary && reader.offset() + 8 <= length) {
        const std::uint32_t size = reader.u32("a chunk's length");
        const std::uint32_t type = reader.u32("a chunk's type");
        const Bytes content = reader.bytes(size, "a chunk");
        if (type == binaryChunk) {
            chunks.binary = content;
        }
    }
    return chunks;
}

Bytes Document::view(std::uint32_t index) {
    std::optional<Bytes>& bytes = views_[index];
    if (!bytes) {
        const Json item = (*this)["bufferViews"].at(index);
        if (const Json packed = item.extension(meshoptExtension)) {
            checkRange(packed, (*this)["buffers"]);
            bytes = decoded_.emplace_back(decodeMeshopt(packed, range(packed), item["byteLength"].natural(), *this));
        } else {
            bytes = range(item);
        }
    }
    return *bytes;
}

Bytes Document::range(const Json& object) {
    const Json buffers = (*this)["buffers"];
    const std::uint32_t index = object["buffer"].indexIn(buffers);
    std::optional<Bytes>& bytes = buffers_[index];
    if (!bytes) {
        bytes = fetch(index);
        if (const Json length = buffers.at(index)["byteLength"]; length.natural() > bytes->size()) {
            length.reject("is {}, but the data has {} bytes; it may be truncated", length.natural(), bytes->size());
        }
    }
    return bytes->subspan(object["byteOffset"].natural(0), object["byteLength"].natural());
}

Bytes Document::fetch(std::uint32_t buffer) {
    const Json uri = (*this)["buffers"].at(buffer)["uri"];
    if (!uri) {
        if (buffer != 0 || !chunks_.binary) {
            uri.reject("is missing, and no binary chunk stands in for it");
        }
        return *chunks_.binary;
    }
    if (std::optional<DataUri> embedded = decodeDataUri(uri, *this)) {
        return decoded_.emplace_back(std::move(embedded->bytes));
    }
    Result<SourceFile> found = context_.find(file_, decodePercents(uri.text()));
    if (!found && found.error().code == ErrorCode::NotFound) {
        found = context_.find(file_, uri.text()); // some exporters do not escape a % in a file's name
    }
    if (!found) {
        uri.refuse(found.error().code, found.error().message);
    }
    const auto [entry, isNew] = externalFiles_.try_emplace(found->path);
    if (isNew) {
        context_.read(*found);
        entry->second = std::move(found->bytes);
    }
    return entry->second;
}

void Document::take(std::size_t count, std::size_t bytesEach) const {
    context_.budget().takeBytes(file_.name, count, bytesEach);
}

std::string Document::copy(std::string_view text) const {
    take(text.size(), 1);
    return std::string{text};
}

} // namespace sinew::io::gltf::reading
