#include "character_drawing.hpp"

#include <core/data/validate_common.hpp>
#include <physique/level_skinning.hpp>
#include <physique/mesh_bounds.hpp>
#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/model.hpp>

namespace sinew::detail {
namespace {

Result<void> checkCharacter(const CoreModel& core, const CharacterInstance& character) {
    SINEW_TRY(checkWorld(character.world));
    if (!character.palette.empty()) {
        SINEW_TRY(checkRoom("the palette", character.palette.size(), core.paletteSize()));
    }
    if (!character.morphWeights.empty()) {
        SINEW_TRY(checkRoom("the array of morph weights", character.morphWeights.size(), core.morphCount()));
    }
    for (const MeshId mesh : character.meshes) {
        SINEW_TRY(checkId("mesh", mesh, core.meshCount()));
    }
    if (std::isnan(character.lodLevel)) {
        return badArgument("the LOD level is not a number");
    }
    return checkId("material set", character.materialSet, core.materialSetCount());
}

} // namespace

std::span<const MeshId> CharacterDrawing::attachedMeshes(const Physique& physique) {
    meshes_.clear();
    for (std::size_t mesh = 0; mesh < physique.core().meshCount(); ++mesh) {
        if (physique.isAttached(static_cast<MeshId>(mesh))) {
            meshes_.push_back(static_cast<MeshId>(mesh));
        }
    }
    return meshes_;
}

Result<void> CharacterDrawing::draw(const Model& model, const Matrix3x4& world, ModelDrawOptions options) {
    const Deformation deformation = model.deformation();
    const Physique& physique = model.physique();
    const CharacterInstance character{
        deformation.palette, deformation.morphWeights, world,        attachedMeshes(physique),
        model.materialSet(), physique.lodLevel(),      model.cloth()};
    options.stretched = deformation.stretched;
    options.skinning = model.skinningMethod();
    options.bounds = options.bounds.empty() ? model.bounds() : options.bounds;
    return draw(physique.sharedCore(), {&character, meshes_.empty() ? 0U : 1U}, options);
}

Result<void> CharacterDrawing::draw(const Crowd& crowd, const CrowdPoses& poses, std::span<const Matrix3x4> worlds,
                                    ModelDrawOptions options) {
    SINEW_TRY(checkRoom("the array of world matrices", worlds.size(), crowd.size()));
    const std::span<const MeshId> meshes = attachedMeshes(crowd.physique());
    members_.clear();
    for (std::size_t member = 0; member < crowd.size() && !meshes.empty(); ++member) {
        const Result<Deformation> deformation = crowd.deformation(member, poses);
        SINEW_TRY(deformation);
        options.stretched = options.stretched || deformation->stretched;
        members_.push_back({deformation->palette, deformation->morphWeights, worlds[member], meshes,
                            crowd.materialSet(member), crowd.physique().lodLevel(), crowd.cloth(member)});
    }
    options.skinning = crowd.skinningMethod();
    return draw(crowd.physique().sharedCore(), members_, options);
}

Result<void> CharacterDrawing::draw(const CrowdWorld& world, ModelDrawOptions options) {
    options.cull = false;
    for (std::uint32_t kind = 0; kind < world.kindCount(); ++kind) {
        if (!world.hasKind(KindId{kind})) {
            continue;
        }
        ModelDrawOptions own = options;
        if (world.skinningMethod(KindId{kind}) != SkinningMethod::Linear) {
            own.skinning = world.skinningMethod(KindId{kind});
        }
        members_.clear();
        for (const CrowdMember* member : world.visible(KindId{kind})) {
            const Deformation deformation = member->deformation();
            own.stretched = own.stretched || deformation.stretched;
            if (!member->meshes().empty()) {
                members_.push_back({deformation.palette, deformation.morphWeights, toMatrix(member->placement()),
                                    member->meshes(), member->materialSet(), member->lodLevel(), member->cloth()});
            }
        }
        SINEW_TRY(draw(world.sharedCore(KindId{kind}), members_, own));
    }
    return {};
}

Result<void> CharacterDrawing::draw(const std::shared_ptr<const CoreModel>& core,
                                    std::span<const CharacterInstance> characters, const ModelDrawOptions& options) {
    const Result<PreparedModel*> prepared = context_.resources.prepare(core);
    SINEW_TRY(prepared);
    const Call call{*core, **prepared, options};
    converted_ = nullptr;
    SINEW_TRY(findVisible(call, characters));
    context_.syncView();
    return drawVisible(call);
}

Deformation CharacterDrawing::deformationOf(const Call& call, const VisibleCharacter& character) {
    Deformation deformation{character.palette, character.morphWeights, {}, call.options.stretched};
    if (call.options.skinning == SkinningMethod::DualQuaternion) {
        dualQuaternions_.resize(character.palette.size());
        if (std::exchange(converted_, character.palette.data()) != character.palette.data()) {
            toDualQuaternions(character.palette, dualQuaternions_).value();
        }
        deformation.dualQuaternions = dualQuaternions_;
    }
    return deformation;
}

Bounds CharacterDrawing::boundsOf(const Call& call, const VisibleCharacter& character) {
    const BakedModel& model = baked(call.core);
    const bool atRest = character.given->palette.empty() && character.given->morphWeights.empty() &&
                        call.options.skinning == SkinningMethod::Linear;
    const Deformation deformation = deformationOf(call, character);
    Bounds all;
    for (const MeshId mesh : character.meshes) {
        if (!atRest) {
            extendByMesh(all, model, mesh, deformation);
            continue;
        }
        std::optional<Bounds>& known = call.prepared.restBounds[toIndex(mesh)];
        if (!known) {
            extendByMesh(known.emplace(), model, mesh, deformation);
        }
        all.merge(*known);
    }
    all.merge(character.given->cloth != nullptr ? character.given->cloth->bounds() : Bounds{});
    return all;
}

Result<void> CharacterDrawing::findVisible(const Call& call, std::span<const CharacterInstance> characters) {
    for (std::size_t index = 0; index < characters.size(); ++index) {
        const Result<void> checked = checkCharacter(call.core, characters[index]);
        SINEW_TRY(characters.size() > 1 ? within(checked, "character ", index) : checked);
    }
    visible_.clear();
    for (const CharacterInstance& given : characters) {
        VisibleCharacter character{
            .given = &given,
            .palette = given.palette.empty() ? call.prepared.restPalette : given.palette.first(call.core.paletteSize()),
            .morphWeights = given.morphWeights.empty() ? call.core.defaultMorphWeights() : given.morphWeights,
            .meshes = given.meshes.empty() ? call.prepared.defaultMeshes : given.meshes,
            .lodStep = call.prepared.stepOf(given.lodLevel),
            .mirrored = context_.isMirrored(given.world)};
        Bounds box = call.options.bounds;
        if (box.empty()) {
            box = call.options.cull ? boundsOf(call, character) : call.core.restBounds();
        }
        if (!call.options.cull || !context_.isOutOfSight(box, given.world)) {
            character.distance = context_.distanceTo(transformPoint(given.world, box.center()));
            character.mirrorsBones = !given.palette.empty() && call.prepared.mirrorsBones(character.palette);
            visible_.push_back(character);
        }
    }
    return {};
}

Result<void> CharacterDrawing::drawVisible(const Call& call) {
    const auto compareDrawState = [](const VisibleCharacter& a, const VisibleCharacter& b) {
        const auto stateOf = [](const VisibleCharacter& one) {
            return std::tuple{one.given->materialSet, one.lodStep, one.mirrored, one.mirrorsBones,
                              one.given->cloth != nullptr};
        };
        const auto order = stateOf(a) <=> stateOf(b);
        const bool sameList = a.meshes.data() == b.meshes.data() && a.meshes.size() == b.meshes.size();
        if (std::is_neq(order) || sameList) {
            return order;
        }
        const auto [inA, inB] = std::mismatch(a.meshes.begin(), a.meshes.end(), b.meshes.begin(), b.meshes.end());
        return inA != a.meshes.end() && inB != b.meshes.end() ? *inA <=> *inB : a.meshes.size() <=> b.meshes.size();
    };
    const bool oneByOne = context_.modes.backToFront || !context_.modes.depth;
    if (!oneByOne) {
        // From near to far, so that most hidden pixels fail the depth test before they are coloured.
        std::ranges::sort(visible_, [&](const VisibleCharacter& a, const VisibleCharacter& b) {
            const auto order = compareDrawState(a, b);
            return std::is_neq(order) ? std::is_lt(order)
                                      : std::tie(a.distance, a.given) < std::tie(b.distance, b.given);
        });
    }
    for (auto first = visible_.begin(), end = first; first != visible_.end(); first = end) {
        end = std::find_if(first + 1, visible_.end(), [&](const VisibleCharacter& other) {
            return oneByOne || std::is_neq(compareDrawState(*first, other));
        });
        for (const MeshId mesh : first->meshes) {
            for (std::size_t submesh = 0; submesh < call.core.mesh(mesh).submeshCount(); ++submesh) {
                SINEW_TRY(drawSubmesh(call, {first, end}, mesh, submesh));
            }
        }
    }
    return {};
}

Result<void> CharacterDrawing::drawSubmesh(const Call& call, std::span<VisibleCharacter> group, MeshId mesh,
                                           std::size_t index) {
    static const ModelMaterial plain;
    const CoreSubmesh& submesh = call.core.mesh(mesh).submesh(index);
    const PreparedModel::Part& part = call.prepared.part(mesh, index);
    const std::optional<MaterialId> id = call.core.material(submesh.materialThread(), group[0].given->materialSet);
    const Result<const ModelMaterial*> found =
        id && call.options.material == nullptr ? context_.resources.material(call.prepared, *id) : &plain;
    SINEW_TRY(found);
    const ModelMaterial& own = **found;
    const AttributeMapping mapping =
        id && call.options.material != nullptr ? mappingForOverride(call.core.materials()[toIndex(*id)]) : own.mapping;
    Material material =
        withTexture(call.options.material != nullptr ? *call.options.material : own.material, call.options.texture);
    material.ambient.array() *= call.options.tint.head<3>().array();
    material.diffuse.array() *= call.options.tint.head<3>().array();
    material.opacity *= call.options.tint.w();
    material.alphaCutoff *= call.options.tint.w();
    Result<ShadeState> shade = context_.shadeOf(material);
    SINEW_TRY(shade);
    // Cloth is one sheet, and Cal3D's materials cannot say so.
    shade->twoSided = shade->twoSided || submesh.springCount() > 0;
    const bool simulated = submesh.springCount() > 0 && group[0].given->cloth != nullptr;
    SubmeshDraw item{submesh,
                     part,
                     {.lodStep = part.hasLod ? group[0].lodStep : call.prepared.stepOf(1.0F),
                      .wireframe = material.wireframe,
                      .onCpu = part.needsCpu || simulated || call.options.skinning == SkinningMethod::DualQuaternion,
                      .mapping = mapping.canonicalFor(submesh)},
                     *shade};
    if (!group[0].mirrorsBones) [[likely]] {
        item.mirrored = group[0].mirrored;
        return drawRun(call, group, item);
    }
    // A draw has one winding. Where the order does not matter, the queue joins the characters that have the same.
    const bool onCpu = item.key.onCpu;
    for (VisibleCharacter& character : group) {
        Winding winding{baked(call.core), mesh, index, character.palette};
        const bool mixed = winding.isMixed() && !item.key.wireframe;
        item.key.onCpu = onCpu || mixed;
        item.mirrored = character.mirrored != (!mixed && winding.reversesMost());
        SINEW_TRY(mixed ? drawOnCpu(call, character, item, &winding) : drawRun(call, {&character, 1}, item));
    }
    return {};
}

Result<void> CharacterDrawing::drawRun(const Call& call, std::span<VisibleCharacter> group, SubmeshDraw& item) {
    if (!item.key.onCpu) {
        return drawOnAdapter(call, group, item);
    }
    for (const VisibleCharacter& character : group) {
        SINEW_TRY(drawOnCpu(call, character, item, nullptr));
    }
    return {};
}

// A lone character's meshes are sorted among themselves too, as a visor must be against hair.
float CharacterDrawing::distanceOf(const Call& call, std::span<const VisibleCharacter> group, MeshId mesh,
                                   DrawOrder order) {
    if (order <= DrawOrder::ByState || group.size() > 1 || group[0].meshes.size() == 1) {
        return group[group.size() / 2].distance;
    }
    VisibleCharacter part = group[0];
    part.meshes = {&mesh, 1};
    return context_.distanceTo(transformPoint(part.given->world, boundsOf(call, part).center()));
}

DrawInstance CharacterDrawing::instanceOf(const Call& call, VisibleCharacter& character, const HardwareBatch& batch,
                                          const BatchVariant& variant) {
    std::vector<Matrix3x4>& palettes = context_.queue.palettes;
    std::vector<float>& weights = context_.queue.morphWeights;
    DrawInstance instance{character.given->world, static_cast<std::uint32_t>(palettes.size()),
                          static_cast<std::uint32_t>(weights.size())};
    if (variant.rigidSlot) {
        instance.world = compose(instance.world, character.palette[*variant.rigidSlot]);
    } else if (character.firstBone) {
        instance.firstBone = *character.firstBone;
    } else if (call.prepared.sharesPalette()) {
        palettes.insert(palettes.end(), character.palette.begin(), character.palette.end());
        character.firstBone = instance.firstBone;
    } else {
        palettes.resize(palettes.size() + batch.slots.size());
        const std::span out{palettes[instance.firstBone].data(), 12 * batch.slots.size()};
        call.prepared.hardware().writePalette(batch, character.palette, out).value();
    }
    for (const MorphId morph : batch.morphs) {
        weights.push_back(character.morphWeights[toIndex(morph)]);
    }
    return instance;
}

Result<void> CharacterDrawing::drawOnAdapter(const Call& call, std::span<VisibleCharacter> group, SubmeshDraw& item) {
    const HardwareModel& hardware = call.prepared.hardware();
    const DrawOrder order = context_.orderOf(item.shade);
    for (std::size_t index = 0; index < item.part.batchCount; ++index) {
        item.key.batch = item.part.firstBatch + index;
        const HardwareBatch& batch = hardware.batches()[item.key.batch];
        const Result<const BatchVariant*> variant =
            call.prepared.variant(item.key, context_.adapter, context_.counters);
        SINEW_TRY(variant);
        if ((*variant)->drawable.indexCount == 0) {
            continue;
        }
        instances_.clear();
        for (VisibleCharacter& character : group) {
            instances_.push_back(instanceOf(call, character, batch, **variant));
        }
        if (order > DrawOrder::ByState) {
            std::ranges::reverse(instances_);
        }
        context_.queue.add({(*variant)->drawable, order, distanceOf(call, group, batch.mesh, order), item.mirrored,
                            call.options.stretched || hardware.isStretched()},
                           item.shade, instances_);
    }
    return {};
}

Result<void> CharacterDrawing::drawOnCpu(const Call& call, const VisibleCharacter& character, SubmeshDraw& item,
                                         Winding* mixed) {
    const std::size_t count = item.submesh.vertexCount();
    skinned_.positions.resize(count);
    skinned_.normals.resize(count);
    const SkinTargets targets{.positions = {skinned_.positions.data(), sizeof(Vector3), count},
                              .normals = {skinned_.normals.data(), sizeof(Vector3), count},
                              .unitNormals = false};
    const Deformation deformation = deformationOf(call, character);
    const float level = item.submesh.springCount() > 0 ? 1.0F : call.prepared.levelOf(item.key.lodStep);
    SINEW_TRY(skinAtLevel(call.core, item.submesh, level, deformation, targets));
    if (const SpringSystem* cloth = character.given->cloth) {
        SINEW_TRY(cloth->apply(item.submesh, deformation, targets));
    }
    const DrawOrder order = context_.orderOf(item.shade);
    for (std::size_t index = 0; index < item.part.batchCount; ++index) {
        item.key.batch = item.part.firstBatch + index;
        const Result<const BatchVariant*> found = call.prepared.variant(item.key, context_.adapter, context_.counters);
        SINEW_TRY(found);
        const BatchVariant& variant = **found;
        if (variant.drawable.indexCount == 0) {
            continue;
        }
        gatherItems<Vector3>(skinned_.positions, variant.bakedVertices, gathered_.positions);
        gatherItems<Vector3>(skinned_.normals, variant.bakedVertices, gathered_.normals);
        GeometrySource source = variant.fixedArrays.source();
        source.positions = gathered_.positions;
        source.normals = gathered_.normals;
        if (mixed != nullptr) {
            gathered_.indices = variant.fixedArrays.indices;
            mixed->orient(std::span{gathered_.indices},
                          [&](std::uint32_t vertex) { return variant.bakedVertices[vertex]; });
            source.indices = gathered_.indices;
        }
        const Result<AdapterGeometry> geometry = context_.resources.transient(source);
        SINEW_TRY(geometry);
        const MeshId mesh = call.prepared.hardware().batches()[item.key.batch].mesh;
        const DrawInstance instance{character.given->world};
        context_.queue.add({{*geometry, variant.drawable.primitive, variant.drawable.indexCount},
                            order,
                            distanceOf(call, {&character, 1}, mesh, order),
                            item.mirrored},
                           item.shade, {&instance, 1});
    }
    return {};
}

} // namespace sinew::detail
