#include "targets.hpp"

#include "exercise.hpp"
#include "seeds.hpp"
#include "support/busy_character.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <core/base/checksum.hpp>
#include <sinew/core/cooked.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/instance/crowd_world.hpp>
#include <sinew/io/image.hpp>
#include <sinew/io/playback_settings.hpp>
#include <sinew/io/scene_files.hpp>
#include <sinew/io/texture_animation.hpp>

namespace sinew::test {
namespace {

/// The files of one input, beside those that it may refer to.
struct Folder {
    explicit Folder(std::string_view input) {
        for (std::size_t start = 0; start <= input.size() && paths.size() < 8;) {
            const std::size_t end = std::min(input.find(fileSeparator, start), input.size());
            paths.emplace_back("data/input" + std::to_string(paths.size()));
            files.add(paths.back().string(), input.substr(start, end - start));
            start = end + fileSeparator.size();
        }
    }

    MemoryFileSystem files = referredFiles();
    std::vector<std::filesystem::path> paths;
    LoadOptions options{.fileSystem = &files, .limits = fuzzLimits};
};

/// These two codes would mean that a stray exception got as far as a loader's last resort.
template <typename T>
bool accepted(const Result<T>& result) {
    if (!result && (result.error().code == ErrorCode::Io || result.error().code == ErrorCode::OutOfMemory ||
                    result.error().message.empty())) {
        throw std::logic_error{"an unclear error: " + result.error().message};
    }
    return result.has_value();
}

bool useData(const ModelData& data, const Folder& folder) {
    const auto core = bake(data, {.limits = fuzzLimits});
    if (!accepted(core)) {
        return false;
    }
    exercise(*core, folder.files);
    // Whatever bakes and cooks must open again.
    if (const auto cooked = cook(**core, {.limits = fuzzLimits})) {
        must(viewCooked(*cooked, {.limits = fuzzLimits}));
    }
    return true;
}

bool runModel(std::string_view input) {
    Folder folder{input};
    // The input's length picks what else is done, so that a run stays short.
    const std::size_t extra = input.size() % 8;
    folder.options.prune.enabled = extra == 0;
    folder.options.generateLod = extra == 1 ? std::optional{LodOptions{}} : std::nullopt;
    const Result<ModelData> data = loadModelData(folder.paths, folder.options);
    if (accepted(data) && (extra == 2 || extra == 3)) {
        accepted(encodeModel(*data, extra == 2 ? "out.glb" : "out.cfg",
                             {.fileSystem = &folder.files, .limits = fuzzLimits}));
    }
    return data && useData(*data, folder);
}

bool useScene(const Folder& folder) {
    const auto core = loadCoreScene(folder.paths, folder.options);
    if (accepted(core)) {
        exercise(*core, folder.files);
    }
    return core.has_value();
}

bool runScene(std::string_view input) {
    return useScene(Folder{input});
}

bool runLodSettings(std::string_view input) {
    Folder folder{input};
    const bool isAnimation = accepted(loadTextureAnimations(folder.paths[0], folder.options));
    const std::string kind = input.size() % 2 == 0 ? "data/level" : "data/robot";
    folder.paths = {kind + "0.mdm", kind + "1.mdm", folder.paths[0]};
    return useScene(folder) || isAnimation;
}

bool runImage(std::string_view input) {
    const Result<Image> image = decodeImage(std::as_bytes(std::span{input}), fuzzLimits);
    if (accepted(image)) {
        exercise(*image);
    }
    return image.has_value();
}

/// Without this, no change would get past the checksum, which cooked files and snapshots both keep at byte 8.
std::vector<std::byte> withChecksum(std::string_view input) {
    const auto given = std::as_bytes(std::span{input});
    std::vector<std::byte> bytes{given.begin(), given.end()};
    if (bytes.size() >= 16) {
        const std::uint64_t checksum = detail::xxh64(given.subspan(16));
        std::memcpy(&bytes[8], &checksum, sizeof(checksum));
    }
    return bytes;
}

bool runCooked(std::string_view input) {
    const std::vector<std::byte> bytes = withChecksum(input);
    const auto core = viewCooked(bytes, {.limits = fuzzLimits});
    if (accepted(core)) {
        exercise(*core, referredFiles());
        accepted(extend(**core, {.animations = {clipOf(1, {})}}, {.limits = fuzzLimits}));
        accepted(encodeModel(**core, "out.glb", {.fileSystem = &referredFiles(), .limits = fuzzLimits}));
    }
    if (isCookedScene(bytes)) {
        runScene({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    return core.has_value();
}

bool runSnapshot(std::string_view input) {
    static const std::shared_ptr<const CoreModel> core = baked(busyModel());
    const std::vector<std::byte> bytes = withChecksum(input);
    if (Model model{core}; accepted(model.restoreSnapshot(bytes))) {
        exercise(model, referredFiles());
        return true;
    }
    Crowd crowd{core, 1};
    if (!accepted(crowd.restoreSnapshot(0, bytes))) {
        return false;
    }
    exercise(crowd);
    CrowdWorld world;
    must(must(world.add(must(world.addKind(core))))->restoreSnapshot(bytes));
    world.advance(0.1F);
    must(world.pose({}, {.cull = false}));
    return true;
}

bool runPlaybackSettings(std::string_view input) {
    static const ModelData original = namedModel();
    const Folder folder{input};
    ModelData data = original;
    return accepted(applyPlaybackSettings(data, folder.paths[0], folder.options)) && useData(data, folder);
}

} // namespace

std::span<const FuzzTarget> fuzzTargets() {
    static constexpr std::array<FuzzTarget, 11> targets{
        {{"cal3d_binary", cal3dBinarySeeds, runModel},
         {"cal3d_xml", cal3dXmlSeeds, runModel},
         {"cal3d_cfg", cal3dConfigSeeds, runModel},
         {"gltf", gltfSeeds, runModel},
         {"mdm", mdmSeeds, runScene},
         {"lod_settings", lodSettingsSeeds, runLodSettings},
         {"image", imageSeeds, runImage},
         {"cooked", cookedSeeds, runCooked},
         {"scene_xml", sceneXmlSeeds, runScene},
         {"snapshot", snapshotSeeds, runSnapshot},
         {"playback_settings", playbackSettingsSeeds, runPlaybackSettings}}};
    return targets;
}

} // namespace sinew::test
