#pragma once

#include <sinew/sinew.h>

#include <sinew/physique/physique.hpp>

#include <cstring>

// What every C function does at its door: it checks its arguments, and turns a failure of any kind into a status.
namespace sinew::c {

/// Keeps the message for this thread.
sinew_status fail(sinew_status status, std::string_view message) noexcept;

inline Error wrong(std::string message) {
    return {ErrorCode::InvalidArgument, std::move(message)};
}

template <typename Call>
sinew_status guarded(const Call& call) noexcept {
    try {
        const Result<void> result = call();
        static_assert(static_cast<int>(ErrorCode::OutOfMemory) + 1 == SINEW_OUT_OF_MEMORY);
        return result ? SINEW_OK : fail(static_cast<sinew_status>(result.error().code) + 1, result.error().message);
    } catch (const std::bad_alloc&) {
        return fail(SINEW_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return fail(SINEW_INTERNAL_ERROR, error.what());
    } catch (...) {
        return fail(SINEW_INTERNAL_ERROR, "an unknown exception");
    }
}

/// `names` lists the pointers, with commas between.
template <typename... Pointers>
Result<void> checkGiven(std::string_view names, const Pointers*... pointers) {
    for (const bool given : {pointers != nullptr...}) {
        if (!given) {
            return wrong("`" + std::string{names.substr(0, names.find(','))} + "` is null");
        }
        names.remove_prefix(std::min(names.find(' '), names.size() - 1) + 1);
    }
    return {};
}

/// Returns from the enclosing lambda if one of the pointers is null.
#define SINEW_NEED(...) SINEW_TRY(sinew::c::checkGiven(#__VA_ARGS__, __VA_ARGS__))

template <typename Struct>
Result<void> checkSize(const Struct& given, const char* type) {
    if (given.size != sizeof given) {
        return wrong("the `size` of the " + std::string{type} + " is " + std::to_string(given.size) +
                     ", but must be its sizeof, " + std::to_string(sizeof given));
    }
    return {};
}

/// For a struct that has grown since it was released with `olderSize` bytes. The fields that it lacked then are zeros.
template <typename Struct>
Result<Struct> readGrown(const Struct* given, const char* type, std::size_t olderSize) {
    Struct whole{};
    std::memcpy(&whole.size, given, sizeof whole.size);
    SINEW_TRY(whole.size == olderSize ? Result<void>{} : checkSize(whole, type));
    std::memcpy(&whole, given, whole.size);
    return whole;
}

inline Result<void> checkBelow(const char* what, std::size_t id, std::size_t count) {
    return id < count ? Result<void>{}
                      : wrong("there is no " + std::string{what} + " " + std::to_string(id) + "; there are " +
                              std::to_string(count));
}

inline Result<void> checkFlags(uint32_t flags, uint32_t allowed) {
    return (flags & ~allowed) == 0 ? Result<void>{}
                                   : wrong("the flags " + std::to_string(flags & ~allowed) + " are not for this call");
}

inline Result<void> checkSeconds(float seconds) {
    return std::isfinite(seconds) ? Result<void>{} : wrong("`seconds` is not finite");
}

/// More than any address space holds.
inline constexpr std::size_t mostItems = std::min<std::uint64_t>(PTRDIFF_MAX, std::uint64_t{1} << 48U);
/// For a number that is acted on in full. A negative one of 32 bits is beyond it too.
inline constexpr std::size_t mostUsed = INT32_MAX;

/// A negative number arrives as a huge size_t.
inline Result<void> checkCount(const char* what, std::size_t count, std::size_t most = mostItems) {
    return count <= most ? Result<void>{}
                         : wrong("the number given for `" + std::string{what} + "` is " +
                                 std::to_string(static_cast<std::ptrdiff_t>(count)) + ", but must be from 0 to " +
                                 std::to_string(most));
}

/// A negative limit would lift it. SIZE_MAX, which is -1 too, is the usual way to ask for just that.
inline Result<void> checkLimits(std::initializer_list<std::pair<const char*, std::size_t>> limits) {
    for (const auto& [what, limit] : limits) {
        SINEW_TRY(checkCount(what, limit != SIZE_MAX ? limit : 0, PTRDIFF_MAX));
    }
    return {};
}

inline Result<SkinningMethod> skinningMethodOf(int32_t method) {
    if (method != SINEW_SKIN_LINEAR && method != SINEW_SKIN_DUAL_QUATERNION) {
        return wrong("there is no skinning method " + std::to_string(method));
    }
    return method == SINEW_SKIN_LINEAR ? SkinningMethod::Linear : SkinningMethod::DualQuaternion;
}

inline Result<void> checkCapacity(const char* what, const void* buffer, std::size_t capacity, std::uint64_t needed) {
    SINEW_TRY(checkCount(what, capacity));
    if (buffer == nullptr && needed > 0) {
        return checkGiven(what, buffer);
    }
    return needed <= capacity ? Result<void>{}
                              : wrong("`" + std::string{what} + "` has room for " + std::to_string(capacity) +
                                      ", but needs " + std::to_string(needed));
}

/// Gives the count, and unless `out` is null, the items too.
template <typename Out, typename Items, typename Convert>
Result<void> writeList(const Items& items, const char* what, Out* out, std::size_t capacity, std::size_t& count,
                       const Convert& convert) {
    count = 0;
    for ([[maybe_unused]] const auto& item : items) {
        ++count;
    }
    if (out != nullptr) {
        SINEW_TRY(checkCapacity(what, out, capacity, count));
        for (const auto& item : items) {
            *out++ = convert(item);
        }
    }
    return {};
}

/// Gives the size, and unless `bytes` is null, calls save(span).
template <typename Save>
Result<void> writeBytes(std::size_t size, void* bytes, std::size_t capacity, std::size_t& written, const Save& save) {
    written = size;
    if (bytes != nullptr) {
        SINEW_TRY(checkCapacity("bytes", bytes, capacity, size));
        SINEW_TRY(save(std::span{static_cast<std::byte*>(bytes), size}));
    }
    return {};
}

inline Result<std::span<const std::byte>> snapshotOf(const void* bytes, std::size_t size) {
    SINEW_NEED(bytes);
    SINEW_TRY(checkCount("size", size, mostUsed));
    return std::span{static_cast<const std::byte*>(bytes), size};
}

inline Result<std::span<const Matrix3x4>> paletteOf(const float* palette, std::size_t floats) {
    SINEW_NEED(palette);
    SINEW_TRY(checkCount("palette_floats", floats));
    return std::span{reinterpret_cast<const Matrix3x4*>(palette), floats / 12};
}

/// One flag for each of the physique's parts.
inline Result<void> writeMirrored(const Physique& physique, std::span<const Matrix3x4> palette, int32_t* mirrored,
                                  std::size_t capacity) {
    const Result<bool> any = mirrorsAnyBone(physique.core(), palette);
    SINEW_TRY(any);
    SINEW_TRY(checkCapacity("mirrored", mirrored, capacity, physique.parts() != std::default_sentinel ? 1 : 0));
    std::size_t count = 0;
    return writeList(physique.parts(), "mirrored", mirrored, capacity, count,
                     [&](const MeshPart& part) { return *any && *physique.isMirrored(part, palette) ? 1 : 0; });
}

inline sinew_text textOf(std::string_view text) {
    return {text.data() != nullptr ? text.data() : "", text.size()};
}

inline VertexStream streamOf(const sinew_stream& stream) {
    return {stream.data, stream.stride, stream.count};
}

inline Result<SkinTargets> targetsOf(const sinew_targets* given) {
    static_assert(DirectionFormat{SINEW_DIRECTIONS_SNORM16} == DirectionFormat::Snorm16 &&
                  DirectionFormat{SINEW_DIRECTIONS_SNORM10} == DirectionFormat::Snorm10);
    const Result<sinew_targets> targets = readGrown(given, "sinew_targets", offsetof(sinew_targets, flags));
    SINEW_TRY(targets);
    SINEW_TRY(checkFlags(targets->flags, SINEW_RAW_NORMALS));
    if (targets->direction_format < SINEW_DIRECTIONS_FLOAT || targets->direction_format > SINEW_DIRECTIONS_SNORM10) {
        return wrong("there is no direction format " + std::to_string(targets->direction_format));
    }
    return SkinTargets{.positions = streamOf(targets->positions),
                       .normals = streamOf(targets->normals),
                       .tangents = streamOf(targets->tangents),
                       .unitNormals = (targets->flags & SINEW_RAW_NORMALS) == 0,
                       .directionFormat = static_cast<DirectionFormat>(targets->direction_format)};
}

} // namespace sinew::c
