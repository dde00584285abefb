#include "formats/cooked/format.hpp"
#include "pipeline/nested_options.hpp"
#include "pipeline/save/context.hpp"

#include <sinew/core/cooked.hpp>

namespace sinew::io::cooked {

std::vector<std::byte> writeBaked(const CoreModel& model, SaveContext& context) {
    std::vector<ImageData> images;
    for (const ImageData& image : context.model().images) {
        images.push_back({.name = image.name,
                          .mimeType = image.mimeType,
                          .bytes = context.readImage(image).value_or(std::vector<std::byte>{})});
        context.takeBytes(images.back().bytes.size(), 1);
        context.reportProgress();
    }
    Result<std::vector<std::byte>> bytes =
        cook(model, {.up = context.up(), .images = images, .limits = context.options().limits});
    if (!bytes) {
        fail(bytes.error().code, "{}: {}", context.name(), bytes.error().message);
    }
    return std::move(*bytes);
}

std::vector<std::byte> write(SaveContext& context) {
    std::optional<ModelData> looped;
    if (context.options().closeLoops) {
        for (AnimationData& clip : looped.emplace(context.model()).animations) {
            clip.closeLoop = true;
        }
    }
    Warnings warnings;
    checkNestedBake(context.options());
    if (context.options().bake.progress) {
        fail(ErrorCode::InvalidArgument, "set the options' own `progress`, and not that in `bake`");
    }
    BakeOptions options = context.options().bake;
    options.limits = context.options().limits;
    options.warnings = &warnings;
    // The baker is cancelled by an error, and not by an exception.
    options.progress = [&](const BakeProgress& progress) {
        return guarded(context.name(), [&] {
            context.reportProgress(progress.fraction);
            return Result<void>{};
        });
    };
    const std::shared_ptr<const CoreModel> model = orFail(bake(looped ? *looped : context.model(), options));
    for (const std::string& warning : warnings) {
        context.warn(warning, "model", context.model().file);
    }
    return writeBaked(*model, context);
}

} // namespace sinew::io::cooked
