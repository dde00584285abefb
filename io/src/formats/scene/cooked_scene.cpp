#include "formats/scene/format.hpp"
#include "formats/scene/xml_format.hpp"
#include "pipeline/save/context.hpp"
#include "support/byte_reader.hpp"
#include "support/byte_writer.hpp"
#include "support/paths.hpp"

#include <sinew/core/cooked.hpp>

#include <algorithm>

// docs/sinew-formats.md describes the bytes.
namespace sinew::io::cooked_scene {
namespace {

/// Both forms of a scene then hold copies of their own.
void forgetFiles(SceneData& scene) {
    scene.libraryFiles.clear();
    for (AssetData& asset : scene.assets) {
        asset.files.clear();
    }
}

void putBytes(ByteWriter& out, std::span<const std::byte> bytes) {
    out.u32(bytes.size());
    out.append(bytes);
    out.padTo(4);
}

std::span<const std::byte> takeBytes(ByteReader& in, const char* what) {
    const std::span<const std::byte> bytes = in.bytes(in.u32(what), what);
    in.bytes((4 - bytes.size() % 4) % 4, what);
    return bytes;
}

/// Textures are most of a scene, so those that `model` has are cut out and named by their index.
void putFile(ByteWriter& out, const OutputFile& file, const CoreModel& model, const Limits& limits) {
    const std::span<const CoreImage> shared = model.images();
    std::span<const std::byte> rest = file.bytes;
    ByteWriter pieces;
    std::uint32_t count = 1;
    const std::shared_ptr<const CoreModel> part =
        isCooked(rest) ? orFail(viewCooked(rest, {.limits = limits})) : nullptr;
    for (const CoreImage& image : part != nullptr ? part->images() : std::span<const CoreImage>{}) {
        const auto same = std::ranges::find_if(
            shared, [&](const CoreImage& other) { return std::ranges::equal(other.bytes, image.bytes); });
        if (same != shared.end() && !image.bytes.empty()) {
            const auto before = static_cast<std::size_t>(image.bytes.data() - rest.data());
            putBytes(pieces, rest.first(before));
            pieces.u32(same - shared.begin());
            rest = rest.subspan(before + image.bytes.size());
            ++count;
        }
    }
    putBytes(pieces, rest);
    pieces.u32(-1);
    const std::string name = pathToUtf8(file.path.filename());
    putBytes(out, std::as_bytes(std::span{name}));
    out.u32(count);
    out.append(pieces.bytes);
}

std::vector<std::byte> takeFile(ByteReader& in, std::span<const CoreImage> shared, Budget& budget) {
    ByteWriter file;
    for (std::uint32_t pieces = in.u32("the number of a file's pieces"); pieces > 0; --pieces) {
        file.append(takeBytes(in, "a piece of a file"));
        if (const std::int32_t image = in.i32("an image's index"); image != -1) {
            if (static_cast<std::size_t>(image) >= shared.size()) {
                in.reject("it names image {}, but there are {}", image, shared.size());
            }
            budget.takeBytes(in.file(), 1, shared[image].bytes.size());
            file.append(shared[image].bytes);
        }
    }
    return std::move(file.bytes);
}

SceneData read(std::span<const SourceFile> sources, const LoadOptions& options, LoadContext& context) {
    const SourceFile& file = sources.front();
    const ViewOptions view{.limits = options.limits, .name = file.name};
    const std::shared_ptr<const CoreModel> model = orFail(viewCooked(file.bytes, view));
    const std::string section = file.name + ": its scene section";
    ByteReader in{section, orFail(viewSceneSection(file.bytes, view))};
    MemoryFileSystem files;
    std::string path;
    for (std::uint32_t count = in.u32("the number of files"); count > 0; --count) {
        const std::span<const std::byte> name = takeBytes(in, "a file's name");
        path.assign(reinterpret_cast<const char*>(name.data()), name.size());
        files.add(path, takeFile(in, model->images(), context.budget()));
    }
    if (in.left() != 0 || !files.isFile(path)) {
        in.reject("its files do not fill it, or there are none");
    }
    LoadContext inner{files, {}, options.limits};
    SceneData scene;
    try {
        SourceFile xml = inner.given(path);
        inner.read(xml);
        scene = scene_xml::read(xml, options, inner);
    } catch (const Failure& failure) {
        fail(failure.error().code, "{}: {}", section, failure.error().message);
    }
    for (const std::string& warning : inner.warnings()) {
        context.warn("{}: {}", section, warning);
    }
    forgetFiles(scene);
    scene.library.file = file.name;
    return scene;
}

std::vector<OutputFile> write(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options) {
    Warnings warnings;
    SaveOptions own = options;
    own.bake.warnings = own.warnings = nullptr; // the XML form's say the same
    const std::vector<OutputFile> flat = orFail(encodeModel(orFail(flatten(scene, options.limits)), file, own));
    const std::shared_ptr<const CoreModel> model = orFail(viewCooked(flat.back().bytes, {.limits = options.limits}));

    SceneData whole = scene;
    forgetFiles(whole);
    own.warnings = &warnings;
    own.root.clear();
    // No folder has the output's name, so the names do not depend on what lies on the disk.
    const std::vector<OutputFile> parts = scene_xml::write(whole, file / "scene.xml", own);
    // The parts are no files of their own, so their warnings name the output.
    for (std::string& warning : warnings) {
        if (const std::string name = pathToUtf8(file); warning.starts_with(name + '/')) {
            warning.erase(name.size(), warning.find(": ", name.size()) - name.size());
        }
    }
    ByteWriter section;
    section.u32(parts.size());
    for (const OutputFile& part : parts) {
        putFile(section, part, *model, options.limits);
    }
    std::vector<OutputFile> output;
    output.push_back({file, orFail(cook(*model, {.limits = options.limits, .sceneSection = section.bytes}))});
    checkLoadsAgain(output, options, warnings);
    if (options.warnings != nullptr) {
        options.warnings->insert(options.warnings->end(), warnings.begin(), warnings.end());
    }
    return output;
}

} // namespace

const FormatCodec codec{.readScene = read, .writeScene = write};

} // namespace sinew::io::cooked_scene
