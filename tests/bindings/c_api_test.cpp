#include "bindings/statuses.hpp"
#include "support/allocations.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/sinew.h>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

/// Bones at y = 0, 1 and 2, and a triangle on the last. Its clip slides the first to x = 4 in a second, travels 2
/// along z and has a marker. Its morph moves one corner 1 along z.
std::vector<std::byte> cookedArm() {
    ModelData data = boneChain(3);
    data.bones[2].name = "hand";
    SubmeshData triangle = submeshOf({{0, 2, 0}, {1, 2, 0}, {0, 3, 0}}, {3, {{2, 1.0F}}});
    triangle.materialThread = 0;
    triangle.morphTargets = {{0, {0, 1, 2}, {3, Vector3::UnitZ()}}};
    data.meshes = {{.name = "tip", .skin = 0, .submeshes = {triangle}}};
    data.morphs = {{"push"}};
    data.materials = {{"paint", {.diffuse = {0.5F, 0.25F, 1, 0}}}};
    data.masks = {{"none", {0, 0, 0}}};
    data.animations = {clipOf(1, {slideTrack({0, 1}, {0, 4})})};
    data.animations[0].markers = {{"step", 0.25F}};
    data.animations[0].rootMotion.translation = {{0, 1}, {{0, 0, 0}, {0, 0, 2}}};
    return must(cook(*baked(data)));
}

struct CallerHost {
    TestAllocator allocator;
    std::size_t items = 0;
    sinew_host hooks{sizeof hooks,
                     this,
                     [](void* user, size_t bytes, size_t alignment) {
                         return static_cast<CallerHost*>(user)->allocator.allocate(bytes, alignment);
                     },
                     [](void* user, void* memory, size_t bytes, size_t alignment) {
                         static_cast<CallerHost*>(user)->allocator.deallocate(memory, bytes, alignment);
                     },
                     this,
                     [](void* user, size_t count, sinew_task task, void* data) {
                         for (static_cast<CallerHost*>(user)->items += count; count > 0; --count) {
                             task(data, count - 1, count % 2);
                         }
                     },
                     2};
    sinew_load_options load{sizeof load, &hooks};
};

class CApi : public ::testing::Test {
protected:
    CApi() {
        ok(sinew_core_load_memory(bytes.data(), bytes.size(), &host.load, &core));
        ok(sinew_model_create(core, nullptr, &model));
        ok(sinew_model_mixer(model, &mixer));
    }
    ~CApi() override {
        sinew_core_destroy(core);
        sinew_model_destroy(model);
    }

    Vector3 hand() {
        Matrix3x4 matrix;
        ok(sinew_model_pose(model));
        ok(sinew_model_bone(model, 2, matrix.data()));
        return matrix.col(3);
    }

    CallerHost host;
    const std::vector<std::byte> bytes = cookedArm();
    sinew_core* core = nullptr;
    sinew_model* model = nullptr;
    sinew_mixer* mixer = nullptr;
};

TEST_F(CApi, DescribesItsCore) {
    size_t count = 0;
    uint32_t id = 0;
    int32_t parent = 0;
    float seconds = 0;
    sinew_text name{};
    sinew_core_info info{sizeof info};
    sinew_material material{sizeof material};
    ok(sinew_core_count(core, SINEW_BONE, &count));
    ok(sinew_core_find(core, SINEW_BONE, "hand", &id));
    ok(sinew_core_parent(core, id, &parent));
    ok(sinew_core_duration(core, 0, &seconds));
    ok(sinew_core_get_info(core, &info));
    ok(sinew_core_material(core, 0, 0, &material));
    EXPECT_EQ(std::tuple(count, id, parent, seconds, info.palette_size, info.up_axis),
              std::tuple(3U, 2U, 1, 1.0F, 3U, 1));
    EXPECT_EQ(std::tuple(material.id, material.diffuse[1], material.image_path.size), std::tuple(0, 0.25F, 0U));
    EXPECT_EQ(std::pair(material.alpha_mode, material.diffuse[3]), std::pair(int32_t{SINEW_ALPHA_OPAQUE}, 1.0F));
    for (const auto& [part, expected] :
         {std::pair{SINEW_MESH, "tip"}, {SINEW_MORPH, "push"}, {SINEW_MASK, "none"}, {SINEW_MATERIAL, "paint"}}) {
        ok(sinew_core_name(core, part, 0, &name));
        EXPECT_EQ(std::string_view(name.data, name.size), expected);
    }
    EXPECT_EQ(sinew_version(), SINEW_VERSION);
}

