#include <sinew/core/bake.hpp>

#include "bake/figures.hpp"
#include "bake/joining.hpp"
#include "bake/lod_schedule.hpp"
#include "bake/mesh_baker.hpp"
#include "bake/part_runner.hpp"
#include "bake/skeleton_baker.hpp"
#include "bake/surface/cloth_surface.hpp"
#include "baked/parts.hpp"
#include "baked/shortcuts.hpp"
#include "clip/clip_source.hpp"
#include "clip/codec.hpp"
#include "clip/encoder.hpp"
#include "data/validate_bindings.hpp"
#include "data/validate_keys.hpp"

#include <core/baked/rest_bounds.hpp>

#include <map>
#include <optional>
#include <utility>

namespace sinew {
namespace {

using namespace detail;

/// More than most whole models take.
constexpr std::size_t marginBytes = std::size_t{16} << 20;

/// Slots are only ever added, so meshes that were baked earlier stay right.
class PaletteBuilder {
public:
    std::uint32_t append(std::int32_t bone, const Matrix3x4& inverseBind) {
        const auto slot = static_cast<std::uint32_t>(bones.size());
        known_.try_emplace(keyOf(bone, inverseBind), slot);
        bones.push_back(bone);
        inverseBinds.push_back(inverseBind);
        return slot;
    }

    std::uint32_t findOrAppend(std::int32_t bone, const Matrix3x4& inverseBind) {
        const auto found = known_.find(keyOf(bone, inverseBind));
        return found != known_.end() ? found->second : append(bone, inverseBind);
    }

    std::vector<std::int32_t> bones;
    std::vector<Matrix3x4> inverseBinds;

private:
    using Key = std::pair<std::int32_t, std::array<float, 12>>;

    static Key keyOf(std::int32_t bone, const Matrix3x4& inverseBind) {
        Key key{bone, {}};
        std::copy_n(inverseBind.data(), key.second.size(), key.second.begin());
        return key;
    }

    std::map<Key, std::uint32_t> known_;
};

bool hasNonUniformScaleOrShear(const Matrix3x4& matrix) {
    const Eigen::Matrix3d linear = matrix.leftCols<3>().cast<double>();
    const Eigen::Matrix3d products = linear.transpose() * linear;
    const double mean = products.trace() / 3.0;
    return (products - mean * Eigen::Matrix3d::Identity()).cwiseAbs().maxCoeff() > 2e-3 * mean;
}

Bounds findRestBounds(const BakedModel& model, std::span<const Matrix3x4> rest) {
    const RestBounds meshes{model, rest};
    Bounds bounds;
    for (const auto& mesh : model.meshes) {
        meshes.extend(bounds, *mesh);
    }
    if (bounds.empty()) {
        std::for_each(rest.begin(), rest.end(), [&](const Matrix3x4& bone) { bounds.extend(bone.col(3)); });
    }
    return bounds;
}

std::uint64_t countVertices(const MeshData& mesh) {
    std::uint64_t vertices = 0;
    for (const SubmeshData& submesh : mesh.submeshes) {
        vertices += submesh.positions.size();
    }
    return vertices;
}

/// Bakes the meshes, clips and masks of `data`, whose other lists already start with those of `base`, if there is one.
class ModelBaker {
public:
    ModelBaker(const ModelData& data, const BakedModel* base, const BakeOptions& options)
        : data_(data), base_(base), options_(options),
          allocator_(options.allocator != nullptr ? *options.allocator : defaultAllocator()),
          budget_(options.limits, marginBytes), runner_(options, data.meshes.size() + data.animations.size()) {}

