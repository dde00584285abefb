#include "formats/gltf/read.hpp"

#include <algorithm>
#include <array>

namespace sinew::io::gltf::reading {
namespace {

/// The offsets of a morph target that are not zero, by ascending vertex.
using Offsets = std::vector<std::pair<std::uint32_t, Vector3>>;

Offsets offsetsOf(const Accessor* accessor, BadNumbers bad, Import& import) {
    Offsets offsets;
    if (accessor == nullptr || import.zeroOffsets.contains(accessor)) {
        return offsets;
    }
    // A face can have hundreds of small targets, which would cost far more if each were spread over the whole mesh.
    const std::vector<std::uint32_t> listed =
        accessor->startsFromZero() ? accessor->sparseIndices() : std::vector<std::uint32_t>{};
    const bool sparse = accessor->startsFromZero() &&
                        std::adjacent_find(listed.begin(), listed.end(), std::greater_equal{}) == listed.end();
    const std::vector<Vector3> values = sparse ? accessor->sparseValues<Vector3>(bad) : accessor->read<Vector3>(bad);
    for (std::uint32_t at = 0; at < values.size(); ++at) {
        if (values[at] != Vector3::Zero()) {
            offsets.emplace_back(sparse ? listed[at] : at, values[at]);
        }
    }
    import.document.refund(values.size() * sizeof(Vector3));
    if (offsets.empty()) {
        import.zeroOffsets.insert(accessor);
    }
    return offsets;
}

} // namespace

MorphTargetData readMorphTarget(std::uint32_t morph, const TargetAccessors& accessors, Import& import) {
    const std::array offsets{offsetsOf(accessors.positions, BadNumbers::Refuse, import),
                             offsetsOf(accessors.normals, BadNumbers::Zero, import),
                             offsetsOf(accessors.tangents, BadNumbers::Zero, import)};
    MorphTargetData target{.morph = morph};
    for (const Offsets& list : offsets) {
        const auto before = std::ssize(target.vertices);
        for (const auto& [vertex, offset] : list) {
            target.vertices.push_back(vertex);
        }
        std::inplace_merge(target.vertices.begin(), target.vertices.begin() + before, target.vertices.end());
        target.vertices.erase(std::unique(target.vertices.begin(), target.vertices.end()), target.vertices.end());
    }
    import.document.take(target.vertices.size(), sizeof(std::uint32_t));
    const auto spread = [&](const Offsets& list) {
        import.document.take(target.vertices.size(), sizeof(Vector3));
        std::vector<Vector3> values(target.vertices.size(), Vector3::Zero());
        for (std::size_t at = 0, next = 0; next < list.size(); ++at) {
            if (target.vertices[at] == list[next].first) {
                values[at] = list[next++].second;
            }
        }
        return values;
    };
    target.positions = spread(offsets[0]);
    if (!offsets[1].empty()) {
        target.normals = spread(offsets[1]);
    }
    // Zeros that the file gives say that the tangents stay; where it gives none, the baker rotates them.
    if (accessors.tangents != nullptr) {
        target.tangents = spread(offsets[2]);
    }
    return target;
}

} // namespace sinew::io::gltf::reading
