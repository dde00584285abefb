#pragma once

#include <array>
#include <cstdint>

namespace sinew::io::gltf {

/// OpenGL's numbers, by MinFilter. 0 stands for none.
inline constexpr std::array<std::uint64_t, 7> minFilterCodes{0, 9728, 9729, 9984, 9985, 9986, 9987};

} // namespace sinew::io::gltf
