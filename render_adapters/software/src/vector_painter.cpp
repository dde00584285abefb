#include "vector_painter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector_painter.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::software::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
fixed::RunPainter painter() {
    return fixed::paintScalar;
}
#else
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Runs are short, so wider vectors would mostly paint nothing.
using Tag = hn::CappedTag<std::int32_t, 8>;
using HalfTag = hn::Rebind<std::uint16_t, Tag>;
using Ints = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr auto laneCount = static_cast<std::int32_t>(hn::MaxLanes(Tag{}));

HWY_INLINE Ints splat(std::int32_t value) {
    return hn::Set(Tag{}, value);
}
HWY_INLINE Ints countFrom(std::int32_t first) {
    return splat(first) + hn::Iota(Tag{}, 0);
}
template <int Bits>
HWY_INLINE Ints up(Ints ints) {
    return hn::ShiftLeft<Bits>(ints);
}
template <int Bits>
HWY_INLINE Ints down(Ints ints) {
    return hn::ShiftRight<Bits>(ints);
}
template <int Bits>
HWY_INLINE Ints downUnsigned(Ints ints) {
    return hn::BitCast(Tag{}, hn::ShiftRight<Bits>(hn::BitCast(hn::RebindToUnsigned<Tag>{}, ints)));
}
HWY_INLINE Ints choose(Mask mask, Ints yes, Ints no) {
    return hn::IfThenElse(mask, yes, no);
}
HWY_INLINE Ints least(Ints a, Ints b) {
    return hn::Min(a, b);
}
HWY_INLINE Ints most(Ints a, Ints b) {
    return hn::Max(a, b);
}
HWY_INLINE Mask both(Mask a, Mask b) {
    return hn::And(a, b);
}
HWY_INLINE Mask andNot(Mask a, Mask b) {
    return hn::AndNot(b, a);
}
HWY_INLINE bool isNone(Mask mask) {
    return hn::AllFalse(Tag{}, mask);
}
HWY_INLINE Ints gather(const std::int32_t* table, Ints index) {
    return hn::GatherIndex(Tag{}, table, index);
}
// As bytes, since the caller's pixels may have any alignment.
HWY_INLINE Ints loadWords(const void* from) {
    return hn::BitCast(Tag{}, hn::LoadU(hn::Repartition<std::uint8_t, Tag>{}, static_cast<const std::uint8_t*>(from)));
}
HWY_INLINE Ints loadHalves(const void* from) {
    const auto bytes = hn::LoadU(hn::Repartition<std::uint8_t, HalfTag>{}, static_cast<const std::uint8_t*>(from));
    return hn::PromoteTo(Tag{}, hn::BitCast(HalfTag{}, bytes));
}
HWY_INLINE void storeWords(Ints words, void* to) {
    const hn::Repartition<std::uint8_t, Tag> bytes;
    hn::StoreU(hn::BitCast(bytes, words), bytes, static_cast<std::uint8_t*>(to));
}
HWY_INLINE void storeHalves(Ints words, void* to) {
    const hn::Repartition<std::uint8_t, HalfTag> bytes;
    hn::StoreU(hn::BitCast(bytes, hn::DemoteTo(HalfTag{}, words)), bytes, static_cast<std::uint8_t*>(to));
}

#define SINEW_PIXEL_INLINE HWY_INLINE
#include "pixel_pipeline-inl.hpp"
#undef SINEW_PIXEL_INLINE

void paintWithVectors(const fixed::PixelState& state, const fixed::Run& run) {
    std::int32_t first = 0;
    // Spare lanes write back what they read, which is safe in a row that only this thread draws.
    for (; first + 1 < run.count && run.x + first + laneCount <= state.target.width; first += laneCount) {
        paintLanes(state, run, first);
    }
    if (first < run.count) {
        fixed::paintFrom(state, run, first);
    }
}

} // namespace

fixed::RunPainter painter() {
    return paintWithVectors;
}
#endif

} // namespace sinew::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::software {

HWY_EXPORT(painter);

fixed::RunPainter bestPainter() {
    return HWY_DYNAMIC_DISPATCH(painter)();
}

} // namespace sinew::software
#endif
