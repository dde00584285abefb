#include "pipeline/lod/appearance.hpp"

#include "pipeline/lod/poses.hpp"

#include <core/math/srgb.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace sinew::detail {
namespace {

/// Averaged down to the detail that a far level can show.
Image shrunk(const Image& image) {
    constexpr std::uint32_t most = 256;
    Image shrunken{std::min(image.width, most), std::min(image.height, most)};
    std::vector<std::array<std::uint64_t, 5>> sums(std::size_t{shrunken.width} * shrunken.height); // and their count
    const std::uint8_t* texel = image.rgba.data();
    for (std::uint64_t y = 0; y < image.height; ++y) {
        const auto row = static_cast<std::size_t>(y * shrunken.height / image.height) * shrunken.width;
        for (std::uint64_t x = 0; x < image.width; ++x, texel += 4) {
            auto& sum = sums[row + static_cast<std::size_t>(x * shrunken.width / image.width)];
            std::transform(texel, texel + 4, sum.begin(), sum.begin(), std::plus{});
            ++sum[4];
        }
    }
    for (const auto& sum : sums) {
        for (std::size_t channel = 0; channel < 4; ++channel) {
            shrunken.rgba.push_back(static_cast<std::uint8_t>(sum[channel] / sum[4]));
        }
    }
    return shrunken;
}

std::size_t texelAt(float coordinate, TextureWrap wrap, std::uint32_t texels) {
    if (wrap == TextureWrap::Repeat) {
        coordinate -= std::floor(coordinate);
    } else if (wrap == TextureWrap::Mirror) {
        coordinate = std::abs(coordinate - 2.0F * std::round(0.5F * coordinate));
    }
    const auto count = static_cast<float>(texels);
    return coordinate > 0.0F ? static_cast<std::size_t>(std::min(coordinate * count, count - 1.0F)) : 0;
}

/// Vertices that triangles join, or that agree in point and UV, get the same number.
Indices islandsOf(const Figure::Part& part, std::span<const Vector2> uvs) {
    DisjointSets sets{uvs.size()};
    std::map<std::tuple<std::uint32_t, float, float>, std::uint32_t> firsts;
    for (std::uint32_t vertex = 0; vertex < uvs.size(); ++vertex) {
        sets.join(vertex,
                  firsts.try_emplace({part.points[vertex], uvs[vertex].x(), uvs[vertex].y()}, vertex).first->second);
    }
    const Indices& indices = part.submesh->indices;
    for (std::size_t corner = 0; corner < indices.size() && !uvs.empty(); ++corner) {
        sets.join(indices[corner], indices[corner - corner % 3]);
    }
    Indices islands(uvs.size());
    for (std::uint32_t vertex = 0; vertex < uvs.size(); ++vertex) {
        islands[vertex] = sets.find(vertex);
    }
    return islands;
}

Indices mirrorSidesOf(const SubmeshData& submesh) {
    Indices sides(submesh.positions.size(), ~0U);
    for (std::size_t first = 0; first < submesh.indices.size(); first += 3) {
        std::uint32_t own = 0;
        for (std::size_t set = 0; set < std::min<std::size_t>(submesh.uvSets.size(), 16); ++set) {
            own |= (isMirroredIn(submesh.uvSets[set], &submesh.indices[first]) ? 2U : 1U) << (2 * set);
        }
        for (const std::uint32_t vertex : std::span{submesh.indices}.subspan(first, 3)) {
            sides[vertex] &= own;
        }
    }
    return sides;
}

double scaleOf(const Figure& figure, const Figure::Part& part) {
    const Indices& indices = part.submesh->indices;
    double posed = 0.0;
    double own = 0.0;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const std::uint32_t a = indices[first];
        const std::uint32_t b = indices[first + 1];
        posed += (figure.poses[0][part.points[a]] - figure.poses[0][part.points[b]]).cast<double>().norm();
        own += (part.submesh->positions[a] - part.submesh->positions[b]).cast<double>().norm();
    }
    return posed > 0.0 && own > 0.0 ? posed / own : 1.0 / figure.size;
}

