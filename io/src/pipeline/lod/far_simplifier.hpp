#pragma once

#include "pipeline/lod/face_meter.hpp"

#include <queue>

namespace sinew::detail {

/// Simplifies a whole figure at once, by moving one point at a time onto a neighbour, across seams and between parts.
/// It takes first what changes the least area of a picture: of the silhouette, or of a wrong colour. A loose piece
/// shrinks until it is gone.
class FarSimplifier {
public:
    /// `lists` has the triangles to start from, by part. A part with none stays as it is, and holds on to the points
    /// that it shares. No sample of the surface is left further than `reach` from it.
    FarSimplifier(const Figure& figure, const Appearance& appearance, const std::vector<Indices>& lists, float reach);

    [[nodiscard]] std::size_t triangleCount() const { return triangleCount_; }
    /// Goes on until there are that many triangles or fewer, or no point can move.
    void reduceTo(std::size_t triangles);
    /// Improves the triangles by moving points back to places that they left, flipping edges and changing vertices.
    void refine();
    /// Ends a level. From now on, only the vertices that are in use may be used, and a part's points move only if it
    /// loses a face. So a part that has as many faces as now still has its borders, and may keep its list.
    void keepVertices();

    /// By part.
    [[nodiscard]] std::vector<Indices> lists() const;
    /// By part, what a distance between surfaces leaves out: how far morphs go wrong, and the radius of a spot as large
    /// as the most wrong colour that one triangle shows.
    [[nodiscard]] std::vector<float> surfaceErrors() const;
    /// Of any sample from the surface.
    [[nodiscard]] float worstDistance() const;
    /// The share of the surface that has a wrong colour.
    [[nodiscard]] float wrongColorShare() const;

private:
    using PartVertex = std::pair<std::uint32_t, std::uint32_t>;

    /// Faces that are to change, and what they become. Those beyond the last of `after` are removed.
    struct Edit {
        Indices faces;
        std::vector<Face> after;
        float cost = 0.0F; // so far
    };
    struct Candidate {
        float cost;
        std::uint32_t point;
        bool operator<(const Candidate& other) const {
            return cost != other.cost ? cost > other.cost : point > other.point;
        }
    };
    struct Point {
        Indices faces;
        std::vector<PartVertex> vertices; // sorted
        Indices absorbed;                 // since keepVertices()
        float cost = 0.0F;                // of its entry in the queue
        std::uint32_t target = 0;
        bool locked = false;
        bool stale = true;
    };

    [[nodiscard]] bool canMove(std::uint32_t point) const;
    [[nodiscard]] Indices neighboursOf(std::uint32_t point) const;
    [[nodiscard]] std::span<const PartVertex> verticesAt(std::uint32_t point, std::uint32_t part) const;
    [[nodiscard]] bool chooseVertex(Face& face, std::size_t corner, std::uint32_t point) const;
    [[nodiscard]] bool planMove(std::uint32_t from, std::uint32_t to, Edit& edit) const;
    [[nodiscard]] bool shrinksEveryPart(std::span<const Face> moved, std::span<const std::uint32_t> gone) const;
    [[nodiscard]] bool planFlip(std::uint32_t face, std::size_t corner, Edit& edit) const;
    [[nodiscard]] float costOf(const Edit& edit, float limit);
    void detach(std::uint32_t face);
    void apply(const Edit& edit);
    void rate(std::uint32_t point);
    void enqueue(std::uint32_t point, float cost);
    void move(std::uint32_t from, std::uint32_t to);
    void improvePoint(std::uint32_t point);
    void improveCorner(std::uint32_t face, std::size_t corner);

    const Figure& figure_;
    const Appearance& appearance_;
    float reach_;
    std::vector<Face> faces_;
    std::vector<std::vector<Sample>> samples_; // by face
    std::vector<bool> removed_;                // likewise
    std::vector<Misfit> flaws_;                // likewise
    FaceMeter meter_;
    std::vector<bool> shrunk_; // by part: whether it has lost a face since keepVertices()
    std::vector<Point> points_;
    std::priority_queue<Candidate> queue_;
    std::size_t triangleCount_ = 0;
    float highestCost_ = 0.0F; // of any move so far
    Edit edit_;
};

} // namespace sinew::detail
