#pragma once

#include <core/data/validate_common.hpp>

// Checks that plain and cooked meshes share.

namespace sinew::detail {

/// Of an AttributeData or a CoreAttribute.
template <typename Attribute>
Result<void> checkCustomAttribute(const Attribute& attribute, std::size_t vertices) {
    if (attribute.width < 1 || attribute.width > 4 || attribute.values.size() != attribute.width * vertices) {
        return invalid("attribute \"", attribute.name, "\" has ", attribute.values.size(), " numbers and the width ",
                       attribute.width, "; it needs from 1 to 4 for each of ", vertices, " vertices");
    }
    return within(checkNumbers(attribute.values, "number"), "attribute \"", attribute.name, "\"");
}

/// The positions, the triangles and the morph targets, which may belong to any morph.
Result<void> validateShape(const SubmeshData& submesh);
Result<void> checkSpring(const SpringData& spring, std::size_t index, std::size_t vertices);
Result<void> validateMesh(const MeshData& mesh, const ModelData& model);

} // namespace sinew::detail
