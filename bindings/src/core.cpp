#include "handles.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

constexpr std::array partNames{"bone", "animation", "mesh", "morph", "mask", "material set", "material"};

Result<std::size_t> countOf(const CoreModel& model, int32_t part) {
    const std::array counts{model.skeleton().boneCount(), model.animationCount(), model.meshCount(),
                            model.morphCount(),           model.maskCount(),      model.materialSetCount(),
                            model.materials().size()};
    SINEW_TRY(checkBelow("kind of part", static_cast<uint32_t>(part), counts.size()));
    return counts[part];
}

std::string_view nameOf(const CoreModel& model, int32_t part, uint32_t id) {
    switch (part) {
    case SINEW_BONE:
        return model.skeleton().name(BoneId{id});
    case SINEW_ANIMATION:
        return model.animation(AnimationId{id}).name();
    case SINEW_MESH:
        return model.mesh(MeshId{id}).name();
    case SINEW_MORPH:
        return model.morphName(MorphId{id});
    case SINEW_MASK:
        return model.maskName(static_cast<MaskId>(id));
    case SINEW_MATERIAL_SET:
        return model.materialSetName(MaterialSetId{id});
    default:
        return model.materials()[id].name;
    }
}

} // namespace

void CoreReleaser::operator()(const sinew_core* core) const noexcept {
    if (--core->shares == 0) {
        HandleDeleter{}(const_cast<sinew_core*>(core));
    }
}

CoreShare sinew::c::share(const sinew_core& core) noexcept {
    ++core.shares;
    return CoreShare{&core};
}

void sinew_core_destroy(sinew_core* core) {
    const CoreShare callers{core};
}

sinew_status sinew_core_count(const sinew_core* core, int32_t part, size_t* count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, count);
        const Result<std::size_t> found = countOf(*core->model, part);
        SINEW_TRY(found);
        *count = *found;
        return {};
    });
}

sinew_status sinew_core_find(const sinew_core* core, int32_t part, const char* name, uint32_t* id) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, name, id);
        const Result<std::size_t> count = countOf(*core->model, part);
        SINEW_TRY(count);
        for (uint32_t index = 0; index < *count; ++index) {
            if (nameOf(*core->model, part, index) == name) {
                *id = index;
                return {};
            }
        }
        return Error{ErrorCode::NotFound, "no " + std::string{partNames[part]} + " is named \"" + name + "\""};
    });
}

sinew_status sinew_core_name(const sinew_core* core, int32_t part, uint32_t id, sinew_text* name) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, name);
        const Result<std::size_t> count = countOf(*core->model, part);
        SINEW_TRY(count);
        SINEW_TRY(checkBelow(partNames[part], id, *count));
        *name = textOf(nameOf(*core->model, part, id));
        return {};
    });
}

sinew_status sinew_core_get_info(const sinew_core* core, sinew_core_info* info) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, info);
        SINEW_TRY(checkSize(*info, "sinew_core_info"));
        info->reserved = 0;
        info->palette_size = core->model->paletteSize();
        info->up_axis = core->model->upAxis() == UpAxis::Y ? 1 : 2;
        Vector3::Map(info->rest_min) = core->model->restBounds().min;
        Vector3::Map(info->rest_max) = core->model->restBounds().max;
        return {};
    });
}

sinew_status sinew_core_duration(const sinew_core* core, uint32_t animation, float* seconds) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, seconds);
        SINEW_TRY(checkBelow("animation", animation, core->model->animationCount()));
        *seconds = core->model->animation(AnimationId{animation}).duration();
        return {};
    });
}

sinew_status sinew_core_parent(const sinew_core* core, uint32_t bone, int32_t* parent) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, parent);
        SINEW_TRY(checkBelow("bone", bone, core->model->skeleton().boneCount()));
        const std::optional<BoneId> above = core->model->skeleton().parent(BoneId{bone});
        *parent = above ? static_cast<int32_t>(*above) : -1;
        return {};
    });
}

sinew_status sinew_core_material(const sinew_core* core, int32_t thread, uint32_t materialSet,
                                 sinew_material* material) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, material);
        const CoreModel& model = *core->model;
        SINEW_TRY(checkSize(*material, "sinew_material"));
        SINEW_TRY(checkBelow("material set", materialSet, model.materialSetCount()));
        const std::optional<MaterialId> id = model.material(thread, MaterialSetId{materialSet});
        const CoreMaterial found = id ? model.materials()[toIndex(*id)] : CoreMaterial{};
        const auto map = std::ranges::find_if(found.maps, [](const CoreMap& one) {
            return one.binding.usage == TextureUsage::BaseColor && one.binding.image >= 0;
        });
        const CoreImage image = map != found.maps.end() ? model.images()[map->binding.image] : CoreImage{};
        *material = {sizeof *material,
                     id ? static_cast<int32_t>(*id) : -1,
                     found.surface.twoSided ? 1 : 0,
                     {},
                     static_cast<int32_t>(found.surface.alphaMode),
                     found.surface.alphaCutoff,
                     map != found.maps.end() ? map->binding.uvSet : 0,
                     found.surface.colorSpace == ColorSpace::Linear ? 1 : 0,
                     textOf(image.path),
                     textOf({reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()})};
        Vector4::Map(material->diffuse) = found.surface.diffuse;
        material->diffuse[3] = found.surface.alphaMode == AlphaMode::Opaque ? 1.0F : material->diffuse[3];
        return {};
    });
}