TEST_F(CApi, PlaysReportsAndRollsBack) {
    sinew_play play = SINEW_PLAY_DEFAULTS;
    play.flags = SINEW_PLAY_NOTICES;
    play.speed = 2.0F;
    ok(sinew_mixer_execute_action(mixer, 0, 0, 0, 1, &play));
    ok(sinew_model_advance(model, 0.25F));
    std::array<sinew_event, 2> events{};
    size_t count = 0;
    EXPECT_TRUE(isRefused(sinew_mixer_events(mixer, events.data(), 1, &count), "needs 2"));
    ok(sinew_mixer_events(mixer, events.data(), count, &count));
    EXPECT_EQ(std::tuple(events[0].kind, std::string_view(events[1].name.data, events[1].name.size), events[1].seconds),
              std::tuple(SINEW_EVENT_START, "step", 0.125F));
    Vector3 travel;
    float yaw = 1;
    ok(sinew_mixer_root_motion(mixer, travel.data(), &yaw));
    EXPECT_TRUE(isNear(travel, {0, 0, 1}) && yaw == 0.0F);
    EXPECT_TRUE(isNear(hand(), {2, 2, 0}, 1e-3F));

    ok(sinew_model_save_snapshot(model, nullptr, 0, &count));
    std::vector<std::byte> snapshot(count);
    ok(sinew_model_save_snapshot(model, snapshot.data(), snapshot.size(), &count));
    ok(sinew_mixer_stop_action(mixer, 0, 0));
    play.mask = 0;
    ok(sinew_mixer_cross_fade(mixer, 0, 0, &play));
    ok(sinew_mixer_set_phase(mixer, 0.5));
    ok(sinew_model_update(model, 0));
    EXPECT_TRUE(isNear(hand(), {0, 2, 0}));
    ok(sinew_model_restore_snapshot(model, snapshot.data(), snapshot.size()));
    ok(sinew_mixer_set_clip_speed(mixer, 0, 1));
    ok(sinew_mixer_set_speed(mixer, 0.5F));
    ok(sinew_model_update(model, 0.5F));
    EXPECT_TRUE(isNear(hand(), {3, 2, 0}, 1e-3F));
}

TEST_F(CApi, BonesAndMorphsMoveTheSkinOnTheCpuAndForTheGpu) {
    ok(sinew_model_override_bone(model, 0, nullptr, turn(90).coeffs().data(), nullptr, SINEW_OVERRIDE_ADD, 1, 0));
    EXPECT_TRUE(isNear(hand(), {-2, 0, 0}));
    ok(sinew_model_clear_override(model, 0, 0));
    const std::array<uint32_t, 3> limb{0, 1, 2};
    ok(sinew_model_reach(model, limb.data(), Vector3{1, 1, 0}.data(), nullptr, 1));
    EXPECT_TRUE(isNear(hand(), {1, 1, 0}, 1e-4F));
    ok(sinew_model_reach(model, limb.data(), Vector3{1, 1, 0}.data(), nullptr, 0));
    ok(sinew_model_override_bone(model, 0, Vector3{5, 0, 0}.data(), nullptr, nullptr, 0, 1, 0));
    ok(sinew_model_blend_morph(model, 0, 0.5F, 0));
    ok(sinew_model_update(model, 0));

    const sinew_physique* physique = nullptr;
    std::array<Vector3, 3> positions;
    std::array<uint32_t, 3> indices{};
    sinew_part part{};
    size_t parts = 0;
    const sinew_targets targets{sizeof targets, {positions.data(), sizeof(Vector3), 3}};
    ok(sinew_model_physique(model, &physique));
    ok(sinew_model_skin(model, &targets));
    ok(sinew_physique_write_indices(physique, indices.data(), 3));
    ok(sinew_physique_parts(physique, &part, 1, &parts));
    EXPECT_TRUE(isNear(positions[indices[1]], {6, 2, 0.5F}));
    EXPECT_EQ(std::tuple(parts, part.vertex_count, part.index_count, part.material_thread), std::tuple(1U, 3U, 3U, 0));
    Bounds box;
    ok(sinew_model_bounds(model, box.min.data(), box.max.data()));
    EXPECT_TRUE(box.min.x() <= 5.0F && box.max.x() >= 6.0F && box.min.x() > 4.0F);

    sinew_hardware* hardware = nullptr;
    sinew_batch batch{};
    std::array<float, 36> palette{};
    Matrix3x4 own;
    sinew_vertex_layout layout = SINEW_VERTEX_LAYOUT_DEFAULTS;
    layout.stride = sizeof(Vector3);
    layout.position = 0;
    const sinew_hardware_options limits{sizeof limits, 12};
    ok(sinew_hardware_create(core, &limits, &hardware));
    ok(sinew_hardware_batches(hardware, &batch, 1, &parts));
    ok(sinew_hardware_write_vertices(hardware, positions.data(), sizeof positions, &layout));
    ok(sinew_hardware_write_indices(hardware, indices.data(), 3));
    ok(sinew_model_palette(model, palette.data(), palette.size()));
    ok(sinew_hardware_write_palette(hardware, 0, palette.data(), palette.size(), own.data(), 12 * batch.bone_count));
    EXPECT_TRUE(isNear(transformPoint(own, positions[indices[1]]), {6, 2, 0}));
    EXPECT_TRUE(isRefused(sinew_hardware_write_palette(hardware, 1, palette.data(), 36, own.data(), 12), "batch"));
    sinew_hardware_destroy(hardware);
}

