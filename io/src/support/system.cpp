#include "support/system.hpp"

#include "support/paths.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <atomic>

#include <io.h>
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <dirent.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace sinew::io {
namespace {

std::error_code errorUnless(bool succeeded) {
    return succeeded ? std::error_code{} : std::error_code{errno, std::generic_category()};
}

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

int flagsOf(SystemFile::Mode mode) {
    constexpr int create = O_WRONLY | O_CREAT | O_EXCL;
    return std::array{O_RDONLY, O_RDWR, O_WRONLY | O_APPEND, create, create}[static_cast<std::size_t>(mode)];
}

std::error_code append(const std::filesystem::path& path, std::span<const std::byte> bytes) noexcept {
    SystemFile stream;
    const std::error_code error = stream.open(path, SystemFile::Mode::Append);
    return error ? error : stream.write(bytes);
}

} // namespace

std::optional<std::filesystem::path> regularFileBehind(std::filesystem::path path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (fs::is_other(fs::status(path, ignored))) {
        return std::nullopt;
    }
    // One link at a time, because the last may lead to no file yet.
    constexpr int mostLinks = 40;
    for (int link = 0; link < mostLinks && fs::is_symlink(fs::symlink_status(path, ignored)); ++link) {
        const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", ignored);
        if (folder.filename() == "fd" && toUtf8(folder).starts_with("/proc/")) {
            return std::nullopt;
        }
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return path;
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

#ifdef _WIN32

std::error_code SystemFile::open(const std::filesystem::path& path, Mode mode) noexcept {
    descriptor_ = _wopen(path.c_str(), flagsOf(mode) | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    return errorUnless(descriptor_ >= 0);
}

std::error_code SystemFile::finish(std::size_t size) const noexcept {
    return errorUnless(_chsize_s(descriptor_, static_cast<long long>(size)) == 0 && _commit(descriptor_) == 0);
}

// A new file takes its access list from its folder.
bool SystemFile::copyAccess(const std::filesystem::path& /*model*/, std::filesystem::perms /*permissions*/) const {
    return true;
}

bool mayWrite(const std::filesystem::path& path) noexcept {
    constexpr int writing = 2;
    return _waccess(path.c_str(), writing) == 0;
}

void flushFolder(const std::filesystem::path& /*folder*/) noexcept {}

std::vector<std::string> listFolder(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry{folder, error}; !error && entry != end(entry);
         entry.increment(error)) {
        names.push_back(toUtf8(entry->path().filename()));
    }
    return names;
}

std::error_code writeToStream(const std::filesystem::path& path, std::span<const std::byte> bytes) noexcept {
    return append(path, bytes);
}

namespace {

std::atomic<int> holders{0};

/// Windows calls this on a thread of its own, and goes on to end the process when it returns.
BOOL WINAPI waitForHolders(DWORD /*event*/) {
    while (holders > 0) {
        Sleep(10);
    }
    return FALSE;
}

} // namespace

std::shared_ptr<void> holdSignals() {
    ++holders;
    SetConsoleCtrlHandler(waitForHolders, TRUE);
    return {nullptr, [](void* /*nothing*/) {
                --holders;
                SetConsoleCtrlHandler(waitForHolders, FALSE);
            }};
}

#else

std::error_code SystemFile::open(const std::filesystem::path& path, Mode mode) noexcept {
    descriptor_ = ::open(path.c_str(), flagsOf(mode) | O_CLOEXEC | O_NOCTTY, mode == Mode::Create ? 0666 : 0600);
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

bool mayWrite(const std::filesystem::path& path) noexcept {
    return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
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
    const std::error_code error = append(path, bytes);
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

#endif

} // namespace sinew::io
