#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace sinew::test {

/// A path in the folder of third-party models: SINEW_ASSETS_DIR from the environment, or else from CMake.
std::filesystem::path assetPath(std::string_view relative = {});

/// The path of a file in tests/stored, which an earlier release wrote.
std::string storedPath(std::string_view name);

/// A path under tests/ in the checkout.
std::string testSourcePath(std::string_view relative);

/// A path under tests/ in the build folder.
std::string testBuildPath(std::string_view relative);

/// The folder whose node_modules should have Khronos's gltf-validator.
std::string gltfValidatorPath();

/// Base of tests that read the third-party models. Without the folder they skip, except under CI=true, where they fail.
class AssetTest : public ::testing::Test {
protected:
    void SetUp() override;
};

} // namespace sinew::test
