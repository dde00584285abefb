#include "blend/morph_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blend/morph_kernels.cpp"
#include <hwy/foreach_target.h>

#include <core/clip/decoder-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

void sampleMorphs(const ClipLayout& clip, std::span<const MorphGroup> groups, float time, std::size_t first,
                  float* weights) {
#if SINEW_SIMD
    std::size_t timeline = clip.timelines.size();
    KeyCursor cursor{};
    for (const auto& [group, stream] : groups) {
        const Lanes* data = clip.payload.data() + stream.offset;
        float* out = weights + (group * laneCount - first);
        if (stream.isStill()) {
            std::ranges::copy(stream.kind == StreamKind::Rest ? Lanes{} : *data, out);
            continue;
        }
        if (stream.timeline != timeline) { // a face's tracks often all have one
            timeline = stream.timeline;
            cursor = findKey(clip, clip.timelines[timeline], time, -1.0F);
        }
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            hn::StoreU(decodeKeys<1>(stream, data, cursor, lane)[0], Tag{}, out + lane);
        }
    }
#else
    const PlainDecoder decoder{clip, {time, -1.0F}};
    const Lanes zeros{};
    for (const MorphGroup& group : groups) {
        Lanes own{};
        decoder.decode(group.stream, MorphChannel, &zeros, &own);
        std::ranges::copy(own, weights + (group.group * laneCount - first));
    }
#endif
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(sampleMorphs);

void sampleMorphGroups(const ClipLayout& clip, std::span<const MorphGroup> groups, float time, std::size_t first,
                       float* weights) {
    HWY_DYNAMIC_DISPATCH(sampleMorphs)(clip, groups, time, first, weights);
}

} // namespace sinew::detail
#endif
