#include "formats/scene/asset_copy.hpp"
#include "formats/scene/labels.hpp"
#include "formats/scene/xml_format.hpp"
#include "pipeline/save/context.hpp"
#include "support/byte_writer.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <core/data/shipped_name.hpp>
#include <sinew/core/core_assembly.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <algorithm>

namespace sinew::io::scene_xml {
namespace {

/// Adds attributes to an element. Numbers get just the digits that read back the same.
class Attributes {
public:
    Attributes(pugi::xml_node parent, const char* name) : node_(parent.append_child(name)) { check(!node_.empty()); }

    [[nodiscard]] pugi::xml_node node() const { return node_; }

    template <typename Value>
    Attributes& value(const char* name, const Value& value, bool wanted = true) {
        if (wanted) {
            check(node_.append_attribute(name).set_value(fmt::to_string(value).c_str()));
        }
        return *this;
    }
    Attributes& text(const char* name, std::string_view text) {
        return value(name, encodePercents(text), !text.empty());
    }
    Attributes& index(const char* name, std::int64_t index) { return value(name, index, index != -1); }

    template <typename Numbers>
    Attributes& numbers(const char* name, const Numbers& numbers, bool wanted = true) {
        return value(name, fmt::join(numbers.data(), numbers.data() + numbers.size(), " "), wanted);
    }
    Attributes& points(const char* name, std::span<const Vector3> points) {
        std::vector<float> flat;
        for (const Vector3& point : points) {
            flat.insert(flat.end(), point.begin(), point.end());
        }
        return numbers(name, flat);
    }

private:
    /// This is how pugixml tells that the heap ran out.
    static void check(bool added) {
        if (!added) {
            throw std::bad_alloc{};
        }
    }

    pugi::xml_node node_;
};

struct ContentWriter {
    void operator()(const GroupNode& /*group*/) const {}
    void operator()(const RoomNode& /*room*/) const { Attributes{node, "room"}; }
    void operator()(const MeshNode& mesh) const {
        const pugi::xml_node levels =
            Attributes{node, "mesh"}.text("texture", detail::shippedTextureName(mesh.texture)).node();
        for (const LevelData& level : mesh.levels) {
            Attributes{levels, "level"}
                .value("geometry", level.geometry)
                .value("radius", level.radius, level.radius != 0.0F);
        }
    }
    void operator()(const ModelNode& model) const {
        Attributes{node, "model"}
            .value("asset", model.asset)
            .numbers("radii", model.radii, !model.radii.empty())
            .numbers("worn", model.worn.value_or(std::vector<std::uint32_t>{}), model.worn.has_value());
    }
    void operator()(const Light& light) const {
        Attributes{node, "light"}
            .value("kind", light.kind == LightKind::Point ? "point" : "directional")
            .numbers("color", light.color)
            .numbers("direction", light.direction)
            .numbers("position", light.position)
            .value("radius", light.radius);
    }
    void operator()(const Camera& camera) const {
        Attributes{node, "camera"}
            .numbers("position", camera.position)
            .numbers("orientation", camera.orientation.coeffs())
            .value("fov", camera.verticalFov)
            .value("aspect", camera.aspect)
            .value("near", camera.nearPlane)
            .value("far", camera.farPlane);
    }
    void operator()(const Dummy& dummy) const {
        Attributes{node, "dummy"}
            .value("shape", dummy.shape == DummyShape::Sphere ? "sphere" : "box")
            .numbers("min", dummy.box.min)
            .numbers("max", dummy.box.max)
            .value("radius", dummy.radius);
    }
    void operator()(const PortalNode& portal) const {
        Attributes{node, "portal"}
            .numbers("rooms", portal.rooms)
            .points("corners", portal.corners)
            .value("open", false, !portal.open);
    }
    void operator()(const GroundNode& ground) const {
        Attributes{node, "ground"}.points("positions", ground.positions).numbers("indices", ground.indices);
    }

