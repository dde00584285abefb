#include "cli/edit_clips.hpp"

#include "app/console.hpp"

#include <core/data/copyright.hpp>
#include <sinew/io/paths.hpp>
#include <sinew/io/playback_settings.hpp>
#include <sinew/mixer/retarget.hpp>

#include <fmt/format.h>

namespace sinew::tools {
namespace {

Result<BoneId> boneNamed(const ModelData& model, const std::string& name) {
    const Matches found =
        match(name, model.bones.size(), [&](std::size_t index) { return std::string_view{model.bones[index].name}; });
    if (found.indices.empty()) {
        return Error{ErrorCode::NotFound,
                     fmt::format("{}: no bone \"{}\"; there are {}", model.file, name, found.choices)};
    }
    return static_cast<BoneId>(found.indices[0]);
}

Result<BoneMap> mapBones(const ModelData& source, const ModelData& target, const std::vector<std::string>& pairs) {
    std::vector<BonePair> given;
    for (const std::string& pair : pairs) {
        const Result<BoneId> from = boneNamed(source, pair.substr(0, pair.find('=')));
        SINEW_TRY(from);
        const Result<BoneId> to = boneNamed(target, pair.substr(pair.find('=') + 1));
        SINEW_TRY(to);
        given.push_back({*from, *to});
    }
    Result<BoneMap> map = guessBoneMap(source, target, given);
    if (map && map->pairs.empty()) {
        return Error{ErrorCode::NotFound,
                     fmt::format("{}: no bone's name says which bone of {} it is; pair them with --map", source.file,
                                 target.file)};
    }
    return map;
}

std::string describe(const BoneMap& map, const ModelData& source, const ModelData& target) {
    std::string text;
    for (const BonePair& pair : map.pairs) {
        text += fmt::format("{:>28} -> {}\n", app::printable(source.bones[toIndex(pair.source)].name),
                            app::printable(target.bones[toIndex(pair.target)].name));
    }
    const auto list = [&](const char* side, const ModelData& model, const std::vector<BoneId>& bones) {
        text += fmt::format("left out of the {}:{}", side, bones.empty() ? " none" : "");
        for (const BoneId& bone : bones) {
            text += (&bone == bones.data() ? " " : ", ") + app::printable(model.bones[toIndex(bone)].name);
        }
        text += '\n';
    };
    list("source", source, map.unmappedSources);
    list("target", target, map.unmappedTargets);
    return text;
}

Result<std::string> addRetargeted(ModelData& target, const ConvertArguments& arguments, const FileSystem& fileSystem) {
    const Result<Input> input =
        loadInput({arguments.retarget, arguments.input.root, arguments.input.limits}, &fileSystem);
    SINEW_TRY(input);
    const ModelData& source = input->model;
    std::vector<const AnimationData*> clips;
    for (const std::string& name : arguments.retargetClips) {
        const Result<std::size_t> index = findClip(source, name);
        SINEW_TRY(index);
        clips.push_back(&source.animations[*index]);
    }
    for (std::size_t index = 0; arguments.retargetClips.empty() && index < source.animations.size(); ++index) {
        clips.push_back(&source.animations[index]);
    }
    if (clips.empty() || std::ranges::any_of(source.bones, isPlaceholder)) {
        return Error{ErrorCode::InvalidAsset,
                     source.file + ": --retarget needs a skeleton and a clip; repeat it for each file"};
    }
    const Result<BoneMap> map = mapBones(source, target, arguments.bonePairs);
    SINEW_TRY(map);
    for (const AnimationData* clip : clips) {
        Result<AnimationData> made = retarget(source, *clip, target, map->pairs);
        SINEW_TRY(made);
        if (std::ranges::any_of(target.animations, [&](const AnimationData& own) { return own.name == made->name; })) {
            made->name += " (retargeted)";
        }
        target.animations.push_back(std::move(*made));
    }
    detail::addCopyright(target.copyright, source.copyright);
    if (!source.extras.empty() && source.extras != target.extras) {
        app::printWarnings({fmt::format("{}: only its clips and copyright are taken; its extras are left out: {:.300}",
                                        source.file, source.extras)});
    }
    return describe(*map, source, target);
}

} // namespace

Result<std::string> editClips(Input& input, const ConvertArguments& arguments, const FileSystem& fileSystem) {
    Result<std::string> report = std::string{};
    if (arguments.retarget.empty() && arguments.settings.empty()) {
        return report;
    }
    if (input.scene || arguments.scene) {
        return Error{ErrorCode::InvalidArgument, "--retarget and --settings are for a model, and not a scene"};
    }
    input.cooked = nullptr;
    input.model.up = arguments.up.value_or(input.model.up);
    if (!arguments.retarget.empty()) {
        report = addRetargeted(input.model, arguments, fileSystem);
        SINEW_TRY(report);
    }
    if (!arguments.settings.empty()) {
        Warnings warnings;
        SINEW_TRY(applyPlaybackSettings(
            input.model, pathFromUtf8(arguments.settings),
            {.fileSystem = &fileSystem, .limits = arguments.input.limits, .warnings = &warnings}));
        app::printWarnings(warnings);
    }
    return report;
}

} // namespace sinew::tools
