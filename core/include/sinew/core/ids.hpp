#pragma once

#include <sinew/export.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sinew {

// Each id is the part's index in the ModelData that was baked: AnimationId{0}, or AnimationId(index).
enum class BoneId : std::uint32_t {};
enum class AnimationId : std::uint32_t {};
enum class MeshId : std::uint32_t {};
enum class MorphId : std::uint32_t {};
enum class MaterialId : std::uint32_t {};
enum class MaterialSetId : std::uint32_t {};
enum class MaskId : std::uint16_t {};

/// In place of a mask: every bone at full weight.
inline constexpr MaskId noMask{0xFFFF};

/// The index that an id stands for, to look it up in an array.
template <typename Id>
[[nodiscard]] constexpr std::size_t toIndex(Id id) noexcept {
    static_assert(std::is_enum_v<Id>);
    return static_cast<std::size_t>(id);
}

namespace detail {

[[noreturn]] SINEW_API void abortWithIndex(const char* kind, std::size_t index, std::size_t count) noexcept;

/// For accessors that return no Result: a wrong id ends the program with a message, and never reads past an array.
template <typename Id>
[[nodiscard]] std::size_t checkedIndex(const char* kind, Id id, std::size_t count) noexcept {
    const auto index = static_cast<std::size_t>(id);
    if (index >= count) [[unlikely]] {
        abortWithIndex(kind, index, count);
    }
    return index;
}

} // namespace detail
} // namespace sinew
