#pragma once

#include "app/model_preview.hpp"
#include "app/offscreen_target.hpp"

#include <sinew/instance/crowd.hpp>

namespace sinew::bench {

inline constexpr std::array<std::uint8_t, 3> paradeBackground{40, 52, 73};

/// Lit, textured characters that walk on the spot in a square, filling a picture of 640 x 480.
class Parade {
public:
    Parade(const std::shared_ptr<const CoreModel>& core, AnimationId walk, std::size_t side, app::AdapterKind kind,
           Executor* executor = nullptr);

    /// Animates and draws one frame to its last pixel, and gives the milliseconds of wall time that the drawing took.
    double drawFrame();
    [[nodiscard]] Image picture();
    [[nodiscard]] const RenderCounters& counters() const { return renderer_.counters(); }
    /// The OpenGL driver's name; empty for the software adapter.
    [[nodiscard]] std::string driver() const;

private:
    app::OffscreenTarget target_;
    Renderer renderer_;
    Crowd crowd_;
    std::vector<Matrix3x4> palettes_;
    std::vector<Matrix3x4> worlds_;
};

} // namespace sinew::bench
