#include "pipeline/lod/far_simplifier.hpp"

#include <core/math/ordered_math.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace sinew::detail {
namespace {

constexpr float impossible = std::numeric_limits<float>::infinity();
/// A point with more faces waits until its neighbours have gone. The tip of a cone would otherwise take cubic time.
constexpr std::size_t mostFaces = 32;
/// Of a change that saves no triangle. Less is rounding.
constexpr float leastGain = 1e-8F;

std::size_t cornerOf(const Face& face, std::uint32_t point) {
    return static_cast<std::size_t>(std::ranges::find(face.points, point) - face.points.begin());
}

bool coincide(const Face& one, const Face& other) {
    const std::size_t first = cornerOf(other, one.points[0]);
    return first < 3 && one.part == other.part && one.points[1] == other.points[(first + 1) % 3] &&
           one.points[2] == other.points[(first + 2) % 3];
}

/// Without those that have two corners at one point.
std::vector<Face> facesOf(const Figure& figure, const std::vector<Indices>& lists) {
    std::vector<Face> faces;
    for (std::uint32_t part = 0; part < lists.size(); ++part) {
        const Indices& pointOf = figure.parts[part].points;
        for (std::size_t first = 0; first < lists[part].size(); first += 3) {
            const Corners vertices{lists[part][first], lists[part][first + 1], lists[part][first + 2]};
            const Corners points{pointOf[vertices[0]], pointOf[vertices[1]], pointOf[vertices[2]]};
            if (points[0] != points[1] && points[1] != points[2] && points[2] != points[0]) {
                faces.push_back({points, vertices, part});
            }
        }
    }
    return faces;
}

} // namespace

FarSimplifier::FarSimplifier(const Figure& figure, const Appearance& appearance, const std::vector<Indices>& lists,
                             float reach)
    : figure_(figure), appearance_(appearance), reach_(reach), faces_(facesOf(figure, lists)),
      meter_(figure, appearance, faces_, reach), points_(figure.pointCount()), triangleCount_(faces_.size()) {
    for (std::uint32_t face = 0; face < faces_.size(); ++face) {
        for (const std::uint32_t point : faces_[face].points) {
            points_[point].faces.push_back(face);
        }
    }
    for (std::size_t part = 0; part < lists.size(); ++part) {
        for (const std::uint32_t point : figure.parts[part].points) {
            points_[point].locked = points_[point].locked || lists[part].empty();
        }
    }
    removed_.resize(faces_.size());
    for (const Face& face : faces_) {
        flaws_.push_back(meter_.flawsOf(face));
    }
    samples_ = sampleSurface(figure, appearance, faces_);
    keepVertices();
}

void FarSimplifier::keepVertices() {
    queue_ = {};
    shrunk_.assign(figure_.parts.size(), false);
    for (std::uint32_t index = 0; index < points_.size(); ++index) {
        Point& point = points_[index];
        point.absorbed.clear();
        point.vertices.clear();
        for (const std::uint32_t face : point.faces) {
            point.vertices.emplace_back(faces_[face].part, faces_[face].vertices[cornerOf(faces_[face], index)]);
        }
        std::ranges::sort(point.vertices);
        point.vertices.erase(std::unique(point.vertices.begin(), point.vertices.end()), point.vertices.end());
        point.stale = true;
        if (!point.faces.empty()) {
            enqueue(index, -impossible);
        }
    }
}

bool FarSimplifier::canMove(std::uint32_t point) const {
    const Point& own = points_[point];
    return !own.locked && !own.faces.empty() && own.faces.size() <= mostFaces;
}

