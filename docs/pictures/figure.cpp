#include "figure.hpp"

#include <app/pictures.hpp>

#include <fstream>

namespace pictures {
namespace {

constexpr int figureWidth = 1080;
constexpr int samples = 3;

} // namespace

Figure::Figure(std::string name, int panels, int height)
    : name_(std::move(name)), panel_{0, 0, figureWidth / panels * samples, height * samples},
      adapter_(sinew::SoftwareAdapter::create({panel_.width * panels, panel_.height}).value()), renderer_(*adapter_) {}

float Figure::aspect() const {
    return static_cast<float>(panel_.width) / static_cast<float>(panel_.height);
}

sinew::Renderer& Figure::add(const std::string& caption) {
    renderer_.flush().value();
    renderer_.setViewport(panel_).value();
    panel_.x += panel_.width;
    captions_ += caption + '\n';
    return renderer_;
}

sinew::Renderer& Figure::add(const std::string& caption, const sinew::Model& model, const sinew::Camera& camera,
                             const sinew::Bounds& extent, const sinew::app::PreviewOptions& options) {
    sinew::app::drawModelPreview(add(caption), model, camera, extent, options).value();
    return renderer_;
}

void Figure::save() {
    renderer_.flush().value();
    sinew::app::writePng(name_ + ".png", sinew::app::capture(*adapter_, samples).value()).value();
    std::ofstream{name_ + ".txt"} << captions_;
}

Shot frame(const Figure& figure, std::span<const sinew::Model> models, sinew::app::Orbit orbit) {
    std::vector<sinew::Vector3> points;
    for (const sinew::Model& model : models) {
        sinew::app::appendPoints(model, points);
    }
    const sinew::Bounds extent = sinew::app::boundsOf(points);
    return {sinew::app::frame(orbit, points, figure.aspect()).camera(figure.aspect(), extent), extent};
}

} // namespace pictures
