#pragma once

#include "support/failure.hpp"

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace sinew::io {

/// Reads little-endian values in order. `what` names the value for the Failure that a bad one throws.
class ByteReader {
public:
    ByteReader(std::string_view file, std::span<const std::byte> bytes) : file_(file), bytes_(bytes) {}

    [[nodiscard]] std::string_view file() const { return file_; }
    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::size_t left() const { return bytes_.size() - offset_; }

    /// Blames the value that was read last.
    template <typename... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
        fail(ErrorCode::InvalidAsset, "{}: byte {}: {}", file_, last_,
             fmt::format(format, std::forward<Args>(args)...));
    }

    std::span<const std::byte> bytes(std::uint64_t size, const char* what) {
        last_ = offset_;
        if (size > left()) {
            reject("the file ends before {} is complete; it may be truncated", what);
        }
        offset_ += static_cast<std::size_t>(size);
        return bytes_.subspan(last_, offset_ - last_);
    }

    std::uint8_t u8(const char* what) { return integer<std::uint8_t>(what); }
    std::uint16_t u16(const char* what) { return integer<std::uint16_t>(what); }
    std::int16_t i16(const char* what) { return integer<std::int16_t>(what); }
    std::uint32_t u32(const char* what) { return integer<std::uint32_t>(what); }
    std::int32_t i32(const char* what) { return integer<std::int32_t>(what); }
    float f32(const char* what) { return std::bit_cast<float>(u32(what)); }

    /// The four bytes that were read last, again.
    [[nodiscard]] std::uint32_t lastU32() const { return ByteReader{file_, bytes_.subspan(last_)}.u32("a value"); }

    float finite(const char* what) {
        const float number = f32(what);
        if (!std::isfinite(number)) {
            reject("{} is not a finite number", what);
        }
        return number;
    }

    /// An i32 that is not negative.
    std::uint32_t natural(const char* what) {
        const std::int32_t number = i32(what);
        if (number < 0) {
            reject("{} is negative ({})", what, number);
        }
        return static_cast<std::uint32_t>(number);
    }

    /// An i32 from 0 to below `size`.
    std::uint32_t index(const char* what, std::size_t size) {
        const std::uint32_t number = natural(what);
        if (number >= size) {
            reject("{} is {}, but there are {}", what, number, size);
        }
        return number;
    }

    /// An i32 number of items that follow, each of at least `bytesEach` bytes.
    std::size_t count(const char* what, std::size_t bytesEach) { return fitting(natural(what), what, bytesEach); }

    /// Returns `items` if that many can follow.
    std::size_t fitting(std::size_t items, const char* what, std::size_t bytesEach) const {
        if (items > left() / bytesEach) {
            reject("{} is {}, too many for the {} bytes left; the file may be truncated", what, items, left());
        }
        return items;
    }

private:
    template <typename Integer>
    Integer integer(const char* what) {
        const std::span<const std::byte> raw = bytes(sizeof(Integer), what);
        std::uint32_t value = 0;
        for (std::size_t at = 0; at < sizeof(Integer); ++at) {
            value |= std::to_integer<std::uint32_t>(raw[at]) << (8 * at);
        }
        return static_cast<Integer>(value);
    }

    std::string_view file_;
    std::span<const std::byte> bytes_;
    std::size_t offset_ = 0;
    std::size_t last_ = 0;
};

} // namespace sinew::io
