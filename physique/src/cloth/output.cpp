#include <sinew/physique/spring_system.hpp>

#include "cloth/checks.hpp"
#include "cloth/shading.hpp"
#include "cloth/solver.hpp"
#include "skin/lod.hpp"
#include "skin/skin_kernels.hpp"

// The calls of SpringSystem that put the cloth into skinned vertices.
namespace sinew {

using namespace detail;

namespace {

bool wantsShading(const SkinTargets& targets) {
    return targets.normals.data != nullptr || targets.tangents.data != nullptr;
}

Result<void> checkShadingPalette(const CoreModel& core, const Deformation& deformation, const SkinTargets& targets) {
    return checkRoom("the palette", deformation.palette.size(), wantsShading(targets) ? core.paletteSize() : 0);
}

void writePiece(const ClothPiece& piece, const Deformation& deformation, const SkinTargets& targets,
                std::size_t firstVertex, std::size_t count) {
    if (!piece.running) {
        return;
    }
    // Copies, so that the compiler need not fear that the stores change them.
    const VertexStream positions = targets.positions;
    const std::span<const float> weights = piece.submesh->clothWeights;
    const std::span<const Vector4> shown = piece.shown;
    for (std::size_t vertex = 0; vertex < count && positions.data != nullptr; ++vertex) {
        if (weights[vertex] > 0.0F) {
            std::memcpy(elementOf(positions, firstVertex + vertex), shown[vertex].data(), sizeof(Vector3));
        }
    }
    if (wantsShading(targets)) {
        writeClothShading(piece.submesh->clothSurface, shown, piece.scale.mirrors(deformation.palette), targets,
                          firstVertex, count);
    }
}

} // namespace

Result<void> SpringSystem::apply(const Physique& physique, const Deformation& deformation,
                                 const SkinTargets& targets) const {
    SINEW_TRY(checkSameCore(physique, *core_));
    SINEW_TRY(physique.checkTargets(targets));
    SINEW_TRY(checkShadingPalette(*core_, deformation, targets));
    // Pieces are in the order of the meshes. This runs every frame, and parts() would cost several times as much.
    const ClothPiece* piece = pieces_.begin();
    std::size_t firstVertex = 0;
    for (std::size_t mesh = 0; piece != pieces_.end(); ++mesh) {
        const bool attached = physique.isAttached(static_cast<MeshId>(mesh));
        for (const BakedSubmesh& submesh : baked(*core_).meshes[mesh]->submeshes) {
            const std::size_t count = attached ? cutAt(submesh, physique.lodLevel()).vertexCount : 0;
            if (!submesh.springs.empty()) {
                writePiece(*piece++, deformation, targets, firstVertex, count);
            }
            firstVertex += count;
        }
    }
    return {};
}

Result<void> SpringSystem::apply(const CoreSubmesh& submesh, const Deformation& deformation,
                                 const SkinTargets& targets) const {
    SINEW_TRY(checkStreams(targets, submesh.vertexCount(), submesh.hasTangents()));
    SINEW_TRY(checkShadingPalette(*core_, deformation, targets));
    const ClothPiece* piece =
        std::find_if(pieces_.begin(), pieces_.end(), [&](const ClothPiece& one) { return one.submesh == &submesh; });
    if (piece != pieces_.end()) {
        writePiece(*piece, deformation, targets, 0, submesh.vertexCount());
    } else if (submesh.springCount() > 0) {
        return badArgument("the submesh belongs to another model");
    }
    return {};
}

} // namespace sinew
