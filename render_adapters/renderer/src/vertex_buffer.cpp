#include "vertex_store.hpp"

#include <core/base/out_of_memory.hpp>
#include <core/data/validate_common.hpp>
#include <core/scene/detail_levels.hpp>

namespace sinew {

using namespace detail;

namespace {

constexpr std::size_t maxBufferVertices = std::size_t{1} << 24;
constexpr std::size_t maxBufferIndices = std::size_t{1} << 26;

std::span<Vector2> uvsOf(VertexStore& store, std::size_t set) {
    return set > 1 ? std::span<Vector2>{} : store.working.view<Vector2>(set == 0 ? Attribute::Uv0 : Attribute::Uv1);
}

} // namespace

VertexBuffer::ReadLock::ReadLock(std::shared_ptr<VertexStore> store) : store_(std::move(store)) {
    store_->lock();
}

VertexBuffer::ReadLock::~ReadLock() {
    store_->unlock();
}

std::span<const Vector3> VertexBuffer::ReadLock::positions() const noexcept {
    return store_->working.view<Vector3>(Attribute::Position);
}

std::span<const Vector3> VertexBuffer::ReadLock::normals() const noexcept {
    return store_->working.view<Vector3>(Attribute::Normal);
}

std::span<const Vector3> VertexBuffer::ReadLock::faceNormals() const noexcept {
    return store_->working.view<Vector3>(Attribute::FaceNormal);
}

std::span<const float> VertexBuffer::ReadLock::intensities() const noexcept {
    return store_->working.view<float>(Attribute::Intensity);
}

std::span<const Vector4> VertexBuffer::ReadLock::colors() const noexcept {
    return store_->working.view<Vector4>(Attribute::Color);
}

std::span<const Vector2> VertexBuffer::ReadLock::uvs(std::size_t set) const noexcept {
    return uvsOf(*store_, set);
}

std::span<const std::uint32_t> VertexBuffer::ReadLock::indices() const noexcept {
    return store_->working.indices;
}

VertexBuffer::WriteLock::WriteLock(std::shared_ptr<VertexStore> store) : lock_(std::move(store)) {
    lock_.store_->written = true;
}

Result<void> VertexBuffer::WriteLock::setCounts(std::size_t vertices, std::size_t indices) {
    VertexStore& store = *lock_.store_;
    SINEW_TRY(checkRoom("the buffer's vertex array", store.options.vertexCapacity, vertices));
    SINEW_TRY(checkRoom("the buffer's index array", store.options.indexCapacity, indices));
    store.resize(vertices, indices);
    return {};
}

std::span<Vector3> VertexBuffer::WriteLock::positions() const noexcept {
    return lock_.store_->working.view<Vector3>(Attribute::Position);
}

std::span<Vector3> VertexBuffer::WriteLock::normals() const noexcept {
    return lock_.store_->working.view<Vector3>(Attribute::Normal);
}

std::span<Vector3> VertexBuffer::WriteLock::faceNormals() const noexcept {
    return lock_.store_->working.view<Vector3>(Attribute::FaceNormal);
}

std::span<float> VertexBuffer::WriteLock::intensities() const noexcept {
    return lock_.store_->working.view<float>(Attribute::Intensity);
}

std::span<Vector4> VertexBuffer::WriteLock::colors() const noexcept {
    return lock_.store_->working.view<Vector4>(Attribute::Color);
}

std::span<Vector2> VertexBuffer::WriteLock::uvs(std::size_t set) const noexcept {
    return uvsOf(*lock_.store_, set);
}

std::span<std::uint32_t> VertexBuffer::WriteLock::indices() const noexcept {
    return lock_.store_->working.indices;
}

Result<VertexBuffer> VertexBuffer::create(const VertexBufferOptions& options) {
    return catchOutOfMemory({}, [&]() -> Result<VertexBuffer> {
        if (!has(options.format, VertexFormat::Position)) {
            return badArgument("a vertex buffer's format must have Position");
        }
        if (options.indexCapacity > 0 && !has(options.format, VertexFormat::Indices)) {
            return badArgument("a vertex buffer with room for indices must have Indices in its format");
        }
        if (options.primitive != Primitive::Triangles && has(options.format, VertexFormat::FaceNormal)) {
            return badArgument("only a buffer of triangles can have FaceNormal");
        }
        if (options.vertexCapacity > maxBufferVertices || options.indexCapacity > maxBufferIndices) {
            return makeError(ErrorCode::LimitExceeded, "a vertex buffer holds at most ", maxBufferVertices,
                             " vertices and ", maxBufferIndices, " indices, not ", options.vertexCapacity, " and ",
                             options.indexCapacity);
        }
        return VertexBuffer{std::make_shared<VertexStore>(options)};
    });
}

VertexFormat VertexBuffer::format() const noexcept {
    return store_->options.format;
}

Primitive VertexBuffer::primitive() const noexcept {
    return store_->options.primitive;
}

std::size_t VertexBuffer::vertexCapacity() const noexcept {
    return store_->options.vertexCapacity;
}

std::size_t VertexBuffer::indexCapacity() const noexcept {
    return store_->options.indexCapacity;
}

std::size_t VertexBuffer::vertexCount() const noexcept {
    return store_->vertexCount;
}

std::size_t VertexBuffer::indexCount() const noexcept {
    return store_->committed.indices.size();
}

Bounds VertexBuffer::bounds() const noexcept {
    return store_->bounds;
}

BoundingSphere VertexBuffer::boundingSphere() const noexcept {
    return store_->sphere;
}

VertexBuffer::ReadLock VertexBuffer::read() const {
    return ReadLock{store_};
}

VertexBuffer::WriteLock VertexBuffer::write(std::size_t level) {
    return WriteLock{lod(level).store_};
}

Result<void> VertexBuffer::setLodRadius(float radius) {
    if (!isAmount(radius)) {
        return badArgument("the LOD radius is ", radius, ", but must be finite and not negative");
    }
    if (!coarser_.empty() && (radius == 0.0F || (coarser_[0].radius_ > 0.0F && radius >= coarser_[0].radius_))) {
        return badArgument("the LOD radius is ", radius, ", but must be above 0 and below the next level's");
    }
    radius_ = radius;
    return {};
}

Result<void> VertexBuffer::addLod(VertexBuffer&& coarser, float radius) {
    return catchOutOfMemory({}, [&]() -> Result<void> {
        const float last = coarser_.empty() ? radius_ : coarser_.back().radius_;
        if (&coarser == this || !coarser.coarser_.empty() || !coarser.store_) {
            return badArgument("a LOD level must be another buffer, with no levels of its own");
        }
        if (last == 0.0F) {
            return badArgument("the last LOD level has no radius, so a further one would never be drawn");
        }
        if (!isAmount(radius) || (radius > 0.0F && radius <= last)) {
            return badArgument("the LOD radius is ", radius, ", but must be 0 or above the last one, ", last);
        }
        coarser_.emplace_back(std::move(coarser)).radius_ = radius;
        return {};
    });
}

const VertexBuffer* VertexBuffer::lodAt(float distance) const noexcept {
    for (std::size_t level = 0; level < lodCount(); ++level) {
        if (isWithinRadius(distance, lod(level).radius_)) {
            return &lod(level);
        }
    }
    return nullptr;
}

} // namespace sinew
