// Runs each example in this folder.

#include "examples.hpp"

int main() {
    examples::layers();
    examples::additive();
    examples::transitions();
    examples::blendSpace();
    examples::events();
    examples::rootMotion();
    examples::inverseKinematics();
    examples::retargeting();
    examples::rollback();
}
