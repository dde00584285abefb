#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace sinew::io {

/// Appends little-endian values.
struct ByteWriter {
    std::vector<std::byte> bytes;

    void integer(std::uint32_t value, std::size_t size) {
        for (std::size_t at = 0; at < size; ++at) {
            bytes.push_back(static_cast<std::byte>(value >> (8 * at)));
        }
    }
    /// Takes any integer that fits; a negative one becomes an i32.
    template <typename Integer>
    void u32(Integer value) {
        integer(static_cast<std::uint32_t>(value), 4);
    }
    void f32(float value) { u32(std::bit_cast<std::uint32_t>(value)); }
    template <typename Floats>
    void floats(const Floats& values) {
        for (const float value : values) {
            f32(value);
        }
    }
    void append(std::span<const std::byte> more) {
        const std::size_t start = bytes.size();
        bytes.resize(start + more.size()); // GCC 12 warns falsely about insert() into an empty vector
        std::copy(more.begin(), more.end(), bytes.data() + start);
    }
    void append(std::string_view text) { append(std::as_bytes(std::span{text})); }
    void padTo(std::size_t multiple, std::byte filler = {}) {
        bytes.resize((bytes.size() + multiple - 1) / multiple * multiple, filler);
    }
};

} // namespace sinew::io
