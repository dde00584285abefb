#pragma once

#include "pipeline/load_context.hpp"
#include "pipeline/save/side_files.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/save.hpp>

#include <map>
#include <set>

namespace sinew::io {

/// What the parts of one writer share: a valid model, the options, and the files and warnings so far.
class SaveContext {
public:
    SaveContext(const ModelData& model, std::filesystem::path file, const SaveOptions& options);

    [[nodiscard]] const ModelData& model() const { return model_; }
    [[nodiscard]] const SaveOptions& options() const { return options_; }
    [[nodiscard]] UpAxis up() const { return options_.up.value_or(model_.up); }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] const std::string& name() const { return name_; }

    /// Call before allocating what can be far larger than the model. Throws Failure beyond Limits::maxDataBytes.
    void takeBytes(std::size_t count, std::size_t bytesEach) { budget_.takeBytes(name_, count, bytesEach); }

    /// Call after each image, mesh and clip, or within one with the fraction of it that is done.
    void reportProgress(float fraction = 0.0F);

    /// Notes that `problem` concerns a part, such as ("mesh", "cape"). One warning covers all the parts that have it.
    void warn(const std::string& problem, std::string_view kind, std::string_view part);

    /// The image's file. If it cannot be read or is no image, there is a warning and nothing.
    std::optional<std::vector<std::byte>> readImage(const ImageData& image);

    /// Adds a file beside the main one, and returns its name, which is safe whatever `part` holds.
    std::string addFile(std::string_view part, std::string_view extension, std::vector<std::byte> bytes);

    /// Adds an image beside the main file, but never under its bare stem, which is where people keep a preview.
    std::string addImageFile(const ImageData& image, std::string_view extension, std::vector<std::byte> bytes);

    /// For the formats that hold only the images that materials use.
    void warnOfLooseImages();

    [[nodiscard]] std::span<const OutputFile> addedFiles() const { return files_; }
    /// The files, with the main one last.
    std::vector<OutputFile> takeFiles(std::vector<std::byte> mainFile);
    [[nodiscard]] Warnings warnings() const;

private:
    struct Problem {
        std::string text;
        std::string firstPart;
        std::set<std::string> parts;
    };

    const ModelData& model_;
    const SaveOptions& options_;
    std::filesystem::path file_;
    std::string name_;
    Budget budget_;
    std::size_t done_ = 0;
    std::vector<Problem> problems_;
    std::set<std::string> imagePaths_;
    SideFiles sideFiles_;
    std::vector<OutputFile> files_;
};

/// Throws Failure if the files, of which the main one is last, would not load under the save's limits. Warns if they
/// are only beyond the default ones, or if the cause may lie in a scene's assets.
void checkLoadsAgain(std::span<const OutputFile> files, const SaveOptions& options, Warnings& warnings);

} // namespace sinew::io
