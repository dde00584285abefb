#include "bake/surface/morph_offsets.hpp"

#include <algorithm>

namespace sinew::detail {

Vector3d offsetThrough(const Vector3d& rest, const Vector3d& halfway, const Vector3d& full) {
    // The direction halfway is rest + length * full, so the length is the ratio of halfway's parts along the two.
    const double cosine = orderedDot(rest, full);
    const double alongRest = orderedDot(halfway, rest) - cosine * orderedDot(halfway, full);
    const double alongFull = orderedDot(halfway, full) - cosine * orderedDot(halfway, rest);
    if (rest == Vector3d::Zero() || cosine * cosine > 1.0 - 1e-10 || std::max(alongRest, alongFull) <= 0.0) {
        return full - rest;
    }
    // A small rotation gains little from a length other than 1, and morphs that each shorten a normal could together
    // reverse it. So the bounds close in as the rotation shrinks.
    const double slack = 1.0 + lengthOf(full - rest);
    const double longest = slack * slack * slack;
    const double length = alongRest > 0.0 ? alongFull / alongRest : longest;
    return std::clamp(length, 1.0 / (slack * slack), longest) * full - rest;
}

void DirectionOffsets::add(std::uint32_t vertex, const Vector3d& offset) {
    if (offset.cwiseAbs().maxCoeff() > 2e-6) {
        offsets_.emplace_back(vertex, offset.cast<float>());
    }
}

MorphTargetData DirectionOffsets::mergedInto(const MorphTargetData& target, OffsetList list) && {
    std::sort(offsets_.begin(), offsets_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    MorphTargetData merged{.morph = target.morph};
    const auto append = [&](std::uint32_t vertex, std::optional<std::size_t> entry, const Vector3& own) {
        merged.vertices.push_back(vertex);
        for (const OffsetList each : allOffsetLists) {
            if (each == list) {
                (merged.*each).push_back(own);
            } else if (!(target.*each).empty()) {
                (merged.*each).push_back(entry ? (target.*each)[*entry] : Vector3::Zero());
            }
        }
    };
    auto next = offsets_.begin();
    for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
        const std::uint32_t vertex = target.vertices[entry];
        for (; next != offsets_.end() && next->first < vertex; ++next) {
            append(next->first, std::nullopt, next->second);
        }
        if (next != offsets_.end() && next->first == vertex) {
            append(vertex, entry, (next++)->second);
        } else if (changesVertex(target, entry)) {
            append(vertex, entry, Vector3::Zero());
        }
    }
    for (; next != offsets_.end(); ++next) {
        append(next->first, std::nullopt, next->second);
    }
    return merged;
}

bool IndexSet::insert(std::uint32_t index) {
    if (held_[index]) {
        return false;
    }
    items_.push_back(index);
    held_[index] = true;
    return true;
}

void IndexSet::clear() {
    for (const std::uint32_t index : items_) {
        held_[index] = false;
    }
    items_.clear();
}

Triangle3d restTriangle(const SubmeshData& data, std::span<const std::uint32_t> indices, std::size_t triangle) {
    const auto at = [&](std::size_t corner) -> Vector3d {
        return data.positions[indices[3 * triangle + corner]].cast<double>();
    };
    return {at(0), at(1), at(2)};
}

MorphedSurface::MorphedSurface(const SubmeshData& data, ByteBudget budget)
    : data_(data), budget_(budget), cornersAt_(data.indices, data.positions.size()), entries_(data.positions.size()),
      triangles_(data.indices.size() / 3) {}

Result<void> MorphedSurface::select(const MorphTargetData& target) {
    target_ = &target;
    triangles_.clear();
    for (std::uint32_t entry = 0; entry < target.vertices.size(); ++entry) {
        entries_[target.vertices[entry]] = entry;
        if (changesVertex(target, entry)) {
            for (const std::uint32_t corner : cornersAt_[target.vertices[entry]]) {
                triangles_.insert(corner / 3);
            }
        }
    }
    // A surface has at most two triangles for each vertex.
    return budget_.spend(triangles().size() * bytesPerOffset / 3);
}

Vector3d MorphedSurface::offset(OffsetList list, std::uint32_t vertex) const {
    const std::uint32_t entry = entries_[vertex];
    const bool listed = entry < target_->vertices.size() && target_->vertices[entry] == vertex;
    return listed ? Vector3d{offsetAt(*target_, list, entry).cast<double>()} : Vector3d::Zero();
}

Triangle3d MorphedSurface::corners(std::size_t triangle, double weight) const {
    Triangle3d places = restTriangle(data_, data_.indices, triangle);
    for (std::size_t corner = 0; corner < 3; ++corner) {
        places[corner] += weight * offset(&MorphTargetData::positions, data_.indices[3 * triangle + corner]);
    }
    return places;
}

Vector3d MorphedSurface::normal(std::uint32_t vertex, double weight) const {
    return unitOrZero(data_.normals[vertex].cast<double>() + weight * offset(&MorphTargetData::normals, vertex));
}

} // namespace sinew::detail
