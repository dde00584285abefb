#include "baked/parts.hpp"
#include <core/baked/mesh.hpp>

#include "baked/archive.hpp"
#include "baked/shortcuts.hpp"

#include <core/data/validate_common.hpp>

namespace sinew {

using detail::baked;

std::size_t CoreSubmesh::vertexCount() const noexcept {
    return baked(*this).source.size();
}

std::size_t CoreSubmesh::sourceVertexCount() const noexcept {
    return baked(*this).firstCopies.empty() ? vertexCount() : baked(*this).firstCopies.size() - 1;
}

std::span<const std::uint32_t> CoreSubmesh::sourceVertices() const noexcept {
    return baked(*this).origins.empty() ? baked(*this).source : baked(*this).origins;
}

std::span<const std::uint32_t> CoreSubmesh::indices() const noexcept {
    return baked(*this).triangles;
}

std::size_t CoreSubmesh::uvSetCount() const noexcept {
    return baked(*this).uvSets;
}

std::span<const Vector2> CoreSubmesh::uvs(std::size_t set) const noexcept {
    return set < uvSetCount() ? baked(*this).uvData.subspan(set * vertexCount(), vertexCount())
                              : std::span<const Vector2>{};
}

std::span<const Vector4> CoreSubmesh::colors() const noexcept {
    return baked(*this).colorData;
}

std::span<const CoreAttribute> CoreSubmesh::attributes() const noexcept {
    return baked(*this).attributeList;
}

Result<CoreAttribute> CoreSubmesh::findAttribute(std::string_view name) const {
    const auto found = std::ranges::find(baked(*this).attributeList, name, &CoreAttribute::name);
    if (found == baked(*this).attributeList.end()) {
        return detail::makeError(ErrorCode::NotFound, "no attribute is named \"", name, "\"");
    }
    return *found;
}

bool CoreSubmesh::hasTangents() const noexcept {
    return baked(*this).tangents.size() == baked(*this).blocks.size();
}

std::size_t CoreSubmesh::springCount() const noexcept {
    return baked(*this).springs.size();
}

std::size_t CoreSubmesh::morphTargetCount() const noexcept {
    return baked(*this).morphTargets.size();
}

std::int32_t CoreSubmesh::materialThread() const noexcept {
    return baked(*this).thread;
}

std::string_view CoreSubmesh::extras() const noexcept {
    return baked(*this).extrasText;
}

std::string_view CoreMesh::name() const noexcept {
    return baked(*this).nameText;
}

std::string_view CoreMesh::geometryName() const noexcept {
    return baked(*this).geometryNameText;
}

std::size_t CoreMesh::submeshCount() const noexcept {
    return baked(*this).submeshes.size();
}

const CoreSubmesh& CoreMesh::submesh(std::size_t index) const noexcept {
    return baked(*this).submeshes[detail::checkedIndex("submesh", index, submeshCount())];
}

namespace detail {
namespace {

Result<void> viewAnnex(BakedMesh& mesh, Allocator& allocator) {
    Reader reader{mesh.annex.bytes};
    reader(mesh.geometryNameText, mesh.extrasText);
    SINEW_TRY(allocate(mesh.attributes, allocator, reader.count(12), "a mesh"));
    for (CoreAttribute& attribute : mesh.attributes) {
        reader(attribute.name, attribute.width, attribute.values);
    }
    std::span<const CoreAttribute> left = mesh.attributes;
    for (BakedSubmesh& submesh : mesh.submeshes) {
        std::uint32_t count = 0;
        submesh.visitAnnex(reader);
        reader(count);
        reader.require(count <= left.size());
        submesh.attributeList = left.first(reader.intact() ? count : 0);
        left = left.subspan(submesh.attributeList.size());
    }
    return reader.finished() && left.empty() ? Result<void>{} : within(mismatchedSizes(), "annex");
}

} // namespace

Result<std::shared_ptr<BakedMesh>> viewMesh(Storage storage, Storage annex, Allocator& allocator) {
    auto made = makeShared<BakedMesh>(allocator);
    SINEW_TRY(made);
    BakedMesh& mesh = **made;
    Reader reader{storage.bytes};
    mesh.visit(reader);
    constexpr std::size_t emptySubmeshBytes = 80;
    SINEW_TRY(allocate(mesh.submeshes, allocator, reader.count(emptySubmeshBytes), "a mesh"));
    for (BakedSubmesh& submesh : mesh.submeshes) {
        submesh.visit(reader);
        submesh.unitNormals = hasUnitNormals(submesh);
    }
    if (!reader.finished()) {
        return mismatchedSizes();
    }
    mesh.storage = std::move(storage);
    mesh.annex = std::move(annex);
    SINEW_TRY(mesh.annex.bytes.empty() ? Result<void>{} : viewAnnex(mesh, allocator));
    return *made;
}

} // namespace detail
} // namespace sinew
