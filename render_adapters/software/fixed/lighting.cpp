#include "stages.hpp"

namespace sinew::fixed {
namespace {

constexpr Wide fullLight = 1 << 16;

/// What a point light is at one vertex.
Lamp asDirectional(const Lamp& lamp, const Triple& eye, bool shine) {
    WideTriple way{lamp.place[0] - eye[0], lamp.place[1] - eye[1], lamp.place[2] - eye[2]};
    Lamp seen{.color = lamp.color, .toLight = unit(way)};
    if (shine) {
        seen.halfway = unit({seen.toLight[0], seen.toLight[1], seen.toLight[2] + powerOfTwo(24)});
    }
    if (lamp.radius > 0) {
        const int shift = rescale(way, 30);
        const Wide distance = shiftDown(dot(way, seen.toLight) >> 24, -shift);
        const Wide left = distance < lamp.radius ? ratio(lamp.radius - distance, lamp.radius) : 0;
        for (std::int32_t& channel : seen.color) {
            channel = static_cast<std::int32_t>(roundDown(channel * left, 30));
        }
    }
    return seen;
}

/// Q16 sums over the lamps.
struct Received {
    WideTriple light{};
    WideTriple shine{};
};

[[gnu::always_inline]] inline void receive(const Job& job, const Lamp& lamp, const Triple& normal, Received& sum) {
    const Wide cosine = dot(normal, lamp.toLight) >> 24;
    const Wide facing = cosine & ~(cosine >> 63); // not below 0, without a branch that would often be mispredicted
    for (std::size_t channel = 0; channel < 3; ++channel) {
        sum.light[channel] += (lamp.color[channel] * facing) >> 24;
    }
    if (!job.pixels.shine) {
        return;
    }
    if (const Wide glance = dot(normal, lamp.halfway) >> 24; ((glance - job.lighting.leastShine) | (facing - 1)) >= 0) {
        const Wide shine = power(glance, job.lighting.shininess);
        for (std::size_t channel = 0; channel < 3; ++channel) {
            sum.shine[channel] += (lamp.color[channel] * shine) >> 16;
        }
    }
}

} // namespace

void shadeVertex(const Job& job, std::uint32_t vertex, bool back, Varyings& out) {
    const Lighting& lighting = job.lighting;
    const Triple& eye = job.vertices[vertex].eye;
    std::array<Wide, 4> color{lighting.base[0], lighting.base[1], lighting.base[2], lighting.opacity};
    out = {};
    if (lighting.lampCount > 0) {
        Triple normal = normalOf(job, vertex);
        if (back) {
            normal = {-normal[0], -normal[1], -normal[2]};
        }
        Received sum;
        for (const Lamp& lamp : std::span{lighting.lamps}.first(lighting.lampCount)) {
            if (lamp.point) {
                receive(job, asDirectional(lamp, eye, job.pixels.shine), normal, sum);
            } else {
                receive(job, lamp, normal, sum);
            }
        }
        for (std::size_t channel = 0; channel < 3; ++channel) {
            color[channel] =
                std::min(color[channel] + roundDown(lighting.diffuse[channel] * sum.light[channel], 16), fullLight);
            out[ShineRed + channel] = static_cast<std::int32_t>(
                std::min((lighting.specular[channel] * sum.shine[channel]) >> 8, fullLight << 8));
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
