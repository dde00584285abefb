#include "mesh_builder.hpp"

namespace demo {
namespace {

Vector3 normalOf(std::span<const Vertex> corners) {
    Vector3 sum = Vector3::Zero();
    for (std::size_t index = 2; index < corners.size(); ++index) {
        sum += (corners[index - 1].position - corners[0].position).cross(corners[index].position - corners[0].position);
    }
    return sum.normalized();
}

std::vector<Vertex> cornersOf(const Ring& ring, const Vector3& along, const TubeStyle& style) {
    const Vector3 across = (style.across - along * along.dot(style.across)).normalized();
    const float step = 2.0F * pi / static_cast<float>(style.sides);
    // Few sides would look thinner than the circle that they stand for.
    const float bulge = style.edged ? 1.0F : std::sqrt(step / std::sin(step));
    std::vector<Vertex> corners;
    for (int side = 0; side < style.sides; ++side) {
        const float angle = step * (static_cast<float>(side) + (style.edged ? 0.0F : 0.5F));
        corners.push_back({ring.center + bulge * (ring.width * std::sin(angle) * -across +
                                                  ring.depth * std::cos(angle) * along.cross(across)),
                           ring.weights});
    }
    return corners;
}

} // namespace

void MeshBuilder::face(std::span<const Vertex> corners, const Vector3& color) {
    const Vector3 flip{mirrored_ ? -1.0F : 1.0F, 1.0F, 1.0F};
    const Vector3 normal = normalOf(corners).cwiseProduct(flip);
    if (normal.isZero()) {
        return;
    }
    sinew::SubmeshData& submesh = submeshes_[thread_];
    const auto first = static_cast<std::uint32_t>(submesh.positions.size());
    for (const auto& [position, weights] : corners) {
        submesh.positions.emplace_back(position.cwiseProduct(flip));
        submesh.normals.push_back(normal);
        submesh.colors.emplace_back(rgba(color));
        if (skinned_) {
            submesh.influenceStarts.push_back(static_cast<std::uint32_t>(submesh.influences.size()));
            submesh.influences.insert(submesh.influences.end(), {{weights.bone, 1.0F - weights.otherWeight},
                                                                 {weights.other, weights.otherWeight}});
        }
    }
    submesh.lodIndices.resize(level_);
    std::vector<std::uint32_t>& indices = level_ == 0 ? submesh.indices : submesh.lodIndices.back();
    for (std::uint32_t last = first + 2; last < submesh.positions.size(); ++last) {
        indices.insert(indices.end(), {first, mirrored_ ? last : last - 1, mirrored_ ? last - 1 : last});
    }
}

void MeshBuilder::tube(const std::vector<Ring>& rings, const TubeStyle& style) {
    std::vector<std::vector<Vertex>> loops;
    for (std::size_t index = 0; index < rings.size(); ++index) {
        const Vector3 along =
            rings[std::min(index + 1, rings.size() - 1)].center - rings[index > 0 ? index - 1 : 0].center;
        loops.push_back(cornersOf(rings[index], along.normalized(), style));
    }
    for (std::size_t index = 0; index + 1 < rings.size(); ++index) {
        const Ring& ring = rings[index];
        for (int side = 0; side < style.sides; ++side) {
            const int next = (side + 1) % style.sides;
            std::vector<Vertex> corners{loops[index][side], loops[index][next], loops[index + 1][next],
                                        loops[index + 1][side]};
            corners.erase(std::unique(corners.begin(), corners.end(),
                                      [](const Vertex& a, const Vertex& b) { return a.position == b.position; }),
                          corners.end());
            face(corners,
                 rgb(normalOf(corners).dot(style.facing) > 0.5F ? ring.facingColor.value_or(ring.color) : ring.color));
        }
    }
    if (style.capped) {
        std::ranges::reverse(loops.front());
        face(loops.front(), rgb(rings.front().color));
        face(loops.back(), rgb(rings.back().color));
    }
}

void MeshBuilder::spike(const Vector3& base, const Vector3& tip, float radius, SkinWeights weights, Color color,
                        int sides) {
    tube({{base, radius, radius, weights, color}, {tip, 0, 0, weights, color}},
         {.sides = sides, .across = (tip - base).unitOrthogonal(), .capped = false});
}

void MeshBuilder::plate(const std::vector<Vector3>& outline, SkinWeights weights, Color color) {
    std::vector<Vertex> corners;
    std::ranges::transform(outline, std::back_inserter(corners), [&](const Vector3& point) {
        return Vertex{point, weights};
    });
    face(corners, rgb(color));
    std::reverse(corners.begin() + 1, corners.end());
    face(corners, rgb(color));
}

void MeshBuilder::pyramid(const std::vector<Vector3>& outline, const Vector3& peak, SkinWeights weights, Color color) {
    for (std::size_t index = 0; index < outline.size(); ++index) {
        face(
            std::array<Vertex, 3>{
                {{outline[index], weights}, {outline[(index + 1) % outline.size()], weights}, {peak, weights}}},
            rgb(color));
    }
}

sinew::MeshData MeshBuilder::finish(std::string name, bool attached) {
    sinew::MeshData mesh{.name = std::move(name), .skin = skinned_ ? 0 : -1, .attached = attached};
    for (auto& [thread, submesh] : submeshes_) {
        submesh.materialThread = thread;
        if (skinned_) {
            submesh.influenceStarts.push_back(static_cast<std::uint32_t>(submesh.influences.size()));
        }
        mesh.submeshes.push_back(std::move(submesh));
    }
    return mesh;
}

sinew::MaterialData makeMaterial(std::string name, Color color, float shine, bool twoSided) {
    const sinew::Vector4 own = rgba(rgb(color));
    return {std::move(name),
            {.ambient = own,
             .diffuse = own,
             .specular = {shine, shine, shine, 1.0F},
             .shininess = 12.0F,
             .roughness = 1.0F - shine,
             .twoSided = twoSided}};
}

} // namespace demo