    Result<std::shared_ptr<const CoreModel>> bake() {
        if (!(options_.tolerance > 0.0F && options_.tolerance <= 1.0F) ||
            !(options_.axisLength > 0.0F && options_.axisLength <= 1000.0F)) {
            return badArgument("the tolerance (", options_.tolerance,
                               ") must be above 0 and at most 1, and the axis length (", options_.axisLength,
                               ") above 0 and at most 1000");
        }
        SINEW_TRY(validate(data_, options_.limits));
        auto made = makeShared<BakedModel>(allocator_);
        SINEW_TRY(made);
        model_ = *made;
        SINEW_TRY(addSkeleton());
        restBones_ = restMatrices(data_.bones);
        addSkins();
        SINEW_TRY(addMeshes());
        model_->up = data_.up;
        model_->slotBones = palette_.bones;
        model_->inverseBinds = palette_.inverseBinds;
        model_->bounds = findRestBounds(*model_, restBones_);
        SINEW_TRY(addClips());
        SINEW_TRY(addMasks());
        SINEW_TRY(tabulateLod(*model_, allocator_));
        SINEW_TRY(addImages());
        model_->nonUniformScale = hasNonUniformScale();
        auto bindings = store(writeBindings(*model_, data_, skinSlots_));
        SINEW_TRY(bindings);
        SINEW_TRY(viewBindings(*model_, *bindings, allocator_));
        SINEW_TRY(findBonePairs(*model_, allocator_));
        auto metadata = store(writeMetadata(data_, base_));
        SINEW_TRY(metadata);
        SINEW_TRY(viewMetadata(*model_, *metadata));
        if (budget_.isExceeded()) {
            return prefixed(exceededAt_, budget_.limitError(0));
        }
        model_->fingerprint = fingerprintOf(*model_);
        if (options_.warnings != nullptr) {
            options_.warnings->insert(options_.warnings->end(), std::move_iterator{warnings_.begin()},
                                      std::move_iterator{warnings_.end()});
        }
        return model_;
    }

private:
    template <typename Part>
    [[nodiscard]] std::string placeOf(const char* kind, const Part& part) const {
        return concat(filePrefix(part.file.empty() ? data_.file : part.file), kind, " \"", part.name, "\": ");
    }

    /// No bytes take no storage.
    Result<Storage> store(const std::vector<std::byte>& bytes, const std::string& place = {}) {
        if (!budget_.isExceeded()) {
            exceededAt_ = place.empty() ? filePrefix(data_.file) : place;
        }
        if (const Result<void> spent = budget_.spend(bytes.size()); !spent) {
            return prefixed(exceededAt_, spent.error());
        }
        if (bytes.size() > std::numeric_limits<std::uint32_t>::max()) { // baked arrays have 32-bit counts
            return makeError(ErrorCode::Unsupported, filePrefix(data_.file), "one part bakes to ", bytes.size(),
                             " bytes, but none can have 4 GiB or more");
        }
        return bytes.empty() ? Storage{} : copyToStorage(bytes, allocator_);
    }

    /// Makes room for `added` items after those of the base's list, and gives the first of the new ones.
    template <typename T>
    Result<T*> inherit(Buffer<T> BakedModel::*list, std::size_t added) {
        const std::span<const T> inherited = base_ != nullptr ? std::span<const T>{base_->*list} : std::span<const T>{};
        Buffer<T>& own = (*model_).*list;
        SINEW_TRY(allocate(own, allocator_, inherited.size() + added, "a model"));
        return std::copy(inherited.begin(), inherited.end(), own.begin());
    }

    Result<void> addSkeleton() {
        if (base_ != nullptr) {
            model_->rig = base_->rig;
            return {};
        }
        auto storage = store(bakeSkeleton(data_));
        SINEW_TRY(storage);
        auto skeleton = viewSkeleton(*storage, allocator_);
        SINEW_TRY(skeleton);
        model_->rig = *skeleton;
        return {};
    }

