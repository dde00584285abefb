#include "formats/gltf/document.hpp"

#include "formats/gltf/draco.hpp"
#include "support/byte_reader.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace sinew::io::gltf::reading {
namespace {

constexpr std::string_view extMeshopt = "EXT_meshopt_compression";
constexpr std::string_view khrMeshopt = "KHR_meshopt_compression";

/// A view's compression, if this build can undo it. Where it cannot, a file that does not require it has plain data
/// too.
Json compressionOf(const Json& view) {
    return hasKhrMeshopt() && view.extension(khrMeshopt) ? view.extension(khrMeshopt) : view.extension(extMeshopt);
}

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
    constexpr std::array<std::string_view, 13> supported{extMeshopt,
                                                         "KHR_animation_pointer",
                                                         "KHR_node_visibility",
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
           (extension == dracoExtension && hasDraco()) || (extension == khrMeshopt && hasKhrMeshopt());
}

std::string_view whyUnsupported(std::string_view extension) {
    if (extension == dracoExtension) {
        return "this build lacks; build sinew with Draco installed";
    }
    if (extension == khrMeshopt) {
        return "this build lacks; build sinew with meshoptimizer 1.0 or later, or pack the file with `gltfpack -ce "
               "ext`";
    }
    return "is not supported";
}

/// Returns those that it warned of.
std::set<std::string> checkExtensions(const Json& required, const Json& used) {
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
                         fmt::format("the file needs {}, which {}", name, whyUnsupported(name)));
        }
    }
    for (const Json entry : used) {
        if (const std::string name = excerpt(entry.text("")); !isSupported(name) && reported.insert(name).second) {
            entry.warn("{} is ignored", name);
        }
    }
    return reported;
}

/// Any bytes pass for a buffer, so a model could have a private file copied by naming it as one.
bool hasBufferEnding(std::string_view path) {
    const std::string ending = pathToUtf8(pathFromUtf8(path).extension());
    return sameWord(ending, ".bin") || sameWord(ending, ".glbin") || sameWord(ending, ".glbuf");
}

/// Both are canonical. Nothing on the way may start with a dot.
bool liesOpenlyUnder(std::string_view path, const std::string& folder) {
    const std::string start = folder.empty() ? "" : joinPath(folder, "");
    return path.starts_with(start) && !path.substr(start.size()).starts_with('/') &&
           std::ranges::none_of(splitPath(path.substr(start.size())),
                                [](std::string_view name) { return name.starts_with('.'); });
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
    : file_(file), context_(context), chunks_(chunksOf(file)),
      tree_(file.name, chunks_.json, context.budget().limits(), context, RepeatedKeys::Warn),
      heldBytes_(file.bytes.size()) {
    checkVersion((*this)["asset"]);
    ignoredExtensions_ = checkExtensions((*this)["extensionsRequired"], (*this)["extensionsUsed"]);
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
        if (const Json packed = compressionOf(item)) {
            checkRange(packed, (*this)["buffers"]);
            bytes = decoded_.emplace_back(decodeMeshopt(packed, range(packed), item["byteLength"].extent(), *this));
            heldBytes_ += bytes->size();
        } else {
            bytes = range(item);
        }
    }
    return *bytes;
}

bool Document::isExternal(std::uint32_t view) const {
    const Json item = (*this)["bufferViews"].at(view);
    const Json packed = compressionOf(item);
    return externalBuffers_.contains((packed ? packed : item)["buffer"].indexIn((*this)["buffers"]));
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
    return bytes->subspan(object["byteOffset"].extent(0), object["byteLength"].extent());
}

Bytes Document::fetch(std::uint32_t buffer) {
    const Json uri = (*this)["buffers"].at(buffer)["uri"];
    if (!uri) {
        if (buffer != 0 || !chunks_.binary) {
            uri.reject("is missing, and no binary chunk stands in for it");
        }
        return *chunks_.binary;
    }
    if (std::optional<DataUri> embedded = decodeDataUri(uri)) {
        return decoded_.emplace_back(std::move(embedded->bytes));
    }
    Result<SourceFile> found = find(uri, &LoadContext::find).file;
    if (!found) {
        uri.refuse(found.error().code, found.error().message);
    }
    const bool namedAsBuffer = hasBufferEnding(found->path);
    const bool liesWithModel = liesOpenlyUnder(found->path, context_.canonical(folderOf(file_.path)));
    if (!namedAsBuffer && !liesWithModel) {
        uri.reject("\"{}\" is hidden or outside the model's folder, where a buffer must be a .bin file",
                   excerpt(uri.text()));
    }
    externalBuffers_.insert(buffer);
    const auto [entry, isNew] = externalFiles_.try_emplace(found->path);
    if (isNew) {
        context_.read(*found);
        entry->second = std::move(found->bytes);
        heldBytes_ += entry->second.size();
    }
    if (const Json length = (*this)["buffers"].at(buffer)["byteLength"];
        !(namedAsBuffer && liesWithModel) && entry->second.size() > length.natural() + 3) {
        length.reject("is not the size of \"{}\", which is no .bin file in the model's folder either; if it is a "
                      "buffer, make it one",
                      excerpt(uri.text()));
    }
    return entry->second;
}

Document::Found Document::find(const Json& uri, decltype(&LoadContext::find) search) const {
    const std::string_view text = uri.text();
    const std::string proper = decodePercents(text.substr(0, text.find_first_of("?#")));
    Found found{(context_.*search)(file_, proper), proper};
    // Some exporters do not escape a %, # or ? in a file's name.
    for (const std::string& spelling : {decodePercents(text), std::string{text}}) {
        if (!found.file && found.file.error().code == ErrorCode::NotFound && spelling != proper) {
            if (Result<SourceFile> file = (context_.*search)(file_, spelling)) {
                return {std::move(file), spelling};
            }
        }
    }
    return found;
}

void Document::refund(std::size_t bytes) {
    // Quantised numbers grow to four times their size, and a mesh may be read for several nodes.
    constexpr std::size_t mostPerByte = 16;
    if ((refundedBytes_ + bytes) / mostPerByte <= heldBytes_) {
        refundedBytes_ += bytes;
        context_.budget().returnBytes(bytes);
    }
}

void Document::warnOfUnread() const {
    // These say how the data is stored, which another file does in its own way.
    (*this)["asset"]["generator"].markHandled();
    const auto ignoreInEach = [&](std::string_view list, std::initializer_list<std::string_view> keys) {
        for (const Json item : (*this)[list]) {
            for (const std::string_view key : item.isObject() ? keys : decltype(keys){}) {
                item[key].markHandled();
            }
        }
    };
    ignoreInEach("accessors", {"name", "min", "max", "sparse"});
    ignoreInEach("bufferViews", {"name", "target", "extensions"});
    ignoreInEach("buffers", {"name", "uri", "byteLength", "extensions", "type", "mimeType"});
    ignoreInEach("samplers", {"name"});
    ignoreInEach("textures", {"name"});
    ignoreInEach("skins", {"skeleton"});
    for (const std::string_view list : {"meshes", "skins", "textures", "samplers"}) {
        (*this)[list].markUnreferencedItems();
    }
    tree_.warnOfUnread(ignoredExtensions_);
}

void Document::take(std::size_t count, std::size_t bytesEach) const {
    context_.budget().takeBytes(file_.name, count, bytesEach);
}

std::string Document::copy(std::string_view text) const {
    take(text.size(), 1);
    return std::string{text};
}

} // namespace sinew::io::gltf::reading
