#include "vertex_store.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::detail {
namespace {

constexpr double packedSteps = 65535.0;

void packAttribute(std::span<const float> numbers, std::size_t components, PackedAttribute& out) {
    out.steps.resize(numbers.size());
    for (std::size_t component = 0; component < components; ++component) {
        double least = std::numeric_limits<double>::infinity();
        double greatest = -least;
        for (std::size_t at = component; at < numbers.size(); at += components) {
            if (std::isfinite(numbers[at])) {
                least = std::min<double>(least, numbers[at]);
                greatest = std::max<double>(greatest, numbers[at]);
            }
        }
        const double step = least < greatest ? (greatest - least) / packedSteps : 0.0;
        out.least[component] = least <= greatest ? least : 0.0;
        out.step[component] = step;
        for (std::size_t at = component; at < numbers.size(); at += components) {
            const bool spread = step > 0.0 && std::isfinite(numbers[at]);
            out.steps[at] = spread ? static_cast<std::uint16_t>(std::lround((numbers[at] - least) / step)) : 0;
        }
    }
}

void unpackAttribute(const PackedAttribute& packed, std::size_t components, std::vector<float>& out) {
    out.resize(packed.steps.size());
    for (std::size_t at = 0; at < out.size(); ++at) {
        out[at] = static_cast<float>(packed.least[at % components] + packed.steps[at] * packed.step[at % components]);
    }
}

BoundingSphere sphereAround(std::span<const Vector3> positions, const Bounds& box) {
    if (box.empty()) {
        return {};
    }
    const Vector3 center = box.center();
    double furthest = 0.0;
    for (const Vector3& position : positions) {
        if (position.allFinite()) {
            furthest = std::max(furthest, (position.cast<double>() - center.cast<double>()).squaredNorm());
        }
    }
    return {center, static_cast<float>(std::sqrt(furthest))};
}

} // namespace

VertexStore::VertexStore(const VertexBufferOptions& given) : options(given), locks(1), written(true) {
    resize(options.vertexCapacity, options.indexCapacity);
    unlock();
}

void VertexStore::lock() {
    if (locks == 0 && has(options.format, VertexFormat::Packed)) {
        resize(options.vertexCapacity, options.indexCapacity);
        copyCommitted(working);
    }
    ++locks;
}

void VertexStore::unlock() {
    if (--locks > 0) {
        return;
    }
    if (std::exchange(written, false)) {
        commit();
    }
    if (has(options.format, VertexFormat::Packed)) {
        working = {};
    }
}

void VertexStore::resize(std::size_t vertices, std::size_t indices) {
    const std::size_t faces = (has(options.format, VertexFormat::Indices) ? indices : vertices) / 3;
    for (std::size_t index = 0; index < componentCounts.size(); ++index) {
        const auto attribute = static_cast<Attribute>(index);
        if (has(options.format, flagOf(index))) {
            const bool white = attribute == Attribute::Intensity || attribute == Attribute::Color;
            const std::size_t count = attribute == Attribute::FaceNormal ? faces : vertices;
            working.numbers[index].resize(count * componentCounts[index], white ? 1.0F : 0.0F);
        }
    }
    working.indices.resize(indices);
}

void VertexStore::copyCommitted(VertexArrays& out) const {
    for (std::size_t index = 0; index < componentCounts.size(); ++index) {
        if (has(options.format, VertexFormat::Packed)) {
            unpackAttribute(packed[index], componentCounts[index], out.numbers[index]);
        } else {
            out.numbers[index] = committed.numbers[index];
        }
    }
    out.indices = committed.indices;
}

void VertexStore::commit() {
    for (std::size_t index = 0; index < componentCounts.size(); ++index) {
        if (has(options.format, VertexFormat::Packed)) {
            packAttribute(working.numbers[index], componentCounts[index], packed[index]);
        } else {
            committed.numbers[index] = working.numbers[index];
        }
    }
    if (has(options.format, VertexFormat::Packed)) {
        unpackAttribute(packed[0], 3, working.numbers[0]); // the bounds are of what will be drawn
    }
    committed.indices = working.indices;
    vertexCount = working.vertexCount();
    const std::span<const Vector3> positions = working.view<Vector3>(Attribute::Position);
    bounds = {};
    for (const Vector3& position : positions) {
        if (position.allFinite()) {
            bounds.extend(position);
        }
    }
    sphere = sphereAround(positions, bounds);
    ++revision;
}

} // namespace sinew::detail
