// libFuzzer's entry points. It leaves options with two dashes to the program:
//   sinew_fuzz --list | --target=NAME [--seeds=FOLDER] [LIBFUZZER'S OPTIONS]

#include "harness/targets.hpp"

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace {

const sinew::test::FuzzTarget*& chosenTarget() {
    static const sinew::test::FuzzTarget* target = nullptr;
    return target;
}

void writeSeeds(const sinew::test::FuzzTarget& target, const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    std::size_t number = 0;
    for (const std::string& seed : target.seeds()) {
        std::ofstream{folder / ("seed" + std::to_string(number++)), std::ios::binary} << seed;
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter): libFuzzer's signature
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (const std::string_view argument : std::span{*arguments, static_cast<std::size_t>(*count)}) {
        for (const sinew::test::FuzzTarget& target : sinew::test::fuzzTargets()) {
            if (argument == "--list") {
                std::cout << target.name << '\n';
            } else if (argument == "--target=" + std::string{target.name}) {
                chosenTarget() = &target;
            }
        }
        if (argument == "--list") {
            std::exit(0);
        }
        if (argument.starts_with("--seeds=") && chosenTarget() != nullptr) {
            writeSeeds(*chosenTarget(), argument.substr(argument.find('=') + 1));
        }
    }
    if (chosenTarget() == nullptr) {
        std::cerr << "sinew_fuzz: give --target=NAME, with a name from --list\n";
        std::exit(2);
    }
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosenTarget()->run({reinterpret_cast<const char*>(data), size});
    return 0;
}