    void addSkins() {
        if (base_ != nullptr) {
            for (std::size_t slot = 0; slot < base_->slotBones.size(); ++slot) {
                palette_.append(base_->slotBones[slot], base_->inverseBinds[slot]);
            }
            for (const Skin& skin : base_->skins) {
                skinSlots_.emplace_back(skin.slots.begin(), skin.slots.end());
            }
        }
        for (const SkinData& skin : std::span{data_.skins}.subspan(skinSlots_.size())) {
            const bool isFirst = palette_.bones.empty();
            std::vector<std::uint32_t>& slots = skinSlots_.emplace_back();
            for (const JointData& joint : skin.joints) {
                const auto bone = static_cast<std::int32_t>(joint.bone);
                slots.push_back(isFirst ? palette_.append(bone, joint.inverseBind)
                                        : palette_.findOrAppend(bone, joint.inverseBind));
            }
        }
    }

    Result<std::shared_ptr<BakedMesh>> storeMesh(const MeshData& mesh, const Result<MeshBytes>& bytes,
                                                 const LodSchedule& schedule) {
        const std::string place = placeOf("mesh", mesh);
        if (!bytes) {
            return prefixed(place, bytes.error());
        }
        auto storage = store(bytes->mesh, place);
        SINEW_TRY(storage);
        auto annex = store(bytes->annex, place);
        SINEW_TRY(annex);
        auto viewed = viewMesh(*storage, *annex, allocator_);
        SINEW_TRY(viewed);
        auto lod = store(schedule.sectionOf(mesh), place);
        SINEW_TRY(lod);
        SINEW_TRY(viewLod(**viewed, *lod));
        SINEW_TRY(addClothSurfaces(**viewed, allocator_));
        return viewed;
    }

    Result<void> addMeshes() {
        auto next = inherit(&BakedModel::meshes, data_.meshes.size());
        SINEW_TRY(next);
        const RestMirrors mirrors{data_};
        const LodSchedule schedule{data_.meshes};
        std::vector<std::uint32_t> rigidSlots;
        std::vector<std::uint64_t> costs;
        for (const MeshData& mesh : data_.meshes) {
            rigidSlots.push_back(hasRigidVertices(mesh) ? palette_.findOrAppend(mesh.bone, Matrix3x4::Identity()) : 0);
            costs.push_back(countVertices(mesh));
        }
        std::vector<std::optional<Result<MeshBytes>>> baked(costs.size());
        std::size_t vertices = 0;
        const auto bakeOne = [&](std::size_t index, BatchRunner& /*runner*/) {
            const MeshData& mesh = data_.meshes[index];
            const MeshBinding binding{mesh.skin < 0 ? std::span<const std::uint32_t>{} : skinSlots_[mesh.skin],
                                      rigidSlots[index], palette_.inverseBinds, &mirrors};
            baked[index] = bakeMesh(mesh, binding, options_.tangentUvSet, budget_);
        };
        const auto keep = [&](std::size_t index) -> Result<void> {
            const auto mesh = storeMesh(data_.meshes[index], *std::exchange(baked[index], std::nullopt), schedule);
            SINEW_TRY(mesh);
            for (const BakedSubmesh& submesh : (*mesh)->submeshes) {
                vertices += submesh.vertexCount();
            }
            *(*next)++ = *mesh;
            return {};
        };
        SINEW_TRY(runner_.run(costs, false, bakeOne, keep));
        return within(checkVertexLimit(vertices, options_.limits), filePrefix(data_.file),
                      "once split at creases and tangent seams");
    }

    Result<std::shared_ptr<const BakedClip>> storeClip(const AnimationData& clip, const Result<EncodedClip>& encoded,
                                                       float tolerance) {
        const std::string place = placeOf("animation", clip);
        if (!encoded) {
            return prefixed(place, encoded.error());
        }
        auto storage = store(encoded->bytes, place);
        SINEW_TRY(storage);
        auto cues = store(writeCues(clip));
        SINEW_TRY(cues);
        if (encoded->error > tolerance) {
            warnings_.push_back(concat(place, "its error could not be brought below ", encoded->error,
                                       "; the tolerance is ", tolerance));
        }
        return viewClip(*storage, *cues, *model_->rig, data_.up, allocator_);
    }

