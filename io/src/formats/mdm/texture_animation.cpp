#include "formats/mdm/read.hpp"
#include "formats/mdm/sections.hpp"
#include "support/text.hpp"

#include <array>

namespace sinew::io::mdm {
namespace {

ImageData findFrame(const SourceFile& file, const SectionValue& name, const LoadContext& context) {
    Result<SourceFile> found = context.findImage(file, name.text + ".pcx");
    if (!found) {
        found = context.findImage(file, name.text);
    }
    if (!found) {
        fail(found.error().code, "{}: {}", name.place, found.error().message);
    }
    return {.name = baseName(found->path), .path = found->path};
}

TextureAnimationData toAnimation(const SourceFile& file, const Section& section, const LoadContext& context) {
    if (section.values.size() % 2 != 0) {
        fail(ErrorCode::InvalidAsset, "{}: the frame has no duration", section.values.back().place);
    }
    TextureAnimationData animation{section.name};
    for (std::size_t at = 0; at < section.values.size(); at += 2) {
        const SectionValue& ticks = section.values[at + 1];
        if (ticks.number < 0.0) {
            fail(ErrorCode::InvalidAsset, "{}: the duration {} is negative", ticks.place, ticks.number);
        }
        if (ticks.number > 0.0) {
            animation.frames.push_back(
                {findFrame(file, section.values[at], context), static_cast<float>(ticks.number / ticksPerSecond)});
        }
    }
    if (animation.frames.empty()) {
        fail(ErrorCode::InvalidAsset, "{}: [{}] has no frame that lasts", section.place, excerpt(section.name));
    }
    return animation;
}

} // namespace

std::vector<TextureAnimationData> readTextureAnimations(std::span<const SourceFile> files,
                                                        const LoadOptions& /*options*/, LoadContext& context) {
    std::vector<TextureAnimationData> animations;
    for (const Section& section : readSections(files[0], std::array{ValueType::Text, ValueType::Integer}, context)) {
        animations.push_back(toAnimation(files[0], section, context));
    }
    return animations;
}

} // namespace sinew::io::mdm
