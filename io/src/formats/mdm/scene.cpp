#include "formats/mdm/library.hpp"
#include "formats/mdm/links.hpp"
#include "formats/mdm/read.hpp"
#include "support/text.hpp"

#include <sinew/core/model_editing.hpp>

#include <algorithm>

namespace sinew::io::mdm {
namespace {

/// Adds the nodes of one static scene, in the order of its finest file.
class StaticReader {
public:
    StaticReader(const Levels& levels, SceneData& scene, Library& library, LoadContext& context)
        : levels_(levels), file_(levels.finest()), scene_(scene), library_(library), context_(context) {
        for (const File& file : levels.files()) {
            links_.emplace_back(file, context);
        }
    }

    void read() {
        for (const Chunk& chunk : file_.chunks) {
            nodes_.push_back(isShared(chunk) ? -1 : static_cast<std::int32_t>(scene_.nodes.size()));
            if (chunk.tag == Tag::Room && !rooms_.try_emplace(chunk.name, nodes_.back()).second) {
                context_.warn("{}: an earlier room has this name, and gets its portals", file_.place(chunk));
            }
            if (!isShared(chunk)) {
                context_.budget().takeBytes(file_.name(), 1, sizeof(NodeData));
                scene_.nodes.push_back(toNode(chunk));
            }
        }
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            if (nodes_[index] >= 0) {
                fill(file_.chunks[index], scene_.nodes[nodes_[index]]);
            }
        }
        linkParents();
    }

private:
    void fill(const Chunk& chunk, NodeData& node) {
        if (chunk.tag == Tag::Node) {
            MeshNode& mesh = node.content.emplace<MeshNode>();
            for (const Link& link : levels_.chainOf(chunk)) {
                mesh.levels.push_back({addGeometry(chunk, link), link.radius});
            }
        } else if (chunk.tag == Tag::Portal) {
            std::get<PortalNode>(node.content).rooms = roomsOf(chunk);
        } else if (chunk.tag == Tag::Ground) {
            static_cast<void>(links_[0].require(chunk, chunk.parent, Tag::Room, "room"));
        } else if (chunk.tag == Tag::Light && chunk.instance != 0) {
            const Chunk& shared = links_[0].require(chunk, chunk.instance, Tag::SharedLight, "shared light");
            node.content = shared.content;
            node.visible = shared.on;
        }
    }

    [[nodiscard]] std::array<std::uint32_t, 2> roomsOf(const Chunk& portal) const {
        constexpr std::string_view prefix = "!PORTAL_";
        const std::size_t slash = portal.name.find('/');
        if (!portal.name.starts_with(prefix) || slash == std::string::npos) {
            fail(ErrorCode::InvalidAsset, "{}: a portal's name must be !PORTAL_<room>/<room>", file_.place(portal));
        }
        const auto roomNamed = [&](const std::string& name) {
            const auto room = rooms_.find("!ROOM_" + name);
            if (room == rooms_.end()) {
                fail(ErrorCode::InvalidAsset, "{}: the file has no room \"!ROOM_{}\"", file_.place(portal),
                     excerpt(name));
            }
            return static_cast<std::uint32_t>(room->second);
        };
        const std::array rooms{roomNamed(portal.name.substr(prefix.size(), slash - prefix.size())),
                               roomNamed(portal.name.substr(slash + 1))};
        if (rooms[0] == rooms[1]) {
            fail(ErrorCode::InvalidAsset, "{}: the portal joins a room to itself", file_.place(portal));
        }
        return rooms;
    }

    [[nodiscard]] MeshUse useOf(std::size_t level, const Chunk& node) const {
        return {&levels_.files()[level], &node,
                node.instance == 0 ? &node
                                   : &links_[level].require(node, node.instance, Tag::SharedMesh, "shared mesh")};
    }

    std::uint32_t addGeometry(const Chunk& finest, const Link& link) {
        const MeshUse use = useOf(link.level, *link.node);
        const std::int32_t material = library_.addMaterial(useOf(0, finest), use);
        const auto next = static_cast<std::uint32_t>(scene_.geometries.size());
        // All levels hang from one node, so one that its file places otherwise needs a mesh of its own.
        const bool inPlace = link.node->matrix == finest.matrix;
        if (inPlace) {
            if (const auto [known, fresh] = geometries_.try_emplace({use.holder, material}, next); !fresh) {
                return known->second;
            }
        }
        const auto index = static_cast<std::int32_t>(scene_.library.meshes.size());
        MeshData& mesh = library_.addMesh(use, material);
        if (!inPlace) {
            transformMesh(mesh, compose(invert(finest.matrix), link.node->matrix));
        }
        scene_.geometries.push_back({.name = mesh.name, .mesh = index});
        return next;
    }

    /// The file places everything in the world, and its parents only group. A light, which may be off, and a node that
    /// is scaled to nothing pass their children on.
    void linkParents() {
        std::vector<std::int32_t> holders(nodes_.size(), -1);
        for (const std::uint32_t index : links_[0].parentsFirst()) {
            const Chunk& chunk = file_.chunks[index];
            const std::int32_t parent = links_[0].parentOf(index);
            const std::int32_t holder = parent < 0 ? -1 : holders[parent];
            const bool holds = chunk.tag != Tag::Light && !invert(chunk.matrix).isZero(0.0F);
            holders[index] = holds ? static_cast<std::int32_t>(index) : holder;
            if (holder >= 0) {
                NodeData& node = scene_.nodes[nodes_[index]];
                node.parent = nodes_[holder];
                node.local = compose(invert(file_.chunks[holder].matrix), chunk.matrix);
            }
        }
    }

    const Levels& levels_;
    const File& file_;
    SceneData& scene_;
    Library& library_;
    LoadContext& context_;
    std::vector<Links> links_;        // by level
    std::vector<std::int32_t> nodes_; // by chunk
    std::map<std::string, std::int32_t> rooms_;
    std::map<std::pair<const Chunk*, std::int32_t>, std::uint32_t> geometries_;
};

/// Without their settings, two levels of one scene would be drawn through each other.
void warnOfLevels(const Levels& earlier, const File& later, LoadContext& context) {
    std::size_t nodes = 0;
    for (const Chunk& chunk : later.chunks) {
        if (chunk.tag == Tag::Node && earlier.find(0, chunk.name) == nullptr) {
            return;
        }
        nodes += chunk.tag == Tag::Node ? 1 : 0;
    }
    if (nodes > 0) {
        context.warn("{}: {} has objects of all the same names; if they are levels of detail, name their settings too",
                     later.name(), earlier.finest().name());
    }
}

} // namespace

SceneData readScene(std::span<const FileGroup> groups, LoadContext& context) {
    SceneData scene;
    Library library{scene.library, context};
    std::vector<Levels> all;
    all.reserve(groups.size()); // the library keeps their addresses
    for (const FileGroup& group : groups) {
        const Levels& levels = all.emplace_back(group.levels, group.settings, context);
        StaticReader{levels, scene, library, context}.read();
        if (all.size() > 1) {
            warnOfLevels(all[all.size() - 2], levels.finest(), context);
        }
    }
    scene.library.file = all.empty() ? "" : all.front().finest().name();
    return scene;
}

} // namespace sinew::io::mdm
