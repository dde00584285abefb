#include "acl/framed_model.hpp"
#include "peers/character.hpp"
#include "peers/or_throw.hpp"
#include "peers/program.hpp"
#include "peers/timing.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/mixer/sampling.hpp>

#include <fmt/format.h>

#include <cstdio>
#include <random>
#include <stdexcept>

namespace sinew::bench {
namespace {

constexpr float aclPrecision = 0.1F; // millimetres, and ACL's default
constexpr float toleranceStep = 1.06F;

struct Baked {
    BakeOptions options;
    std::shared_ptr<const CoreModel> core;
    FrameErrors errors;
};

/// At the largest tolerance found at which neither of its errors is above ACL's.
Baked bakeAsExactly(const FramedModel& model, FrameErrors limit) {
    const float share = model.millimetre / model.diagonal;
    for (float tolerance = 2.0F * limit.percentile99; tolerance > 0.1F * limit.percentile99;
         tolerance /= toleranceStep) {
        const BakeOptions options{.tolerance = tolerance * share, .axisLength = FramedModel::shell * share};
        const std::shared_ptr<const CoreModel> core = orThrow(bake(model.data, options));
        Pose pose{*core};
        const FrameErrors errors = model.measure([&](std::size_t clip, std::size_t frame, std::span<RigBone> bones) {
            const float time = static_cast<float>(frame) / model.clips[clip].framesPerSecond;
            sample(core->animation(static_cast<AnimationId>(clip)), time, LayerMode::Action, pose).value();
            for (std::size_t bone = 0; bone < bones.size(); ++bone) {
                bones[bone] = toRigBone(bones[bone].parent, pose.transform(static_cast<BoneId>(bone)));
            }
        });
        if (errors.worst <= limit.worst && errors.percentile99 <= limit.percentile99) {
            return {options, core, errors};
        }
    }
    throw std::runtime_error{"no tolerance makes the clips as exact as ACL's"};
}

/// ACL's time and then sinew's, for a bone. Each clip is played once through at 60 Hz, in order or shuffled.
std::vector<double> timeSampling(const FramedModel& model, AclClips& acl, const CoreModel& core, bool seeks,
                                 std::size_t rounds) {
    std::vector<std::vector<float>> times;
    std::mt19937 random{1};
    std::size_t samples = 0;
    for (const AnimationData& clip : model.data.animations) {
        std::vector<float>& own = times.emplace_back();
        while (static_cast<float>(own.size()) * stepSeconds < clip.duration) {
            own.push_back(static_cast<float>(own.size()) * stepSeconds);
        }
        if (seeks) {
            std::shuffle(own.begin(), own.end(), random);
        }
        samples += own.size();
    }
    Pose pose{core};
    const auto forEachClip = [&](auto play) -> Task {
        return [&times, play](std::size_t steps) {
            for (std::size_t step = 0; step < steps * times.size(); ++step) {
                play(step % times.size());
            }
        };
    };
    const std::array tasks{forEachClip([&](std::size_t clip) { acl.play(clip, times[clip]); }),
                           forEachClip([&](std::size_t clip) {
                               const CoreAnimation& animation = core.animation(static_cast<AnimationId>(clip));
                               for (const float time : times[clip]) {
                                   sample(animation, time, LayerMode::Action, pose).value();
                               }
                           })};
    std::vector<double> medians = timeInTurns(tasks, rounds);
    std::ranges::for_each(medians, [&](double& time) { time /= static_cast<double>(samples * model.rest.size()); });
    return medians;
}

/// In milliseconds, for all the clips.
std::vector<double> timeEncoding(const FramedModel& model, AclClips& acl, const BakeOptions& options,
                                 std::size_t rounds) {
    const auto repeating = [](auto work) -> Task {
        return [work](std::size_t steps) {
            for (std::size_t step = 0; step < steps; ++step) {
                work();
            }
        };
    };
    const std::array tasks{repeating([&] { acl.compress(); }), repeating([&] { orThrow(bake(model.data, options)); })};
    std::vector<double> medians = timeInTurns(tasks, std::min<std::size_t>(rounds, 3));
    std::ranges::for_each(medians, [](double& time) { time /= 1e6; });
    return medians;
}

void compareModel(const std::string& name, const Options& options, std::vector<Record>& records) {
    const FramedModel model{loadWholeModel(name, options.assets)};
    const std::unique_ptr<AclClips> acl =
        makeAclClips(model.rest, parentsFirst(model.data.bones), model.clips, aclPrecision * model.millimetre,
                     FramedModel::shell * model.millimetre);
    const FrameErrors errors = model.measure([&](std::size_t clip, std::size_t frame, std::span<RigBone> bones) {
        acl->play(clip, std::array{static_cast<float>(frame) / model.clips[clip].framesPerSecond});
        acl->read(bones);
    });
    const Baked baked = bakeAsExactly(model, errors);
    if (!options.json) {
        fmt::print("{}: {} clips, {} bones. Worst and 99th percentile, in mm: ACL {:.3f} {:.3f}, sinew {:.3f} {:.3f}\n",
                   name, model.clips.size(), model.rest.size(), errors.worst, errors.percentile99, baked.errors.worst,
                   baked.errors.percentile99);
    }
    const auto report = [&](const char* workload, const char* unit, double target, const auto& measure) {
        if (!options.wants(workload)) {
            return;
        }
        const std::vector<double> both = measure();
        const double ratio = records.emplace_back(Record{workload, name, "acl", both[0] / both[1]}).ratio;
        if (!options.json) {
            fmt::print("{:<7} {:<10} ACL {:>10.6g}  sinew {:>10.6g}  ratio {:>5.2f}  target {} {}\n", workload, unit,
                       both[0], both[1], ratio, target, ratio < target ? "MISS" : "");
            std::fflush(stdout);
        }
    };
    report("bytes", "", 1.0, [&] {
        std::size_t bytes = 0;
        for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
            bytes += baked.core->animation(static_cast<AnimationId>(clip)).byteSize();
        }
        return std::vector{static_cast<double>(acl->bytes()), static_cast<double>(bytes)};
    });
    report("sample", "ns a bone", 6.0, [&] { return timeSampling(model, *acl, *baked.core, false, options.rounds); });
    report("seek", "ns a bone", 6.0, [&] { return timeSampling(model, *acl, *baked.core, true, options.rounds); });
    report("encode", "ms", 0.4, [&] { return timeEncoding(model, *acl, baked.options, options.rounds); });
}

std::vector<Record> compareWithAcl(const Options& options) {
    std::vector<Record> records;
    for (const std::string& name : options.models) {
        compareModel(name, options, records);
    }
    return records;
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    using namespace sinew::bench;
    return runProgram(
        {"sinew_bench_acl",
         "Compares the size, sampling speed and encoding speed of all a model's clips with ACL's, at its error.",
         {"bytes", "sample", "seek", "encode"},
         {"cally", "paladin", "Knight.glb", "Humanoid.glb", "Lumberjack.glb", "Dragon.glb", "Fox.glb"},
         compareWithAcl},
        argc, argv);
}
