#pragma once

#include <sinew/render_adapters/renderer.hpp>

namespace sinew::detail {

/// In the order in which they are drawn between two barriers.
enum class DrawOrder : std::uint8_t { AsGiven, ByState, OpaqueByDistance, TransparentByDistance };

/// Geometry on the adapter, and how to draw all of it.
struct Drawable {
    AdapterGeometry geometry{};
    Primitive primitive = Primitive::Triangles;
    std::size_t indexCount = 0;

    bool operator==(const Drawable&) const = default;
};

struct QueuedDraw {
    Drawable drawable;
    DrawOrder order = DrawOrder::ByState;
    float distance = 0.0F;
    bool mirrored = false;
    bool nonUniformScale = false;
};

/// What is drawn at the next flush. Neighbours that differ only in their instances become one call.
class DrawQueue {
public:
    /// For the draws and clears that follow.
    void setView(const ViewState& view);
    void addClear(const ClearOptions& options);
    void add(const QueuedDraw& draw, const ShadeState& shade, std::span<const DrawInstance> instances);

    /// To take back a call's draws if it fails half way.
    [[nodiscard]] std::size_t size() const noexcept { return items_.size(); }
    void truncate(std::size_t size);

    /// Leaves the queue empty.
    Result<void> submit(RenderAdapter& adapter, RenderCounters& counters);
    void reset() noexcept;

    std::vector<Matrix3x4> palettes;
    std::vector<float> morphWeights;

private:
    struct Item {
        QueuedDraw draw;
        std::uint32_t segment = 0; // counts the barriers before it
        std::uint32_t view = 0;
        std::uint32_t shade = 0; // or, for a clear, which one
        std::uint32_t firstInstance = 0;
        std::uint32_t instanceCount = 0; // 0 for a clear
    };

    std::uint32_t indexOf(const ShadeState& shade);
    [[nodiscard]] bool needsBarrier(const ShadeState& shade) const;
    void sortAndMerge();
    Result<void> drawMerged(RenderAdapter& adapter, RenderCounters& counters) const;

    std::vector<Item> items_;
    std::vector<Item> merged_;
    std::vector<DrawInstance> instances_;
    std::vector<DrawInstance> mergedInstances_;
    std::vector<ViewState> views_;
    std::uint32_t view_ = 0;
    std::vector<ShadeState> shades_;        // no two are equal
    std::vector<std::uint32_t> shadeTable_; // open addressing; an index into shades_ plus 1, or 0
    std::vector<ClearOptions> clears_;
};

} // namespace sinew::detail
