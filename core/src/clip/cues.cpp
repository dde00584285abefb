#include "clip/codec.hpp"
#include <core/clip/cues.hpp>

#include "baked/archive.hpp"

#include <core/data/validate_common.hpp>

#include <tuple>
#include <utility>

namespace sinew::detail {
namespace {

double inDoubles(float number) {
    return number;
}

Eigen::Vector3d inDoubles(const Vector3& vector) {
    return vector.cast<double>();
}

/// In doubles, since a frame's motion is the small difference of two of these.
template <typename Precise, typename T>
Precise evaluateInDoubles(const KeysView<T>& keys, double time) {
    const auto next =
        static_cast<std::size_t>(std::upper_bound(keys.times.begin(), keys.times.end(), time) - keys.times.begin());
    if (next == 0 || next == keys.times.size() || keys.interpolation == Interpolation::Step) {
        return inDoubles(keys.value(next == 0 ? 0 : next - 1));
    }
    const double span = double{keys.times[next]} - keys.times[next - 1];
    const double s = (time - keys.times[next - 1]) / span;
    const Precise from = inDoubles(keys.value(next - 1));
    const Precise step = inDoubles(keys.value(next)) - from;
    if (keys.interpolation == Interpolation::Linear) {
        return from + s * step;
    }
    return from + (s * s * (3.0 - 2.0 * s)) * step +
           (span * s * (s - 1.0) * (s - 1.0)) * inDoubles(keys.values[3 * next - 1]) +
           (span * s * s * (s - 1.0)) * inDoubles(keys.values[3 * next]);
}

Result<void> findSyncTimes(Cues& cues, double duration, Allocator& allocator) {
    std::size_t count = 0;
    std::size_t anchor = 0;
    for (std::size_t index = 0; index < cues.markers.size(); ++index) {
        if (cues.markers[index].sync && (count++ == 0 || cues.markers[index].name < cues.markers[anchor].name)) {
            anchor = index;
        }
    }
    SINEW_TRY(allocate(cues.syncTimes, allocator, duration > 0.0 ? count : 0, "markers"));
    for (std::size_t index = anchor, found = 0; found < cues.syncTimes.size(); ++index) {
        if (const Marker& marker = cues.markers[index % cues.markers.size()]; marker.sync) {
            cues.syncTimes[found++] = marker.time + (index < cues.markers.size() ? 0.0 : duration);
        }
    }
    return {};
}

MarkerEdge closingOf(const Marker& marker, std::uint32_t index, float duration) {
    const double end = double{marker.time} + marker.duration;
    // 0.6 + 0.4 is over 1 in floats, and must not spill into the next loop.
    constexpr double rounding = 2.0 * std::numeric_limits<float>::epsilon();
    if (marker.time < duration && end <= duration * (1.0 + rounding)) {
        // However short it is, it closes after it opens.
        const float time = end >= duration * (1.0 - rounding) ? duration : static_cast<float>(end);
        return {std::max(time, std::nextafter(marker.time, duration)), index, true, false};
    }
    return {std::min(static_cast<float>(end - duration), marker.time), index, true, true};
}

Result<void> findEdges(Cues& cues, float duration, Allocator& allocator) {
    const auto lasts = [](const Marker& marker) { return marker.duration > 0.0F; };
    SINEW_TRY(
        allocate(cues.edges, allocator, cues.markers.size() + std::ranges::count_if(cues.markers, lasts), "markers"));
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < cues.markers.size(); ++index) {
        cues.edges[count++] = {cues.markers[index].time, index};
        if (lasts(cues.markers[index])) {
            cues.edges[count++] = closingOf(cues.markers[index], index, duration);
        }
    }
    std::sort(cues.edges.begin(), cues.edges.end(), [](const MarkerEdge& a, const MarkerEdge& b) {
        return std::tuple{a.time, !a.closes, a.marker} < std::tuple{b.time, !b.closes, b.marker};
    });
    return {};
}

/// Along the keys, within the clip.
double pathLength(const KeysView<Vector3>& keys, double duration) {
    const int pieces = keys.interpolation == Interpolation::CubicSpline ? 8 : 1;
    auto place = evaluateInDoubles<Eigen::Vector3d>(keys, 0.0);
    double length = 0.0;
    const auto moveTo = [&](const Eigen::Vector3d& next) { length += lengthOf(next - std::exchange(place, next)); };
    double from = 0.0;
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        if (keys.times[key] <= 0.0F) {
            continue;
        }
        const double to = std::min<double>(keys.times[key], duration);
        for (int piece = 1; piece < pieces && to > from; ++piece) {
            moveTo(evaluateInDoubles<Eigen::Vector3d>(keys, from + (to - from) * piece / pieces));
        }
        moveTo(keys.times[key] <= duration ? inDoubles(keys.value(key)) : evaluateInDoubles<Eigen::Vector3d>(keys, to));
        from = to;
    }
    return length;
}

