#include "formats/cooked/format.hpp"

#include <sinew/core/cooked.hpp>

namespace sinew::io::cooked {

FileFormat recognise(std::span<const std::byte> bytes) {
    if (isCookedScene(bytes)) {
        return FileFormat::CookedScene;
    }
    return isCooked(bytes) ? FileFormat::Cooked : FileFormat::Unknown;
}

} // namespace sinew::io::cooked
