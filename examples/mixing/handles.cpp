#include "examples.hpp"

// A wave skips its wind-up and is hurried through its greeting. Then the upper body is cleared, whatever plays on it.
void examples::handles() {
    ModelData data = stickFigure();
    data.masks.push_back(makeMask(data, "upper body", {{.bone = "Spine"}}).value());
    data.animations[toIndex(wave)].markers = {{.name = "greeting", .time = 0.4F, .duration = 0.4F, .payload = "hello"}};
    Mixer mixer{bake(data).value()};
    const MaskId upperBody = mixer.core().findMask("upper body").value();

    mixer.blendCycle(walk, 1.0F, 0.0F).value();
    mixer.executeAction(wave, {.play = {.blend = LayerBlend::Override, .mask = upperBody, .startTime = 0.3F}}).value();
    const PlaybackId waving = mixer.findPlayback(wave);
    mixer.setPlaybackSpeed(waving, 2.0F).value();
    mixer.advance(0.1F);

    const PlaybackStatus status = mixer.playbackStatus(waving).value();
    const Marker* greeting = mixer.findActiveMarker("greeting");
    std::printf("handles: the wave is %.2f s in and %.2f s from its end, and says %s;", status.time,
                status.secondsToEnd, greeting != nullptr ? std::string{greeting->payload}.c_str() : "nothing");

    mixer.fadeOutMask(upperBody, 0.1F).value();
    mixer.advance(0.15F);
    std::printf(" then %zu clip plays, and the wave %s\n", mixer.layers().size(),
                mixer.playbackStatus(waving) ? "goes on" : "has gone");
}
