#pragma once

#include <sinew/core/model_data.hpp>
#include <sinew/io/file_system.hpp>

// Sound files, all built here, for the fuzzer and the mutation tests to change.
namespace sinew::test {

/// Between the files of an input that has several.
inline constexpr std::string_view fileSeparator = "\n--8<--\n";

/// What seeds refer to, in the folder "data".
const MemoryFileSystem& referredFiles();

/// What the playback settings are for.
ModelData namedModel();

std::vector<std::string> cal3dBinarySeeds();
std::vector<std::string> cal3dXmlSeeds();
std::vector<std::string> cal3dConfigSeeds();
std::vector<std::string> gltfSeeds();
std::vector<std::string> mdmSeeds();
std::vector<std::string> lodSettingsSeeds();
std::vector<std::string> imageSeeds();
std::vector<std::string> cookedSeeds();
std::vector<std::string> sceneXmlSeeds();
std::vector<std::string> snapshotSeeds();
std::vector<std::string> playbackSettingsSeeds();

} // namespace sinew::test
