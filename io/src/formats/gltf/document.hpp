#pragma once

#include "pipeline/load_context.hpp"
#include "support/json/reader.hpp"

#include <map>
#include <optional>

namespace sinew::io::gltf::reading {

using Bytes = std::span<const std::byte>;

/// A .gltf or .glb file of a version, and with required extensions, that can be read.
/// Buffers are fetched and decompressed when they are first needed.
class Document {
public:
    /// Both must outlive the document.
    Document(const SourceFile& file, LoadContext& context);

    [[nodiscard]] Json operator[](std::string_view key) const { return tree_.root()[key]; }
    [[nodiscard]] const SourceFile& file() const { return file_; }
    [[nodiscard]] LoadContext& context() const { return context_; }

    /// Exactly the view's `byteLength` bytes, valid as long as the document.
    Bytes view(std::uint32_t index);

    /// Whether bytes that view() gave come from another file, which may be any of the user's.
    [[nodiscard]] bool isExternal(std::uint32_t view) const;

    /// Counts memory against Limits::maxDataBytes. Call it before allocating.
    void take(std::size_t count, std::size_t bytesEach) const;

    /// Gives back what take() counted for data of which little was kept, such as a morph's zeros. Only as much is
    /// refunded as the buffers justify, so that a small file cannot have the same bytes read without end.
    void refund(std::size_t bytes);

    /// The file that a URI names, not read yet. Its `reference` is the spelling that found it, or else the right one.
    struct Found {
        Result<SourceFile> file;
        std::string reference;
    };
    [[nodiscard]] Found find(const Json& uri, decltype(&LoadContext::find) search) const;

    /// The `extras` of an object, as text.
    [[nodiscard]] std::string extrasOf(const Json& owner) const { return copy(owner["extras"].toText()); }

    /// Call it last: it warns of all that the file holds and nothing has read.
    void warnOfUnread() const;

    /// A copy of a string, counted like any other data because a file can use it many times.
    [[nodiscard]] std::string copy(std::string_view text) const;

private:
    struct Chunks {
        Bytes json;
        std::optional<Bytes> binary;
    };

    static Chunks chunksOf(const SourceFile& file);
    /// The part of a buffer that an object's `buffer`, `byteOffset` and `byteLength` name.
    Bytes range(const Json& object);
    Bytes fetch(std::uint32_t buffer);

    const SourceFile& file_;
    LoadContext& context_;
    Chunks chunks_;
    JsonTree tree_;
    std::set<std::string> ignoredExtensions_;
    std::vector<std::optional<Bytes>> buffers_;
    std::vector<std::optional<Bytes>> views_;
    std::vector<std::vector<std::byte>> decoded_;
    std::map<std::string, std::vector<std::byte>> externalFiles_; ///< By path, as many buffers can name one.
    std::set<std::uint32_t> externalBuffers_;
    std::size_t heldBytes_ = 0; ///< Of the file, its buffers and its decompressed views.
    std::uint64_t refundedBytes_ = 0;
};

struct DataUri {
    std::string mimeType;
    std::vector<std::byte> bytes;
};

/// Nothing if the URI has another scheme, or none.
std::optional<DataUri> decodeDataUri(const Json& uri);

/// Whether meshoptimizer is new enough for what KHR_meshopt_compression adds to EXT_meshopt_compression: a denser
/// coding of vertices, and a filter for colours.
bool hasKhrMeshopt();

/// The `length` bytes of a view, from its object of either extension and the bytes that this names.
std::vector<std::byte> decodeMeshopt(const Json& extension, Bytes compressed, std::size_t length,
                                     const Document& document);

} // namespace sinew::io::gltf::reading
