#pragma once

#include "crowd/batch_poser.hpp"
#include "crowd/bounds/model_ranges.hpp"

#include <bit>

// Bounds that hold a character whatever its layers' times and weights are, so that it can be culled without a pose.
//
// A blend can point a limb where none of its clips does, so no union of the clips' own boxes would do. But no rotation
// takes the skin further from a joint than the bones below that joint are long. So the first bone on each branch that
// anything rotates or scales is a pivot. Above it all is at rest but for translations, which move the pivot within a
// box; below it only lengths count, which give a radius.

namespace sinew::detail {

/// In model space, all within `radius` of a box. A number that has overflowed makes it reach everywhere.
struct MemberBounds {
    Vector3 center = Vector3::Zero();
    Vector3 half = Vector3::Zero();
    float radius = 0.0F;
    float outerRadius = 0.0F; // round all that, from the origin
    float size = 0.0F;        // of the figure, wherever in there it is
};

/// A hash of what bounds depend on, which is the same from frame to frame while the same clips play.
class BoundsKey {
public:
    explicit BoundsKey(std::span<const Layer> layers) noexcept {
        for (const Layer& layer : layers) {
            const std::uint64_t additive = layer.blend == LayerBlend::Additive ? 1 : 0;
            add(std::uint64_t{std::bit_cast<std::uint32_t>(timesOf(layer))} << 33U | additive << 32U |
                toIndex(layer.clip));
        }
    }

    /// How many times over a layer may count, where layers add up.
    [[nodiscard]] static float timesOf(const Layer& layer) noexcept {
        return layer.weight > 1.0F ? std::ceil(layer.weight) : 1.0F;
    }

    void add(std::uint64_t word) noexcept { hash_ = std::rotl((hash_ ^ word) * 0x9E3779B97F4A7C15U, 29); }
    /// Never 0.
    [[nodiscard]] std::uint64_t value() const noexcept { return hash_ | 1U; }

private:
    std::uint64_t hash_ = 0x243F6A8885A308D3U;
};

/// How far the things that play may take one bone, and then what follows from that.
struct BoneReach {
    Bounds mixed{Vector3::Zero(), Vector3::Zero()}; // the shifts of its translation that are blended
    Bounds added{Vector3::Zero(), Vector3::Zero()}; // and those that add up
    float scale = 0.0F;                             // the largest that is blended
    float factor = 1.0F;                            // on that
    bool turns = false;                             // by itself, and then by an ancestor too

    Bounds drift{Vector3::Zero(), Vector3::Zero()}; // from its rest place in model space, down to the pivot
    std::uint32_t pivot = 0;
    float distance = 0.0F;     // from the pivot, at most
    float restDistance = 0.0F; // the same, with the rest pose's translations and scales
    float gain = 1.0F;         // the product of its largest scale and its ancestors'
};

/// One worker's means to measure the members of one kind.
class BoundsMeter {
public:
    /// `ranges` are of that model, and both must outlive this. `margin` is a share of the size.
    Result<void> prepare(const BakedModel& model, const ModelRanges& ranges, float margin, SkinningMethod skinning,
                         Allocator& allocator);

    /// True if the bounds hold for as long as the same clips and modifiers do. A character whose bones may be anywhere
    /// is posed instead, outside a batch, and its bounds hold only for now.
    bool measure(MemberBounds& bounds, const Animator& animator, const Transform& world, BatchPoser& poser) noexcept;

private:
    struct Extent;
    /// A crowd plays few combinations of clips, so most have been measured before.
    struct Memo {
        std::uint64_t key = 0;
        MemberBounds bounds;
    };
    static constexpr std::size_t memoCount = 509;

    [[nodiscard]] float baseMorphReach(const Animator& animator) const noexcept;
    void addLayer(const Layer& layer) noexcept;
    [[nodiscard]] Extent ofReaches() noexcept;
    [[nodiscard]] Extent ofBones(std::span<const Matrix3x4> bones) const noexcept;
    [[nodiscard]] MemberBounds finish(const Extent& extent, float morphReach) const noexcept;

    const BakedModel* model_ = nullptr;
    const ModelRanges* ranges_ = nullptr;
    float margin_ = 0.0F;
    float blendedTurns_ = 1.0F; // the most dual quaternions that one vertex blends
    Buffer<BoneReach> reaches_;
    Buffer<Memo> memos_; // by key
};

} // namespace sinew::detail
