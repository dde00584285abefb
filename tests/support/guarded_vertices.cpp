#include "support/guarded_vertices.hpp"

#include "support/fixtures.hpp"

#include <cstring>

namespace sinew::test {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::size_t margin = 4 * cacheLine;
constexpr std::size_t attributeCount = 3;

std::size_t bytesOf(std::size_t attribute, DirectionFormat format) {
    if (attribute == 0 || format == DirectionFormat::Float) {
        return attribute < 2 ? sizeof(Vector3) : sizeof(Vector4);
    }
    return format == DirectionFormat::Snorm10 ? 4 : 8;
}

Vector4 unpacked(const std::byte* bytes, DirectionFormat format) {
    if (format == DirectionFormat::Snorm16) {
        std::array<std::int16_t, 4> numbers{};
        std::memcpy(numbers.data(), bytes, sizeof numbers);
        return Eigen::Map<Eigen::Matrix<std::int16_t, 4, 1>>{numbers.data()}.cast<float>() / 32'767.0F;
    }
    std::uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    const auto field = [word](int first, int bits) {
        return static_cast<float>(static_cast<std::int32_t>(word << (32 - first - bits)) >> (32 - bits));
    };
    return {field(0, 10) / 511.0F, field(10, 10) / 511.0F, field(20, 10) / 511.0F, field(30, 2)};
}

/// Repeats at no stride in use, so bytes that are put back in the wrong vertex show.
std::vector<std::byte> guardBytes(std::size_t count) {
    constexpr std::size_t period = 251;
    std::vector<std::byte> bytes(count);
    for (std::size_t index = 0; index < std::min(period, count); ++index) {
        bytes[index] = static_cast<std::byte>(index + 1);
    }
    for (std::size_t filled = period; filled < count; filled *= 2) {
        std::memcpy(&bytes[filled], bytes.data(), std::min(filled, count - filled));
    }
    return bytes;
}

::testing::AssertionResult holdsOnlyGuards(const std::vector<std::byte>& bytes, const std::vector<std::byte>& guards) {
    const bool same = std::memcmp(bytes.data(), guards.data(), bytes.size()) == 0;
    return same ? ::testing::AssertionSuccess() : sameBits(bytes, guards) << " from its guard value";
}

} // namespace

std::span<const Layout> everyLayout() {
    static constexpr std::array layouts{
        Layout{.name = "packed", .stride = 24, .position = 0, .normal = 12},
        Layout{.name = "packed, raw normals", .stride = 24, .position = 0, .normal = 12, .unitNormals = false},
        Layout{.name = "packed, normal first", .stride = 24, .position = 12, .normal = 0},
        Layout{.name = "room for a UV", .stride = 32, .position = 0, .normal = 12},
        Layout{.name = "UV first", .stride = 32, .position = 8, .normal = 20, .unitNormals = false},
        Layout{.name = "padded to four floats", .stride = 32, .position = 0, .normal = 16},
        Layout{.name = "classic", .stride = 64, .position = 0, .normal = 44},
        Layout{.name = "odd, adjacent", .stride = 25, .position = 1, .normal = 13},
        Layout{.name = "odd, apart", .stride = 37, .position = 22, .normal = 3},
        Layout{.name = "separate", .stride = 12, .position = 0, .normal = 0, .separate = true},
        Layout{
            .name = "separate, raw", .stride = 12, .position = 0, .normal = 0, .separate = true, .unitNormals = false},
        Layout{.name = "separate, padded", .stride = 16, .position = 0, .normal = 4, .separate = true},
        Layout{.name = "positions only", .stride = 12, .position = 0},
        Layout{.name = "positions only, normals' room", .stride = 24, .position = 0},
        Layout{.name = "normals only", .stride = 12, .normal = 0},
        Layout{.name = "normals only, odd", .stride = 13, .normal = 1},
        Layout{.name = "packed with tangents", .stride = 40, .position = 0, .normal = 12, .tangent = 24},
        Layout{.name = "odd with raw tangents",
               .stride = 47,
               .position = 19,
               .normal = 33,
               .tangent = 1,
               .unitNormals = false},
        Layout{
            .name = "separate with tangents", .stride = 24, .position = 0, .normal = 0, .tangent = 0, .separate = true},
        Layout{.name = "tangents only", .stride = 16, .tangent = 0},
        Layout{.name = "raw tangents, and room for a UV",
               .stride = 48,
               .position = 0,
               .normal = 12,
               .tangent = 24,
               .unitNormals = false},
        Layout{.name = "odd, with tangents in a row", .stride = 41, .position = 1, .normal = 13, .tangent = 25},
        Layout{.name = "a UV before the tangent", .stride = 48, .position = 0, .normal = 12, .tangent = 32},
    };
    return layouts;
}

