#include "handles.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

template <typename Handle, typename Call>
sinew_status withCrowd(Handle* crowd, const Call& call) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(crowd);
        return call(*crowd->crowd);
    });
}

template <typename Call>
sinew_status withPoses(sinew_crowd* crowd, const sinew_poses* poses, const Call& call) {
    return withCrowd(crowd, [&](Crowd& own) -> Result<void> {
        SINEW_NEED(poses);
        SINEW_TRY(checkSize(*poses, "sinew_poses"));
        const std::uint64_t matrices = std::uint64_t{own.size()} * own.core().paletteSize();
        SINEW_TRY(checkCapacity("palettes", poses->palettes, poses->palette_floats, 12 * matrices));
        SINEW_TRY(checkCount("morph_floats", poses->morph_weights != nullptr ? poses->morph_floats : 0));
        return call(own, {{reinterpret_cast<Matrix3x4*>(poses->palettes), static_cast<std::size_t>(matrices)},
                          {poses->morph_weights, poses->morph_weights != nullptr ? poses->morph_floats : 0}});
    });
}

} // namespace

sinew_status sinew_crowd_create(const sinew_core* core, size_t members, const sinew_host* host, sinew_crowd** crowd) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, crowd);
        SINEW_TRY(checkCount("members", members, mostUsed));
        Result<Owned<sinew_crowd>> made = makeHandle<sinew_crowd>(Host::read(host, core->host.hooks()));
        SINEW_TRY(made);
        Result<Crowd> created = Crowd::create(core->model, members, {&(*made)->host, &(*made)->host});
        SINEW_TRY(created);
        (*made)->core = share(*core);
        (*made)->crowd = *std::move(created);
        *crowd = made->release();
        return {};
    });
}

void sinew_crowd_destroy(sinew_crowd* crowd) {
    const Owned<sinew_crowd> owned{crowd};
}

sinew_status sinew_crowd_resize(sinew_crowd* crowd, size_t members) {
    return withCrowd(crowd, [&](Crowd& own) -> Result<void> {
        SINEW_TRY(checkCount("members", members, mostUsed));
        return own.resize(members);
    });
}

sinew_status sinew_crowd_mixer(sinew_crowd* crowd, size_t member, sinew_mixer** mixer) {
    return withCrowd(crowd, [&](Crowd& own) -> Result<void> {
        SINEW_NEED(mixer);
        SINEW_TRY(checkBelow("member", member, own.size()));
        *mixer = reinterpret_cast<sinew_mixer*>(&own.mixer(member));
        return {};
    });
}

sinew_status sinew_crowd_physique(const sinew_crowd* crowd, const sinew_physique** physique) {
    return withCrowd(crowd, [&](const Crowd& own) -> Result<void> {
        SINEW_NEED(physique);
        *physique = reinterpret_cast<const sinew_physique*>(&own.physique());
        return {};
    });
}

sinew_status sinew_crowd_set_attached(sinew_crowd* crowd, uint32_t mesh, int32_t attached) {
    return withCrowd(
        crowd, [&](Crowd& own) { return attached != 0 ? own.attachMesh(MeshId{mesh}) : own.detachMesh(MeshId{mesh}); });
}

sinew_status sinew_crowd_set_lod_level(sinew_crowd* crowd, float level) {
    return withCrowd(crowd, [&](Crowd& own) { return own.setLodLevel(level); });
}

sinew_status sinew_crowd_set_skinning_method(sinew_crowd* crowd, int32_t method) {
    return withCrowd(crowd, [&](Crowd& own) -> Result<void> {
        const Result<SkinningMethod> chosen = skinningMethodOf(method);
        SINEW_TRY(chosen);
        return own.setSkinningMethod(*chosen);
    });
}

sinew_status sinew_crowd_advance(sinew_crowd* crowd, float seconds) {
    return withCrowd(crowd, [&](Crowd& own) -> Result<void> {
        SINEW_TRY(checkSeconds(seconds));
        own.advance(seconds);
        return {};
    });
}

sinew_status sinew_crowd_pose(sinew_crowd* crowd, const sinew_poses* poses) {
    return withPoses(crowd, poses, [](Crowd& own, const CrowdPoses& memory) { return own.pose(memory); });
}

sinew_status sinew_crowd_skin(sinew_crowd* crowd, const sinew_poses* poses, const sinew_targets* targets) {
    return withPoses(crowd, poses, [&](Crowd& own, const CrowdPoses& memory) -> Result<void> {
        SINEW_NEED(targets);
        const Result<SkinTargets> streams = targetsOf(targets);
        SINEW_TRY(streams);
        return own.skin(memory, *streams);
    });
}

sinew_status sinew_crowd_update(sinew_crowd* crowd, float seconds, const sinew_poses* poses,
                                const sinew_targets* targets) {
    return withPoses(crowd, poses, [&](Crowd& own, const CrowdPoses& memory) -> Result<void> {
        SINEW_TRY(checkSeconds(seconds));
        if (targets == nullptr) {
            return own.update(seconds, memory);
        }
        const Result<SkinTargets> streams = targetsOf(targets);
        SINEW_TRY(streams);
        return own.update(seconds, memory, *streams);
    });
}

sinew_status sinew_crowd_save_snapshot(const sinew_crowd* crowd, size_t member, void* bytes, size_t capacity,
                                       size_t* written) {
    return withCrowd(crowd, [&](const Crowd& own) -> Result<void> {
        SINEW_NEED(written);
        SINEW_TRY(checkBelow("member", member, own.size()));
        return writeBytes(own.snapshotSize(member), bytes, capacity, *written,
                          [&](std::span<std::byte> out) { return own.saveSnapshot(member, out); });
    });
}

sinew_status sinew_crowd_restore_snapshot(sinew_crowd* crowd, size_t member, const void* bytes, size_t size) {
    return withCrowd(crowd, [&](Crowd& own) -> Result<void> {
        const auto snapshot = snapshotOf(bytes, size);
        SINEW_TRY(snapshot);
        return own.restoreSnapshot(member, *snapshot);
    });
}