TEST_F(CApi, ACrowdRunsOnTheHostsJobsAndOutlivesItsCore) {
    sinew_crowd* crowd = nullptr;
    ok(sinew_crowd_create(core, 1, nullptr, &crowd));
    sinew_core_destroy(std::exchange(core, nullptr));
    sinew_model_destroy(std::exchange(model, nullptr));
    ok(sinew_crowd_resize(crowd, 100));
    ok(sinew_crowd_mixer(crowd, 99, &mixer));
    ok(sinew_mixer_blend_cycle(mixer, 0, 1, 0, nullptr));
    ok(sinew_crowd_advance(crowd, 0));
    std::array<std::byte, 256> snapshot{};
    size_t size = 0;
    ok(sinew_crowd_save_snapshot(crowd, 99, snapshot.data(), snapshot.size(), &size));
    ok(sinew_crowd_restore_snapshot(crowd, 0, snapshot.data(), size));
    std::vector<Matrix3x4> palettes(300);
    std::vector<Vector3> positions(300);
    sinew_poses poses{sizeof poses, palettes[0].data(), 3600};
    const sinew_targets targets{sizeof targets, {positions.data(), sizeof(Vector3), 300}};
    ok(sinew_crowd_update(crowd, 0.25F, &poses, &targets));
    EXPECT_TRUE(isNear(palettes[0], moved(1, 0), 1e-3F) && isNear(palettes[3], moved(0, 0)) &&
                isNear(palettes[299], moved(1, 0), 1e-3F));
    EXPECT_TRUE(isNear(Vector3{positions[297] - positions[3]}, {1, 0, 0}, 1e-3F));
    EXPECT_GT(host.items, 2U);
    ok(sinew_crowd_advance(crowd, 0.25F));
    ok(sinew_crowd_pose(crowd, &poses));
    ok(sinew_crowd_skin(crowd, &poses, &targets));
    EXPECT_TRUE(isNear(Vector3{positions[297] - positions[3]}, {2, 0, 0}, 1e-3F));
    --poses.palette_floats;
    EXPECT_TRUE(isRefused(sinew_crowd_update(crowd, 0, &poses, nullptr), "needs 3600"));
    EXPECT_TRUE(isRefused(sinew_crowd_mixer(crowd, 100, &mixer), "member 100"));
    sinew_crowd_destroy(crowd);
    EXPECT_EQ(host.allocator.liveBytes(), 0U);
}

TEST_F(CApi, AHostWithJobsAloneKeepsTheCoresAllocator) {
    CallerHost other;
    other.hooks.allocate = nullptr;
    other.hooks.deallocate = nullptr;
    const std::size_t before = host.allocator.liveBytes();
    sinew_crowd* crowd = nullptr;
    ok(sinew_crowd_create(core, 10, &other.hooks, &crowd));
    ok(sinew_crowd_advance(crowd, 0));
    EXPECT_GT(host.allocator.liveBytes(), before);
    EXPECT_EQ(std::pair(host.items, other.items), std::pair(std::size_t{0}, std::size_t{1}));
    sinew_crowd_destroy(crowd);
}