    pugi::xml_node node;
};

void writeNode(pugi::xml_node root, const NodeData& data) {
    const pugi::xml_node node = Attributes{root, "node"}
                                    .text("name", data.name)
                                    .index("parent", data.parent)
                                    .index("bone", data.bone)
                                    .index("source", data.source)
                                    .value("visible", false, !data.visible)
                                    .numbers("matrix", data.local, data.local != Matrix3x4::Identity())
                                    .node();
    std::visit(ContentWriter{node}, data.content);
    for (const UserValue& user : data.userData) {
        Attributes element{node, "user"};
        element.text("key", user.key).value("type", std::array{"bool", "int", "number", "text"}[user.value.index()]);
        std::visit([&](const auto& value) { element.text("value", fmt::to_string(value)); }, user.value);
    }
}

/// The numbers that a scene uses of one asset, by ItemKind.
using UsedItems = std::array<std::set<std::uint32_t>, itemWords.size()>;

/// By asset, and lastly for the library.
std::vector<UsedItems> usedItemsOf(const SceneData& scene) {
    std::vector<UsedItems> used(scene.assets.size() + 1);
    for (const GeometryData& geometry : scene.geometries) {
        if (geometry.mesh >= 0) {
            (geometry.asset < 0 ? used.back() : used[geometry.asset])[toIndex(ItemKind::Mesh)].insert(geometry.mesh);
        }
    }
    for (const NodeData& node : scene.nodes) {
        if (const auto* model = std::get_if<ModelNode>(&node.content); model != nullptr && model->worn) {
            const ItemKind kind = wornKindOf(scene.assets[model->asset]);
            used[model->asset][toIndex(kind)].insert(model->worn->begin(), model->worn->end());
        }
        const auto* holder = node.parent < 0 ? nullptr : std::get_if<ModelNode>(&scene.nodes[node.parent].content);
        if (holder != nullptr && node.bone >= 0) {
            used[holder->asset][toIndex(ItemKind::Bone)].insert(node.bone);
        }
    }
    return used;
}

void writeLabels(pugi::xml_node asset, ItemKind kind, const UsedItems& used, Labels labels) {
    for (const std::uint32_t item : used[toIndex(kind)]) {
        const Label label = labels.of(item);
        Attributes{asset, "uses"}
            .value(itemWords[toIndex(kind)], item)
            .value("name", encodePercents(label.name))
            .value("rank", label.rank, label.sameNameCount > 1)
            .value("of", label.sameNameCount, label.sameNameCount > 1)
            .text("shape", label.shape)
            .value("triangles", label.triangles.value_or(0), label.triangles.has_value())
            .value("size", label.size.value_or(0.0F), label.size.has_value());
    }
}

class SceneWriter final : private pugi::xml_writer {
public:
    SceneWriter(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options)
        : scene_(scene), file_(file), options_(options),
          fileSystem_(options.fileSystem != nullptr ? *options.fileSystem : disk_), sideFiles_(file, options.limits),
          references_(fileSystem_, pathToUtf8(options.root)),
          main_(references_.given(pathToUtf8(sideFiles_.mainFile()))) {
        options_.warnings = &warnings;
        options_.up.reset();
        options_.closeLoops = false;
        // A file of an earlier save may now be an asset, which this save must not overwrite.
        for (const AssetData& asset : scene.assets) {
            for (const std::string& path : asset.files) {
                sideFiles_.reserve(baseName(path));
                sideFiles_.reserve(baseName(folderOf(path)));
            }
        }
        const bool zIsUp = options.up.value_or(scene.library.up) == UpAxis::Z;
        root_ = Attributes{document_, rootName}.value("version", version).value("up", zIsUp ? "z" : "y").node();
    }

    std::vector<OutputFile> encode() {
        const ModelData& library = scene_.library;
        const std::vector<std::string> libraryPaths = referencesTo(scene_.libraryFiles);
        const bool refersToLibrary = !libraryPaths.empty();
        if (!refersToLibrary && !(library.meshes.empty() && library.copyright.empty() && library.extras.empty())) {
            Attributes{root_, "library"}.text("path", cookBeside(library, "library"));
        }
        const std::vector<UsedItems> used = usedItemsOf(scene_);
        for (std::size_t asset = 0; asset < scene_.assets.size(); ++asset) {
            writeAsset(scene_.assets[asset], used[asset]);
        }
        if (refersToLibrary) {
            writeLabels(addAsset(AssetKind::Scene, libraryPaths), ItemKind::Mesh, used.back(), Labels{library});
        }
        for (const GeometryData& geometry : scene_.geometries) {
            const bool inLastAsset = refersToLibrary && geometry.asset < 0 && geometry.mesh >= 0;
            Attributes element{root_, "geometry"};
            element.text("name", geometry.name)
                .index("asset", inLastAsset ? std::ssize(scene_.assets) : geometry.asset)
                .index("mesh", geometry.mesh);
            if (geometry.box) {
                element.points("box", geometry.box->corners);
            }
        }
        for (const NodeData& node : scene_.nodes) {
            writeNode(root_, withPartsAsMeshes(node).value_or(node));
        }
        for (const OutputFile& part : files_) {
            Attributes{root_, "made"}
                .text("path", pathToUtf8(part.path.lexically_normal().lexically_relative(
                                  sideFiles_.pathOf(".").lexically_normal())))
                .value("fingerprint", detail::Fingerprint{}.add(part.bytes).text());
        }
        document_.save(*this, "  ", pugi::format_default, pugi::encoding_utf8);
        files_.push_back({file_, std::move(text_.bytes)});
        checkLoadsAgain(files_, options_, warnings);
        return std::move(files_);
    }

    Warnings warnings;

private:
    void write(const void* data, std::size_t size) override {
        text_.append(std::span{static_cast<const std::byte*>(data), size});
    }

