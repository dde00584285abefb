#include "formats/mdm/links.hpp"

#include <algorithm>

namespace sinew::io::mdm {

Links::Links(const File& file, LoadContext& context) : file_(&file) {
    for (const Chunk& chunk : file.chunks) {
        const auto [known, fresh] = byId_.try_emplace(chunk.id, static_cast<std::int32_t>(&chunk - file.chunks.data()));
        if (!fresh) {
            fail(ErrorCode::InvalidAsset, "{}: the chunk at byte {} has the same id", file.place(chunk),
                 file.chunks[known->second].offset);
        }
    }
    std::vector<BoneData> tree;
    for (const Chunk& chunk : file.chunks) {
        const auto parent = chunk.parent != 0 ? byId_.find(chunk.parent) : byId_.end();
        const bool found = parent != byId_.end() && !isShared(file.chunks[parent->second]);
        if (!found && chunk.parent != 0) {
            context.warn("{}: its parent {} is not a node of the file, so it becomes a root", file.place(chunk),
                         chunk.parent);
        }
        tree.push_back({.parent = parents_.emplace_back(found ? parent->second : -1)});
    }
    order_ = sinew::parentsFirst(tree);
    std::vector<bool> reached(tree.size());
    for (const std::uint32_t chunk : order_) {
        reached[chunk] = true;
    }
    if (const auto lost = std::find(reached.begin(), reached.end(), false); lost != reached.end()) {
        fail(ErrorCode::InvalidAsset, "{}: its chain of parents never reaches a root",
             file.place(file.chunks[lost - reached.begin()]));
    }
}

const Chunk& Links::require(const Chunk& from, std::uint32_t id, Tag tag, const char* role) const {
    const auto found = byId_.find(id);
    if (found == byId_.end() || file_->chunks[found->second].tag != tag) {
        fail(ErrorCode::InvalidAsset, "{}: the file has no {} with the id {}", file_->place(from), role, id);
    }
    return file_->chunks[found->second];
}

NodeData toNode(const Chunk& chunk) {
    return {.name = chunk.name,
            .local = chunk.matrix,
            .content = chunk.content,
            .source = chunk.id,
            .visible = chunk.on,
            .userData = chunk.userData};
}

} // namespace sinew::io::mdm
