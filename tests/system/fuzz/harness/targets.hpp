#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::test {

struct FuzzTarget {
    std::string_view name;
    std::vector<std::string> (*seeds)();
    /// Parses any bytes, uses what they give, and tells whether they were accepted. Throws if a promise is broken.
    bool (*run)(std::string_view input);
};

/// One for each of sinew's parsers.
std::span<const FuzzTarget> fuzzTargets();

} // namespace sinew::test
