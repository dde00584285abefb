#include "peers/character.hpp"
#include "peers/error_meter.hpp"
#include "peers/morph_tracks.hpp"
#include "peers/or_throw.hpp"
#include "peers/program.hpp"
#include "peers/timing.hpp"

#include <sinew/core/bake.hpp>

#include <fmt/format.h>

#include <cstdio>

namespace sinew::bench {
namespace {

constexpr double speedTarget = 4.0;
constexpr float rungRatio = 1.4142135F;
constexpr int refinements = 4;
constexpr float finestTolerance = 1e-6F;
// The baker also guards axis tips that lie beyond the skin, so the skin's error can be far below its tolerance.
constexpr float headroom = 8.0F;

/// Where one clip is taken from.
struct Pick {
    std::shared_ptr<ClipSet> clips;
    float tolerance = 0.0F;
    ClipError error;
};

/// One for each clip.
using Picks = std::vector<Pick>;

ClipError worstOf(const Picks& picks) {
    ClipError worst;
    for (const Pick& pick : picks) {
        worst = {std::max(worst.skin, pick.error.skin), std::max(worst.origins, pick.error.origins)};
    }
    return worst;
}

/// Finds the largest tolerances at which sinew's skin error is no greater than ozz's. Error does not rise steadily
/// with tolerance, so it goes down a ladder from the top. Each rung bakes the whole model, as a user would.
class ToleranceSearch {
public:
    ToleranceSearch(const ModelData& data, const ErrorMeter& meter, const Picks& ozz)
        : data_(data), meter_(meter), ozz_(ozz), limit_(worstOf(ozz).skin), eachClip_(ozz.size()) {}

    void run(float diagonal, bool forEachClip) {
        const auto isOpen = [](const Pick& pick) { return !pick.clips; };
        for (float tolerance = headroom * limit_ / diagonal;
             wholeModel_.empty() || (forEachClip && std::ranges::any_of(eachClip_, isOpen)); tolerance /= rungRatio) {
            if (tolerance < finestTolerance) {
                throw std::runtime_error{data_.file + ": no tolerance makes every clip as exact as ozz's"};
            }
            attempt(tolerance, forEachClip);
        }
        float ratio = rungRatio;
        for (int step = 0; step < refinements; ++step) {
            ratio = std::sqrt(ratio);
            attempt(wholeModel_[0].tolerance * ratio, forEachClip);
        }
    }

    [[nodiscard]] const Picks& wholeModel() const { return wholeModel_; }
    [[nodiscard]] const Picks& eachClip() const { return eachClip_; }

private:
    void attempt(float tolerance, bool forEachClip) {
        const std::shared_ptr<ClipSet> clips = makeSinewClipSet(orThrow(bake(data_, {.tolerance = tolerance})));
        bool fits = wholeModel_.empty() || tolerance > wholeModel_[0].tolerance;
        Picks picks;
        for (std::size_t clip = 0; clip < ozz_.size(); ++clip) {
            const bool wanted = forEachClip && tolerance > eachClip_[clip].tolerance;
            if (!fits && !wanted) {
                continue;
            }
            const float ownLimit = ozz_[clip].error.skin;
            const Pick pick{clips, tolerance, meter_.measure(*clips, clip, fits ? limit_ : ownLimit)};
            if (wanted && pick.error.skin <= ownLimit) {
                eachClip_[clip] = pick;
            }
            fits = fits && pick.error.skin <= limit_;
            picks.push_back(pick);
        }
        if (fits) {
            wholeModel_ = std::move(picks);
        }
    }

