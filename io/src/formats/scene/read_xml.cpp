#include "formats/scene/format.hpp"
#include "formats/scene/renumbering.hpp"
#include "formats/scene/xml_format.hpp"
#include "pipeline/asset_options.hpp"
#include "pipeline/loading.hpp"
#include "support/text.hpp"
#include "support/xml.hpp"

#include <sinew/core/cooked.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace sinew::io::scene_xml {
namespace {

std::string textOf(const XmlElement& element, std::string_view name) {
    const std::optional<XmlValue> value = element.findAttribute(name);
    return value ? decodePercents(value->text()) : std::string{};
}

// Each of these leaves the default if the attribute is absent.

void take(const XmlElement& element, std::string_view name, std::span<float> numbers) {
    if (const std::optional<XmlValue> value = element.findAttribute(name)) {
        value->finiteFloats(numbers);
    }
}

void take(const XmlElement& element, std::string_view name, float& number) {
    take(element, name, {&number, 1});
}

void take(const XmlElement& element, std::string_view name, Vector3& vector) {
    take(element, name, {vector.data(), 3});
}

void take(const XmlElement& element, std::string_view name, bool& flag) {
    if (const std::optional<XmlValue> value = element.findAttribute(name)) {
        flag = value->flag();
    }
}

std::uint32_t indexIn(const XmlValue& value, std::size_t count) {
    std::uint32_t index = 0;
    value.indices({&index, 1}, count);
    return index;
}

std::int32_t optionalIndex(const XmlElement& element, std::string_view name, std::size_t count = INT32_MAX) {
    const std::optional<XmlValue> value = element.findAttribute(name);
    return value ? static_cast<std::int32_t>(indexIn(*value, count)) : -1;
}

void readPoints(const XmlValue& value, std::span<Vector3> points) {
    std::vector<float> numbers(3 * points.size());
    value.finiteFloats(numbers);
    for (std::size_t point = 0; point < points.size(); ++point) {
        points[point] = Vector3{&numbers[3 * point]};
    }
}

/// The place of the attribute's word among the choices; 0 if it is absent.
std::size_t choiceOf(const XmlElement& element, std::string_view name, std::initializer_list<std::string_view> words) {
    const std::optional<XmlValue> value = element.findAttribute(name);
    std::string known;
    for (std::size_t index = 0; value && index < words.size(); ++index) {
        if (sameWord(trim(value->text()), words.begin()[index])) {
            return index;
        }
        known += fmt::format("{}{}", index == 0 ? "" : " or ", words.begin()[index]);
    }
    if (value) {
        value->reject("it must be " + known);
    }
    return 0;
}

double anyNumber(const XmlValue& value) {
    const std::optional<double> number = parseNumber(trim(value.text()));
    if (!number || !std::isfinite(*number)) {
        value.reject("it is not a finite number");
    }
    value.rejectAmbiguous(trim(value.text()));
    return *number;
}

UserValue readUserValue(const XmlElement& element) {
    UserValue user{textOf(element, "key"), textOf(element, "value")};
    const std::size_t type = choiceOf(element, "type", {"text", "bool", "int", "number"});
    if (type == 1) {
        user.value = element.attribute("value").flag();
    } else if (type == 2) {
        if (element.attribute("value").text().find_first_of(".,") != std::string::npos) {
            element.attribute("value").reject("an int has no point or comma, not even between thousands");
        }
        user.value = element.attribute("value").integer();
    } else if (type == 3) {
        user.value = anyNumber(element.attribute("value"));
    }
    return user;
}

Light readLight(const XmlElement& element) {
    Light light{.kind = static_cast<LightKind>(choiceOf(element, "kind", {"directional", "point"}))};
    take(element, "color", light.color);
    take(element, "direction", light.direction);
    take(element, "position", light.position);
    take(element, "radius", light.radius);
    return light;
}

Camera readCamera(const XmlElement& element) {
    Camera camera;
    take(element, "position", camera.position);
    take(element, "orientation", {camera.orientation.coeffs().data(), 4});
    take(element, "fov", camera.verticalFov);
    take(element, "aspect", camera.aspect);
    take(element, "near", camera.nearPlane);
    take(element, "far", camera.farPlane);
    return camera;
}

Dummy readDummy(const XmlElement& element) {
    Dummy dummy{.shape = static_cast<DummyShape>(choiceOf(element, "shape", {"box", "sphere"}))};
    take(element, "min", dummy.box.min);
    take(element, "max", dummy.box.max);
    take(element, "radius", dummy.radius);
    return dummy;
}

GroundNode readGround(const XmlElement& element) {
    const XmlValue positions = element.attribute("positions");
    const XmlValue indices = element.attribute("indices");
    GroundNode ground{std::vector<Vector3>(positions.wordCount() / 3), std::vector<std::uint32_t>(indices.wordCount())};
    readPoints(positions, ground.positions);
    indices.indices(ground.indices, ground.positions.size());
    return ground;
}

/// A misspelt attribute would otherwise leave its default, and say nothing.
void checkAttributes(const XmlElement& root) {
    static const std::map<std::string_view, std::vector<std::string_view>> known{
        {rootName, {"version", "up"}},
        {"library", {"path"}},
        {"asset", {"kind"}},
        {"file", {"path"}},
        {"option", {"value"}},
        {"uses", {"mesh", "bone", "part", "name", "rank", "of", "shape", "triangles", "size"}},
        {"made", {"path", "fingerprint"}},
        {"geometry", {"name", "asset", "mesh", "box"}},
        {"node", {"name", "parent", "bone", "source", "visible", "matrix"}},
        {"mesh", {"texture"}},
        {"level", {"geometry", "radius"}},
        {"model", {"asset", "radii", "worn"}},
        {"light", {"kind", "color", "direction", "position", "radius"}},
        {"camera", {"position", "orientation", "fov", "aspect", "near", "far"}},
        {"dummy", {"shape", "min", "max", "radius"}},
        {"room", {}},
        {"portal", {"rooms", "corners", "open"}},
        {"ground", {"positions", "indices"}},
        {"user", {"key", "type", "value"}}};
    for (std::vector<XmlElement> left{root}; !left.empty();) {
        const XmlElement element = left.back();
        left.pop_back();
        for (const auto& [name, attributes] : known) {
            if (element.is(name)) {
                element.allowOnlyAttributes(attributes);
            }
        }
        if (const std::optional<std::string> repeated = element.findRepeatedAttribute()) {
            element.reject(fmt::format("the attribute {} is given twice", excerpt(*repeated)));
        }
        const std::vector<XmlElement> children = element.children();
        left.insert(left.end(), children.rbegin(), children.rend());
    }
}

class SceneReader {
public:
    SceneReader(const SourceFile& file, const LoadOptions& options, LoadContext& context)
        : file_(file), options_(options), context_(context) {}