    template <typename Model>
    std::string cookBeside(const Model& model, std::string_view role) {
        std::string name = sideFiles_.take(fmt::format("{}-{}", sideFiles_.stem(), role), ".sinew");
        for (OutputFile& file : orFail(encodeModel(model, sideFiles_.pathOf(name), options_))) {
            files_.push_back(std::move(file));
        }
        return name;
    }

    /// Empty unless a load would follow them all. A path that leaves the root also tells of this machine's folders.
    std::vector<std::string> referencesTo(std::span<const std::string> paths) {
        const std::filesystem::path folder = pathFromUtf8(fileSystem_.canonical(folderOf(main_.path)));
        std::vector<std::string> references;
        for (const std::string& path : paths) {
            references.push_back(pathToUtf8(pathFromUtf8(fileSystem_.canonical(path)).lexically_relative(folder)));
            const Result<SourceFile> found = references_.find(main_, references.back());
            if (references.back().empty() || (!found && found.error().code != ErrorCode::NotFound)) {
                warnings.push_back(fmt::format("{}: {} lies outside the root folder \"{}\" (SaveOptions::root, or "
                                               "--root), so the scene gets a copy of it",
                                               pathToUtf8(file_), path,
                                               main_.ownFolder.empty() ? main_.root : main_.ownFolder));
                return {};
            }
        }
        return references;
    }

    /// A .sinew file cannot hold an assembly, so its own files are copied.
    std::vector<std::string> copyIntoFolder(const AssetData& asset) {
        const std::string folder = sideFiles_.takeFolder(sideFiles_.stem() + "-model") + '/';
        for (OutputFile& file : copyFilesOf(asset, fileSystem_, options_.limits, warnings)) {
            files_.push_back({sideFiles_.pathOf(folder + pathToUtf8(file.path)), std::move(file.bytes)});
        }
        std::vector<std::string> references(asset.files.size());
        std::ranges::transform(asset.files, references.begin(),
                               [&](const std::string& path) { return folder + baseName(path); });
        return references;
    }

    pugi::xml_node addAsset(AssetKind kind, std::span<const std::string> references) {
        const pugi::xml_node element =
            Attributes{root_, "asset"}.value("kind", kind == AssetKind::Scene ? "scene" : "model").node();
        for (const std::string& reference : references) {
            Attributes{element, "file"}.text("path", reference);
        }
        return element;
    }

    void writeAsset(const AssetData& asset, const UsedItems& used) {
        std::vector<std::string> references = referencesTo(asset.files);
        if (references.empty() && asset.assembly != nullptr && !asset.files.empty()) {
            references = copyIntoFolder(asset);
        }
        if (references.empty()) {
            writeCopy(asset);
            return;
        }
        const pugi::xml_node element = addAsset(asset.kind, references);
        for (const std::string& word : asset.options) {
            Attributes{element, "option"}.text("value", word);
        }
        for (const ItemKind kind : {ItemKind::Mesh, ItemKind::Bone, ItemKind::Part}) {
            if (!used[toIndex(kind)].empty()) {
                writeLabels(element, kind, used, {asset, kind});
            }
        }
    }

    void writeCopy(const AssetData& asset) {
        if (asset.assembly != nullptr) {
            warnings.push_back(pathToUtf8(file_) + ": an assembly is saved as its model alone, without its parts");
            disassembled_.insert(&asset);
        }
        addAsset(AssetKind::Model, std::array{cookBeside(*asset.model, "model")});
    }

    /// Without its assembly, a model wears meshes.
    [[nodiscard]] std::optional<NodeData> withPartsAsMeshes(const NodeData& node) const {
        const auto* model = std::get_if<ModelNode>(&node.content);
        if (model == nullptr || !model->worn || !disassembled_.contains(&scene_.assets[model->asset])) {
            return std::nullopt;
        }
        NodeData copy = node;
        std::vector<std::uint32_t>& meshes = std::get<ModelNode>(copy.content).worn.emplace();
        for (const std::uint32_t part : *model->worn) {
            if (const std::vector<PartLevel>& levels = scene_.assets[model->asset].assembly->parts[part].levels;
                !levels.empty()) {
                meshes.push_back(static_cast<std::uint32_t>(levels.front().mesh));
            }
        }
        return copy;
    }

    const SceneData& scene_;
    const std::filesystem::path& file_;
    SaveOptions options_;
    DiskFileSystem disk_;
    const FileSystem& fileSystem_;
    SideFiles sideFiles_;
    ReferenceResolver references_;
    SourceFile main_;
    pugi::xml_document document_;
    pugi::xml_node root_;
    ByteWriter text_;
    std::vector<OutputFile> files_;
    std::set<const AssetData*> disassembled_;
};

} // namespace

std::vector<OutputFile> write(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options) {
    SceneWriter writer{scene, file, options};
    std::vector<OutputFile> files = writer.encode();
    if (options.warnings != nullptr) {
        options.warnings->insert(options.warnings->end(), writer.warnings.begin(), writer.warnings.end());
    }
    return files;
}

} // namespace sinew::io::scene_xml
