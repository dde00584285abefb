#pragma once

#include <core/base/state_stream.hpp>
#include <sinew/physique/spring_system.hpp>

namespace sinew::detail {

/// A SpringSystem's part of a snapshot. See state_stream.hpp.
struct ClothState {
    static void save(const SpringSystem& cloth, StateWriter& out) noexcept;
    /// Unlike the other parts, it may run out of memory as it commits. It has then changed nothing, so it goes first.
    static Result<void> restore(SpringSystem& cloth, StateReader& in);

    /// Asks for the memory that the next update needs.
    static void prefetch(const SpringSystem& cloth) noexcept;
};

} // namespace sinew::detail
