#pragma once

#include <core/baked/mesh.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace sinew::detail {

enum class MorphedAttribute : std::uint8_t { Position, Normal, Tangent };

/// One target's offsets, by vertex. The target lists only the blocks that it moves, and a batch has its vertices in
/// another order, so the list is indexed by buckets of blocks. In all but large meshes a bucket is one block.
class MorphOffsets {
public:
    /// There are no more buckets than `lookups`, the number of vertices that will be asked for.
    // NOLINTNEXTLINE(*-member-init): only the buckets in use are set
    MorphOffsets(const SubmeshLayout& submesh, const MorphTarget& target, std::size_t lookups) : submesh_(submesh) {
        if (target.first == target.end) {
            return;
        }
        firstBlock_ = submesh.morphBlocks[target.first];
        blockCount_ = submesh.morphBlocks[target.end - 1] - firstBlock_ + 1;
        while ((blockCount_ - 1) >> shift_ >= std::clamp<std::size_t>(lookups, 1, starts_.size() - 1)) {
            ++shift_;
        }
        std::size_t bucket = 0;
        for (std::uint32_t entry = target.first; entry < target.end; ++entry) {
            while (bucket <= (submesh.morphBlocks[entry] - firstBlock_) >> shift_) {
                starts_[bucket++] = entry;
            }
        }
        starts_[bucket] = target.end;
    }

    /// Of a baked vertex.
    [[nodiscard]] Vector3 at(std::size_t vertex, MorphedAttribute attribute) const {
        const std::size_t lane = laneOfVertex(vertex, submesh_.source.size());
        const std::size_t block = lane / laneCount;
        if (block - firstBlock_ >= blockCount_) { // or before the first
            return Vector3::Zero();
        }
        const std::size_t bucket = (block - firstBlock_) >> shift_;
        const std::uint32_t* blocks = submesh_.morphBlocks.data();
        const std::uint32_t* found = blocks + starts_[bucket];
        // The last bucket ends with the last block, so this stays within the target.
        found = shift_ == 0 ? found : std::lower_bound(found, blocks + starts_[bucket + 1], block);
        if (*found != block) {
            return Vector3::Zero();
        }
        const std::size_t place = static_cast<std::size_t>(found - blocks) * laneCount + lane % laneCount;
        if (attribute == MorphedAttribute::Tangent) {
            return submesh_.morphTangents.empty() ? Vector3::Zero() : readVector(submesh_.morphTangents, place);
        }
        return readVector(submesh_.morphOffsets, place, attribute == MorphedAttribute::Normal ? 3 : 0);
    }

private:
    const SubmeshLayout& submesh_;
    std::size_t firstBlock_ = 0;
    std::size_t blockCount_ = 0;             // from the first that it moves to the last
    unsigned shift_ = 0;                     // log2 of the blocks in a bucket
    std::array<std::uint32_t, 2049> starts_; // the first entry in each bucket or after it, and the end
};

} // namespace sinew::detail
