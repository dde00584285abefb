#include "pipeline/save/context.hpp"

#include "image/image_file.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace sinew::io {
namespace {

/// ASCII letters, digits and dashes, with one underscore for each run of anything else: the same on every system.
std::string plainName(std::string_view text) {
    constexpr std::size_t longest = 64;
    std::string name;
    for (const char c : text.substr(0, longest)) {
        if (isAsciiAlphanumeric(c) || c == '-') {
            name += c;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    return name.substr(0, name.find_last_not_of('_') + 1);
}

} // namespace

SaveContext::SaveContext(const ModelData& model, std::filesystem::path file, const SaveOptions& options)
    : model_(model), options_(options), file_(std::move(file)), name_(pathToUtf8(file_)), budget_(options.limits),
      sideFiles_(file_, options.limits) {}

void SaveContext::reportProgress(float fraction) {
    done_ += fraction > 0.0F ? 0 : 1;
    if (options_.progress) {
        orFail(options_.progress(
            {done_, model_.images.size() + model_.meshes.size() + model_.animations.size(), fraction}));
    }
}

void SaveContext::warn(const std::string& problem, std::string_view kind, std::string_view part) {
    const std::string place = fmt::format("{} \"{}\"", kind, excerpt(part));
    auto known = std::find_if(problems_.begin(), problems_.end(), [&](const Problem& p) { return p.text == problem; });
    if (known == problems_.end()) {
        known = problems_.insert(known, {problem, place});
    }
    known->parts.insert(place);
}

Warnings SaveContext::warnings() const {
    Warnings lines;
    for (const Problem& problem : problems_) {
        const std::size_t others = problem.parts.size() - 1;
        lines.push_back(fmt::format("{}: {}{}: {}", name_, problem.firstPart,
                                    others > 0 ? fmt::format(" and {} more", others) : "", problem.text));
    }
    return lines;
}

std::optional<std::vector<std::byte>> SaveContext::readImage(const ImageData& image) {
    std::vector<std::byte> bytes;
    try {
        bytes = readImageBytes(image.bytes, image.path, {options_.fileSystem, options_.limits});
    } catch (const Failure& failure) {
        if (failure.error().code == ErrorCode::OutOfMemory) {
            throw;
        }
        warn("left out: " + failure.error().message, "image", image.path.empty() ? image.name : image.path);
        return std::nullopt;
    }
    if (!image.bytes.empty()) {
        return bytes;
    }
    // A model may name any file as its image, and what is copied here may be published.
    const std::optional<ImageContent> content = findImageIn(bytes);
    if (!content) {
        warn("left out: the file is not an image", "image", image.path);
        return std::nullopt;
    }
    bytes.resize(content->size);
    // Otherwise a short list of images could have one large file copied without end.
    if (!imagePaths_.insert(image.path).second) {
        takeBytes(bytes.size(), 1);
    }
    return bytes;
}

std::string SaveContext::addFile(std::string_view part, std::string_view extension, std::vector<std::byte> bytes) {
    const std::string prefix = sideFiles_.stem();
    std::string stem = plainName(part);
    if (stem != prefix && !stem.starts_with(prefix + '_')) {
        stem = stem.empty() ? prefix : prefix + '_' + stem;
    }
    std::string name = sideFiles_.take(stem, extension);
    files_.push_back({sideFiles_.pathOf(name), std::move(bytes)});
    return name;
}

std::string SaveContext::addImageFile(const ImageData& image, std::string_view extension,
                                      std::vector<std::byte> bytes) {
    const std::string stem = plainName(image.name.substr(0, image.name.rfind('.')));
    const bool bare = stem.empty() || stem == sideFiles_.stem();
    return addFile(bare ? stem + "_texture" : stem, extension, std::move(bytes));
}

void SaveContext::warnOfLooseImages() {
    std::set<std::ptrdiff_t> used;
    for (const MaterialData& material : model_.materials) {
        for (const MapData& map : material.maps) {
            used.insert(map.binding.image);
        }
    }
    for (std::ptrdiff_t image = 0; image < std::ssize(model_.images); ++image) {
        if (!used.contains(image)) {
            warn("an image that no material uses is left out", "image", model_.images[image].name);
        }
    }
}

std::vector<OutputFile> SaveContext::takeFiles(std::vector<std::byte> mainFile) {
    files_.push_back({file_, std::move(mainFile)});
    return std::move(files_);
}

} // namespace sinew::io
