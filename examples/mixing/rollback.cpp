#include "examples.hpp"

// A late packet says that the jump never was: go back, and play the frames again.
void examples::rollback() {
    Model model{bake(stickFigure()).value()};
    model.mixer().blendCycle(walk, 1.0F, 0.0F).value();
    model.update(0.0F);
    std::vector<std::byte> snapshot(model.snapshotSize());
    model.saveSnapshot(snapshot).value();

    model.mixer().crossFade(run, 0.1F).value();
    model.update(0.25F);

    model.restoreSnapshot(snapshot).value();
    model.update(0.25F);
    std::printf("rollback: %zu clip at %.2f s\n", model.mixer().layers().size(), model.mixer().animationTime());
}
