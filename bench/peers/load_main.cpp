#include "peers/character.hpp"
#include "peers/or_throw.hpp"
#include "peers/program.hpp"
#include "peers/timing.hpp"

#include <sinew/io/load.hpp>
#include <sinew/io/save.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <fstream>

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;

/// Gives what it loaded, so that freeing it is not timed.
using Load = std::function<std::shared_ptr<const void>()>;

struct Race {
    Load ours;
    Load theirs;
};

class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = (fs::temp_directory_path() / "sinew_bench_XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) {
            throw std::runtime_error{"cannot make the folder " + name};
        }
        path_ = name;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

Load loadWithSinew(const fs::path& file) {
    return [file] { return orThrow(loadCoreModel(file)); };
}

/// `file` is a .glb that has loaded.
std::string jsonChunk(const fs::path& file) {
    std::ifstream stream{file, std::ios::binary};
    std::array<unsigned char, 20> header{};
    stream.read(reinterpret_cast<char*>(header.data()), header.size());
    std::size_t length = 0;
    for (std::size_t at = 15; at >= 12; --at) {
        length = length * 256 + header[at];
    }
    std::string text(length, ' ');
    if (!stream.read(text.data(), static_cast<std::streamsize>(length))) {
        throw std::runtime_error{"cannot read the JSON chunk of " + file.string()};
    }
    return text;
}

PartCounts countParts(const CoreModel& core) {
    return {core.skeleton().boneCount(), core.meshCount(), core.animationCount(), core.materials().size()};
}

/// Saves the model, and checks that it comes back with its parts and poses.
Load loadCooked(const std::shared_ptr<const CoreModel>& core, const fs::path& scratch) {
    const fs::path file = scratch / "model.sinew";
    orThrow(saveModel(*core, file));
    const std::shared_ptr<const CoreModel> cooked = orThrow(loadCoreModel(file));
    const auto poses = [](const std::shared_ptr<const CoreModel>& model) {
        const std::unique_ptr<ClipSet> clips = makeSinewClipSet(model);
        std::vector<std::vector<Affine>> result;
        for (std::uint32_t clip = 0; clip < model->animationCount(); ++clip) {
            clips->sample(clip, 0.4F * model->animation(AnimationId{clip}).duration(),
                          result.emplace_back(model->skeleton().boneCount()));
        }
        return result;
    };
    if (countParts(*cooked) != countParts(*core) || poses(cooked) != poses(core)) {
        throw std::runtime_error{"the cooked model differs from the one that was saved"};
    }
    return loadWithSinew(file);
}

Race importAgainstParsing(const std::string& model, const fs::path& assets, const fs::path& /*scratch*/) {
    const fs::path file = findGltf(model, assets);
    const std::size_t clips = orThrow(loadCoreModel(file))->animationCount();
    const std::string text = jsonChunk(file);
    if (nlohmann::json::parse(text).at("animations").size() != clips) {
        throw std::runtime_error{file.string() + " has another number of clips than sinew loaded"};
    }
    return {loadWithSinew(file), [text] { return std::make_shared<nlohmann::json>(nlohmann::json::parse(text)); }};
}

Race cookedAgainstGltf(const std::string& model, const fs::path& assets, const fs::path& scratch) {
    const fs::path file = findGltf(model, assets);
    return {loadCooked(orThrow(loadCoreModel(file)), scratch), loadWithSinew(file)};
}

Race cookedAgainstCal3d(const std::string& model, const fs::path& assets, const fs::path& scratch) {
    const Cal3dFiles files = findCal3dSample(model, assets);
    const std::shared_ptr<const CoreModel> core = orThrow(loadCoreModel(files.all()));
    if (countCal3dParts(*loadWithCal3d(files)) != countParts(*core)) {
        throw std::runtime_error{"Cal3D and sinew load different parts of " + model};
    }
    return {loadCooked(core, scratch), [files] { return loadWithCal3d(files); }};
}

struct Comparison {
    const char* workload;
    const char* model;
    const char* peer;
    double target; // the least ratio of the peer's time to sinew's
    Race (*prepare)(const std::string& model, const fs::path& assets, const fs::path& scratch);
};

constexpr std::array comparisons{Comparison{"import", "Knight.glb", "json", 1.0 / 20.0, importAgainstParsing},
                                 Comparison{"cooked", "Knight.glb", "glb", 20.0, cookedAgainstGltf},
                                 Comparison{"cooked", "cally", "cal3d", 10.0, cookedAgainstCal3d}};

double timeLoad(const Load& load) {
    const double start = threadNanoseconds();
    [[maybe_unused]] const std::shared_ptr<const void> loaded = load();
    return threadNanoseconds() - start;
}

std::string formatRatio(double ratio) {
    return ratio < 1.0 ? fmt::format("{:.1f}x later", 1.0 / ratio) : fmt::format("{:.1f}x sooner", ratio);
}

std::vector<Record> compareLoadTimes(const Options& options) {
    constexpr const char* row = "{:<9} {:<11} {:>9} | {:<6} {:>9} {:>15} {:>13} {}\n";
    if (!options.json) {
        fmt::print(row, "workload", "model", "sinew ms", "peer", "ms", "sinew is", "target", "");
    }
    std::vector<Record> records;
    for (const Comparison& comparison : comparisons) {
        if (!options.wants(comparison.workload) || std::ranges::count(options.models, comparison.model) == 0) {
            continue;
        }
        const ScratchFolder scratch;
        const Race race = comparison.prepare(comparison.model, options.assets, scratch.path());
        // One load a turn: a program loads a model once, so repeats with warm processor caches would flatter it.
        std::vector<double> ourTimes;
        std::vector<double> theirTimes;
        for (std::size_t round = 0; round < options.rounds; ++round) {
            theirTimes.push_back(timeLoad(race.theirs));
            ourTimes.push_back(timeLoad(race.ours));
        }
        const double ours = median(ourTimes);
        const double theirs = median(theirTimes);
        const double ratio = theirs / ours;
        records.push_back({comparison.workload, comparison.model, comparison.peer, ratio});
        if (!options.json) {
            fmt::print(row, comparison.workload, comparison.model, fmt::format("{:.3f}", ours / 1e6), comparison.peer,
                       fmt::format("{:.3f}", theirs / 1e6), formatRatio(ratio), formatRatio(comparison.target),
                       ratio < comparison.target ? "MISS" : "");
        }
    }
    if (!options.json) {
        fmt::print("Medians of thread CPU time, with the files in the system's cache.\n");
    }
    return records;
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    using namespace sinew::bench;
    return runProgram({"sinew_bench_load",
                       "Times importing against parsing JSON, and cooked files against glTF and Cal3D.",
                       {"import", "cooked"},
                       {"Knight.glb", "cally"},
                       compareLoadTimes},
                      argc, argv);
}
