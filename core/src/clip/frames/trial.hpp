#pragma once

#include "clip/frames/quantiser.hpp"

// Rounds the bones of one segment, parents first, and measures the result at the meter's probes. The lanes are eight
// frames of one bone. Each bone is rounded towards the place in model space that it should have, so that it makes up
// for the errors of those above it.
//
// Only errors are carried down the hierarchy, and no places, so floats are enough far from the origin too.

namespace sinew::detail {

/// What is known of one bone in eight frames.
struct TrialInput {
    std::array<Lanes, 4> exactRotation;
    std::array<Lanes, 3> exactTranslation;
    std::array<Lanes, 3> exactScale; // as it is shown
    /// For a channel that has no frames, as its stream gives it. Otherwise with the sign that it is stored with.
    std::array<Lanes, 4> rotation;
    /// For a channel that has no frames, its stream's error. Otherwise the difference from the rest pose.
    std::array<Lanes, 3> translation;
    std::array<Lanes, 3> scale;

    // Filled by prepareTrials().
    std::array<Lanes, 9> axes; // exact, in model space
    Lanes overSquaredScale;    // of the longest of those
    std::array<Lanes, 3> aim; // in its parent's space: crossed with its origin's error, the turn that makes up for that
};

/// How far one bone is off in eight frames.
struct TrialError {
    std::array<Lanes, 9> axes; // in model space, like `origin`
    std::array<Lanes, 3> origin;
    std::array<Lanes, 3> turn; // in its own space
};

struct TrialBox {
    std::array<float, 3> centre;
    std::array<float, 3> half;
    float squaredWeight;
};

struct TrialBone {
    std::size_t parent = 0;
    std::array<bool, 3> hasFrames{};       // by channel
    std::array<Quantiser, 9> quantisers{}; // by channel and component
    std::array<float, 3> scaleGain{};
    std::array<float, 3> aim{}; // in its own space
    bool makesUp = false;       // for the errors above it
    float axis = 0.0F;
    float squaredAxisWeight = 0.0F;
    std::vector<TrialBox> boxes;
    /// It has two sets of errors: those that were last accepted, and those of the current trial.
    bool usesSecondErrors = false;
    /// Of each set: the sum over the frames of the fourth power of its worst probe's error, as a share of the goal.
    std::array<Lanes, 2> harm{};
};

/// The moved bones, and after them one for each parent that does not move, which has only its axes and no error.
struct Trials {
    [[nodiscard]] TrialInput& input(std::size_t bone, std::size_t block) { return inputs[bone * blocks + block]; }
    [[nodiscard]] TrialError& error(std::size_t bone, bool second, std::size_t block) {
        return errors[(2 * bone + (second ? 1 : 0)) * blocks + block];
    }

    std::size_t movedBones = 0;
    std::size_t blocks = 0; // of eight frames; the last is filled up with the last frame
    float goal = 0.0F;
    std::vector<TrialBone> bones;
    std::vector<TrialInput> inputs;
    std::vector<TrialError> errors;
    std::size_t hardestBlock = 0; // the last that failed, which is tried first
};

void prepareTrials(Trials& trials);

/// Rounds the bones from `first` up to `end`, which are a subtree. It accepts the result unless a probe is beyond the
/// goal, or their harm grows by more than `price`.
bool tryBones(Trials& trials, std::size_t first, std::size_t end, float price);

/// Rounds them all, and accepts the result. Gives each bone's worst error over the goal, and unless `levels` is empty,
/// its n by component and frame, for 8 * blocks frames.
void roundAllBones(Trials& trials, std::span<float> errors, std::span<std::int32_t> levels);

} // namespace sinew::detail
