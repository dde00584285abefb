#include "viewer/playback.hpp"

namespace sinew::viewer {

Playback::Playback(Model viewed, std::optional<AnimationId> firstCycle, UpAxis up)
    : model(std::move(viewed)), weights(model.core().animationCount()), options{.up = up}, orbit{.up = up} {
    for (const MeshPart& part : model.physique().parts()) {
        hasCloth = hasCloth || part.submesh->springCount() > 0;
    }
    options.skeleton = model.physique().vertexCount() == 0;
    if (firstCycle) {
        setWeight(*firstCycle, 1.0F, 0.0F);
    }
    model.update(0.0F);
}

void Playback::solo(std::optional<AnimationId> clip) {
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const auto id = static_cast<AnimationId>(index);
        if (id == clip || weights[index] > 0.0F) {
            setWeight(id, id == clip ? 1.0F : 0.0F, playing ? 0.25F : 0.0F);
        }
    }
}

void Playback::setWeight(AnimationId clip, float weight, float fadeSeconds) {
    weights[toIndex(clip)] = std::clamp(weight, 0.0F, 1.0F);
    model.mixer().blendCycle(clip, weights[toIndex(clip)], fadeSeconds).value();
}

void Playback::playAction(AnimationId clip) {
    const float fade = std::min(0.15F, 0.25F * model.core().animation(clip).duration());
    model.mixer().executeAction(clip, {.fadeIn = fade, .fadeOut = fade, .play = actions}).value();
    playing = true;
}

void Playback::update(float seconds) {
    model.update(playing ? speed * seconds : 0.0F);
    rootMotion = chain(rootMotion, model.mixer().rootMotion(), model.core().upAxis());
    for (const Event& event : model.mixer().events()) {
        lastEvent = event.name;
    }
}

void Playback::frame(float aspect) {
    std::vector<Vector3> points;
    app::appendPoints(model, points);
    Model ahead{model.physique().sharedCore()};
    ahead.mixer() = model.mixer();
    for (std::size_t index = 0; index < model.core().meshCount(); ++index) {
        const auto mesh = static_cast<MeshId>(index);
        (model.physique().isAttached(mesh) ? ahead.attachMesh(mesh) : ahead.detachMesh(mesh)).value();
    }
    constexpr int samples = 12;
    for (int sample = 1; sample < samples; ++sample) {
        ahead.update(static_cast<float>(model.mixer().animationDuration() / samples));
        app::appendPoints(ahead, points);
    }
    extent = app::boundsOf(points);
    orbit = app::frame(orbit, points, aspect);
    orbit.distance *= 1.1F; // room for other clips
}

} // namespace sinew::viewer
