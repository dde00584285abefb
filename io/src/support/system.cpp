#include "support/system.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include <fcntl.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

// What POSIX and Windows' C library have in common. The rest is in system_posix.cpp or system_windows.cpp.
namespace sinew::io {
namespace {

/// The system may move fewer bytes than it is asked to.
template <typename Byte, typename Call>
std::error_code transferAll(int descriptor, std::span<Byte> bytes, Call call) {
    while (!bytes.empty()) {
        const auto moved =
            call(descriptor, bytes.data(), static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1U << 30)));
        if (moved > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(moved));
        } else if (moved == 0 || errno != EINTR) {
            return {moved == 0 ? EIO : errno, std::generic_category()};
        }
    }
    return {};
}

} // namespace

std::string describe(std::error_code error) {
    const std::error_condition portable = error.default_error_condition();
    return portable.category() == std::generic_category() ? portable.message()
                                                          : "system error " + std::to_string(error.value());
}

std::error_code SystemFile::errorUnless(bool succeeded) noexcept {
    return succeeded ? std::error_code{} : std::error_code{errno, std::generic_category()};
}

int SystemFile::flagsOf(Mode mode) noexcept {
    constexpr int create = O_WRONLY | O_CREAT | O_EXCL;
    return std::array{O_RDONLY, O_RDWR, O_WRONLY | O_APPEND, create, create}[static_cast<std::size_t>(mode)];
}

SystemFile::~SystemFile() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
}

std::error_code SystemFile::read(std::span<std::byte> bytes) const noexcept {
    return transferAll(descriptor_, bytes, ::read);
}

std::error_code SystemFile::write(std::span<const std::byte> bytes) const noexcept {
    return transferAll(descriptor_, bytes, ::write);
}

std::error_code SystemFile::append(const std::filesystem::path& path, std::span<const std::byte> bytes) noexcept {
    SystemFile stream;
    const std::error_code error = stream.open(path, Mode::Append);
    return error ? error : stream.write(bytes);
}

} // namespace sinew::io
