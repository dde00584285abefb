#include "formats/mdm/file.hpp"

#include "support/byte_reader.hpp"
#include "support/text.hpp"

namespace sinew::io::mdm {
namespace {

template <int Size>
std::vector<Eigen::Matrix<float, Size, 1>> decodeAttribute(const Vertices& vertices, Vertices::Attribute attribute) {
    std::vector<Eigen::Matrix<float, Size, 1>> values(vertices.count);
    const std::size_t first = vertices.numbersBefore(attribute) * (vertices.narrow ? 2 : 4);
    const std::size_t stride = vertices.stride();
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        ByteReader reader{"", vertices.bytes.subspan(first + vertex * stride)};
        for (float& number : values[vertex]) {
            number = fromFixed(vertices.narrow ? reader.i16("a vertex") * 256 : reader.i32("a vertex"));
        }
    }
    return values;
}

} // namespace

std::size_t Vertices::numbersBefore(unsigned attribute) const {
    const unsigned earlier = format & (attribute - 1);
    return 3 * std::popcount(earlier & (Position | Normal)) + 2 * std::popcount(earlier & (Uv | LightmapUv));
}

std::vector<Vector3> Vertices::vectors(Attribute attribute) const {
    return has(attribute) ? decodeAttribute<3>(*this, attribute) : std::vector<Vector3>{};
}

std::vector<Vector2> Vertices::uvs(Attribute attribute) const {
    std::vector<Vector2> values =
        has(attribute) ? decodeAttribute<2>(*this, attribute) : std::vector<Vector2>(count, Vector2::UnitY());
    for (Vector2& uv : values) {
        uv.y() = 1.0F - uv.y();
    }
    return values;
}

std::vector<std::uint32_t> decodeIndices(std::span<const std::byte> indices) {
    std::vector<std::uint32_t> values(indices.size() / 2);
    ByteReader reader{"", indices};
    for (std::uint32_t& index : values) {
        index = reader.u16("an index");
    }
    return values;
}

std::string File::place(const Chunk& chunk) const {
    return fmt::format("{}: byte {}: \"{}\" (id {})", name(), chunk.offset, excerpt(chunk.name), chunk.id);
}

} // namespace sinew::io::mdm
