#include "handles.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

/// `call` gives a Result, or nothing.
template <typename Handle, typename Call>
sinew_status withModel(Handle* model, const Call& call) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(model);
        if constexpr (std::is_void_v<decltype(call(*model->model))>) {
            call(*model->model);
            return {};
        } else {
            return call(*model->model);
        }
    });
}

template <typename T>
std::optional<T> optionalOf(const float* numbers) {
    return numbers != nullptr ? std::optional{T{numbers}} : std::nullopt;
}

Result<void> copyFloats(const void* from, std::size_t count, const char* what, float* to, std::size_t capacity) {
    SINEW_TRY(checkCapacity(what, to, capacity, count));
    std::copy_n(static_cast<const float*>(from), count, to);
    return {};
}

std::optional<BoneId> optionalBone(int32_t bone) {
    return bone != -1 ? std::optional{static_cast<BoneId>(bone)} : std::nullopt;
}

} // namespace

sinew_status sinew_model_create(const sinew_core* core, const sinew_host* host, sinew_model** model) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, model);
        Result<Owned<sinew_model>> made = makeHandle<sinew_model>(Host::read(host, core->host.hooks()));
        SINEW_TRY(made);
        Result<Model> created = Model::create(core->model, (*made)->host);
        SINEW_TRY(created);
        (*made)->core = share(*core);
        (*made)->model = *std::move(created);
        *model = made->release();
        return {};
    });
}

void sinew_model_destroy(sinew_model* model) {
    const Owned<sinew_model> owned{model};
}

sinew_status sinew_model_mixer(sinew_model* model, sinew_mixer** mixer) {
    return withModel(model, [&](Model& own) -> Result<void> {
        SINEW_NEED(mixer);
        *mixer = reinterpret_cast<sinew_mixer*>(&own.mixer());
        return {};
    });
}

sinew_status sinew_model_update(sinew_model* model, float seconds) {
    return withModel(model, [&](Model& own) -> Result<void> {
        SINEW_TRY(checkSeconds(seconds));
        own.update(seconds);
        return {};
    });
}

sinew_status sinew_model_advance(sinew_model* model, float seconds) {
    return withModel(model, [&](Model& own) -> Result<void> {
        SINEW_TRY(checkSeconds(seconds));
        own.advance(seconds);
        return {};
    });
}

sinew_status sinew_model_pose(sinew_model* model) {
    return withModel(model, [&](Model& own) { own.pose(); });
}

sinew_status sinew_model_set_attached(sinew_model* model, uint32_t mesh, int32_t attached) {
    return withModel(
        model, [&](Model& own) { return attached != 0 ? own.attachMesh(MeshId{mesh}) : own.detachMesh(MeshId{mesh}); });
}

sinew_status sinew_model_is_attached(const sinew_model* model, uint32_t mesh, int32_t* attached) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_NEED(attached);
        SINEW_TRY(checkBelow("mesh", mesh, own.core().meshCount()));
        *attached = own.physique().isAttached(MeshId{mesh}) ? 1 : 0;
        return {};
    });
}

sinew_status sinew_model_set_lod_level(sinew_model* model, float level) {
    return withModel(model, [&](Model& own) { return own.setLodLevel(level); });
}

sinew_status sinew_model_set_material_set(sinew_model* model, uint32_t materialSet) {
    return withModel(model, [&](Model& own) { return own.setMaterialSet(MaterialSetId{materialSet}); });
}

sinew_status sinew_model_lod_level(const sinew_model* model, float* level) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_NEED(level);
        *level = own.physique().lodLevel();
        return {};
    });
}

sinew_status sinew_model_material_set(const sinew_model* model, uint32_t* materialSet) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_TRY(checkGiven("material_set", materialSet));
        *materialSet = static_cast<uint32_t>(own.materialSet());
        return {};
    });
}

sinew_status sinew_model_bounds(const sinew_model* model, float* low, float* high) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_NEED(low, high);
        const Bounds box = own.bounds();
        Vector3::Map(low) = box.min;
        Vector3::Map(high) = box.max;
        return {};
    });
}

sinew_status sinew_model_set_skinning_method(sinew_model* model, int32_t method) {
    return withModel(model, [&](Model& own) -> Result<void> {
        const Result<SkinningMethod> chosen = skinningMethodOf(method);
        SINEW_TRY(chosen);
        return own.setSkinningMethod(*chosen);
    });
}

sinew_status sinew_model_set_cloth(sinew_model* model, int32_t enabled) {
    return enabled != 0 ? withModel(model, [](Model& own) { return own.enableCloth(); })
                        : withModel(model, [](Model& own) { own.disableCloth(); });
}

sinew_status sinew_model_bone(const sinew_model* model, uint32_t bone, float* matrix) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_NEED(matrix);
        SINEW_TRY(checkBelow("bone", bone, own.core().skeleton().boneCount()));
        Matrix3x4::Map(matrix) = own.skeleton().modelTransform(BoneId{bone});
        return {};
    });
}

sinew_status sinew_model_palette(const sinew_model* model, float* matrices, size_t floatCount) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        return copyFloats(own.skeleton().palette().data(), 12 * own.skeleton().palette().size(), "matrices", matrices,
                          floatCount);
    });
}

