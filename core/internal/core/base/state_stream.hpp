#pragma once

#include <core/data/validate_common.hpp>

#include <bit>
#include <cstring>
#include <optional>

// Snapshots list fields one by one: never a whole struct, a pointer or a size_t, since order and widths are a stored
// format. Restoring reads the same bytes twice. While in.commits() is false it refuses whatever the public calls could
// not have produced, and reserves the memory that it will need, changing nothing that shows. Only when every part has
// passed does it run again to store the values. A read past the end gives zeros, and the caller checks for that.

namespace sinew::detail {

static_assert(std::endian::native == std::endian::little, "snapshots are little-endian");

/// The version that is written. Every earlier one is still read.
inline constexpr std::uint16_t snapshotVersion = 3;

/// Numbers and enums take their own size and a bool one byte, with no padding. Vectors and matrices are their floats
/// in storage order, a quaternion is x, y, z, w, and an optional is a bool and then the value if there is one.
class StateWriter {
public:
    /// Writes what fits and counts everything, so with no bytes it only counts.
    explicit StateWriter(std::span<std::byte> bytes = {}) noexcept : bytes_(bytes) {}

    template <typename... Fields>
    void operator()(const Fields&... fields) noexcept {
        (write(fields), ...);
    }

    void append(const void* data, std::size_t size) noexcept {
        overwrite(size_, data, size);
        size_ += size;
    }
    void skip(std::size_t size) noexcept { size_ += size; }
    /// Out of order.
    void overwrite(std::size_t place, const void* data, std::size_t size) noexcept {
        if (size > 0 && place + size <= bytes_.size()) {
            std::memcpy(bytes_.data() + place, data, size);
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    template <typename T>
    void write(const T& value) noexcept {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            append(&value, sizeof(T));
        } else {
            append(value.data(), sizeof(float) * T::SizeAtCompileTime);
        }
    }
    void write(const Quaternion& rotation) noexcept { write(rotation.coeffs()); }
    void write(const Transform& place) noexcept { (*this)(place.translation, place.rotation, place.scale); }

    template <typename T>
    void write(const std::optional<T>& value) noexcept {
        write(value.has_value());
        if (value) {
            write(*value);
        }
    }

    std::span<std::byte> bytes_;
    std::size_t size_ = 0;
};

/// Never reads out of bounds, and needs no alignment. A bool that is not 0 or 1 is a fault; enums are not checked.
class StateReader {
public:
    StateReader(std::span<const std::byte> bytes, bool commits, std::uint16_t version = snapshotVersion) noexcept
        : rest_(bytes), version_(version), commits_(commits) {}

    /// Of the snapshot that the bytes come from.
    [[nodiscard]] std::uint16_t version() const noexcept { return version_; }
    /// False on the run that checks, and true on the one that stores.
    [[nodiscard]] bool commits() const noexcept { return commits_; }

    template <typename... Fields>
    void operator()(Fields&... fields) noexcept {
        (read(fields), ...);
    }

    /// The length, written as a std::uint32_t, of a list of records that each take at least `leastBytes`. One that
    /// the bytes left cannot hold is a fault and gives 0, so the result is safe to allocate for.
    std::uint32_t count(std::size_t leastBytes) noexcept {
        std::uint32_t records = 0;
        read(records);
        intact_ = intact_ && records <= rest_.size() / leastBytes;
        return intact_ ? records : 0;
    }

    /// The next bytes as they are; none after a fault.
    std::span<const std::byte> take(std::size_t size) noexcept {
        intact_ = intact_ && size <= rest_.size();
        const std::span<const std::byte> taken = rest_.first(intact_ ? size : 0);
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    [[nodiscard]] std::size_t left() const noexcept { return rest_.size(); }
    [[nodiscard]] bool intact() const noexcept { return intact_; }
    [[nodiscard]] bool finished() const noexcept { return intact_ && rest_.empty(); }

private:
    void copyTo(void* data, std::size_t size) noexcept {
        const std::span<const std::byte> taken = take(size);
        if (intact_) {
            std::memcpy(data, taken.data(), size);
        } else {
            std::memset(data, 0, size);
        }
    }

    template <typename T>
    void read(T& value) noexcept {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            copyTo(&value, sizeof(T));
        } else {
            copyTo(value.data(), sizeof(float) * T::SizeAtCompileTime);
        }
    }
    void read(bool& flag) noexcept {
        std::uint8_t byte = 0;
        read(byte);
        intact_ = intact_ && byte <= 1;
        flag = byte == 1;
    }
    void read(Quaternion& rotation) noexcept { read(rotation.coeffs()); }
    void read(Transform& place) noexcept { (*this)(place.translation, place.rotation, place.scale); }

    template <typename T>
    void read(std::optional<T>& value) noexcept {
        bool present = false;
        read(present);
        value.reset();
        if (present) {
            read(value.emplace());
        }
    }

    std::span<const std::byte> rest_;
    std::uint16_t version_;
    bool commits_;
    bool intact_ = true;
};

/// Refuses a part of a snapshot that the public calls could not have produced.
inline Result<void> require(bool sound, const char* part) {
    return sound ? Result<void>{} : invalid(part, " cannot be as it says");
}

} // namespace sinew::detail
