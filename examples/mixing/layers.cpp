#include "examples.hpp"

// The upper body waves while the legs walk on.
void examples::layers() {
    ModelData data = stickFigure();
    data.masks.push_back(makeMask(data, "upper body", {{.bone = "Spine"}}).value());
    Model model{bake(data).value()};
    const MaskId upperBody = model.core().findMask("upper body").value();

    model.mixer().blendCycle(walk, 1.0F, 0.0F).value();
    model.mixer()
        .executeAction(wave,
                       {.fadeIn = 0.2F, .fadeOut = 0.2F, .play = {.blend = LayerBlend::Override, .mask = upperBody}})
        .value();
    model.update(0.5F);
    std::printf("layers: the hand is %.2f high, and the foot %.2f ahead\n", positionOf(model, "LeftHand").y(),
                positionOf(model, "LeftFoot").z());
}
