#pragma once

#include <sinew/core/cooked.hpp>

#include <cstring>

namespace sinew::test {

using Bytes = std::vector<std::byte>;

/// A small model with something in every array of the format. version1.sinew was cooked from it.
ModelData sampleModel();
Bytes cookedSample();
/// The same with something in every field of the annex and the metadata. annex1.sinew was cooked from it.
ModelData annotatedModel();
/// The first with root motion, and with markers that have durations and payloads. clips2.sinew was cooked from it.
ModelData markedModel();
/// The first with errors of 0.25 and 0.5 on its two fixed levels. lod1.sinew was cooked from it.
ModelData measuredModel();
/// A cooked file in tests/stored.
std::shared_ptr<const CoreModel> viewStored(const char* name);

/// Blends every clip, then skins, simulates and indexes every mesh by both methods at several LOD levels, and gives
/// all the numbers that came out. Throws if a call fails or an index is outside its part.
std::vector<float> playEverything(const std::shared_ptr<const CoreModel>& core);

template <typename T>
T readAt(const Bytes& bytes, std::size_t offset) {
    T value{};
    std::memcpy(&value, &bytes[offset], sizeof(value));
    return value;
}

template <typename T>
void writeAt(Bytes& bytes, std::size_t offset, const T& value) {
    std::memcpy(&bytes[offset], &value, sizeof(value));
}

void repairChecksum(Bytes& bytes);

} // namespace sinew::test
