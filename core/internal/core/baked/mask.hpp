#pragma once

#include <core/baked/skeleton.hpp>

namespace sinew::detail {

struct Mask {
    std::string_view name;
    std::span<const Lanes> weights; // by group and lane, as a pose is
    Storage storage;
};

} // namespace sinew::detail
