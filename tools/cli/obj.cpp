#include "cli/obj.hpp"

#include "app/console.hpp"

#include <fmt/format.h>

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
    std::string word = name.empty() ? "mesh" : app::printable(name);
    std::replace_if(
        word.begin(), word.end(), [](char c) { return c == ' ' || c == '#' || c == '\\'; }, '_');
    return word;
}

/// The lines that have been written. OBJ numbers each kind through the whole file.
struct ObjLines {
    std::size_t vertices = 0;
    std::size_t normals = 0;
};

/// A vertex that the baker split is one vertex again, with a further `vn` for each copy that has another normal.
void appendPart(std::string& text, const CoreSubmesh& submesh, std::span<const Vertex> baked,
                std::span<const std::uint32_t> indices, std::size_t firstVertex, ObjLines& written) {
    const std::span<const std::uint32_t> source = submesh.sourceVertices();
    std::vector<const Vertex*> vertices(submesh.sourceVertexCount());
    std::vector<std::size_t> normalOf(baked.size());
    std::vector<Vector3> moreNormals;
    for (std::size_t index = 0; index < baked.size(); ++index) {
        const Vertex*& first = vertices[source[index]];
        normalOf[index] = source[index];
        if (first == nullptr) {
            first = &baked[index];
        } else if (first->normal != baked[index].normal) {
            normalOf[index] = vertices.size() + moreNormals.size();
            moreNormals.push_back(baked[index].normal);
        }
    }

    const auto out = std::back_inserter(text);
    const auto appendNormal = [&](const Vector3& normal) {
        fmt::format_to(out, "vn {} {} {}\n", normal.x(), normal.y(), normal.z());
    };
    for (const Vertex* vertex : vertices) {
        const auto& [position, normal, uv] = *vertex;
        // OBJ counts v from the bottom of the image.
        fmt::format_to(out, "v {} {} {}\nvt {} {}\n", position.x(), position.y(), position.z(), uv.x(), 1.0F - uv.y());
        appendNormal(normal);
    }
    std::ranges::for_each(moreNormals, appendNormal);
    for (std::size_t at = 0; at < indices.size(); at += 3) {
        text += 'f';
        for (const std::uint32_t corner : indices.subspan(at, 3)) {
            const std::size_t index = corner - firstVertex;
            fmt::format_to(out, " {0}/{0}/{1}", written.vertices + source[index] + 1,
                           written.normals + normalOf[index] + 1);
        }
        text += '\n';
    }
    written.vertices += vertices.size();
    written.normals += vertices.size() + moreNormals.size();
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
    std::vector<std::uint32_t> indices(model.physique().indexCount());
    SINEW_TRY(model.physique().writePosedIndices(model.skeleton().palette(), indices));
    std::optional<MeshId> mesh;
    ObjLines written;
    for (const MeshPart& part : model.physique().parts()) {
        if (mesh != part.mesh) {
            mesh = part.mesh;
            text += fmt::format("o {}\n", objName(model.core().mesh(part.mesh).name()));
        }
        appendPart(text, *part.submesh, std::span{vertices}.subspan(part.firstVertex, part.vertexCount),
                   std::span{indices}.subspan(part.firstIndex, part.indexCount), part.firstVertex, written);
    }
    return text;
}

} // namespace sinew::tools