Indices FarSimplifier::neighboursOf(std::uint32_t point) const {
    Indices found;
    for (const std::uint32_t face : points_[point].faces) {
        std::ranges::remove_copy(faces_[face].points, std::back_inserter(found), point);
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::span<const FarSimplifier::PartVertex> FarSimplifier::verticesAt(std::uint32_t point, std::uint32_t part) const {
    const std::vector<PartVertex>& all = points_[point].vertices;
    const auto first = std::lower_bound(all.begin(), all.end(), PartVertex{part, 0});
    const auto end = std::lower_bound(first, all.end(), PartVertex{part + 1, 0});
    return {first, std::min(static_cast<std::size_t>(end - first), mostFaces)};
}

/// Moves a corner to the vertex at `point` that suits it best. Fails if its part has none there, so that parts never
/// come apart.
bool FarSimplifier::chooseVertex(Face& face, std::size_t corner, std::uint32_t point) const {
    const std::span<const PartVertex> own = verticesAt(point, face.part);
    if (own.empty()) {
        return false;
    }
    const std::uint32_t before = std::exchange(face.vertices[corner], own.front().second);
    face.points[corner] = point;
    if (own.size() > 1) {
        const auto [a, b, c] = face.vertices;
        const Vector3 facing = stableUnitOrZero(facingOf(*figure_.parts[face.part].submesh, a, b, c));
        float least = impossible;
        for (const auto& [part, vertex] : own) {
            if (const float mismatch = appearance_.mismatch(part, before, vertex, facing); mismatch < least) {
                least = mismatch;
                face.vertices[corner] = vertex;
            }
        }
    }
    return true;
}

/// A level's list must be shorter than the one before, so a part that lost nothing would stay behind its neighbours.
bool FarSimplifier::shrinksEveryPart(std::span<const Face> moved, std::span<const std::uint32_t> gone) const {
    return std::ranges::all_of(moved, [&](const Face& face) {
        return shrunk_[face.part] ||
               std::ranges::any_of(gone, [&](std::uint32_t index) { return faces_[index].part == face.part; });
    });
}

bool FarSimplifier::planMove(std::uint32_t from, std::uint32_t to, Edit& edit) const {
    edit.faces.clear();
    edit.after.clear();
    edit.cost = 0.0F;
    const std::span<const std::uint32_t> there =
        std::span{points_[to].faces}.first(std::min(points_[to].faces.size(), mostFaces));
    std::array<std::uint32_t, mostFaces> gone{};
    std::size_t goneCount = 0;
    for (const std::uint32_t index : points_[from].faces) {
        Face face = faces_[index];
        const bool shrinks = cornerOf(face, to) < 3;
        if (!shrinks && !chooseVertex(face, cornerOf(face, from), to)) {
            return false;
        }
        if (shrinks || std::ranges::any_of(there, [&](std::uint32_t other) { return coincide(face, faces_[other]); })) {
            gone[goneCount++] = index;
            continue;
        }
        edit.cost += meter_.foldOf(faces_[index], face);
        edit.faces.push_back(index);
        edit.after.push_back(face);
    }
    if (!shrinksEveryPart(edit.after, std::span{gone}.first(goneCount))) {
        return false;
    }
    // With so few left, the samples need the faces beyond to go to.
    if (edit.after.size() < 3) {
        for (const std::uint32_t index : there) {
            if (cornerOf(faces_[index], from) == 3) {
                edit.faces.push_back(index);
                edit.after.push_back(faces_[index]);
            }
        }
    }
    edit.faces.insert(edit.faces.end(), gone.begin(), gone.begin() + static_cast<std::ptrdiff_t>(goneCount));
    return true;
}

/// Turns the edge that starts at that corner into the other diagonal of its two faces.
bool FarSimplifier::planFlip(std::uint32_t face, std::size_t corner, Edit& edit) const {
    const Face& one = faces_[face];
    const std::uint32_t start = one.points[corner];
    const std::uint32_t end = one.points[(corner + 1) % 3];
    const std::uint32_t tip = one.points[(corner + 2) % 3];
    if (start > end || points_[start].faces.size() > mostFaces || points_[tip].faces.size() > mostFaces) {
        return false;
    }
    edit = {{face}};
    std::ranges::copy_if(points_[start].faces, std::back_inserter(edit.faces),
                         [&](std::uint32_t index) { return index != face && cornerOf(faces_[index], end) < 3; });
    if (edit.faces.size() != 2) {
        return false;
    }
    const Face& other = faces_[edit.faces[1]];
    const std::size_t otherStart = cornerOf(other, start);
    const std::uint32_t otherTip = other.points[(otherStart + 1) % 3];
    edit.after = {one, other};
    if (other.part != one.part || otherTip == end || otherTip == tip ||
        std::ranges::binary_search(neighboursOf(tip), otherTip) ||
        !chooseVertex(edit.after[0], (corner + 1) % 3, otherTip) || !chooseVertex(edit.after[1], otherStart, tip)) {
        return false;
    }
    const auto facing = [&](const Face& own) { return facingOf(figure_.placesOf(own.points, 0)); };
    const Vector3 before = facing(one) + facing(other);
    return facing(edit.after[0]).dot(before) > 0.0F && facing(edit.after[1]).dot(before) > 0.0F;
}

/// How much the energy rises, or `impossible` once that is known to be `limit` or more. The worst distance counts too,
/// since that decides from how far away a level may be shown.
float FarSimplifier::costOf(const Edit& edit, float limit) {
    constexpr float worstWeight = 8.0F;
    float cost = edit.cost;
    float worst = 0.0F;
    const auto add = [&](const Misfit& misfit, float sign) {
        cost += sign * misfit.energy;
        worst = std::max(worst, misfit.distance);
        return worst <= reach_ && cost + worstWeight * worst * worst < limit;
    };
    for (const std::uint32_t face : edit.faces) {
        add(flaws_[face], -1.0F);
        std::ranges::for_each(samples_[face], [&](const Sample& sample) { add(sample.misfit, -1.0F); });
    }
    // Where the surface is far off already, it is slower to lose more.
    cost -= (edit.after.size() < edit.faces.size() ? 0.5F : 1.0F) * worstWeight * worst * worst;
    worst = 0.0F;
    for (std::size_t index = 0; index < edit.faces.size(); ++index) {
        for (const Sample& sample : samples_[edit.faces[index]]) {
            if (!add(meter_.fit(sample, edit.after, index, faces_[edit.faces.back()]).second, 1.0F)) {
                return impossible;
            }
        }
    }
    const bool fits =
        std::ranges::all_of(edit.after, [&](const Face& face) { return add(meter_.flawsOf(face), 1.0F); });
    return fits ? cost + worstWeight * worst * worst : impossible;
}

void FarSimplifier::detach(std::uint32_t face) {
    for (const std::uint32_t point : faces_[face].points) {
        std::erase(points_[point].faces, face);
        points_[point].stale = true;
        // Its move may have become cheaper, so it gets another look before long.
        if (points_[point].cost > 2.0F * highestCost_) {
            enqueue(point, 2.0F * highestCost_);
        }
    }
}

void FarSimplifier::apply(const Edit& edit) {
    std::vector<std::vector<Sample>> moved(edit.after.size() + 1); // the last has those that are lost
    for (std::size_t index = 0; index < edit.faces.size(); ++index) {
        for (const Sample& sample : samples_[edit.faces[index]]) {
            const auto [found, misfit] = meter_.fit(sample, edit.after, index, faces_[edit.faces.back()]);
            moved[found].emplace_back(sample).misfit = misfit;
        }
    }
    for (std::size_t index = 0; index < edit.faces.size(); ++index) {
        const std::uint32_t face = edit.faces[index];
        samples_[face] = index < edit.after.size() ? std::move(moved[index]) : std::vector<Sample>{};
        detach(face);
        if (index >= edit.after.size()) {
            removed_[face] = true;
            shrunk_[faces_[face].part] = true;
            --triangleCount_;
            continue;
        }
        faces_[face] = edit.after[index];
        flaws_[face] = meter_.flawsOf(faces_[face]);
        for (const std::uint32_t point : faces_[face].points) {
            points_[point].faces.push_back(face);
            points_[point].stale = true;
        }
    }
}

void FarSimplifier::enqueue(std::uint32_t point, float cost) {
    points_[point].cost = cost;
    if (cost < impossible) {
        queue_.push({cost, point});
    }
}

void FarSimplifier::rate(std::uint32_t point) {
    Point& own = points_[point];
    float least = impossible;
    if (canMove(point)) {
        for (const std::uint32_t other : neighboursOf(point)) {
            if (!planMove(point, other, edit_)) {
                continue;
            }
            // On a plane, where all moves are free, short ones keep the faces even.
            edit_.cost += 1e-3F * (figure_.poses[0][point] - figure_.poses[0][other]).squaredNorm();
            const auto saved = static_cast<float>(edit_.faces.size() - edit_.after.size());
            if (const float cost = costOf(edit_, least * saved) / saved; cost < least) {
                least = cost;
                own.target = other;
            }
        }
    }
    own.stale = false;
    enqueue(point, least);
}

void FarSimplifier::move(std::uint32_t from, std::uint32_t to) {
    if (planMove(from, to, edit_)) {
        apply(edit_);
        Indices& absorbed = points_[to].absorbed;
        std::erase(points_[from].absorbed, to);
        absorbed.push_back(from);
        absorbed.insert(absorbed.end(), points_[from].absorbed.begin(), points_[from].absorbed.end());
        absorbed.resize(std::min(absorbed.size(), mostFaces));
        points_[from].absorbed.clear();
    }
}

void FarSimplifier::reduceTo(std::size_t triangles) {
    while (triangleCount_ > triangles && !queue_.empty()) {
        const auto [cost, point] = queue_.top();
        queue_.pop();
        if (cost != points_[point].cost || points_[point].faces.empty()) {
            continue;
        }
        if (points_[point].stale) {
            rate(point);
        } else {
            highestCost_ = std::max(highestCost_, cost);
            move(point, points_[point].target);
        }
    }
}

void FarSimplifier::improvePoint(std::uint32_t point) {
    float least = -leastGain;
    std::uint32_t best = point;
    for (const std::uint32_t other : points_[point].absorbed) {
        if (points_[other].faces.empty() && planMove(point, other, edit_)) {
            if (const float cost = costOf(edit_, least); cost < least) {
                least = cost;
                best = other;
            }
        }
    }
    if (best != point) {
        move(point, best);
        enqueue(best, -impossible);
    }
}

void FarSimplifier::improveCorner(std::uint32_t face, std::size_t corner) {
    const auto applyIfBetter = [&] {
        if (costOf(edit_, -leastGain) < -leastGain) {
            apply(edit_);
        }
    };
    if (planFlip(face, corner, edit_)) {
        applyIfBetter();
    }
    for (const auto& [part, vertex] : verticesAt(faces_[face].points[corner], faces_[face].part)) {
        if (vertex != faces_[face].vertices[corner]) {
            edit_.faces = {face};
            edit_.after = {faces_[face]};
            edit_.after.front().vertices[corner] = vertex;
            edit_.cost = 0.0F;
            applyIfBetter();
        }
    }
}

void FarSimplifier::refine() {
    for (std::uint32_t point = 0; point < points_.size(); ++point) {
        if (canMove(point)) {
            improvePoint(point);
        }
    }
    for (std::uint32_t face = 0; face < faces_.size(); ++face) {
        for (std::size_t corner = 0; corner < 3 && !removed_[face]; ++corner) {
            improveCorner(face, corner);
        }
    }
}

std::vector<Indices> FarSimplifier::lists() const {
    std::vector<Indices> lists(figure_.parts.size());
    for (std::size_t index = 0; index < faces_.size(); ++index) {
        if (const Face& face = faces_[index]; !removed_[index]) {
            lists[face.part].insert(lists[face.part].end(), face.vertices.begin(), face.vertices.end());
        }
    }
    return lists;
}

float FarSimplifier::wrongColorShare() const {
    float all = 0.0F;
    float wrong = 0.0F;
    for (const std::vector<Sample>& own : samples_) {
        for (const Sample& sample : own) {
            all += sample.area;
            wrong += sample.area * sample.misfit.colorError;
        }
    }
    return all > 0.0F ? wrong / all : 0.0F;
}

float FarSimplifier::worstDistance() const {
    float worst = 0.0F;
    for (const std::vector<Sample>& own : samples_) {
        std::ranges::for_each(own, [&](const Sample& sample) { worst = std::max(worst, sample.misfit.distance); });
    }
    return worst;
}

std::vector<float> FarSimplifier::surfaceErrors() const {
    std::vector<float> errors(figure_.parts.size());
    for (std::size_t face = 0; face < faces_.size(); ++face) {
        float& error = errors[faces_[face].part];
        float area = 0.0F;
        for (const Sample& sample : samples_[face]) {
            area += sample.area * sample.misfit.colorError;
            error = std::max(error, sample.vertex ? sample.misfit.distance : 0.0F);
        }
        error = std::max(error, std::sqrt(area / std::numbers::pi_v<float>));
    }
    return errors;
}

} // namespace sinew::detail
