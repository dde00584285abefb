#include "cloth/solver.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace sinew::detail {
namespace {

/// Of a collider's radius. Cloth that lay no deeper needs no second look.
constexpr float deepShare = 0.02F;

/// orderedDot() of padded points, whose products take one instruction. Its bits are the same.
float dot(const Vector4& a, const Vector4& b) {
    const Vector4 product = a.cwiseProduct(b);
    return product.x() + product.y() + product.z();
}

Vector4 pointAlong(const Vector4& start, const Vector4& end, float share) {
    return start + share * (end - start);
}

/// The quotient, held between 0 and 1; 0 for 0 over 0.
float clampedShare(float part, float whole) {
    return part <= 0.0F ? 0.0F : (part >= whole ? 1.0F : part / whole);
}

// Springs wait for one another, so what counts is latency. Writing rest / length as rest / length^2 * length lets
// the division and the square root run side by side.
[[gnu::always_inline]] inline void solveSpring(const ClothLink& link, Vector4* points) {
    const Vector4 free = points[link.free];
    const Vector4 other = points[link.other];
    const Vector4 apart = other - free;
    const float lengthSquared = dot(apart, apart);
    if (lengthSquared > 0.0F) [[likely]] {
        const Vector4 together = apart * link.share;
        const Vector4 back = (together * link.restLength / lengthSquared) * std::sqrt(lengthSquared);
        // Storing a pin again would make every other spring on it wait for this one.
        if (link.share < 1.0F) {
            points[link.other] = (other - together) + back;
        }
        points[link.free] = (free + together) - back;
    }
}

class Capsule {
public:
    Capsule(const Segment& axis, float radius, const Segment& earlier)
        : start_(axis.start), along_(axis.end - axis.start), lengthSquared_(dot(along_, along_)), radius_(radius),
          low_(axis.start.cwiseMin(axis.end).array() - radius), high_(axis.start.cwiseMax(axis.end).array() + radius),
          earlier_(earlier) {}

    /// False if the box around two points misses the capsule's.
    [[nodiscard]] bool isNear(const Vector4& a, const Vector4& b) const {
        const Vector4 gap = (a.cwiseMin(b) - high_).cwiseMax(low_ - a.cwiseMax(b));
        return std::max({gap.x(), gap.y(), gap.z()}) < 0.0F;
    }

    [[nodiscard]] float nearestOnAxis(const Vector4& point) const {
        return clampedShare(dot(point - start_, along_), lengthSquared_);
    }

    /// How far along an edge its closest point to the axis lies (Ericson, Real-Time Collision Detection, 5.1.9).
    [[nodiscard]] float nearestOnEdge(const Vector4& a, const Vector4& b) const {
        const Vector4 edge = b - a;
        const Vector4 apart = start_ - a;
        const float edgeSquared = dot(edge, edge);
        const float alike = dot(edge, along_);
        const float ahead = dot(edge, apart);
        const float behind = dot(along_, apart);
        const float guess =
            clampedShare(ahead * lengthSquared_ - alike * behind, edgeSquared * lengthSquared_ - alike * alike);
        const float onAxis = clampedShare(alike * guess - behind, lengthSquared_);
        return clampedShare(alike * onAxis + ahead, edgeSquared);
    }

    /// The move that takes a point to the surface, if it is inside. `before` is where it was earlier.
    [[nodiscard]] std::optional<Vector4> depenetration(const Vector4& point, const Vector4& before) const {
        const float share = nearestOnAxis(point);
        const Vector4 offset = point - (start_ + share * along_);
        if (!(dot(offset, offset) < radius_ * radius_)) {
            return std::nullopt;
        }
        // A fast limb takes its axis past the cloth within one step; the nearest way out would then be through it.
        const Vector4 offsetBefore = before - pointAlong(earlier_.start, earlier_.end, share);
        Vector4 outwards = dot(offset, offsetBefore) <= 0.0F ? offsetBefore : offset;
        if (!(dot(outwards, outwards) > 1e-12F * radius_ * radius_)) {
            outwards = anyPerpendicular();
        }
        return Vector4{outwards * (radius_ / std::sqrt(dot(outwards, outwards))) - offset};
    }

private:
    [[nodiscard]] Vector4 anyPerpendicular() const {
        const Vector4 across{-along_.y(), along_.x(), 0.0F, 0.0F};
        return dot(across, across) > 0.0F ? across : Vector4::UnitX();
    }

