#include "formats/gltf/winding.hpp"

#include <core/data/rest_mirrors.hpp>
#include <sinew/core/model_editing.hpp>

namespace sinew::io::gltf {

void reverseMirroredTriangles(ModelData& model) {
    const detail::RestMirrors mirrors{model};
    for (MeshData& mesh : model.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            if (mirrors.mirror(mesh, submesh)) {
                reverseTriangles(submesh);
            }
        }
    }
}

} // namespace sinew::io::gltf
