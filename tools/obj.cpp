#include "obj.hpp"

#include "output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace sinew::tools {
namespace {

struct Vertex {
    Vector3 position;
    Vector3 normal;
    Vector2 uv;
};

/// One word. In OBJ a `#` starts a comment, and a backslash joins the next line.
std::string objName(std::string_view name) {
    std::string word = name.empty() ? "mesh" : printable(name);
    std::replace_if(
        word.begin(), word.end(), [](char c) { return c == ' ' || c == '#' || c == '\\'; }, '_');
    return word;
}

void appendPart(std::string& text, const MeshPart& part, std::span<const Vertex> baked) {
    const std::span<const std::uint32_t> source = part.submesh->sourceVertices();
    std::vector<Vertex> vertices(baked.size());
    for (std::size_t index = 0; index < baked.size(); ++index) {
        vertices[source[index]] = baked[index];
    }
    const auto out = std::back_inserter(text);
    for (const auto& [position, normal, uv] : vertices) {
        // OBJ counts v from the bottom of the image.
        fmt::format_to(out, "v {} {} {}\nvt {} {}\nvn {} {} {}\n", position.x(), position.y(), position.z(), uv.x(),
                       1.0F - uv.y(), normal.x(), normal.y(), normal.z());
    }
    const std::span<const std::uint32_t> indices = part.submesh->indices();
    const auto number = [&](std::size_t at) { return part.firstVertex + source[indices[at]] + 1; };
    for (std::size_t at = 0; at < indices.size(); at += 3) {
        fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", number(at), number(at + 1), number(at + 2));
    }
}

} // namespace

Result<std::string> toObj(const Model& model) {
    std::vector<Vertex> vertices(model.physique().vertexCount());
    std::string text;
    if (vertices.empty()) {
        return text;
    }
    const auto stream = [&](void* first) { return VertexStream{first, sizeof(Vertex), vertices.size()}; };
    SINEW_TRY(model.skin({.positions = stream(&vertices[0].position), .normals = stream(&vertices[0].normal)}));
    SINEW_TRY(model.physique().writeUvs(stream(&vertices[0].uv)));
    std::optional<MeshId> mesh;
    for (const MeshPart& part : model.physique().parts()) {
        if (mesh != part.mesh) {
            mesh = part.mesh;
            text += fmt::format("o {}\n", objName(model.core().mesh(part.mesh).name()));
        }
        appendPart(text, part, std::span{vertices}.subspan(part.firstVertex, part.vertexCount));
    }
    return text;
}

} // namespace sinew::tools
