#include "examples.hpp"

// Half a bow on top of whatever plays: the clip becomes its difference from its own first frame.
void examples::additive() {
    ModelData data = stickFigure();
    makeAdditive(data, bow, data.animations[toIndex(bow)], 0.0F).value();
    Model model{bake(data).value()};

    model.mixer().blendCycle(idle, 1.0F, 0.0F).value();
    model.mixer().executeAction(bow, {.weight = 0.5F}).value();
    model.update(0.5F);
    std::printf("additive: the head leans %.2f forward\n", positionOf(model, "Head").z());
}
