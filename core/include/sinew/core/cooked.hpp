#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/core_model.hpp>

// A cooked model, the content of a .sinew file, is a CoreModel's baked data in a form that is used where it lies.
// These functions may run on separate threads.
namespace sinew {

struct CookOptions {
    /// Recorded in place of the model's up axis. Nothing is rotated.
    std::optional<UpAxis> up;
    /// If not empty, one for each of the model's images, stored in its place. One without extras keeps the old.
    std::span<const ImageData> images;
    /// A model that viewCooked() would refuse under these is not cooked.
    Limits limits;
    /// Stored beside the model, unread. saveScene() keeps here what a scene has beyond its meshes.
    std::span<const std::byte> sceneSection;
};

/// The same model always gives the same bytes. Image paths are dropped, so only embedded images keep their pixels;
/// saveModel() embeds the others.
[[nodiscard]] SINEW_API Result<std::vector<std::byte>> cook(const CoreModel& model, const CookOptions& options = {});

struct ViewOptions {
    /// Held for as long as any model uses the bytes. Without one, they must outlive the model and all that extend it.
    std::shared_ptr<const void> owner;
    /// Uses a copy of the bytes, which are then needed only during the call.
    bool copy = false;
    /// Holds the copy and the model's small tables; null for the default.
    Allocator* allocator = nullptr;
    /// A model beyond these is refused with ErrorCode::LimitExceeded.
    Limits limits;
    /// Stands for the file in messages.
    std::string_view name;
};

/// Checks the bytes, in time proportional to their size, and gives a model that points into them. Any bytes are safe
/// to pass, but they must not change afterwards. They are copied if they are not aligned to 4; 64 is fastest.
/// Damage is InvalidAsset. A newer version, or a section that this build cannot read, is Unsupported.
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreModel>> viewCooked(std::span<const std::byte> bytes,
                                                                            const ViewOptions& options = {});

/// Whether the bytes start as a cooked model does, be it sound or damaged. The first 8 are enough.
[[nodiscard]] SINEW_API bool isCooked(std::span<const std::byte> bytes) noexcept;

/// Whether the bytes start as a cooked model with a CookOptions::sceneSection does. The first 80 are enough.
[[nodiscard]] SINEW_API bool isCookedScene(std::span<const std::byte> bytes) noexcept;

/// The part of `bytes` that was CookOptions::sceneSection, or nothing. Of the options, only the limits and the name
/// count.
[[nodiscard]] SINEW_API Result<std::span<const std::byte>> viewSceneSection(std::span<const std::byte> bytes,
                                                                            const ViewOptions& options = {});

} // namespace sinew
