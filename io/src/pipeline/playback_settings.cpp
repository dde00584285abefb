#include <sinew/io/playback_settings.hpp>

#include "pipeline/loading.hpp"
#include "support/json/reader.hpp"
#include "support/text.hpp"

#include <sinew/core/clip_editing.hpp>

#include <algorithm>
#include <map>

namespace sinew {
namespace {

using namespace io;

/// A misspelt key would otherwise do nothing, and say nothing.
void allowOnlyKeys(const Json& object, std::initializer_list<std::string_view> keys) {
    for (const Json& member : object.members()) {
        if (std::find(keys.begin(), keys.end(), member.key()) == keys.end()) {
            member.reject("is not a known key");
        }
    }
}

template <typename T>
T orFailAt(const Json& place, Result<T> result) {
    if (!result) {
        const ErrorCode code = result.error().code;
        place.refuse(code == ErrorCode::InvalidArgument ? ErrorCode::InvalidAsset : code, result.error().message);
    }
    return std::move(result).value();
}

template <typename Part>
std::uint32_t indexNamed(const std::vector<Part>& parts, std::string_view name, const Json& place, const char* kind) {
    auto found = std::ranges::find(parts, name, &Part::name);
    if (found == parts.end()) {
        // A Cal3D clip is named after its file, whose accents macOS stores apart from their letters.
        found = std::ranges::find(parts, decomposeAccents(name),
                                  [](const Part& part) { return decomposeAccents(part.name); });
    }
    if (found == parts.end()) {
        place.refuse(ErrorCode::NotFound, fmt::format("no {} is named \"{}\"", kind, excerpt(name)));
    }
    return static_cast<std::uint32_t>(found - parts.begin());
}

MaskData readMask(const ModelData& model, const Json& list) {
    std::vector<MaskPart> parts;
    for (const Json& part : list) {
        if (part.isString()) {
            parts.push_back({std::string{part.text()}});
            continue;
        }
        allowOnlyKeys(part, {"bone", "weight", "descendants"});
        parts.push_back({std::string{part["bone"].text()}, part["weight"].number(1.0F),
                         !part["descendants"] || part["descendants"].flag()});
    }
    return orFailAt(list, makeMask(model, std::string{list.key()}, parts));
}

void addMasks(ModelData& model, const std::vector<Json>& lists) {
    std::map<std::string, std::size_t> places;
    for (std::size_t place = 0; place < model.masks.size(); ++place) {
        places.emplace(model.masks[place].name, place);
    }
    for (const Json& list : lists) {
        MaskData mask = readMask(model, list);
        const auto [known, isNew] = places.emplace(mask.name, model.masks.size());
        (isNew ? model.masks.emplace_back() : model.masks[known->second]) = std::move(mask);
    }
}

/// People copy the duration as it is printed, with three decimals.
float readClipTime(const Json& place, float duration) {
    const float time = place.number();
    if (time < 0.0F || time > duration + 1e-3F) {
        place.reject("is {}, outside the clip's 0 to {} s", time, duration);
    }
    return std::min(time, duration);
}

/// A string is taken as it is, and any other value as its JSON text.
std::string readPayload(const Json& payload) {
    if (payload.isString()) {
        return std::string{payload.text()};
    }
    return payload.isObject() && payload.members().empty() ? "{}" : payload.toText();
}

std::vector<MarkerData> readMarkers(const Json& list, float duration) {
    std::vector<MarkerData> markers;
    for (const Json& marker : list) {
        allowOnlyKeys(marker, {"name", "time", "sync", "duration", "payload"});
        markers.push_back({.name = std::string{marker["name"].text()},
                           .time = readClipTime(marker["time"], duration),
                           .sync = marker["sync"].flag(),
                           .duration = marker["duration"] ? readClipTime(marker["duration"], duration) : 0.0F,
                           .payload = readPayload(marker["payload"])});
    }
    return markers;
}

RootMotionOptions readRootMotion(const ModelData& model, const Json& settings) {
    RootMotionOptions options;
    if (!settings.isObject()) {
        return options;
    }
    allowOnlyKeys(settings, {"bone", "axes", "yaw"});
    if (const Json bone = settings["bone"]) {
        options.bone = BoneId{indexNamed(model.bones, bone.text(), bone, "bone")};
    }
    if (const Json axes = settings["axes"]) {
        const std::string letters = foldCase(axes.text());
        if (letters.find_first_not_of("xyz") != std::string::npos) {
            axes.reject("may hold only the letters x, y and z");
        }
        const auto has = [&](char axis) { return letters.find(axis) != std::string::npos; };
        options.axes = {has('x'), has('y'), has('z')};
    }
    options.yaw = !settings["yaw"] || settings["yaw"].flag();
    return options;
}

/// For a clip that was made in place.
void giveVelocity(AnimationData& clip, const Json& settings) {
    allowOnlyKeys(settings, {"velocity"});
    Vector3 velocity = Vector3::Zero();
    settings["velocity"].numbers({velocity.data(), 3});
    clip.rootMotion = {{{0.0F, clip.duration}, {Vector3::Zero(), clip.duration * velocity}}};
}

void addRootMotion(ModelData& model, std::uint32_t index, const Json& settings, LoadContext& context) {
    if (settings.isObject() && settings["velocity"]) {
        giveVelocity(model.animations[index], settings);
        return;
    }
    orFailAt(settings, extractRootMotion(model, AnimationId{index}, readRootMotion(model, settings)));
    const AnimationData& clip = model.animations[index];
    Bounds path;
    std::ranges::for_each(clip.rootMotion.translation.values, [&](const Vector3& place) { path.extend(place); });
    if (path.empty() || path.min == path.max) {
        context.warn("{}: clip \"{}\" plays in place; to move it, give its root motion a velocity", model.file,
                     excerpt(clip.name));
    }
}

void editClip(ModelData& model, const std::vector<AnimationData>& originals, const Json& settings,
              LoadContext& context) {
    allowOnlyKeys(settings, {"markers", "rootMotion", "additive"});
    const std::uint32_t index = indexNamed(originals, settings.key(), settings, "clip");
    if (const Json markers = settings["markers"]) {
        model.animations[index].markers = readMarkers(markers, originals[index].duration);
    }
    if (const Json motion = settings["rootMotion"]; motion.isObject() || motion.flag()) {
        if (settings["additive"].isObject() || settings["additive"].flag()) {
            motion.reject("cannot go with additive, which carries none");
        }
        addRootMotion(model, index, motion, context);
    }
    if (const Json additive = settings["additive"]; additive.isObject()) {
        allowOnlyKeys(additive, {"reference", "time"});
        const Json name = additive["reference"];
        const AnimationData rest;
        const AnimationData& reference = name ? originals[indexNamed(originals, name.text(), name, "clip")] : rest;
        const Json time = additive["time"];
        if (time && !name) {
            time.reject("needs a reference");
        }
        orFailAt(additive, makeAdditive(model, AnimationId{index}, reference,
                                        time ? readClipTime(time, reference.duration) : 0.0F));
    } else if (additive.flag()) {
        orFailAt(additive, makeAdditive(model, AnimationId{index}, originals[index]));
    }
}

} // namespace

Result<void> applyPlaybackSettings(ModelData& model, const std::filesystem::path& file, const LoadOptions& options) {
    Result<ModelData> edited =
        loadFiles({&file, 1}, options,
                  [&](std::span<const SourceFile> files, const LoadOptions& /*options*/, LoadContext& context) {
                      const JsonTree tree{files[0].name, files[0].bytes, context.budget().limits(), context};
                      const Json root = tree.root();
                      allowOnlyKeys(root, {"masks", "clips"});
                      ModelData rig{.file = model.file,
                                    .up = model.up,
                                    .bones = model.bones,
                                    .morphs = model.morphs,
                                    .animations = model.animations,
                                    .masks = model.masks};
                      const std::vector<Json> masks = root["masks"].members();
                      context.budget().takeBytes(files[0].name, masks.size(), rig.bones.size() * sizeof(float));
                      addMasks(rig, masks);
                      for (const Json& clip : root["clips"].members()) {
                          editClip(rig, model.animations, clip, context);
                      }
                      return rig;
                  });
    SINEW_TRY(edited);
    model.animations = std::move(edited->animations);
    model.masks = std::move(edited->masks);
    return {};
}

} // namespace sinew