    Result<void> addClips() {
        auto next = inherit(&BakedModel::clips, data_.animations.size());
        SINEW_TRY(next);
        if (data_.animations.empty()) {
            return {};
        }
        const auto inherited = std::span{model_->clips}.first(model_->clips.size() - data_.animations.size());
        const Proportions proportions = measureFigures(*model_, data_.animations, inherited);
        const ClipTolerance tolerance{options_.tolerance * proportions.mainSize, options_.tolerance};
        const ErrorMeter meter{*model_, proportions, options_.axisLength};
        const ByteBudget budget = budget_; // so that no clip depends on which others are done
        std::vector<std::uint64_t> costs(data_.animations.size());
        std::ranges::transform(data_.animations, costs.begin(), countKeys);
        std::vector<std::optional<Result<EncodedClip>>> encoded(costs.size());
        const auto encode = [&](std::size_t index, BatchRunner& runner) {
            encoded[index] = encodeClip(data_.animations[index], meter, tolerance, budget, runner);
        };
        const auto keep = [&](std::size_t index) -> Result<void> {
            const auto clip =
                storeClip(data_.animations[index], *std::exchange(encoded[index], std::nullopt), tolerance.distance);
            SINEW_TRY(clip);
            *(*next)++ = *clip;
            return {};
        };
        return runner_.run(costs, true, encode, keep);
    }

    Result<void> addMasks() {
        auto next = inherit(&BakedModel::masks, data_.masks.size());
        SINEW_TRY(next);
        SINEW_TRY(checkMaskCount(model_->masks.size()));
        for (const MaskData& mask : data_.masks) {
            auto storage = store(writeMask(mask, *model_->rig));
            SINEW_TRY(storage);
            *(*next)++ = viewMask(*storage, *model_->rig).value();
        }
        return {};
    }

    Result<void> addImages() {
        const auto added = std::span{data_.images}.subspan(base_ != nullptr ? base_->imageList.size() : 0);
        auto nextImage = inherit(&BakedModel::imageList, added.size());
        SINEW_TRY(nextImage);
        auto nextStorage = inherit(&BakedModel::imageStorage, added.size());
        SINEW_TRY(nextStorage);
        for (const ImageData& image : added) {
            auto storage = store(writeImage(image));
            SINEW_TRY(storage);
            *(*nextImage)++ = viewImage(*storage).value();
            *(*nextStorage)++ = *storage;
        }
        return {};
    }

    [[nodiscard]] bool hasNonUniformScale() const {
        return std::any_of(data_.bones.begin(), data_.bones.end(),
                           [](const BoneData& bone) { return isNonUniform(bone.rest.scale); }) ||
               std::any_of(palette_.inverseBinds.begin(), palette_.inverseBinds.end(), hasNonUniformScaleOrShear) ||
               std::any_of(model_->clips.begin(), model_->clips.end(),
                           [](const auto& clip) { return clip->nonUniformScale; });
    }

    const ModelData& data_;
    const BakedModel* base_;
    const BakeOptions& options_;
    Allocator& allocator_;
    ByteBudget budget_;
    PartRunner runner_;
    std::string exceededAt_; // the place of the last part that began within the limit
    std::shared_ptr<BakedModel> model_;
    std::vector<Matrix3x4> restBones_;
    PaletteBuilder palette_;
    std::vector<std::vector<std::uint32_t>> skinSlots_;
    Warnings warnings_;
};

} // namespace

Result<std::shared_ptr<const CoreModel>> bake(const ModelData& data, const BakeOptions& options) {
    return catchOutOfMemory(data.file, [&] { return ModelBaker{data, nullptr, options}.bake(); });
}

Result<std::shared_ptr<const CoreModel>> extend(const CoreModel& base, const ModelData& additions,
                                                const BakeOptions& options) {
    return catchOutOfMemory(additions.file, [&]() -> Result<std::shared_ptr<const CoreModel>> {
        const Result<ModelData> joined = join(baked(base), additions, options.limits);
        SINEW_TRY(joined);
        return ModelBaker{*joined, &baked(base), options}.bake();
    });
}

} // namespace sinew
