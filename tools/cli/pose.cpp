#include "app/console.hpp"
#include "cli/input.hpp"
#include "cli/json.hpp"
#include "cli/obj.hpp"

#include <sinew/io/load.hpp>
#include <sinew/io/output_file.hpp>
#include <sinew/io/paths.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::tools {
namespace {

Result<Model> posedModel(Input& input, const PoseArguments& arguments) {
    const Result<BakedClip> baked = bakeWithClip(input, arguments.clip, arguments.input.limits);
    SINEW_TRY(baked);
    Result<Model> model = Model::create(baked->core);
    SINEW_TRY(model);
    for (std::size_t mesh = 0; mesh < baked->core->meshCount(); ++mesh) {
        SINEW_TRY(model->attachMesh(static_cast<MeshId>(mesh)));
    }
    if (baked->clip) {
        const Layer layer{.clip = *baked->clip, .time = arguments.time, .mode = LayerMode::Action};
        SINEW_TRY(model->pose({&layer, 1}));
    }
    return model;
}

std::vector<BoneId> realBones(const ModelData& data) {
    std::vector<BoneId> bones;
    for (std::size_t index = 0; index < data.bones.size(); ++index) {
        if (!isPlaceholder(data.bones[index])) {
            bones.push_back(static_cast<BoneId>(index));
        }
    }
    return bones;
}

std::string toText(const Skeleton& skeleton, std::span<const BoneId> bones) {
    std::string text = fmt::format("{:>4} {:>12} {:>12} {:>12}  name\n", "bone", "x", "y", "z");
    for (const BoneId bone : bones) {
        const Vector3 origin = skeleton.modelTransform(bone).col(3);
        text += fmt::format("{:4} {:12.4f} {:12.4f} {:12.4f}  {}\n", skeleton.core().source(bone), origin.x(),
                            origin.y(), origin.z(), app::printable(skeleton.core().name(bone)));
    }
    return text;
}

} // namespace

Result<void> runPose(const PoseArguments& arguments) {
    Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    if (input->scene && !input->scene->assets.empty() && arguments.clip) {
        return Error{ErrorCode::InvalidArgument,
                     input->model.file + ": a scene is posed at rest; to pose a clip, name its model's files alone"};
    }
    SINEW_TRY(flattenInput(*input, arguments.input.limits));
    const Result<Model> model = posedModel(*input, arguments);
    SINEW_TRY(model);
    if (!arguments.output.empty()) {
        const Result<std::string> obj = toObj(*model);
        SINEW_TRY(obj);
        if (obj->empty()) {
            return Error{ErrorCode::InvalidAsset,
                         fmt::format("{}: the model has no vertices to write", input->model.file)};
        }
        const auto bytes = std::as_bytes(std::span{*obj});
        const OutputFile file{pathFromUtf8(arguments.output), {bytes.begin(), bytes.end()}};
        SINEW_TRY(writeFiles({&file, 1}));
    }
    const std::vector<BoneId> bones = realBones(input->model);
    if (bones.empty() && !input->model.bones.empty() && arguments.output.empty()) {
        return Error{
            ErrorCode::InvalidAsset,
            fmt::format("{}: has no bones to show without its skeleton; name that file too", input->model.file)};
    }
    if (arguments.json) {
        return app::printResult(poseJson(model->skeleton(), bones));
    }
    return arguments.output.empty() ? app::printResult(toText(model->skeleton(), bones)) : Result<void>{};
}

} // namespace sinew::tools
