#pragma once

#include "pipeline/lod/figure.hpp"

#include <optional>

namespace sinew::detail {

/// A hierarchy of boxes over some triangles of a figure, which can follow them from pose to pose.
class TriangleTree {
public:
    struct Hit {
        std::size_t triangle;
        Vector3 shares; // of its corners
        float distance;
    };

    /// It starts in the rest pose.
    TriangleTree(const Figure& figure, std::vector<Corners> triangles);

    [[nodiscard]] const std::vector<Corners>& triangles() const { return triangles_; }
    void setPose(std::size_t pose);

    /// The distance to the nearest triangle, but no less than `least` and no more than `most`. `hint` is a triangle to
    /// try first, and is given the nearest that was found.
    [[nodiscard]] float distanceTo(const Vector3& place, float least, float most, std::uint32_t& hint) const;
    /// The first triangle that a ray meets within `length`. The direction has unit length.
    [[nodiscard]] std::optional<Hit> cast(const Vector3& from, const Vector3& direction, float length) const;

private:
    static constexpr std::size_t leafSize = 4;

    /// Calls visit(triangle), until that gives false, in the leaves whose boxes, and those above, `enters` accepts.
    template <typename Enters, typename Visit>
    void walk(const Enters& enters, const Visit& visit) const;

    const Figure& figure_;
    std::vector<Corners> triangles_;
    Indices order_;             // of the triangles in the leaves
    std::vector<Bounds> boxes_; // node n has the children 2n and 2n + 1, and the second half are leaves
    std::size_t pose_ = 0;
};

} // namespace sinew::detail
