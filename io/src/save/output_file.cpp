#include <sinew/io/output_file.hpp>

#include "failure.hpp"
#include "paths.hpp"

#include <cerrno>
#include <cstdio>
#include <random>

namespace sinew {
namespace {

using namespace io;
namespace fs = std::filesystem;

std::error_code lastError() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

/// The replacement of one file, in steps. What is left of its temporary files goes with it.
class Replacement {
public:
    explicit Replacement(fs::path target) : target_(std::move(target)) {}
    Replacement(Replacement&&) = default;

    ~Replacement() {
        std::error_code ignored;
        fs::remove(fresh_, ignored);
        fs::remove(backup_, ignored);
    }

    void write(std::span<const std::byte> bytes) {
        const fs::path folder = target_.parent_path();
        if (std::error_code ignored;
            !folder.empty() && fs::status(folder, ignored).type() == fs::file_type::not_found) {
            fail(ErrorCode::Io, "{}: cannot be written: the folder \"{}\" is missing", toUtf8(target_), toUtf8(folder));
        }
        const fs::path name = temporaryName();
        errno = 0;
        std::FILE* stream = std::fopen(name.string().c_str(), "wbx");
        check(stream == nullptr ? lastError() : std::error_code{});
        fresh_ = name;
        const bool written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
        const bool closed = std::fclose(stream) == 0;
        check(written && closed ? std::error_code{} : lastError());
    }

    void keepBackup() {
        std::error_code error;
        const fs::file_status status = fs::symlink_status(target_, error);
        if (!fs::exists(status) || fs::is_directory(status)) {
            return; // commit() refuses a folder
        }
        backup_ = temporaryName();
        fs::create_hard_link(target_, backup_, error);
        if (error) {
            fs::copy(target_, backup_, fs::copy_options::copy_symlinks, error);
        }
        check(error);
    }

    void commit() {
        std::error_code error;
        fs::rename(fresh_, target_, error);
        check(error);
        committed_ = true;
    }

    void undo() noexcept {
        std::error_code ignored;
        if (committed_ && backup_.empty()) {
            fs::remove(target_, ignored);
        } else if (committed_) {
            fs::rename(backup_, target_, ignored);
            backup_.clear(); // if even that failed, it is the only copy
        }
    }

private:
    [[nodiscard]] fs::path temporaryName() const {
        std::random_device random;
        return target_.parent_path() / fmt::format(".sinew-{:08x}{:08x}.tmp", random(), random());
    }

    void check(std::error_code error) const {
        if (error) {
            fail(ErrorCode::Io, "{}: cannot be written: {}", toUtf8(target_), error.message());
        }
    }

    fs::path target_;
    fs::path fresh_;
    fs::path backup_;
    bool committed_ = false;
};

} // namespace

Result<void> writeFiles(std::span<const OutputFile> files) {
    std::vector<Replacement> replacements;
    Result<void> result = guarded("the output", [&]() -> Result<void> {
        replacements.reserve(files.size());
        for (const OutputFile& file : files) {
            replacements.emplace_back(file.path).write(file.bytes);
            if (replacements.size() < files.size()) {
                replacements.back().keepBackup(); // nothing can fail after the last
            }
        }
        for (Replacement& replacement : replacements) {
            replacement.commit();
        }
        return {};
    });
    if (!result) {
        for (Replacement& replacement : replacements) {
            replacement.undo();
        }
    }
    return result;
}

} // namespace sinew
