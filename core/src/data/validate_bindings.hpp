#pragma once

#include <core/data/validate_common.hpp>

#include <core/base/limit_errors.hpp>

// Checks that suit both plain data and its baked twins.

namespace sinew::detail {

inline Result<void> checkBoneLimit(std::size_t bones, const Limits& limits) {
    if (bones > limits.maxBones) {
        return limitExceeded(concat(bones, " bones exceed"), bonesLimit, limits, bones);
    }
    return {};
}

inline Result<void> checkVertexLimit(std::size_t vertices, const Limits& limits) {
    if (vertices > limits.maxVertices) {
        return limitExceeded(concat(vertices, " vertices exceed"), verticesLimit, limits, vertices);
    }
    return {};
}

template <typename MorphType>
Result<void> checkMorph(const MorphType& morph) {
    if (!isUsable(morph.defaultWeight) || morph.blend > MorphBlend::Exclusive) {
        return invalid("its default weight is not finite, or its blend is unknown");
    }
    return {};
}

template <typename Material>
Result<void> checkMaterial(const Material& material, std::size_t images) {
    const Surface& surface = material.surface;
    if (!isUsable(surface.ambient) || !isUsable(surface.diffuse) || !isUsable(surface.specular) ||
        !isUsable(surface.emissive) ||
        !isUsable(Vector4{surface.shininess, surface.metallic, surface.roughness, surface.alphaCutoff})) {
        return invalid("one of its colours or factors is not finite");
    }
    if (surface.alphaMode > AlphaMode::Blend || surface.colorSpace > ColorSpace::Linear) {
        return invalid("its alpha mode or colour space is unknown");
    }
    for (std::size_t map = 0; map < material.maps.size(); ++map) {
        const TextureBinding& binding = material.maps[map].binding;
        if (!isOptionalIndex(binding.image, images)) {
            return invalid("map ", map, " uses image ", binding.image, ", but there are ", images);
        }
        if (!isUsable(binding.offset) || !isUsable(binding.scale) || !isUsable(binding.rotation) ||
            !isUsable(binding.strength)) {
            return invalid("map ", map, " has a texture transform or strength that is not finite");
        }
        if (binding.usage > TextureUsage::Lightmap || std::max(binding.wrapU, binding.wrapV) > TextureWrap::Mirror) {
            return invalid("map ", map, " has an unknown usage or wrap mode");
        }
        if (binding.minFilter > MinFilter::LinearMipmapLinear) {
            return invalid("map ", map, " has an unknown filter");
        }
    }
    return {};
}

inline Result<void> checkMaterialSet(std::span<const std::int32_t> set, std::size_t materials) {
    for (std::size_t thread = 0; thread < set.size(); ++thread) {
        if (!isOptionalIndex(set[thread], materials)) {
            return invalid("thread ", thread, " is material ", set[thread], ", but there are ", materials);
        }
    }
    return {};
}

} // namespace sinew::detail
