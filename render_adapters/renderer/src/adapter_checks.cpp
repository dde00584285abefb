#include <render_adapters/adapter_checks.hpp>

namespace sinew::detail {
namespace {

Result<void> checkLength(const char* array, std::size_t length, std::uint64_t expected, bool optional = true) {
    if (length != expected && !(optional && length == 0)) {
        return badArgument("a geometry has ", length, " ", array, ", but needs ", expected);
    }
    return {};
}

Result<void> checkCapability(const char* what, std::size_t count, std::size_t limit) {
    if (count > limit) {
        return makeError(ErrorCode::Unsupported, "a geometry has ", count, " ", what,
                         ", but this adapter takes at most ", limit);
    }
    return {};
}

template <typename Index>
Result<void> checkReferences(const char* what, std::span<const Index> values, std::size_t count) {
    Index largest = 0;
    for (const Index value : values) {
        largest = std::max(largest, value);
    }
    if (!values.empty() && largest >= count) {
        return badArgument("a geometry refers to ", what, " ", largest, ", but has ", count);
    }
    return {};
}

} // namespace

Result<void> checkTexture(const TextureSource& source, const Capabilities& capabilities) {
    if (std::min(source.width, source.height) == 0 ||
        std::max(source.width, source.height) > capabilities.maxTextureSide) {
        return badArgument("a texture is ", source.width, " x ", source.height, ", but each side must be from 1 to ",
                           capabilities.maxTextureSide);
    }
    return checkRoom("the texture's array of bytes", source.rgba.size(),
                     std::uint64_t{4} * source.width * source.height);
}

Result<void> checkGeometry(const GeometrySource& source, const Capabilities& capabilities) {
    constexpr std::size_t maxItems = std::numeric_limits<std::int32_t>::max();
    const std::size_t count = source.positions.size();
    if (source.influences != 0 && source.influences != 4 && source.influences != 8) {
        return badArgument("a geometry has ", source.influences, " influences, but may have 0, 4 or 8");
    }
    SINEW_TRY(checkCapability("vertices", count, capabilities.maxVertices != 0 ? capabilities.maxVertices : maxItems));
    SINEW_TRY(checkCapability("indices", source.indices.size(), maxItems));
    SINEW_TRY(checkCapability("influences", source.influences, capabilities.maxInfluences));
    SINEW_TRY(checkCapability("bones", source.influences > 0 ? source.boneCount : 0,
                              capabilities.maxBones != 0 ? capabilities.maxBones : 65536));
    SINEW_TRY(checkCapability("morphs", source.morphCount, capabilities.maxMorphs));
    SINEW_TRY(checkLength("normals", source.normals.size(), count));
    SINEW_TRY(checkLength("UVs", source.uvs[0].size(), count));
    SINEW_TRY(checkLength("lightmap UVs", source.uvs[1].size(), count));
    SINEW_TRY(checkLength("colours", source.colors.size(), count));
    SINEW_TRY(checkLength("weights", source.weights.size(), std::uint64_t{count} * source.influences, false));
    SINEW_TRY(checkLength("slots", source.slots.size(), std::uint64_t{count} * source.influences, false));
    SINEW_TRY(
        checkLength("morph positions", source.morphPositions.size(), std::uint64_t{count} * source.morphCount, false));
    SINEW_TRY(checkLength("morph normals", source.morphNormals.size(), std::uint64_t{count} * source.morphCount));
    SINEW_TRY(checkReferences("vertex", source.indices, count));
    return checkReferences("bone", source.slots, source.boneCount);
}

Result<void> checkDraw(const DrawCall& call, const DrawPools& pools, std::size_t indexCount, std::size_t boneCount,
                       std::size_t morphCount) {
    if (call.firstIndex > indexCount || call.indexCount > indexCount - call.firstIndex) {
        return badArgument("a draw takes ", call.indexCount, " indices from ", call.firstIndex,
                           ", but its geometry has ", indexCount);
    }
    for (const DrawInstance& instance : call.instances) {
        if (boneCount > 0) {
            SINEW_TRY(checkRoom("the pool of palettes", pools.palettes.size(),
                                std::uint64_t{instance.firstBone} + boneCount));
        }
        if (morphCount > 0) {
            SINEW_TRY(checkRoom("the pool of morph weights", pools.morphWeights.size(),
                                std::uint64_t{instance.firstMorphWeight} + morphCount));
        }
    }
    return {};
}

} // namespace sinew::detail
