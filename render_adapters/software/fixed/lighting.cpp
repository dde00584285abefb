#include "stages.hpp"

namespace sinew::fixed {
namespace {

constexpr Wide fullLight = 1 << 16;

/// What a point light is at one vertex.
EyeLight asDirectional(const EyeLight& eyeLight, const Triple& eye, bool highlight) {
    WideTriple offset{eyeLight.position[0] - eye[0], eyeLight.position[1] - eye[1], eyeLight.position[2] - eye[2]};
    EyeLight directional{.color = eyeLight.color, .toLight = unit(offset)};
    if (highlight) {
        directional.halfway =
            unit({directional.toLight[0], directional.toLight[1], directional.toLight[2] + powerOfTwo(24)});
    }
    if (eyeLight.radius > 0) {
        const int shift = rescale(offset, 30);
        const Wide distance = shiftDown(dot(offset, directional.toLight) >> 24, -shift);
        const Wide attenuation = distance < eyeLight.radius ? ratio(eyeLight.radius - distance, eyeLight.radius) : 0;
        for (std::int32_t& channel : directional.color) {
            channel = static_cast<std::int32_t>(roundDown(channel * attenuation, 30));
        }
    }
    return directional;
}

/// Q16 sums over the lights.
struct LightSums {
    WideTriple light{};
    WideTriple highlight{};
};

[[gnu::always_inline]] inline void accumulateLight(const Job& job, const EyeLight& eyeLight, const Triple& normal,
                                                   LightSums& sum) {
    const Wide cosine = dot(normal, eyeLight.toLight) >> 24;
    const Wide nDotL = cosine & ~(cosine >> 63); // not below 0, without a branch that would often be mispredicted
    for (std::size_t channel = 0; channel < 3; ++channel) {
        sum.light[channel] += (eyeLight.color[channel] * nDotL) >> 24;
    }
    if (!job.pixels.highlight) {
        return;
    }
    if (const Wide nDotH = dot(normal, eyeLight.halfway) >> 24;
        ((nDotH - job.lighting.specularCutoff) | (nDotL - 1)) >= 0) {
        const Wide highlight = power(nDotH, job.lighting.shininess);
        for (std::size_t channel = 0; channel < 3; ++channel) {
            sum.highlight[channel] += (eyeLight.color[channel] * highlight) >> 16;
        }
    }
}

} // namespace

void shadeVertex(const Job& job, std::uint32_t vertex, bool back, Varyings& out) {
    const Lighting& lighting = job.lighting;
    const Triple& eye = job.vertices[vertex].eye;
    std::array<Wide, 4> color{lighting.base[0], lighting.base[1], lighting.base[2], lighting.opacity};
    out = {};
    if (lighting.lightCount > 0) {
        Triple normal = normalOf(job, vertex);
        if (back) {
            normal = {-normal[0], -normal[1], -normal[2]};
        }
        LightSums sum;
        for (const EyeLight& eyeLight : std::span{lighting.lights}.first(lighting.lightCount)) {
            if (eyeLight.point) {
                accumulateLight(job, asDirectional(eyeLight, eye, job.pixels.highlight), normal, sum);
            } else {
                accumulateLight(job, eyeLight, normal, sum);
            }
        }
        for (std::size_t channel = 0; channel < 3; ++channel) {
            color[channel] =
                std::min(color[channel] + roundDown(lighting.diffuse[channel] * sum.light[channel], 16), fullLight);
            out[SpecularRed + channel] = static_cast<std::int32_t>(
                std::min((lighting.specular[channel] * sum.highlight[channel]) >> 8, fullLight << 8));
        }
    }
    for (std::size_t channel = 0; channel < 4; ++channel) {
        const Wide tint = job.mesh.colors.empty() ? powerOfTwo(24) : job.mesh.colors[vertex][channel];
        // Pixels keep 12 bits of the fraction, so half of the last is added to round them.
        out[Red + channel] = static_cast<std::int32_t>(std::min((color[channel] * tint) >> 16, powerOfTwo(28)) + 2048);
    }
    for (std::size_t set = 0; set < 2; ++set) {
        if (job.usesUvs[set]) {
            const auto [u, v] = job.mesh.uvs[set].empty() ? Pair{} : job.mesh.uvs[set][vertex];
            out[uvVarying(set, 0)] = job.uvMatrices[set][0].at(u, v);
            out[uvVarying(set, 1)] = job.uvMatrices[set][1].at(u, v);
        }
    }
    out[FogAmount] = -eye[2];
}

} // namespace sinew::fixed
