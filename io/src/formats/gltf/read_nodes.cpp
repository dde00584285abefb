#include "formats/gltf/read.hpp"

#include <algorithm>

namespace sinew::io::gltf::reading {
namespace {

void linkParents(const Json& list, std::vector<Node>& nodes) {
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const Json child : list.at(index)["children"]) {
            std::int32_t& parent = nodes[child.indexIn(list)].parent;
            if (parent == static_cast<std::int32_t>(index)) {
                child.warn("repeats the child {}", child.natural());
            } else if (parent >= 0) {
                child.reject("node {} is already a child of node {}", child.natural(), parent);
            }
            parent = static_cast<std::int32_t>(index);
        }
    }
}

void refuseCycles(const Json& list, const std::vector<Node>& nodes) {
    std::vector<std::int32_t> reachedFrom(nodes.size(), -1);
    for (std::int32_t start = 0; start < std::ssize(nodes); ++start) {
        std::int32_t node = start;
        for (; node >= 0 && reachedFrom[node] < 0; node = nodes[node].parent) {
            reachedFrom[node] = start;
        }
        if (node >= 0 && reachedFrom[node] == start) {
            list.at(node)["children"].reject("node {} is its own descendant; the nodes form a cycle", node);
        }
    }
}

void markScene(Import& import) {
    const Document& document = import.document;
    std::vector<Node>& nodes = import.nodes;
    const Json scenes = document["scenes"];
    if (scenes.size() == 0 && !document["scene"]) {
        for (Node& node : nodes) {
            node.inScene = true;
        }
        return;
    }
    const Json scene = document["scene"] ? document["scene"].itemOf(scenes) : scenes.at(0);
    if (scenes.size() > 1) {
        scenes.warn("only {} of the {} scenes is loaded", scene.path(), scenes.size());
        for (const Json other : scenes) {
            if (other != scene) {
                other.markUnused();
            }
        }
    }
    import.model.name = document.copy(scene["name"].text(""));
    const Json list = document["nodes"];
    for (std::vector<Json> waiting{scene["nodes"]}; !waiting.empty();) {
        const Json references = waiting.back();
        waiting.pop_back();
        for (const Json reference : references) {
            if (!std::exchange(nodes[reference.indexIn(list)].inScene, true)) {
                waiting.push_back(reference.itemOf(list)["children"]);
            }
        }
    }
}

/// The scene's nodes, the joints of their skins, and the ancestors of both.
std::vector<bool> neededNodes(const Document& document, const std::vector<Node>& nodes) {
    const Json list = document["nodes"];
    const Json skins = document["skins"];
    std::vector<bool> needed(nodes.size());
    const auto need = [&](std::ptrdiff_t node) {
        for (; node >= 0 && !needed[node]; node = nodes[node].parent) {
            needed[node] = true;
        }
    };
    std::vector<bool> usedSkins(skins.size());
    for (std::ptrdiff_t node = 0; node < std::ssize(nodes); ++node) {
        if (nodes[node].inScene) {
            need(node);
            if (const Json skin = list.at(node)["skin"]) {
                usedSkins[skin.indexIn(skins)] = true;
            }
        }
    }
    for (std::size_t skin = 0; skin < skins.size(); ++skin) {
        for (const Json joint : skins.at(skin)["joints"]) {
            if (const std::uint32_t node = joint.indexIn(list); usedSkins[skin]) {
                need(node);
            }
        }
    }
    return needed;
}

Transform splitMatrix(const Json& numbers) {
    Eigen::Matrix<float, 4, 4, Eigen::DontAlign> full;
    numbers.numbers({full.data(), 16});
    const Matrix3x4 matrix = full.topRows<3>();
    Transform transform = toTransform(matrix);
    if ((toMatrix(transform) - matrix).cwiseAbs().maxCoeff() > 1e-3F * transform.scale.cwiseAbs().maxCoeff()) {
        numbers.warn("has shear, which glTF forbids; it is dropped");
    }
    return transform;
}

Transform restOf(const Json& node) {
    Transform rest = node["matrix"] ? splitMatrix(node["matrix"]) : Transform{};
    node["translation"].numbers({rest.translation.data(), 3});
    node["rotation"].numbers({rest.rotation.coeffs().data(), 4});
    node["scale"].numbers({rest.scale.data(), 3});
    if (!normalize(rest.rotation)) {
        node["rotation"].reject("has length 0");
    }
    return rest;
}

