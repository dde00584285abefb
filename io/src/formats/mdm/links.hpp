#pragma once

#include "formats/mdm/file.hpp"

#include <map>

namespace sinew::io::mdm {

/// What the ids in one file refer to, as indices of its chunks.
class Links {
public:
    /// Throws Failure if an id repeats, or if parents form a cycle. A chunk whose parent is missing becomes a root.
    Links(const File& file, LoadContext& context);

    /// Throws Failure unless the id, which `from` refers to as its `role`, belongs to a chunk with that tag.
    [[nodiscard]] const Chunk& require(const Chunk& from, std::uint32_t id, Tag tag, const char* role) const;
    /// -1 for a root.
    [[nodiscard]] std::int32_t parentOf(std::size_t chunk) const { return parents_[chunk]; }
    [[nodiscard]] const std::vector<std::uint32_t>& parentsFirst() const { return order_; }

private:
    const File* file_;
    std::map<std::uint32_t, std::int32_t> byId_;
    std::vector<std::int32_t> parents_;
    std::vector<std::uint32_t> order_;
};

/// Whether the chunk only holds what its instances share, and has no place of its own.
inline bool isShared(const Chunk& chunk) {
    return chunk.tag == Tag::SharedMesh || chunk.tag == Tag::SharedLight;
}

/// Without a parent, and with the chunk's matrix as it is stored.
NodeData toNode(const Chunk& chunk);

} // namespace sinew::io::mdm
