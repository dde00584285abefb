#pragma once

#include "peers/timing.hpp"

#include <sinew/instance/model.hpp>

#include <stdexcept>
#include <string>

// A row times one path of sinew against its limit: the least work that could stand in for it. To add one, write its
// function in a file of its own, declare it here, and list it in main.cpp.

namespace sinew::bench {

inline constexpr float limitFrameSeconds = 1.0F / 60.0F;

/// One model, with at most three of its clips: gaits, if it has any.
struct Subject {
    /// In mid-clip, with those clips blended.
    [[nodiscard]] Model posedModel() const;

    std::string name;
    ModelData data;
    std::shared_ptr<const CoreModel> core;
};

/// Throws std::runtime_error if its files are not under `assets`.
[[nodiscard]] Subject loadSubject(const std::string& name, const std::string& assets);

/// Both tasks own all that they use.
struct Race {
    Task sinew;
    Task limit;
    std::size_t units = 1; ///< Boxes or bones, say, in one step.
};

/// Calls step() that many times, and keeps the compiler from leaving out or merging any.
template <typename Step>
Task repeat(Step step) {
    return [step](std::size_t steps) mutable {
        for (std::size_t count = 0; count < steps; ++count) {
            step();
            asm volatile("" ::: "memory");
        }
    };
}

/// For the comparison of outputs that comes before any timing.
inline void expect(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::runtime_error{otherwise};
    }
}

Race raceStraightCycles(const Subject& subject);
Race raceTurningCycles(const Subject& subject);
Race raceSyncedCycles(const Subject& subject);
Race raceLinearBounds(const Subject& subject);
Race raceDualQuaternionBounds(const Subject& subject);
Race raceToDualQuaternions(const Subject& subject);
Race raceColumnPalette(const Subject& subject);
Race raceDualQuaternionPalette(const Subject& subject);
Race raceSave(const Subject& subject);
Race raceRestore(const Subject& subject);

} // namespace sinew::bench