/// Extras may hold anything, so nothing in them is an error.
std::string_view targetName(const Json& owner, std::size_t target) {
    if (!owner["extras"].isObject()) {
        return {};
    }
    const Json names = owner["extras"]["targetNames"];
    return names.isArray() && target < names.size() && names.at(target).isString() ? names.at(target).text() : "";
}

/// Each node has morph targets of its own, so a small file can claim millions. They are paid for before any is read.
void takeMorphTargets(const Import& import) {
    const Document& document = import.document;
    std::vector<std::size_t> targets;
    for (const Json mesh : document["meshes"]) {
        std::size_t& count = targets.emplace_back();
        for (const Json primitive : mesh["primitives"]) {
            count += primitive["targets"].size();
        }
    }
    for (std::size_t index = 0; index < import.nodes.size(); ++index) {
        if (const Json mesh = document["nodes"].at(index)["mesh"]; mesh && import.nodes[index].inScene) {
            document.take(targets[mesh.indexIn(document["meshes"])], sizeof(MorphData) + sizeof(MorphTargetData));
        }
    }
}

void addMorphs(const Json& item, Node& node, Import& import) {
    const Document& document = import.document;
    const Json mesh = item["mesh"].itemOf(document["meshes"]);
    const Json primitives = mesh["primitives"];
    document.take(primitives.size(), sizeof(SubmeshData));
    std::size_t targets = 0;
    for (const Json primitive : primitives) {
        targets = std::max(targets, primitive["targets"].size());
    }
    mesh["weights"].markHandled();
    const Json weights = item["weights"] ? item["weights"] : mesh["weights"];
    if (weights && weights.size() != targets) {
        weights.warn("has {} weights for {} morph targets", weights.size(), targets);
    }
    node.firstMorph = static_cast<std::uint32_t>(import.model.morphs.size());
    node.morphs = static_cast<std::uint32_t>(targets);
    for (std::size_t target = 0; target < targets; ++target) {
        std::string_view name = targetName(mesh, target);
        name = name.empty() ? targetName(primitives.at(0), target) : name;
        import.morphIsNamed.push_back(!name.empty());
        import.model.morphs.push_back(
            {.name = document.copy(name.empty() ? fmt::format("{}.{}", meshNameOf(item, document), target) : name),
             .defaultWeight = target < weights.size() ? weights.at(target).number() : 0.0F,
             .blend = MorphBlend::LikeBones});
    }
}

} // namespace

bool normalize(Quaternion& rotation) {
    const float squared = rotation.squaredNorm();
    if (squared <= 1e-12F) {
        return false;
    }
    if (std::abs(squared - 1.0F) > 1e-6F) {
        rotation.coeffs() /= std::sqrt(squared);
    }
    return true;
}

std::string meshExtrasOf(const Json& meshOrPrimitive, const Document& document) {
    return document.copy(meshOrPrimitive["extras"].toText("targetNames"));
}

std::string_view meshNameOf(const Json& node, const Document& document) {
    const std::string_view own = node["name"].text("");
    return own.empty() ? node["mesh"].itemOf(document["meshes"])["name"].text("") : own;
}

void readNodes(Import& import) {
    const Document& document = import.document;
    const Json list = document["nodes"];
    std::vector<Node>& nodes = import.nodes;
    nodes.resize(list.size());
    linkParents(list, nodes);
    refuseCycles(list, nodes);
    markScene(import);
    const std::vector<bool> needed = neededNodes(document, nodes);
    std::int32_t bones = 0;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        nodes[index].meshBone = nodes[index].bone = needed[index] ? bones++ : -1;
    }
    document.context().budget().checkBones(document.file().name, bones);
    takeMorphTargets(import);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        Node& node = nodes[index];
        const Json item = list.at(index);
        if (node.bone >= 0) {
            import.model.bones.push_back(
                {.name = document.copy(item["name"].text("")), .parent = node.parent < 0 ? -1 : nodes[node.parent].bone,
                                          .rest = restOf(item),
                                          .source = static_cast<std::int32_t>(index), .extras = document.extrasOf(item)});
            const Json visible = item.extension("KHR_node_visibility")["visible"];
            node.visible = !visible || visible.flag();
        } else {
            item.markUnused();
        }
        if (node.inScene && item["mesh"]) {
            addMorphs(item, node, import);
        }
    }
}

} // namespace sinew::io::gltf::reading