TEST_F(CApi, SettingsCanBeReadBack) {
    float level = 0;
    uint32_t set = 1;
    int32_t attached = 1;
    ok(sinew_model_set_lod_level(model, 0.25F));
    ok(sinew_model_set_attached(model, 0, 0));
    ok(sinew_model_lod_level(model, &level));
    ok(sinew_model_material_set(model, &set));
    ok(sinew_model_is_attached(model, 0, &attached));
    EXPECT_EQ(std::tuple(level, set, attached), std::tuple(0.25F, 0U, 0));
    const sinew_physique* physique = nullptr;
    ok(sinew_model_physique(model, &physique));
    ok(sinew_physique_write_indices(physique, nullptr, 0));
}

#ifdef SINEW_HAS_IO
TEST_F(CApi, LoadsThroughTheCallersFilesAndPassesOnWarnings) {
    static constexpr std::string_view clip =
        R"(<ANIMATION DURATION="2" NUMTRACKS="1"><TRACK BONEID="0" NUMKEYFRAMES="1">
        <KEYFRAME TIME="0"><TRANSLATION>0 0 0</TRANSLATION><ROTATION>0 0 0 1</ROTATION></KEYFRAME></TRACK></ANIMATION>)";
    constexpr std::string_view config = "animation=walk.xaf";
    std::string warnings;
    sinew_load_options options{
        .size = sizeof options,
        .name = "pak/hero.cfg",
        .user = &warnings,
        .read_file = [](void* /*user*/, const char* path, sinew_text* contents) -> int32_t {
            if (contents != nullptr) {
                *contents = {clip.data(), clip.size()};
            }
            return std::string_view{path} == "pak/walk.xaf" ? 1 : 0;
        },
        .warn = [](void* user, const char* message) { *static_cast<std::string*>(user) += message; }};
    sinew_core* loaded = nullptr;
    float seconds = 0;
    ok(sinew_core_load_memory(config.data(), config.size(), &options, &loaded));
    ok(sinew_core_duration(loaded, 0, &seconds));
    sinew_core_destroy(loaded);
    EXPECT_EQ(seconds, 2.0F);
    EXPECT_THAT(warnings, ::testing::HasSubstr("no skeleton"));
    options.max_file_bytes = 50;
    const char* path = "pak/walk.xaf";
    EXPECT_TRUE(isRefused(sinew_core_load_files(&path, 1, &options, &loaded), "maxFileBytes", SINEW_LIMIT_EXCEEDED));
}
#endif

// Programs and bindings that were built against a release depend on these. Padding at a struct's end would hide a field
// that is added there from its `size`.
static_assert(sizeof(void*) != 8 ||
              (sizeof(sinew_host) == 56 && sizeof(sinew_load_options) == 104 && sizeof(sinew_core_info) == 48 &&
               sizeof(sinew_material) == 80 && sizeof(sinew_play) == 40 && sizeof(sinew_event) == 40 &&
               sizeof(sinew_targets) == 88 && sizeof(sinew_part) == 40 && sizeof(sinew_poses) == 40 &&
               sizeof(sinew_vertex_layout) == 48 && sizeof(sinew_batch) == 56 && sizeof(sinew_hardware_options) == 24));
static_assert(sizeof(void*) != 8 ||
              (sizeof(sinew_playback_status) == 40 && sizeof(sinew_event_details) == 40 && sizeof(sinew_marker) == 32));
static_assert(sizeof(void*) != 8 || offsetof(sinew_targets, flags) == 80); // its size when it was released
static_assert(offsetof(sinew_targets, direction_format) + 4 == sizeof(sinew_targets));
static_assert(offsetof(sinew_play, start_time) + 4 == sizeof(sinew_play) &&
              offsetof(sinew_playback_status, reserved) + 4 == sizeof(sinew_playback_status) &&
              offsetof(sinew_event_details, reserved) + 4 == sizeof(sinew_event_details) &&
              offsetof(sinew_marker, duration) + 4 == sizeof(sinew_marker) &&
              offsetof(sinew_core_info, reserved) + 4 == sizeof(sinew_core_info) &&
              offsetof(sinew_load_options, tangent_uv_set) + 4 == sizeof(sinew_load_options));

