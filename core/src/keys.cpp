#include "keys.hpp"

namespace sinew {

Quaternion detail::normalised(const Quaternion& rotation) {
    const float length = std::sqrt(rotation.x() * rotation.x() + rotation.y() * rotation.y() +
                                   rotation.z() * rotation.z() + rotation.w() * rotation.w());
    if (!(length > 1e-15F) || !std::isfinite(length)) {
        return Quaternion::Identity();
    }
    return {rotation.w() / length, rotation.x() / length, rotation.y() / length, rotation.z() / length};
}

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
