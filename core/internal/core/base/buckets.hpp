#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace sinew::detail {

/// The inverse of a list of indices: for each value, the places that hold it, ascending. Of a triangle list, that is
/// the corners at each vertex.
class Buckets {
public:
    /// Every value is below `count`.
    Buckets(std::span<const std::uint32_t> values, std::size_t count) : starts_(count + 2), places_(values.size()) {
        for (const std::uint32_t value : values) {
            ++starts_[std::size_t{value} + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::size_t place = 0; place < values.size(); ++place) {
            places_[starts_[std::size_t{values[place]} + 1]++] = static_cast<std::uint32_t>(place);
        }
    }

    std::span<const std::uint32_t> operator[](std::size_t value) const {
        return std::span{places_}.subspan(starts_[value], starts_[value + 1] - starts_[value]);
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> places_;
};

} // namespace sinew::detail
