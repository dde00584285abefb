#include "pipeline/load_context.hpp"

#include "support/absent_files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace sinew::io {

void checkFileSize(std::string_view file, std::size_t size, const Limits& limits) {
    if (size > limits.maxFileBytes) {
        failLimit(detail::fileBytesLimit, limits, size, "{}: {} bytes exceed", file, size);
    }
}

std::optional<std::string> decodeWithin(const SourceFile& file, const Limits& limits) {
    if (file.bytes.size() > limits.maxDataBytes) {
        failLimit(detail::dataBytesLimit, limits, file.bytes.size(), "{}: its text exceeds", file.name);
    }
    return decodeText(file.bytes);
}

void Budget::checkBones(std::string_view file, std::size_t count) const {
    if (count > limits_.maxBones) {
        failLimit(detail::bonesLimit, limits_, count, "{}: {} bones exceed", file, count);
    }
}

void Budget::takeVertices(std::string_view file, std::size_t count) {
    if (count > limits_.maxVertices - vertices_) {
        const std::uint64_t needed = std::uint64_t{vertices_} + count;
        failLimit(detail::verticesLimit, limits_, needed, "{}: {} vertices in the model exceed", file, needed);
    }
    vertices_ += count;
}

void Budget::takeBytes(std::string_view file, std::size_t count, std::size_t bytesEach) {
    if (bytesEach != 0 && count > (limits_.maxDataBytes - bytes_) / bytesEach) {
        const std::uint64_t countable = std::min<std::uint64_t>(count, (UINT64_MAX - bytes_) / bytesEach);
        failLimit(detail::dataBytesLimit, limits_, bytes_ + countable * bytesEach, "{}: the model's data exceeds",
                  file);
    }
    bytes_ += count * bytesEach;
}

LoadContext::LoadContext(const FileSystem& fileSystem, std::string root, const Limits& limits)
    : fileSystem_(fileSystem), references_(fileSystem, std::move(root)), budget_(limits) {}

Result<SourceFile> LoadContext::findImage(const SourceFile& from, std::string_view reference) const {
    Result<SourceFile> image = find(from, reference);
    if (const std::size_t slash = reference.find_last_of("/\\"); !image && slash != std::string_view::npos) {
        if (Result<SourceFile> beside = find(from, reference.substr(slash + 1))) {
            return beside;
        }
    }
    return image;
}

void LoadContext::read(SourceFile& file) const {
    Result<std::vector<std::byte>> bytes = fileSystem_.read(file.path, budget_.limits().maxFileBytes);
    if (!bytes) {
        fail(bytes.error().code, "{}: {}", file.name, bytes.error().message);
    }
    checkFileSize(file.name, bytes->size(), budget_.limits());
    if (isLfsPointer(*bytes)) {
        fail(ErrorCode::InvalidAsset, "{}: {}", file.name, lfsPointerCause);
    }
    file.bytes = std::move(*bytes);
}

} // namespace sinew::io
