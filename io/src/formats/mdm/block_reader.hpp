#pragma once

#include "formats/mdm/file.hpp"
#include "support/byte_reader.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace sinew::io::mdm {

/// Adds the types that MDM files and compiled settings share.
class BlockReader : public ByteReader {
public:
    /// Where a block says that it ends, and where it says so.
    struct End {
        std::size_t value = 0;
        std::size_t field = 0;
    };

    explicit BlockReader(const SourceFile& file) : ByteReader(file.name, file.bytes), all_(file.bytes) {}

    float fixed(const char* what) { return fromFixed(i32(what)); }

    std::string text(const char* what) {
        const std::span<const std::byte> rest = all_.subspan(offset());
        const std::size_t length = std::find(rest.begin(), rest.end(), std::byte{0}) - rest.begin();
        return toValidUtf8({reinterpret_cast<const char*>(bytes(length + 1, what).data()), length});
    }

    void expect(std::uint32_t tag, const char* what) {
        if (const std::uint32_t found = u32(what); found != tag) {
            reject("{} should be {:#X}, but is {:#X}", what, tag, found);
        }
    }

    End end(const char* block) {
        const std::size_t field = offset();
        const std::size_t value = u32("the end offset of a block");
        if (value > all_.size()) {
            reject("{} ends at byte {}, but the file has {}; it may be truncated", block, value, all_.size());
        }
        if (value < offset()) {
            reject("{} ends at byte {}, before it starts", block, value);
        }
        return {value, field};
    }

    /// The block must end just here.
    void leave(const End& end, const char* block) const {
        if (offset() != end.value) {
            fail(ErrorCode::InvalidAsset, "{}: byte {}: {} should end at byte {}, but its contents end at byte {}",
                 file(), end.field, block, end.value, offset());
        }
    }

private:
    std::span<const std::byte> all_;
};

} // namespace sinew::io::mdm
