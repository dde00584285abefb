#pragma once

#include <core/baked/model.hpp>

#include <unordered_map>

// The parts of a baked model, to and from their bytes. A view points into its Storage, and checks only that the
// arrays fit: cooked/checks.hpp checks what they hold.

namespace sinew::detail {

inline Result<Storage> copyToStorage(std::span<const std::byte> bytes, Allocator& allocator) {
    const Result<std::shared_ptr<std::byte>> copy = allocateUninitialised(bytes.size(), allocator, "baked data");
    SINEW_TRY(copy);
    std::copy(bytes.begin(), bytes.end(), copy->get());
    return Storage{{copy->get(), bytes.size()}, *copy};
}

Result<std::shared_ptr<const BakedSkeleton>> viewSkeleton(Storage storage, Allocator& allocator);

std::vector<std::byte> writeMask(const MaskData& mask, const BakedSkeleton& skeleton);
Result<Mask> viewMask(Storage storage, const BakedSkeleton& skeleton);

/// Once it is known to be sound, it still needs addClothSurfaces().
Result<std::shared_ptr<BakedMesh>> viewMesh(Storage storage, Storage annex, Allocator& allocator);

/// Adds the errors of a mesh's levels, if `storage` has any bytes.
Result<void> viewLod(BakedMesh& mesh, Storage storage);
/// Fills the `lod` of a model whose bindings and meshes are sound.
Result<void> tabulateLod(BakedModel& model, Allocator& allocator);

/// The first joint of one skin that uses each palette slot.
using JointOfSlot = std::unordered_map<std::uint32_t, std::uint32_t>;

MeshData toMeshData(const BakedMesh& mesh, const JointOfSlot& joints);

/// `data` gives the morphs, materials and sets, and the names of the skins whose slots are in `skinSlots`.
std::vector<std::byte> writeBindings(BindingsLayout layout, const ModelData& data,
                                     const std::vector<std::vector<std::uint32_t>>& skinSlots);
Result<void> viewBindings(BakedModel& model, Storage storage, Allocator& allocator);

std::vector<std::byte> writeImage(const ImageData& image);
Result<CoreImage> viewImage(const Storage& storage);

/// The model as plain data, without meshes, animations, masks or the images' bytes.
ModelData toDataWithoutPayloads(const BakedModel& model);

/// `data` gives all but the extras of the clips that come before its own, which are those of `base`.
std::vector<std::byte> writeMetadata(const ModelData& data, const BakedModel* base);

/// `model` has all its other parts.
Result<void> viewMetadata(BakedModel& model, Storage storage);

} // namespace sinew::detail
