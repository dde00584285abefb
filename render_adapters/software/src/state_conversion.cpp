#include "conversion.hpp"
#include "quantize.hpp"

#include <core/math/srgb.hpp>
#include <render_adapters/filtering.hpp>
#include <render_adapters/primitives.hpp>

namespace sinew::software {
namespace {

static_assert(static_cast<int>(fixed::Wrap::Mirror) == static_cast<int>(TextureWrap::Mirror) &&
              static_cast<int>(fixed::Operation::Or) == static_cast<int>(Blend::Or) &&
              static_cast<int>(fixed::Stencil::NotEqual) == static_cast<int>(StencilMode::NotEqual) &&
              static_cast<int>(fixed::Falloff::ExponentialSquared) ==
                  static_cast<int>(FogMode::ExponentialSquared) + 1);

fixed::Triple toColor(const Vector3& color, double greatest = 16.0) {
    return {toFixed(color.x(), 16, greatest), toFixed(color.y(), 16, greatest), toFixed(color.z(), 16, greatest)};
}

fixed::Triple toDirection(const Vector3& unit) {
    const auto at = [&](int axis) { return static_cast<std::int32_t>(quantize(double{unit[axis]} * (1 << 24), 24)); };
    return {at(0), at(1), at(2)};
}

void convertLighting(const DrawSource& source, fixed::Lighting& out) {
    const auto& [view, shade, call, pools, geometry] = source;
    const bool lit = shade.lighting && !geometry.mesh.normals.empty();
    const Vector3 emissive = shade.emissiveAfterTexture ? Vector3::Zero() : shade.emissive;
    out.base = lit ? toColor(emissive + shade.ambient.cwiseProduct(view.ambient), 1.0) : toColor(shade.diffuse);
    out.diffuse = toColor(shade.diffuse);
    out.specular = toColor(shade.specular);
    out.opacity = toFixed(shade.opacity, 16, 1.0);
    out.shininess = toFixed(shade.shininess, 8, 128.0);
    out.lightCount = lit ? std::min(view.lightCount, maxActiveLights) : 0;
    double brightest = 0.0;
    for (std::size_t index = 0; index < out.lightCount; ++index) {
        const Light& light = view.lights[index];
        const Vector3 toLight = transformVector(view.view, -light.direction).stableNormalized();
        out.lights[index] = {.color = toColor(light.color),
                             .toLight = toDirection(toLight),
                             .halfway = toDirection((toLight + Vector3::UnitZ()).normalized()),
                             .point = light.kind == LightKind::Point};
        brightest += light.color.maxCoeff() * shade.specular.maxCoeff();
    }
    out.specularCutoff = toFixed(std::pow(1.0 / (1024.0 * brightest), 1.0 / shade.shininess), 24, 2.0);
}

fixed::SrgbTables makeSrgbTables() {
    fixed::SrgbTables tables{};
    for (std::size_t level = 0; level < tables.toLinear.size(); ++level) {
        const Vector3 linear = detail::srgbToLinear(Vector3::Constant(static_cast<float>(level) / 255.0F));
        tables.toLinear[level] = toFixed(linear.x(), 16, 1.0);
    }
    for (std::size_t step = 0; step < tables.toSrgb.size(); ++step) {
        const Vector3 linear = Vector3::Constant(std::ldexp(static_cast<float>(step), -fixed::srgbTableBits));
        tables.toSrgb[step] = toFixed(255.0 * detail::linearToSrgb(linear).x(), 0, 255.0);
    }
    return tables;
}

fixed::Emission convertEmission(const Vector3& color) {
    static const fixed::SrgbTables tables = makeSrgbTables();
    fixed::Emission emission{&tables};
    const Vector3 linear = detail::srgbToLinear(color);
    for (int channel = 0; channel < 3; ++channel) {
        emission.strength[channel] = toFixed(linear[channel], 14, 4096.0);
        emission.fullTexel[channel] = (1 << 30) / std::max(emission.strength[channel], 1) + 1;
    }
    return emission;
}

/// Takes (u, v, 1) to one coordinate.
struct UvRow {
    UvRow(const float* given, const Geometry::UvRange& range, bool clamps)
        : u(given[0]), v(given[1]), offset(given[2]) {
        const double center = u * range.center[0] + v * range.center[1];
        if (!clamps) {
            // Whole periods make no difference, and without them a texture can scroll for ever.
            offset -= 2.0 * std::round(0.5 * (center + offset));
        }
        largest = std::abs(center + offset) + std::abs(u) * range.extent[0] + std::abs(v) * range.extent[1];
    }

