#include "baked/parts.hpp"
#include <core/baked/mask.hpp>

#include "baked/archive.hpp"

#include <core/data/validate_common.hpp>

namespace sinew::detail {

std::vector<std::byte> writeMask(const MaskData& mask, const BakedSkeleton& skeleton) {
    std::vector<Lanes> weights(skeleton.rest.size());
    for (std::size_t bone = 0; bone < skeleton.bones.size(); ++bone) {
        const std::uint32_t lane = skeleton.bones[bone].lane;
        weights[lane / laneCount][lane % laneCount] = mask.weights[bone];
    }
    Writer writer;
    writer(std::string_view{mask.name}, std::span<const Lanes>{weights});
    return writer.take();
}

Result<Mask> viewMask(Storage storage, const BakedSkeleton& skeleton) {
    Mask mask{.storage = std::move(storage)};
    Reader reader{mask.storage.bytes};
    reader(mask.name, mask.weights);
    if (!reader.finished() || mask.weights.size() != skeleton.rest.size()) {
        return mismatchedSizes();
    }
    return mask;
}

} // namespace sinew::detail
