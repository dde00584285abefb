#pragma once

#include <core/data/validate_common.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

// Snapshots list fields one by one: never a whole struct, a pointer or a size_t, since order and widths are a stored
// format. Restoring reads the same bytes twice. While in.commits() is false it refuses whatever the public calls could
// not have produced, and reserves the memory that it will need, changing nothing that shows. Only when every part has
// passed does it run again to store the values. A read past the end gives zeros, and the caller checks for that.

namespace sinew::detail {

static_assert(std::endian::native == std::endian::little, "snapshots are little-endian");

/// The version that is written. Every earlier one is still read.
inline constexpr std::uint16_t snapshotVersion = 3;

/// The bytes that a field takes, or 0 if that depends on its value.
template <typename T>
constexpr std::size_t storedSize() {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Quaternion> ||
                  std::is_same_v<T, Transform>) {
        static_assert(sizeof(Transform) == 10 * sizeof(float) && sizeof(bool) == 1);
        return sizeof(T);
    } else if constexpr (requires { T::SizeAtCompileTime; }) {
        return sizeof(float) * T::SizeAtCompileTime;
    } else {
        return 0;
    }
}

/// Numbers and enums take their own size and a bool one byte, with no padding. Vectors and matrices are their floats
/// in storage order, a quaternion is x, y, z, w, and an optional is a bool and then the value if there is one.
class StateWriter {
public:
    /// Writes what fits and counts everything, so with no bytes it only counts.
    explicit StateWriter(std::span<std::byte> bytes = {}) noexcept : bytes_(bytes) {}

    template <typename... Fields>
    void operator()(const Fields&... fields) noexcept {
        if constexpr (((storedSize<Fields>() > 0) && ...)) {
            // One test for all, and a pointer of its own, since a store of bytes might change any member.
            if (std::byte* to = claim((storedSize<Fields>() + ...)); to != nullptr) {
                ((write(fields, to), to += storedSize<Fields>()), ...);
            }
        } else {
            (writeOne(fields), ...);
        }
    }

    /// Counts that many bytes, and gives the place to write them, or null if they do not fit.
    [[nodiscard]] std::byte* claim(std::size_t size) noexcept {
        const std::size_t place = std::exchange(size_, size_ + size);
        return size_ <= bytes_.size() ? bytes_.data() + place : nullptr;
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
    static void write(const T& value, std::byte* to) noexcept {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            std::memcpy(to, &value, sizeof(T));
        } else {
            std::memcpy(to, value.data(), storedSize<T>());
        }
    }
    static void write(const Quaternion& rotation, std::byte* to) noexcept { write(rotation.coeffs(), to); }
    static void write(const Transform& place, std::byte* to) noexcept {
        write(place.translation, to);
        write(place.rotation, to + 12);
        write(place.scale, to + 28);
    }

    template <typename T>
    void writeOne(const T& value) noexcept {
        (*this)(value);
    }
    template <typename T>
    void writeOne(const std::optional<T>& value) noexcept {
        (*this)(value.has_value());
        if (value) {
            (*this)(*value);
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
        if constexpr (((storedSize<Fields>() > 0) && ...)) {
            constexpr std::size_t size = (storedSize<Fields>() + ...);
            static constexpr std::array<std::byte, size> zeros{};
            const std::span<const std::byte> taken = take(size);
            const std::byte* from = intact_ ? taken.data() : zeros.data();
            bool sound = true;
            ((sound &= read(fields, from), from += storedSize<Fields>()), ...);
            intact_ = intact_ && sound;
        } else {
            (readOne(fields), ...);
        }
    }

    /// The length, written as a std::uint32_t, of a list of records that each take at least `leastBytes`. One that
    /// the bytes left cannot hold is a fault and gives 0, so the result is safe to allocate for.
    std::uint32_t count(std::size_t leastBytes) noexcept {
        std::uint32_t records = 0;
        (*this)(records);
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
    /// False for a value that the type cannot have.
    template <typename T>
    static bool read(T& value, const std::byte* from) noexcept {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            std::memcpy(&value, from, sizeof(T));
        } else {
            std::memcpy(value.data(), from, storedSize<T>());
        }
        return true;
    }
    static bool read(bool& flag, const std::byte* from) noexcept {
        flag = *from == std::byte{1};
        return *from <= std::byte{1};
    }
    static bool read(Quaternion& rotation, const std::byte* from) noexcept { return read(rotation.coeffs(), from); }
    static bool read(Transform& place, const std::byte* from) noexcept {
        return read(place.translation, from) && read(place.rotation, from + 12) && read(place.scale, from + 28);
    }

    template <typename T>
    void readOne(T& value) noexcept {
        (*this)(value);
    }
    /// Not inlined, since GCC then takes a later copy of an empty one for a use of unset bytes.
    template <typename T>
    [[gnu::noinline]] void readOne(std::optional<T>& value) noexcept {
        bool present = false;
        (*this)(present);
        value.reset();
        if (present) {
            (*this)(value.emplace());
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
