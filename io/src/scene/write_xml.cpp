#include "byte_writer.hpp"
#include "paths.hpp"
#include "save/context.hpp"
#include "scene/xml_format.hpp"

#include <sinew/io/scene_files.hpp>

#include <fmt/format.h>
#include <pugixml.hpp>

namespace sinew {
namespace {

using namespace io;

/// Adds attributes to an element. Numbers get just the digits that read back the same.
class Attributes {
public:
    Attributes(pugi::xml_node parent, const char* name) : node_(parent.append_child(name)) {}

    [[nodiscard]] pugi::xml_node node() const { return node_; }

    template <typename Value>
    Attributes& value(const char* name, const Value& value, bool wanted = true) {
        if (wanted) {
            node_.append_attribute(name) = fmt::to_string(value).c_str();
        }
        return *this;
    }
    Attributes& text(const char* name, std::string_view text) {
        return value(name, scene_xml::escapeBytes(text), !text.empty());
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
    pugi::xml_node node_;
};

struct ContentWriter {
    void operator()(const GroupNode& /*group*/) const {}
    void operator()(const RoomNode& /*room*/) const { Attributes{node, "room"}; }
    void operator()(const MeshNode& mesh) const {
        const pugi::xml_node levels = Attributes{node, "mesh"}.text("texture", mesh.texture).node();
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

class SceneWriter final : private pugi::xml_writer {
public:
    SceneWriter(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options)
        : scene_(scene), file_(file), options_(options),
          fileSystem_(options.fileSystem != nullptr ? *options.fileSystem : disk_),
          folder_(fileSystem_.canonical(folderOf(toUtf8(file)))) {
        options_.warnings = &warnings;
        options_.up.reset();
        options_.closeLoops = false;
        // A file of an earlier save may now be an asset, which this save must not overwrite.
        for (const AssetData& asset : scene.assets) {
            for (const std::string& path : asset.files) {
                names_.take(toUtf8(fromUtf8(path).filename()));
            }
        }
        const bool zIsUp = options.up.value_or(scene.library.up) == UpAxis::Z;
        root_ = Attributes{document_, scene_xml::rootName}
                    .value("version", scene_xml::version)
                    .value("up", zIsUp ? "z" : "y")
                    .node();
    }

    std::vector<OutputFile> encode() {
        const bool refersToLibrary = !scene_.libraryFiles.empty();
        if (!refersToLibrary && !scene_.library.meshes.empty()) {
            Attributes{root_, "library"}.text("path", cookBeside(scene_.library, "library"));
        }
        for (const AssetData& asset : scene_.assets) {
            writeAsset(asset);
        }
        if (refersToLibrary) {
            writeAsset({.kind = AssetKind::Scene, .files = scene_.libraryFiles});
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
            writeNode(root_, node);
        }
        document_.save(*this, "  ", pugi::format_default, pugi::encoding_utf8);
        files_.push_back({file_, std::move(text_.bytes)});
        return std::move(files_);
    }

    Warnings warnings;

private:
    void write(const void* data, std::size_t size) override {
        text_.append(std::span{static_cast<const std::byte*>(data), size});
    }

    template <typename Model>
    std::string cookBeside(const Model& model, std::string_view role) {
        std::string name = names_.take(fmt::format("{}-{}", toUtf8(file_.stem()), role), ".sinew");
        for (OutputFile& file : orFail(encodeModel(model, file_.parent_path() / fromUtf8(name), options_))) {
            files_.push_back(std::move(file));
        }
        return name;
    }

    std::string referenceTo(const std::string& path) {
        const std::filesystem::path target = fromUtf8(fileSystem_.canonical(path));
        const std::filesystem::path relative = target.lexically_relative(fromUtf8(folder_));
        std::string reference = toUtf8(relative.empty() ? target : relative);
        if (relative.empty() || reference.starts_with("../../")) {
            warnings.push_back(fmt::format("{}: {} is not under the parent of its folder, so loading it needs a wider "
                                           "root (LoadOptions::root, or --root)",
                                           toUtf8(file_), path));
        }
        return reference;
    }

    void writeAsset(const AssetData& asset) {
        const bool isScene = asset.kind == AssetKind::Scene && !asset.files.empty();
        const pugi::xml_node element = Attributes{root_, "asset"}.value("kind", isScene ? "scene" : "model").node();
        for (const std::string& word : asset.options) {
            Attributes{element, "option"}.text("value", word);
        }
        for (const std::string& path : asset.files) {
            Attributes{element, "file"}.text("path", referenceTo(path));
        }
        if (asset.files.empty()) {
            Attributes{element, "file"}.text("path", cookBeside(*asset.model, "model"));
        }
        if (asset.files.empty() && asset.assembly != nullptr) {
            warnings.push_back(toUtf8(file_) + ": an assembly that came from no file is saved as its model alone");
        }
    }

    const SceneData& scene_;
    const std::filesystem::path& file_;
    SaveOptions options_;
    DiskFileSystem disk_;
    const FileSystem& fileSystem_;
    std::string folder_;
    UniqueNames names_;
    pugi::xml_document document_;
    pugi::xml_node root_;
    ByteWriter text_;
    std::vector<OutputFile> files_;
};

} // namespace

Result<std::vector<OutputFile>> encodeScene(const SceneData& scene, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guarded(toUtf8(file), [&]() -> Result<std::vector<OutputFile>> {
        SINEW_TRY(validate(scene, options.limits));
        SceneWriter writer{scene, file, options};
        std::vector<OutputFile> files = writer.encode();
        if (options.warnings != nullptr) {
            options.warnings->insert(options.warnings->end(), writer.warnings.begin(), writer.warnings.end());
        }
        return files;
    });
}

Result<void> saveScene(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options) {
    return encodeAndWrite(options, [&] { return encodeScene(scene, file, options); });
}

} // namespace sinew
