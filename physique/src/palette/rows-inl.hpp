// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_ROWS_INL
#undef SINEW_ROWS_INL
#else
#define SINEW_ROWS_INL
#endif

#include <core/math/vectors-inl.hpp>

// Matrices with a row in each quad of a vector.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

template <int Column, typename D>
HWY_INLINE hn::Vec<D> spreadColumn(D tag, hn::Vec<D> rows) {
    return hn::BitCast(tag, hn::Broadcast<Column>(hn::BitCast(hn::RebindToUnsigned<D>{}, rows)));
}

/// As many rows of a product as fit in a vector. Each quad of `inner` holds the same row.
template <typename D>
HWY_INLINE hn::Vec<D> multiplyRows(D tag, hn::Vec<D> rows, hn::Vec<D> inner0, hn::Vec<D> inner1, hn::Vec<D> inner2) {
    alignas(16) static constexpr std::array<std::uint32_t, 4> lastColumn{0, 0, 0, ~0U};
    auto sum = hn::And(rows, hn::BitCast(tag, hn::LoadDup128(hn::RebindToUnsigned<D>{}, lastColumn.data())));
    sum = hn::MulAdd(spreadColumn<0>(tag, rows), inner0, sum);
    sum = hn::MulAdd(spreadColumn<1>(tag, rows), inner1, sum);
    return hn::MulAdd(spreadColumn<2>(tag, rows), inner2, sum);
}

/// The rows of two matrices side by side. With vectors of one quad, just the first's.
HWY_INLINE Vecs<3> loadRowPairs(const float* first, const float* second) {
    Vecs<3> rows{};
    for (std::size_t row = 0; row < 3; ++row) {
        rows[row] = joinQuads(hn::LoadU(QuadTag{}, first + 4 * row), hn::LoadU(QuadTag{}, second + 4 * row));
    }
    return rows;
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
