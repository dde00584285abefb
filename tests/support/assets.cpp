#include "support/assets.hpp"

#include <cstdlib>

// The only source that is given absolute paths, so that checkouts can share a compiler cache for all the others.
namespace sinew::test {

std::filesystem::path assetPath(std::string_view relative) {
    const char* folder = std::getenv("SINEW_ASSETS_DIR");
    return (std::filesystem::path{folder != nullptr ? folder : SINEW_ASSETS_DIR} / relative).lexically_normal();
}

std::string storedPath(std::string_view name) {
    return testSourcePath("stored/").append(name);
}

std::string testSourcePath(std::string_view relative) {
    return std::string{SINEW_TEST_SOURCE_DIR "/"}.append(relative);
}

std::string testBuildPath(std::string_view relative) {
    return std::string{SINEW_TEST_BUILD_DIR "/"}.append(relative);
}

std::string gltfValidatorPath() {
    return SINEW_GLTF_VALIDATOR_DIR;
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
