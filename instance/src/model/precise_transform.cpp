#include <sinew/instance/precise_transform.hpp>

#include <core/base/state_stream.hpp>
#include <core/math/rotations.hpp>

namespace sinew {

using namespace detail;

namespace {

bool isPlacement(const Transform& transform) {
    return isUsable(transform) && (transform.scale.array() != 0.0F).all();
}

void splitIntoFloats(double number, float& rounded, float& remainder) {
    rounded = static_cast<float>(number);
    remainder = static_cast<float>(number - rounded);
}

template <typename Numbers>
bool isRemainderOf(const Numbers& remainder, const Numbers& rounded) {
    return (remainder.array().abs() <= std::numeric_limits<float>::epsilon() * rounded.array().abs()).all();
}

} // namespace

Result<void> PreciseTransform::set(const Transform& transform) {
    if (!isPlacement(transform)) {
        return badArgument("the placement must be finite, with a rotation and no scale of 0");
    }
    for (int axis = 0; axis < 3; ++axis) {
        const bool stays = transform.translation[axis] == rounded_.translation[axis];
        translationRemainder_[axis] = stays ? translationRemainder_[axis] : 0.0F;
    }
    if (transform.rotation.coeffs() != rounded_.rotation.coeffs()) {
        rounded_.rotation = normalised(transform.rotation);
        rotationRemainder_.setZero();
    }
    rounded_.translation = transform.translation;
    rounded_.scale = transform.scale;
    return {};
}

void PreciseTransform::move(const RootMotion& motion, UpAxis up) noexcept {
    if (!isZero(motion.translation)) {
        translate(rotate(rounded_.rotation, rounded_.scale.cwiseProduct(motion.translation)));
    }
    if (motion.yaw != 0.0F && std::isfinite(motion.yaw)) {
        // A mirror turns the other way.
        const bool mirrored = (rounded_.scale.x() < 0.0F) != (rounded_.scale[up == UpAxis::Y ? 2 : 1] < 0.0F);
        turn(mirrored ? -motion.yaw : motion.yaw, up);
    }
}

void PreciseTransform::translate(const Vector3& step) noexcept {
    const Vector3d sum = translation() + step.cast<double>();
    if ((sum.array().abs() <= double{largestNumber}).all()) {
        for (int axis = 0; axis < 3; ++axis) {
            splitIntoFloats(sum[axis], rounded_.translation[axis], translationRemainder_[axis]);
        }
    }
}

void PreciseTransform::turn(double yaw, UpAxis up) noexcept {
    std::array<double, 4> q{}; // x, y, z, w
    for (int part = 0; part < 4; ++part) {
        q[part] = double{rounded_.rotation.coeffs()[part]} + rotationRemainder_[part];
    }
    const auto [sine, cosine] = sineCosine(yaw / 2.0);
    const int axis = up == UpAxis::Y ? 1 : 2;
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    std::array<double, 4> turned{};
    turned[axis] = cosine * q[axis] + sine * q[3];
    turned[next] = cosine * q[next] + sine * q[last];
    turned[last] = cosine * q[last] - sine * q[next];
    turned[3] = cosine * q[3] - sine * q[axis];
    // The length is within 1e-6 of 1, so one step of Newton's method makes it 1.
    const double factor =
        1.5 - 0.5 * (turned[0] * turned[0] + turned[1] * turned[1] + turned[2] * turned[2] + turned[3] * turned[3]);
    for (int part = 0; part < 4; ++part) {
        splitIntoFloats(factor * turned[part], rounded_.rotation.coeffs()[part], rotationRemainder_[part]);
    }
}

void PreciseTransform::save(StateWriter& out) const noexcept {
    out(rounded_, translationRemainder_, rotationRemainder_);
}

Result<void> PreciseTransform::restore(StateReader& in) {
    PreciseTransform read;
    in(read.rounded_, read.translationRemainder_, read.rotationRemainder_);
    const Quaternion& rotation = read.rounded_.rotation;
    SINEW_TRY(require(isPlacement(read.rounded_) && std::abs(orderedDot(rotation, rotation) - 1.0F) < 1e-5F &&
                          isRemainderOf(read.translationRemainder_, read.rounded_.translation) &&
                          isRemainderOf<Vector4>(read.rotationRemainder_, rotation.coeffs()),
                      "the placement"));
    if (in.commits()) {
        *this = read;
    }
    return {};
}

} // namespace sinew