    SceneData read(const XmlElement& root) {
        if (const std::int32_t found = root.attribute("version").integer(); found < 1 || found > version) {
            fail(ErrorCode::Unsupported, "{}: the scene has version {}, but this build reads up to {}", root.place(),
                 found, version);
        }
        root.allowOnly({"library", "asset", "geometry", "node", "made"});
        checkAttributes(root);
        if (const std::vector<XmlElement> libraries = root.children("library"); libraries.size() > 1) {
            libraries[1].reject("a scene has only one library");
        }
        if (const std::optional<XmlElement> library = root.findChild("library")) {
            const SourceFile source = open(*library);
            if (!isCooked(source.bytes)) {
                library->reject("the library is not a .sinew file");
            }
            scene_.library = formatNamed(".sinew").codecFor(source.name).read({&source, 1}, options_, context_);
        }
        scene_.library.file = file_.name;
        scene_.library.up = static_cast<UpAxis>(choiceOf(root, "up", {"y", "z"}));
        for (const XmlElement& asset : root.children("asset")) {
            renumberings_.emplace_back(asset, scene_.assets.emplace_back(sharedAsset(asset)), labels_, context_);
        }
        const std::vector<XmlElement> geometries = root.children("geometry");
        context_.budget().takeBytes(file_.name, geometries.size(), sizeof(GeometryData));
        for (const XmlElement& geometry : geometries) {
            scene_.geometries.push_back(readGeometry(geometry));
        }
        const std::vector<XmlElement> nodes = root.children("node");
        context_.budget().takeBytes(file_.name, nodes.size(), sizeof(NodeData));
        scene_.nodes.resize(nodes.size());
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            readNode(nodes[index], scene_.nodes[index]);
        }
        for (NodeData& node : scene_.nodes) {
            const auto* holder = node.parent < 0 ? nullptr : std::get_if<ModelNode>(&scene_.nodes[node.parent].content);
            if (holder != nullptr && node.bone >= 0) {
                node.bone =
                    static_cast<std::int32_t>(orFail(renumberings_[holder->asset].find(ItemKind::Bone, node.bone)));
            }
        }
        return std::move(scene_);
    }

private:
    [[nodiscard]] SourceFile locate(const XmlElement& element) const {
        Result<SourceFile> found = context_.find(file_, decodePercents(element.attribute("path").text()));
        if (!found) {
            fail(found.error().code, "{}: {}", element.place(), found.error().message);
        }
        return std::move(*found);
    }