    Vector4 start_;
    Vector4 along_;
    float lengthSquared_;
    float radius_;
    Vector4 low_;
    Vector4 high_;
    const Segment& earlier_; // the axis a moment ago
};

// Cloth is often coarser than a limb is thick, so a limb would pass between vertices that collided alone.
// `before` tells on which side it belongs. Gives the square of the longest push.
float pushOut(const ClothPiece& piece, const Capsule& capsule, std::span<Vector4> points,
              std::span<const Vector4> before) {
    float furthestSquared = 0.0F;
    const std::span<const float> weights = piece.weights;
    for (const auto& [first, second] : piece.submesh->clothEdges) {
        Vector4& a = points[first];
        Vector4& b = points[second];
        if (!capsule.isNear(a, b)) {
            continue;
        }
        const float share = capsule.nearestOnEdge(a, b);
        if (const auto move =
                capsule.depenetration(pointAlong(a, b, share), pointAlong(before[first], before[second], share))) {
            const float firstLever = weights[first] > 0.0F ? 1.0F - share : 0.0F;
            const float secondLever = weights[second] > 0.0F ? share : 0.0F;
            // The floor keeps a contact beside a pin from flinging the far end.
            const float leverage = std::max(firstLever * firstLever + secondLever * secondLever, 0.25F);
            a += *move * (firstLever / leverage);
            b += *move * (secondLever / leverage);
            furthestSquared = std::max(furthestSquared, dot(*move, *move));
        }
    }
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        if (weights[vertex] > 0.0F && capsule.isNear(points[vertex], points[vertex])) {
            if (const auto move = capsule.depenetration(points[vertex], before[vertex])) {
                points[vertex] += *move;
                furthestSquared = std::max(furthestSquared, dot(*move, *move));
            }
        }
    }
    return furthestSquared;
}

} // namespace

void transformFreePoints(const ClothPiece& piece, const Matrix3x4& motion, std::span<Vector4> points) {
    const std::array<Vector4, 4> columns{padded(motion.col(0)), padded(motion.col(1)), padded(motion.col(2)),
                                         padded(motion.col(3))};
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        if (piece.weights[vertex] > 0.0F) {
            const Vector4 point = points[vertex];
            points[vertex] = point.x() * columns[0] + point.y() * columns[1] + point.z() * columns[2] + columns[3];
        }
    }
}

void integrate(ClothPiece& piece, const StepForces& forces, float shareLeft) {
    const std::span<const float> weights = piece.weights;
    // The new points replace the oldest, and the arrays change places.
    std::swap(piece.points, piece.lastPoints);
    for (std::size_t vertex = 0; vertex < weights.size(); ++vertex) {
        Vector4& next = piece.points[vertex];
        if (weights[vertex] > 0.0F) {
            const Vector4& point = piece.lastPoints[vertex];
            next = point + (forces.velocityRetention * (point - next) +
                            (forces.gravity + forces.wind / weights[vertex]) * forces.secondsSquared);
        } else {
            next = stepBack(piece.posed[vertex], piece.lastPosed[vertex], shareLeft);
        }
    }
}

void relax(std::span<ClothPiece> pieces) {
    // Small cloth has too few independent springs to fill a CPU, so pieces go two at a time.
    std::span<const ClothLink> waiting;
    Vector4* waitingPoints = nullptr;
    for (ClothPiece& piece : pieces) {
        const std::span<const ClothLink> links = piece.running ? piece.links : std::span<const ClothLink>{};
        Vector4* points = piece.points.data();
        const std::size_t both = std::min(links.size(), waiting.size());
        for (std::size_t index = 0; index < both; ++index) {
            solveSpring(waiting[index], waitingPoints);
            solveSpring(links[index], points);
        }
        waitingPoints = links.size() > both ? points : waitingPoints;
        waiting = (links.size() > both ? links : waiting).subspan(both);
    }
    for (const ClothLink& link : waiting) {
        solveSpring(link, waitingPoints);
    }
}

void collide(ClothPiece& piece, std::span<const MovingCapsule> capsules, Moment moment, int rounds) {
    const bool shown = moment == Moment::Shown;
    bool deep = piece.running;
    for (int round = 0; round < rounds && std::exchange(deep, false); ++round) {
        for (const MovingCapsule& moving : capsules) {
            const Capsule capsule{shown ? moving.posed : moving.stepped, moving.radius,
                                  shown ? moving.stepped : moving.lastStepped};
            const float furthestSquared =
                pushOut(piece, capsule, shown ? piece.shown : piece.points, shown ? piece.points : piece.lastPoints);
            deep = deep || furthestSquared > deepShare * deepShare * moving.radius * moving.radius;
        }
    }
}

} // namespace sinew::detail
