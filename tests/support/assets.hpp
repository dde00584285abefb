#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string_view>

namespace sinew::test {

/// A path in the folder of third-party models: SINEW_ASSETS_DIR from the environment, or else from CMake.
std::filesystem::path assetPath(std::string_view relative = {});

/// Base of tests that read those models. Without the folder they skip, except under CI=true, where they fail.
class AssetTest : public ::testing::Test {
protected:
    void SetUp() override;
};

} // namespace sinew::test
