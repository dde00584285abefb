// Runs each example in this folder.

#include "examples.hpp"

int main() {
    examples::layers();
    examples::additive();
    examples::transitions();
    examples::blendSpace();
    examples::events();
    examples::handles();
    examples::rootMotion();
    examples::inverseKinematics();
    examples::offHand();
    examples::tail();
    examples::retargeting();
    examples::rollback();
}