double strideOf(const Cues& cues, double duration) {
    if (cues.rootTranslation.times.empty()) {
        return 0.0;
    }
    const double net = lengthOf(rootAt(cues, duration).translation - rootAt(cues, 0.0).translation);
    return 2.0 * net >= pathLength(cues.rootTranslation, duration) ? net : 0.0;
}

} // namespace

std::vector<std::byte> writeCues(const AnimationData& clip) {
    if (!clip.additive && clip.markers.empty() && clip.rootMotion.empty()) {
        return {};
    }
    std::vector<MarkerData> markers = clip.markers;
    std::stable_sort(markers.begin(), markers.end(),
                     [](const MarkerData& a, const MarkerData& b) { return a.time < b.time; });
    Writer writer;
    CuesLayout{clip.additive, clip.rootMotion.bone, viewOf(clip.rootMotion.translation), viewOf(clip.rootMotion.yaw)}
        .visit(writer);
    writer(static_cast<std::uint32_t>(markers.size()));
    for (const MarkerData& marker : markers) {
        writer(std::string_view{marker.name}, marker.time, marker.sync);
    }
    if (std::ranges::any_of(
            markers, [](const MarkerData& marker) { return marker.duration > 0.0F || !marker.payload.empty(); })) {
        for (const MarkerData& marker : markers) {
            writer(marker.duration, std::string_view{marker.payload});
        }
    }
    return writer.take();
}

Result<void> viewCues(Cues& cues, StoredPart stored, UpAxis up, Allocator& allocator) {
    cues.up = up;
    if (stored.storage.bytes.empty()) {
        return {};
    }
    Reader reader{stored.storage.bytes};
    cues.visit(reader);
    SINEW_TRY(allocate(cues.markers, allocator, reader.count(12), "markers"));
    for (Marker& marker : cues.markers) {
        reader(marker.name, marker.time, marker.sync);
    }
    if (stored.revision >= 2 && !reader.finished()) {
        for (Marker& marker : cues.markers) {
            reader(marker.duration, marker.payload);
        }
    }
    if (!reader.finished()) {
        return mismatchedSizes();
    }
    cues.storage = std::move(stored.storage);
    return {};
}

Result<void> indexCues(Cues& cues, float duration, Allocator& allocator) {
    cues.stride = strideOf(cues, duration);
    SINEW_TRY(findEdges(cues, duration, allocator));
    return findSyncTimes(cues, duration, allocator);
}

void copyCues(const Cues& cues, AnimationData& clip) {
    clip.additive = cues.additive;
    for (const Marker& marker : cues.markers) {
        clip.markers.push_back(
            {std::string{marker.name}, marker.time, marker.sync, marker.duration, std::string{marker.payload}});
    }
    clip.rootMotion = {ownedKeys(cues.rootTranslation), ownedKeys(cues.rootYaw), cues.rootBone};
}

Travel rootAt(const Cues& cues, double time) noexcept {
    Travel place;
    if (!cues.rootTranslation.times.empty()) {
        place.translation = evaluateInDoubles<Eigen::Vector3d>(cues.rootTranslation, time);
    }
    if (!cues.rootYaw.times.empty()) {
        place.yaw = evaluateInDoubles<double>(cues.rootYaw, time);
    }
    return place;
}

Eigen::Vector3d straightTravel(const Cues& cues, double from, double to) noexcept {
    const KeysView<Vector3>& keys = cues.rootTranslation;
    if (keys.times.size() == 2 && keys.interpolation == Interpolation::Linear && keys.times[0] <= std::min(from, to) &&
        std::max(from, to) < keys.times[1]) {
        return (keys.values[1].cast<double>() - keys.values[0].cast<double>()) *
               ((to - from) / (double{keys.times[1]} - keys.times[0]));
    }
    return rootAt(cues, to).translation - rootAt(cues, from).translation;
}

Travel rootTravel(const Cues& cues, double duration, double from, double to) noexcept {
    if (!(duration > 0.0) || !std::isfinite(from) || !std::isfinite(to) || from == to) {
        return {};
    }
    const auto loopOf = [&](double time) { return std::clamp(std::floor(time / duration), -1e30, 1e30); };
    const auto placeAt = [&](double time, double loop) {
        return rootAt(cues, std::clamp(time - loop * duration, 0.0, duration));
    };
    const auto between = [&](const Travel& start, const Travel& end) {
        return Travel{rotateByYaw(end.translation - start.translation, -start.yaw, cues.up), end.yaw - start.yaw};
    };
    const double firstLoop = loopOf(from);
    const double lastLoop = loopOf(to);
    const Travel start = placeAt(from, firstLoop);
    const Travel end = placeAt(to, lastLoop);
    if (firstLoop == lastLoop) {
        return between(start, end);
    }
    const Travel origin = rootAt(cues, 0.0);
    const Travel loops = repeated(between(origin, rootAt(cues, duration)), lastLoop - firstLoop, cues.up);
    return chain(chain(between(start, origin), loops, cues.up), between(origin, end), cues.up);
}

} // namespace sinew::detail
