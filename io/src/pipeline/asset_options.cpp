#include "pipeline/asset_options.hpp"

#include <charconv>

namespace sinew::io {
namespace {

template <typename Options>
auto switchesOf(Options& options) {
    return std::array{std::pair{"rotate-x-axis", &options.cal3d.rotateXAxis},
                      std::pair{"invert-v", &options.cal3d.invertV},
                      std::pair{"flip-winding", &options.cal3d.flipWinding},
                      std::pair{"smooth-normals", &options.smoothNormals}, std::pair{"prune", &options.prune.enabled}};
}

} // namespace

std::vector<std::string> toOptionWords(const LoadOptions& options) {
    std::vector<std::string> words;
    for (const auto& [name, isOn] : switchesOf(options)) {
        if (*isOn) {
            words.emplace_back(name);
        }
    }
    for (const std::string& bone : options.prune.keep) {
        words.push_back("keep=" + bone);
    }
    for (const std::uint32_t part : options.mdm.parts) {
        words.push_back("part=" + std::to_string(part));
    }
    return words;
}

bool applyOptionWord(std::string_view word, LoadOptions& options) {
    for (const auto& [name, isOn] : switchesOf(options)) {
        if (word == name) {
            return *isOn = true;
        }
    }
    const std::string_view value = word.substr(word.find('=') + 1);
    if (word.starts_with("keep=")) {
        options.prune.keep.emplace_back(value);
        return true;
    }
    if (!word.starts_with("part=")) {
        return false;
    }
    const auto [end, error] =
        std::from_chars(value.data(), value.data() + value.size(), options.mdm.parts.emplace_back());
    return error == std::errc{} && end == value.data() + value.size();
}

} // namespace sinew::io