TEST_F(CApi, NullWrongSizesAndUnknownIdsAreErrors) {
    sinew_core* other = nullptr;
    uint32_t id = 0;
    std::array<float, 12> numbers{};
    EXPECT_TRUE(isRefused(sinew_core_find(core, SINEW_BONE, nullptr, &id), "`name` is null"));
    EXPECT_TRUE(isRefused(sinew_core_find(core, SINEW_BONE, "hand", nullptr), "`id` is null"));
    EXPECT_TRUE(isRefused(sinew_core_find(core, -1, "hand", &id), "kind of part"));
    EXPECT_TRUE(isRefused(sinew_core_find(core, SINEW_BONE, "foot", &id), "foot", SINEW_NOT_FOUND));
    EXPECT_TRUE(
        isRefused(sinew_core_load_memory(bytes.data(), bytes.size() - 1, nullptr, &other), "", SINEW_INVALID_ASSET));
    EXPECT_TRUE(isRefused(sinew_model_bone(model, 3, numbers.data()), "bone 3"));
    EXPECT_TRUE(isRefused(sinew_model_palette(model, numbers.data(), 12), "needs 36"));
    EXPECT_TRUE(isRefused(sinew_model_skin(model, std::array{sinew_targets{}}.data()), "sizeof"));
    for (const sinew_play& play : {sinew_play{8},
                                   {sizeof(sinew_play), 1, 256, -1},
                                   {sizeof(sinew_play), 1, 0, 65535},
                                   {sizeof(sinew_play), 1, 0, -1, -1},
                                   {sizeof(sinew_play), 1, 0, -1, 0, 64}}) {
        EXPECT_TRUE(isRefused(sinew_mixer_cross_fade(mixer, 0, 0, &play), ""));
    }
    const sinew_play once{sizeof once, 1, 0, -1, 0, SINEW_PLAY_ONCE};
    EXPECT_TRUE(isRefused(sinew_mixer_blend_cycle(mixer, 0, 1, 0, &once), "not for this call"));
    EXPECT_TRUE(isRefused(sinew_model_update(model, notANumber), "finite"));
    host.load.max_bones = 2;
    EXPECT_TRUE(isRefused(sinew_core_load_memory(bytes.data(), bytes.size(), &host.load, &other), "maxBones",
                          SINEW_LIMIT_EXCEEDED));
    host.hooks.deallocate = nullptr;
    EXPECT_TRUE(isRefused(sinew_core_load_memory(bytes.data(), bytes.size(), &host.load, &other), "both"));
    EXPECT_EQ(other, nullptr);
}

TEST_F(CApi, TellsWhatAMirrorTurnsInsideOut) {
    const sinew_physique* physique = nullptr;
    sinew_hardware* hardware = nullptr;
    ok(sinew_model_physique(model, &physique));
    ok(sinew_hardware_create(core, nullptr, &hardware));
    for (const float x : {1.0F, -1.0F}) {
        ok(sinew_model_override_bone(model, 1, nullptr, nullptr, Vector3{x, 1, 1}.data(), 0, 1, 0));
        ok(sinew_model_pose(model));
        std::array<float, 36> palette{};
        std::array<int32_t, 3> mirrored{7, 7, 7};
        ok(sinew_model_palette(model, palette.data(), palette.size()));
        ok(sinew_model_mirrored_parts(model, mirrored.data(), 1));
        ok(sinew_physique_mirrored_parts(physique, palette.data(), palette.size(), &mirrored[1], 1));
        ok(sinew_hardware_is_mirrored(hardware, 0, palette.data(), palette.size(), &mirrored[2]));
        EXPECT_THAT(mirrored, ::testing::Each(x < 0 ? 1 : 0));
        std::array<uint32_t, 3> expected{};
        std::array<uint32_t, 3> posed{};
        ok(sinew_physique_write_indices(physique, expected.data(), 3));
        std::swap(expected[1], expected[x < 0 ? 2 : 1]);
        ok(sinew_physique_write_posed_indices(physique, palette.data(), palette.size(), posed.data(), 3));
        EXPECT_EQ(posed, expected);
        ok(sinew_hardware_write_indices(hardware, expected.data(), 3));
        std::swap(expected[1], expected[x < 0 ? 2 : 1]);
        ok(sinew_hardware_write_posed_indices(hardware, palette.data(), palette.size(), posed.data(), 3));
        EXPECT_EQ(posed, expected);
        EXPECT_TRUE(
            isRefused(sinew_hardware_write_posed_indices(hardware, palette.data(), 0, posed.data(), 3), "palette"));
        EXPECT_TRUE(isRefused(sinew_model_mirrored_parts(model, mirrored.data(), 0), "room"));
        EXPECT_TRUE(isRefused(sinew_model_mirrored_parts(model, nullptr, 1), "null"));
        EXPECT_TRUE(
            isRefused(sinew_physique_mirrored_parts(physique, palette.data(), 35, mirrored.data(), 1), "palette"));
    }
    sinew_hardware_destroy(hardware);
}

