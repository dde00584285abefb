#include "formats/cal3d/convert.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace sinew::io::cal3d {
namespace {

/// osgCal keeps settings in map names, as in "DiffuseMap:skin.dds" and "Sides:2". One letter is a drive, not a tag.
std::string_view tagOf(std::string_view name) {
    const std::size_t colon = name.find(':');
    const std::string_view tag = name.substr(0, colon == std::string_view::npos ? 0 : colon);
    const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    return tag.size() > 1 && std::all_of(tag.begin(), tag.end(), isLetter) ? tag : std::string_view{};
}

/// Where nothing says what a map is for, the first is the colour, as in Cal3D's viewers.
TextureUsage usageOf(std::string_view purpose, bool hasColor) {
    const std::string folded = foldCase(purpose);
    if (folded.starts_with("normal")) {
        return TextureUsage::Normal;
    }
    return !hasColor && (folded.empty() || folded.starts_with("diffuse")) ? TextureUsage::BaseColor
                                                                          : TextureUsage::Other;
}

} // namespace

void bindMaps(MaterialData& material, const SourceFile& file, std::vector<ImageData>& images, LoadContext& context) {
    bool hasColor = false;
    for (std::size_t index = 0; index < material.maps.size(); ++index) {
        MapData& map = material.maps[index];
        const std::string_view tag = tagOf(map.name);
        const std::string_view name = trim(std::string_view{map.name}.substr(tag.empty() ? 0 : tag.size() + 1));
        if (name.empty() || (!tag.empty() && !tag.ends_with("Map"))) {
            map.binding.usage = TextureUsage::Other;
            material.surface.twoSided |= tag == "Sides" && name == "2";
            continue;
        }
        map.binding.usage = usageOf(tag.empty() ? map.type : tag, hasColor);
        hasColor |= map.binding.usage == TextureUsage::BaseColor;
        const Result<SourceFile> found = context.findImage(file, name);
        if (!found) {
            context.warn("{}: map {} has no image: {}", file.name, index, found.error().message);
            continue;
        }
        const auto known = std::find_if(images.begin(), images.end(),
                                        [&](const ImageData& image) { return image.path == found->path; });
        map.binding.image = static_cast<std::int32_t>(known - images.begin());
        if (known == images.end()) {
            images.push_back({.name = std::string{name.substr(name.find_last_of("/\\") + 1)}, .path = found->path});
        }
    }
}

} // namespace sinew::io::cal3d
