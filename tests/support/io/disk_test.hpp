#pragma once

#include "support/io/export_models.hpp"
#include "support/results.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/paths.hpp>

#include <gmock/gmock.h>

#include <fstream>
#include <map>

namespace sinew::test {

inline std::string textOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A triangle with a texture of one pixel.
inline ModelData paintedModel(std::uint8_t red = 9) {
    ModelData model = triangleModel();
    model.meshes[0].submeshes[0].materialThread = 0;
    model.meshes[0].submeshes[0].uvSets = {{{0, 0}, {1, 0}, {0, 1}}};
    model.images = {{.bytes = must(encodePng({1, 1, {red, 0, 0, 255}}))}};
    model.materials = {{.name = "paint", .maps = {{.binding = {.image = 0}}}}};
    return model;
}

/// Works in a folder of its own.
class DiskTest : public ::testing::Test {
protected:
    [[nodiscard]] std::filesystem::path at(const std::string& name) const { return scratch.path / pathFromUtf8(name); }

    void put(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories(at(name).parent_path());
        std::ofstream{at(name), std::ios::binary} << text;
    }

    [[nodiscard]] std::string get(const std::string& name) const {
        return textOf(must(DiskFileSystem{}.read(pathToUtf8(at(name)), SIZE_MAX)));
    }

    /// The regular files directly in the folder, by name.
    [[nodiscard]] std::map<std::string, std::string> contents() const {
        std::map<std::string, std::string> all;
        for (const std::string& name : DiskFileSystem{}.list(pathToUtf8(scratch.path))) {
            if (std::filesystem::is_regular_file(at(name))) {
                all[name] = get(name);
            }
        }
        return all;
    }

    ScratchFolder scratch;
    Warnings warnings;
};

} // namespace sinew::test
