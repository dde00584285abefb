// An engine's own archives, here PhysicsFS: sinew_host_archive ARCHIVE.zip PATH/IN/IT

#include <sinew/sinew.hpp>

#include <physfs.h>

#include <cstdio>

namespace {

class ArchiveFiles final : public sinew::FileSystem {
public:
    [[nodiscard]] bool isFile(const std::string& path) const override {
        PHYSFS_Stat status{};
        return PHYSFS_stat(path.c_str(), &status) != 0 && status.filetype == PHYSFS_FILETYPE_REGULAR;
    }

    [[nodiscard]] sinew::Result<std::vector<std::byte>> read(const std::string& path,
                                                             std::size_t maxBytes) const override {
        const std::unique_ptr<PHYSFS_File, int (*)(PHYSFS_File*)> file{PHYSFS_openRead(path.c_str()), PHYSFS_close};
        const PHYSFS_sint64 length = file ? PHYSFS_fileLength(file.get()) : -1;
        if (length < 0) {
            return failure(sinew::ErrorCode::NotFound);
        }
        if (static_cast<std::uint64_t>(length) > maxBytes) {
            return sinew::Error{sinew::ErrorCode::LimitExceeded, "it is longer than the limit"};
        }
        std::vector<std::byte> bytes(length);
        if (PHYSFS_readBytes(file.get(), bytes.data(), bytes.size()) != length) {
            return failure(sinew::ErrorCode::Io);
        }
        return bytes;
    }

    // Optional. It lets a reference in the wrong letter case find its file.
    [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
        const std::unique_ptr<char*, void (*)(void*)> found{PHYSFS_enumerateFiles(folder.c_str()), PHYSFS_freeList};
        std::vector<std::string> names;
        for (char** name = found.get(); name != nullptr && *name != nullptr; ++name) {
            names.emplace_back(*name);
        }
        return names;
    }

private:
    static sinew::Error failure(sinew::ErrorCode code) {
        return {code, PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode())};
    }
};

} // namespace

int main(int argc, char** argv) {
    if (argc != 3 || PHYSFS_init(argv[0]) == 0 || PHYSFS_mount(argv[1], nullptr, 1) == 0) {
        std::fputs("usage: sinew_host_archive ARCHIVE.zip PATH/IN/IT\n", stderr);
        return 2;
    }
    const ArchiveFiles files;
    const auto core = sinew::loadCoreModel(argv[2], {.fileSystem = &files});
    PHYSFS_deinit();
    if (!core) {
        std::fprintf(stderr, "%s\n", core.error().message.c_str());
        return 1;
    }
    std::printf("%zu bones, %zu meshes and %zu clips\n", (*core)->skeleton().boneCount(), (*core)->meshCount(),
                (*core)->animationCount());
}
