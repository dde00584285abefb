#pragma once

#include "pipeline/save/context.hpp"
#include "support/byte_writer.hpp"
#include "support/json/writer.hpp"

#include <unordered_map>

namespace sinew::io::gltf::writer {

enum class Component : std::uint16_t { U8 = 5121, U16 = 5123, U32 = 5125, Float = 5126 };

/// Decides the buffer view's target, and which accessors may share a view.
enum class Use : std::uint8_t { Vertices, Indices, Keys, Other };

struct Elements {
    Use use = Use::Vertices;
    Component component = Component::Float;
    std::size_t width = 1; ///< Components in one element: 1 to 4, or 16.
};

/// An object with that name, made valid UTF-8, or an empty one.
JsonValue named(std::string_view name);

/// The glTF being written. Node n is bone n.
class Document {
public:
    Document(SaveContext& saving, bool glb);

    /// Appends to one of the top-level arrays, and returns the index.
    std::size_t add(const char* array, JsonValue item);
    void useExtension(const char* name) { extensions_.insert(name); }
    void requireExtension(const char* name);

    std::size_t addView(std::span<const std::byte> bytes, Use use);
    /// Equal data gets the same accessor. `accessor` may bring further properties.
    std::size_t addAccessor(const ByteWriter& data, const Elements& elements, JsonValue accessor = {});
    std::size_t addFloats(std::span<const float> values, std::size_t width, Use use, JsonValue accessor = {});

    /// An object with the part's name and extras. `kind` is for a warning.
    template <typename Part>
    JsonValue describe(const Part& part, std::string_view kind) {
        JsonValue item = named(part.name);
        addExtras(item, part.extras, kind, part.name);
        return item;
    }
    /// Text that is not JSON becomes a string.
    void addExtras(JsonValue& owner, std::string_view extras, std::string_view kind, std::string_view name);

    void addBones();
    /// A node that sits exactly on a bone, or in model space for -1.
    std::size_t addNodeOn(std::int32_t bone, JsonValue node);
    /// The node that stands for model space, above all the bones. It is written only if something asks for it.
    std::size_t modelNode();
    /// A node outside the hierarchy, as a skinned mesh's should be.
    std::size_t addTopNode(JsonValue node);

    /// Completes the scene and the buffer, whose `uri` is empty in a .glb, and returns the text.
    std::string finish(const std::string& uri);

    SaveContext& context;
    ModelData model; ///< With the winding that glTF expects.
    const bool binary;
    JsonValue json;
    ByteWriter buffer;

private:
    struct Stored {
        std::size_t accessor = 0;
        std::size_t offset = 0;
        std::string description;
        Use use = Use::Other;
    };

    std::set<std::string> extensions_;
    std::set<std::string> requiredExtensions_;
    std::unordered_multimap<std::size_t, Stored> stored_; ///< By the hash of the bytes.
    std::size_t lastView_ = 0;
    std::size_t lastViewStart_ = 0;
    bool lastViewHasKeys_ = false;
    std::optional<std::size_t> modelNode_;
    std::vector<std::size_t> roots_;
    std::vector<std::size_t> topNodes_;
};

/// Percent-encoded.
std::string toUri(std::string_view fileName);

template <typename T>
std::span<const float> floatsOf(const std::vector<T>& values) {
    return {reinterpret_cast<const float*>(values.data()), std::span{values}.size_bytes() / sizeof(float)};
}

/// Finds each mesh its node. A bone's own node serves where it can, so that converting a file again adds no nodes.
class MeshPlacer {
public:
    explicit MeshPlacer(Document& document);

    /// Adds the glTF mesh, and returns its node.
    std::size_t place(const MeshData& source, JsonValue mesh, std::optional<std::size_t> skin);

private:
    /// -1 if none suits.
    std::int32_t takeBone(const MeshData& mesh, bool skinned);

    Document& document_;
    std::vector<std::size_t> below_; ///< By bone: its children and rigid meshes.
    std::vector<bool> taken_;
    std::multimap<std::string_view, std::int32_t> bare_; ///< By name, the bones that a skinned mesh may take.
};

/// A node whose mesh has morph targets.
struct MorphedNode {
    std::size_t node = 0;
    std::vector<std::uint32_t> morphs; ///< The model's morph for each target.
};

/// The material sets from this one on are variants. A first set called "default" is not: the reader makes it up.
std::size_t firstVariant(const ModelData& model);

/// Material n is the model's. Returns how many UV sets each needs.
std::vector<std::size_t> writeMaterials(Document& document);
std::vector<MorphedNode> writeMeshes(Document& document, std::span<const std::size_t> uvSetsNeeded);
void writeAnimations(Document& document, std::span<const MorphedNode> morphedNodes);

} // namespace sinew::io::gltf::writer
