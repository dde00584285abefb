#include <sinew/instance/model.hpp>

#include "model/cloth.hpp"
#include "model/settings.hpp"

namespace sinew {

using namespace detail;

namespace {

Result<void> restoreLastPose(Pose& pose, std::span<float> morphWeights, StateReader& in) {
    SINEW_TRY(restorePose(pose, in));
    for (float& stored : morphWeights) {
        float unused = 0.0F;
        float& weight = in.commits() ? stored : unused;
        in(weight);
        SINEW_TRY(require(isUsable(weight), "a morph"));
    }
    return {};
}

} // namespace

void Model::save(StateWriter& out) const noexcept {
    saveCloth(cloth_.get(), out);
    animator_.save(out);
    saveSection(out, SectionTag::MaterialSet, [&] { out(materialSet_); });
    saveSection(out, SectionTag::LastPose, [&] {
        savePose(skeleton_.pose_, out);
        const std::span<const float> weights = deformation().morphWeights;
        out.append(weights.data(), weights.size_bytes());
    });
    saveSection(out, SectionTag::Meshes, [&] {
        out(physique_.lodLevel());
        const std::size_t meshes = baked(core()).meshes.size();
        std::byte* to = out.claim(meshes);
        for (std::uint32_t mesh = 0; to != nullptr && mesh < meshes; ++mesh) {
            to[mesh] = physique_.isAttached(MeshId{mesh}) ? std::byte{1} : std::byte{0};
        }
    });
}

Result<void> Model::restore(SectionReader& in, Boxed<Cloth>& freshCloth) {
    SINEW_TRY(restoreCloth(cloth_, freshCloth, sharedCore(), *allocator_, in));
    SINEW_TRY(animator_.restore(in));
    SINEW_TRY(in.read(SectionTag::MaterialSet,
                      [&](StateReader& section) { return restoreMaterialSet(materialSet_, core(), section); }));
    SINEW_TRY(in.read(SectionTag::LastPose,
                      [&](StateReader& section) { return restoreLastPose(skeleton_.pose_, morphWeights_, section); }));
    return in.read(SectionTag::Meshes, [&](StateReader& section) { return restoreMeshes(section); });
}

Result<void> Model::restoreMeshes(StateReader& in) {
    float lodLevel = 0.0F;
    in(lodLevel);
    SINEW_TRY(isAmount(lodLevel) ? Result<void>{} : invalid("the LOD level is ", lodLevel));
    const std::span<const std::byte> flags = in.take(baked(core()).meshes.size());
    if (!in.commits()) {
        return require(std::ranges::all_of(flags, [](std::byte flag) { return flag <= std::byte{1}; }), "a mesh");
    }
    for (std::uint32_t mesh = 0; mesh < flags.size(); ++mesh) {
        if (const bool attached = flags[mesh] == std::byte{1}; attached != physique_.isAttached(MeshId{mesh})) {
            SINEW_TRY(attached ? physique_.attachMesh(MeshId{mesh}) : physique_.detachMesh(MeshId{mesh}));
        }
    }
    return lodLevel != physique_.lodLevel() ? setLodLevel(lodLevel) : Result<void>{};
}

std::size_t Model::snapshotSize() const noexcept {
    return measureSnapshot(core(), [&](StateWriter& out) { save(out); });
}

Result<std::size_t> Model::saveSnapshot(std::span<std::byte> bytes) const {
    SINEW_TRY(checkOwnAnimator(animator_, core()));
    return writeSnapshot(bytes, core(), SnapshotOf::Model, [&](StateWriter& out) { save(out); });
}

Result<void> Model::restoreSnapshot(std::span<const std::byte> bytes) {
    SINEW_TRY(checkOwnAnimator(animator_, core()));
    Boxed<Cloth> freshCloth;
    SINEW_TRY(readSnapshot(bytes, core(), SnapshotOf::Model, [&](SectionReader& in) {
        return in.isVersion1() ? restoreVersion1(in, freshCloth) : restore(in, freshCloth);
    }));
    calculateBones();
    animator_.cut();
    rememberPose();
    return {};
}

} // namespace sinew
