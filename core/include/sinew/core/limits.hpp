#pragma once

#include <sinew/export.h>

#include <cstddef>

namespace sinew {

/// Input beyond one of these is refused quickly with ErrorCode::LimitExceeded and the field's name.
struct Limits {
    std::size_t maxFileBytes = std::size_t{1} << 30; ///< Of any one file.
    std::size_t maxBones = 8192;                     ///< Of one model.
    std::size_t maxVertices = 16'000'000;            ///< Of one model, with the copies that the baker splits off.
    /// Baked or decompressed data of one model: a tiny file can claim a year-long clip.
    std::size_t maxDataBytes = std::size_t{512} << 20;
    std::size_t maxNesting = 256;     ///< Of elements in an XML or JSON file.
    std::size_t maxImageSide = 16384; ///< Pixels.

    bool operator==(const Limits&) const = default;
};

} // namespace sinew
