#pragma once

#include <app/model_preview.hpp>
#include <sinew/render_adapters/software_adapter.hpp>
#include <sinew/sinew.hpp>

// The manual's pictures. value() aborts with the message if a call fails.
namespace pictures {

/// A row of panels, each with a caption.
class Figure {
public:
    /// The panels share the width that all the figures have. `height` is in pixels.
    Figure(std::string name, int panels, int height);

    /// Of one panel.
    [[nodiscard]] float aspect() const;

    /// Starts the next panel, and gives a renderer whose viewport it is.
    sinew::Renderer& add(const std::string& caption);
    /// Also draws the model there, lit, on a floor beneath `extent`. What you draw next shares its camera and lights.
    sinew::Renderer& add(const std::string& caption, const sinew::Model& model, const sinew::Camera& camera,
                         const sinew::Bounds& extent, const sinew::app::PreviewOptions& options = {});

    /// Writes NAME.png, and the captions as NAME.txt, in the working directory. caption.py joins the two.
    void save();

private:
    std::string name_;
    std::string captions_;
    sinew::Viewport panel_;
    std::unique_ptr<sinew::SoftwareAdapter> adapter_;
    sinew::Renderer renderer_;
};

/// One camera and floor for several panels.
struct Shot {
    sinew::Camera camera;
    sinew::Bounds extent;
};

/// Fits all the models, as they are posed, into a panel of `figure`, seen from the angles of `orbit`.
[[nodiscard]] Shot frame(const Figure& figure, std::span<const sinew::Model> models, sinew::app::Orbit orbit = {});

void drawAnimationFigures();
void drawRenderingFigures();

} // namespace pictures
