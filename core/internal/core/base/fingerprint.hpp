#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sinew::detail {

/// FNV-1a. Scene and .cfg files store it, so it must never change; anything new should use the faster xxh64().
class Fingerprint {
public:
    Fingerprint& add(std::span<const std::byte> bytes) {
        for (const std::byte byte : bytes) {
            value_ = (value_ ^ static_cast<std::uint64_t>(byte)) * 0x100000001B3U;
        }
        return *this;
    }
    Fingerprint& add(std::string_view text) { return add(std::as_bytes(std::span{text})); }
    Fingerprint& add(std::uint64_t number) { return add(std::as_bytes(std::span{&number, 1})); }

    [[nodiscard]] std::uint64_t value() const { return value_; }

    /// In 16 hexadecimal digits.
    [[nodiscard]] std::string text() const {
        std::string digits;
        for (int shift = 60; shift >= 0; shift -= 4) {
            digits += "0123456789abcdef"[(value_ >> shift) & 15U];
        }
        return digits;
    }

private:
    std::uint64_t value_ = 0xCBF29CE484222325U;
};

} // namespace sinew::detail
