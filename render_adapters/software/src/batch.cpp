#include "batch.hpp"

#include "arena.hpp"

#include <core/base/memory.hpp>

namespace sinew::software {
namespace {

constexpr std::int32_t tileRows = 8;
/// Enough that workers seldom wait for each other, and little enough to stay in their caches.
constexpr std::size_t bytesPerWorker = std::size_t{1} << 20;

struct JobArrays {
    JobArrays(Arena& arena, const Geometry& geometry, const fixed::Job& shared)
        : job(arena.take<fixed::Job>(1)),
          bones(arena.take<fixed::Bone>(std::max<std::size_t>(geometry.slots.size(), 1))),
          morphs(arena.take<fixed::ActiveMorph>(geometry.morphExtents.size())),
          vertices(arena.take<fixed::Vertex>(geometry.mesh.positions.size())),
          varyings(arena.take<fixed::Varyings>(geometry.mesh.positions.size() * (shared.lightsBackFaces() ? 2 : 1))),
          candidates(arena.take<fixed::Candidate>(shared.indices.size() / shared.corners)) {}

    std::span<fixed::Job> job;
    std::span<fixed::Bone> bones;
    std::span<fixed::ActiveMorph> morphs;
    std::span<fixed::Vertex> vertices;
    std::span<fixed::Varyings> varyings;
    std::span<fixed::Candidate> candidates;
};

} // namespace

Result<void> Batch::add(const DrawSource& source, const DrawInstance& instance, const fixed::Job& shared) {
    const std::size_t workers = executor_.workerCount();
    Arena measure;
    static_cast<void>(JobArrays{measure, source.geometry, shared});
    if (count_ == jobs_.size() || used_ + measure.used() > memory_.size()) {
        draw();
        const std::size_t wanted = std::max(measure.used(), workers > 1 ? workers * bytesPerWorker : 0);
        SINEW_TRY(detail::grow(memory_, allocator_, wanted, "a draw's vertices"));
    }
    Arena arena{memory_.data() + used_};
    const JobArrays arrays{arena, source.geometry, shared};
    fixed::Job* job = std::construct_at(arrays.job.data(), shared);
    if (!convertInstance(source, instance, arrays.bones, arrays.morphs, *job)) {
        return {};
    }
    job->vertices = arrays.vertices;
    job->varyings = arrays.varyings;
    job->candidates = arrays.candidates;
    if (workers == 1) {
        fixed::drawWhole(*job);
    } else {
        used_ += arena.used();
        jobs_[count_++] = job;
    }
    return {};
}

void Batch::draw() {
    const auto jobs = std::span{jobs_}.first(std::exchange(count_, 0));
    used_ = 0;
    if (jobs.empty()) {
        return;
    }
    executor_.parallelFor(jobs.size(), [&](std::size_t job, std::size_t /*worker*/) { fixed::prepare(*jobs[job]); });
    std::int32_t top = INT32_MAX;
    std::int32_t bottom = 0;
    for (const fixed::Job* job : jobs) {
        top = std::min(top, job->top);
        bottom = std::max(bottom, job->bottom);
    }
    const std::size_t tiles = std::max(bottom - top + tileRows - 1, 0) / tileRows;
    executor_.parallelFor(tiles, [&](std::size_t tile, std::size_t /*worker*/) {
        const std::int32_t first = top + static_cast<std::int32_t>(tile) * tileRows;
        for (const fixed::Job* job : jobs) {
            fixed::drawRows(*job, first, first + tileRows);
        }
    });
}

} // namespace sinew::software
