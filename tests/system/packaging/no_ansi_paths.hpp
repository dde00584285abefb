#pragma once

// With MSVC, a path that is made from narrow text takes it to be in the ANSI code page. MinGW takes it for UTF-8 or
// Latin-1, by version. With this header in front, the mistake does not compile.

#include <filesystem>
#include <string>
#include <string_view>

#define SINEW_FORBID_PATH_FROM(Text)                                                                                   \
    template <>                                                                                                        \
    std::filesystem::path::path(const Text&, format) = delete;                                                         \
    template <>                                                                                                        \
    std::filesystem::path& std::filesystem::path::operator=(const Text&) = delete;                                     \
    template <>                                                                                                        \
    std::filesystem::path& std::filesystem::path::operator/=(const Text&) = delete;                                    \
    template <>                                                                                                        \
    std::filesystem::path& std::filesystem::path::operator+=(const Text&) = delete;

using NarrowPointer = const char*;
SINEW_FORBID_PATH_FROM(std::string)
SINEW_FORBID_PATH_FROM(std::string_view)
SINEW_FORBID_PATH_FROM(NarrowPointer)