template <typename Values>
typename Values::value_type mixOf(const Values& values, const Corners& at, const Vector3& shares) {
    return shares[0] * values[at[0]] + shares[1] * values[at[1]] + shares[2] * values[at[2]];
}

} // namespace

Appearance::Appearance(const ModelData& data, const Figure& figure, const ImageOptions& options) {
    const std::vector<float> greatestWeights = greatestWeightsOf(data);
    for (const Figure::Part& part : figure.parts) {
        Paint& paint = paints_.emplace_back(
            Paint{part.submesh, facingsOf(*part.submesh), {*part.submesh, greatestWeights}, scaleOf(figure, part)});
        if (!part.submesh->uvSets.empty()) {
            paint.uvs = part.submesh->uvSets.front();
        }
        if (const MaterialData* material = part.material) {
            setMaterial(paint, *material, data, options);
        }
        paint.islands = islandsOf(part, paint.uvs);
        const auto isNormalMap = [](const MapData& map) { return map.binding.usage == TextureUsage::Normal; };
        if (part.material == nullptr || std::ranges::any_of(part.material->maps, isNormalMap)) {
            paint.sides = mirrorSidesOf(*part.submesh);
        }
    }
}

void Appearance::setMaterial(Paint& paint, const MaterialData& material, const ModelData& data,
                             const ImageOptions& options) {
    constexpr float knownColorUvWeight = 0.1F;
    const Surface& surface = material.surface;
    const auto map =
        std::ranges::find(material.maps, TextureUsage::BaseColor, [](const MapData& own) { return own.binding.usage; });
    const bool textured = map != material.maps.end();
    paint.opaque = surface.alphaMode == AlphaMode::Opaque;
    paint.color = surface.diffuse.cwiseMax(0.0F).cwiseMin(1.0F);
    if (surface.colorSpace == ColorSpace::Linear) {
        paint.color.head<3>() = linearToSrgb(Vector3{paint.color.head<3>()});
    } else if (textured) {
        paint.color.head<3>().setOnes(); // the texture replaces it
    }
    paint.uvWeight = textured ? 1.0F : knownColorUvWeight;
    if (!textured || map->binding.image < 0 || map->binding.uvSet >= paint.submesh->uvSets.size()) {
        return;
    }
    paint.binding = map->binding;
    paint.uvs = paint.submesh->uvSets[paint.binding.uvSet];
    paint.uvMatrix = Eigen::Rotation2Df{-paint.binding.rotation}.toRotationMatrix() * paint.binding.scale.asDiagonal();
    const auto [entry, isNew] = images_.try_emplace(paint.binding.image);
    if (isNew) {
        const Result<Image> image = loadImage(data.images[paint.binding.image], options);
        if (!image && image.error().code == ErrorCode::OutOfMemory) {
            throw std::bad_alloc{};
        }
        entry->second = image ? shrunk(*image) : Image{};
    }
    if (!entry->second.rgba.empty()) {
        paint.texture = &entry->second;
        paint.uvWeight = data.materialSets.size() > 1 ? 0.5F : knownColorUvWeight;
    }
}

Look Appearance::lookAt(std::uint32_t part, const Corners& vertices, const Vector3& shares) const {
    const Paint& paint = paints_[part];
    Look look{paint.color, mixOf(paint.normals, vertices, shares),
              paint.uvs.empty() ? Vector2::Zero() : mixOf(paint.uvs, vertices, shares), part};
    if (!paint.submesh->colors.empty()) {
        // The root is near enough to sRGB.
        look.color.array() *= mixOf(paint.submesh->colors, vertices, shares).array().max(0.0F).min(1.0F).sqrt();
    }
    if (const Image* image = paint.texture) {
        const Vector2 at = paint.uvMatrix * look.uv + paint.binding.offset;
        const std::uint8_t* texel =
            &image->rgba[4 * (texelAt(at.y(), paint.binding.wrapV, image->height) * image->width +
                              texelAt(at.x(), paint.binding.wrapU, image->width))];
        look.color.array() *= Eigen::Map<const Eigen::Array<std::uint8_t, 4, 1>>{texel}.cast<float>() / 255.0F;
    }
    look.color.w() = paint.opaque ? 1.0F : look.color.w();
    look.color.head<3>() *= look.color.w();
    return look;
}

