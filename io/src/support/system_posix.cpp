#include "support/system.hpp"

#include "support/paths.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

std::filesystem::path sinew::pathFromUtf8(std::string_view text) {
    return text;
}

std::string sinew::pathToUtf8(const std::filesystem::path& path) {
    return path.generic_string();
}

namespace sinew::io {

std::optional<std::filesystem::path> regularFileBehind(std::filesystem::path path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (fs::is_other(fs::status(path, ignored))) {
        return std::nullopt;
    }
    // One link at a time, because the last may lead to no file yet.
    constexpr int mostLinks = 40;
    for (int link = 0; link < mostLinks; ++link) {
        const bool isLink = fs::is_symlink(fs::symlink_status(path, ignored));
        // Linux lists the open files as links in /proc, and macOS as plain files in /dev/fd.
        if (isLink || path.parent_path().filename() == "fd") {
            const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", ignored);
            if (folder == "/dev/fd" || (folder.filename() == "fd" && folder.native().starts_with("/proc/"))) {
                return std::nullopt;
            }
        }
        if (!isLink) {
            break;
        }
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return path;
}

std::filesystem::path realPath(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(path, error);
    const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
    return error ? absolute : real;
}

bool hasOtherNames(const std::filesystem::path& path) noexcept {
    std::error_code ignored;
    return std::filesystem::hard_link_count(path, ignored) > 1;
}

std::optional<std::string> environmentPath(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0' ? std::optional<std::string>{value} : std::nullopt;
}

std::error_code SystemFile::open(const std::filesystem::path& path, Mode mode) noexcept {
    descriptor_ = ::open(path.c_str(), flagsOf(mode) | O_CLOEXEC | O_NOCTTY, mode == Mode::Create ? 0666 : 0600);
#ifdef F_SETNOSIGPIPE
    // Apple's systems send that signal to any thread, so it is not enough for the writer to block it.
    if (descriptor_ >= 0 && mode == Mode::Append) {
        fcntl(descriptor_, F_SETNOSIGPIPE, 1);
    }
#endif
    return errorUnless(descriptor_ >= 0);
}

std::error_code SystemFile::finish(std::size_t size) const noexcept {
    // EINVAL comes from a file system that has nothing to flush to.
    return errorUnless(ftruncate(descriptor_, static_cast<off_t>(size)) == 0 &&
                       (fsync(descriptor_) == 0 || errno == EINVAL));
}

bool SystemFile::copyAccess(const std::filesystem::path& model, std::filesystem::perms permissions) const {
    struct stat status {};
    if (stat(model.c_str(), &status) != 0) {
        return false;
    }
    // A file system without owners, such as FAT, refuses even to set those that a file already has.
    struct stat own {};
    fstat(descriptor_, &own);
    bool hasGroup = own.st_gid == status.st_gid || fchown(descriptor_, static_cast<uid_t>(-1), status.st_gid) == 0;
#ifdef __linux__
    constexpr const char* accessList = "system.posix_acl_access";
    std::vector<char> list(std::max<ssize_t>(getxattr(model.c_str(), accessList, nullptr, 0), 0));
    if (list.empty() || !hasGroup) {
        fremovexattr(descriptor_, accessList); // the folder may have handed one down
    } else {
        hasGroup = getxattr(model.c_str(), accessList, list.data(), list.size()) == std::ssize(list) &&
                   fsetxattr(descriptor_, accessList, list.data(), list.size(), 0) == 0;
    }
#endif
    fchmod(descriptor_, static_cast<mode_t>(hasGroup ? permissions : permissions & ~std::filesystem::perms::group_all));
    return (own.st_uid == status.st_uid || fchown(descriptor_, status.st_uid, static_cast<gid_t>(-1)) == 0) && hasGroup;
}

Writability writabilityOf(const std::filesystem::path& path) noexcept {
#ifdef __ANDROID__
    constexpr int flags = 0; // Bionic refuses any, and an app has only one identity
#else
    constexpr int flags = AT_EACCESS;
#endif
    return faccessat(AT_FDCWD, path.c_str(), W_OK, flags) == 0 ? Writability::Writable : Writability::Protected;
}

bool mayBePrivate(std::filesystem::perms permissions) noexcept {
    return (permissions & std::filesystem::perms::others_read) == std::filesystem::perms::none;
}

void flushFolder(const std::filesystem::path& folder) noexcept {
    if (const int descriptor = ::open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        descriptor >= 0) {
        fsync(descriptor);
        ::close(descriptor);
    }
}

// libstdc++'s directory_iterator ends the program when the heap runs out.
std::vector<std::string> listFolder(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    const auto closeFolder = [](DIR* opened) { closedir(opened); };
    const std::unique_ptr<DIR, decltype(closeFolder)> stream{opendir(folder.c_str()), closeFolder};
    while (const dirent* entry = stream ? readdir(stream.get()) : nullptr) {
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            names.emplace_back(name);
        }
    }
    return names;
}

std::error_code writeToStream(const std::filesystem::path& path, std::span<const std::byte> bytes) noexcept {
    sigset_t brokenPipe;
    sigset_t before;
    sigemptyset(&brokenPipe);
    sigaddset(&brokenPipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &brokenPipe, &before);
    const std::error_code error = SystemFile::append(path, bytes);
    sigset_t pending;
    if (int taken = 0; error.value() == EPIPE && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1) {
        sigwait(&brokenPipe, &taken);
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return error;
}

std::shared_ptr<void> holdSignals() {
    sigset_t held;
    sigset_t before;
    sigfillset(&held);
    for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS}) {
        sigdelset(&held, fault);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return {nullptr, [before](void* /*nothing*/) { pthread_sigmask(SIG_SETMASK, &before, nullptr); }};
}

} // namespace sinew::io