    SourceFile open(const XmlElement& element) {
        SourceFile found = locate(element);
        context_.read(found);
        // A short scene may name one long file many times.
        context_.budget().takeBytes(file_.name, 1, found.bytes.size());
        return found;
    }

    /// Assets that are spelt out alike are loaded once.
    const AssetData& sharedAsset(const XmlElement& element) {
        element.allowOnly({"file", "option", "uses"});
        std::vector<std::string> key{textOf(element, "kind")};
        for (const XmlElement& child : element.children()) {
            if (!child.is("uses")) {
                key.push_back(child.is("file") ? "file " + locate(child).path : "option " + textOf(child, "value"));
            }
        }
        const auto known = assets_.find(key);
        return known != assets_.end() ? known->second : assets_.emplace(key, loadAsset(element)).first->second;
    }

    AssetData loadModel(const XmlElement& element, std::span<const SourceFile> files) {
        if (std::any_of(files.begin(), files.end(), isScene)) {
            element.reject("a model's file is a scene; a static MDM scene needs kind=\"scene\"");
        }
        LoadOptions own{.limits = options_.limits,
                        .generateLod = options_.generateLod,
                        .bake = options_.bake,
                        .smoothNormals = options_.smoothNormals};
        for (const XmlElement& option : element.children("option")) {
            if (!applyOptionWord(textOf(option, "value"), own)) {
                option.attribute("value").reject("it is not a known option");
            }
        }
        return readAsset(files, own, context_);
    }

    AssetData loadAsset(const XmlElement& element) {
        std::vector<SourceFile> files;
        for (const XmlElement& file : element.children("file")) {
            files.push_back(open(file));
        }
        if (files.empty()) {
            element.reject("the asset names no file");
        }
        if (choiceOf(element, "kind", {"model", "scene"}) == 0) {
            return loadModel(element, files);
        }
        // Nor may it be XML, so that a scene cannot contain itself.
        for (const SourceFile& file : files) {
            if (const FileFormat format = io::recognise(file.bytes);
                format == FileFormat::MdmModel || format == FileFormat::SceneXml) {
                element.reject(fmt::format("{} is not a static MDM scene or its settings", file.name));
            }
        }
        AssetData asset{.kind = AssetKind::Scene};
        for (const SourceFile& file : files) {
            asset.files.push_back(file.path);
        }
        const FormatCodec& mdm = formatNamed("MDM").codecFor(files.front().name);
        asset.model = bakeLoaded(mdm.readLibrary(files, options_, context_), options_, context_);
        return asset;
    }

    [[nodiscard]] GeometryData readGeometry(const XmlElement& element) const {
        GeometryData geometry{textOf(element, "name"), optionalIndex(element, "asset", scene_.assets.size())};
        geometry.mesh = optionalIndex(element, "mesh", geometry.asset < 0 ? scene_.library.meshes.size() : INT32_MAX);
        if (geometry.asset >= 0 && geometry.mesh < 0) {
            element.reject("the geometry has an asset, but no mesh");
        }
        if (geometry.asset >= 0) {
            const std::uint32_t mesh = orFail(renumberings_[geometry.asset].find(ItemKind::Mesh, geometry.mesh));
            if (const std::size_t count = scene_.assets[geometry.asset].model->meshCount(); mesh >= count) {
                element.attribute("mesh").reject(fmt::format("there are {}", count));
            }
            geometry.mesh = static_cast<std::int32_t>(mesh);
        }
        if (const std::optional<XmlValue> corners = element.findAttribute("box")) {
            readPoints(*corners, geometry.box.emplace().corners);
        }
        return geometry;
    }

    void readNode(const XmlElement& element, NodeData& node) {
        node.name = textOf(element, "name");
        node.parent = optionalIndex(element, "parent", scene_.nodes.size());
        node.bone = optionalIndex(element, "bone");
        take(element, "matrix", {node.local.data(), 12});
        take(element, "visible", node.visible);
        if (const std::optional<XmlValue> source = element.findAttribute("source")) {
            node.source = source->wideInteger();
        }
        element.allowOnly({"user", "mesh", "model", "light", "camera", "dummy", "room", "portal", "ground"});
        for (const XmlElement& child : element.children()) {
            if (child.is("user")) {
                context_.budget().takeBytes(file_.name, 1, sizeof(UserValue));
                node.userData.push_back(readUserValue(child));
            } else if (std::holds_alternative<GroupNode>(node.content)) {
                node.content = readContent(child);
            } else {
                child.reject("a node holds only one thing");
            }
        }
    }

