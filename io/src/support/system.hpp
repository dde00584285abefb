#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

// What the standard library cannot ask of the operating system.
namespace sinew::io {

/// An open file, which closes itself.
class SystemFile {
public:
    enum class Mode : std::uint8_t {
        Read,
        Overwrite, ///< Reads and writes from the start, without cutting the file short.
        Append,
        Create,        ///< Fails if the name is taken.
        CreatePrivate, ///< Fails if the name is taken. Only its owner may open it.
    };

    SystemFile() = default;
    SystemFile(const SystemFile&) = delete;
    SystemFile& operator=(const SystemFile&) = delete;
    ~SystemFile();

    [[nodiscard]] std::error_code open(const std::filesystem::path& path, Mode mode) noexcept;
    /// Fails unless it fills `bytes`.
    [[nodiscard]] std::error_code read(std::span<std::byte> bytes) const noexcept;
    [[nodiscard]] std::error_code write(std::span<const std::byte> bytes) const noexcept;
    /// Ends the file after `size` bytes, and waits until they are on the disk.
    [[nodiscard]] std::error_code finish(std::size_t size) const noexcept;

    /// Takes the owner, group and access list of `model`, and these permissions. False if the first three cannot all
    /// be had; then no group gets a permission that was meant for another.
    bool copyAccess(const std::filesystem::path& model, std::filesystem::perms permissions) const;

    static std::error_code append(const std::filesystem::path& path, std::span<const std::byte> bytes) noexcept;

private:
    static std::error_code errorUnless(bool succeeded) noexcept;
    static int flagsOf(Mode mode) noexcept;

    int descriptor_ = -1;
};

/// The file that the path names or would make, once links are followed. None for a pipe, a device, or a file that is
/// already open, as behind /dev/stdout.
std::optional<std::filesystem::path> regularFileBehind(std::filesystem::path path);

/// Appends to a pipe or a device. A pipe without a reader is an error, and raises no signal.
std::error_code writeToStream(const std::filesystem::path& path, std::span<const std::byte> bytes) noexcept;

/// Only on Windows does it matter that a file is in use, which means that another program has it open.
enum class Writability : std::uint8_t { Writable, Protected, InUse };

/// Whether this process may write to a file that exists.
Writability writabilityOf(const std::filesystem::path& path) noexcept;

/// Whether a file with these permissions may be kept from some users, so that new files beside it should be too.
bool mayBePrivate(std::filesystem::perms permissions) noexcept;

/// Makes the renames in a folder outlast a power cut, where the file system can.
void flushFolder(const std::filesystem::path& folder) noexcept;

/// In UTF-8. Empty if the folder cannot be listed.
std::vector<std::string> listFolder(const std::filesystem::path& folder);

/// The absolute path of the same place, without links as far as it exists.
std::filesystem::path realPath(const std::filesystem::path& path);

/// Whether a file that exists has hard links. True if that cannot be found out.
bool hasOtherNames(const std::filesystem::path& path) noexcept;

/// In UTF-8. None if the variable is not set, or is empty.
std::optional<std::string> environmentPath(const char* variable);

/// The cause in English. Windows would give its own errors in the user's language, and in the ANSI code page.
std::string describe(std::error_code error);

/// Signals to this thread, or on Windows the console's events, wait for as long as the result lives.
[[nodiscard]] std::shared_ptr<void> holdSignals();

} // namespace sinew::io
