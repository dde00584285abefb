#pragma once

#include <sinew/core/limits.hpp>
#include <sinew/core/result.hpp>

#include <array>
#include <span>
#include <string_view>

// The frame of a .sinew file, as docs/sinew-formats.md describes it. It knows nothing of what sections hold.

namespace sinew::detail {

enum class SectionKind : std::uint8_t {
    Skeleton,
    Bindings,
    Mesh,
    Clip,
    Image,
    Cues,
    Mask,
    Annex,
    Metadata,
    Scene,
    Lod
};
inline constexpr std::size_t sectionKindCount = 11;

struct Section {
    SectionKind kind;
    std::span<const std::byte> bytes;
    /// The number that ends the name of the encoding that it was read in. Sections are written in the newest.
    int revision = 0;
};

std::vector<std::byte> writeContainer(std::span<const Section> sections);

bool startsLikeContainer(std::span<const std::byte> bytes) noexcept;

/// Nothing else is checked, and the rest of the file need not be there.
bool startsWithSection(std::span<const std::byte> bytes, SectionKind kind) noexcept;

/// A file whose header, checksum and section table are sound.
class Container {
public:
    static Result<Container> open(std::span<const std::byte> bytes, const Limits& limits);

    [[nodiscard]] std::size_t count(SectionKind kind) const { return counts_[static_cast<std::size_t>(kind)]; }

    /// The next section of that kind, in the file's order. It may be called count(kind) times.
    Section next(SectionKind kind);

private:
    std::span<const std::byte> bytes_;
    std::array<std::size_t, sectionKindCount> counts_{};
    std::array<std::size_t, sectionKindCount> nextEntries_{};
};

} // namespace sinew::detail
