#include <sinew/io/output_file.hpp>

#include "support/failure.hpp"
#include "support/system.hpp"

#include <deque>
#include <optional>
#include <random>

namespace sinew {
namespace {

using namespace io;
namespace fs = std::filesystem;

/// The writing of one file, in steps. What is left of its temporary files goes with it.
class Replacement {
public:
    /// Changes nothing yet, but refuses what cannot be written.
    explicit Replacement(const OutputFile& file) : file_(file) {
        std::error_code error;
        const fs::file_status status = fs::status(file.path, error);
        check(status.type() == fs::file_type::not_found ? std::error_code{} : error);
        check(fs::is_directory(status) ? std::make_error_code(std::errc::is_a_directory) : std::error_code{});
        existed_ = fs::exists(status);
        permissions_ = status.permissions();
        // The bits are looked at too, because the superuser may write to anything.
        constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
        const Writability writability = existed_ ? writabilityOf(file.path) : Writability::Writable;
        if (existed_ && ((permissions_ & writable) == fs::perms::none || writability == Writability::Protected)) {
            refuse("it is write-protected");
        }
        if (writability == Writability::InUse) {
            refuse("another program has it open");
        }
        const std::optional<fs::path> real = regularFileBehind(file.path);
        isStream_ = !real;
        target_ = real.value_or(file.path);
        folder_ = target_.parent_path();
    }

    /// Only a folder directly in that of the main file may be missing.
    void checkFolder(const Replacement& main) const {
        if (lacksFolder() && (main.lacksFolder() || folder_.parent_path() != main.folder_)) {
            refuse(
                fmt::format("the folder \"{}\" is missing", pathToUtf8(main.lacksFolder() ? main.folder_ : folder_)));
        }
    }

    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() { removeTemporaries(); }

    /// Writes the new content under a temporary name, if a rename can then stand in for writing to the file.
    void prepare(const Replacement& main, bool mayBeUndone) {
        if (isStream_) {
            return;
        }
        if (lacksFolder()) {
            std::error_code error;
            madeFolder_ = fs::create_directory(folder_, error);
            check(error);
        }
        if (!writeFresh(main)) {
            removeTemporaries();
            SystemFile old;
            check(old.open(target_, SystemFile::Mode::Overwrite));
            std::error_code error;
            const std::uintmax_t size = fs::file_size(target_, error);
            check(error);
            check(size > PTRDIFF_MAX ? std::make_error_code(std::errc::file_too_large) : std::error_code{});
            check(old.read(oldBytes_.emplace(static_cast<std::size_t>(size))));
        } else if (existed_ && mayBeUndone) {
            backup_ = temporaryName();
            std::error_code error;
            fs::create_hard_link(target_, backup_, error);
            if (error) {
                fs::copy_file(target_, backup_, error);
            }
            check(error);
        }
    }

    void commit() {
        if (oldBytes_) {
            committed_ = true;
            check(overwrite(file_.bytes));
        } else if (!isStream_) {
            std::error_code error;
            fs::rename(fresh_, target_, error);
            check(error);
            committed_ = true;
            fresh_.clear();
        }
    }

    void undo() noexcept {
        std::error_code ignored;
        if (committed_ && oldBytes_) {
            ignored = overwrite(*oldBytes_);
        } else if (committed_ && !existed_) {
            fs::remove(target_, ignored);
        } else if (committed_ && !backup_.empty()) {
            fs::rename(backup_, target_, ignored);
            backup_.clear(); // if even that failed, it is the only copy
        }
    }

    /// After this, only a file that is new can be taken back.
    void settle(const Replacement* previous) noexcept {
        removeTemporaries();
        oldBytes_.reset();
        if (committed_ && (previous == nullptr || previous->folder_ != folder_)) {
            flushFolder(folder_);
        }
    }

    /// After undo() and settle() of all the files, which leave it empty.
    void removeMadeFolder() const noexcept {
        if (std::error_code ignored; madeFolder_) {
            fs::remove(folder_, ignored);
        }
    }

    void writeIfStream() const {
        if (isStream_) {
            check(writeToStream(target_, file_.bytes));
        }
    }

private:
    [[nodiscard]] bool lacksFolder() const {
        std::error_code ignored;
        return !existed_ && !folder_.empty() && !fs::is_directory(folder_, ignored);
    }