std::span<const Layout> everyPackedLayout() {
    constexpr DirectionFormat ten = DirectionFormat::Snorm10;
    constexpr DirectionFormat sixteen = DirectionFormat::Snorm16;
    static constexpr std::array layouts{
        Layout{.name = "20 bytes", .stride = 20, .position = 0, .normal = 12, .tangent = 16, .format = ten},
        Layout{.name = "16 bytes", .stride = 16, .position = 0, .normal = 12, .format = ten},
        Layout{"10 bits, odd, raw", 27, 2, 14, 18, false, false, ten},
        Layout{.name = "10 bits, apart", .stride = 24, .position = 8, .normal = 0, .tangent = 4, .format = ten},
        Layout{.name = "10 bits, separate", .stride = 4, .normal = 0, .tangent = 0, .separate = true, .format = ten},
        Layout{.name = "28 bytes", .stride = 28, .position = 0, .normal = 12, .tangent = 20, .format = sixteen},
        Layout{"16 bits, odd, raw", 23, 1, 13, Layout::absent, false, false, sixteen},
        Layout{.name = "16 bits, apart", .stride = 36, .position = 24, .normal = 12, .tangent = 0, .format = sixteen},
        Layout{.name = "16 bits, tangents only", .stride = 8, .tangent = 0, .format = sixteen},
    };
    return layouts;
}

GuardedVertices::GuardedVertices(const Layout& layout, std::size_t count, std::size_t misalignment)
    : layout_(layout), count_(count), regionBytes_((count + maxSpare) * layout.stride / cacheLine * cacheLine + margin),
      bytes_(guardBytes(2 * margin + (layout.separate ? attributeCount : 1) * regionBytes_)),
      start_(margin - reinterpret_cast<std::uintptr_t>(bytes_.data()) % cacheLine + misalignment) {}

std::optional<std::size_t> GuardedVertices::offsetOf(std::size_t attribute) const {
    const int offset = std::array{layout_.position, layout_.normal, layout_.tangent}[attribute];
    if (offset == Layout::absent) {
        return std::nullopt;
    }
    return start_ + (layout_.separate ? attribute * regionBytes_ : 0) + offset;
}

SkinTargets GuardedVertices::targets(std::size_t spare) {
    const auto stream = [&](std::size_t attribute) {
        const std::optional<std::size_t> offset = offsetOf(attribute);
        return offset ? VertexStream{&bytes_[*offset], layout_.stride, count_ + spare} : VertexStream{};
    };
    return {.positions = stream(0),
            .normals = stream(1),
            .tangents = stream(2),
            .unitNormals = layout_.unitNormals,
            .directionFormat = layout_.format};
}

Vertices GuardedVertices::read() const {
    const auto gather = [&](std::size_t attribute, auto& values) {
        if (const std::optional<std::size_t> offset = offsetOf(attribute)) {
            values.resize(count_);
            for (std::size_t vertex = 0; vertex < count_; ++vertex) {
                const std::byte* element = &bytes_[*offset + vertex * layout_.stride];
                if (attribute == 0 || layout_.format == DirectionFormat::Float) {
                    std::memcpy(values[vertex].data(), element, sizeof(values[0]));
                } else {
                    const Vector4 direction = unpacked(element, layout_.format);
                    EXPECT_TRUE(attribute == 2 || direction.w() == 0.0F) << "the w of normal " << vertex;
                    std::memcpy(values[vertex].data(), direction.data(), sizeof(values[0]));
                }
            }
        }
    };
    Vertices vertices;
    gather(0, vertices.positions);
    gather(1, vertices.normals);
    gather(2, vertices.tangents);
    return vertices;
}

::testing::AssertionResult GuardedVertices::guardsIntact() const {
    std::vector<std::byte> expected = guardBytes(bytes_.size());
    for (std::size_t attribute = 0; attribute < attributeCount; ++attribute) {
        if (const std::optional<std::size_t> offset = offsetOf(attribute)) {
            for (std::size_t vertex = 0, at = *offset; vertex < count_; ++vertex, at += layout_.stride) {
                std::memcpy(&expected[at], &bytes_[at], bytesOf(attribute, layout_.format));
            }
        }
    }
    return holdsOnlyGuards(bytes_, expected) << "; the vertices start at byte " << start_;
}

::testing::AssertionResult GuardedVertices::untouched() const {
    return holdsOnlyGuards(bytes_, guardBytes(bytes_.size()));
}

} // namespace sinew::test