    NodeContent readContent(const XmlElement& element) {
        if (element.is("mesh")) {
            return readMesh(element);
        }
        if (element.is("model")) {
            return readModelNode(element);
        }
        if (element.is("portal")) {
            PortalNode portal;
            element.attribute("rooms").indices(portal.rooms, scene_.nodes.size());
            readPoints(element.attribute("corners"), portal.corners);
            take(element, "open", portal.open);
            return portal;
        }
        if (element.is("light")) {
            return readLight(element);
        }
        if (element.is("camera")) {
            return readCamera(element);
        }
        if (element.is("dummy")) {
            return readDummy(element);
        }
        return element.is("ground") ? NodeContent{readGround(element)} : RoomNode{};
    }

    [[nodiscard]] MeshNode readMesh(const XmlElement& element) const {
        element.allowOnly({"level"});
        MeshNode mesh{.texture = textOf(element, "texture")};
        for (const XmlElement& level : element.children("level")) {
            mesh.levels.push_back({indexIn(level.attribute("geometry"), scene_.geometries.size())});
            take(level, "radius", mesh.levels.back().radius);
        }
        return mesh;
    }

    ModelNode readModelNode(const XmlElement& element) {
        ModelNode model{indexIn(element.attribute("asset"), scene_.assets.size())};
        // Each such node becomes a Model, whose size is far beyond that of its line.
        const CoreModel& core = *scene_.assets[model.asset].model;
        context_.budget().takeBytes(file_.name, 1,
                                    1024 + 48 * (2 * core.skeleton().boneCount() + core.paletteSize()) +
                                        16 * core.morphCount() + core.meshCount());
        if (const std::optional<XmlValue> radii = element.findAttribute("radii")) {
            model.radii.resize(radii->wordCount());
            radii->finiteFloats(model.radii);
        }
        if (const std::optional<XmlValue> worn = element.findAttribute("worn")) {
            std::vector<std::uint32_t> saved(worn->wordCount());
            worn->indices(saved, INT32_MAX);
            model.worn = findWorn(saved, model.asset);
        }
        return model;
    }

    /// A level still opens when a character has lost its hat.
    std::vector<std::uint32_t> findWorn(std::span<const std::uint32_t> saved, std::uint32_t asset) {
        constexpr std::size_t mostLost = 1000; // finding the line of each is slow
        std::vector<std::uint32_t> worn;
        for (const std::uint32_t item : saved) {
            if (lost_.contains({asset, item})) {
                continue;
            }
            if (const Result<std::uint32_t> now = renumberings_[asset].find(wornKindOf(scene_.assets[asset]), item)) {
                worn.push_back(*now);
            } else if (lost_.size() == mostLost) {
                throw Failure{now.error()};
            } else {
                lost_.emplace(asset, item);
                context_.warn("{}; it is no longer worn", now.error().message);
            }
        }
        return worn;
    }

    const SourceFile& file_;
    const LoadOptions& options_;
    LoadContext& context_;
    std::map<std::vector<std::string>, AssetData> assets_;
    KnownLabels labels_;
    std::vector<Renumbering> renumberings_; // by asset
    std::set<std::pair<std::uint32_t, std::uint32_t>> lost_;
    SceneData scene_;
};

SideFileList madeFilesOf(const SourceFile& file, const Limits& limits) {
    SideFileList fingerprints;
    const XmlDocument document{file, limits};
    for (const XmlElement& root : document.top().children()) {
        for (const XmlElement& made : root.children("made")) {
            fingerprints.emplace(decodePercents(made.attribute("path").text()), made.attribute("fingerprint").text());
        }
    }
    return fingerprints;
}

SceneData readFirstFile(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    return read(files.front(), options, context);
}

} // namespace

const FormatCodec codec{.readScene = readFirstFile, .writeScene = write, .sideFilesOf = madeFilesOf};

SceneData read(const SourceFile& file, const LoadOptions& options, LoadContext& context) {
    XmlDocument document{file, options.limits};
    document.mayBeTyped = true;
    const std::vector<XmlElement> roots = document.top().children();
    if (roots.size() != 1 || !roots[0].is(rootName)) {
        (roots.empty() ? document.top() : roots.back()).reject(fmt::format("a scene is one <{}> element", rootName));
    }
    return SceneReader{file, options, context}.read(roots[0]);
}

} // namespace sinew::io::scene_xml
