#include "resources.hpp"

#include "arena.hpp"
#include "quantize.hpp"

#include <core/base/memory.hpp>

#include <cstring>

namespace sinew::software {
namespace {

struct GeometryArrays {
    GeometryArrays(Arena& arena, const GeometrySource& source)
        : positions(arena.take<fixed::Triple>(source.positions.size())),
          normals(arena.take<fixed::Triple>(source.normals.size())), uvs{arena.take<fixed::Pair>(source.uvs[0].size()),
                                                                         arena.take<fixed::Pair>(source.uvs[1].size())},
          colors(arena.take<fixed::Quad>(source.colors.size())),
          influenceStarts(arena.take<std::uint32_t>(source.influences > 0 ? source.positions.size() + 1 : 0)),
          influences(arena.take<fixed::Influence>(source.weights.size() - std::ranges::count(source.weights, 0.0F))),
          morphPositions(arena.take<fixed::Triple>(source.morphPositions.size())),
          morphNormals(arena.take<fixed::Triple>(source.morphNormals.size())),
          morphExtents(arena.take<double>(source.morphCount)),
          indices(arena.take<std::uint32_t>(source.indices.size())),
          slots(arena.take<std::uint32_t>(source.influences > 0 ? source.boneCount : 0)),
          boneOfSlot(arena.take<std::uint32_t>(source.influences > 0 ? source.boneCount : 0)) {}

    std::span<fixed::Triple> positions;
    std::span<fixed::Triple> normals;
    std::array<std::span<fixed::Pair>, 2> uvs;
    std::span<fixed::Quad> colors;
    std::span<std::uint32_t> influenceStarts;
    std::span<fixed::Influence> influences;
    std::span<fixed::Triple> morphPositions;
    std::span<fixed::Triple> morphNormals;
    std::span<double> morphExtents;
    std::span<std::uint32_t> indices;
    std::span<std::uint32_t> slots;
    std::span<std::uint32_t> boneOfSlot;
};

template <typename Vector>
double largestFinite(std::span<const Vector> vectors) {
    float largest = 0.0F;
    for (const Vector& vector : vectors) {
        largest = vector.allFinite() ? std::max(largest, vector.cwiseAbs().maxCoeff()) : largest;
    }
    return largest;
}

/// Zero if the vector is not finite.
fixed::Triple toTriple(const Vector3& vector, double scale) {
    const auto at = [&](int axis) { return static_cast<std::int32_t>(quantize(vector[axis] * scale, 29)); };
    return vector.allFinite() ? fixed::Triple{at(0), at(1), at(2)} : fixed::Triple{};
}

void convertPositions(const GeometrySource& source, const GeometryArrays& out, Geometry& geometry) {
    const std::size_t count = source.positions.size();
    const double largest = largestFinite(source.positions);
    geometry.scale = scaleToFit(std::max(largest, largestFinite(source.morphPositions)), 29);
    geometry.extent = largest * geometry.scale;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const Vector3& position = source.positions[vertex];
        out.positions[vertex] =
            position.allFinite() ? toTriple(position, geometry.scale) : fixed::Triple{fixed::notFinite};
    }
    for (std::size_t at = 0; at < source.morphPositions.size(); ++at) {
        out.morphPositions[at] = toTriple(source.morphPositions[at], geometry.scale);
    }
    for (std::size_t morph = 0; morph < source.morphCount; ++morph) {
        out.morphExtents[morph] = largestFinite(source.morphPositions.subspan(morph * count, count)) * geometry.scale;
    }
}

void convertNormals(const GeometrySource& source, const GeometryArrays& out) {
    const std::size_t count = source.normals.size();
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const double length = source.normals[vertex].cast<double>().norm();
        const double scale = (1 << 20) / (length > 0.0 ? length : 1.0);
        out.normals[vertex] = toTriple(source.normals[vertex], scale);
        for (std::size_t at = vertex; at < source.morphNormals.size(); at += count) {
            out.morphNormals[at] = toTriple(source.morphNormals[at], scale);
        }
    }
}

