#pragma once

#include "app/adapter_kind.hpp"
#include "battle/battle_options.hpp"

#include <array>
#include <optional>
#include <variant>

namespace demo {

struct Options {
    BattleOptions battle;
    std::vector<std::filesystem::path> hero;
    std::vector<std::filesystem::path> dragon;
    std::optional<std::size_t> frames;
    std::size_t threads = 0;
    std::optional<sinew::app::AdapterKind> adapter;
    std::array<std::int32_t, 2> size{1280, 720};
    std::optional<std::filesystem::path> out;
    bool noRender = false;
    bool exportModels = false;
    bool contactSheets = false;
};

/// The options, or else the exit status, once the help or the mistake has been printed.
[[nodiscard]] std::variant<Options, int> parseOptions(int argc, char** argv);

} // namespace demo
