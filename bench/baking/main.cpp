#include "peers/or_throw.hpp"
#include "peers/timing.hpp"

#include <sinew/core/bake.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string_view>
#include <utility>

// Bakes generated models that are hard on the baker, each in its own way.

namespace sinew::bench {
namespace {

/// Smooth motion with a little noise, as a capture has.
class Motion {
public:
    float unit() { return static_cast<float>(random_()) * 0x1p-32F; }

    /// `frames` keys from `start` on. Roots slide too.
    TrackData track(const ModelData& data, std::uint32_t bone, std::size_t frames, double rate, double start = 0.0) {
        TrackData track{.bone = bone};
        const std::array speeds{1.0F + 5.0F * unit(), 1.0F + 5.0F * unit()};
        for (std::size_t frame = 0; frame < frames; ++frame) {
            const auto time = static_cast<float>(start + static_cast<double>(frame) / rate);
            const Vector3 waves{std::sin(speeds[0] * time) + 0.004F * unit(), std::sin(speeds[1] * time),
                                0.004F * unit()};
            track.rotation.times.push_back(time);
            track.rotation.values.push_back(Quaternion{3.0F, waves.x(), waves.y(), waves.z()}.normalized());
            if (data.bones[bone].parent < 0) {
                track.translation.times.push_back(time);
                track.translation.values.push_back(waves);
            }
        }
        return track;
    }

private:
    std::mt19937 random_{1};
};

/// Limbs of six bones on one root.
ModelData figureOf(std::int32_t bones) {
    ModelData data;
    for (std::int32_t bone = 0; bone < bones; ++bone) {
        data.bones.push_back({.parent = bone % 6 == 1 ? 0 : bone - 1, .rest = {.translation = {0.02F, 0.2F, 0.0F}}});
    }
    return data;
}

ModelData objects(std::size_t count, bool haveOwnClips) {
    ModelData data{.bones = std::vector<BoneData>(count)};
    Motion motion;
    data.animations.assign(haveOwnClips ? count : 1, {.duration = 1.0F});
    for (std::uint32_t bone = 0; bone < count; ++bone) {
        data.bones[bone].rest.translation.x() = static_cast<float>(bone % 20);
        data.animations[haveOwnClips ? bone : 0].tracks.push_back(motion.track(data, bone, 5, 4.0));
    }
    return data;
}

ModelData take(std::size_t frames, double rate, bool hasOwnTimes) {
    ModelData data = figureOf(60);
    Motion motion;
    data.animations.push_back({.duration = static_cast<float>(static_cast<double>(frames - 1) / rate)});
    for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
        data.animations[0].tracks.push_back(
            motion.track(data, bone, frames, rate, hasOwnTimes ? motion.unit() / rate : 0.0));
    }
    return data;
}

/// Every tenth of 700 morphs moves.
ModelData face(std::size_t frames) {
    ModelData data{.morphs = std::vector<MorphData>(700),
                   .animations = {{.duration = static_cast<float>(frames - 1) / 30.0F}}};
    Motion motion;
    for (std::uint32_t morph = 0; morph < data.morphs.size(); ++morph) {
        Keys<float>& keys = data.animations[0].morphTracks.emplace_back(MorphTrackData{morph}).weight;
        const float speed = 1.0F + 5.0F * motion.unit();
        for (std::size_t frame = 0; frame < frames; ++frame) {
            keys.times.push_back(static_cast<float>(frame) / 30.0F);
            keys.values.push_back(
                morph % 10 == 0 ? 0.5F + 0.48F * std::sin(speed * keys.times.back()) + 0.02F * motion.unit() : 0.0F);
        }
    }
    return data;
}

struct BakeCost {
    double seconds = 0.0;        // on the wall
    double longestSilence = 0.0; // between two reports of progress
    double megabytes = 0.0;
};

BakeCost timeBake(const ModelData& data, Executor* executor = nullptr) {
    using Clock = std::chrono::steady_clock;
    const auto since = [](Clock::time_point then) {
        return std::chrono::duration<double>(Clock::now() - then).count();
    };
    BakeCost cost;
    const Clock::time_point start = Clock::now();
    Clock::time_point heard = start;
    const auto progress = [&](const BakeProgress& /*progress*/) {
        cost.longestSilence = std::max(cost.longestSilence, since(std::exchange(heard, Clock::now())));
        return Result<void>{};
    };
    const std::shared_ptr<const CoreModel> core = orThrow(bake(data, {.progress = progress, .executor = executor}));
    cost.seconds = since(start);
    for (std::uint32_t clip = 0; clip < core->animationCount(); ++clip) {
        cost.megabytes += 1e-6 * static_cast<double>(core->animation(AnimationId{clip}).byteSize());
    }
    return cost;
}

double megabytesOfKeys(const AnimationData& clip) {
    std::size_t floats = 0;
    for (const TrackData& track : clip.tracks) {
        floats += 5 * track.rotation.times.size() + 4 * track.translation.times.size();
    }
    return 4e-6 * static_cast<double>(floats);
}

const char* verdict(bool holds) {
    return holds ? "" : " MISS";
}

/// With a `part` above 1, every model is that many times smaller.
void runBakes(std::size_t part) {
    const double few = timeBake(objects(500 / part, true)).seconds;
    const double many = timeBake(objects(2000 / part, true)).seconds;
    fmt::print("500 objects with a clip each: {:.3f} s, {:.1f} times as long as in one clip; 2,000 take {:.1f} times "
               "as long\n",
               few, few / timeBake(objects(500 / part, false)).seconds, many / few);

    const ModelData capture = take(72'000 / part + 1, 120.0, false);
    ThreadPool pool{2};
    std::vector<double> alone;
    std::vector<double> together;
    BakeCost cost;
    for (int round = 0; round < 3; ++round) {
        alone.push_back((cost = timeBake(capture)).seconds);
        together.push_back(timeBake(capture, &pool).seconds);
    }
    const double gain = median(alone) / median(together);
    fmt::print("Ten minutes at 120 Hz on 60 bones: {:.1f} MB in {:.2f} s, silent for at most {:.2f} s; two threads are "
               "{:.2f} times as fast (1.7){}\n",
               cost.megabytes, median(alone), cost.longestSilence, gain, verdict(gain >= 1.7));

    cost = timeBake(face(18'000 / part + 1));
    fmt::print("Ten minutes of 700 morphs, 630 of them always 0: {:.2f} MB (5){} in {:.2f} s\n", cost.megabytes,
               verdict(cost.megabytes < 5.0), cost.seconds);

    const ModelData ragged = take(7'200 / part + 1, 30.0, true);
    const double source = megabytesOfKeys(ragged.animations[0]);
    cost = timeBake(ragged);
    fmt::print("60 bones on key times of their own: {:.2f} MB from {:.2f} MB of keys{} in {:.2f} s\n", cost.megabytes,
               source, verdict(cost.megabytes < source), cost.seconds);
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    const bool isQuick = argc == 2 && std::string_view{argv[1]} == "--quick";
    if (argc > 1 && !isQuick) {
        std::fputs(
            "Usage: sinew_bench_baking [--quick]\n\n--quick makes every model 20 times smaller, to see that it runs.\n",
            stderr);
        return 2;
    }
    try {
        sinew::bench::runBakes(isQuick ? 20 : 1);
        return EXIT_SUCCESS;
    } catch (const std::exception& exception) {
        std::fprintf(stderr, "sinew_bench_baking: %s\n", exception.what());
        return EXIT_FAILURE;
    }
}
