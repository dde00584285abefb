#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/takes.hpp"

#include <fstream>
#include <iostream>

// Writes the fixture for a new version or encoding. The fixtures of released ones must stay as they are.
int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: sinew_cook_sample OUT.sinew\n";
        return 2;
    }
    const sinew::test::Bytes bytes = sinew::cook(*sinew::test::baked(sinew::test::framedModel())).value();
    std::ofstream file{argv[1], std::ios::binary};
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    return file.flush() ? 0 : 1;
}
