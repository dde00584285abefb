#include "examples.hpp"

// The player starts to run and thinks better of it. Each fade starts from the weights as they are.
void examples::transitions() {
    Mixer mixer{bake(stickFigure()).value()};
    mixer.setKeepPhase(true);
    mixer.crossFade(walk, 0.0F).value();
    mixer.advance(0.0F);

    mixer.crossFade(run, 0.4F, {.play = {.easing = Easing::Smooth}}).value();
    mixer.advance(0.2F);
    mixer.crossFade(walk, 0.4F).value();
    mixer.advance(0.2F);
    std::printf("transitions: run %.2f, walk %.2f\n", mixer.layers()[0].weight, mixer.layers()[1].weight);
}
