#include "baked/shortcuts.hpp"

#include <core/base/memory.hpp>
#include <core/math/ordered_math.hpp>

#include <algorithm>
#include <bit>

namespace sinew::detail {
namespace {

/// As a share of the numbers involved.
constexpr float boxRounding = 1e-5F;
/// Beyond this, the pairs in one block of vertices would take too long to find, and those of a mesh too much memory.
constexpr std::size_t mostBonesInBlock = 256;
constexpr std::size_t mostBonePairs = 32768;

/// Of the axis-aligned box around a SlotBox's frame.
Vector3 alignedHalfSize(const Matrix3x4& frame) {
    return frame.col(0).cwiseAbs() + frame.col(1).cwiseAbs() + frame.col(2).cwiseAbs();
}

/// Finds the pairs of one mesh after another, in a matrix that has a bit for each two of the mesh's boxes.
class PairFinder {
public:
    Result<void> reserve(const BakedModel& model, Allocator& allocator) {
        std::size_t boxes = 0;
        for (const auto& mesh : model.meshes) {
            boxes = std::max(boxes, mesh->maxInfluences > 1 ? std::min(mesh->boxes.size(), MeshPairs::mostBones) : 0);
        }
        SINEW_TRY(allocate(bits_, allocator, boxes * wordsFor(boxes), "a model"));
        SINEW_TRY(allocate(extents_, allocator, boxes, "a model"));
        return allocate(boxOfSlot_, allocator, boxes > 0 ? model.slotBones.size() : 0, "a model");
    }

    Result<void> find(const BakedMesh& mesh, MeshPairs& pairs, Allocator& allocator) {
        for (const SlotBox& box : mesh.boxes) {
            pairs.radius = std::max(pairs.radius, lengthOf(alignedHalfSize(box.frame) + box.frame.col(3).cwiseAbs()));
        }
        if (mesh.maxInfluences <= 1 || mesh.boxes.empty()) {
            return {};
        }
        const auto marks = [&](const SubmeshLayout& submesh) { return mark(submesh, mesh.boxes); };
        pairs.areListed = start(mesh.boxes) && std::ranges::all_of(mesh.submeshes, marks) && count_ <= mostBonePairs;
        if (pairs.areListed) {
            SINEW_TRY(allocate(pairs.blocks, allocator, groupsFor(count_), "a model"));
            list(mesh.boxes, pairs.blocks);
        }
        return {};
    }

private:
    static std::size_t wordsFor(std::size_t boxes) { return (boxes + 63) / 64; }

    bool start(std::span<const SlotBox> boxes) {
        if (boxes.size() > MeshPairs::mostBones) {
            return false;
        }
        count_ = 0;
        rowWords_ = wordsFor(boxes.size());
        std::fill_n(bits_.begin(), boxes.size() * rowWords_, 0);
        for (std::uint32_t box = 0; box < boxes.size(); ++box) {
            const Vector3 centre = boxes[box].frame.col(3);
            Vector3 half = alignedHalfSize(boxes[box].frame);
            half.array() += boxRounding * (centre.cwiseAbs() + half).maxCoeff();
            extents_[box] = {centre - half, centre + half};
            boxOfSlot_[boxes[box].slot] = box;
        }
        return true;
    }

    bool mark(const SubmeshLayout& submesh, std::span<const SlotBox> boxes) {
        const std::uint32_t* slots = submesh.slots.data();
        const Lanes* weights = submesh.weights.data();
        for (const std::uint32_t bones : submesh.boneCounts) {
            if (bones > mostBonesInBlock) {
                return false;
            }
            markBlock({slots, bones}, weights, boxes);
            slots += std::max(bones, 1U);
            weights += bones;
        }
        return true;
    }

    void markBlock(std::span<const std::uint32_t> slots, const Lanes* weights, std::span<const SlotBox> boxes) {
        const auto shareVertex = [&](std::size_t one, std::size_t other) {
            float most = 0.0F;
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                most = std::max(most, std::min(weights[one][lane], weights[other][lane]));
            }
            return most > 0.0F;
        };
        for (std::size_t second = 1; second < slots.size(); ++second) {
            // A slot without a box, which only a damaged file has, still names one of another mesh.
            const std::size_t row = std::min<std::size_t>(boxOfSlot_[slots[second]], boxes.size() - 1);
            for (std::size_t first = 0; first < second; ++first) {
                const std::size_t column = std::min<std::size_t>(boxOfSlot_[slots[first]], boxes.size() - 1);
                std::uint64_t& word = bits_[row * rowWords_ + column / 64];
                const std::uint64_t bit = std::uint64_t{1} << (column % 64);
                if ((word & bit) == 0 && shareVertex(first, second)) {
                    word |= bit;
                    ++count_;
                }
            }
        }
    }

    /// What two bones share lies in both their boxes.
    void list(std::span<const SlotBox> boxes, std::span<BonePairBlock> blocks) const {
        std::size_t pair = 0;
        const auto add = [&](std::size_t first, std::size_t second) {
            const Vector3 low = extents_[first].min.cwiseMax(extents_[second].min);
            const Vector3 high = extents_[first].max.cwiseMin(extents_[second].max);
            const std::size_t end = pair + 1 == count_ ? blocks.size() * laneCount : pair + 1;
            for (; pair < end; ++pair) {
                BonePairBlock& block = blocks[pair / laneCount];
                block.firstSlots[pair % laneCount] = boxes[first].slot;
                block.secondSlots[pair % laneCount] = boxes[second].slot;
                for (int axis = 0; axis < 3; ++axis) {
                    block.centres[axis][pair % laneCount] = 0.5F * low[axis] + 0.5F * high[axis];
                    block.halfSizes[axis][pair % laneCount] = std::max(0.5F * high[axis] - 0.5F * low[axis], 0.0F);
                }
            }
        };
        for (std::size_t word = 0; word < boxes.size() * rowWords_; ++word) {
            for (std::uint64_t left = bits_[word]; left != 0; left &= left - 1) {
                add(word / rowWords_, word % rowWords_ * 64 + std::countr_zero(left));
            }
        }
    }

    Buffer<std::uint64_t> bits_;
    Buffer<Bounds> extents_; // of each box
    Buffer<std::uint32_t> boxOfSlot_;
    std::size_t rowWords_ = 0;
    std::size_t count_ = 0;
};

} // namespace

Result<void> findBonePairs(BakedModel& model, Allocator& allocator) {
    PairFinder finder;
    SINEW_TRY(finder.reserve(model, allocator));
    SINEW_TRY(allocate(model.bonePairs.meshes, allocator, model.meshes.size(), "a model"));
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        SINEW_TRY(finder.find(*model.meshes[mesh], model.bonePairs.meshes[mesh], allocator));
    }
    return {};
}

} // namespace sinew::detail
