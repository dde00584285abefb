// Renders the manual's pictures into a folder, for caption.py to finish: sinew_pictures FOLDER

#include "figure.hpp"

#include <cstdio>
#include <filesystem>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: sinew_pictures FOLDER\n", stderr);
        return 2;
    }
    std::filesystem::create_directories(argv[1]);
    std::filesystem::current_path(argv[1]);
    pictures::drawAnimationFigures();
    pictures::drawRenderingFigures();
}
