// Prints a line for each pair of arguments ACTION FILE: "ok", or the error.
#include <sinew/io/formats.hpp>
#include <sinew/io/image.hpp>
#include <sinew/io/scene_files.hpp>
#include <sinew/io/texture_animation.hpp>

#include <iostream>

namespace {

template <typename T>
void report(const sinew::Result<T>& result) {
    if (result) {
        std::cout << "ok\n";
    } else {
        std::cout << (result.error().code == sinew::ErrorCode::Unsupported ? "unsupported: " : "failed: ")
                  << result.error().message << '\n';
    }
}

} // namespace

int main(int count, char** arguments) {
    for (int at = 1; at + 1 < count; at += 2) {
        const std::string_view action = arguments[at];
        const std::string file = arguments[at + 1];
        if (action == "model") {
            report(sinew::loadCoreModel(file));
        } else if (action == "scene") {
            report(sinew::loadSceneData(file));
        } else if (action == "frames") {
            report(sinew::loadTextureAnimations(file));
        } else if (action == "image") {
            report(sinew::loadImage(sinew::ImageData{.path = file}));
        } else if (action == "save-model") {
            report(sinew::encodeModel(sinew::ModelData{.bones = {{.name = "root"}}}, file));
        } else if (action == "save-scene") {
            report(sinew::encodeScene({}, file));
        } else {
            report(sinew::encodePng({1, 1, {1, 2, 3, 4}}));
        }
    }
    for (const std::string_view extension : sinew::fileExtensions(sinew::FileUse::Load)) {
        std::cout << extension << ' ';
    }
}