sinew_status sinew_model_override_bone(sinew_model* model, uint32_t bone, const float* translation,
                                       const float* rotation, const float* scale, uint32_t flags, float weight,
                                       float seconds) {
    return withModel(model, [&](Model& own) -> Result<void> {
        SINEW_TRY(checkFlags(flags, SINEW_OVERRIDE_ADD | SINEW_OVERRIDE_MODEL_SPACE));
        const BoneOverride change{optionalOf<Vector3>(translation),
                                  optionalOf<Quaternion>(rotation),
                                  optionalOf<Vector3>(scale),
                                  (flags & SINEW_OVERRIDE_ADD) != 0 ? OverrideMode::Add : OverrideMode::Replace,
                                  (flags & SINEW_OVERRIDE_MODEL_SPACE) != 0 ? BoneSpace::Model : BoneSpace::Local,
                                  weight};
        return own.overrides().set(BoneId{bone}, change, seconds);
    });
}

sinew_status sinew_model_clear_override(sinew_model* model, uint32_t bone, float seconds) {
    return withModel(model, [&](Model& own) { return own.overrides().clear(BoneId{bone}, seconds); });
}

sinew_status sinew_model_reach(sinew_model* model, const uint32_t* limb, const float* target, const float* pole,
                               float weight) {
    return sinew_model_reach_relative(model, limb, -1, target, pole, nullptr, weight);
}

sinew_status sinew_model_reach_relative(sinew_model* model, const uint32_t* limb, int32_t relativeTo,
                                        const float* target, const float* pole, const float* rotation, float weight) {
    return withModel(model, [&](Model& own) -> Result<void> {
        SINEW_NEED(limb, target);
        SINEW_TRY(own.ik().setTwoBone({.limb = {BoneId{limb[0]}, BoneId{limb[1]}, BoneId{limb[2]}},
                                       .target = Vector3{target},
                                       .pole = optionalOf<Vector3>(pole),
                                       .endRotation = optionalOf<Quaternion>(rotation),
                                       .weight = weight,
                                       .relativeTo = optionalBone(relativeTo)}));
        if (weight == 0.0F) {
            own.ik().clear(BoneId{limb[2]});
        }
        return {};
    });
}

sinew_status sinew_model_reach_chain(sinew_model* model, const uint32_t* bones, const float* limits, size_t count,
                                     int32_t relativeTo, const float* target, const float* tip, float weight) {
    return withModel(model, [&](Model& own) -> Result<void> {
        SINEW_NEED(bones, target);
        SINEW_TRY(checkCount("count", count, ChainIk::maxJoints));
        std::array<ChainJoint, ChainIk::maxJoints> joints;
        for (std::size_t index = 0; index < count; ++index) {
            joints[index] = {BoneId{bones[index]}, limits != nullptr ? limits[index] : ChainJoint{}.limit};
        }
        // An empty chain is refused here.
        SINEW_TRY(own.ik().setChain({.chain = std::span{joints}.first(count),
                                     .target = Vector3{target},
                                     .tip = optionalOf<Vector3>(tip).value_or(Vector3::Zero()),
                                     .weight = weight,
                                     .relativeTo = optionalBone(relativeTo)}));
        if (weight == 0.0F) {
            own.ik().clear(BoneId{bones[count - 1]});
        }
        return {};
    });
}

sinew_status sinew_model_blend_morph(sinew_model* model, uint32_t morph, float weight, float fadeSeconds) {
    return withModel(model, [&](Model& own) { return own.morpher().blend(MorphId{morph}, weight, fadeSeconds); });
}

sinew_status sinew_model_morph_weights(const sinew_model* model, float* weights, size_t count) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        return copyFloats(own.morpher().weights().data(), own.morpher().weights().size(), "weights", weights, count);
    });
}

sinew_status sinew_model_save_snapshot(const sinew_model* model, void* bytes, size_t capacity, size_t* written) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_NEED(written);
        return writeBytes(own.snapshotSize(), bytes, capacity, *written,
                          [&](std::span<std::byte> out) { return own.saveSnapshot(out); });
    });
}

sinew_status sinew_model_restore_snapshot(sinew_model* model, const void* bytes, size_t size) {
    return withModel(model, [&](Model& own) -> Result<void> {
        const auto snapshot = snapshotOf(bytes, size);
        SINEW_TRY(snapshot);
        return own.restoreSnapshot(*snapshot);
    });
}

sinew_status sinew_model_physique(const sinew_model* model, const sinew_physique** physique) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_NEED(physique);
        *physique = reinterpret_cast<const sinew_physique*>(&own.physique());
        return {};
    });
}

sinew_status sinew_model_mirrored_parts(const sinew_model* model, int32_t* mirrored, size_t capacity) {
    return withModel(model, [&](const Model& own) {
        return writeMirrored(own.physique(), own.skeleton().palette(), mirrored, capacity);
    });
}

sinew_status sinew_model_skin(const sinew_model* model, const sinew_targets* targets) {
    return withModel(model, [&](const Model& own) -> Result<void> {
        SINEW_NEED(targets);
        const Result<SkinTargets> streams = targetsOf(targets);
        SINEW_TRY(streams);
        return own.skin(*streams);
    });
}
