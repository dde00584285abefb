#pragma once

#include <cstdint>

namespace sinew::app {

enum class AdapterKind : std::uint8_t { Software, Gles };

} // namespace sinew::app