Geometry::UvRange convertUvs(std::span<const Vector2> uvs, std::span<fixed::Pair> out) {
    Geometry::UvRange range{.scale = scaleToFit(largestFinite(uvs), 29)};
    for (int axis = 0; axis < 2 && !uvs.empty(); ++axis) {
        std::int32_t least = INT32_MAX;
        std::int32_t greatest = INT32_MIN;
        for (std::size_t vertex = 0; vertex < uvs.size(); ++vertex) {
            out[vertex][axis] = static_cast<std::int32_t>(quantize(uvs[vertex][axis] * range.scale, 29));
            least = std::min(least, out[vertex][axis]);
            greatest = std::max(greatest, out[vertex][axis]);
        }
        range.center[axis] = 0.5 * (least + greatest) / range.scale;
        range.extent[axis] = 0.5 * (greatest - least) / range.scale;
    }
    return range;
}

/// Numbers the bones that are used, so that a draw converts only those. Gives their count.
std::size_t convertInfluences(const GeometrySource& source, const GeometryArrays& out, double& weightSum) {
    constexpr std::uint32_t unused = UINT32_MAX;
    std::ranges::fill(out.boneOfSlot, unused);
    std::uint32_t bones = 0;
    std::uint32_t next = 0;
    fixed::Wide most = 1 << 24;
    for (std::size_t vertex = 0; vertex < out.influenceStarts.size(); ++vertex) {
        out.influenceStarts[vertex] = next;
        fixed::Wide sum = 0;
        const std::size_t end = std::min((vertex + 1) * source.influences, source.weights.size());
        for (std::size_t at = vertex * source.influences; at < end; ++at) {
            if (source.weights[at] == 0.0F) {
                continue;
            }
            std::uint32_t& bone = out.boneOfSlot[source.slots[at]];
            if (bone == unused) {
                out.slots[bone = bones++] = source.slots[at];
            }
            const fixed::Wide weight = quantize(double{source.weights[at]} * (1 << 24), 27);
            out.influences[next++] = {static_cast<std::int32_t>(weight), bone};
            sum += fixed::magnitude(weight);
        }
        most = std::max(most, sum);
    }
    weightSum = static_cast<double>(most) / (1 << 24);
    return bones;
}

} // namespace

Result<Texture> Texture::create(const TextureSource& source, Allocator& allocator) {
    const auto side = [](std::uint32_t full, std::size_t level) {
        return static_cast<std::int32_t>(std::max(full >> level, 1U));
    };
    const std::size_t levelCount = source.mipmaps ? std::bit_width(std::max(source.width, source.height)) : 1;
    std::size_t texelCount = 0;
    for (std::size_t level = 0; level < levelCount; ++level) {
        texelCount += static_cast<std::size_t>(side(source.width, level)) * side(source.height, level);
    }
    Texture texture;
    SINEW_TRY(detail::grow(texture.levels, allocator, levelCount, "a texture's levels"));
    SINEW_TRY(detail::grow(texture.texels, allocator, texelCount, "a texture"));
    std::int32_t* next = texture.texels.data();
    std::memcpy(next, source.rgba.data(), std::size_t{4} * source.width * source.height);
    for (std::size_t level = 0; level < levelCount; ++level) {
        const fixed::Level& made =
            texture.levels[level] = {next, side(source.width, level), side(source.height, level)};
        next += static_cast<std::size_t>(made.width) * made.height;
        if (level > 0) {
            fixed::shrink(texture.levels[level - 1], made);
        }
    }
    return texture;
}

Result<void> Geometry::assign(const GeometrySource& source, Allocator& allocator) {
    Arena measure;
    static_cast<void>(GeometryArrays{measure, source});
    SINEW_TRY(detail::grow(storage, allocator, measure.used(), "a geometry"));
    Arena arena{storage.data()};
    const GeometryArrays out{arena, source};

    convertPositions(source, out, *this);
    convertNormals(source, out);
    uvRanges = {convertUvs(source.uvs[0], out.uvs[0]), convertUvs(source.uvs[1], out.uvs[1])};
    std::ranges::transform(source.colors, out.colors.begin(), [](const Vector4& color) {
        const auto at = [&](int channel) { return toFixed(color[channel], 24, 16.0); };
        return fixed::Quad{at(0), at(1), at(2), at(3)};
    });
    std::ranges::copy(source.indices, out.indices.begin());
    slots = out.slots.first(convertInfluences(source, out, weightSum));
    paletteSize = out.slots.size();
    indices = out.indices;
    morphExtents = out.morphExtents;
    mesh = {out.positions,       out.normals,    {out.uvs[0], out.uvs[1]}, out.colors,
            out.influenceStarts, out.influences, out.morphPositions,       out.morphNormals};
    return {};
}

} // namespace sinew::software
