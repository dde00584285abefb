#pragma once

#include <sinew/core/math.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

// A baked part is a run of bytes that is used in place. Its layout lists its fields once, in a visit() function,
// which a Writer and a Reader both walk. A number, flag or enum takes 4 bytes. An array or text is a 4-byte count
// and then the items, padded to 4 bytes; if an item's size is a multiple of 32, they start at a multiple of 32.

namespace sinew::detail {

static_assert(std::endian::native == std::endian::little, "baked data is little-endian");

template <typename T>
inline constexpr std::size_t arrayAlignment = sizeof(T) % 32 == 0 ? 32 : 4;

template <typename T>
concept StoredAsWord = std::is_enum_v<T> || std::is_same_v<T, bool>;

class Writer {
public:
    template <typename... Fields>
    void operator()(const Fields&... fields) {
        (write(fields), ...);
    }

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    [[nodiscard]] std::vector<std::byte> take() { return std::move(bytes_); }

private:
    void append(const void* data, std::size_t size) {
        const auto* first = static_cast<const std::byte*>(data);
        bytes_.insert(bytes_.end(), first, first + size);
    }
    void pad(std::size_t alignment) { bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment); }

    template <typename T>
    void write(const std::span<const T>& items) {
        write(static_cast<std::uint32_t>(items.size()));
        pad(items.empty() ? 4 : arrayAlignment<T>);
        append(items.data(), items.size_bytes());
        pad(4);
    }
    void write(const std::string_view& text) { write(std::span<const char>{text}); }

    template <typename T>
    void write(const T& value) {
        if constexpr (StoredAsWord<T>) {
            write(static_cast<std::uint32_t>(value));
        } else {
            static_assert(sizeof(T) % 4 == 0 && alignof(T) == 4);
            append(&value, sizeof(T));
        }
    }

    std::vector<std::byte> bytes_;
};

/// Never reads out of bounds: past a fault, every field comes back empty and intact() is false.
class Reader {
public:
    /// `bytes` must be aligned to 4.
    explicit Reader(std::span<const std::byte> bytes) noexcept : bytes_(bytes) {}

    template <typename... Fields>
    void operator()(Fields&... fields) noexcept {
        (read(fields), ...);
    }

    /// The length of a list of records that each take at least `leastBytes`.
    std::size_t count(std::size_t leastBytes) noexcept {
        std::uint32_t records = 0;
        read(records);
        intact_ = intact_ && records <= (bytes_.size() - at_) / leastBytes;
        return intact_ ? records : 0;
    }

    void require(bool sound) noexcept { intact_ = intact_ && sound; }

    [[nodiscard]] bool intact() const noexcept { return intact_; }
    [[nodiscard]] bool finished() const noexcept { return intact_ && at_ == bytes_.size(); }

private:
    const std::byte* take(std::uint64_t size, std::size_t alignment) noexcept {
        const std::uint64_t start = (at_ + alignment - 1) / alignment * alignment;
        const std::uint64_t end = (start + size + 3) / 4 * 4;
        intact_ = intact_ && end <= bytes_.size();
        if (!intact_) {
            return nullptr;
        }
        at_ = static_cast<std::size_t>(end);
        return bytes_.data() + start;
    }

    template <typename T>
    void read(std::span<const T>& items) noexcept {
        static_assert(alignof(T) <= 4);
        std::uint32_t size = 0;
        read(size);
        const std::byte* first = take(std::uint64_t{size} * sizeof(T), size == 0 ? 4 : arrayAlignment<T>);
        items = {reinterpret_cast<const T*>(first), intact_ ? size : 0};
    }
    void read(std::string_view& text) noexcept {
        std::span<const char> characters;
        read(characters);
        text = {characters.data(), characters.size()};
    }

    template <typename T>
    void read(T& value) noexcept {
        if constexpr (StoredAsWord<T>) {
            std::uint32_t word = 0;
            read(word);
            value = static_cast<T>(word);
            intact_ = intact_ && static_cast<std::uint32_t>(value) == word;
        } else if (const std::byte* first = take(sizeof(T), 4)) {
            std::memcpy(static_cast<void*>(&value), first, sizeof(T));
        }
    }

    std::span<const std::byte> bytes_;
    std::size_t at_ = 0;
    bool intact_ = true;
};

} // namespace sinew::detail
