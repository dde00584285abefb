#include "examples.hpp"

// The walk plays in place, and its travel moves the character. No pose is evaluated.
void examples::rootMotion() {
    ModelData data = stickFigure();
    extractRootMotion(data, walk).value();
    Mixer mixer{bake(data).value()};
    mixer.blendCycle(walk, 1.0F, 0.0F).value();
    mixer.advance(0.0F);

    Matrix3x4 placement = Matrix3x4::Identity();
    for (int frame = 0; frame < 150; ++frame) {
        mixer.advance(1.0F / 60.0F);
        placement = compose(placement, toMatrix(toTransform(mixer.rootMotion(), data.up)));
    }
    std::printf("root motion: %.2f in 2.5 s\n", placement(2, 3));
}
