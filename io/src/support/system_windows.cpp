#include "support/system.hpp"

#include "support/paths.hpp"
#include "support/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <aclapi.h>

namespace {

/// Without the prefix that asks Windows to take a path as it is written, which half of the C library does not know.
std::wstring ordinaryForm(std::wstring path) {
    constexpr std::wstring_view onShare = LR"(\\?\UNC\)";
    constexpr std::wstring_view onDrive = LR"(\\?\)";
    if (path.starts_with(onShare)) {
        path.replace(0, onShare.size(), LR"(\\)");
    } else if (path.starts_with(onDrive) && path.find(L':') == onDrive.size() + 1) {
        path.erase(0, onDrive.size());
    }
    return path;
}

} // namespace

// The standard's conversions throw at the first unit that is not valid, and any file or folder may hold one.
std::filesystem::path sinew::pathFromUtf8(std::string_view text) {
    const std::string valid = io::toValidUtf8(text);
    std::wstring wide;
    utf8::utf8to16(valid.begin(), valid.end(), std::back_inserter(wide));
    return ordinaryForm(std::move(wide));
}

std::string sinew::pathToUtf8(const std::filesystem::path& path) {
    const std::wstring wide = ordinaryForm(path.native());
    const auto units = static_cast<int>(wide.size());
    std::string text(3 * wide.size(), '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), units, text.data(), 3 * units, nullptr, nullptr));
    std::ranges::replace(text, '\\', '/'); // MinGW's generic form loses one of the two slashes before a server
    return text;
}

// Only the wide functions are called, since the others take the ANSI code page. Links are asked of Windows itself,
// since MinGW's std::filesystem knows of none.
namespace sinew::io {
namespace {

namespace fs = std::filesystem;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
constexpr DWORD shareEverything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

Handle own(HANDLE handle) noexcept {
    return {handle != INVALID_HANDLE_VALUE ? handle : nullptr, CloseHandle};
}

/// With no `access`, it is enough to ask about a file or a folder.
Handle openExisting(const wchar_t* path, DWORD access = 0) noexcept {
    const DWORD flags = access == 0 ? FILE_FLAG_BACKUP_SEMANTICS : 0; // which a folder needs
    return own(CreateFileW(path, access, shareEverything, nullptr, OPEN_EXISTING, flags, nullptr));
}

/// Calls a function of Windows that gives the room which it needs, and then with that room the length of its text.
template <typename Call>
std::optional<std::wstring> askForText(const Call& call) {
    const DWORD room = call(nullptr, 0);
    std::wstring text(room, L'\0');
    const DWORD length = room > 0 ? call(text.data(), room + 1) : 0;
    return length > 0 && length <= room ? std::optional{text.substr(0, length)} : std::nullopt;
}

/// Of something that exists: without links, junctions or short names, and in the letter case that is stored.
std::optional<std::wstring> finalPath(const std::wstring& path) {
    const Handle file = openExisting(path.c_str());
    const auto ask = [&](wchar_t* text, DWORD room) { return GetFinalPathNameByHandleW(file.get(), text, room, 0); };
    const std::optional<std::wstring> name = file ? askForText(ask) : std::nullopt;
    return name ? std::optional{ordinaryForm(*name)} : std::nullopt;
}

} // namespace

std::optional<fs::path> regularFileBehind(fs::path path) {
    if (std::error_code ignored; fs::is_other(fs::status(path, ignored))) {
        return std::nullopt;
    }
    const DWORD attributes = GetFileAttributesW(path.c_str());
    const bool isLink = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
    return isLink ? fs::path{finalPath(path.native()).value_or(path.native())} : path;
}

fs::path realPath(const fs::path& path) {
    const std::wstring full = askForText([&](wchar_t* text, DWORD room) {
                                  return GetFullPathNameW(path.c_str(), room, text, nullptr);
                              }).value_or(path.native());
    // The longest start that exists. Two letters are only a drive, or the slashes before a server.
    for (std::size_t end = full.size(); end > 2 && end != std::wstring::npos; end = full.rfind(L'\\', end - 1)) {
        if (const std::optional<std::wstring> real = finalPath(full.substr(0, end))) {
            return *real + full.substr(end);
        }
    }
    return full;
}

bool hasOtherNames(const fs::path& path) noexcept {
    const Handle file = openExisting(path.c_str());
    BY_HANDLE_FILE_INFORMATION facts{};
    return !file || GetFileInformationByHandle(file.get(), &facts) == 0 || facts.nNumberOfLinks > 1;
}

std::optional<std::string> environmentPath(const char* variable) {
    const wchar_t* value = _wgetenv(std::wstring{variable, variable + std::strlen(variable)}.c_str());
    return value != nullptr && *value != L'\0' ? std::optional{pathToUtf8(value)} : std::nullopt;
}

std::error_code SystemFile::open(const fs::path& path, Mode mode) noexcept {
    descriptor_ = _wopen(path.c_str(), flagsOf(mode) | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    return errorUnless(descriptor_ >= 0);
}

std::error_code SystemFile::finish(std::size_t size) const noexcept {
    return errorUnless(_chsize_s(descriptor_, static_cast<long long>(size)) == 0 && _commit(descriptor_) == 0);
}

// A new file would take its access list from its folder, and so show what the old one hid.
bool SystemFile::copyAccess(const fs::path& model, fs::perms /*permissions*/) const {
    ACL* list = nullptr;
    PSECURITY_DESCRIPTOR security = nullptr;
    if (GetNamedSecurityInfoW(model.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &list,
                              nullptr, &security) != ERROR_SUCCESS) {
        return false;
    }
    const std::unique_ptr<void, decltype(&LocalFree)> owner{security, LocalFree};
    if (list == nullptr) { // a file system without any, such as FAT
        return true;
    }
    const Handle file = own(ReOpenFile(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor_)), READ_CONTROL | WRITE_DAC,
                                       shareEverything, 0));
    // SetSecurityInfo() would add what the folder hands down.
    return file && SetKernelObjectSecurity(file.get(), DACL_SECURITY_INFORMATION, security) != 0;
}

Writability writabilityOf(const fs::path& path) noexcept {
    // Opening it is what consults its access list.
    if (!openExisting(path.c_str(), FILE_WRITE_DATA) && GetLastError() == ERROR_ACCESS_DENIED) {
        return Writability::Protected;
    }
    const bool isHeld = !openExisting(path.c_str(), DELETE) && GetLastError() == ERROR_SHARING_VIOLATION;
    return isHeld ? Writability::InUse : Writability::Writable;
}

// The permissions say nothing here: it is all in the access list.
bool mayBePrivate(fs::perms /*permissions*/) noexcept {
    return true;
}

void flushFolder(const fs::path& /*folder*/) noexcept {}

// libstdc++'s directory_iterator ends the program when the heap runs out.
std::vector<std::string> listFolder(const fs::path& folder) {
    std::vector<std::string> names;
    WIN32_FIND_DATAW entry{};
    const HANDLE first = FindFirstFileW((folder / L"*").c_str(), &entry);
    const std::unique_ptr<void, decltype(&FindClose)> search{first != INVALID_HANDLE_VALUE ? first : nullptr,
                                                             FindClose};
    for (bool found = search != nullptr; found; found = FindNextFileW(search.get(), &entry) != 0) {
        if (const std::wstring_view name = entry.cFileName; name != L"." && name != L"..") {
            names.push_back(pathToUtf8(name));
        }
    }
    return names;
}

std::error_code writeToStream(const fs::path& path, std::span<const std::byte> bytes) noexcept {
    return SystemFile::append(path, bytes);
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
    // The list of handlers is locked while one runs, so it must not be touched by a holder.
    SetConsoleCtrlHandler(waitForHolders, TRUE);
    ++holders;
    return {nullptr, [](void* /*nothing*/) {
                --holders;
                SetConsoleCtrlHandler(waitForHolders, FALSE);
            }};
}

} // namespace sinew::io
