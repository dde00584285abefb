#include "examples.hpp"

// A child learns the adult's walk, and takes steps of its own size.
void examples::retargeting() {
    const ModelData adult = stickFigure();
    ModelData child = stickFigure(0.5F);
    const BoneMap map = guessBoneMap(adult, child).value();
    child.animations = {retarget(adult, adult.animations[toIndex(walk)], child, map.pairs).value()};

    Model model{bake(child).value()};
    model.mixer().executeAction(AnimationId{0}, {.autoLock = true}).value();
    model.update(1.0F);
    std::printf("retargeting: %zu bones left out, and a stride of %.2f\n", map.unmappedTargets.size(),
                positionOf(model, "Hips").z());
}
