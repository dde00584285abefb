#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace demo {

struct BattleOptions {
    std::size_t heroes = 4000;
    std::size_t dragons = 12;
    std::uint64_t seed = 5;
    std::vector<std::filesystem::path> arena; ///< A scene's files, in place of the valley.
};

} // namespace demo