TEST_F(CApi, NegativeAndAbsurdStridesSizesAndCountsAreErrors) {
    const sinew_physique* physique = nullptr;
    sinew_hardware* hardware = nullptr;
    sinew_crowd* crowd = nullptr;
    ok(sinew_model_physique(model, &physique));
    ok(sinew_hardware_create(core, nullptr, &hardware));
    ok(sinew_crowd_create(core, 2, nullptr, &crowd));
    std::array<float, 72> floats{};
    std::array<float, 72> palettes{};
    const sinew_poses poses{sizeof poses, palettes.data(), palettes.size()};
    const auto refuses = [&](const sinew_stream& stream, std::string_view phrase) {
        for (const sinew_targets& targets :
             {sinew_targets{sizeof(sinew_targets), stream}, {sizeof(sinew_targets), {}, stream}}) {
            EXPECT_TRUE(isRefused(sinew_model_skin(model, &targets), phrase));
            EXPECT_TRUE(isRefused(sinew_crowd_skin(crowd, &poses, &targets), phrase));
            EXPECT_TRUE(isRefused(sinew_crowd_update(crowd, 0, &poses, &targets), phrase));
        }
        EXPECT_TRUE(isRefused(sinew_physique_write_uvs(physique, &stream, 0), phrase));
        EXPECT_TRUE(isRefused(sinew_physique_write_colors(physique, &stream), phrase));
    };
    sinew_vertex_layout layout = SINEW_VERTEX_LAYOUT_DEFAULTS;
    layout.position = 0;
    for (const size_t stride : {size_t{0} - 24, size_t{0U - 24}, SIZE_MAX / 2 + 1, SIZE_MAX / 6 + 1}) {
        refuses({floats.data(), stride, 6}, "stride");
        layout.stride = stride;
        EXPECT_TRUE(
            isRefused(sinew_hardware_write_vertices(hardware, floats.data(), sizeof floats, &layout), "stride"));
    }
    layout.stride = 24;
    layout.normal = -12;
    EXPECT_TRUE(isRefused(sinew_hardware_write_vertices(hardware, floats.data(), sizeof floats, &layout), "-12"));
    layout.normal = 12;

    constexpr size_t minus = size_t{0} - 6;
    refuses({floats.data(), 24, minus}, "-6");
    const sinew_stream uvs{floats.data(), 8, 3};
    const sinew_poses negativePalettes{sizeof poses, palettes.data(), minus};
    const sinew_poses negativeMorphs{sizeof poses, palettes.data(), palettes.size(), floats.data(), minus};
    const char* path = "arm.sinew";
    sinew_host jobs = host.hooks;
    jobs.worker_count = minus;
    sinew_core* noCore = nullptr;
    sinew_crowd* noCrowd = nullptr;
    sinew_part part{};
    uint32_t index = 0;
    size_t count = 0;
    EXPECT_TRUE(isRefused(sinew_core_load_memory(bytes.data(), minus, nullptr, &noCore), "-6"));
    EXPECT_TRUE(isRefused(sinew_core_load_files(&path, minus, nullptr, &noCore), "-6"));
    EXPECT_TRUE(isRefused(sinew_model_restore_snapshot(model, floats.data(), minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_model_save_snapshot(model, floats.data(), minus, &count), "-6"));
    EXPECT_TRUE(isRefused(sinew_model_palette(model, floats.data(), minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_model_morph_weights(model, floats.data(), minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_physique_parts(physique, &part, minus, &count), "-6"));
    EXPECT_TRUE(isRefused(sinew_physique_write_indices(physique, &index, minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_physique_write_uvs(physique, &uvs, minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_crowd_create(core, minus, nullptr, &noCrowd), "-6"));
    EXPECT_TRUE(isRefused(sinew_crowd_create(core, 1, &jobs, &noCrowd), "-6"));
    EXPECT_TRUE(isRefused(sinew_crowd_resize(crowd, minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_crowd_pose(crowd, &negativePalettes), "-6"));
    EXPECT_TRUE(isRefused(sinew_crowd_pose(crowd, &negativeMorphs), "-6"));
    EXPECT_TRUE(isRefused(sinew_crowd_restore_snapshot(crowd, 0, floats.data(), minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_hardware_write_vertices(hardware, floats.data(), minus, &layout), "-6"));
    EXPECT_TRUE(isRefused(sinew_hardware_write_indices(hardware, &index, minus), "-6"));
    EXPECT_TRUE(isRefused(sinew_hardware_write_palette(hardware, 0, palettes.data(), minus, floats.data(), 12), "-6"));
    EXPECT_TRUE(isRefused(sinew_hardware_write_palette(hardware, 0, palettes.data(), 36, floats.data(), minus), "-6"));
    const sinew_hardware_options limits{sizeof limits, minus};
    const sinew_load_options loading{.size = sizeof loading, .max_data_bytes = minus};
    EXPECT_TRUE(isRefused(sinew_hardware_create(core, &limits, &hardware), "-6"));
    EXPECT_TRUE(isRefused(sinew_core_load_memory(bytes.data(), bytes.size(), &loading, &noCore), "-6"));
    EXPECT_TRUE(isRefused(sinew_hardware_morphs(hardware, 0, &index, minus, &count), "-6"));
    const sinew_targets backwards{sizeof backwards, {}, {}, {floats.data(), minus, 3}};
    EXPECT_TRUE(isRefused(sinew_hardware_write_morph(hardware, 0, 0, &backwards), "-6"));
    EXPECT_THAT(floats, ::testing::Each(0));
    sinew_crowd_destroy(crowd);
    sinew_hardware_destroy(hardware);
}

TEST_F(CApi, SurvivesEveryFailureOfTheHostsAllocator) {
    for (std::size_t successes = 0, refusals = 1; refusals > 0; ++successes) {
        CallerHost scarce;
        scarce.allocator.failAfter(successes);
        sinew_core* own = nullptr;
        sinew_model* one = nullptr;
        sinew_crowd* many = nullptr;
        sinew_hardware* hardware = nullptr;
        sinew_status status = sinew_core_load_memory(bytes.data(), bytes.size(), &scarce.load, &own);
        status = status != SINEW_OK ? status : sinew_model_create(own, nullptr, &one);
        status = status != SINEW_OK ? status : sinew_crowd_create(own, 3, nullptr, &many);
        status = status != SINEW_OK ? status : sinew_hardware_create(own, nullptr, &hardware);
        refusals = scarce.allocator.hasRefused() ? 1 : 0;
        EXPECT_EQ(status, refusals > 0 ? SINEW_OUT_OF_MEMORY : SINEW_OK);
        sinew_core_destroy(own);
        sinew_model_destroy(one);
        sinew_crowd_destroy(many);
        sinew_hardware_destroy(hardware);
    }
}

TEST(CApiCrowds, PalettesOfMoreThan32BitsOfFloatsDoNotFitASmallBuffer) {
    const std::vector<std::byte> bytes = must(cook(*baked(boneChain(4096))));
    sinew_core* core = nullptr;
    ok(sinew_core_load_memory(bytes.data(), bytes.size(), nullptr, &core));
    sinew_core_info info{sizeof info};
    ok(sinew_core_get_info(core, &info));
    const std::uint64_t floatsEach = 12 * info.palette_size;
    const auto members = static_cast<std::size_t>((std::uint64_t{1} << 32U) / floatsEach + 1);
    sinew_crowd* crowd = nullptr;
    ok(sinew_crowd_create(core, members, nullptr, &crowd));
    std::vector<float> palettes(12 * info.palette_size);
    const sinew_poses poses{sizeof poses, palettes.data(), palettes.size()};
    EXPECT_TRUE(isRefused(sinew_crowd_pose(crowd, &poses), "needs " + std::to_string(members * floatsEach)));
    sinew_crowd_destroy(crowd);
    sinew_core_destroy(core);
}

} // namespace
} // namespace sinew::test
