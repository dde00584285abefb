#include "bindings/statuses.hpp"
#include "support/assets.hpp"

#include <sinew/sinew.h>

#include <gmock/gmock.h>

#include <random>
#include <thread>

namespace sinew::test {
namespace {

TEST(CApiFiles, PathsAreUtf8InEveryCodePage) {
    namespace fs = std::filesystem;
    const fs::path top = fs::temp_directory_path() / ("sinew-c-" + std::to_string(std::random_device{}()));
    fs::create_directory(top);
    fs::copy(testSourcePath("../examples/flag"), top / u8"drapeau é 旗");
    const std::u8string folder = (top / u8"drapeau é 旗").u8string();
    const auto load = [&](const char* name, sinew_core** core) {
        const std::string file = std::string{folder.begin(), folder.end()} + name;
        const char* path = file.c_str();
        return sinew_core_load_files(&path, 1, nullptr, core);
    };
    sinew_core* core = nullptr;
    EXPECT_TRUE(isRefused(load("/無い.cfg", &core), "drapeau é 旗/無い.cfg", SINEW_NOT_FOUND));
    ok(load("/flag.cfg", &core));
    sinew_core_info info{sizeof info};
    ok(sinew_core_get_info(core, &info));
    EXPECT_EQ(info.up_axis, 2); // as in all of Cal3D's files
    sinew_core_destroy(core);
    fs::remove_all(top);
}

TEST(CApiFiles, ThreadsThatFailKeepTheirOwnMessagesAndEndCleanly) {
    std::vector<std::thread> threads(64);
    for (std::size_t number = 0; number < threads.size(); ++number) {
        threads[number] = std::thread([number] {
            const std::string file = "a folder that is not there/" + std::to_string(number) + ".glb";
            const char* path = file.c_str();
            sinew_core* core = nullptr;
            EXPECT_TRUE(isRefused(sinew_core_load_files(&path, 1, nullptr, &core), file.c_str(), SINEW_NOT_FOUND));
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

} // namespace
} // namespace sinew::test