    /// False if the old file has something that a new one would lack: other names, or an owner that cannot be given.
    bool writeFresh(const Replacement& main) {
        if (existed_ && hasOtherNames(target_)) {
            return false;
        }
        const bool mainIsPrivate = main.existed_ && !main.isStream_ && mayBePrivate(main.permissions_);
        const Replacement* model = existed_ ? this : (mainIsPrivate ? &main : nullptr);
        fs::path name = temporaryName();
        SystemFile fresh;
        const std::error_code error =
            fresh.open(name, model != nullptr ? SystemFile::Mode::CreatePrivate : SystemFile::Mode::Create);
        if (existed_ && error == std::errc::permission_denied) {
            return false;
        }
        check(error);
        fresh_ = std::move(name);
        if (model != nullptr && !fresh.copyAccess(model->target_, model->permissions_) && existed_) {
            return false;
        }
        check(fresh.write(file_.bytes));
        check(fresh.finish(file_.bytes.size()));
        return true;
    }

    [[nodiscard]] std::error_code overwrite(std::span<const std::byte> bytes) const noexcept {
        SystemFile file;
        std::error_code error = file.open(target_, SystemFile::Mode::Overwrite);
        error = error ? error : file.write(bytes);
        return error ? error : file.finish(bytes.size());
    }

    void removeTemporaries() noexcept {
        for (fs::path* temporary : {&fresh_, &backup_}) {
            if (std::error_code ignored; !temporary->empty()) {
                fs::remove(*temporary, ignored);
                temporary->clear();
            }
        }
    }

    [[nodiscard]] fs::path temporaryName() const {
        std::random_device random;
        return folder_ / pathFromUtf8(fmt::format(".sinew-{:08x}{:08x}.tmp", random(), random()));
    }

    [[noreturn]] void refuse(std::string_view cause) const {
        fail(ErrorCode::Io, "{}: cannot be written: {}", pathToUtf8(file_.path), cause);
    }

    void check(std::error_code error) const {
        if (error) {
            refuse(describe(error));
        }
    }

    const OutputFile& file_;
    fs::path target_;
    fs::path folder_;
    fs::path fresh_;
    fs::path backup_;
    std::optional<std::vector<std::byte>> oldBytes_; ///< Set if the file is written in place.
    fs::perms permissions_ = fs::perms::none;
    bool existed_ = false;
    bool isStream_ = false;
    bool committed_ = false;
    bool madeFolder_ = false;
};

/// Takes back what has been committed if the step fails.
template <typename Step>
void allOrNothing(std::deque<Replacement>& replacements, const Step& step) {
    try {
        step();
    } catch (...) {
        for (Replacement& replacement : replacements) {
            replacement.undo();
            replacement.settle(nullptr);
        }
        for (const Replacement& replacement : replacements) {
            replacement.removeMadeFolder();
        }
        throw;
    }
}

} // namespace

Result<void> writeFiles(std::span<const OutputFile> files) {
    return guarded("the output", [&]() -> Result<void> {
        std::deque<Replacement> replacements;
        for (const OutputFile& file : files) { // one at a time, since libc++'s constructor leaks if an item throws
            replacements.emplace_back(file);
        }
        for (const Replacement& replacement : replacements) {
            replacement.checkFolder(replacements.back());
        }
        {
            const std::shared_ptr<void> held = holdSignals();
            allOrNothing(replacements, [&] {
                for (Replacement& replacement : replacements) {
                    replacement.prepare(replacements.back(), &replacement != &replacements.back());
                }
                for (Replacement& replacement : replacements) {
                    replacement.commit();
                }
            });
            const Replacement* previous = nullptr;
            for (Replacement& replacement : replacements) {
                replacement.settle(std::exchange(previous, &replacement));
            }
        }
        // A pipe may wait for ever, so it comes when signals act again and no temporary file is left.
        allOrNothing(replacements, [&] {
            for (const Replacement& replacement : replacements) {
                replacement.writeIfStream();
            }
        });
        return {};
    });
}

} // namespace sinew
