#include "formats/cooked/format.hpp"
#include "pipeline/nested_options.hpp"
#include "support/system.hpp"

#include <core/base/memory.hpp>
#include <sinew/core/cooked.hpp>

#include <algorithm>
#include <array>

namespace sinew::io::cooked {
namespace {

bool hasTangents(const CoreModel& model) {
    for (std::size_t index = 0; index < model.meshCount(); ++index) {
        const CoreMesh& mesh = model.mesh(static_cast<MeshId>(index));
        for (std::size_t submesh = 0; submesh < mesh.submeshCount(); ++submesh) {
            if (!mesh.submesh(submesh).hasTangents()) {
                return false;
            }
        }
    }
    return true;
}

bool hasFlatShading(const CoreModel& model) {
    return std::ranges::any_of(orFail(model.tryToData()).meshes, [](const MeshData& mesh) {
        return std::ranges::any_of(mesh.submeshes, &SubmeshData::flatShaded);
    });
}

ModelData read(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& /*context*/) {
    const SourceFile& file = files.front();
    ModelData data = orFail(orFail(viewCooked(file.bytes, {.limits = options.limits, .name = file.name}))->tryToData());
    data.file = file.name;
    return data;
}

/// The model, in a copy of the bytes unless they have an owner.
std::shared_ptr<const CoreModel> view(const MemoryFile& file, std::shared_ptr<const void> owner,
                                      const LoadOptions& options) {
    checkNestedBake(options);
    const bool copy = owner == nullptr;
    std::shared_ptr<const CoreModel> model = orFail(viewCooked(file.bytes, {.owner = std::move(owner),
                                                                            .copy = copy,
                                                                            .allocator = options.bake.allocator,
                                                                            .limits = options.limits,
                                                                            .name = file.name}));
    for (const auto& [wanted, change] : {std::pair{options.prune.enabled, "pruning"},
                                         {options.generateLod.has_value(), "generating LOD"},
                                         {options.smoothNormals && hasFlatShading(*model), "smoothing normals"},
                                         {options.bake.tangentUvSet && !hasTangents(*model), "adding tangents"}}) {
        if (wanted) {
            fail(ErrorCode::InvalidArgument,
                 "{}: a cooked model is used as it is, so {} must be done when it is cooked", file.name, change);
        }
    }
    return model;
}

std::shared_ptr<const CoreModel> readBaked(const MemoryFile& file, const LoadOptions& options) {
    return view(file, nullptr, options);
}

std::shared_ptr<const CoreModel> readInPlace(const std::filesystem::path& path, const LoadOptions& options) {
    // This fails for a pipe or a device, which must not even be opened.
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    std::array<std::byte, 8> start{};
    SystemFile file;
    if (error || size < start.size() || size > options.limits.maxFileBytes || file.open(path, SystemFile::Mode::Read) ||
        file.read(start) || !isCooked(start)) {
        return nullptr;
    }
    Allocator& allocator = options.bake.allocator != nullptr ? *options.bake.allocator : defaultAllocator();
    const Result<std::shared_ptr<std::byte>> allocated =
        detail::allocateUninitialised(static_cast<std::size_t>(size), allocator, "its bytes");
    if (!allocated) {
        fail(allocated.error().code, "{}: {}", pathToUtf8(path), allocated.error().message);
    }
    std::shared_ptr<std::byte> memory = *allocated;
    const std::span<std::byte> bytes{memory.get(), static_cast<std::size_t>(size)};
    std::ranges::copy(start, bytes.begin());
    return file.read(bytes.subspan(start.size())) ? nullptr
                                                  : view({bytes, pathToUtf8(path)}, std::move(memory), options);
}

} // namespace

const FormatCodec codec{
    .read = read, .write = write, .readBaked = readBaked, .readInPlace = readInPlace, .writeBaked = writeBaked};

} // namespace sinew::io::cooked
