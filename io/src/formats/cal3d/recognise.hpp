#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// What it takes to tell Cal3D's files from others, and from each other.
namespace sinew::io::cal3d {

enum class Form : std::uint8_t { Unknown, Binary, Xml, Config };

Form formOf(std::span<const std::byte> bytes);

/// The middle letter of the magic number, or 0 if there is none.
char binaryKindOf(std::span<const std::byte> bytes);

/// The keys of a .cfg that name a file.
enum class ConfigKey : std::uint8_t { Skeleton, Mesh, BlendMesh, Animation, Material };

std::optional<ConfigKey> fileKey(std::string_view word);

struct Setting {
    std::string_view key;
    std::string_view value;
};

/// A .cfg's line `key=value`, without quotes around the value.
std::optional<Setting> parseSetting(std::string_view line);

} // namespace sinew::io::cal3d
