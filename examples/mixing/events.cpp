#include "examples.hpp"

// A long step misses no footfall.
void examples::events() {
    ModelData data = stickFigure();
    data.animations[toIndex(walk)].markers = {{"left", 0.1F}, {"right", 0.6F}};
    Mixer mixer{bake(data).value()};
    mixer.blendCycle(walk, 1.0F, 0.0F, {.play = {.notices = true}}).value();
    mixer.advance(0.0F);

    mixer.advance(1.25F);
    std::printf("events:");
    for (const Event& event : mixer.events()) {
        std::printf(" %s at %.1f s;", event.kind == EventKind::Loop ? "loop" : std::string{event.name}.c_str(),
                    event.seconds);
    }
    std::printf("\n");
}
