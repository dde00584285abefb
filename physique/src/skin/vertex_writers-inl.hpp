// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_VERTEX_WRITERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_VERTEX_WRITERS_INL
#undef SINEW_VERTEX_WRITERS_INL
#else
#define SINEW_VERTEX_WRITERS_INL
#endif

#include "skin/direction_formats.hpp"
#include "skin/line_streamer-inl.hpp"
#include "skin/skin_kernels.hpp"
#include "skin/vertex_stores-inl.hpp"

#include <core/base/prefetch.hpp>

// A writer for each kind of vertex layout. It is given a vector of vertices at a time, and writes all its lanes. It
// holds copies of what it needs, since the compiler must assume that a store of bytes changes anything behind a
// pointer.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// Where the next vertex's attribute goes. One that is not wanted has a null pointer and a stride of 0.
/// `Stride` is 0 unless it is known beforehand.
template <std::size_t Stride = 0>
class Output {
public:
    HWY_INLINE Output(const VertexStream& stream, std::size_t firstVertex)
        : at_(static_cast<std::byte*>(stream.data)), stride_(stream.data != nullptr ? stream.stride : 0) {
        advance(firstVertex);
    }

    [[nodiscard]] HWY_INLINE bool isWanted() const { return at_ != nullptr; }
    HWY_INLINE void advance(std::size_t vertices) { at_ += vertices * stride(); }

    /// For a later block: that many addresses, spread evenly over its vertices.
    template <std::size_t Count>
    HWY_INLINE void prefetch() const {
        prefetchAhead<Count>(at_, 4096, laneCount / Count * stride());
    }

    /// The same for a block that is known to fill about that many lines.
    template <std::size_t Count>
    HWY_INLINE void prefetchLines() const {
        prefetchAhead<Count>(at_, 4096);
    }

    template <std::size_t... Rows>
    HWY_INLINE void store(std::size_t lane, const Vecs<Rows>&... rows) const {
        storeAttributes(at_ + lane * stride(), stride(), rows...);
    }

private:
    [[nodiscard]] HWY_INLINE std::size_t stride() const { return Stride != 0 ? Stride : stride_; }

    std::byte* at_;
    std::size_t stride_;
};

/// Attributes that follow each other in the vertex, at any stride.
template <Attributes Written, DirectionFormat Format = DirectionFormat::Float, std::size_t Stride = 0>
class InterleavedWriter {
public:
    static constexpr Attributes attributes = Written;

    HWY_INLINE InterleavedWriter(const SkinTargets& targets, std::size_t firstVertex)
        : vertices_(targets.positions, firstVertex) {}

    HWY_INLINE void advance(std::size_t vertices) { vertices_.advance(vertices); }

    HWY_INLINE void prefetch() const {
        // Most vertices have a UV as well.
        constexpr std::size_t bytes = Stride != 0 ? Stride
                                                  : sizeof(Vector3) + sizeof(Vector2) +
                                                        (Written >= Attributes::Normals ? normalBytes(Format) : 0) +
                                                        (Written == Attributes::Tangents ? tangentBytes(Format) : 0);
        vertices_.template prefetchLines<(laneCount * bytes + cacheLineBytes - 1) / cacheLineBytes>();
    }

    template <typename... Direction>
    HWY_INLINE void write(std::size_t lane, const Vecs<3>& position, const Direction&... directions) const {
        vertices_.store(lane, position, encoded<Format>(directions)...);
    }

private:
    Output<Stride> vertices_;
};

inline constexpr std::size_t tightStride = 2 * sizeof(Vector3);

/// A position, a normal, and nothing between vertices.
template <bool Prefetches>
class TightWriter {
public:
    static constexpr Attributes attributes = Attributes::Normals;

    HWY_INLINE TightWriter(const SkinTargets& targets, std::size_t firstVertex)
        : at_(elementOf(targets.positions, firstVertex)),
          prefetchDistance_(targets.destination == Destination::Cached ? 768 : 3072) {}

    HWY_INLINE void advance(std::size_t vertices) { at_ += vertices * tightStride; }

    HWY_INLINE void prefetch() const { prefetchAhead<Prefetches ? 3 : 0>(at_, prefetchDistance_); }

    HWY_INLINE void write(std::size_t lane, const Vecs<3>& position, const Vecs<3>& normal) const {
        storeTightly<Prefetches ? 3 : 0>(position, normal, at_ + lane * tightStride);
    }

private:
    std::byte* at_;
    std::size_t prefetchDistance_; // in bytes; memory takes longer to answer than a cache
};

/// The same layout, past the cache. It writes no spare lanes to the target.
class StreamingWriter {
public:
    static constexpr Attributes attributes = Attributes::Normals;

    HWY_INLINE StreamingWriter(const SkinTargets& targets, std::size_t firstVertex, LineStreamer::Room& room)
        : streamer_(room, elementOf(targets.positions, firstVertex)) {}

    HWY_INLINE void advance(std::size_t vertices) { streamer_.advance(vertices * tightStride); }

    HWY_INLINE void prefetch() const {}

    HWY_INLINE void write(std::size_t lane, const Vecs<3>& position, const Vecs<3>& normal) {
        streamer_.flush();
        storeTightly<6>(position, normal, streamer_.next() + lane * tightStride);
    }

    HWY_INLINE void finish() { streamer_.finish(); }

private:
    LineStreamer streamer_;
};

/// Any layout and format. Any attribute may be left out.
template <Attributes Written>
class StreamsWriter {
public:
    static constexpr Attributes attributes = Written;

    HWY_INLINE StreamsWriter(const SkinTargets& targets, std::size_t firstVertex)
        : positions_(targets.positions, firstVertex), normals_(targets.normals, firstVertex),
          tangents_(targets.tangents, firstVertex), format_(targets.directionFormat) {}

    HWY_INLINE void advance(std::size_t vertices) {
        positions_.advance(vertices);
        normals_.advance(vertices);
        if constexpr (Written == Attributes::Tangents) {
            tangents_.advance(vertices);
        }
    }

    HWY_INLINE void prefetch() const {
        if (positions_.isWanted()) [[likely]] {
            positions_.prefetch<2>();
        }
        if (normals_.isWanted()) [[likely]] {
            normals_.prefetch<2>();
        }
        if constexpr (Written == Attributes::Tangents) {
            tangents_.prefetch<2>();
        }
    }

    template <typename... Direction>
    HWY_INLINE void write(std::size_t lane, const Vecs<3>& position, const Direction&... directions) const {
        if (positions_.isWanted()) [[likely]] {
            positions_.store(lane, position);
        }
        if (format_ == DirectionFormat::Float) [[likely]] {
            writeDirections(lane, directions...);
        } else if (format_ == DirectionFormat::Snorm10) {
            writeDirections(lane, encoded<DirectionFormat::Snorm10>(directions)...);
        } else {
            writeDirections(lane, encoded<DirectionFormat::Snorm16>(directions)...);
        }
    }

private:
    template <typename Normal, typename... Tangent>
    HWY_INLINE void writeDirections(std::size_t lane, const Normal& normal, const Tangent&... tangent) const {
        if (normals_.isWanted()) [[likely]] {
            normals_.store(lane, normal);
        }
        (tangents_.store(lane, tangent), ...);
    }

    Output<> positions_;
    Output<> normals_;
    Output<> tangents_;
    DirectionFormat format_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
