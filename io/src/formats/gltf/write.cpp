#include "formats/gltf/write.hpp"

#include "formats/gltf/format.hpp"
#include "formats/gltf/winding.hpp"
#include "support/json/reader.hpp"
#include "support/json/syntax.hpp"
#include "support/text.hpp"

#include <sinew/core/model_editing.hpp>

#include <algorithm>
#include <array>
#include <numbers>

namespace sinew::io::gltf {
namespace writer {
namespace {

std::size_t sizeOf(Component component) {
    return component == Component::U8 ? 1 : (component == Component::U16 ? 2 : 4);
}

JsonValue toNode(const BoneData& bone, JsonValue node) {
    if (bone.rest.translation != Vector3::Zero()) {
        node["translation"] = JsonValue::array(bone.rest.translation);
    }
    const Vector4 rotation = bone.rest.rotation.coeffs().cast<double>().normalized().cast<float>();
    if (rotation != Vector4::UnitW()) {
        node["rotation"] = JsonValue::array(rotation);
    }
    if (bone.rest.scale != Vector3::Ones()) {
        node["scale"] = JsonValue::array(bone.rest.scale);
    }
    return node;
}

/// The joints of a skin need a common root.
bool hasSkinWithoutRoot(const ModelData& model) {
    std::vector<std::uint32_t> roots(model.bones.size());
    for (const std::uint32_t bone : parentsFirst(model.bones)) {
        roots[bone] = model.bones[bone].parent < 0 ? bone : roots[model.bones[bone].parent];
    }
    const auto isApart = [&](const SkinData& skin, std::uint32_t bone) {
        return !skin.joints.empty() && roots[bone] != roots[skin.joints.front().bone];
    };
    for (const SkinData& skin : model.skins) {
        if (std::ranges::any_of(skin.joints, [&](const JointData& joint) { return isApart(skin, joint.bone); })) {
            return true;
        }
    }
    // A mesh's bone becomes a joint for the vertices without influences.
    return std::ranges::any_of(model.meshes, [&](const MeshData& mesh) {
        return mesh.skin >= 0 && mesh.bone >= 0 && isApart(model.skins[mesh.skin], mesh.bone);
    });
}

void writeContents(Document& document) {
    document.addBones();
    const std::vector<std::size_t> uvSetsNeeded = writeMaterials(document);
    writeAnimations(document, writeMeshes(document, uvSetsNeeded));
}

} // namespace

JsonValue named(std::string_view name) {
    return name.empty() ? JsonValue{} : JsonValue{{"name", name}};
}

std::string toUri(std::string_view fileName) {
    std::string uri;
    for (const char c : fileName) {
        const bool plain = isAsciiAlphanumeric(c) || c == '-' || c == '_' || c == '.';
        uri += plain ? std::string{c} : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

Document::Document(SaveContext& saving, bool glb) : context(saving), model(saving.model()), binary(glb) {
    for (MeshData& mesh : model.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            // These go first, as they would keep vertices from being split for their tangents.
            if (!submesh.springs.empty()) {
                context.warn("glTF cannot hold springs; cloth is written as plain geometry", "mesh", mesh.name);
            }
            if (!submesh.collapses.empty() || !submesh.lodIndices.empty()) {
                context.warn("glTF cannot hold levels of detail; only the finest is written", "mesh", mesh.name);
            }
            submesh.springs.clear();
            submesh.clothWeights.clear();
            submesh.collapses.clear();
            submesh.lodIndices.clear();
        }
    }
    orFail(generateTangents(model, context.options().limits));
    reverseMirroredTriangles(model);
    for (MeshData& mesh : model.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            // Without normals, glTF is shaded flat.
            if (submesh.normals.empty() && !submesh.flatShaded) {
                orFail(generateNormals(submesh, context.options().limits));
            }
        }
    }
}

std::size_t Document::add(const char* array, JsonValue item) {
    return json[array].append(std::move(item));
}

void Document::addExtras(JsonValue& owner, std::string_view extras, std::string_view kind, std::string_view name) {
    if (extras.empty()) {
        return;
    }
    if (isJson(extras)) {
        owner["extras"] = JsonValue::verbatim(std::string{extras});
    } else {
        owner["extras"] = extras;
        context.warn("its extras are not JSON, and are written as one string", kind, name);
    }
}

void Document::requireExtension(const char* name) {
    useExtension(name);
    requiredExtensions_.insert(name);
}

std::size_t Document::addView(std::span<const std::byte> bytes, Use use) {
    const std::size_t offset = buffer.bytes.size();
    buffer.append(bytes);
    buffer.padTo(4);
    if (std::exchange(lastViewHasKeys_, use == Use::Keys) && use == Use::Keys) {
        json["bufferViews"].at(lastView_)["byteLength"] = offset + bytes.size() - lastViewStart_;
        return lastView_;
    }
    JsonValue view{{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}};
    if (use == Use::Vertices || use == Use::Indices) {
        view["target"] = use == Use::Vertices ? 34962 : 34963;
    }
    lastViewStart_ = offset;
    return lastView_ = add("bufferViews", std::move(view));
}

std::size_t Document::addAccessor(const ByteWriter& data, const Elements& elements, JsonValue accessor) {
    const std::vector<std::byte>& bytes = data.bytes;
    accessor["componentType"] = static_cast<int>(elements.component);
    accessor["type"] =
        elements.width == 1 ? "SCALAR" : (elements.width == 16 ? "MAT4" : fmt::format("VEC{}", elements.width));
    accessor["count"] = bytes.size() / (elements.width * sizeOf(elements.component));
    std::string description = accessor.toText();
    const std::size_t hash = std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    for (auto [entry, end] = stored_.equal_range(hash); entry != end; ++entry) {
        const Stored& known = entry->second;
        if (known.use == elements.use && known.description == description &&
            std::equal(bytes.begin(), bytes.end(), &buffer.bytes[known.offset])) {
            return known.accessor;
        }
    }
    Stored stored{.offset = buffer.bytes.size(), .description = std::move(description), .use = elements.use};
    const std::size_t view = addView(bytes, elements.use);
    accessor["bufferView"] = view;
    if (const std::size_t within = stored.offset - lastViewStart_) {
        accessor["byteOffset"] = within;
    }
    stored.accessor = add("accessors", std::move(accessor));
    return stored_.emplace(hash, std::move(stored))->second.accessor;
}

std::size_t Document::addFloats(std::span<const float> values, std::size_t width, Use use, JsonValue accessor) {
    ByteWriter data;
    data.floats(values);
    return addAccessor(data, {use, Component::Float, width}, std::move(accessor));
}

void Document::addBones() {
    for (const BoneData& bone : model.bones) {
        add("nodes", toNode(bone, describe(bone, "bone")));
    }
    for (std::size_t bone = 0; bone < model.bones.size(); ++bone) {
        if (model.bones[bone].parent < 0) {
            roots_.push_back(bone);
        } else {
            json["nodes"].at(model.bones[bone].parent)["children"].append(bone);
        }
    }
}

std::size_t Document::addNodeOn(std::int32_t bone, JsonValue node) {
    const std::size_t index = add("nodes", std::move(node));
    if (bone < 0) {
        roots_.push_back(index);
    } else {
        json["nodes"].at(bone)["children"].append(index);
    }
    return index;
}

std::size_t Document::modelNode() {
    if (!modelNode_) {
        // Players that bind by name must not take it for a bone.
        UniqueNames names;
        for (const BoneData& bone : model.bones) {
            names.take(bone.name);
        }
        JsonValue node = named(names.take("model"));
        if (context.up() == UpAxis::Z) {
            constexpr float half = std::numbers::sqrt2_v<float> / 2.0F;
            node["rotation"] = JsonValue::array(std::array{-half, 0.0F, 0.0F, half});
        }
        modelNode_ = addTopNode(std::move(node));
    }
    return *modelNode_;
}

std::size_t Document::addTopNode(JsonValue node) {
    return topNodes_.emplace_back(add("nodes", std::move(node)));
}

std::string Document::finish(const std::string& uri) {
    const bool joined = modelNode_ || context.up() == UpAxis::Z || hasSkinWithoutRoot(model);
    if (joined && !roots_.empty()) {
        const std::size_t root = modelNode();
        json["nodes"].at(root)["children"] = JsonValue::array(roots_);
    } else {
        topNodes_.insert(topNodes_.begin(), roots_.begin(), roots_.end());
    }
    json["asset"] = {{"version", "2.0"}, {"generator", "sinew"}};
    if (!model.copyright.empty()) {
        json["asset"]["copyright"] = model.copyright;
    }
    addExtras(json["asset"], model.extras, "model", model.name);
    JsonValue scene = named(model.name);
    if (!topNodes_.empty()) {
        scene["nodes"] = JsonValue::array(topNodes_);
    }
    json["scene"] = add("scenes", std::move(scene));
    if (!extensions_.empty()) {
        json["extensionsUsed"] = JsonValue::array(extensions_);
    }
    if (!requiredExtensions_.empty()) {
        json["extensionsRequired"] = JsonValue::array(requiredExtensions_);
    }
    if (!buffer.bytes.empty()) {
        JsonValue entry{{"byteLength", buffer.bytes.size()}};
        if (!uri.empty()) {
            entry["uri"] = uri;
        }
        add("buffers", std::move(entry));
    }
    return binary ? json.toText() : json.toText(true) + '\n';
}

} // namespace writer

namespace {

std::vector<std::byte> writeGlb(SaveContext& context) {
    writer::Document document{context, true};
    writer::writeContents(document);
    ByteWriter text;
    text.append(document.finish({}));
    text.padTo(4, std::byte{' '});
    const std::vector<std::byte>& data = document.buffer.bytes;
    const std::uint64_t size = std::uint64_t{20} + text.bytes.size() + (data.empty() ? 0 : 8 + data.size());
    if (size > UINT32_MAX) {
        fail(ErrorCode::LimitExceeded, "{}: {} bytes are more than a .glb can hold; write a .gltf", context.name(),
             size);
    }
    ByteWriter file;
    file.append("glTF");
    file.u32(2);
    file.u32(size);
    file.u32(text.bytes.size());
    file.append("JSON");
    file.append(text.bytes);
    if (!data.empty()) {
        file.u32(data.size());
        file.append(std::string_view{"BIN\0", 4});
        file.append(data);
    }
    return std::move(file.bytes);
}

std::vector<std::byte> writeGltf(SaveContext& context) {
    writer::Document document{context, false};
    writer::writeContents(document);
    const std::vector<std::byte>& data = document.buffer.bytes;
    ByteWriter file;
    file.append(document.finish(data.empty() ? "" : writer::toUri(context.addFile({}, ".bin", data))));
    return std::move(file.bytes);
}

} // namespace

std::vector<std::byte> write(SaveContext& context) {
    return sameWord(pathToUtf8(context.file().extension()), ".glb") ? writeGlb(context) : writeGltf(context);
}

SideFileList sideFilesOf(const SourceFile& file, const Limits& limits) {
    WarningLog ignored;
    const JsonTree tree{file.name, file.bytes, limits, ignored};
    SideFileList files;
    // What another program's file refers to are an artist's originals.
    if (tree.root()["asset"]["generator"].text("").starts_with("sinew")) {
        for (const std::string_view list : {"buffers", "images"}) {
            for (const Json item : tree.root()[list]) {
                files.try_emplace(decodePercents(item["uri"].text("")));
            }
        }
    }
    return files;
}

} // namespace sinew::io::gltf
