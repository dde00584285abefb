#include "cooked/container.hpp"

#include <core/base/checksum.hpp>
#include <core/data/validate_common.hpp>

#include <core/base/limit_errors.hpp>

#include <algorithm>
#include <cstring>

namespace sinew::detail {
namespace {

/// As in PNG, a transfer that drops the eighth bit, changes line ends or stops at Ctrl-Z changes it.
constexpr std::string_view magic{"\x89SNW\r\n\x1a\n"};
constexpr std::uint32_t currentVersion = 1;
constexpr std::size_t sectionAlignment = 64;
constexpr std::uint32_t maySkip = 1;

struct Header {
    std::array<char, 8> magic;
    std::uint64_t checksum;
    std::uint32_t version;
    std::uint32_t sections;
    std::uint64_t fileSize;
};

struct Entry {
    std::array<char, 8> kind;
    std::array<char, 16> encoding;
    std::uint64_t flags;
    std::uint64_t offset;
    std::uint64_t size;
};

static_assert(sizeof(Header) == 32 && sizeof(Entry) == 48);
constexpr std::size_t checkedFrom = offsetof(Header, version);

/// An encoding's name is its family, a hyphen, and a revision of one digit.
struct Format {
    std::string_view kind;
    std::string_view family;
    int newest = 1;
    std::uint64_t flags = 0;
};

/// By SectionKind. A released encoding never changes: a new layout gets a new name, and the old one stays readable.
/// So far each revision only adds to the one before, so what was read in an old one can be written as the newest.
constexpr std::array<Format, sectionKindCount> formats{{{"skeleton", "bones"},
                                                        {"bindings", "lists"},
                                                        {"mesh", "blocks8"},
                                                        {"clip", "streams8", 3},
                                                        {"image", "file"},
                                                        {"cues", "keys", 2},
                                                        {"mask", "lanes8"},
                                                        {"annex", "blocks8"},
                                                        {"metadata", "texts"},
                                                        {"scene", "files", 1, maySkip},
                                                        {"lod", "errors"}}};

template <std::size_t Size>
std::array<char, Size> padded(std::string_view text) {
    std::array<char, Size> field{};
    text.copy(field.data(), Size);
    return field;
}

std::string_view textOf(std::span<const char> field) {
    return {field.begin(), std::find(field.begin(), field.end(), '\0')};
}

constexpr std::size_t placeOfEntry(std::size_t index) {
    return sizeof(Header) + index * sizeof(Entry);
}

template <typename Record>
Record readAt(std::span<const std::byte> bytes, std::size_t offset) {
    Record record{};
    std::memcpy(&record, bytes.data() + offset, sizeof(record));
    return record;
}

std::array<char, 16> encodingName(const Format& format, int revision) {
    std::array<char, 16> name = padded<16>(format.family);
    const std::size_t end = std::min(format.family.size(), name.size() - 2);
    name[end] = '-';
    name[end + 1] = static_cast<char>('0' + revision);
    return name;
}

/// 0 if the entry is of another kind, or cannot be read.
int revisionOf(const Entry& entry, const Format& format) {
    int revision = textOf(entry.kind) == format.kind && entry.flags <= maySkip ? format.newest : 0;
    while (revision > 0 && textOf(entry.encoding) != textOf(encodingName(format, revision))) {
        --revision;
    }
    return revision;
}

bool holds(const Entry& entry, const Format& format) {
    return revisionOf(entry, format) != 0;
}

Result<Header> readHeader(std::span<const std::byte> bytes) {
    if (!startsLikeContainer(bytes)) {
        return invalid("not a cooked model");
    }
    if (bytes.size() < sizeof(Header)) {
        return invalid("the file is truncated: ", bytes.size(), " bytes do not hold its header");
    }
    const auto header = readAt<Header>(bytes, 0);
    if (header.magic != padded<8>(magic)) {
        return invalid("its first bytes are damaged; it may have been copied as text");
    }
    if (header.version != currentVersion) {
        return makeError(header.version > currentVersion ? ErrorCode::Unsupported : ErrorCode::InvalidAsset,
                         "it has version ", header.version, " of the cooked format, but this build reads version ",
                         currentVersion);
    }
    if (header.fileSize != bytes.size()) {
        return invalid(header.fileSize > bytes.size() ? "the file is truncated" : "the file is too long", ": it has ",
                       bytes.size(), " bytes, but its header says ", header.fileSize);
    }
    if (header.checksum != xxh64(bytes.subspan(checkedFrom))) {
        return invalid("the file is damaged: its checksum does not match");
    }
    if (header.sections > (bytes.size() - sizeof(Header)) / sizeof(Entry)) {
        return invalid("a table of ", header.sections, " sections does not fit the file");
    }
    return header;
}

Error unreadable(const Entry& entry, std::size_t index) {
    return makeError(ErrorCode::Unsupported, "section ", index, ": this build cannot read \"", textOf(entry.kind),
                     "\" in the encoding \"", textOf(entry.encoding), "\"",
                     entry.flags > maySkip ? concat(" with the flags ", entry.flags) : "");
}

} // namespace

std::vector<std::byte> writeContainer(std::span<const Section> sections) {
    std::vector<Entry> entries;
    std::size_t end = placeOfEntry(sections.size());
    for (const Section& section : sections) {
        const Format& format = formats[static_cast<std::size_t>(section.kind)];
        const std::size_t offset = (end + sectionAlignment - 1) / sectionAlignment * sectionAlignment;
        entries.push_back(
            {padded<8>(format.kind), encodingName(format, format.newest), format.flags, offset, section.bytes.size()});
        end = offset + section.bytes.size();
    }
    std::vector<std::byte> bytes(end);
    const auto put = [&](std::size_t offset, std::span<const std::byte> content) {
        std::copy(content.begin(), content.end(), bytes.data() + offset);
    };
    put(placeOfEntry(0), std::as_bytes(std::span{entries}));
    for (std::size_t index = 0; index < sections.size(); ++index) {
        put(static_cast<std::size_t>(entries[index].offset), sections[index].bytes);
    }
    Header header{padded<8>(magic), 0, currentVersion, static_cast<std::uint32_t>(sections.size()), end};
    const auto headerBytes = std::as_bytes(std::span{&header, 1});
    put(0, headerBytes);
    header.checksum = xxh64(std::span{bytes}.subspan(checkedFrom));
    put(0, headerBytes);
    return bytes;
}

bool startsLikeContainer(std::span<const std::byte> bytes) noexcept {
    // The rest of the magic number is left to open(), which can say what happened to it.
    return bytes.size() >= 4 && std::memcmp(bytes.data(), magic.data(), 4) == 0;
}

bool startsWithSection(std::span<const std::byte> bytes, SectionKind kind) noexcept {
    return startsLikeContainer(bytes) && bytes.size() >= placeOfEntry(1) &&
           holds(readAt<Entry>(bytes, placeOfEntry(0)), formats[static_cast<std::size_t>(kind)]);
}

Result<Container> Container::open(std::span<const std::byte> bytes, const Limits& limits) {
    const Result<Header> header = readHeader(bytes);
    SINEW_TRY(header);
    Container container;
    container.bytes_ = bytes;
    std::uint64_t end = placeOfEntry(header->sections);
    std::uint64_t dataBytes = 0;
    for (std::size_t index = 0; index < header->sections; ++index) {
        const auto entry = readAt<Entry>(bytes, placeOfEntry(index));
        if (entry.offset % sectionAlignment != 0 || entry.offset < end || entry.offset > bytes.size() ||
            entry.size > bytes.size() - entry.offset) {
            return invalid("section ", index, ": its ", entry.size, " bytes at ", entry.offset,
                           " are not aligned, overlap what comes before, or leave the file");
        }
        end = entry.offset + entry.size;
        const auto kind = static_cast<std::size_t>(
            std::find_if(formats.begin(), formats.end(), [&](const Format& format) { return holds(entry, format); }) -
            formats.begin());
        if (kind < formats.size()) {
            ++container.counts_[kind];
            dataBytes += entry.size;
        } else if ((entry.flags & maySkip) == 0) {
            return unreadable(entry, index);
        }
    }
    if (dataBytes > limits.maxDataBytes) {
        return limitExceeded(concat(dataBytes, " bytes of baked data exceed"), dataBytesLimit, limits, dataBytes);
    }
    return container;
}

Section Container::next(SectionKind kind) {
    const auto which = static_cast<std::size_t>(kind);
    while (true) {
        const auto entry = readAt<Entry>(bytes_, placeOfEntry(nextEntries_[which]++));
        if (const int revision = revisionOf(entry, formats[which]); revision != 0) {
            return {kind, bytes_.subspan(static_cast<std::size_t>(entry.offset), static_cast<std::size_t>(entry.size)),
                    revision};
        }
    }
}

} // namespace sinew::detail
