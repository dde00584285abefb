#include "support/assets.hpp"

#include <cstdlib>

namespace sinew::test {

std::filesystem::path assetPath(std::string_view relative) {
    const char* folder = std::getenv("SINEW_ASSETS_DIR");
    return (std::filesystem::path{folder != nullptr ? folder : SINEW_ASSETS_DIR} / relative).lexically_normal();
}

void AssetTest::SetUp() {
    if (std::filesystem::is_directory(assetPath())) {
        return;
    }
    const char* ci = std::getenv("CI");
    if (ci != nullptr && std::string_view{ci} == "true") {
        FAIL() << "CI needs the third-party models in " << assetPath();
    }
    GTEST_SKIP() << "no third-party models in " << assetPath() << "; set SINEW_ASSETS_DIR to run this test";
}

} // namespace sinew::test
