#include "formats/gltf/read.hpp"

#include <algorithm>

// KHR_node_visibility. A clip cannot detach a mesh, but it can scale one to nothing.
namespace sinew::io::gltf::reading {
namespace {

bool showsAt(const Keys<float>& keys, float time) {
    const auto later = std::ranges::upper_bound(keys.times, time) - keys.times.begin();
    const std::size_t key = std::max<std::ptrdiff_t>(later, 1) - 1;
    return keys.values[keys.interpolation == Interpolation::CubicSpline ? 3 * key + 1 : key] != 0.0F;
}

/// A scale of 1 while all of `switches` are visible, and else of 0. It has no keys if the clip sets none of them.
Keys<Vector3> scaleKeys(const VisibilityKeys& clip, std::span<const std::uint32_t> switches, const Import& import) {
    Keys<Vector3> scale{.interpolation = Interpolation::Step};
    import.document.take(switches.size(), 1);
    for (const std::uint32_t node : switches) {
        if (const auto keys = clip.find(node); keys != clip.end()) {
            import.document.take(keys->second.times.size(), switches.size() * (sizeof(float) + sizeof(Vector3)));
            scale.times.insert(scale.times.end(), keys->second.times.begin(), keys->second.times.end());
        }
    }
    std::ranges::sort(scale.times);
    scale.times.erase(std::unique(scale.times.begin(), scale.times.end()), scale.times.end());
    for (const float time : scale.times) {
        const bool shown = std::ranges::all_of(switches, [&](std::uint32_t node) {
            const auto keys = clip.find(node);
            return keys == clip.end() ? import.nodes[node].visible : showsAt(keys->second, time);
        });
        scale.values.emplace_back(Vector3::Constant(shown ? 1.0F : 0.0F));
    }
    return scale;
}

void addVisibilityBone(Node& node, std::span<const std::uint32_t> switches, Import& import) {
    std::vector<BoneData>& bones = import.model.bones;
    import.document.context().budget().checkBones(import.model.file, bones.size() + 1);
    node.meshBone = static_cast<std::int32_t>(bones.size());
    bones.push_back({.name = import.document.copy(bones[node.bone].name + ".visible"),
                     .parent = node.bone,
                     .rest = {.scale = Vector3::Constant(node.attached ? 1.0F : 0.0F)},
                     .source = static_cast<std::int32_t>(import.nodes.size()) + node.bone});
    node.attached = true;
    for (std::size_t clip = 0; clip < import.visibility.size(); ++clip) {
        if (Keys<Vector3> scale = scaleKeys(import.visibility[clip], switches, import); !scale.times.empty()) {
            import.document.take(1, sizeof(TrackData));
            import.model.animations[clip].tracks.push_back(
                {.bone = static_cast<std::uint32_t>(node.meshBone), .scale = std::move(scale)});
        }
    }
}

} // namespace

void applyVisibility(Import& import) {
    std::vector<Node>& nodes = import.nodes;
    std::vector<bool> animated(nodes.size());
    for (const VisibilityKeys& clip : import.visibility) {
        for (const auto& [node, keys] : clip) {
            animated[node] = true;
        }
    }
    const Json list = import.document["nodes"];
    for (std::int32_t index = 0; index < std::ssize(nodes); ++index) {
        const Json item = list.at(index);
        if (!nodes[index].inScene || !item["mesh"]) {
            continue;
        }
        std::vector<std::uint32_t> switches; // the node and its ancestors, where they can hide it
        bool moves = false;
        for (std::int32_t above = index; above >= 0; above = nodes[above].parent) {
            if (animated[above] || !nodes[above].visible) {
                switches.push_back(above);
                moves = moves || animated[above];
                nodes[index].attached = nodes[index].attached && nodes[above].visible;
            }
        }
        if (moves && item["skin"]) {
            item["skin"].warn("a clip cannot show or hide a skinned mesh, so those keys are left out; attach and "
                              "detach the mesh instead");
        } else if (moves) {
            addVisibilityBone(nodes[index], switches, import);
        }
    }
}

} // namespace sinew::io::gltf::reading
