#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/core/scene_data.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/save.hpp>
#include <sinew/io/texture_animation.hpp>

#include <array>

// The pipeline knows the formats only through the table in formats/table.cpp.
namespace sinew::io {

class SaveContext;

inline constexpr std::string_view placeholderBoneName = "(placeholder)";

/// The files that a save made beside its main one, by name. Each has its fingerprint, if the format records any.
using SideFileList = std::map<std::string, std::string>;

/// What a format can do. A function is null where the format has no such thing. All throw Failure.
/// A reader gets every file of the call, and leaves validation to its caller.
struct FormatCodec {
    template <typename Data>
    using Reader = Data(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);

    Reader<ModelData>* read = nullptr;
    /// Returns the bytes of the main file, and adds any others to the context.
    std::vector<std::byte> (*write)(SaveContext& context) = nullptr;

    Reader<SceneData>* readScene = nullptr;
    /// Only the meshes of a scene, for another scene that refers to its files.
    Reader<ModelData>* readLibrary = nullptr;
    /// For models that hold more than a CoreModel does. Validates and bakes; the caller adds the files and options.
    Reader<AssetData>* readAssembly = nullptr;
    Reader<std::vector<TextureAnimationData>>* readTextureAnimations = nullptr;
    /// The scene is valid. The main file comes last.
    std::vector<OutputFile> (*writeScene)(const SceneData& scene, const std::filesystem::path& file,
                                          const SaveOptions& options) = nullptr;

    /// The model of a format that is baked already, in a copy of the bytes. Fails if an option would change it.
    std::shared_ptr<const CoreModel> (*readBaked)(const MemoryFile& file, const LoadOptions& options) = nullptr;
    /// Reads from the disk straight into the memory that the model keeps. Gives null if the file is of another format
    /// or cannot be read, which the usual way of loading then explains.
    std::shared_ptr<const CoreModel> (*readInPlace)(const std::filesystem::path& file,
                                                    const LoadOptions& options) = nullptr;
    /// Of the context's own model, this uses only the images and the up axis.
    std::vector<std::byte> (*writeBaked)(const CoreModel& model, SaveContext& context) = nullptr;

    /// What an earlier save made beside this main file, and a new one may therefore replace.
    SideFileList (*sideFilesOf)(const SourceFile& file, const Limits& limits) = nullptr;
    /// Called when a model is saved in any other format, to warn of what only this one gives a meaning to.
    void (*warnOfExport)(SaveContext& context) = nullptr;
};

/// One row of the table.
struct Format {
    std::string_view name;
    /// The CMake option that switches it off.
    std::string_view option;
    /// Unknown for the bytes of another format. It is always built in, so that an error can name the format.
    FileFormat (*recognise)(std::span<const std::byte> bytes) = nullptr;
    /// With their dots. They choose the format of an output, and never that of an input.
    std::array<std::string_view, 2> extensions;
    /// The error for loading one of its files together with others; empty if that is allowed.
    std::string_view whyAlone;
    /// Null if the format is switched off.
    const FormatCodec* codec = nullptr;
    bool writesModels = false;
    bool writesScenes = false;
    /// Masks, markers, root motion and additive clips.
    bool holdsPlaybackData = false;

    /// Throws Failure, naming `file`, if the format is switched off.
    [[nodiscard]] const FormatCodec& codecFor(std::string_view file) const;
};

/// In the order in which they are tried, those that are switched off included.
std::span<const Format> formatTable() noexcept;

/// The table must have such a row.
const Format& formatNamed(std::string_view name);

/// Null if no format recognises the bytes.
const Format* findFormat(std::span<const std::byte> bytes);

/// What the bytes start as. Unlike identify(), it throws if the heap runs out.
FileFormat recognise(std::span<const std::byte> bytes);

/// Whether the file can be read only as a scene. A cooked scene holds a model too.
bool isScene(const SourceFile& file);

/// The format of a model's files. Throws Failure if there is none, or more than one.
const Format& modelFormatOf(std::span<const SourceFile> files);

/// Throws Failure if `file` is of a format that must come alone, and is one of several.
void checkAlone(const SourceFile& file, std::size_t fileCount);

/// The format that the extension of `file` names for a model. Throws Failure if there is none.
const Format& modelOutputFormat(const std::filesystem::path& file);

/// The format that the extension of `file` names for a scene, or else the last in the table that writes scenes.
const Format& sceneOutputFormat(const std::filesystem::path& file);

} // namespace sinew::io