float Appearance::colorError(const Look& wanted, const Look& found) const {
    const Paint& paint = paints_[wanted.part];
    // Another material may look quite different in another set, and so may another place in a texture.
    const float unseen = paint.submesh->materialThread != paints_[found.part].submesh->materialThread
                             ? 0.3F
                             : paint.uvWeight * std::min(1.0F, 16.0F * (wanted.uv - found.uv).squaredNorm());
    return std::min(1.0F, 4.0F * (wanted.color - found.color).squaredNorm() + unseen);
}

float Appearance::smearOf(std::uint32_t part, const Corners& vertices) const {
    const Paint& paint = paints_[part];
    const auto [a, b, c] = vertices;
    const std::uint32_t sides = paint.sides.empty() ? 0 : paint.sides[a] | paint.sides[b] | paint.sides[c];
    const float mirroring = (sides & sides >> 1U & 0x55555555U) != 0 ? 0.3F : 0.0F;
    if (paint.islands.empty() || (paint.islands[a] == paint.islands[b] && paint.islands[b] == paint.islands[c])) {
        return mirroring;
    }
    const std::array<Look, 3> corners{lookAt(part, vertices, Vector3::UnitX()),
                                      lookAt(part, vertices, Vector3::UnitY()),
                                      lookAt(part, vertices, Vector3::UnitZ())};
    float sum = 0.0F;
    for (int corner = 0; corner < 3; ++corner) {
        for (const float share : {0.2F, 0.6F}) {
            const Vector3 shares =
                Vector3::Constant(0.5F * (1.0F - share)) + (1.5F * share - 0.5F) * Vector3::Unit(corner);
            const Look look = lookAt(part, vertices, shares);
            sum += std::min({colorError(corners[0], look), colorError(corners[1], look), colorError(corners[2], look)});
        }
    }
    return std::max(sum / 6.0F, mirroring);
}

float Appearance::morphError(std::uint32_t part, std::uint32_t vertex, std::uint32_t otherPart, const Corners& vertices,
                             const Vector3& shares, float reach) const {
    const Paint& other = paints_[otherPart];
    const double ownReach = reach / other.scale;
    const double squared = other.morphs.squaredErrorOf(paints_[part].morphs.offsetsOf(vertex), vertices.data(),
                                                       shares.cast<double>(), ownReach * ownReach);
    return static_cast<float>(std::min(1.0, other.scale * std::sqrt(squared)));
}

float Appearance::mismatch(std::uint32_t part, std::uint32_t vertex, std::uint32_t standIn,
                           const Vector3& facing) const {
    const Paint& paint = paints_[part];
    const SubmeshData& submesh = *paint.submesh;
    float apart = submesh.colors.empty() ? 0.0F : (submesh.colors[vertex] - submesh.colors[standIn]).norm();
    for (const std::vector<Vector2>& uvs : submesh.uvSets) {
        apart += (uvs[vertex] - uvs[standIn]).norm() * (paint.texture != nullptr ? 1.0F : paint.uvWeight);
    }
    for (const AttributeData& attribute : submesh.attributes) {
        for (std::size_t at = 0; at < attribute.width; ++at) {
            apart += std::abs(attribute.values[std::size_t{vertex} * attribute.width + at] -
                              attribute.values[std::size_t{standIn} * attribute.width + at]);
        }
    }
    return apart - 0.03F * facing.dot(paint.normals[standIn]);
}

} // namespace sinew::detail
