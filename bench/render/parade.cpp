#include "render/parade.hpp"

#include "app/pictures.hpp"
#include "peers/or_throw.hpp"

#include <sinew/render_adapters/headless_context.hpp>

#include <chrono>

namespace sinew::bench {

Parade::Parade(const std::shared_ptr<const CoreModel>& core, AnimationId walk, std::size_t side, app::AdapterKind kind,
               Executor* executor)
    : target_(orThrow(app::OffscreenTarget::create(kind, 640, 480, executor))), renderer_(*target_.adapter),
      crowd_(core, side * side), palettes_(crowd_.size() * core->paletteSize()) {
    const UpAxis up = core->upAxis();
    Model walker{core};
    orThrow(walker.mixer().blendCycle(walk, 1.0F, 0.0F));
    walker.update(0.0F);
    std::vector<Vector3> own;
    app::appendPoints(walker, own);
    const Bounds box = app::boundsOf(own);
    const float spacing = 0.8F * app::upVector(up).dot(box.max - box.min);

    std::vector<Vector3> points;
    for (std::size_t member = 0; member < crowd_.size(); ++member) {
        const std::size_t row = member / side;
        const Vector3 place = spacing * (static_cast<float>(member % side) * Vector3::UnitX() +
                                         static_cast<float>(row) * app::frontVector(up));
        worlds_.push_back(toMatrix({.translation = place}));
        orThrow(crowd_.mixer(member).blendCycle(walk, 1.0F, 0.0F));
        crowd_.mixer(member).advance(0.0F);
        crowd_.mixer(member).advance(0.137F * static_cast<float>(member));
        for (const Vector3& point : own) {
            points.emplace_back(point + place);
        }
    }
    const app::Orbit orbit = app::frame({.up = up, .yaw = 0.12F, .pitch = 0.6F}, points, renderer_.aspect());
    const Camera camera = orbit.camera(renderer_.aspect(), app::boundsOf(points));
    orThrow(renderer_.setCamera(camera));
    orThrow(app::setStudioLights(renderer_, camera, up));
}

double Parade::drawFrame() {
    orThrow(crowd_.update(1.0F / 60.0F, {palettes_}));
    const auto start = std::chrono::steady_clock::now();
    renderer_.resetCounters();
    const auto [red, green, blue] = paradeBackground;
    orThrow(renderer_.clear({.colorValue = Eigen::Vector4i{red, green, blue, 255}.cast<float>() / 255.0F}));
    orThrow(renderer_.draw(crowd_, {palettes_}, worlds_));
    orThrow(renderer_.flush());
    if (target_.context) {
        HeadlessContext::finish();
    }
    return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count();
}

Image Parade::picture() {
    return orThrow(app::capture(*target_.adapter));
}

std::string Parade::driver() const {
    return target_.context ? static_cast<const HeadlessContext*>(target_.context.get())->description() : "";
}

} // namespace sinew::bench