    const ModelData& data_;
    const ErrorMeter& meter_;
    const Picks& ozz_;
    float limit_;
    Picks wholeModel_;
    Picks eachClip_;
};

struct Entry {
    std::string workload; // empty for ozz
    std::string label;
    Picks picks;
    std::size_t bytes = 0;
    double nanoseconds = 0.0; // for a bone
};

/// Plays each clip once through, in steps of a frame.
void weighAndTime(std::span<Entry> entries, const Rig& rig, std::size_t rounds) {
    std::vector<std::vector<float>> times;
    std::size_t samples = 0;
    for (const RigClip& clip : rig.clips) {
        std::vector<float>& frames = times.emplace_back(1, 0.0F);
        while (static_cast<float>(frames.size()) * stepSeconds < clip.duration) {
            frames.push_back(static_cast<float>(frames.size()) * stepSeconds);
        }
        samples += frames.size();
    }
    std::vector<Task> tasks;
    for (Entry& entry : entries) {
        for (std::size_t clip = 0; clip < times.size(); ++clip) {
            entry.bytes += entry.picks[clip].clips->bytes(clip);
        }
        tasks.emplace_back([&times, &entry](std::size_t steps) {
            for (std::size_t step = 0; step < steps; ++step) {
                for (std::size_t clip = 0; clip < times.size(); ++clip) {
                    entry.picks[clip].clips->play(clip, times[clip]);
                }
            }
        });
    }
    const std::vector<double> medians = timeInTurns(tasks, rounds);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        entries[index].nanoseconds = medians[index] / static_cast<double>(samples * rig.bones.size());
    }
}

double sizeRatio(const Entry& ozz, const Entry& ours) {
    return static_cast<double>(ozz.bytes) / static_cast<double>(ours.bytes);
}

float toMillimetres(const Rig& rig, float length) {
    return length * 1000.0F * figureMetres / rig.height;
}

void printEntries(const std::string& model, const Rig& rig, std::span<const Entry> entries) {
    fmt::print("{}: {} clips, {} bones, {} vertices\n{:<36} {:>9} {:>8} {:>9} {:>8} | {:<12} faster ({})\n", model,
               rig.clips.size(), rig.bones.size(), rig.vertices.size(), "", "bytes", "skin mm", "origin mm", "ns/bone",
               "smaller (1)", speedTarget);
    for (const Entry& entry : entries) {
        const ClipError error = worstOf(entry.picks);
        fmt::print("{:<36} {:>9} {:>8.3f} {:>9.3f} {:>8.2f} |", entry.label, entry.bytes,
                   toMillimetres(rig, error.skin), toMillimetres(rig, error.origins), entry.nanoseconds);
        if (!entry.workload.empty()) {
            const double smaller = sizeRatio(entries[0], entry);
            const double faster = entries[0].nanoseconds / entry.nanoseconds;
            fmt::print(" {:>6.2f} {:<5} {:>6.2f} {}", smaller, smaller < 1.0 ? "MISS" : "", faster,
                       faster < speedTarget ? "MISS" : "");
        }
        fmt::print("\n");
    }
    fmt::print("\n");
    std::fflush(stdout);
}

void printEachClip(const ModelData& data, const Rig& rig, std::span<const Entry> entries) {
    fmt::print("Bytes and skin mm, in the order of the rows above:\n");
    for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
        fmt::print("{:<36}", fmt::format("{:?}", data.animations[clip].name));
        for (const Entry& entry : entries) {
            const Pick& pick = entry.picks[clip];
            fmt::print(" | {:>7} {:>7.3f}", pick.clips->bytes(clip), toMillimetres(rig, pick.error.skin));
        }
        fmt::print("\n");
    }
}

std::vector<Entry> compareClips(const std::string& model, const Options& options) {
    ModelData data = loadWholeModel(model, options.assets);
    // Only the files' own keys count. Closing the loop of a kick adds a turn within one frame, on which ozz's
    // interpolation is 8 cm off, and that would become the error that sinew may have.
    for (AnimationData& clip : data.animations) {
        clip.closeLoop = false;
    }
    const std::shared_ptr<const CoreModel> core = orThrow(bake(data));
    const Rig rig = makeRig(data, *core);
    const ErrorMeter meter{data, rig};

    const std::shared_ptr<OzzClipSet> ozzClips = makeOzzClipSet(rig);
    Picks ozz;
    std::size_t archiveBytes = 0;
    for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
        ozz.push_back({.clips = ozzClips, .error = meter.measure(*ozzClips, clip)});
        archiveBytes += ozzClips->archiveBytes(clip);
    }
    std::vector<Entry> entries{{"", fmt::format("ozz ({} in archives)", archiveBytes), ozz}};

    ToleranceSearch search{data, meter, ozz};
    search.run((core->restBounds().max - core->restBounds().min).norm(), options.wants("per_clip"));
    if (options.wants("per_model")) {
        const Picks& picks = search.wholeModel();
        entries.push_back({"per_model", fmt::format("sinew per model, {:.2e}", picks[0].tolerance), picks});
    }
    if (options.wants("per_clip")) {
        const auto [least, most] = std::ranges::minmax(search.eachClip(), {}, &Pick::tolerance);
        entries.push_back({"per_clip", fmt::format("sinew per clip, {:.1e} to {:.1e}", least.tolerance, most.tolerance),
                           search.eachClip()});
    }
    weighAndTime(entries, rig, options.rounds);
    if (!options.json) {
        printEntries(model, rig, entries);
        if (options.models.size() == 1) {
            printEachClip(data, rig, entries);
        }
    }
    for (Entry& entry : entries) {
        entry.picks.clear(); // ozz's refer to the rig
    }
    return entries;
}

std::vector<Record> compareClipSizes(const Options& options) {
    std::vector<Record> records;
    compareMorphTracks(options, records);
    if (!options.wants("per_model") && !options.wants("per_clip")) {
        return records;
    }
    for (const std::string& model : options.models) {
        const std::vector<Entry> entries = compareClips(model, options);
        for (const Entry& ours : std::span{entries}.subspan(1)) {
            records.push_back({ours.workload + "_bytes", model, "ozz", sizeRatio(entries[0], ours)});
            records.push_back({ours.workload + "_sample", model, "ozz", entries[0].nanoseconds / ours.nanoseconds});
        }
    }
    if (!options.json) {
        fmt::print("Errors are the worst of all clips, on a figure scaled to {} m. Targets are in brackets.\n",
                   figureMetres);
    }
    return records;
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    using namespace sinew::bench;
    return runProgram(
        {"sinew_bench_clips",
         "Compares the size and sampling speed of all a model's clips with ozz-animation's, at its error.",
         {"per_model", "per_clip", "morph_tracks", "morph_tracks_sparse"},
         {"cally", "Knight.glb", "Humanoid.glb"},
         compareClipSizes},
        argc, argv);
}