    double u;
    double v;
    double offset;
    double largest; // of any vertex
};

fixed::Affine convertUvRow(const UvRow& row, const Geometry::UvRange& range, int fractionBits) {
    const double one = std::ldexp(1.0, fractionBits);
    return toAffine(row.u * one / range.scale, row.v * one / range.scale, row.offset * one);
}

void convertMap(const ShadeState& shade, std::size_t map, const Texture& texture, fixed::Job& job) {
    const Sampler& sampler = *samplersOf(shade)[map];
    const auto [magnifyNearest, minifyNearest, mipmaps] = detail::filteringOf(sampler, shade.fast);
    const std::size_t levels = mipmaps ? texture.levels.size() : 1;
    const std::uint8_t set =
        map == fixed::LightMap || (map == fixed::EmissiveMap && shade.emissiveMapOnSecondUvs) ? 1 : 0;
    job.pixels.maps[map] = {{texture.levels.data(), levels},
                            static_cast<fixed::Wrap>(sampler.wrapU),
                            static_cast<fixed::Wrap>(sampler.wrapV),
                            magnifyNearest,
                            minifyNearest,
                            levels > 1 || magnifyNearest != minifyNearest,
                            set};
    job.usesUvs[set] = true;
    job.uvsClamp[set][0] |= sampler.wrapU == TextureWrap::Clamp;
    job.uvsClamp[set][1] |= sampler.wrapV == TextureWrap::Clamp;
}

void convertUvSet(const DrawSource& source, std::size_t set, fixed::Job& job) {
    static constexpr std::array<float, 6> identity{1.0F, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F};
    const float* matrix = set == 0 ? source.shade.textureMatrix.data() : identity.data();
    const Geometry::UvRange& range = source.geometry.uvRanges[set];
    const auto [clampsU, clampsV] = job.uvsClamp[set];
    const UvRow across{matrix, range, clampsU};
    const UvRow down{matrix + 3, range, clampsV};
    const int wholeBits = fixed::bitWidth(quantize(std::max(across.largest, down.largest) + 1.0, 0.0, 0x1p29));
    const int fractionBits = std::min(30 - wholeBits, fixed::uvBits);
    job.uvShifts[set] = fixed::uvBits - fractionBits;
    job.uvsSaturate |= job.uvShifts[set] > 0 && (clampsU || clampsV);
    job.uvMatrices[set] = {convertUvRow(across, range, fractionBits), convertUvRow(down, range, fractionBits)};
}

std::size_t varyingsInUse(const fixed::Job& job) {
    if (job.usesUvs[1] || job.pixels.fog != fixed::Falloff::None) {
        return fixed::VaryingCount;
    }
    return job.pixels.highlight ? fixed::FogAmount : fixed::SpecularRed;
}

} // namespace

fixed::Rectangle visiblePart(const Viewport& viewport, const TargetSize& size) {
    const auto within = [](std::int64_t position, std::int32_t limit) {
        return static_cast<std::int32_t>(std::clamp<std::int64_t>(position, 0, limit));
    };
    return {within(viewport.x, size.width), within(viewport.y, size.height),
            within(std::int64_t{viewport.x} + viewport.width, size.width),
            within(std::int64_t{viewport.y} + viewport.height, size.height)};
}

void convertState(const DrawSource& source, const MapTextures& textures, fixed::Job& job) {
    const auto& [view, shade, call, pools, geometry] = source;
    job.mesh = geometry.mesh;
    job.indices = geometry.indices.subspan(call.firstIndex, call.indexCount);
    job.corners = detail::cornersOf(call.primitive);
    job.twoSided = shade.twoSided;
    job.mirrored = call.mirrored;
    job.nonUniformScale = call.stretched && geometry.paletteSize > 0;
    job.perspectiveCorrect = shade.perspectiveCorrect;
    convertLighting(source, job.lighting);
    for (std::size_t map = 0; map < textures.size(); ++map) {
        if (textures[map] != nullptr) {
            convertMap(shade, map, *textures[map], job);
        }
    }
    for (std::size_t set = 0; set < 2; ++set) {
        if (job.usesUvs[set]) {
            convertUvSet(source, set, job);
        }
    }

    fixed::PixelState& pixels = job.pixels;
    if (shade.emissiveAfterTexture) {
        pixels.emission = convertEmission(shade.emissive);
    }
    // By way of 16 bits, as the opacity goes, so that an opacity equal to the cutoff passes.
    pixels.alphaCutoff =
        255 * std::max((toFixed(shade.alphaCutoff, 16, 32.0) + 8) >> 4, shade.alphaCutoff > 0.0F ? 1 : 0);
    for (int channel = 0; channel < 3 && shade.blend != Blend::Add; ++channel) {
        pixels.fogColor[channel] = toFixed(view.fog.color[channel] * 255.0, 0, 255.0);
    }
    pixels.fog = static_cast<fixed::Falloff>(shade.fog ? static_cast<int>(view.fog.mode) + 1 : 0);
    pixels.operation = static_cast<fixed::Operation>(shade.blend);
    pixels.stencil = static_cast<fixed::Stencil>(shade.stencil);
    pixels.stencilValue = shade.stencilValue;
    pixels.depth = shade.depth;
    pixels.highlight = job.lighting.lightCount > 0 && !shade.fast && job.lighting.specular != fixed::Triple{};
    job.varyingCount = varyingsInUse(job);
}

} // namespace sinew::software
