#pragma once

#include <core/base/memory.hpp>
#include <sinew/core/core_model.hpp>

namespace sinew::detail {

/// The palette and morph weights of this frame and the last, for motion vectors.
class PoseHistory {
public:
    struct Frame {
        Buffer<Matrix3x4> palette;
        Buffer<float> morphWeights;
    };

    Result<void> create(const CoreModel& core, Allocator& allocator) {
        for (Frame* frame : {&current_, &previous_}) {
            SINEW_TRY(allocate(frame->palette, allocator, core.paletteSize(), "the previous palette"));
            SINEW_TRY(allocate(frame->morphWeights, allocator, core.morphCount(), "the previous morph weights"));
        }
        return {};
    }

    void beginFrame() noexcept {
        if (std::exchange(moved_, false)) {
            copy(current_.palette, current_.morphWeights, previous_);
        }
    }

    Result<void> record(std::span<const Matrix3x4> palette, std::span<const float> morphWeights) {
        SINEW_TRY(checkRoom("the palette", palette.size(), current_.palette.size()));
        SINEW_TRY(checkRoom("the span of morph weights", morphWeights.size(), current_.morphWeights.size()));
        copy(palette, morphWeights, current_);
        // What has no past stands still: all of it after a cut, and what an extended model has added.
        std::copy(current_.palette.begin() + knownSlots_, current_.palette.end(),
                  previous_.palette.begin() + knownSlots_);
        std::copy(current_.morphWeights.begin() + knownMorphs_, current_.morphWeights.end(),
                  previous_.morphWeights.begin() + knownMorphs_);
        knownSlots_ = current_.palette.size();
        knownMorphs_ = current_.morphWeights.size();
        moved_ = true;
        return {};
    }

    void cut() noexcept { knownSlots_ = knownMorphs_ = 0; }

    /// `other` is of a model that this one's extends.
    void copyStateFrom(const PoseHistory& other) noexcept {
        knownSlots_ = std::min(other.knownSlots_, current_.palette.size());
        knownMorphs_ = std::min(other.knownMorphs_, current_.morphWeights.size());
        moved_ = other.moved_;
        copy(other.current_.palette, other.current_.morphWeights, current_);
        copy(other.previous_.palette, other.previous_.morphWeights, previous_);
    }

    /// Null until all of it has been recorded.
    [[nodiscard]] const Frame* previous() const noexcept {
        const bool known = knownSlots_ == current_.palette.size() && knownMorphs_ == current_.morphWeights.size();
        return known ? &previous_ : nullptr;
    }

private:
    static void copy(std::span<const Matrix3x4> palette, std::span<const float> morphWeights, Frame& to) noexcept {
        std::copy_n(palette.begin(), std::min(palette.size(), to.palette.size()), to.palette.begin());
        std::copy_n(morphWeights.begin(), std::min(morphWeights.size(), to.morphWeights.size()),
                    to.morphWeights.begin());
    }

    Frame current_;
    Frame previous_;
    std::size_t knownSlots_ = 0;
    std::size_t knownMorphs_ = 0;
    bool moved_ = false; // since the frame began, so that a character out of sight copies nothing
};

} // namespace sinew::detail
