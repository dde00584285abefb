#include "clip/codec.hpp"
#include <core/clip/cues.hpp>

#include "baked/archive.hpp"

#include <core/data/validate_common.hpp>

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
    return writer.take();
}

Result<void> viewCues(Cues& cues, Storage storage, float duration, UpAxis up, Allocator& allocator) {
    cues.up = up;
    if (storage.bytes.empty()) {
        return {};
    }
    Reader reader{storage.bytes};
    cues.visit(reader);
    SINEW_TRY(allocate(cues.markers, allocator, reader.count(12), "markers"));
    for (Marker& marker : cues.markers) {
        reader(marker.name, marker.time, marker.sync);
    }
    if (!reader.finished()) {
        return mismatchedSizes();
    }
    cues.storage = std::move(storage);
    return findSyncTimes(cues, duration, allocator);
}

void copyCues(const Cues& cues, AnimationData& clip) {
    clip.additive = cues.additive;
    for (const Marker& marker : cues.markers) {
        clip.markers.push_back({std::string{marker.name}, marker.time, marker.sync});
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
    if (keys.times.size() == 2 && keys.interpolation == Interpolation::Linear && keys.times[0] <= from &&
        to < keys.times[1]) {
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
