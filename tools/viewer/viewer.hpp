#pragma once

#include "app/window_loop.hpp"

namespace sinew::viewer {

/// The layout that models and scenes share: a side panel, a bar along the bottom, and a hint over the picture.
class Viewer : public app::Application {
public:
    void showGui(app::LoopState& loop) final;
    [[nodiscard]] Viewport viewport(const TargetSize& window) const final;
    [[nodiscard]] std::string title(std::string_view adapter) const final;

protected:
    /// `name` is for the title bar. `hint` lists the controls, and must outlive the viewer.
    Viewer(std::string_view name, const char* hint);

private:
    /// The side panel, below the choice of adapter and the frame times.
    virtual void showControls() = 0;
    virtual void showBottomBar() = 0;

    std::string name_;
    const char* hint_;
};

} // namespace sinew::viewer
