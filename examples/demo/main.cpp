// Animates and skins a crowd, with no window, and prints how fast that goes.

#include "biped.hpp"

#include <sinew/sinew.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

namespace demo {
namespace {

using Clock = std::chrono::steady_clock;
using Core = std::shared_ptr<const sinew::CoreModel>;

constexpr std::size_t mostMembers = 1000;
constexpr std::size_t mostVertices = 8'000'000; // a large model gets a smaller crowd
constexpr std::size_t frameCount = 120;
constexpr float frameSeconds = 1.0F / 60.0F;

struct Vertex {
    float position[3];
    float normal[3];
};

/// Messages may quote a file's bytes, which must not reach the terminal as commands.
void printMessage(const char* kind, std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < 0x20 || byte >= 0x7F; }, '?');
    std::fprintf(stderr, "sinew_demo: %s: %s\n", kind, text.c_str());
}

sinew::Result<Core> loadCharacter(const std::vector<std::filesystem::path>& files) {
    if (files.empty()) {
        return sinew::bake(makeBiped());
    }
    sinew::Warnings warnings;
    const sinew::Result<sinew::ModelData> data = sinew::loadModelData(files, {.warnings = &warnings});
    SINEW_TRY(data);
    sinew::Result<Core> core = sinew::bake(*data, {.warnings = &warnings});
    for (const std::string& warning : warnings) {
        printMessage("warning", warning);
    }
    return core;
}

/// Each member blends the first two clips in its own proportion, from its own place in the cycle.
sinew::Result<void> startCycles(sinew::Crowd& crowd) {
    const std::size_t cycles = std::min<std::size_t>(crowd.core().animationCount(), 2);
    std::mt19937 random{1};
    std::uniform_real_distribution<float> share{0.05F, 1.0F};
    for (std::size_t member = 0; member < crowd.size(); ++member) {
        sinew::Mixer& mixer = crowd.mixer(member);
        for (std::uint32_t clip = 0; clip < cycles; ++clip) {
            SINEW_TRY(mixer.blendCycle(sinew::AnimationId{clip}, share(random), 0.0F));
        }
        mixer.advance(0.0F); // gives the cycles their weights, and so their shared duration
        SINEW_TRY(mixer.setAnimationTime(share(random) * mixer.animationDuration()));
    }
    return {};
}

/// Every frame, a few more members play the last clip over their cycles, if there is one to spare.
sinew::Result<void> startActions(sinew::Crowd& crowd, std::size_t frame) {
    const std::size_t clips = crowd.core().animationCount();
    for (std::size_t member = frame; clips > 2 && member < crowd.size(); member += 2 * frameCount) {
        const auto action = static_cast<sinew::AnimationId>(clips - 1);
        SINEW_TRY(crowd.mixer(member).executeAction(action, {.fadeIn = 0.3F, .fadeOut = 0.3F}));
    }
    return {};
}

double medianSeconds(std::vector<Clock::duration>& times) {
    std::sort(times.begin(), times.end());
    return std::chrono::duration<double>{times[times.size() / 2]}.count();
}

sinew::Result<void> playCrowd(const Core& core, std::size_t members, sinew::Executor& executor) {
    sinew::Result<sinew::Crowd> crowd = sinew::Crowd::create(core, members, {.executor = &executor});
    SINEW_TRY(crowd);
    SINEW_TRY(startCycles(*crowd));

    // In an engine, these two would be mapped GPU buffers.
    std::vector<sinew::Matrix3x4> palettes(members * core->paletteSize());
    std::vector<Vertex> vertices(members * crowd->physique().vertexCount());
    sinew::SkinTargets targets;
    if (!vertices.empty()) {
        targets.positions = {vertices[0].position, sizeof(Vertex), vertices.size()};
        targets.normals = {vertices[0].normal, sizeof(Vertex), vertices.size()};
    }

    std::vector<Clock::duration> poseTimes(frameCount);
    std::vector<Clock::duration> skinTimes(frameCount);
    for (std::size_t frame = 0; frame < frameCount; ++frame) {
        SINEW_TRY(startActions(*crowd, frame));
        const Clock::time_point start = Clock::now();
        SINEW_TRY(crowd->update(frameSeconds, {palettes}));
        const Clock::time_point posed = Clock::now();
        SINEW_TRY(crowd->skin({palettes}, targets));
        poseTimes[frame] = posed - start;
        skinTimes[frame] = Clock::now() - posed;
    }

    const double pose = medianSeconds(poseTimes);
    const double skin = medianSeconds(skinTimes);
    std::printf("%7zu %9.3f %9.3f %14.0f %18.0f\n", executor.workerCount(), pose * 1e3, skin * 1e3,
                static_cast<double>(members) / (pose + skin),
                static_cast<double>(vertices.size()) / (pose + skin) / 1e6);
    return {};
}

sinew::Result<void> run(const std::vector<std::filesystem::path>& files) {
    const sinew::Result<Core> loaded = loadCharacter(files);
    SINEW_TRY(loaded);
    const Core& core = *loaded;
    const std::size_t vertices = sinew::Physique{core}.vertexCount();
    const std::size_t members = std::clamp<std::size_t>(mostVertices / (vertices + 1), 1, mostMembers);

    std::printf("%s: %zu bones, %zu vertices, %zu clips\n", files.empty() ? "Built-in biped" : "Model",
                core->skeleton().boneCount(), vertices, core->animationCount());
    std::printf("A crowd of %zu, mixed and skinned with the %s kernels; medians of %zu frames\n\n", members,
                std::string{sinew::simdTarget()}.c_str(), frameCount);
    std::printf("threads   pose ms   skin ms   characters/s million vertices/s\n");
    SINEW_TRY(playCrowd(core, members, sinew::serialExecutor()));
    if (sinew::ThreadPool pool; pool.workerCount() > 1) {
        SINEW_TRY(playCrowd(core, members, pool));
    }
    return {};
}

} // namespace
} // namespace demo

int main(int argc, char** argv) {
    const std::vector<std::filesystem::path> files{argv + 1, argv + argc};
    for (const std::filesystem::path& file : files) {
        if (file.string().starts_with('-')) {
            const bool asked = file == "--help" || file == "-h";
            std::fputs("Usage: sinew_demo [MODEL...]\n\n"
                       "Animates and skins a crowd, and prints the throughput. MODEL is one file, or the parts of one\n"
                       "model; without it the crowd is of a character built in code. The first two clips play as\n"
                       "cycles, and the last, if there are more, as an action.\n",
                       asked ? stdout : stderr);
            return asked ? 0 : 2;
        }
    }
    if (const sinew::Result<void> result = demo::run(files); !result) {
        demo::printMessage("error", result.error().message);
        return 1;
    }
    return 0;
}
