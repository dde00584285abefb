#include "keys.hpp"

namespace sinew {

Quaternion detail::interpolate(const Quaternion& from, const Quaternion& to, float share) {
    return normalised(from).slerp(share, normalised(to));
}

float evaluate(const Keys<float>& keys, float time) noexcept {
    return detail::evaluateKeys(detail::viewOf(keys), time);
}

Vector3 evaluate(const Keys<Vector3>& keys, float time) noexcept {
    return detail::evaluateKeys(detail::viewOf(keys), time);
}

Quaternion evaluate(const Keys<Quaternion>& keys, float time) noexcept {
    return detail::normalised(detail::evaluateKeys(detail::viewOf(keys), time));
}

} // namespace sinew
