#include "cooked/mapped_file.hpp"

#if __has_include(<sys/mman.h>)
#include <array>
#include <cstdint>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sinew::io {
namespace {

// The checksum reads every page at once, and one call costs less than a fault for each few.
#ifdef MAP_POPULATE
constexpr int mapFlags = MAP_PRIVATE | MAP_POPULATE;
#else
constexpr int mapFlags = MAP_PRIVATE;
#endif

} // namespace

std::optional<MappedFile> mapFile(const std::filesystem::path& path, std::size_t maxBytes,
                                  bool (*wanted)(std::span<const std::byte> start)) {
    // Merely opening a pipe or a device can block or have effects.
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return std::nullopt;
    }
    std::array<std::byte, 8> start{};
    const bool suits = fstat(file, &status) == 0 && static_cast<std::uintmax_t>(status.st_size) <= maxBytes &&
                       read(file, start.data(), start.size()) == std::ssize(start) && wanted(start);
    const auto size = static_cast<std::size_t>(status.st_size);
    void* memory = suits ? mmap(nullptr, size, PROT_READ, mapFlags, file, 0) : MAP_FAILED;
    close(file);
    if (memory == MAP_FAILED) {
        return std::nullopt;
    }
    return MappedFile{{static_cast<const std::byte*>(memory), size},
                      std::shared_ptr<void>{memory, [size](void* mapped) { munmap(mapped, size); }}};
}

} // namespace sinew::io
#else
std::optional<sinew::io::MappedFile> sinew::io::mapFile(const std::filesystem::path& /*path*/, std::size_t /*maxBytes*/,
                                                        bool (* /*wanted*/)(std::span<const std::byte> start)) {
    return std::nullopt;
}
#endif
