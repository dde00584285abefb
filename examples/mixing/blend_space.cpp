#include "examples.hpp"

// Each clip sits at its own speed. For directions too, give the points a y and pass BlendSpace::velocity().
void examples::blendSpace() {
    const BlendSpace gait =
        BlendSpace::create(std::array<BlendPoint, 3>{{{idle, {0.0F, 0.0F}}, {walk, {1.4F, 0.0F}}, {run, {4.0F, 0.0F}}}})
            .value();
    Mixer mixer{bake(stickFigure()).value()};
    mixer.setKeepPhase(true);

    gait.apply(mixer, /*input=*/2.05F).value();
    mixer.advance(0.1F);
    std::printf("blend space: run %.2f, walk %.2f\n", mixer.layers()[0].weight, mixer.layers()[1].weight);
}
